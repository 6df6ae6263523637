import gzip
import os
import shutil
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.engines import PicklingEngine, forbid_spark
from wsd_spark.files import Opener
from wsd_spark.store.store import Snapshot

pytestmark = pytest.mark.usefixtures("in_process")

WORDS = ["the", "of", "river", "Bank", "bank", "loan", "café", "flood", "x1", "x2", "x3"]
SETS = {
    "default": [],
    "bigrams": ["--ordered", "--window", "3", "--min-count", "1", "--stop-words", "none", "--keep-case"],
    "pruned": ["--remove", "3"],
}
STORY = " ".join(["the river rose over the bank and the loan office"] * 3)


def wire(*stories):
    return "".join(
        f'<DOC id="NWA_ENG_202403{day:02}.0001" type="story" >\n<TEXT>\n<P>\n{text}\n</P>\n</TEXT>\n</DOC>\n'
        for day, text in stories
    )


def deliver(path, content, *, age=3600):
    """Written long enough ago that no update waits to see whether it grows."""
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    os.utime(path, (time.time() - age,) * 2)
    return path


@pytest.fixture
def counted(rows):
    """All that must equal a fresh run's."""

    def read(store, sets=("default",)):
        found = {
            table: sorted((row["doc_id"], row["text"]) for row in rows(store, table))
            for table in ("documents", "resent")
        }
        for name in sets:
            found[name] = (
                rows(store, "vocabulary", "--set", name),
                sorted(map(str, rows(store, "pairs", "--set", name))),
            )
        return found

    return read


@pytest.fixture
def archive(tmp_path):
    deliver(tmp_path / "archive/march", wire((2, STORY), (3, "a loan from the bank")))
    return tmp_path / "archive"


@pytest.fixture
def store(in_process, wsd, archive, tmp_path):
    wsd("count", archive, "--out", tmp_path / "store")
    return tmp_path / "store"


@pytest.fixture
def as_if_fresh(wsd, counted, archive, store, tmp_path):
    def check():
        wsd("count", archive, "--out", tmp_path / "fresh")
        return counted(store) == counted(tmp_path / "fresh")

    return check


@pytest.fixture
def no_spark(store, monkeypatch):
    forbid_spark(monkeypatch)


def test_a_small_update_starts_no_spark_and_a_large_one_does(wsd, archive, store, monkeypatch):
    started = []
    monkeypatch.setattr(
        "wsd_spark.engine.starting.start_spark", lambda *_: started.append(1) or nullcontext(PicklingEngine())
    )
    deliver(archive / "april", wire((4, "the flood")))
    wsd("update", store, archive)
    assert not started
    deliver(archive / "may", wire((5, "the loan")))
    wsd("update", store, archive, "--master", "local[2]")
    assert len(started) == 1
    for number, limit in enumerate(["_LIGHT_BYTES", "_LIGHT_WORDS"], 2):
        deliver(archive / limit, wire((6, limit)))
        with monkeypatch.context() as patch:
            patch.setattr(f"wsd_spark.workflows.update.{limit}", 10)
            wsd("update", store, archive)
        assert len(started) == number


def test_the_parts_of_many_nights_are_joined(wsd, rows, archive, store, as_if_fresh):
    for night in range(18):
        deliver(archive / f"night-{night:02}", wire((night + 4, f"river flood x{night}"), (night + 4, STORY)))
        wsd("update", store, archive)
    results = Snapshot.open(str(store), Opener()).manifest.results
    assert max(len(files) for result in results.values() for files in result.tables.values()) <= 9
    keys = [row["doc_key"] for row in rows(store, "documents")]
    assert keys == sorted(keys)
    (archive / "march").unlink()
    wsd("update", store, archive, "--forget-missing")
    assert as_if_fresh()


@st.composite
def histories(draw):
    """States of an archive. Stories recur across dumps, with other dates and other paragraphs."""
    words = st.sampled_from(WORDS)
    stories = draw(st.lists(st.lists(words, min_size=20, max_size=26), min_size=2, max_size=4))
    resent = st.builds(
        lambda story, cut: " ".join(story[:cut]) + "\n</P>\n<P>\n" + " ".join(story[cut:]),
        st.sampled_from(stories),
        st.integers(1, 3),
    )
    texts = resent | st.lists(words, min_size=1, max_size=6).map(" ".join)
    dumps = st.lists(st.tuples(st.integers(1, 2), texts), min_size=1, max_size=4)
    states = [draw(st.dictionaries(st.sampled_from("abcdef"), dumps, min_size=1, max_size=3))]
    for _ in range(draw(st.integers(1, 3))):
        gone = draw(st.sets(st.sampled_from("abcdef"), max_size=1))
        arrived = draw(st.dictionaries(st.sampled_from("abcdef"), dumps, min_size=1, max_size=2))
        states.append({name: dump for name, dump in states[-1].items() if name not in gone} | arrived)
    # A name of its own in each, since a file with another's content would count as moved.
    return [{name: wire(*dump, (9, name)) for name, dump in state.items()} for state in states]


@settings(max_examples=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(histories(), st.sampled_from([20_000, 10**9]))
def test_any_order_and_grouping_of_dumps_counts_as_one_run(wsd, counted, states, memory):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr("wsd_spark.engine.in_process.local_task_memory", lambda _: memory)
        archive, updated, fresh = (Path(folder, name) for name in ("archive", "updated", "fresh"))

        def count_all(store):
            for name, flags in SETS.items():
                wsd("count", archive, "--out", store, "--set", name, *flags)

        for before, state in zip([{}, *states], states, strict=False):
            for name in before.keys() - state.keys():
                (archive / name).unlink()
            for name, content in state.items() - before.items():
                deliver(archive / name, content)
            wsd("update", updated, archive, "--forget-missing") if before else count_all(updated)
        count_all(fresh)
        assert counted(updated, SETS) == counted(fresh, SETS)


def test_old_files_are_not_read_again(wsd, archive, store, as_if_fresh):
    march = archive / "march"
    content, status = march.read_bytes(), march.stat()
    march.write_bytes(b"\x1f\x8b".ljust(len(content)))
    os.utime(march, ns=(status.st_atime_ns, status.st_mtime_ns))
    deliver(archive / "april", wire((20, "the bank of the river")))
    wsd("update", store, archive)
    march.write_bytes(content)
    assert as_if_fresh()


def test_forgetting_a_file_brings_the_next_copy_back(wsd, rows, archive, store, as_if_fresh):
    early = deliver(archive / "late delivery", wire((1, STORY), (1, "unique")))
    wsd("update", store, archive)
    assert [row["date"].day for row in rows(store, "resent")] == [2]

    assert "still among the input" in wsd("update", store, archive, "--forget", early, status=2).err
    early.unlink()
    assert "and kept" in wsd("update", store, archive).err
    assert {"word": "unique", "count": 1} in rows(store, "vocabulary")
    assert "no file" in wsd("update", store, "--forget", "lost", status=2).err
    wsd("update", store, "--forget", "late*")
    assert as_if_fresh()


def test_an_unmounted_archive_loses_nothing(wsd, counted, archive, store):
    before = counted(store)
    (archive / "march").unlink()
    assert "no input files" in wsd("update", store, archive, "--forget-missing", status=2).err
    assert counted(store) == before


@pytest.mark.usefixtures("no_spark")
def test_moved_and_touched_files_are_not_new(wsd, counted, archive, store, tmp_path):
    before = counted(store)
    assert "nothing new" in wsd("update", store, archive).err
    assert len(list((store / "manifests").iterdir())) == 1

    os.utime(archive / "march", (1, 1))
    assert "only touched" in wsd("update", store, archive).err
    moved = shutil.move(archive, tmp_path / "elsewhere")
    assert "only moved" in wsd("update", store, moved).err
    assert "only" not in wsd("update", store, moved).err
    wsd("count", moved, "--out", store)
    assert counted(store) == before


def test_a_rotated_file_and_its_successor_are_told_apart(wsd, archive, store, as_if_fresh):
    (archive / "march").rename(archive / "march.1")
    deliver(archive / "march", wire((4, "a loan from the bank")))
    assert "replaced" not in wsd("update", store, archive).err
    assert as_if_fresh()


@pytest.mark.usefixtures("no_spark")
def test_a_dry_run_prints_the_plan_and_writes_nothing(wsd, archive, store):
    deliver(archive / "april", "x"), deliver(archive / "march", "y"), deliver(archive / "may.part", "z")
    files = sorted(store.rglob("*"))
    plan = wsd("update", store, archive, "--dry-run").out.splitlines()
    assert [line.split()[:2] for line in plan] == [
        ["new:", f"{archive}/april"],
        ["replaced:", f"{archive}/march"],
        ["note:", f"{archive}/may.part"],
    ]
    assert sorted(store.rglob("*")) == files


@pytest.mark.parametrize(
    "whole",
    [
        gzip.compress(wire((5, "flood " * 900)).encode()),
        wire((5, "flood"), (6, "flood warning")).encode(),
        b'{"text": "flood"}\n{"text": "the flood has gone down again"}\n',
    ],
)
@pytest.mark.parametrize("name", ["april", "march"])
def test_a_file_that_is_cut_off_waits_for_a_day(wsd, counted, archive, store, as_if_fresh, whole, name):
    before = counted(store)
    for arrived in b"", whole[:-12]:
        deliver(archive / name, arrived)
        assert f"{name} seems to be still uploading" in wsd("update", store, archive).err
    deliver(archive / name, whole[:-12], age=2 * 86400)
    assert name in wsd("update", store, archive, status=2).err
    wsd("update", store, archive, "--skip-bad-files")
    assert counted(store) == before

    deliver(archive / name, whole)
    wsd("update", store, archive)
    assert as_if_fresh()


def test_finished_dumps_do_not_wait_for_others(wsd, rows, archive, store, monkeypatch):
    deliver(archive / "april", "done")
    deliver(archive / "may", wire((5, "arriving"), (6, "arriving"))[:-9])
    deliver(archive / "june", "resting", age=60)
    said = wsd("update", store, archive, "--min-age", "5").err
    assert said.count("left for the next run") == 2
    growing = deliver(archive / "july", "growing", age=0)
    monkeypatch.setattr(time, "sleep", lambda _: growing.write_text("growing on"))
    assert "still growing" in wsd("update", store, archive, "--min-age", "0").err
    words = {row["word"] for row in rows(store, "vocabulary")}
    assert words & {"done", "arriving", "resting", "growing"} == {"done", "resting"}


def test_a_damaged_dump_is_an_error_however_fresh(wsd, archive, store):
    deliver(archive / "april", '{"text": "flood"}\n{oops\n{"text": "flood"}\n')
    assert "april, line 2" in wsd("update", store, archive, status=2).err


@pytest.mark.usefixtures("no_spark")
def test_settings_may_be_repeated_but_not_changed(wsd, archive, store):
    wsd("update", store, archive, "--window", "6", "--stop-words", "English", "--top", "5")
    for flags in ["--window", "3"], ["--stop-words", "none"], ["--keep-case"], ["--since", "2024-01-01"]:
        assert flags[0] in wsd("update", store, archive, *flags, status=2).err


def test_new_text_is_tagged_with_the_senses_that_there_are(wsd, rows, sample_store, tmp_path):
    store = shutil.copytree(sample_store, tmp_path / "store")
    senses, tags = rows(store, "senses"), rows(store, "tags")
    # These words change the ranks that the senses' vectors go by.
    first = deliver(tmp_path / "new/a", "The bank raised its interest rate on loans.\n" + "zebra " * 9000)
    second = deliver(tmp_path / "new/b", "Mud slid down the bank of the flooded stream.")
    wsd("tag", store, tmp_path / "new")
    only_tagged = [row["sense"] for row in rows(store, "tags") if row not in tags]

    for dump in first, second:
        wsd("update", store, dump)
        updated = rows(store, "tags")
        assert [row for row in updated if row in tags] == tags
        assert [row["sense"] for row in updated if row not in tags] == only_tagged
        assert {row["doc_key"] for row in updated} <= {row["doc_key"] for row in rows(store, "documents")}
    assert len(set(only_tagged)) == 2
    assert [row["label"] for row in rows(store, "senses")] == [row["label"] for row in senses]
    assert sum(row["count"] for row in rows(store, "senses")) == len(tags) + 2

    assert "zebra" not in {row["word"] for row in rows(store, "vectors")}
    wsd("induce", store, "--targets", "bank")
    assert "zebra" in {row["word"] for row in rows(store, "vectors")}
