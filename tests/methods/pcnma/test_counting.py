from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from tests.methods.pcnma.support import block, documents
from wsd_spark.annotation.annotations import Annotations
from wsd_spark.annotation.treebank import own_annotations
from wsd_spark.counts.keys import split_keys
from wsd_spark.errors import InputError
from wsd_spark.methods.pcnma.lexicon import Chooser, add_up, tally
from wsd_spark.methods.pcnma.matrices import count_matrices, layouts, rows_and_columns
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.methods.pcnma.stream import REACH, TermStream
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.text.stop_words import StopWords

SENTENCES = [rows for _, sentences in documents(12) for rows in sentences]
SETTINGS = PcnmaSettings(model_nouns=9, context_words=14, dependency_features=20, context_reach=2)
LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a"}


def annotated(sentences):
    text = "\n".join(" ".join(row[0] for row in rows) for rows in sentences)
    return Annotations.from_table(own_annotations(text, "\n\n".join(map(block, sentences))))


def chooser(**targets):
    return Chooser(TargetSettings(min_occurrences=3, **targets), SETTINGS, StopWords(("loan",)))


def features(rows, place):
    names = {"amod": "amod", "nsubj": "nsubj", "obj": "obj", "obl": "prep:near"}
    below = [f"{names[row[4]]}→{row[1]}" for row in rows if row[3] == place + 1 and row[4] in names]
    _, _, _, head, relation = rows[place]
    return below + ([f"{names[relation]}←{rows[head - 1][1]}"] if relation in names else [])


def test_matrices_equal_naive_counts():
    text = annotated(SENTENCES)
    lexicon = chooser(targets=("bank", "run.v")).choose(tally(text))
    terms = lexicon.terms.to_pylist()
    context, expected = terms[: lexicon.n_context_words], Counter()
    for rows in SENTENCES:
        spelt = [f"{row[1]}.{LETTERS.get(row[2])}" for row in rows]
        for place, term in enumerate(spelt):
            later = [other for other in spelt[place + 1 :] if other in terms and term in terms]
            expected.update(("pairs", *sorted([terms.index(term), terms.index(other)])) for other in later)
            letter, words = term[-1], [terms[i] for i in lexicon.words.get(term[-1], [])]
            if term in words:
                known = lexicon.features[letter].to_pylist()
                own = [known.index(name) for name in features(rows, place) if name in known]
                near = [
                    context.index(c) for i, c in enumerate(spelt) if 0 < abs(i - place) <= 2 and c in context
                ]
                expected.update((f"A{letter}", words.index(term), feature) for feature in own)
                expected.update((f"B{letter}", c, words.index(term)) for c in near)
                expected.update((f"C{letter}", feature, c) for feature in own for c in near)
    found = {}
    for name, run in count_matrices(text, lexicon, SETTINGS):
        rows, columns = split_keys(run.keys) if name == "pairs" else rows_and_columns(run)
        found |= {(name, row, column): n for row, column, n in zip(rows, columns, run.counts, strict=True)}
        assert len(rows) <= layouts(lexicon, SETTINGS)[name].most_entries
    assert found == expected
    assert {name for name, *_ in found} == {"An", "Bn", "Cn", "Av", "Bv", "Cv", "pairs"}


def test_the_lexicon_is_the_same_however_the_counts_are_shared_out():
    choosing, whole = chooser(top=4), tally(annotated(SENTENCES))
    added = add_up([tally(annotated(SENTENCES[:25])), tally(annotated(SENTENCES[25:]))])
    shortlists = [choosing.shortlist(added.take(np.arange(i, len(added), 3))) for i in range(3)]
    first, second = choosing.choose(whole), choosing.choose(pa.concat_tables(shortlists))
    assert (first.terms, first.features) == (second.terms, second.features)
    assert np.array_equal(first.counts, second.counts)
    assert np.array_equal(first.targets, second.targets)
    assert (len(first.targets), first.n_context_words, len(first.words["n"])) == (4, 14, 9)


def test_a_stop_word_can_be_a_target_and_missing_ones_are_explained():
    lexicon = chooser(targets=("LOAN", "bank.v", "bnak", "the bank")).choose(tally(annotated(SENTENCES)))
    assert lexicon.terms.take(lexicon.targets).to_pylist() == ["loan.n"]
    assert lexicon.targets[0] >= lexicon.n_context_words
    as_verb, misspelt, phrase = lexicon.notices(3)
    assert "near spellings: bank.n" in as_verb
    assert "near spellings: bank.n" in misspelt
    assert "is a phrase" in phrase
    with pytest.raises(InputError, match=r"no target occurs 3 times.*'zebra' is no lemma"):
        chooser(targets=("zebra",)).choose(tally(annotated(SENTENCES)))


def test_a_window_stays_in_its_line():
    terms = pa.array([f"{SENTENCES[1][2][1]}.n", f"{SENTENCES[1][6][1]}.n"])
    [window] = TermStream.of(annotated([SENTENCES[1]] * 3), terms).windows(np.array([10]))
    assert {place - REACH: term for place, term in enumerate(window) if term >= 0} == {0: 0, 4: 1}
