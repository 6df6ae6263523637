from unittest.mock import patch

import pytest

from wsd_spark import SAMPLE
from wsd_spark.store.folder import Folder


@pytest.fixture
def starts(monkeypatch):
    """Under spark-submit, with a list of the starts of Spark."""
    starts = []
    monkeypatch.setenv("PYSPARK_GATEWAY_PORT", "")
    monkeypatch.setattr("wsd_spark.engine.session.start_for_good", starts.append)
    return starts


@pytest.mark.parametrize("command", ["ingest --out", "count --out", "run --out", "update"])
def test_under_spark_submit_spark_starts_before_the_input_is_listed(
    command, in_process, starts, wsd, tmp_path
):
    """So it also starts where there turns out to be nothing to do."""
    wsd("ingest", SAMPLE / "nwa_eng_202401.sgml", "--out", tmp_path / "store")
    starts.clear()
    assert "does not exist" in wsd(*command.split(), tmp_path / "store", tmp_path / "none", status=2).err
    assert starts


@pytest.mark.parametrize(
    ("error", "advice"),
    [(PermissionError(13, "Permission denied"), "run as the user"), (FileNotFoundError(), "machine shares")],
)
def test_executors_without_access_get_advice_that_fits(error, advice, wsd, tmp_path, monkeypatch):
    def start_elsewhere(settings, scratch, check):
        with patch.object(Folder, "write_bytes", side_effect=error):
            check()

    monkeypatch.setattr("wsd_spark.engine.starting.start_spark", start_elsewhere)
    assert advice in wsd("ingest", SAMPLE, "--out", tmp_path / "store", status=2).err
