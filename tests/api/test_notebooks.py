"""Executes the notebooks, in an IPython of this process, so that they share its Spark and compiled code."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import wsd_spark

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def code_cells(file):
    return [cell for cell in json.loads(file.read_text("utf-8"))["cells"] if cell["cell_type"] == "code"]


@pytest.fixture
def execute(in_process, tmp_path, monkeypatch):
    """Returns a notebook's variables. Keyword arguments replace those of its cell of parameters."""
    shutil.copytree(NOTEBOOKS, tmp_path / "notebooks", ignore=shutil.ignore_patterns("*.store", "methods"))
    monkeypatch.chdir(tmp_path / "notebooks")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))

    def run(number, **parameters):
        [file] = NOTEBOOKS.glob(f"{number}-*.ipynb")
        for cell in code_cells(file):
            shell.run_cell("".join(cell["source"])).raise_error()
            if "parameters" in cell["metadata"].get("tags", ()):
                shell.push(parameters)
        return dict(shell.user_ns)

    yield run
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_notebooks_are_saved_without_outputs():
    files = sorted(NOTEBOOKS.glob("*.ipynb"))
    assert [file.name[0] for file in files] == ["1", "2", "3"], "each needs its test below"
    for cell in (cell for file in files for cell in code_cells(file)):
        assert (cell["outputs"], cell["execution_count"]) == ([], None)


def test_from_a_corpus_to_senses(spark, execute, request):
    partitions = "spark.sql.shuffle.partitions"
    request.addfinalizer(partial(spark.conf.set, partitions, spark.conf.get(partitions)))
    spark.conf.set(partitions, 2)
    found = execute(1)
    money, river = found["tagged"]["name"]
    assert money != river
    assert found["uses"].count() == found["lines"].shape[0] == 104


def test_comparing_methods(execute):
    found = execute(2)
    assert found["overall"]["adjusted_rand"]["default"] > found["overall"]["adjusted_rand"].iloc[-1] == 0
    assert len(found["by_word"]) == 6 * len(found["METHODS"])


def test_senses_over_time_in_an_archive_of_the_users(execute, tmp_path):
    archive = shutil.copytree(wsd_spark.SAMPLE, tmp_path / "my archive")
    found = execute(3, ARCHIVE=archive, FIRST_FILES=sorted(archive.glob("nwa*")), WORD="court")
    assert found["trends"]["period"].nunique() == 6
    assert found["trends"]["count"].sum() == 104
    assert all("/" in name for name in found["trends"]["name"])
    assert (found["trends"]["per_million"] > 0).any()
