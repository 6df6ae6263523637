from collections import Counter
from datetime import datetime

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.senses.stored_curation import Curation, Edit
from wsd_spark.workflows.carrying import match_labels

SENSES = [(word, sense) for word in ("bank", "new york") for sense in (1, 2, 3, 7)]


def edit(action, word, sense, *, name=None, into=None):
    return Edit(0, action, word, sense, name, into, "", None, "", datetime.min)


def senses_table(senses):
    return pa.Table.from_pylist(
        [
            {
                "word": word,
                "sense": sense,
                "count": 10**sense,
                "label": f"a{sense}, both, b{sense}, c{sense}",
                "examples": [f"first {sense}", f"second {sense}"],
                "substitutes": "",
            }
            for word, sense in senses
        ]
    )


@st.composite
def edits(draw):
    """Some of a series of edits that were each allowed when made; the rest were undone."""
    visible, made = list(SENSES), []
    for number in range(draw(st.integers(0, 7))):
        word, sense = draw(st.sampled_from(visible))
        others = [other for owner, other in visible if owner == word and other != sense]
        action = draw(st.sampled_from(["name", "hide", "merge"] if others else ["name", "hide"]))
        into = draw(st.sampled_from(others)) if action == "merge" else None
        made.append(edit(action, word, sense, name=f"name {number}" if action == "name" else None, into=into))
        if action != "name":
            visible.remove((word, sense))
    return [made_edit for made_edit in made if draw(st.integers(0, 3))]


@given(edits())
def test_curation_equals_rewriting_the_tags_edit_by_edit(made):
    original = [*SENSES, ("bank", None), ("other", 1)]
    expected, names = original, {}
    for step in made:
        subject = step.word, step.sense
        if step.action == "name":
            names[subject] = step.name
            continue
        expected = [(step.word, step.into) if tag == subject else tag for tag in expected]
        if step.into and subject in names and (step.word, step.into) not in names:
            names[step.word, step.into] = names[subject]

    curation = Curation.replay(made)
    tags = pa.table(list(zip(*original, strict=True)), names=["word", "sense"])
    assert curation.named(curation.renumbered(tags)).to_pylist() == [
        {"word": word, "sense": sense, "name": names.get((word, sense))} for word, sense in expected
    ]
    counts = Counter()
    for (_, computed), (word, sense) in zip(SENSES, expected, strict=False):
        counts[word, sense] += 10**computed if sense else 0
    rows = curation.senses(senses_table(SENSES)).to_pylist()
    assert sorted(((row["word"], row["sense"]), row["count"]) for row in rows) == sorted((+counts).items())


def test_merged_senses_take_turns_in_describing_the_whole():
    merged = Curation.replay([edit("merge", "bank", 1, into=2)]).senses(senses_table(SENSES[:2]))
    [row] = merged.to_pylist()
    assert (row["sense"], row["label"], row["examples"]) == (2, "a2, a1, both, b2", ["first 2", "first 1"])


def test_a_merged_sense_keeps_its_id_and_name_when_a_refresh_retires_one_part():
    curation = Curation.replay([edit("name", "bank", 1, name="money"), edit("merge", "bank", 2, into=1)])
    [row] = curation.senses(senses_table([("bank", 2)])).to_pylist()
    assert (row["sense"], row["name"], row["count"]) == (1, "money", 100)


def test_only_senses_that_are_alike_one_to_one_are_known_again():
    old = {1: "a, b, c, d", 2: "e, f, g, h", 3: "i, j, k, l", 4: "m, n, o, p", 5: "m, n, o, q", 6: ""}
    new = {1: "e, f, y, z", 2: "d, c, b, x", 3: "i, j, k, x", 4: "j, k, l, y", 5: "m, n, o, p", 6: ""}
    assert match_labels(old, new) == {1: 2}
