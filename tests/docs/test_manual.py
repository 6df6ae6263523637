"""Runs the manual's examples, and holds its pages to the code. MkDocs checks the links between pages."""

import re
import shlex
import shutil
from functools import partial
from pathlib import Path

import click
import pandas as pd
import pytest

import wsd_spark
from wsd_spark.cli.main import cli

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def shell_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def subcommands(group):
    context = click.Context(group)
    return {name: group.get_command(context, name) for name in group.list_commands(context)}


def test_the_tutorial_ends_with_a_correctly_named_concordance(in_process, wsd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = ""
    Path("strike.csv").write_text(*blocks(DOCS / "tutorial.md", "csv"))
    for program, *arguments in shell_lines(DOCS / "tutorial.md"):
        if program == "cp":
            shutil.copytree(ROOT / arguments[-2], arguments[-1])
        elif program == "wsd-spark":
            printed += wsd(*arguments).out

    # The order of a label's words can differ between processors, so only the headings are compared.
    for shown in blocks(DOCS / "tutorial.md", "text"):
        assert shown.splitlines()[0] in printed
    assert "court: 104 occurrences, 1 sense\n" in printed
    lines = pd.read_csv("court.tsv", sep="\t", keep_default_na=False)
    assert len(lines) == 104
    around = lines["left"] + lines["right"]
    assert set(lines["name"][around.str.contains(r"\bjury")]) == {"court of law"}
    assert set(lines["name"][around.str.contains("tiebreak")]) == {"tennis court"}
    assert len(pd.read_csv("court-senses.tsv", sep="\t")) == 2
    strikes = wsd_spark.Store("news.store").concordance("strike")
    for cue, name in ("union", "walkout"), ("missile", "attack"):
        assert set(strikes["name"][(strikes["left"] + strikes["right"]).str.contains(cue)]) == {name}


def test_the_python_examples_run(in_process, spark, tmp_path, monkeypatch, request):
    partitions = "spark.sql.shuffle.partitions"  # the default of 200 makes the join slow
    request.addfinalizer(partial(spark.conf.set, partitions, spark.conf.get(partitions)))
    spark.conf.set(partitions, 2)
    monkeypatch.chdir(tmp_path)
    found = {"spark": spark}
    for example in blocks(DOCS / "reference/python.md", "python"):
        exec(example, found)

    assert found["status"] == 0
    assert len(found["lines"]) == sum(row["count"] for row in found["by_source"]) == 104
    assert list(found["edits"]["action"]) == ["name"]
    assert sorted(found["tagged"].query("word == 'bank'")["sense"]) == [1, 2]
    assert len(found["model"].table("tags")) > 0


def test_the_python_page_covers_the_whole_api():
    page = DOCS / "reference/python.md"
    examples = "".join(blocks(page, "python"))
    assert [name for name in wsd_spark.__all__ if f"`{name}`" not in page.read_text("utf-8")] == []
    methods = [name for name in dir(wsd_spark.Store) if not name.startswith("_")]
    assert [name for name in methods if not re.search(rf"store\.{name}\b", examples)] == []


def test_the_reference_lists_every_command():
    listed = re.findall(r"^\| `([a-z-]+) ", (DOCS / "reference/commands.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(subcommands(cli))


def test_the_reference_names_every_table():
    [table] = (parameter for parameter in subcommands(cli)["export"].params if parameter.name == "table")
    page = (DOCS / "reference/tables.md").read_text("utf-8")
    assert [name for name in table.type.choices if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_commands_in_examples_exist_and_have_those_flags(page):
    for words in shell_lines(page):
        command = None
        for word in words:
            if word.endswith("wsd-spark"):
                command = cli
            elif word in ("&&", "|"):
                command = None
            elif command and word.startswith("--"):
                assert any(word in (*each.opts, *each.secondary_opts) for each in command.params), words
            elif isinstance(command, click.Group):
                command = subcommands(command)[word]


def test_pages_that_are_named_outside_the_manual_exist():
    patterns = "*.md", "conf/*", "notebooks/*.ipynb", "wsd_spark/**/*.py", "benchmarks/**/*.py"
    texts = (file.read_text("utf-8") for pattern in patterns for file in ROOT.glob(pattern))
    named = {name for text in texts for name in re.findall(r"\bdocs/[\w/-]+\.(?:md|png)", text)}
    assert "docs/tutorial.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []
