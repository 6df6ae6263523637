"""Enforces the layout that CONTRIBUTING.md describes."""

import ast
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import wsd_spark
from wsd_spark.cli.main import cli

PACKAGE = Path(wsd_spark.__file__).parent
FILES = sorted(file.relative_to(PACKAGE) for file in PACKAGE.rglob("*.py"))
# A part may import those of its own line and of the lines above.
LAYERS = [
    {"arrays", "errors", "files", "passwords", "prefetch", "selection", "temporary"},
    {"settings", "presets"},
    {"text", "linalg"},
    {"store"},
    {"engine"},
    {"corpus"},
    {"annotation", "counts", "ngrams", "index", "vectors"},
    {"clustering", "instances"},
    {"senses"},
    {"methods"},
    {
        "tagging",
        "teaching",
        "sketches",
        "phrases",
        "exports",
        "tables",
        "concordance",
        "trends",
        "evaluation",
        "report",
    },
    {"workflows"},
    {"api", "cli"},
    {"__init__", "__main__"},
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer}
FEATURES = set().union(*LAYERS[5:11]) - {"tables"}  # all of tables/ is about stored forms
PARTS = sorted({file.parts[0].removesuffix(".py") for file in FILES})


def imports_of(part):
    """Each file of the part, with each dotted name that it imports."""
    for file in (file for file in FILES if file.parts[0].removesuffix(".py") == part):
        for node in ast.walk(ast.parse((PACKAGE / file).read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, [*node.module.split("."), alias.name]) for alias in node.names)


def own_imports_of(part):
    return [
        (file, name[1:]) for file, name in imports_of(part) if name[0] == "wsd_spark" and name[1] in HEIGHT
    ]


@pytest.mark.parametrize("part", PARTS)
def test_imports_point_up_the_list(part):
    for file, (other, *_) in own_imports_of(part):
        assert HEIGHT[other] <= HEIGHT[part], f"{file} imports {other}"
        assert {part, other} != {"api", "cli"}, f"{file} imports its sibling"


@pytest.mark.parametrize("part", sorted(FEATURES))
def test_only_stages_and_stored_forms_know_the_engine_and_the_store(part):
    for file, (other, *_) in own_imports_of(part):
        if other in ("engine", "store"):
            assert file.stem.endswith("stage") or file.stem.startswith("stored"), f"{file} imports {other}"


def test_only_the_engine_and_the_dataframe_reader_know_spark():
    knowing = {file for part in PARTS for file, name in imports_of(part) if name[0] in ("pyspark", "py4j")}
    assert {file.as_posix() for file in knowing if file.parts[0] != "engine"} == {"corpus/dataframe_stage.py"}


def test_no_method_imports_another():
    for file, name in own_imports_of("methods"):
        if len(file.parts) > 2 and name[0] == "methods":
            assert name[1] == file.parts[1], f"{file} imports the method {name[1]}"


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for file in FILES:
        for node in ast.parse((PACKAGE / file).read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(file.as_posix())
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_help_loads_nothing_heavy():
    script = (
        "import sys, wsd_spark; wsd_spark.main(['--help']); assert not {'numpy', 'pydantic'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_every_listed_command_is_found_under_its_name():
    assert all(command.name == name for name, command in cli.commands.items())
