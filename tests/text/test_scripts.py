import pytest

from wsd_spark.text.scripts import segmentation_warnings
from wsd_spark.text.tokens import Tokenizer


@pytest.mark.parametrize(
    "text", ["我们今天去北京大学学习中文", "私は毎朝コーヒーを飲みます", "ฉันชอบกินข้าวผัดทุกวัน"]
)
def test_unsegmented_text_is_warned_about(text):
    def warnings(text):
        tokens = Tokenizer().tokenize([text])
        return segmentation_warnings(tokens.words, tokens.word_counts())

    assert "segment it first" in warnings(text)[0]
    assert warnings(" ".join(text[i : i + 3] for i in range(0, len(text), 3))) == []
