from collections import Counter

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.senses.stored import SENSE_HISTORY, SENSES
from wsd_spark.senses.tags import TAGS
from wsd_spark.tagging.inventories import carry_ids, count_overlap, renumber_tags

# The sense of each word in each of a few documents; a word that is left out is no target.
SENSE_LISTS = st.lists(st.sampled_from([None, 1, 2, 3]), min_size=12, max_size=12)
TAGGING = st.dictionaries(st.sampled_from("ab"), SENSE_LISTS.filter(any))


def tables(tagging):
    tags = [
        {"doc_key": key, "start": 0, "word": word, "sense": sense}
        for word, senses in tagging.items()
        for key, sense in enumerate(senses)
    ]
    sizes = Counter((tag["word"], tag["sense"]) for tag in tags if tag["sense"])
    senses = [{"word": word, "sense": sense, "count": size} for (word, sense), size in sorted(sizes.items())]
    return pa.Table.from_pylist(tags, TAGS), pa.Table.from_pylist(senses, SENSES)


def pairs(table):
    return [(row["word"], row["sense"]) for row in table.to_pylist()]


def refreshes(taggings):
    """The tags and senses after each tagging in turn, and the history so far."""
    (tags, senses), past = tables({}), SENSE_HISTORY.empty_table()
    for new_tags, new_senses in map(tables, taggings):
        ids, events = carry_ids(senses, new_senses, count_overlap(tags, new_tags, 10), past)
        ids = pa.array(ids, pa.int32())
        tags, senses = renumber_tags(new_tags, new_senses, ids), new_senses.set_column(1, "sense", ids)
        past = pa.concat_tables([past, pa.Table.from_pylist(events, SENSE_HISTORY)])
        yield tags, senses, past


@given(TAGGING, TAGGING)
def test_overlap_equals_a_naive_count(old, new):
    counted = count_overlap(tables(old)[0], tables(new)[0], 10).to_pylist()
    assert {
        (row["word"], row["old"], row["new"], row["is_added"]): row["count"] for row in counted
    } == Counter(
        (word, *(tagging[word][key] if word in tagging else None for tagging in (old, new)), key >= 10)
        for word in old | new
        for key in range(12)
    )


@given(st.lists(TAGGING, max_size=5))
def test_an_id_that_has_ended_never_returns_and_the_history_explains_every_id(taggings):
    living, ended = set(), set()
    for tags, senses, past in refreshes(taggings):
        ended |= living - set(pairs(senses))
        living = set(pairs(senses))
        assert not living & ended
        events = list(zip(pairs(past), past["event"].to_pylist(), strict=True))
        assert sorted(key for key, event in events if event in ("new", "split")) == sorted(living | ended)
        assert sorted(key for key, event in events if event in ("merged", "retired")) == sorted(ended)
        sizes = Counter(key for key in pairs(tags) if key[1])
        assert sizes == dict(zip(pairs(senses), senses["count"].to_pylist(), strict=True))


@given(st.lists(st.integers(1, 3), min_size=9, max_size=9), st.permutations([1, 2, 3]))
def test_tags_stay_the_same_when_only_the_numbers_change(senses, numbers):
    senses = [1, 2, 3, *senses]  # each occurs in the known text
    first, second = refreshes([{"a": senses}, {"a": [numbers[sense - 1] for sense in senses]}])
    assert (second[0], second[2]) == (first[0], first[2])


def test_a_word_that_leaves_the_targets_returns_with_new_ids():
    two_senses = {"a": [1] * 8 + [2] * 4}
    *_, (_, senses, past) = refreshes([two_senses, {"b": [1] * 12}, two_senses])
    assert pairs(senses) == [("a", 3), ("a", 4)]
    assert [(row["sense"], row["event"]) for row in past.to_pylist() if row["word"] == "a"] == [
        *[(1, "new"), (2, "new"), (1, "retired"), (2, "retired"), (3, "new"), (4, "new")]
    ]
