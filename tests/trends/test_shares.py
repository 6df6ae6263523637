import datetime
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from wsd_spark.corpus.stored import DOCUMENTS
from wsd_spark.senses.tags import TAGS
from wsd_spark.trends.shares import by_period, merge_rows, trend_rows, wilson_interval, words_by_period
from wsd_spark.trends.tallies import tally, with_column

DAYS = [None, *map(datetime.date.fromisoformat, ["1969-12-31", "1987-10-19", "1987-10-20", "1987-11-01"])]
TAG = st.tuples(st.sampled_from("ab"), st.sampled_from([None, 1, 2, 7]), st.sampled_from([0, 0.25, 0.5, 1]))
DOCUMENT = st.tuples(st.sampled_from(DAYS), st.sampled_from([None, "apw", "nyt"]), st.lists(TAG, max_size=6))
CORPUS = st.lists(DOCUMENT, max_size=12)
VOLUMES = pa.schema({"date": pa.date32(), "source": pa.string(), "words": pa.int64()})
STARTS = {
    "day": lambda day: day,
    "month": lambda day: day.replace(day=1),
    "year": lambda day: datetime.date(day.year, 1, 1),
    "decade": lambda day: datetime.date(day.year // 10 * 10, 1, 1),
}


def tallied(corpus):
    documents = [
        {"doc_key": -key, "date": day, "source": source} for key, (day, source, _) in enumerate(corpus)
    ]
    tags = [
        {"doc_key": -key, "word": word, "sense": sense, "confidence": confidence}
        for key, (*_, tags) in enumerate(corpus)
        for word, sense, confidence in tags
    ]
    return tally(pa.Table.from_pylist(tags, TAGS), pa.Table.from_pylist(documents, DOCUMENTS))


def trends(*parts, period="month", by_source=True):
    """Each dated document has 100 words."""
    volumes = [{"date": day, "source": name, "words": 100} for part in parts for day, name, _ in part if day]
    counts = by_period(pa.concat_tables(map(tallied, parts)), period, by_source=by_source)
    return trend_rows(
        counts, words_by_period(pa.Table.from_pylist(volumes, VOLUMES), period, by_source=by_source)
    )


@given(CORPUS, st.sampled_from(list(STARTS)), st.booleans())
def test_rows_equal_a_naive_count(corpus, period, by_source):
    cells, senses = defaultdict(list), defaultdict(set)
    words, dates = Counter(), defaultdict(list)
    for number, (day, source, tags) in enumerate(corpus):
        place = day and STARTS[period](day), source if by_source else None
        words[place] += 100 if day else 0
        for word, sense, confidence in tags:
            dates[word, sense] += [day] if day else []
            cells[word, *place].append((number, sense, sense is None or confidence < 0.5))
            senses[word].add(sense)
    rows = trends(corpus, period=period, by_source=by_source).to_pylist()
    assert len(rows) == sum(len(senses[word]) for word, _, _ in cells)
    for row in rows:
        uses = cells[row["word"], row["period"], row["source"]]
        own = [is_unfit for _, sense, is_unfit in uses if sense == row["sense"]]
        assert (row["count"], row["unfit"], row["total"]) == (len(own), sum(own), len(uses))
        squares = sum(size**2 for size in Counter(number for number, *_ in uses).values())
        assert row["effective_total"] == pytest.approx(len(uses) ** 2 / squares)
        assert 0 <= row["low"] <= row["share"] == len(own) / len(uses) <= row["high"] <= 1
        n_words, seen = words[row["period"], row["source"]], dates[row["word"], row["sense"]]
        assert row["per_million"] == (1e6 * len(own) / n_words if n_words else None)
        assert (row["first_seen"], row["last_seen"]) == (min(seen, default=None), max(seen, default=None))


@given(CORPUS, CORPUS)
def test_rows_do_not_depend_on_how_documents_fall_into_parts(some, others):
    assert trends(others, some) == trends(some + others)


@given(CORPUS)
def test_merging_rows_equals_merging_tags(corpus):
    rows = trends(corpus)
    merged = merge_rows(with_column(rows, "sense", pc.min_element_wise(rows["sense"], 2, skip_nulls=False)))
    retagged = [(*about, [(w, s and min(s, 2), c) for w, s, c in tags]) for *about, tags in corpus]
    assert merged.to_pylist() == trends(retagged).to_pylist()


def test_a_story_has_one_vote():
    long = [("a", 1, 1), ("a", 1, 0.5), ("a", 1, 0.5), ("a", 2, 0)]
    sums = tallied([(DAYS[2], None, long), (DAYS[2], None, [("a", 2, 0.25)])]).sort_by("sense")
    assert sums["stories"].to_pylist() == [0.75, 1.25]
    assert pc.sum(sums["confidence"]).as_py() == 0.5 + 0.25
    assert pc.sum(sums["confidence_squared"]).as_py() == 0.5**2 + 0.25**2


@pytest.mark.parametrize(("count", "total"), [(0, 20), (1, 29), (81, 263), (5, 5)])
def test_the_interval_is_wilsons(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert wilson_interval(np.array(count / total), np.array(total)) == pytest.approx(expected, abs=1e-6)


def test_intervals_cover_the_true_share_although_a_story_keeps_to_one_sense():
    rng, n_days, n_stories = np.random.default_rng(0), 400, 60
    corpus = [
        (datetime.date.fromordinal(730_000 + day), None, [("a", 1 + int(rng.random() < 0.3), 1)] * size)
        for day in range(n_days)
        for size in rng.geometric(0.4, n_stories)
    ]
    rows = trends(corpus, period="day").filter(pc.field("sense") == 2).to_pandas()
    assert 0.93 <= ((rows.low <= 0.3) & (rows.high >= 0.3)).mean() <= 0.98
