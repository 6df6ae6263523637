import pytest

from tests.annotation.treebank_support import annotated
from wsd_spark.senses.lemmas import LemmaMatcher, lemma_target
from wsd_spark.senses.targets import spell
from wsd_spark.text.tokens import Tokenizer


@pytest.mark.parametrize(
    ("typed", "name"),
    [(" Bank.N ", "bank.n"), ("Cafe\u0301.n", "café.n"), ("e-mail.v", "e-mail.v"), ("行.v", "行.v")]
    + [(plain, None) for plain in ("bank", "u.n", "u.s.a", "amazon.com", ".n", "bank.x")],
)
def test_names_of_lemma_targets(typed, name):
    assert lemma_target(typed) == name


def test_spelling_keeps_lemma_targets_whole():
    assert spell(["Bank.N", "U.N", "New York"], Tokenizer()) == ["bank.n", "u n", "new york"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"\w+", [(0, 0, "Banks"), (0, 2, "banked"), (1, 0, "bank"), (1, 0, "bank")]),
        (r"[\w-]+", [(0, 0, "Banks"), (0, 2, "banked"), (1, 0, "bank-to-bank")]),
    ],
)
def test_lemmas_are_found_among_the_corpus_tokens(pattern, expected):
    texts = ["É\nBanks banked %", "bank-to-bank"]
    annotations = annotated(
        "É/é/X/0/root\nBanks/bank/PROPN/2/nsubj banked/bank/VERB/0/root %/%/NOUN/2/obj",
        "bank/bank/NOUN/0/root to/to/ADP/3/case bank/bank/NOUN/1/nmod",
    )
    tokens = Tokenizer(pattern).tokenize(texts)
    targets, firsts, stops = LemmaMatcher(["bank.n", None, "bank.v", "%.n", "bank.a"]).find(
        tokens, annotations
    )
    numbers, starts, ends = tokens.locate(firsts, stops - 1)
    assert [
        (n, t, texts[n][a:b]) for n, t, a, b in zip(numbers, targets, starts, ends, strict=True)
    ] == expected
