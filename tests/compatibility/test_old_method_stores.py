"""Stores of each sense method, and a model, as commit e7b3c96 wrote them with `make_method_stores.py`."""

import json
import re
import shutil

import pytest

from tests.compatibility.make_method_stores import (
    COMMANDS,
    CORPUS,
    CORPUS_URL,
    EXPORTED_FROM,
    MODEL,
    SAMPLE,
    SENSE_NAME,
    archive_of,
    commands_for,
    put_corpus,
)
from tests.deployment.results import assert_same_results

LATER = SAMPLE / "nwa_eng_202403.sgml"
_PARSED = ("pcnma", "annotated", MODEL)


@pytest.fixture
def unpack(in_process, tmp_path):
    def unpacked(name):
        shutil.unpack_archive(archive_of(name), tmp_path / name)
        return tmp_path / name

    put_corpus()
    return unpacked


@pytest.fixture
def usable(unpack, require):
    """Unpacks a store that is to take in new text."""

    def unpacked(name):
        if name in _PARSED:
            require("en_core_web_sm")
        return unpack(name)

    return unpacked


@pytest.fixture
def tags_in(rows):
    def tags(store, file):
        ids = {row["doc_key"]: row["doc_id"] for row in rows(store, "documents") if row["file"] == str(file)}
        return {
            (ids[tag["doc_key"]], tag["start"], tag["end"], tag["word"], tag["sense"]): tag["confidence"]
            for tag in rows(store, "tags")
            if tag["doc_key"] in ids
        }

    return tags


def files_of(store):
    return {file: file.read_bytes() for file in store.rglob("*") if file.is_file()}


@pytest.mark.parametrize("name", [*COMMANDS, MODEL])
def test_it_opens_whole_and_names_no_machine(unpack, wsd, name):
    store = unpack(name)
    assert "have the right checksums" in wsd("verify", store).out
    assert {run["host"] for run in json.loads(wsd("status", store, "--json").out)["runs"]} <= {"host"}
    assert re.match(
        r"bank(\.n)?: \d+ occurrences", wsd("show", store, "bank.n" if name == "pcnma" else "bank").out
    )
    for file, content in files_of(store).items():
        assert not re.search(rb"/(tmp|home|root|work|Users)/", content), file


@pytest.mark.parametrize("name", [*COMMANDS, MODEL])
def test_it_tags_as_it_did(usable, wsd, tags_in, tmp_path, name):
    store = usable(name)
    before = tags_in(usable(EXPORTED_FROM) if name == MODEL else store, CORPUS_URL)
    assert len({key[-2:] for key in before}) > len({key[-2] for key in before}), "some word has two senses"
    copy = tmp_path / "copy.sgml"
    copy.write_bytes(CORPUS + b"\n")
    wsd("tag", store, copy, "--no-keep-duplicates")
    assert tags_in(store, copy) == pytest.approx(before, abs=1e-4)


@pytest.mark.parametrize("name", COMMANDS)
def test_it_is_updated(usable, wsd, tags_in, tmp_path, name):
    store = usable(name)
    before = tags_in(store, CORPUS_URL)
    wsd("update", store, CORPUS_URL, LATER)
    assert tags_in(store, CORPUS_URL) == before
    assert {key[-2] for key in tags_in(store, LATER)} == {key[-2] for key in before}
    wsd("verify", store)
    if name != "pcnma":  # which has no counts
        wsd("count", CORPUS_URL, LATER, "--window", 3, "--out", tmp_path / "new", "--word-rules", 1)
        assert_same_results(store, tmp_path / "new", tables=["vocabulary", "pairs"])


@pytest.mark.parametrize("name", COMMANDS)
def test_its_finished_stages_are_reused(usable, wsd, name):
    store = usable(name)
    assert "only touched" in wsd("update", store, CORPUS_URL).err  # the copy in memory has a new time
    before = files_of(store)
    commands = commands_for(name, store)
    # These two methods have been revised, so `induce` finds their senses anew, and `tag` follows.
    for command in commands[:-2] if name in ("annotated", "encoder") else commands:
        wsd(*command)

    def stages(files):
        places = (path.relative_to(store).parts for path in files)
        return {parts[1].partition("-")[0] for parts in places if parts[0] == "data"}

    # Stages that the store lacks are added, and the trends now choose their own period.
    assert stages(files_of(store).keys() - before.keys()) & stages(before) <= {"trends"}


def test_its_report_stands_until_an_update_renews_it(usable, wsd):
    store = usable(EXPORTED_FROM)
    before = (store / "report.html").read_text()
    assert "plant.n" in before
    wsd("update", store, CORPUS_URL, LATER)
    page = (store / "report.html").read_text()
    assert page != before
    assert '<p id="outdated" hidden' in page


def test_the_model_keeps_its_curation(unpack, wsd):
    assert SENSE_NAME in wsd("show", unpack(MODEL), "bank").out
