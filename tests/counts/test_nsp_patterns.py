import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.counts.nsp_patterns import CuttingTokenizer, read_patterns
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.text.tokens import BREAK

NONTOKENS = "<[^>]*>|'"


def patterns(tmp_path, content):
    (tmp_path / "token.regex").write_bytes(content.encode())
    return read_patterns(str(tmp_path / "token.regex"), opener=Opener())


def test_the_first_pattern_that_matches_wins(tmp_path):
    pattern = patterns(tmp_path, "\ufeff/(\\w+)'\\w+/\r\n\r\n /(\\w)\\1/ \r\n/\\w\\/?/")
    assert [match[0] for match in regex.finditer(pattern, "don't ooh/")] == ["don't", "oo", "h/"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("/a/\nb", "line 2: expected"), ("/(/", "line 1: .* not a regular"), ("\n", "holds no")],
)
def test_bad_pattern_files(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        patterns(tmp_path, content)


@given(st.lists(st.text("aé '<>\n", max_size=12), max_size=4))
def test_non_tokens_are_cut_from_each_line_and_tokens_keep_their_places(texts):
    tokens = CuttingTokenizer(nontoken_pattern=NONTOKENS).tokenize(texts)
    positions = (tokens.ids != BREAK).nonzero()[0]
    words = tokens.words.take(tokens.ids[positions]).to_pylist()
    lines = "\n".join(texts).split("\n")
    assert words == [word for line in lines for word in regex.findall(r"\w+", regex.sub(NONTOKENS, "", line))]
    places = zip(*tokens.locate(positions), strict=True)
    assert [regex.sub(NONTOKENS, "", texts[text][start:end]) for text, start, end in places] == words
