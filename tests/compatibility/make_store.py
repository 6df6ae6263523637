"""Makes a small store of the current format, from the model-written sample.

    python -m tests.compatibility.make_store

Run it once for each new format. The store of a released format is never made again: that later releases
open it as it was written is the point.
"""

import shutil
import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import fsspec

import wsd_spark
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.store.lock import SPARE
from wsd_spark.store.manifest import FORMAT

SAMPLE = Path(wsd_spark.__file__).parent / "sample"
CORPUS, ONLY_TAGGED = ("nwa_eng_202401.sgml", "mpx_eng_202402.sgml"), "nwa_eng_202403.sgml"
SENSE_NAME = "the first bank"


def archive_of(store_format):
    return Path(__file__).with_name(f"format-{store_format}.zip")


def make_store(store):
    """It has been updated, refreshed and curated. It has no report, whose plotting script is large."""
    first, second, other = (f"memory://archive/{name}" for name in (*CORPUS, ONLY_TAGGED))  # on no machine
    for url in first, second, other:
        fsspec.filesystem("memory").pipe_file(url, (SAMPLE / url.rpartition("/")[2]).read_bytes())
    commands = [
        ["count", first, "--out", store],
        ["embed", store, "--dimensions", "16", "--rows", "200", "--columns", "200"],
        ["induce", store, "--targets", "bank,plant"],
        ["tag", store],
        ["update", store, first, second, "--refresh"],
        ["tag", store, other],
        ["curate", "name", store, "bank", "1", SENSE_NAME],
        ["vacuum", store, "--keep", "2"],
    ]
    with (
        patch("wsd_spark.engine.starting.start_spark", lambda *_: nullcontext(InProcessEngine())),
        patch("wsd_spark.store.lock.this_machine", lambda: ("host", "kernel")),
    ):
        for command in commands:
            assert wsd_spark.main(command) == 0
    Path(store, "journal", SPARE).unlink()


if __name__ == "__main__":
    if archive_of(FORMAT).exists():
        raise SystemExit(f"{archive_of(FORMAT)} exists already")
    with tempfile.TemporaryDirectory() as folder:
        make_store(folder)
        shutil.make_archive(archive_of(FORMAT).with_suffix(""), "zip", folder)
