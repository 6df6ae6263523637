"""The latest rules for words, and the segmenter."""

import sys

import numpy as np
import pyarrow as pa
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.text.hyphens import is_hyphenated, join_hyphenated
from wsd_spark.text.spelling import BLANKS, INVISIBLE, Spelling
from wsd_spark.text.tokens import BREAK, Tokenizer

CHARACTERS = "".join(chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000)


def found(text, **options):
    """Each word, and the characters that it was found in."""
    tokens = Tokenizer(**options).tokenize([text])
    positions = np.flatnonzero(tokens.ids != BREAK)
    assert tokens.word_counts().all()
    _, starts, ends = tokens.locate(positions)
    written = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    return list(zip(tokens.words.take(tokens.ids[positions]).to_pylist(), written, strict=True))


def words(text, **options):
    return " ".join(word for word, _ in found(text, **options))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bundes\u00adregie\u00adrung", "bundesregierung"),
        ("Auf\u200clage ri\u2060ver ba\ufeffnk cafe\u00ad\u0301", "auflage river bank café"),
        ("\u202bשלום\u202c \u200ebank\u200f", "שלום bank"),
        ("river\u200bbank\u3164loan", "river bank loan"),
        ("❤️bank ℹ️loan 👨\u200d👩\u200d👧 1️⃣ \u0301 \u200d \ufe0f", "bank loan 1"),
        ("_bank_ __river bank__ ___ take_place ＿é＿", "bank river bank take_place é"),
        ("می\u200cخواهم \u200cمی\u200c\u200cخواهم\u200c", "می\u200cخواهم می\u200cخواهم"),
        ("ශ්\u200dරී അവന്\u200d ᠨ\u180bᠠ", "ශ්\u200dරී അവന്\u200d ᠨ\u180bᠠ"),
        ("İçin I\u0307çin i\u0307çin Işık IĞDIR India Iaşi", "için için için ışık ığdır india iaşi"),
        ("λόγος ΛΌΓΟΣ ᾠδή Straße STRAẞE Maße Masse", "λόγος λόγος ᾠδή straße straße maße masse"),
        ("ﬁnance Waſſer \u00b5m", "finance wasser \u03bcm"),
        ("Won't, don’t, HAVEN'T; she won the T-shirt", "will t do t have t she won the t shirt"),
        ("won t Don's haven\n't", "won t don s haven t"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_the_first_rules_stay():
    assert words("Stra\u00adße _bank_ λόγος İ won't", rules=1) == "stra sse _bank_ λόγοσ i\u0307 won t"


def test_turkish_capitals():
    assert words("ILIK Irmak İZMİR I\u0307z", dotless_i=True) == "ılık ırmak izmir iz"
    assert words("ILIK Ba\u00adnk", dotless_i=True, keep_case=True) == "ILIK Bank"


@pytest.mark.parametrize("pattern", [r"\w+", r"\pL+"])
def test_a_word_is_located_without_what_was_trimmed(pattern):
    assert found("❤️_ba\u00adnk_\u200e é", pattern=pattern) == [("bank", "ba\u00adnk"), ("é", "é")]


def test_every_ignorable_character_is_known():
    assert regex.findall(f"[{INVISIBLE}{BLANKS}]", CHARACTERS) == regex.findall(r"\p{DI}", CHARACTERS)


@pytest.mark.parametrize(
    "spelling", [Spelling(), Spelling(rules=1), Spelling(True), Spelling(dotless_i=True)]
)
def test_many_forms_are_spelled_as_each_one_is(spelling):
    forms = [f"I{letter}" for letter in CHARACTERS[:0x600] + CHARACTERS[0x3000:0x3100]] + list(
        CHARACTERS[:0x600]
    )
    assert spelling.words(pa.array(forms)).to_pylist() == list(map(spelling.word, forms))


@given(st.text("aIİıßΣσé\u0301\u00ad\u200c\u200dم_ .", max_size=12))
def test_a_word_of_the_vocabulary_is_found_as_itself(text):
    assert words(words(text)) == words(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("die Regie-\nrung, Bäu¬ \n  me, ri\u00ad\nver", "die Regierung, Bäume, river"),
        ("GOVERN-\nMENT", "GOVERNMENT"),
        *((kept, kept) for kept in ("Nord-\nAmerika", "Ein-\nund Ausgang", "a -\nb", "12-\nfold", "a-\n\nb")),
    ],
)
def test_hyphens_at_the_end_of_a_line(text, expected):
    assert join_hyphenated(text) == expected
    assert is_hyphenated(f"{text}\n" * 3) == (text != expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我们今天去银行。𠮷2024年的Bank_x", "我们 今天 去 银行 𠮷 2024 年 的 bank_x"),
        ("私は毎朝コーヒーを飲む", "私 は 毎朝 コーヒー を 飲む"),
        ("ฉันชอบกินข้าว", "ฉัน ชอบ กิน ข้าว"),
        ("_我们去银\u00ad行_ 銀行か\u3099ある", "我们 去 银行 銀行 が ある"),
    ],
)
def test_segmenter(require, text, expected):
    require("icu4py")
    assert words(text, segments=True) == expected


def test_a_pattern_is_matched_within_segments(require):
    require("icu4py")
    assert words("今天去银行,well-known", pattern=r"[\w-]+", segments=True) == "今天 去 银行 well-known"


@given(
    st.lists(
        st.sampled_from(["银行", "我", "们", "𠮷", "กิน", "ข้าว", "の", "a", "1", "。", "\n"]), max_size=20
    )
)
def test_clauses_together_are_cut_as_the_library_cuts_each(require, parts):
    breaker, text = require("icu4py.breakers").WordBreaker, "".join(parts)
    expected = [word for clause in regex.findall(r"\w+", text) for word in breaker(clause, "und")]
    assert found(text, segments=True) == list(zip(expected, expected, strict=True))
