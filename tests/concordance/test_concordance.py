import json
import re
import shutil

import pandas as pd
import pytest

from tests.engines import forbid_spark, replace_spark
from wsd_spark import SAMPLE, InputError, Store, main
from wsd_spark.tables.reading import CONCORDANCE

*EARLY, LATE = sorted(SAMPLE.glob("*.sgml"))


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """The same text as `run`, `count` and `ingest` leave it."""
    home = tmp_path_factory.mktemp("concordance")
    with pytest.MonkeyPatch.context() as monkeypatch:
        replace_spark(monkeypatch)
        for command, *flags in ["run", "--targets", "bank,court,the river"], ["count"], ["ingest"]:
            assert main([command, *map(str, EARLY), "--out", str(home / command), *flags]) == 0
    return home


@pytest.fixture
def store(stores, monkeypatch):
    forbid_spark(monkeypatch)
    return Store(stores / "run")


def places(lines):
    return list(zip(lines["doc_key"], lines["start"], lines["end"], strict=True))


def by_pattern(store, pattern):
    documents = store.table("documents")
    return [
        (key, *match.span())
        for key, text in zip(documents["doc_key"], documents["text"], strict=True)
        for match in re.finditer(rf"\b(?:{pattern})\b", text, re.IGNORECASE)
    ]


@pytest.mark.parametrize("made_by", ["run", "count", "ingest"])
@pytest.mark.parametrize(
    ("query", "pattern"),
    [
        ("Judge", "judge"),
        ("the", "the"),
        ("interest  RATE*", r"interest[^\w\n]+rate\w*"),
        ("ban?|court?", r"ban\w|court\w"),
        ("the * court", r"the[^\w\n]+\w+[^\w\n]+court"),
        ("central-bank", r"central[^\w\n]+bank"),
    ],
)
def test_any_word_or_phrase_is_found_with_or_without_an_index(stores, made_by, query, pattern):
    store = Store(stores / made_by)
    lines = store.concordance(query)
    assert places(lines) == by_pattern(store, pattern) != []
    assert list(lines.columns) == [*CONCORDANCE.names, "name"]
    assert lines.attrs["total"] == len(lines)
    assert lines.attrs["per_million"] == pytest.approx(1e6 * len(lines) / len(by_pattern(store, r"\w+")))


def test_a_targets_lines_are_those_of_its_table_and_a_wildcard_finds_their_senses_too(store):
    table = store.table("concordance", words=["bank"])
    pd.testing.assert_frame_equal(store.concordance("bank"), table)
    wide = store.concordance("ban*")
    assert list(wide["sense"][wide["word"] == "bank"]) == list(table["sense"])
    assert wide["sense"][wide["word"] != "bank"].isna().all()
    assert store.concordance("the river")["sense"].notna().all()


def test_filters_combine_and_the_frequency_is_that_in_the_chosen_documents(store):
    everything, documents = store.concordance("bank"), store.table("documents")
    is_chosen = lambda rows: (rows["source"] == source) & (rows["date"].astype(str) >= "2024-03")  # noqa: E731
    source = everything["source"].iloc[-1]
    lines = store.concordance("bank", sense=1, since="2024-03", sources=source.swapcase())
    assert places(lines) == places(everything[is_chosen(everything) & (everything["sense"] == 1)]) != []
    n_words = documents[is_chosen(documents)]["text"].str.count(r"\w+").sum()
    assert lines.attrs["per_million"] == pytest.approx(1e6 * len(lines) / n_words)

    near = store.concordance("bank", near="centr*", within=1)
    assert places(near) == places(everything[everything["left"].str.lower().str.endswith("central ")]) != []
    assert (
        len(store.concordance("bank", until="2024-02")) == (everything["date"].astype(str) < "2024-03").sum()
    )


def test_lines_are_sorted_sampled_and_cut(stores, store):
    for side, step in ("left", -1), ("right", 1):
        lines = store.concordance("court", sort=side)
        keys = [re.findall(r"\w+", text.lower())[::step][:3] for text in lines[side]]
        assert keys == sorted(keys)
        assert places(store.concordance("court", sort=side, lines=7)) == places(lines)[:7]
    assert store.concordance("court", sort="date")["date"].is_monotonic_increasing

    sample = store.concordance("court", sample=10)
    assert (len(sample), sample.attrs["total"]) == (10, len(lines))
    assert places(sample) == places(Store(stores / "count").concordance("court", sample=10))
    assert places(sample) != places(store.concordance("court", sample=10, seed=1))
    assert set(places(sample)) == set(places(store.concordance("court", sample=10, sort="right")))


def test_inflections_are_found_on_request(store):
    found = store.concordance("be", inflections="english")
    assert {"is", "was", "were", "be"} <= set(found["word"])


def test_matches_are_printed_below_each_other_or_written(store, wsd, tmp_path):
    heading, *lines = wsd("concordance", store.path, "court", "--lines", 6).out.splitlines()
    assert re.fullmatch(r"court: \d+ occurrences, [\d,.]+ per million words", heading)
    assert len(lines) == 6
    assert len({re.search(r"\S  court\b|  court  ", line, re.IGNORECASE).end() for line in lines}) <= 2
    wsd("concordance", store.path, "interest", "rates", "--to", tmp_path / "lines.tsv")
    assert places(pd.read_csv(tmp_path / "lines.tsv", sep="\t")) == by_pattern(store, "interest rates")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["bnak"], "'bnak' is not in the corpus; near spellings: bank"),
        (["court bank"], "although each of its words is"),
        (["zz*"], "'zz*' is not in the corpus"),
        (["bank", "--since", "2030"], "the documents are of 2024-01"),
        (["bank", "--near", "umpire"], "none of them has umpire within 5 words"),
        (["bank", "--sense", "none"], "none of them has the sense none"),
    ],
)
def test_an_empty_answer_says_why(store, wsd, arguments, reason):
    printed = wsd("concordance", store.path, *arguments)
    assert ": 0 occurrences" in printed.out
    assert reason in printed.err


@pytest.mark.parametrize(
    ("query", "settings", "message"),
    [
        ("!", {}, "holds no word"),
        ("a " * 21, {}, "up to 20 words"),
        ("a" * 1001, {}, "up to 1,000 characters"),
        ("bank|interest-rate", {}, "each alternative has to be one word"),
        ("bank.n", {}, "has no annotations"),
        ("bank", {"sense": "9"}, "there is no sense '9', only: 1, 2"),
        ("judge", {"sense": "1"}, "'judge' is not a target"),
        ("bank", {"sources": "nyt"}, "no document is from 'nyt'"),
        ("bank", {"since": "soon"}, "--since is 'soon'"),
        ("bank", {"set": "other"}, "no counts for the set 'other'"),
        ("bank", {"inflections": "klingon"}, "no lemmas"),
    ],
)
def test_a_mistake_is_named(store, query, settings, message):
    with pytest.raises(InputError, match=re.escape(message)):
        store.concordance(query, **settings)


def test_the_index_can_be_added_and_follows_updates_and_tagged_text_is_searched(
    stores, tmp_path, wsd, in_process
):
    path = shutil.copytree(stores / "count", tmp_path / "store")
    wsd("concordance", path, "judge", "--make-index")
    wsd("update", path, *EARLY[1:], LATE, "--forget-missing")
    counters = json.loads(wsd("status", path, "--json").out)["counters"]
    assert counters["index"]["words"] == counters["tokens"]["words"]
    assert places(Store(path).concordance("judge")) == by_pattern(Store(path), "judge")

    tagged = shutil.copytree(stores / "run", tmp_path / "tagged")
    wsd("tag", tagged, LATE)
    assert places(Store(tagged).concordance("judge")) == by_pattern(Store(tagged), "judge")
    assert Store(tagged).concordance("bank")["sense"].notna().all()


def test_no_export_is_empty_without_a_reason(store, wsd, tmp_path):
    to = ["--to", tmp_path / "rows.tsv"]
    notes = wsd("export", store.path, "concordance", "--words", "judge,jugde", *to).err
    assert places(pd.read_csv(to[1], sep="\t")) == by_pattern(store, "judge")
    assert "--add --targets judge" in notes
    assert "'jugde' is not in the corpus; near spellings: judge" in notes
    for table, word, reason in [
        ("concordance", "jugde", "is not in the corpus"),
        ("senses", "judge", "is not a target"),
        ("tags", "judge", "is not a target"),
        ("trends", "the", "is a stop word"),
        ("pairs", "the", "--stop-words none"),
        ("pairs", "the river", "is a phrase"),
    ]:
        assert reason in wsd("export", store.path, table, "--words", word, *to, status=2).err


def test_show_says_why_it_has_no_senses_or_collocations(store, wsd):
    assert "--add --targets judge" in wsd("show", store.path, "judge").out
    assert "'the' is a stop word, so it has no collocations" in wsd("show", store.path, "the").out


def test_show_has_pairs_in_their_commoner_order_and_prints_json(store, wsd):
    entry = json.loads(wsd("show", store.path, "bank", "--json", "--collocations", 50).out)
    assert "central bank" in [pair["words"] for pair in entry["collocations"]]
    assert [sense["sense"] for sense in entry["senses"]] == [sense.sense for sense in store.senses("bank")]
    assert sum(sense["count"] for sense in entry["senses"]) == entry["count"]
    assert "central bank" in wsd("show", store.path, "central").out


def test_an_inflected_phrase_is_one_target_and_its_forms_are_counted(stores, tmp_path, wsd, in_process):
    lines = [
        "They carry out tests.",
        "It was carried out today.",
        "She carries out a plan.",
        "We carried out a raid.",
    ]
    (tmp_path / "more.txt").write_text(
        "".join(f"{line[:-1]} in week {n}.\n" for line in lines for n in range(3))
    )
    path = tmp_path / "store"
    wsd(
        "run",
        EARLY[0],
        tmp_path / "more.txt",
        "--out",
        path,
        "--targets",
        "carried out",
        "--inflections",
        "en",
    )
    store = Store(path)
    counts = [len(by_pattern(store, form)) for form in ("carried out", "carries out", "carry out")]
    assert store.targets == ["carry out"]
    forms = json.loads(wsd("show", path, "carry out", "--json").out)["forms"]
    assert [forms[form] for form in ("carried out", "carries out", "carry out")] == counts
    assert store.concordance("carry out")["sense"].notna().sum() == sum(forms.values())
    assert len(store.concordance("carry out", exact=True)) == counts[2]
    assert store.concordance("carried out")["sense"].notna().all()
    assert "is a form of the target 'carry out'" in wsd("show", path, "carried out", status=2).err
