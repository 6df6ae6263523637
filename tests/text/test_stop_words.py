import pickle
import re

import pyarrow as pa
import pytest

from wsd_spark.errors import InputError
from wsd_spark.text.languages import LANGUAGES
from wsd_spark.text.stop_words import load_stop_words
from wsd_spark.text.tokens import Tokenizer


def stopped(stop_words, words, keep_case=False):
    words = words.split()
    mask = stop_words.mask(pa.array(words, pa.large_string()), keep_case=keep_case)
    return " ".join(word for word, stop in zip(words, mask, strict=True) if stop)


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        (tmp_path / "stop").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_stop_words(str(tmp_path / "stop"), tokenizer=Tokenizer(**options))

    return load


def test_english_stops_function_words_only():
    english = load_stop_words("English")
    assert (
        stopped(english, "the line of interest bill state system fire won haven didn t s would")
        == "the of didn t s would"
    )
    assert stopped(english, "The THE Bank", keep_case=True) == "The THE"
    assert english == load_stop_words("EN") == pickle.loads(pickle.dumps(english))


def test_other_languages():
    assert stopped(load_stop_words("ru"), "и замок время мир на") == "и на"
    assert (
        stopped(load_stop_words("german"), "daß dass DASS Bank Über", keep_case=True) == "daß dass DASS Über"
    )
    assert stopped(load_stop_words("danish"), "og hus jeg") == "og jeg"
    assert stopped(load_stop_words("ko"), "그리고 은행") == "그리고"
    assert len({load_stop_words(code).digest for code in LANGUAGES}) == len(LANGUAGES)
    assert stopped(load_stop_words("None"), "the") == ""


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffthe\r\n\r\ncafé \r\ndon't\r\n",
        "# my list\ndon't, the,café  # accented",
        'the;"cafe\u0301"\tdon’t',
        "['the', 'café', \"don't\"]",
        " | Snowball's style\nthe | article\ncafé\ndon't",
    ],
)
def test_word_files_as_users_type_them(load, content):
    stop_words = load(content)
    assert stop_words.digest == load("the\ncafé\ndon't").digest != load("the").digest
    assert stopped(stop_words, "the café don do t don't list article") == "the café do t don't"
    assert stop_words.mode == "or"


@pytest.mark.parametrize(
    "content",
    [
        '"word","lexicon"\n"the","SMART"\n"of","snowball"',
        '"","word","lexicon"\r\n"1","the","SMART"\r\n"2","of","onix"\r\n',
        "lexicon;Word\nSMART;the\n;\nonix;of",
        '"","x"\n"1","the"\n"2","of"',
        '"x"\n"the"\n"of"',
        '"x"\n"1" "the"\n"2" "of"',
        ",0\n0,the\n1,of",
        "stopwords\nthe\nof",
        "Type\tRank\tFreq\nthe\t1\t1,204\nof\t2\t77",
        "the\t1204\nof\t77",
    ],
)
def test_tables_give_only_their_words(load, content):
    assert load(content).words == ("of", "the")


@pytest.mark.parametrize(
    "content", ["a,1\nb,c", "a\n1\nb\nc", "x\ny\n1", "type,a,b\nc,d,e", "0,1,2\n3,4,5\na,b,c"]
)
def test_a_list_is_no_table(load, content):
    assert set(load(content).words) == set(re.findall(r"\w+", content))


def test_lists_follow_the_rules_for_words(load):
    assert stopped(load("İçin Außer ΤΗΣ"), "için außer της") == "için außer της"
    assert stopped(load_stop_words("en", tokenizer=Tokenizer(rules=1)), "won don") == "won don"
    assert stopped(load_stop_words("zh"), "的 这个 這個 打 安全") == "的 这个 這個"
    assert stopped(load_stop_words("japanese"), "の 銀行") == "の"


def test_a_file_matches_exactly_only_when_case_is_kept(load):
    assert stopped(load("The Straße"), "the straße") == "the straße"
    assert stopped(load("The Straße", keep_case=True), "the The THE", keep_case=True) == "The"


def test_nsp_patterns(load):
    stop_words = load("/\\b[a-z]\\b/\n/^The$/\n/ing/\n/^[A-Z]+$/\n")
    assert stop_words.mode == "and"
    assert stopped(stop_words, "a día the then ringer bank") == "a the ringer"
    assert stopped(stop_words, "the The NATO", keep_case=True) == "The NATO"
    assert stopped(stop_words, "") == ""
    assert stopped(load(r"/(a)\1/" + "\n" + r"/(o)\1(?!k)/"), "baa book zoo") == "baa zoo"
    assert load("@stop.mode=OR\r\n/a/").mode == "or"


def test_senseclusters_list_agrees_with_a_loop(data):
    stop_words = load_stop_words(str(data / "nsp/stoplist-nsp.regex"))
    words = sorted(set(re.findall(r"\w+", (data / "nsp/input.txt").read_text())))
    patterns = [re.compile(pattern) for pattern in stop_words.patterns]
    expected = [word for word in words if any(pattern.search(word) for pattern in patterns)]
    assert len(expected) > 20
    assert stopped(stop_words, " ".join(words), keep_case=True).split() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("/a/\n/(/", "line 2: .* not a regular expression"),
        ("/a/\nthe", "line 2: expected a /pattern/"),
        ("@stop.mode=XOR\n/a/", "line 1: expected @stop.mode"),
        (b"the\ncaf\xe9", "line 2: .* UTF-8"),
        ("Words for the bank study\na\nan\nof\nthe\nto", "line 1 looks like a title"),
        ("Bank study,,\n,,\nthe,a,an\nof,and,to", "line 1 looks like a title"),
    ],
)
def test_bad_files(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'englsh' is not a file.*english \(en\)"):
        load_stop_words("englsh")
