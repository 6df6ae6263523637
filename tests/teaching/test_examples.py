from collections import Counter

import pytest

from wsd_spark.instances.source import Source
from wsd_spark.methods.senseclusters.dictionary import Definition, Dictionary
from wsd_spark.teaching.examples import read_examples

CLEAN = 'word,sense,context\nbank,1,"The Bank, it said, lends."\nbank,2,A bank by a <head>bank</head>\n'
ENTRIES = [Definition("bank.n.1", "a slope", "n", "bank"), Definition("bank.v.1", "to tilt", "v", "bank")]


def read(text, tally=None):
    source, tally = Source("f.csv", "f.csv", text, True), Counter() if tally is None else tally
    file = read_examples(source, lambda: Dictionary({"bank": ENTRIES}), language="en", tally=tally)
    return [(row.label, row.left, row.match, row.right) for row in file.rows]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "My examples\n\n Context ;WORD;Sense\nThe Bank, it said, lends.;bank;1.0\n;;\n"
        "A bank by a <head>bank</head>;bank;2.0\n",
        "lemma\tlabel\tsentence\tstart\tend\n"
        "bank\t1\tThe Bank, it said, lends.\t4\t8\nbank\t2\tA bank by a bank\t12\t16\n",
        "sense\tleft\tmatch\tright\n"
        "1\t… The\tBank\t, it said, lends. …\n2\tA bank by a \tbank\t\n\tthe\tbank\t\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(text):
    assert read(text) == [("1", "The ", "Bank", ", it said, lends."), ("2", "A bank by a ", "bank", "")]


def test_inflections_are_found_and_what_is_not_used_is_counted():
    tally = Counter()
    rows = read(
        "word,sense,context\nbank,a,Two banks\nbank,b,land by water\nbank,NA,a bank\nbank,,\nbank,c,\n", tally
    )
    assert rows == [("a", "Two ", "banks", ""), ("b", "", "", "land by water")]
    assert sorted(tally.values()) == [1, 1, 2]


def test_a_word_alone_takes_the_entries_of_its_part_of_speech():
    assert [label for label, *_ in read("word\nbank\n")] == ["bank.n.1", "bank.v.1"]
    assert read("word,sense\nbank.v,\n") == [("bank.v.1", "", "", "bank to tilt")]
    assert read("word,sense\nbank,bank.n.01\n") == [("bank.n.01", "", "", "bank a slope")]
