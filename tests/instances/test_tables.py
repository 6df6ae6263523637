"""Tables of other programs, as instances and as gold senses. The text is model-written."""

from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wsd_spark.errors import InputError
from wsd_spark.evaluation.alignment import align
from wsd_spark.instances import read_answers, read_instances
from wsd_spark.instances.keys import read_key
from wsd_spark.settings.instances import InstanceSettings

GOLD = {"bank": {"1": {"river_side": 1}, "2": {"money": 1}}}


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())
        return path

    return write


def marked(path, **options):
    return [
        f"{i.word} {i.instance_id} {i.text[: i.head[0]]}[{i.text[slice(*i.head)]}]{i.text[i.head[1] :]}"
        for i in read_instances([path], **options)
    ]


@pytest.mark.parametrize(
    "table",
    [
        "word,id,sense,status\nbank,1,river side,checked\nbank,2,money,new\nbank,3,,new\n",
        '\ufeffMy gold\r\n\r\n"";"Status";"Sense";"ID";"Word"\r\n"1";"a, b";"river side";1,0;"bank"\r\n'
        '"2";;"money";2,0;"bank"\r\n"3";;NA;3,0;"bank"\r\n;;;;\r\n',
        "lemma\tinstance id\tannotator\tgold\tcluster\n"
        "bank\t1.0\tA B\triver side\t7\nbank\t2.0\tC\tmoney\t8\n",
        "word id sense status\nbank 1 river_side checked\nbank  2 money new\n",
        "word,id,meaning\nbank,1,river side\nword,id,meaning\nbank,2,money\n",
    ],
)
@pytest.mark.parametrize("name", ["gold.csv", "gold.txt", "gold.key"])
def test_a_gold_table_is_read_by_its_header(write, name, table):
    assert read_answers([write(name, table)]) == GOLD


def test_the_column_of_senses_can_be_named_and_is_never_guessed(write):
    path = write("gold.csv", "word,id,first,second\nbank,1,x,river side\nbank,2,x,money\n")
    assert read_answers([path], InstanceSettings(answer_column="second")) == GOLD
    with pytest.raises(InputError, match=r"gold\.csv, line 1: .*--answer-column"):
        read_answers([path])


def test_an_unnamed_column_of_senses_is_noted(write):
    read_answers([write("gold.csv", "word,id,status\nbank,1,new\n")], tally=(tally := Counter()))
    assert ["no column named sense" in note for note in tally] == [True]


def test_a_system_key_prefers_its_clusters(write):
    assert read_key(write("a.csv", "word,id,sense,cluster\nbank,1,money,7\n")) == {"bank": {"1": {"7": 1}}}


def test_labels_that_differ_in_case_or_form_are_one(write):
    labels, tally = ["shore", "SHORE", "shore", "côte", "co\u0302te", "côte"], Counter()
    path = write("a.key", "".join(f"bank {n} {label}\n" for n, label in enumerate(labels)))
    assert [*map(list, read_answers([path], tally=tally)["bank"].values())] == [["shore"]] * 3 + [
        ["côte"]
    ] * 3
    assert list(tally.values()) == [2]


def test_ids_that_a_data_frame_has_changed(write):
    assert marked(write("a.csv", "id,word,context\n1.0,bank,a bank\n")) == ["bank 1 a [bank]"]
    assert marked(write("a.csv", "id,word,context\n1.0,bank,bank\n1.1,bank,bank\n"))[0] == "bank 1.0 [bank]"
    key = {"bank": {"1.0": {"a": 1}, "002": {"b": 1}}}
    assert align(key, GOLD, tally=Counter()) == {"bank": {"1": {"a": 1}, "2": {"b": 1}}}


@pytest.mark.parametrize("tail", ["", "\tx"])
def test_a_quotation_may_close_in_a_later_row(write, tail):
    contexts = ['"The bank is shut', "No bank is open", 'Try the bank."']
    rows = "".join(f"bank\t{context}{tail}\n" for context in contexts)
    instances = read_instances([write("a.tsv", f"word\tcontext{tail}\n{rows}")])
    assert [instance.text for instance in instances] == contexts


def test_a_quoted_cell_between_tabs_may_span_lines(write):
    path = write("a.tsv", 'word\tcontext\tsense\nbank\t"A ""big""\nbank"\tmoney\n')
    assert marked(path) == ['bank 1 A "big" [bank]']


@pytest.mark.parametrize(
    "table",
    [
        "doc_key\tstart\tend\tword\tsense\tleft\tmatch\tright\tdoc_id\n"
        "7\t90\t94\tbank\t1\tOne bank or the other \tbank\t'-side\ta\n",
        "File,Left Context,Hit,Right Context\na.txt,One bank or the other,bank,-side\n",
    ],
)
def test_a_concordance_marks_its_match(write, table):
    assert marked(write("lines.txt", table)) == ["bank 1 One bank or the other [bank]-side"]


def test_our_own_concordance_comes_back_as_it_went(wsd, write, tmp_path, in_process):
    text = '"Go to the bank\n- the bank, or the Bank - now"\n=1 bank\n'
    wsd("count", write("a.txt", text), "--out", tmp_path / "store")
    for name in "lines.tsv", "lines.parquet":
        wsd("concordance", tmp_path / "store", "bank", "--to", tmp_path / name)
        assert [line.split(" ", 2)[2] for line in marked(tmp_path / name)] == [
            '"Go to the [bank]',
            '- the [bank], or the Bank - now"',
            '- the bank, or the [Bank] - now"',
            "=1 [bank]",
        ]


def test_a_parquet_table(tmp_path):
    pq.write_table(pa.table({"word": ["bank"], "context": ["a bank"], "tags": [[1]]}), tmp_path / "a.parquet")
    assert marked(tmp_path / "a.parquet") == ["bank 1 a [bank]"]


def test_a_dwug_folder(write, tmp_path):
    uses = 'plane_nn\tu1\t"A plane, two planes\t14:20\t0:20\nplane_nn\tu2\tOne plane"\t4:9\t0:10\n'
    write(
        "data/plane_nn/uses.csv",
        f"lemma\tidentifier\tcontext\tindexes_target_token\tindexes_target_sentence\n{uses}",
    )
    write("data/plane_nn/judgments.csv", "identifier1\tidentifier2\tjudgment\tlemma\nu1\tu2\t4\tplane_nn\n")
    clusters, tally = write("clusters/opt/plane_nn.csv", "identifier\tcluster\nu1\t0\nu2\t-1\n"), Counter()
    assert marked(tmp_path, tally=tally) == ['plane_nn u1 "A plane, two [planes]', 'plane_nn u2 One [plane]"']
    assert list(tally.values()) == [2]
    assert read_answers([tmp_path]) == read_answers([clusters]) == {"plane_nn": {"u1": {"0": 1}}}


@pytest.mark.parametrize(
    ("word", "context"),
    [
        ("bank", "bank\u00adrupt ri\u00adver\u00adbank, _[ba\u00adnks]_"),
        ("café", "un [Cafe\u0301]"),
        ("İçin", "bunun [için]"),
    ],
)
def test_a_word_is_found_however_it_is_encoded(write, word, context):
    plain = context.replace("[", "").replace("]", "")
    assert marked(write("a.tsv", f"word\tcontext\n{word}\t{plain}\n")) == [f"{word} 1 {context}"]


def test_dwug_counts_characters_however_the_word_is_spelled(write):
    path = write("uses.tsv", "lemma\tcontext\tindexes_target_token\npære\ten paere\t3:8\n")
    assert marked(path) == ["pære 1 en [paere]"]


@pytest.mark.parametrize("position", ["7-9", "7-8", "7"])
def test_a_position_is_not_widened_to_a_clause(write, position):
    path = write("a.csv", f"word,position,context\n银行,{position},银行旁的ATM银行2号\n银行,,我去银行了\n")
    assert marked(path) == ["银行 1 银行旁的ATM[银行]2号", "银行 2 我去[银行]了"]
