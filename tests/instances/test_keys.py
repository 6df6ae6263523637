from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_spark.errors import InputError
from wsd_spark.instances.keys import key_lines, make_key, parse_key, read_key, without_non_senses, write_key


def parse(text):
    return parse_key(text, name="a.key", tally=Counter())


def test_spellings_of_a_key():
    text = (
        "word id label\r\n# run 3\r\nart art.1\t a b !! unsure\r\n\r\nart art.2 a/0.25 b/3\r\nart art.3\r\n"
    )
    assert parse(text) == {"art": {"art.1": {"a": 1, "b": 1}, "art.2": {"a": 0.25, "b": 3}}}
    assert parse('<instance id="art.1"/> <sense id="a"/> <sense id="b"/>') == {
        "*": {"art.1": {"a": 1, "b": 1}}
    }


@pytest.mark.parametrize("text", ["word,id,sense\nw,1,a\n,,", '"w";"1";"a"', '"w"\t"1"\t"a"', "w, 1, a"])
def test_keys_from_spreadsheets(text):
    assert parse(text) == {"w": {"1": {"a": 1}}}


@pytest.mark.parametrize("ids", ["bank.n.{}", "{}"])
@pytest.mark.parametrize(
    "title",
    ["Senses", "Gold senses", "SemEval 2010 gold key", "Gold key for bank;;\nMade in May\n\nword id label"],
)
def test_a_title_is_skipped_and_counted(title, ids):
    lines, tally = "".join(f"bank.n {ids.format(n)} s{n % 2}\n" for n in range(4)), Counter()
    assert parse_key(f"{title}\n{lines}", name="a.key", tally=tally) == parse(lines)
    assert tally["title lines skipped"] == (2 if "\n" in title else 1)


def test_a_first_word_with_one_instance_is_no_title():
    assert list(parse("art art.1 a\n" + "".join(f"bank bank.{n} b\n" for n in range(4)))) == ["art", "bank"]


@given(st.dictionaries(st.text("ab1/.", min_size=1), st.sampled_from([1.0, 0.5, 1e-7, 12.0]), min_size=1))
def test_labels_and_weights_survive_writing(weights):
    key = {"bank.n": {"1": weights}}
    assert parse("".join(key_lines(key))) == key


def test_files(tmp_path):
    key = make_key([("замок", "1", 0), ("замок", "2", 1)])
    write_key(key, tmp_path / "a.key")
    assert (tmp_path / "a.key").read_bytes() == "замок 1 0\nзамок 2 1\n".encode()
    assert read_key(tmp_path / "a.key") == key
    with pytest.raises(InputError, match="cannot write"):
        write_key(key, tmp_path)
    with pytest.raises(InputError, match="cannot read"):
        read_key(tmp_path / "b.key")


@pytest.mark.parametrize("text", ["w 1 a\nw|2|a", "w 1 a\nw 1 b"])
def test_bad_lines_are_named(text):
    with pytest.raises(InputError, match=r"a\.key, line 2"):
        parse(text)


def test_p_and_u_are_senses_only_among_other_letters():
    assert without_non_senses(parse("w 1 P art\nw 2 U"), tally=Counter()) == parse("w 1 art")
    assert without_non_senses(parse("w 1 P\nw 2 Q"), tally=Counter()) == parse("w 1 P\nw 2 Q")
