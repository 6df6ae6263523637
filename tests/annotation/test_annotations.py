import numpy as np
import pytest

from tests.annotation.treebank_support import annotated, conllu
from tests.corpus.reading_support import conllu_tokens
from wsd_spark.annotation.annotations import NOUN, PARTS_OF_SPEECH, VERB, Annotations
from wsd_spark.annotation.dependencies import dependencies
from wsd_spark.annotation.treebank import own_annotations

TEXTS = [
    "Banks/Bank/NOUN/2/nsubj fell/fall/VERB/0/root\nOh/_/weird/_/_",
    "Cafe\u0301s/cafe\u0301/NOUN/2/nsubj bank/bank/verb/0/root",
]


def test_a_treebank_keeps_its_own_annotations():
    text = annotated(*TEXTS)
    assert text.lemmas.take(text.lemma_ids).to_pylist() == ["bank", "fall", "oh", "café", "bank"]
    assert text.pos.tolist() == [NOUN, VERB, PARTS_OF_SPEECH.index("X"), NOUN, VERB]
    assert (text.starts.tolist(), text.ends.tolist()) == ([0, 6, 11, 0, 7], [5, 10, 13, 6, 11])
    assert text.heads.tolist() == [1, 1, 2, 4, 4]
    assert text.text_bounds.tolist() == [0, 3, 5]
    assert text.opens.nonzero()[0].tolist() == [0, 2, 3]


def test_taking_texts_equals_annotating_them_alone():
    taken = annotated(*TEXTS).take(np.array([1, 0, 1]))
    assert taken.to_table() == annotated(TEXTS[1], TEXTS[0], TEXTS[1]).to_table()


def test_the_token_at_every_character():
    text = annotated(*TEXTS)
    numbers, characters = np.divmod(np.arange(32), 16)
    owners = text.texts_of(np.arange(5))
    naive = [
        next((i for i in range(5) if owners[i] == n and text.starts[i] <= c < text.ends[i]), -1)
        for n, c in zip(numbers, characters, strict=True)
    ]
    assert text.find(numbers, characters).tolist() == naive
    assert annotated().find(np.array([0]), np.array([0])).tolist() == [-1]


@pytest.mark.parametrize(
    ("sentence", "tokens", "written"),
    [
        (
            "Del mar",
            [("1-2", "Del"), (1, "De"), (2, "el"), ("2.1", "ghost"), (3, "mar")],
            ["Del", "Del", "mar"],
        ),
        ("I don't", [(1, "I"), ("2-3", "don't"), (2, "do"), (3, "n't")], ["I", "do", "n't"]),
        ('"so so"', [(1, "``"), (2, "so"), (3, "so"), (4, "''")], ["", "so", "so", ""]),
    ],
)
def test_words_are_found_in_the_text(sentence, tokens, written):
    lines = conllu_tokens(*[(*token, "_") for token in tokens]).strip()
    text = Annotations.from_table(own_annotations(sentence, lines))
    assert [sentence[start:end] for start, end in zip(text.starts, text.ends, strict=True)] == written


def test_spaces_around_a_column_are_ignored():
    lines = conllu("Go/go/VERB/0/root")
    assert own_annotations("Go", " " + lines.replace("\t", " \t")) == own_annotations("Go", lines)


def test_a_head_outside_the_sentence_is_refused():
    with pytest.raises(ValueError, match="the head of 'Go' is '7'"):
        own_annotations("Go", conllu("Go/go/VERB/7/root"))


@pytest.mark.parametrize(
    "sentences",
    [
        "The/the/DET/2/det bank/bank/NOUN/5/nsubj of/of/ADP/2/prep Elm/Elm/PROPN/3/pobj is/be/AUX/0/ROOT "
        "steep/steep/ADJ/5/acomp ././PUNCT/5/punct\n"
        "Banks/bank/NOUN/2/nsubj gave/give/VERB/0/ROOT up/up/ADP/2/prt gold/gold/NOUN/2/dobj",
        "The/the/DET/2/det bank/bank/NOUN/6/nsubj of/of/ADP/4/case Elm/Elm/PROPN/2/nmod is/be/AUX/6/cop "
        "steep/steep/ADJ/0/root\n"
        "Banks/bank/NOUN/2/nsubj gave/give/VERB/0/root up/up/ADP/2/compound:prt gold/gold/NOUN/2/obj",
    ],
    ids=["spaCy", "UD"],
)
def test_both_schemes_give_the_same_links(sentences):
    text = annotated(sentences)
    links, lemmas = dependencies(text), text.lemmas.take(text.lemma_ids).to_pylist()
    relations = links.relations.take(links.relation_ids).to_pylist()
    assert [
        (lemmas[h], r, lemmas[d]) for h, r, d in zip(links.heads, relations, links.dependents, strict=True)
    ] == [
        ("steep", "nsubj", "bank"),
        ("bank", "prep:of", "elm"),
        ("give", "nsubj", "bank"),
        ("give", "prt", "up"),
        ("give", "obj", "gold"),
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "Die/der/DET/3/nk alte/alt/ADJ/3/nk Bank/Bank/NOUN/6/sb am/an/ADP/3/mnr Fluss/Fluss/NOUN/4/nk "
            "hat/haben/AUX/0/ROOT ihm/er/PRON/11/da Gold/Gold/NOUN/11/oa und/und/CCONJ/8/cd "
            "Salz/Salz/NOUN/9/cj gegeben/geben/VERB/6/oc",
            "bank amod alt, geben nsubj bank, bank prep:an fluss, geben iobj er, "
            "geben obj gold, gold conj salz",
        ),
        (
            "Straßen/Straße/NOUN/2/sb sollen/sollen/AUX/0/ROOT gebaut/bauen/VERB/4/oc werden/werden/AUX/2/oc",
            "bauen nsubjpass straße",
        ),
        (
            "Eis/Eis/NOUN/2/sb ist/sein/AUX/0/ROOT kälter/kalt/ADV/2/pd als/als/ADP/5/cm Tee/Tee/NOUN/3/cc",
            "kalt nsubj eis, kalt prep:als tee",
        ),
    ],
)
def test_german_labels_give_the_same_kinds_of_link(sentence, expected):
    text = annotated(sentence)
    links, lemmas = dependencies(text), text.lemmas.take(text.lemma_ids).to_pylist()
    named = zip(links.heads, links.relations.take(links.relation_ids), links.dependents, strict=True)
    assert ", ".join(f"{lemmas[h]} {relation} {lemmas[d]}" for h, relation, d in named) == expected
