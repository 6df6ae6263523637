"""CSV, TSV, JSON and partitioned Parquet: files whose records have fields."""

import csv
import io
import json
from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.reading_support import read, texts
from wsd_spark.corpus import compression, stream
from wsd_spark.errors import InputError

ROWS = [
    {"id": "a", "date": "1865", "party": "Whig", "text": 'The "bank", he said;\nit fell.'},
    {"id": "b", "date": "1865-04-09", "party": "NA", "text": "Bäume\tgrow"},
]
EXPECTED = [
    ("a", date(1865, 1, 1), "year", {"party": "Whig"}, ROWS[0]["text"]),
    ("b", date(1865, 4, 9), "day", {"party": "NA"}, ROWS[1]["text"]),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def parts(path, content=None, **settings):
    documents, _ = read(path, content, keep_fields=("party",), **settings)
    return [(d.doc_id, d.date, d.date_precision, d.fields, d.text) for d in documents]


def table(rows, **dialect):
    writer = csv.writer(content := io.StringIO(), **dialect)
    writer.writerows([rows[0].keys(), *(row.values() for row in rows)])
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", ["", "\ufeff", "Speeches of 1865\r\n\r\n", "sep=;\n"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_table_as_spreadsheets_save_it(folder, name, separator, above, quoting):
    rows = [{key.title(): value for key, value in row.items()} for row in ROWS]
    content = above + table(rows, delimiter=separator, quoting=quoting) + 3 * separator + "\r\n"
    assert parts(folder / name, content) == EXPECTED


def test_excel_s_unicode_text(folder):
    content = table(ROWS, delimiter="\t").encode("utf-16")
    assert parts(folder / "a.txt", content, encoding="utf-16") == EXPECTED


@given(st.lists(st.text('ab ,;"\né', min_size=1).map("x{}x".format), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_csv(folder, cells, separator):
    rows = [{"id": number, "text": text} for number, text in enumerate(cells)]
    assert texts(folder / "a.csv", table(rows, delimiter=separator)) == cells


@pytest.mark.parametrize(
    ("content", "settings", "expected"),
    [
        ('id\ttext\n1\t"Go on\n2\tmiddle\n3\tand stop"\n', {}, ['"Go on', "middle", 'and stop"']),
        ('id,text\n1,"a \\"b\\" c"\n', {}, ['a "b" c']),
        ('"","text","date"\n"1","river",NA\n"2",NA,NA\n', {}, ["river"]),
        ("text\nriver, bank\nfell\n", {}, ["river, bank", "fell"]),
        ("id,text\n1,river\n\ufeffid,text\n2,bank\n", {}, ["river", "bank"]),
        ("No,Full Speech\n1,river\n", {"text_field": "full speech"}, ["river"]),
        ("1,2020,river\n2,2021,bank\n", {"text_field": "3"}, ["river", "bank"]),
    ],
)
def test_tables_of_other_programs(folder, content, settings, expected):
    assert texts(folder / "a.csv", content, **settings) == expected


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ("id,speech\n1,river\n", {}, "--text-field one of: id, speech"),
        ("id,text\n1,river, bank\n", {}, "line 2: 3 cells under a header of 2"),
        ('id,text\n1,"river\n2,bank\n', {}, "line 2: the row's quotation marks do not match"),
        ("text,text\na,b\n", {}, "two columns that are named 'text'"),
        ("id,text\n1,river\n", {"keep_fields": ("party",)}, "no column 'party'"),
        ("text,date\na,2020\nb,Thu 01/02/2024\n", {}, "line 3: the date 01/02/2024 .* --date-order"),
    ],
)
def test_a_bad_table_is_named_with_the_cause(folder, content, settings, message):
    with pytest.raises(InputError, match=f"a.csv.*{message}"):
        read(folder / "a.csv", content, **settings)


def test_a_date_in_several_columns(folder):
    documents, _ = read(
        folder / "a.csv", "text,year,month,day\na,1865.0,April,\nb,1865,4,9\nc,1865,,\nd,,,\n"
    )
    assert [d.date and (str(d.date), d.date_precision) for d in documents] == [
        ("1865-04-01", "month"),
        ("1865-04-09", "day"),
        ("1865-01-01", "year"),
        None,
    ]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        "\ufeff" + json.dumps(ROWS, indent=4, ensure_ascii=False).replace("\n", "\r\n"),
        "\n".join(json.dumps(row, indent=1) for row in ROWS),
        json.dumps({"count": 2, "articles": ROWS}),
        json.dumps({row["id"]: {key: row[key] for key in ("date", "party", "text")} for row in ROWS}),
        pd.DataFrame(ROWS).to_json(),
        pd.DataFrame(ROWS).to_json(orient="table"),
    ],
    ids=["list", "indented", "objects", "wrapped", "by id", "pandas", "pandas with a schema"],
)
def test_json_in_any_layout(folder, content):
    assert parts(folder / "a.json", content) == EXPECTED


def test_a_json_list_is_the_same_in_any_chunks_and_fails_if_cut(folder, monkeypatch):
    content = json.dumps([row | {"n": [1.5, None, True]} for row in ROWS])
    monkeypatch.setattr(stream, "HEAD_BYTES", 12)
    for size in range(1, 40):
        monkeypatch.setattr(compression, "CHUNK_BYTES", size)
        assert parts(folder / "a.json", content) == EXPECTED
    for end in range(1, len(content)):
        with pytest.raises(InputError, match="line 1"):
            read(folder / "a.json", content[:end])


def test_the_partitions_of_parquet_are_fields(tmp_path):
    pd.DataFrame(ROWS).to_parquet(tmp_path, partition_cols=["date", "party"])
    assert sorted(part for file in tmp_path.rglob("*.parquet") for part in parts(file)) == EXPECTED
