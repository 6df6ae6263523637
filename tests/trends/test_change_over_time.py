"""Trends, changes and refresh on an archive of four made-up months, whose true senses are known."""

import datetime
import json
import shutil
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest

from tests.engines import replace_spark
from wsd_spark import main
from wsd_spark.files import Opener
from wsd_spark.store.store import Snapshot
from wsd_spark.trends import stage as trends
from wsd_spark.trends import tallies

pytestmark = pytest.mark.usefixtures("in_process")

TOPICS = ("money", "river", "works", "garden", "bird", "tower", "music", "sport")
# For each word, its topics' shares up to March and in April.
USES = {
    "bank": {"money": (0.6, 0.1), "river": (0.4, 0.9)},
    "plant": {"works": (0.6, 0.6), "garden": (0.4, 0.4)},
    "crane": {"bird": (1, 0.4), "tower": (0, 0.6)},
}
# Made-up text is too formulaic for the default method, which would leave each word one sense.
METHOD = (
    "--preset",
    "topics",
    "--clustering",
    "agglomerative",
    "--clusters",
    "1",
    "--similarity-cutoff",
    "0.1",
)


def write_month(file, month, n_stories, *, dated=True):
    rng, stories = np.random.default_rng([month, n_stories]), []
    for number in range(n_stories):
        lines = []
        for word, shares in [*USES.items(), ("", dict.fromkeys(TOPICS, (1 / 8, 1 / 8)))]:
            topic = rng.choice(list(shares), p=[share[month >= 4] for share in shares.values()])
            words = [f"{topic}{letter}" for letter in rng.choice(list("abcdefghijkl"), 12)]
            lines.append(" ".join([*words[:6], word, *words[6:]]))
        date = f"2024-{month:02}-{1 + number % 28:02}" if dated else None
        stories.append({"date": date, "source": ("APW", "NYT")[number % 3 == 0], "text": "\n".join(lines)})
    file.write_text("\n".join(map(json.dumps, stories)))


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The dumps, and a store that was induced on three months and updated with the fourth."""
    folder = tmp_path_factory.mktemp("archive")
    dumps, store = folder / "dumps", folder / "store"
    dumps.mkdir()
    for month in 1, 2, 3:
        write_month(dumps / f"{month}.jsonl", month, 100)
    write_month(dumps / "undated.jsonl", 1, 7, dated=False)
    with pytest.MonkeyPatch.context() as patch:
        replace_spark(patch)
        assert main(["run", str(dumps), "--out", str(store), "--targets", ",".join(USES), *METHOD]) == 0
        write_month(dumps / "4.jsonl", 4, 200)
        assert main(["update", str(store), str(dumps)]) == 0
    return dumps, store


@pytest.fixture
def store(archive, tmp_path):
    return shutil.copytree(archive[1], tmp_path / "store")


@pytest.fixture
def ids(rows):
    """For a store, the sense id of each word and topic, by the first word of its label."""
    return lambda store: {
        (row["word"], row["label"].split(",")[0][:-1]): row["sense"] for row in rows(store, "senses")
    }


@pytest.fixture
def check_trends(rows):
    def check(store, start=lambda day: day.replace(day=1), source=lambda name: name):
        about = {row["doc_key"]: row for row in rows(store, "documents")}
        tags = [tag | about[tag["doc_key"]] for tag in rows(store, "tags")]
        expected = Counter(
            (tag["word"], tag["sense"], tag["date"] and start(tag["date"]), source(tag["source"]))
            for tag in tags
        )
        assert expected == {
            tuple(row.values())[:4]: row["count"] for row in rows(store, "trends") if row["count"]
        }

    return check


def changes(wsd, store, *flags):
    return json.loads(wsd("changes", store, "--json", *flags).out)


def test_trends_count_every_tag_and_an_update_tallies_only_the_new_part(archive, check_trends, wsd, tmp_path):
    _, store = archive
    check_trends(store)
    first, second = (
        json.loads(file.read_text())["results"]["tallies"] for file in sorted(store.glob("manifests/*"))
    )
    assert second["tables"]["tallies"][:-1] == first["tables"]["tallies"]
    assert second["counters"] == {"documents": 507, "without a date": 7}
    wsd("export", store, "trends", "--words", "Bank", "--to", tmp_path / "bank.parquet")
    whole = pq.read_table(wsd("path", store, "trends").out.strip()).to_pylist()
    assert pq.read_table(tmp_path / "bank.parquet").to_pylist() == [r for r in whole if r["word"] == "bank"]


def test_the_unit_of_time_is_chosen_once_and_tagged_text_joins_in(
    store, check_trends, wsd, tmp_path, monkeypatch
):
    monkeypatch.setattr(trends, "_ROW_BYTES", 1 << 22)  # more shards than words
    wsd("tag", store, "--period", "year", "--no-by-source")
    write_month(tmp_path / "more.jsonl", 5, 10)
    wsd("tag", store, tmp_path / "more.jsonl")
    check_trends(store, lambda day: datetime.date(2024, 1, 1), lambda name: None)


def test_changes_finds_the_shift_and_the_new_use_and_nothing_else(archive, wsd, ids):
    _, store = archive
    found = changes(wsd, store)
    assert found["earlier"] == {"first": "2024-01-01", "last": "2024-03-28", "days": 84, "documents": 300}
    assert (found["later"]["documents"], found["undated_documents"], found["words_tested"]) == (200, 7, 3)
    [bank], [crane] = found["shifted"], found["unfit"]
    assert (bank["word"], bank["senses"][0]["sense"]) == ("bank", ids(store)["bank", "river"])
    assert bank["shift"] == pytest.approx(0.5, abs=0.1)
    assert (crane["word"], crane["earlier"], crane["later"]) == ("crane", 0, pytest.approx(0.6, abs=0.1))
    assert {marker[:-1] for marker in crane["markers"]} == {"tower"}
    assert [" crane tower" in use["text"] and use["date"][:7] for use in crane["examples"]] == ["2024-04"] * 3
    printed = " ".join(wsd("changes", store).out.split())
    assert "7 documents have no date" in printed
    assert all(word["examples"][0]["text"] in printed for word in (bank, crane))


def test_changes_keeps_to_the_periods_and_sources_given(archive, wsd, tmp_path):
    _, store = archive
    quiet = changes(wsd, store, "--earlier", "Jan 2024", "--later", "2024-02..2024-03")
    assert (quiet["later"]["documents"], quiet["shifted"], quiet["unfit"]) == (200, [], [])
    (tmp_path / "c.toml").write_text('[changes]\nsources = "nyt"\nlater = "2024-04"\nearlier = 2024-01-01\n')
    assert changes(wsd, store, "--config", tmp_path / "c.toml")["words_too_rare"] == 3
    one_wire = changes(wsd, store, "--sources", "nyt")
    assert one_wire["later"]["documents"] == 67
    assert {use["source"] for use in one_wire["shifted"][0]["examples"]} == {"NYT"}
    assert "there are: APW, NYT" in wsd("changes", store, "--sources", "afp", status=2).err


@pytest.mark.parametrize("edit", [("merge", 2, 1), ("hide", 2)])
def test_trends_and_changes_follow_curation(store, wsd, check_trends, edit):
    wsd("curate", edit[0], store, "bank", *edit[1:])
    check_trends(store)
    assert changes(wsd, store)["shifted"] == []


def test_a_refresh_keeps_ids_and_names_and_records_the_new_sense(
    archive, store, wsd, rows, ids, check_trends, tmp_path
):
    dumps, before = shutil.copytree(archive[0], tmp_path / "dumps"), ids(store)
    wsd("curate", "name", store, "bank", before["bank", "river"], "shore")
    write_month(tmp_path / "more.jsonl", 5, 10)
    wsd("tag", store, tmp_path / "more.jsonl")
    old_tags = rows(store, "tags")
    assert "no history yet" in wsd("path", store, "sense_history", status=2).err

    wsd("update", store, dumps, "--refresh")
    assert ids(store) == before | {("crane", "tower"): 2}
    assert [(row["sense"], row["name"]) for row in rows(store, "senses")[:2]] == [(1, None), (2, "shore")]
    [event] = rows(store, "sense_history")
    assert tuple(event.values())[:4] == (1, "crane", 2, "new")
    moved = Counter(
        (new["word"], old["sense"], new["sense"])
        for old, new in zip(old_tags, rows(store, "tags"), strict=True)
        if old["sense"] != new["sense"]
    )
    assert list(moved) == [("crane", 1, 2)]
    assert moved["crane", 1, 2] > event["count"]  # also in the text that was only tagged
    check_trends(store)
    assert changes(wsd, store)["unfit"] == []

    refreshed = Snapshot.open(str(store), Opener()).manifest
    wsd("update", store, dumps, "--refresh")
    assert Snapshot.open(str(store), Opener()).manifest == refreshed
    write_month(dumps / "6.jsonl", 6, 20)
    wsd("update", store, dumps)
    updated = Snapshot.open(str(store), Opener()).result("tags").tables["tags"]
    assert updated[:-1] == refreshed.results["tags"].tables["tags"]
    wsd("update", store, dumps, "--refresh")
    assert (ids(store), rows(store, "sense_history")) == (before | {("crane", "tower"): 2}, [event])


def test_changes_do_not_depend_on_when_the_parts_are_added_up(archive, wsd, monkeypatch):
    at_the_end = wsd("changes", archive[1], "--json").out
    monkeypatch.setattr(tallies, "_SUMS_HELD", 0)
    assert wsd("changes", archive[1], "--json").out == at_the_end


def test_the_report_names_the_words_that_changed(store, wsd):
    wsd("report", store)
    page = (store / "report.html").read_text(encoding="utf-8")
    changed = page.partition('<section id="changed">')[2].partition("</section>")[0]
    assert "bank" in changed
    assert "plant" not in changed


def test_sources_are_compared_with_their_undated_documents(archive, wsd):
    found = changes(wsd, archive[1], "--part", "nyt", "--rank")
    assert (found["later_name"], found["earlier"]["documents"] + found["later"]["documents"]) == (
        "source=NYT",
        507,
    )
    assert (found["words_tested"], found["shifted"]) == (3, [])
    assert {word["when"] for word in found["ranking"]} == {None}
    apart = ["--part", "nyt", "--against", "apw", "--earlier", "2024-01..2024-03", "--later", "2024-04"]
    printed = wsd("changes", archive[1], *apart).out
    assert "\nbank: " in printed
    assert "Keywords of source=NYT in 2024-04, by ratio" in printed
