import shutil

import pytest

from tests.engines import replace_spark
from tests.teaching.support import EARLY, EXAMPLES
from wsd_spark import main


@pytest.fixture(scope="package")
def untaught(tmp_path_factory):
    store = tmp_path_factory.mktemp("teach") / "store"
    with pytest.MonkeyPatch.context() as monkeypatch:
        replace_spark(monkeypatch)
        assert main(["run", *map(str, EARLY), "--out", str(store), "--targets", "bank,court,strike"]) == 0
    return store


@pytest.fixture
def store(untaught, tmp_path, in_process):
    return shutil.copytree(untaught, tmp_path / "store")


@pytest.fixture
def examples(tmp_path):
    EXAMPLES.to_csv(tmp_path / "examples.tsv", sep="\t", index=False)
    return tmp_path / "examples.tsv"
