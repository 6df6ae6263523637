import gzip
import random

import pytest

from wsd_spark.corpus import reading, stage

pytestmark = pytest.mark.usefixtures("in_process")

STORY = (
    "The ferry between the two islands stayed in port on Monday after a storm tore away part of the landing "
    "stage and left the harbour full of timber"
)


def wire(*documents):
    return "".join(
        f'<DOC id="{name}" type="story" >\n<TEXT>\n<P>\n{text}\n</P>\n</TEXT>\n</DOC>\n'
        for name, text in documents
    )


def noise(n_lines):
    rng = random.Random(0)
    return "\n".join(" ".join(f"w{rng.randrange(500)}" for _ in range(12)) for _ in range(n_lines)).encode()


def snapshot(folder):
    """All but the journal, which also records a run that failed."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "journal")
    return {path: path.read_bytes() for path in files}


def test_the_earliest_copy_of_a_story_counts_and_short_lines_may_recur(wsd, rows, tmp_path):
    rewrapped = STORY.replace(" storm ", "\nstorm  ")
    (tmp_path / "a").write_text(
        wire(("NWA_ENG_20240302.0001", STORY), ("NWA_ENG_20240302.0002", "Ferry news"))
    )
    (tmp_path / "b").write_text(
        wire(("NWA_ENG_20240301.0007", rewrapped), ("NWA_ENG_20240301.0007", "Ferry news"))
    )
    inputs, store = [tmp_path / "a", tmp_path / "b"], tmp_path / "store"

    assert "1 resent" in wsd("count", *inputs, "--out", store).err
    documents = rows(store, "documents")
    assert len({row["doc_key"] for row in documents}) == 3
    assert [
        (row["doc_id"], str(row["date"]), row["source"]) for row in documents if "storm" in row["text"]
    ] == [("NWA_ENG_20240301.0007", "2024-03-01", "NWA")]
    assert [row["doc_id"] for row in rows(store, "resent")] == ["NWA_ENG_20240302.0001"]
    assert {"word": "ferry", "count": 3} in rows(store, "vocabulary")

    wsd("count", *inputs, "--out", store, "--keep-duplicates")
    assert {"word": "ferry", "count": 4} in rows(store, "vocabulary")


def test_one_large_gzip_is_cut_into_parts_for_all_cores(wsd, rows, tmp_path, monkeypatch):
    (tmp_path / "all.gz").write_bytes(gzip.compress(noise(400)))
    wsd("count", tmp_path / "all.gz", "--out", tmp_path / "whole")
    monkeypatch.setattr("wsd_spark.engine.in_process.local_task_memory", lambda _: 1 << 19)
    wsd("count", tmp_path / "all.gz", "--out", tmp_path / "cut")
    assert len(list(tmp_path.glob("cut/data/corpus-*/documents/*"))) > 4
    assert sorted(map(str, rows(tmp_path / "cut", "pairs"))) == sorted(
        map(str, rows(tmp_path / "whole", "pairs"))
    )


def test_a_truncated_file_is_named_and_the_store_stays_as_it_was(wsd, tmp_path):
    (tmp_path / "good.txt").write_text("red fox\n")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(noise(2000))[:-500])
    inputs, store = [tmp_path / "good.txt", tmp_path / "cut.gz"], tmp_path / "store"

    assert "cut.gz" in wsd("count", *inputs, "--out", store, status=2).err
    assert not store.exists()
    wsd("count", inputs[0], "--out", store)
    before = snapshot(store)
    wsd("count", *inputs, "--out", store, status=2)
    assert snapshot(store) == before


def test_nothing_of_a_skipped_file_counts(wsd, rows, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jsonl").write_text(
        f'{{"text": "{STORY}"}}\n' + '{"text": "lost words"}\n' * 50_000 + "{oops\n"
    )
    (tmp_path / "in/b.txt").write_bytes(STORY.encode() + b"\nna\xefve\n")
    store = tmp_path / "store"

    said = wsd("count", tmp_path / "in", "--out", store, "--skip-bad-files").err
    assert "a.jsonl" in said
    assert "undecodable bytes: 1 (b.txt: 1)" in said
    assert [row["text"] for row in rows(store, "documents")] == [STORY, "na\ufffdve"]
    assert sorted(row["reason"].partition(":")[0] for row in rows(store, "skipped")) == [
        "bad file",
        "undecodable bytes",
    ]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("\n \n", [], "no document"),
        ("?! ...\n", [], "token pattern"),
        (wire(("NWA_ENG_20240302.0001", STORY)), ["--since", "2025-01-01"], "outside the dates"),
    ],
)
def test_an_empty_corpus_is_explained(wsd, tmp_path, text, flags, message):
    (tmp_path / "text").write_text(text)
    assert message in wsd("count", tmp_path / "text", "--out", tmp_path / "store", *flags, status=2).err
    assert not (tmp_path / "store/manifests").exists()


@pytest.mark.parametrize(("content", "is_kept"), [("river bank\n", True), ("id,text\n1,river bank\n", False)])
def test_a_corpus_of_the_first_release_is_read_again_only_if_it_was_misread(
    wsd, rows, tmp_path, content, is_kept
):
    file, store = tmp_path / "input", tmp_path / "store"
    file.write_text(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stage, "_REVISION", 1)
        patch.setattr(reading, "format_of", lambda _: "text")
        wsd("ingest", file, "--out", store)
    before = wsd("path", store, "documents").out
    wsd("ingest", file, "--out", store)
    assert [row["text"] for row in rows(store, "documents")] == ["river bank"]
    assert (wsd("path", store, "documents").out == before) == is_kept


def test_a_note_shows_an_example_and_the_table_keeps_the_bare_reason(wsd, rows, tmp_path, caplog):
    (tmp_path / "a.csv").write_text("text,date\nriver,Lent 1865\nbank,soon\n")
    printed = wsd("ingest", tmp_path / "a.csv", "--out", tmp_path / "store")
    assert "dates that could not be read: 2 (a.csv: 2); such as 'Lent 1865'" in printed.err + caplog.text
    assert [(row["reason"], row["count"]) for row in rows(tmp_path / "store", "skipped")] == [
        ("dates that could not be read", 2)
    ]
