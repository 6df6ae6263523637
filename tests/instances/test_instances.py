import gzip
from collections import Counter

import pytest

from wsd_spark.errors import InputError
from wsd_spark.instances import read_answers, read_instances
from wsd_spark.settings.instances import InstanceSettings

ILL_FORMED = """<lexelt item="bank.n">
<instance id="bank.1" docsrc=x>
<answer instance="bank.1" senseid="P"/> <answer instance="bank.1" senseid="shore"/>
<answer instance="bank.1" senseid="slope"/>
<context>
<s> &bquo;Fish & chips&equo; at the caf&eacute; </s> <@> </p>
<s> on the <head sats="b.1:0">banks</head>, 2 < 3
</context>
</instance>
<instance id='bank.2'><answer senseid="U"/><context>A <head>bank</head> is a <head>bank</head>
<instance id="bank.3"><context><wf pos="DT">the</wf> <head> <wf pos="NN">bank</wf></head></context></instance>
<instance id="bank.4"><context>no head here</context></instance>
<instance id="bank.5"><context> </context></instance>
"""
TABLE = 'id,word,position,context,sense\na,bank,4-9,"The banks, closed",money\nb,lie,4-7,She lay down,rest\n'


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def marked(instances):
    def mark(text, head):
        return f"{text[: head[0]]}[{text[slice(*head)]}]{text[head[1] :]}" if head else text

    return [(i.word, i.instance_id, mark(i.text, i.head)) for i in instances]


def test_ill_formed_senseval(write):
    path, tally = write("bank.gz", gzip.compress(ILL_FORMED.encode())), Counter()
    assert marked(read_instances([path], tally=tally)) == [
        ("bank.n", "bank.1", "Fish & chips at the café on the [banks] , 2 < 3"),
        ("bank.n", "bank.2", "A [bank] is a bank"),
        ("bank.n", "bank.3", "the [bank]"),
        ("bank.n", "bank.4", "no head here"),
    ]
    assert list(tally.values()) == [1, 1]
    assert read_answers([path]) == {"bank.n": {"bank.1": {"shore": 1, "slope": 1}}}


def test_a_declared_encoding_is_used_and_undecodable_bytes_are_counted(write):
    body = '<instance id="1"><context>thé</context></instance>'.encode("latin-1")
    declared = write("a.xml", b'<?xml version="1.0" encoding="iso-8859-1" ?>' + body)
    assert read_instances([declared])[0].text == "thé"
    tally, bare = Counter(), write("b.xml", body)
    read_instances([bare], tally=tally)
    assert tally == {f"undecodable bytes in {bare}": 1}


def test_semeval_target_is_found_in_its_sentence(write):
    path = write(
        "lie.v.xml",
        "<lie.v.test><lie.v.1>A lie . <TargetSentence>The layer lay there</TargetSentence></lie.v.1>"
        "<lie.v.2>Lying &amp; more</lie.v.2><lie.v.3>Nothing</lie.v.3></lie.v.test>",
    )
    tally = Counter()
    assert marked(read_instances([path], tally=tally)) == [
        ("lie.v", "lie.v.1", "A lie . The layer [lay] there"),
        ("lie.v", "lie.v.2", "[Lying] & more"),
        ("lie.v", "lie.v.3", "Nothing"),
    ]
    assert tally.total() == 1


def test_ids_may_collide_only_in_training(write):
    paths = [write(f"{p}.xml", f"<go.v.{p}><go.v.1>we went</go.v.1></go.v.{p}>") for p in ("test", "train")]
    assert len(read_instances(paths, training=True)) == 2
    with pytest.raises(InputError, match=r"go\.v\.1 is already in"):
        read_instances(paths)


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        "\ufeffMy survey\r\n\r\n" + TABLE.replace("\n", "\r\n,,,,\r\n"),
        "ID;Lemma;Span;Sentence;Gold sense\n"
        "a;bank;(4, 9);The banks, closed;money\nb;lie;4:7;She lay down;rest",
        "id\tword\tstart\tend\ttext\tlabel\n"
        "a\tbank\t4\t8\tThe banks, closed\tmoney\nb\tlie\t4\t6\tShe lay down\trest",
        TABLE.replace("4-9", "1").replace("4-7", "1.0"),
        TABLE.replace("4-9", "6").replace("4-7", "4"),
        TABLE.replace("4-9", "").replace("4-7", "NA"),
        TABLE.replace("4-7", "400-403"),
        TABLE.replace("4-9", '"11-17,3-8"'),
        TABLE.replace("position", "note"),
        TABLE.replace("She lay down", '"She lay\ndown"'),
    ],
)
def test_tables_as_users_save_them(write, table):
    path = write("rows.csv", table)
    assert marked(read_instances([path])) == [
        ("bank", "a", "The [banks], closed"),
        ("lie", "b", "She [lay] down"),
    ]
    assert read_answers([path]) == {"bank": {"a": {"money": 1}}, "lie": {"b": {"rest": 1}}}


def test_quotation_marks_may_be_plain_text_between_tabs(write):
    path = write("rows.tsv", 'word\tcontext\nrise\t"Up," he said, and rose\ntake place\tIt took place\n')
    assert marked(read_instances([path])) == [
        ("rise", "1", '"Up," he said, and [rose]'),
        ("take_place", "2", "It [took place]"),
    ]


def test_doubtful_words_and_positions_are_counted(write):
    tally, path = Counter(), write("a.csv", "word,position,context\nbank,0-4,bank\nBank,0-3,the bank")
    assert marked(read_instances([path], tally=tally))[1] == ("Bank", "2", "the [bank]")
    assert list(tally.values()) == [1, 1]


def test_columns_can_be_named(write):
    path = write("rows", "Wort|Satz\nHaus|Die Häuser dort\n")
    settings = InstanceSettings(word_column="wort", context_column="Satz", inflection_language="de")
    assert marked(read_instances([path], settings)) == [("Haus", "1", "Die [Häuser] dort")]


def test_a_target_may_be_marked_in_plain_text(write):
    [instance] = read_instances([write("train.txt", "the  <head>bank</head> of a <head>bank</head>\n")])
    assert (instance.text, instance.head) == ("the bank of a bank", (4, 8))


def test_plain_texts(write):
    mail = write("mail.txt", "first  one\r\n\r\nsecond cranes\r\n")
    assert marked(read_instances([mail])) == [("texts", "1", "first one"), ("texts", "3", "second cranes")]
    assert marked(read_instances([mail], InstanceSettings(instance_word="crane")))[1][2] == "second [cranes]"
    write("box/README", "about")
    write("box/work/a b.txt", "two\nlines")
    folder = write("box/home/c.txt", "one").parent.parent
    assert marked(read_instances([folder])) == [
        ("texts", "home/c.txt", "one"),
        ("texts", "work/a_b.txt", "two lines"),
    ]
    assert read_answers([folder]) == {"texts": {"home/c.txt": {"home": 1}, "work/a_b.txt": {"work": 1}}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n", "no instances"),
        ("a.xml", "<html></html>", "no Senseval-2"),
        ("a.xml", '\n<instance id="1"><context>cut', "line 2: the file ends inside"),
        ("a.xml", '<instance n="1"><context>x</context>', "has no id"),
        ("a.xml", '<instance id="1">x</instance>', "has no <context>"),
        ("a.xml", "<go.v.test><go.v.1>we", "cut short"),
        ("a.csv", "bank,The bank\n", "no header row"),
        ("a.csv", "word,context,context\n", "two columns"),
        ("a.csv", "word,context\nbank,a bank, a shore\n", "line 2: 3 cells"),
        ("a.csv", 'word,context\nbank,"a bank\nbank,b\n', "line 2: unbalanced"),
        ("a.csv", "word,context\n,a bank\n", "line 2: the word is empty"),
        ("a.csv", "word,position,context\nbank,left,a bank\n", "line 2: the position 'left'"),
        (
            "a.csv",
            "word,position,context\nbank,2,on that bank here or there\nbank,9,a b\nbank,0,x y\n",
            "neither",
        ),
        ("a.csv", TABLE.encode("utf-16"), "not text in utf-8"),
        ("a.gz", gzip.compress(TABLE.encode(), mtime=0)[:-9], "truncated"),
    ],
)
def test_bad_input_is_named(write, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        read_instances([write(name, content)])
    assert name in str(error.value)


def test_a_text_in_the_word_column_is_refused(write):
    with pytest.raises(InputError, match="limit of 500"):
        read_instances([write("a.csv", f"word,context\n{'bank ' * 200},bank")])


def test_a_file_without_answers_is_no_gold(write):
    with pytest.raises(InputError, match="no gold senses"):
        read_answers([write("a.csv", "word,context\nbank,a bank\n")])


@pytest.mark.parametrize(
    ("path", "instances", "words", "headless"),
    [
        ("line-hard-serve/line-untagged.sval2.gz", 4146, 1, 0),
        ("line-hard-serve/hard.pos.gz", 4333, 1, 0),
        ("senseval2/eng-lex-sample.training.xml.gz", 8611, 73, 0),
        ("semeval2010/test", 8915, 100, 5),  # spelled in dialect, as "figger" for "figure"
        ("semcor-wsi/dev.csv", 15308, 1255, 0),
        ("russe/bts-rnc.csv", 3491, 30, 0),
        ("names/clinton-blair.sval2", 761, 1, 0),
    ],
)
def test_real_files(data, path, instances, words, headless):
    found = read_instances([data / "gold" / path])
    assert (len(found), len({i.word for i in found})) == (instances, words)
    assert sum(i.head is None for i in found) == headless
