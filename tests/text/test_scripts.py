import pytest

from wsd_spark.text.excerpts import surroundings
from wsd_spark.text.scripts import has_words, unwrapped, without_spaces
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.text.wrong_rules import dotless_i_warnings, segmentation_warnings


@pytest.mark.parametrize(
    "text", ["我们今天去北京大学学习中文", "私は毎朝コーヒーを飲みます", "ฉันชอบกินข้าวผัดทุกวัน"]
)
def test_unsegmented_text_is_warned_about(text):
    def warnings(text):
        tokens = Tokenizer().tokenize([text])
        return segmentation_warnings(tokens.words, tokens.word_counts())

    assert "--segmenter icu" in warnings(text)[0]
    assert warnings(" ".join(text[i : i + 3] for i in range(0, len(text), 3))) == []


def test_turkish_is_noticed_but_not_a_turkish_name():
    def warnings(text):
        tokens = Tokenizer().tokenize([text])
        return dotless_i_warnings(tokens.words, tokens.word_counts())

    assert "--dotless-i" in warnings("Irmak kıyısında ışık var")[0]
    assert warnings("the road to the river runs through the town " * 5 + "of Iğdır") == []


def test_spaces_and_line_ends_in_text_without_spaces():
    assert unwrapped("去银\n行\n\n今天\nbank") == "去银行\n\n今天\nbank"
    assert without_spaces("北京 大学 2024 年 new york") == "北京大学2024年new york"
    assert [has_words("我们今天去银行。new york!", least) for least in (6, 7)] == [True, False]


@pytest.mark.parametrize(
    ("side", "left", "right"),
    [
        ("river " * 20, "… " + "river " * 16, "river " * 15 + "river …"),
        ("x" * 200, "… ", " …"),
        ("a " + "河" * 200 + " b", "… " + "河" * 99 + " b", "a " + "河" * 99 + " …"),
        ("กิ" * 100, "… " + "กิ" * 50, "กิ" * 50 + "ก …"),
    ],
)
def test_an_excerpt_is_cut_between_words_or_else_anywhere(side, left, right):
    assert surroundings(f"{side}|{side}", len(side), len(side) + 1) == (left, right)
