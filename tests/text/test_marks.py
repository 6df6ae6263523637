import pytest

from wsd_spark.text.marks import AFTER_PAUSE, AFTER_STOP, CAPITAL, LOWER_CASE, token_marks
from wsd_spark.text.tokens import BREAK, Tokenizer

SIGNS = {CAPITAL: "C", LOWER_CASE: "l", AFTER_PAUSE: ",", AFTER_STOP: "."}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The poet Ezra Pound wrote", ". l C C l"),
        ("It fell. Pounds, however, rose", ". l . l, l,"),
        ("said Mr. Crane of 3.5 tons", "l. C C l - - l"),
        ("BANK RAISES RATES\nThe Bank agreed", ". - - . C l"),
        ("Он открыл Замок «ключом»", ". l C l,"),
        ("银行。河岸，利率", ". . ,"),
    ],
)
def test_marks(text, expected):
    tokens = Tokenizer().tokenize([text])
    marks = token_marks(tokens)[tokens.ids != BREAK]
    spelt = ["".join(sign for bit, sign in SIGNS.items() if mark & bit) or "-" for mark in marks]
    assert spelt == expected.split()
