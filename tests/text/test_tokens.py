import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import naive
from wsd_spark.text.tokens import BREAK, Tokenizer
from wsd_spark.text.word_index import MISSING, WordIndex

LETTERS = [
    "a",
    "B",
    "ß",
    "é",
    "e\u0301",
    "Я",
    "क\u093f",
    "𐐀",
    "7",
    "_",
    "-",
    "'",
    ".",
    "😀",
    " ",
    "\u00a0",
    "\t",
    "\n",
]
TEXTS = st.lists(st.lists(st.sampled_from(LETTERS), max_size=30).map("".join), max_size=5)
PATTERNS = st.sampled_from([r"\w+", r"\S+", r"[a-zé]+", r"\w+(-\w+)*|[.]", r"\w*"])


def contexts(tokens):
    words = tokens.words.to_pylist()
    stream = " ".join("\n" if i == BREAK else words[i] for i in tokens.ids)
    return [line.split() for line in stream.split("\n") if line.split()]


@given(TEXTS, PATTERNS, st.booleans())
def test_the_first_rules_equal_a_naive_scan(texts, pattern, keep_case):
    expected = [naive.tokens(line, pattern, keep_case) for text in texts for line in text.split("\n")]
    assert contexts(Tokenizer(pattern, keep_case, rules=1).tokenize(texts)) == [
        line for line in expected if line
    ]


@given(TEXTS, PATTERNS, st.sampled_from([1, 2]))
def test_every_token_is_traced_to_its_characters(texts, pattern, rules):
    tokenizer = Tokenizer(pattern, rules=rules)
    tokens = tokenizer.tokenize(texts)
    positions = np.flatnonzero(tokens.ids != BREAK)
    for position, text, start, end in zip(positions, *tokens.locate(positions), strict=True):
        assert tokenizer.spelling.word(texts[text][start:end]) == tokens.words[tokens.ids[position]].as_py()


@pytest.mark.parametrize("text", ["naïve café", "nai\u0308ve cafe\u0301", "NAÏVE, CAFÉ!"])
def test_composed_and_decomposed_words_are_the_same_two_tokens(text):
    assert contexts(Tokenizer().tokenize([text])) == [["naïve", "café"]]


def test_a_slice_of_a_chunked_column_is_read_from_its_own_start():
    column = pa.chunked_array([["skipped", "one two"], ["three"]])[1:]
    tokens = Tokenizer().tokenize(column)
    assert contexts(tokens) == [["one", "two"], ["three"]]
    assert tokens.text_bounds.tolist() == [0, 3, 5]


@pytest.mark.parametrize("length", [*range(1, 30), 255, 256, 300])
def test_index_tells_apart_words_that_differ_in_one_byte_or_in_length(length):
    words = ["a" * at + letter + "a" * (length - at - 1) for at in range(length) for letter in "b\0"]
    words += ["a" * length + ending for ending in ("", "a", "\0", "\0\0")]
    index = WordIndex(pa.array(words))
    assert index.find(pa.array([*words, "a" * (length - 1)])).tolist() == [*range(len(words)), MISSING]


def test_index_numbers_words_as_a_dict_does_while_it_grows():
    rng = np.random.default_rng(0)
    words = [f"{'shared-prefix-' * (n % 4)}{n}" for n in rng.integers(20_000, size=50_000)]
    words += ["", "\0", "x" * 100_000]
    expected = {word: number for number, word in enumerate(dict.fromkeys(words))}
    index = WordIndex()
    assert index.add(pa.array(words)).tolist() == [expected[word] for word in words]
    assert index.words.to_pylist() == list(expected)
    assert index.find(pa.array([words[9], "absent"])).tolist() == [expected[words[9]], MISSING]
