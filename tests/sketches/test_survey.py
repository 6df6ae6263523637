"""The kernels, against naive counts and model-written sentences."""

import re
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.annotation.treebank_support import annotated, text_of
from wsd_spark.sketches.examples import best_candidates, choose_examples
from wsd_spark.sketches.scores import SKETCH, Scoring, scored
from wsd_spark.sketches.sums import add_up
from wsd_spark.sketches.survey import SketchSurvey
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import Tokenizer

STOP = ("in", "of", "the", "with", "s", "a", "was", "to", "it")


def survey(texts, pattern, word, annotations=None):
    """Tags every match as sense 1, in reverse order."""
    found = [(key, *m.span()) for key, text in enumerate(texts) for m in re.finditer(pattern, text)][::-1]
    tags = pa.table(list(zip(*found, strict=True)), ["doc_key", "start", "end"]).to_pydict()
    tags |= {
        name: [value] * len(found) for name, value in [("word", word), ("sense", 1), ("confidence", 1.0)]
    }
    about = {name: pa.nulls(len(texts)) for name in ("source", "date", "title", "doc_id")}
    documents = pa.table({"doc_key": range(len(texts)), "text": texts} | about)
    common = pa.array(re.findall(r"\w+", " ".join(texts).lower()))
    return SketchSurvey(Tokenizer(), StopWords(STOP), common).read(documents, pa.table(tags), annotations)


def counts(sums):
    sums = add_up(sums)
    relations, collocates = sums.cells["relation"].to_pylist(), sums.collocates.to_pylist()
    return {(relations[cell], collocates[id_]): count for (cell, id_), count in sums.counts.todok().items()}


@given(
    st.lists(st.lists(st.sampled_from(["bank", "été", "水", "of", "🙂", "x", "\n"]), max_size=30), max_size=4)
)
def test_counts_by_side_equal_naive_ones(documents):
    texts = [" ".join(words) for words in [*documents, ["bank"]]]
    expected = Counter()
    for words in (re.findall(r"\w+", line) for text in texts for line in text.split("\n")):
        for place in (place for place, word in enumerate(words) if word == "bank"):
            expected["", ""] += 1
            for other, word in enumerate(words):
                if 0 < abs(other - place) <= 5 and word != "of":
                    side = "left" if other < place else "right"
                    expected[f"{side} {1 if abs(other - place) == 1 else '2-5'}", word] += 1
    found = counts(survey(texts, "bank", "bank")[0])
    assert {key: count for key, count in found.items() if key[0] != "pattern"} == expected


def test_patterns_stop_at_punctuation_and_log_dice_counts_words():
    texts = ["In charge of fees. It was in charge of fees", "in, charge. Of Bo's charge", "charge with fees"]
    frequencies = pa.table({"word": ["in", "of", "with", "fees"], "count": [4, 28, 12, 12]})
    rows = scored(add_up(survey(texts, "charge", "charge")[0]), Scoring(frequencies, None, 1)).to_pylist()
    assert {row["collocate"]: row["count"] for row in rows if row["relation"] == "pattern"} == {
        "in charge": 2,
        "charge of": 2,
        "in charge of": 2,
        "charge with": 1,
    }
    scores = {(row["relation"], row["collocate"]): row["log_dice"] for row in rows}
    assert scores["right 2-5", "fees"] == pytest.approx(12.4975, abs=1e-4)  # 14 + log2(2·3 / (5 + 12))
    assert scores["pattern", "in charge of"] == pytest.approx(12.8301, abs=1e-4)  # 14 + log2(2·2 / (5 + 4))


def test_annotations_give_grammatical_relations_in_both_directions():
    sentence = (
        "Police/police/NOUN/2/nsubj charged/charge/VERB/0/root young/young/ADJ/4/amod men/man/NOUN/2/obj "
        "with/with/ADP/6/case theft/theft/NOUN/2/obl"
    )

    def links(form):
        return counts(survey([text_of(sentence)], form, form, annotated(sentence))[0]).keys() - {("", "")}

    assert links("charged") == {("subject", "police"), ("object", "man"), ("preposition with", "theft")}
    assert links("men") == {("modifier", "young"), ("object of", "charge"), ("pattern", "\twith")}
    assert links("young men") == {("object of", "charge"), ("pattern", "\twith")}


def test_examples_are_whole_plain_and_different_and_hold_a_collocate():
    plain = "The farmers led a herd of cattle to the bank of the wide river."
    holding = "The heavy rain washed a part of the muddy bank down to the sea."
    unfit = [
        "List of bank holidays in the north of the country",
        "and so they walked to the bank in the early hours of the day.",
        "The road led to the bank and then to the edge of the...",
        "A bank.",
    ]
    weak = "However, it was a bank (of a sort) with 12 of these in the town."
    texts = [*unfit, weak, f"É là. {plain} Then rain fell.", plain.replace("wide", "slow"), holding]
    row = {"word": "bank", "sense": 1, "relation": "left 1", "collocate": "muddy", "count": 2, "log_dice": 9}
    candidates = best_candidates(survey(texts, "bank", "bank")[1])
    chosen = choose_examples(candidates, pa.Table.from_pylist([row], SKETCH))
    assert chosen["text"].to_pylist() == [holding, plain, weak]
    assert chosen["collocate"].to_pylist() == ["muddy", None, None]
