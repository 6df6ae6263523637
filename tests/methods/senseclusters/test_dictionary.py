from collections import Counter

import pytest

from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.methods.senseclusters.dictionary import Definition, load_dictionary


def load(path):
    return load_dictionary(str(path), opener=Opener(), tally=Counter())


@pytest.fixture
def wordnet(tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        for kind in ("data", "index"):
            (tmp_path / f"{kind}.{part}").write_text("  1 The licence is indented.\n")
    (tmp_path / "data.noun").write_text(
        "00000010 05 n 01 crane 0 000 | a tall wading bird  \n"
        "00000020 06 n 02 crane 0 tower_crane 0 001 @ 00000010 n 0000 | a machine that lifts loads  \n"
    )
    (tmp_path / "index.noun").write_text(
        "crane n 2 1 @ 2 0 00000020 00000010  \ntower_crane n 1 0 1 0 00000020\n"
    )
    return tmp_path


def test_wordnet_senses_come_in_the_order_of_the_index(wordnet):
    dictionary = load(wordnet)
    assert dictionary.define("Crane") == [
        Definition("crane.n.1", "a machine that lifts loads", "n", "crane, tower crane"),
        Definition("crane.n.2", "a tall wading bird", "n", "crane"),
    ]
    assert len(dictionary.define("tower crane")) == 1
    assert dictionary.define("heron") == []


def test_a_damaged_wordnet_is_named(wordnet):
    (wordnet / "data.noun").write_text("")
    with pytest.raises(InputError, match=r"data\.noun or index\.noun is missing or damaged"):
        load(wordnet)


@pytest.mark.parametrize(
    "table",
    [
        'word,definition\ncrane,a bird\ncrane,"a machine"\n',
        "\ufeffMy glossary\r\n\r\nGloss;Lemma\r\na bird;Crane\r\n;\r\na machine;crane\r\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, table):
    (tmp_path / "d.csv").write_bytes(table.encode())
    assert load(tmp_path / "d.csv").define("crane") == [
        Definition("crane.1", "a bird"),
        Definition("crane.2", "a machine"),
    ]


def test_composed_and_decomposed_headwords_are_one(tmp_path):
    (tmp_path / "d.csv").write_bytes("word,definition\ncaf\u00e9,a bar\ncafe\u0301,coffee\n".encode())
    assert len(load(tmp_path / "d.csv").define("café")) == 2


def test_what_is_no_dictionary_is_refused(tmp_path):
    (tmp_path / "d.tsv").write_text("crane\ta bird\n")
    with pytest.raises(InputError, match="header row"):
        load(tmp_path / "d.tsv")
    (tmp_path / "d.tsv").write_text("word\tdefinition\ncrane\t\n")
    with pytest.raises(InputError, match="no definition"):
        load(tmp_path / "d.tsv")
    with pytest.raises(InputError, match="wordnet-base"):
        load(tmp_path)
