import pytest

from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.senses.target_list import read_targets


@pytest.mark.parametrize(
    "content",
    [
        "bank\nnew york\n",
        "\ufeff# my words\r\n\r\nbank \r\nnew york",
        'bank, "new york"',
        "bank;new york;\n;;\n",
        "bank\t1,204\nnew york\t77\n",
        "Words to look at\n\nRank,Word,Part of speech\n1,bank,noun\n2,new york,name\n",
        "Words to look at\nbank\nnew york\n",
        "Autumn 2024 batch\n\nbank\nnew york\n",
        "Autumn 2024 batch;;\n;;\nbank;new york;\n",
        "to do:\nbank\nnew york\n",
        "```csv\nsep=;\nword\nbank\nnew york\n```\n",
        "Type\tRank\tFreq\tRange\nbank\t1\t1,204\t3\nnew york\t2\t77\t1\n",
        "Type\tPOS\tHeadword\tRank\nbank\tNN\t\t1\nnew york\tNP\t\t2\n",
        "#Word Types: 2\n1\t1204\tbank\t\n2\t77\tnew york\t\n",
        '"corpus","news"\n"subcorpus","-"\n"Item","Frequency"\n"bank",12\n"new york",7\n',
        "Begriff;Häufigkeit;Wortart\nbank;12,5;Nomen\nnew york;7;Name\n",
        '"","x"\n"1","bank"\n"2","new york"\n',
        '"";"targets"\n"1";"bank"\n"2";"new york"\n',
        '"","noun"\n"1","bank"\n"2","new york"\n',
        '"x"\n"bank"\n"new york"\n',
        '"","Var1","Freq"\n"1","bank",12\n"2","new york",7\n',
        '"word" "n"\n"1" "bank" 12\n"2" "new york" 7\n',
        "bank\tnoun\t12\nnew york\tname\t7\n",
        "Word\nbank\nnew york\n",
        "Autumn batch, second try\nheadword\nbank\nnew york\n",
    ],
)
def test_lists_as_users_write_them(tmp_path, content):
    (tmp_path / "targets").write_bytes(content.encode())
    assert read_targets(str(tmp_path / "targets"), Opener()) == ["bank", "new york"]


@pytest.mark.parametrize(
    "content",
    [
        "New York\nbank",
        "new york\n\nbank\n\nplant",
        "bank\n\nplant\ncell",
        "terms of trade\nbank",
        "bank\nword\nplant",
        "word",
    ],
)
def test_a_first_target_is_no_title(tmp_path, content):
    (tmp_path / "targets").write_text(content)
    assert read_targets(str(tmp_path / "targets"), Opener()) == [line for line in content.split("\n") if line]


def test_a_title_is_reported(tmp_path, caplog):
    (tmp_path / "targets").write_text("My word list\nbank")
    assert read_targets(str(tmp_path / "targets"), Opener()) == ["bank"]
    assert "'My word list' is taken for a title" in caplog.text


@pytest.mark.parametrize(("content", "message"), [(b"\n#\n", "names 0 targets"), (b"caf\xe9\n", "UTF-8")])
def test_a_bad_list_is_named(tmp_path, content, message):
    (tmp_path / "targets").write_bytes(content)
    with pytest.raises(InputError, match=f"targets.*{message}"):
        read_targets(str(tmp_path / "targets"), Opener())


@pytest.mark.parametrize("table", ["Type\tRank\tFreq\n", "Type\tRank\tFreq\n\t1\t20\n", "Rank,Freq\n1,20\n"])
def test_a_header_without_words_is_no_target(tmp_path, table):
    (tmp_path / "words.txt").write_text(table)
    with pytest.raises(InputError, match="no column of words"):
        read_targets(str(tmp_path / "words.txt"), Opener())
