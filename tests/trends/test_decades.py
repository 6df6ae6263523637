"""Change in 120 years of made-up speeches, one a year, whose true senses are known."""

import datetime
import json
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from tests.engines import forbid_spark, replace_spark
from tests.report.support import words_of
from tests.trends.test_change_over_time import METHOD
from wsd_spark import InputError, Store, main

YEARS = [year for year in range(1860, 1980) if year // 10 != 189]
TOPICS = ("money", "river", "works", "garden", "bird", "wax", "sea")


def chances(year, party):
    """For each word, those of its topics. Bank changes in 1930, crane dies out, and seal goes by party."""
    return {
        "bank": {"money": 0.9 if year >= 1930 else 0.15, "river": 0.1 if year >= 1930 else 0.85},
        "plant": {"works": 0.5, "garden": 0.5},
        "seal": {"wax": 0.9 if party == "Whig" else 0.1, "sea": 0.1 if party == "Whig" else 0.9},
        "crane" if year < 1930 else "heron": {"bird": 1},
    }


def speech(year, rng):
    party, lines = ("Whig", "Tory, Old")[year % 2], []
    for word, topics in [*chances(year, party).items()] * 8 + [("", dict.fromkeys(TOPICS, 1 / 7))] * 50:
        topic = rng.choice(list(topics), p=list(topics.values()))
        words = [f"{topic}{letter}" for letter in rng.choice(list("abcdefghijkl"), 10)]
        era = [f"{'new' if year >= 1920 else 'old'}{letter}" for letter in rng.choice(list("abcdef"), 3)]
        words = rng.permutation(words + era).tolist()
        lines.append(" ".join([*words[:6], word, *words[6:]]))
    return {"date": str(year), "party": party, "text": "\n".join(lines) + " <b>reform" * (party == "Whig")}


@pytest.fixture(scope="module")
def speeches():
    rng = np.random.default_rng(0)
    return [speech(year, rng) for year in YEARS] + [speech(1900, rng) | {"date": y} for y in ("1600", "2099")]


@pytest.fixture(scope="module")
def built(speeches, tmp_path_factory):
    folder = tmp_path_factory.mktemp("speeches")
    (folder / "speeches.jsonl").write_text("\n".join(map(json.dumps, speeches)))
    flags = ["--targets", "bank,plant,seal,crane", "--keep-fields", "party", *METHOD]
    with pytest.MonkeyPatch.context() as patch:
        replace_spark(patch)
        assert main(["run", str(folder / "speeches.jsonl"), "--out", str(folder / "store"), *flags]) == 0
    return folder / "store"


@pytest.fixture
def store(built, monkeypatch):
    forbid_spark(monkeypatch)
    return Store(built)


def test_trends_go_by_decade_with_frequencies_and_attestations(store, speeches):
    crane = store.table("trends", words="crane").set_index("period")
    assert {period.year % 10 for period in crane.index} == {0}
    words = sum(len(re.findall(r"\w+", each["text"])) for each in speeches if each["date"][:3] == "187")
    assert crane["per_million"][datetime.date(1870, 1, 1)] == pytest.approx(80e6 / words)
    assert set(crane["first_seen"]) == {datetime.date(1600, 1, 1)}


def test_the_halves_are_compared_by_default(store, wsd):
    found = store.changes()
    assert (found.earlier_name, found.later_name, found.words_tested) == ("1860..1919", "1920..1979", 4)
    [bank] = found.shifted
    assert {use.text[use.start : use.end] for use in bank.examples + bank.earlier_examples} == {"bank"}
    assert {marker[:-1] for marker in bank.markers} == {"money"}
    assert all("money" in use.text for use in bank.examples)
    assert all("river" in use.text and use.date.year < 1920 for use in bank.earlier_examples)
    assert "stray dates" in wsd("changes", store.path).out


@pytest.mark.parametrize(("earlier", "later"), [("1860s", "1970's"), ("1860-1865", "1972..1977")])
def test_a_few_long_documents_are_enough(store, earlier, later):
    found = store.changes(earlier=earlier, later=later)
    assert ([word.word for word in found.shifted], found.words_too_rare) == (["bank"], 1)


def test_a_comparison_that_tests_nothing_says_so(store, wsd):
    printed = wsd("changes", store.path, "--earlier", 1860, "--later", 1970).out
    assert "no word could be tested" in printed
    assert "shifted" not in printed
    assert store.changes(earlier=1860, later=1970, rank=True).ranking[0].word == "bank"


@pytest.mark.parametrize("basis", ["auto", "senses"])
def test_the_ranking_sees_past_the_vocabulary_of_an_era(store, wsd, basis):
    found = json.loads(wsd("changes", store.path, "--rank", "--rank-by", basis, "--json", "--limit", 1).out)
    bank, *others = found["ranking"]
    assert (bank["word"], bank["when"], len(others)) == ("bank", "1930s", 3)
    assert all(word["low"] <= word["score"] <= word["high"] < bank["low"] for word in others)
    assert max(word["score"] for word in others) < bank["score"] / 3


def test_the_ranking_looks_between_its_periods_and_does_not_depend_on_the_list(store):
    periods = {"earlier": "1860s", "later": "1970s", "rank": True}
    found = store.changes(**periods)
    assert found.ranking[0].when == "1930s"
    assert store.changes(**periods, words="Bank").ranking == found.ranking[:1]
    assert "not ranked, with under two uses on one side: crane" in found.notes


def test_two_values_of_a_field_are_compared(store, speeches):
    found = store.changes(part="Party=whig", against="tory, old", smoothing=10)
    assert [word.word for word in found.shifted] == ["seal"]
    assert (found.earlier.documents, found.later.documents) == (55, 57)
    counts = {party: Counter() for party in ("Tory, Old", "Whig")}
    for each in speeches:
        counts[each["party"]].update(re.findall(r"\w+", each["text"]))
    totals = np.array([own.total() for own in counts.values()])
    for keyword in found.keywords.by_g2[:3] + found.earlier_keywords.by_ratio[:3]:
        own = np.array([own[keyword.word] for own in counts.values()])
        g2 = chi2_contingency([own, totals - own], correction=False, lambda_="log-likelihood").statistic
        low, high = sorted(1e6 * own / totals + 10)
        assert [keyword.earlier, keyword.later] == own.tolist()
        assert (keyword.g2, keyword.ratio) == pytest.approx((g2, high / low), abs=0.006)
    assert {keyword.word for keyword in found.keywords.by_ratio[:2]} == {"b", "reform"}
    assert {keyword.word[:3] for keyword in found.earlier_keywords.by_g2[:5]} == {"sea"}
    rest = store.changes(part="party=Whig", smoothing=10)
    assert rest == found.model_copy(update={"earlier_name": "the other documents"})


def test_named_words_are_accounted_for(store):
    found = store.changes(words=["Plant", "crane", "heron"])
    assert found.shifted == []
    notes = pd.Series(found.notes)
    for note in "no significant shift: plant", "only one sense.*: crane", "'heron' is not a target":
        assert notes.str.contains(note).any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"words": "bnak"}, "near spellings: bank"),
        ({"part": "country=USA"}, "no field 'country', only: party"),
        ({"part": "party=Green"}, "no document has the party 'Green'; there are: Tory, Old, Whig"),
        ({"part": "Whig"}, "write FIELD=VALUE"),
        ({"part": "party="}, "names no value"),
        ({"part": "party=Whig", "against": "whig"}, "nothing to compare"),
        ({"part": "party=Whig", "later": 1861}, "no documents of party=Whig in 1861"),
        ({"against": "Whig"}, "--against needs --part"),
        ({"rank": True, "rank_by": "encoder"}, "encoder-fast"),
    ],
)
def test_mistakes_are_named(store, settings, message):
    with pytest.raises(InputError, match=message):
        store.changes(**settings)


def test_a_changed_words_page_opens_with_the_change(built):
    words = words_of(built)
    change = words["bank"]["html"].partition('<section id="senses">')[0]
    assert re.search(r"(?s)money.* grew .*most from the 1930s on", change)
    assert re.search(r"(?s)Before.*<dt>1\d{3}</dt>.*river.*After.*<b>bank</b>", change)
    assert 'id="change"' not in words["plant"]["html"]
    chart = words["crane"]["charts"]["frequencies"]
    rates = dict(zip(chart["periods"], chart["senses"][0]["rate"], strict=True))
    assert (len(rates), rates["1890s"], rates["1930s"], rates["1920s"] > 0) == (12, None, 0, True)
