"""Makes a small store for each sense method, and an exported model, from the model-written sample.

Commit e7b3c96 wrote the archives, and they are never made again. With that commit checked out in RELEASE:

    PYTHONPATH=RELEASE python tests/compatibility/make_method_stores.py
"""

import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

import fsspec

import wsd_spark

SAMPLE = Path(wsd_spark.__file__).parent / "sample"
CORPUS = b"".join((SAMPLE / name).read_bytes() for name in ("nwa_eng_202401.sgml", "mpx_eng_202402.sgml"))
CORPUS_URL = "memory://archive/two-months.sgml"  # on no machine
SENSE_NAME = "the first bank"

_COUNT = f"count {CORPUS_URL} --out STORE --window 3"
_EMBED = "embed STORE --dimensions 16 --rows 200 --columns 200"
_ENCODER = "--preset encoder --encoder-model distilbert/distilbert-base-uncased"
COMMANDS = {
    "senseclusters": [
        _COUNT,
        _EMBED,
        "induce STORE --preset sc3 --clusters 2 --targets bank,plant",
        "tag STORE",
    ],
    "pcnma": [
        f"ingest {CORPUS_URL} --out STORE",
        "induce STORE --preset pcnma --latent-dimensions 8 --targets bank,plant",
        "tag STORE",
    ],
    "encoder": [_COUNT, _EMBED, f"induce STORE {_ENCODER} --targets bank,plant", "tag STORE"],
    "annotated": [_COUNT, "annotate STORE", _EMBED, "induce STORE --targets bank,plant.n", "tag STORE"],
}
MODEL, EXPORTED_FROM = "model", "annotated"


def archive_of(name):
    return Path(__file__).with_name(f"format-1-{name}.zip")


def commands_for(name, store):
    return [[str(store) if word == "STORE" else word for word in line.split()] for line in COMMANDS[name]]


def put_corpus():
    fsspec.filesystem("memory").pipe_file(CORPUS_URL, CORPUS)


def make_stores(folder):
    from wsd_spark.stages.in_process import InProcessEngine  # the released layout

    reported = str(folder / EXPORTED_FROM)
    commands = [
        *(command for name in COMMANDS for command in commands_for(name, folder / name)),
        ["curate", "name", reported, "bank", "1", SENSE_NAME],
        ["report", reported],
        ["export-model", reported, "--to", str(folder / MODEL)],
        *(["vacuum", str(folder / name), "--keep", "1"] for name in COMMANDS),
    ]
    put_corpus()
    with (
        patch("wsd_spark.stages.job.Job._start_spark", lambda job, inputs: InProcessEngine()),
        patch("wsd_spark.store.lock.this_machine", lambda: ("host", "kernel")),
        # Megabytes of another project's code, which a store only keeps and checksums like any other file.
        patch("wsd_spark.report.pages.plotting_script", lambda: b"// in place of the plotting library\n"),
    ):
        for command in commands:
            assert wsd_spark.main(command) == 0
    for spare in folder.glob("*/journal/*"):
        if spare.suffix != ".json":
            spare.unlink()


if __name__ == "__main__":
    if any(archive_of(name).exists() for name in (*COMMANDS, MODEL)):
        raise SystemExit("the archives exist already")
    with tempfile.TemporaryDirectory() as temporary:
        make_stores(Path(temporary))
        for store in Path(temporary).iterdir():
            shutil.make_archive(archive_of(store.name).with_suffix(""), "zip", store)
