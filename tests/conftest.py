import importlib
import os
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, settings

from tests.engines import replace_spark
from wsd_spark import main

SAMPLE_TARGETS = "bank,plant,court,strike,cell,pitch,the river"

# Seeded, and without deadlines: a kernel's first call compiles it.
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def require():
    """Skips a test that needs a module of an extra, except in CI, where its absence is a failure."""
    return importlib.import_module if os.environ.get("CI") else pytest.importorskip


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and gold senses, which are not part of the project."""
    folder = os.environ.get("WSD_SPARK_DATA")
    if not folder:
        pytest.skip("WSD_SPARK_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def spark():
    """One local session for all tests. Commands run in this process find it, and leave it running."""
    from wsd_spark.engine.session import spark_session
    from wsd_spark.settings.running import SparkSettings

    with spark_session(SparkSettings(master="local[2]")) as (session, _):
        yield session


@pytest.fixture
def in_process(monkeypatch):
    """Jobs run their tasks in this process: the same stages, in a fraction of Spark's time."""
    replace_spark(monkeypatch)


@pytest.fixture
def wsd(capsys):
    """Runs a command in this process, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        capsys.readouterr()
        got = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert got == status, printed.err
        assert "Traceback" not in printed.err
        return printed

    return run


@pytest.fixture
def rows(wsd):
    """Reads a table as a user would, from the folder that `path` prints."""
    return lambda store, table, *flags: pq.read_table(
        wsd("path", store, table, *flags).out.strip()
    ).to_pylist()


@pytest.fixture(scope="session")
def sample_store(spark, tmp_path_factory):
    """The whole job run on the bundled sample. Tests that change a store work on a copy."""
    store = tmp_path_factory.mktemp("sample") / "store"
    assert main(["run", "--sample", "--out", str(store), "--targets", SAMPLE_TARGETS]) == 0
    return store
