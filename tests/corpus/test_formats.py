import gzip
import json
import pkgutil
from collections import Counter
from datetime import date, datetime
from typing import get_args

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.corpus.reading_support import SAMPLES, conllu_tokens, read, texts, warc_record
from wsd_spark.corpus import compression, formats, stream
from wsd_spark.corpus.document import Document
from wsd_spark.errors import InputError
from wsd_spark.settings.reading import Format

EXPECTED = {
    "gigaword": [
        (
            *("APW_ENG_20010305.0001", date(2001, 3, 5), "APW", "eng"),
            "Ferry firm Holt & Sons sells its café",
            "Holt & Sons sold the harbour café to B&Q on Monday.\nThe price was <2 million.",
        ),
        ("NYT_ENG_20010407.0002", date(2001, 4, 7), "NYT", "eng", None, "A crane nested on the pier."),
    ],
    "trec": [
        (
            *("XIE19990102.0044", date(1999, 1, 2), "XIE", None, "Mill reopens"),
            "The Ashby Mill's wheel turned again.\nIt is water-driven, and 2 < 3 > 1.\nA second part.",
        ),
        ("LA021589-0001", date(1989, 2, 15), "LA", None, None, "Rain fell."),
    ],
    "reuters": [
        (
            *("7", date(1987, 4, 2), "Reuters", "en", "TARN <TRN> BUYS PLANT"),
            "Tarn Ltd <TRN> bought a bottling plant.\nTerms were secret.",
        )
    ],
    "newsml": [
        (
            *("4410", date(1997, 2, 3), "Reuters", "en", "Zürich snow"),
            "Snow shut Zürich's airport & roads.\nDelays of <1 hour remain.",
        )
    ],
    "nitf": [
        (
            *("91", date(1992, 6, 11), "The Courier", None, "Seal visits lock"),
            "A seal swam up the canal.\nIt left by the café.",
        )
    ],
    "wikiextractor": [
        (
            *("5", None, "en.wikipedia.org", "en", 'The "Bass" Rock'),
            "The rock is steep, with a<b and c>d.\nTags such as <doc> and </doc> are R&B; text.",
        )
    ],
    "jsonl": [
        ("17", date(2020, 5, 6), "Courier", "en", None, "One.\nTwo."),
        ("3", None, None, "es", None, "Tres."),
    ],
    "wet": [
        (
            *("https://example.org/a", date(2023, 2, 1), "example.org", "spa", None),
            "Menú del día\nWARC/1.0 is only text here",
        )
    ],
    "conllu": [("d1", None, None, None, None, "It sank.\nDel mar!"), ("15", None, None, None, None, "Calm")],
    "text": [
        ("1", None, None, None, None, "The bank  closed. "),
        ("3", None, None, None, None, "A naïve\x0cline\u2028goes on"),
        ("5", None, None, None, None, "Last"),
    ],
}
EXPECTED = {name: [Document(*row) for row in rows] for name, rows in EXPECTED.items()}
TAGGED = ["gigaword", "trec", "reuters", "newsml", "nitf", "wikiextractor"]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "input"


def test_every_module_is_a_listed_format_and_plain_text_is_tried_last():
    _, *names = get_args(Format)
    assert sorted(names) == sorted(module.name for module in pkgutil.iter_modules(formats.__path__))
    assert names[-1] == "text"


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_recognised_and_read(file, name):
    assert read(file, SAMPLES[name])[0] == EXPECTED[name]
    assert read(file, format=name)[0] == EXPECTED[name]
    assert read(file, gzip.compress(SAMPLES[name].encode()))[0] == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "tally"),
    [
        ("gigaword", {"documents that are not stories": 1, "documents without text": 1}),
        ("reuters", {"documents without text": 1}),
        ("wikiextractor", {"documents without text": 1}),
        ("jsonl", {"documents without text": 1}),
        ("text", {"empty lines": 2}),
        ("nitf", {}),
        ("wet", {}),
    ],
)
def test_what_is_skipped_is_counted(file, name, tally):
    assert read(file, SAMPLES[name])[1] == tally


@pytest.mark.parametrize("name", sorted(set(SAMPLES) - {"wet"}))
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_nothing(file, name, line_end):
    assert read(file, "\ufeff" + SAMPLES[name].replace("\n", line_end))[0] == EXPECTED[name]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("size", [1, 2, 7, 50])
def test_chunk_boundaries_change_nothing(file, monkeypatch, name, size):
    monkeypatch.setattr(compression, "CHUNK_BYTES", size)
    monkeypatch.setattr(stream, "HEAD_BYTES", 2)
    content = SAMPLES[name] if name == "wet" else SAMPLES[name].replace("\n", "\r\n")
    assert read(file, content, format=name)[0] == EXPECTED[name]


@pytest.mark.parametrize("name", TAGGED)
def test_markup_that_is_cut_off_is_an_error(file, name):
    whole = SAMPLES[name]
    with pytest.raises(InputError, match=r"input, document \d.*cut off"):
        read(file, whole[:-12])
    with pytest.raises(InputError, match=r"input, document \d.*cut off"):
        read(file, whole[:-12] + "\n" + whole)


def test_gigaword_cut_at_any_place_yields_whole_documents_or_fails(file):
    whole = SAMPLES["gigaword"]
    for end in range(1, len(whole)):
        if whole[:end].rstrip().endswith("</DOC>"):
            assert read(file, whole[:end])[0] == EXPECTED["gigaword"][: whole[:end].count("</DOC>")]
        else:
            with pytest.raises(InputError, match="cut off"):
                read(file, whole[:end], format="gigaword")


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace(">\n", " >\n"),
        lambda text: text.replace(">\n", ">").replace("\n<", "<"),
        lambda text: text.replace('"', "'"),
        lambda text: text.replace("DOC", "doc").replace("TEXT", "text").replace("P>", "p>"),
        lambda text: f"<FILE>\n{text}</FILE>",
    ],
)
def test_gigaword_in_another_layout_gives_the_same(file, respell):
    assert read(file, respell(SAMPLES["gigaword"]))[0] == EXPECTED["gigaword"]


def test_text_outside_documents_is_reported(file):
    documents, tally = read(file, "March dump\n\n" + SAMPLES["trec"])
    assert (documents, tally) == (EXPECTED["trec"], {"passages outside any document": 1})


def test_other_gigaword_types_on_request(file):
    documents, tally = read(file, SAMPLES["gigaword"], document_types=("ADVIS",))
    assert [d.text for d in documents] == [
        "Editors: the ferry story is late.\nPhotos follow.\nSo does a map."
    ]
    assert tally == {"documents of other types": 3}
    assert len(texts(file, document_types=("all",))) == 3


def test_xml_is_read_in_its_declared_encoding(file):
    assert read(file, SAMPLES["newsml"].replace("utf-8", "ISO-8859-1").encode("latin-1")) == (
        EXPECTED["newsml"],
        {},
    )


def test_xml_entities_are_never_taken_from_a_dtd(file, tmp_path):
    dtd = tmp_path / "own.dtd"
    dtd.write_text('<!ENTITY own "from the DTD">')
    with pytest.raises(InputError, match=r"document 1: bad XML.*undefined entity"):
        read(file, SAMPLES["nitf"].replace("absent/nitf.dtd", str(dtd)).replace("&eacute;", "&own;"))


def test_paragraphs_of_plain_text(file):
    documents, _ = read(file, "\nriver\nbank\n \n\nold\r\ndog", paragraphs=True)
    assert [(d.doc_id, d.text) for d in documents] == [("2", "river bank"), ("6", "old dog")]


@pytest.mark.parametrize(
    "line",
    ["<s> a sentence </s>", "Use a <DOC id=1> tag", "{braces} first", "BZh9 is a word here", "PAR1 too"],
)
def test_text_that_resembles_a_format_is_text(file, line):
    assert texts(file, line) == [line]


def test_wikiextractor_json_loses_its_repeated_title(file):
    record = {
        "id": "5",
        "url": "https://de.wikipedia.org/wiki?curid=5",
        "title": "Aal",
        "text": "Aal\n\nFisch.",
    }
    assert read(file, json.dumps(record))[0] == [
        Document("5", None, "de.wikipedia.org", "de", "Aal", "Fisch.")
    ]


def test_fields_of_any_name(file):
    record = json.dumps({"key": 0, "story": {"words": ["a\nb", "c"]}, "on": "01/02/2024", "by": "AP"})
    names = {"text_field": "story.words", "id_field": "key", "date_field": "on", "source_field": "by"}
    documents, _ = read(file, record, **names, date_order="dmy", paragraphs=True)
    assert documents == [Document("0", date(2024, 2, 1), "AP", None, None, "a b\nc")]
    with pytest.raises(InputError, match=r"line 1: the date 01/02/2024 .*--date-order"):
        read(file, **names)
    with pytest.raises(InputError, match="--text-field one of: key, story, on, by"):
        read(file)
    with pytest.raises(InputError, match="no field 'day'"):
        read(file, text_field="by", date_field="day")


def test_json_repairs_are_counted(file):
    documents, tally = read(file, r'{"text": "\ud83d\ude00 \ud83d", "date": "soon"}')
    assert documents[0].text == "😀 \ufffd"
    assert tally == {
        "broken surrogate pairs": 1,
        "dates that could not be read: such as 'soon', see --date-format": 1,
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": "b', "line 2: not a JSON object"),
        ('My export\n{"text": "a"}\n{"text": "b"}', "line 1: not a JSON object"),
        ('{"text": "a"}\n[{"text": "a"}]', "line 2: this is a JSON list"),
        ('{"text": {"a": 1}}', "line 1: the text field holds"),
        ('{"text": ' + "[" * 100_000, "line 1: the JSON is nested too deeply"),
        (SAMPLES["wet"][:-10], "record 2: it is cut off after"),
        (SAMPLES["wet"][:120], "record 2: it is cut off"),
        (SAMPLES["wet"] + "WAR", "record 3"),
        (SAMPLES["wet"].replace("Length: 41", "Length: 5"), "record 2: it does not end where"),
        (SAMPLES["conllu"][:-9], "line 16: a CoNLL-U token has 10 columns"),
        (SAMPLES["trec"] + "lost start</DOC>", "after document 2: a document ends that never began"),
        (SAMPLES["nitf"].replace("</location>", ""), "document 1: bad XML"),
        ("<?xml version='1.0'?><rss/>", "markup of no known format"),
        (bytes(range(256)), "is not utf-8 text"),
        ("river bank".encode("utf-16"), "give --encoding"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_files_are_named_with_the_place(file, content, message):
    with pytest.raises(InputError, match=f"input.*{message}"):
        read(file, content)


def test_a_wrong_format_is_an_error_and_text_overrides(file):
    with pytest.raises(InputError, match="no document in the format gigaword"):
        read(file, "plain words", format="gigaword")
    assert texts(file, SAMPLES["trec"], format="text")[0] == "<DOC>"


def test_other_warc_records_are_counted(file):
    assert read(file, warc_record("response", "<html>")) == (
        [],
        {"WARC records that are not extracted text": 1},
    )


def test_conllu_without_documents(file):
    content = "# sent_id = s1\n" + conllu_tokens((1, "New  York", "_")) + "\n" + conllu_tokens((1, "#", "_"))
    assert [(d.doc_id, d.text.split()) for d in read(file, content)[0]] == [
        ("s1", ["New", "York"]),
        ("4", ["#"]),
    ]


def test_parquet(file):
    columns = {
        "Body": ["a\nb", None, "c"],
        "published": [datetime(2020, 1, 2, 3), None, None],
        "n": [1, 2, 3],
    }
    pq.write_table(pa.table(columns), file, row_group_size=2)
    whole = file.read_bytes()
    expected = [
        Document("1", date(2020, 1, 2), None, None, None, "a\nb"),
        Document("3", None, None, None, None, "c"),
    ]
    assert read(file) == read(file, gzip.compress(whole)) == (expected, {"documents without text": 1})
    with pytest.raises(InputError, match="one of: Body, published, n"):
        read(file, text_field="words")
    with pytest.raises(InputError, match="input: the Parquet file is truncated"):
        read(file, whole[:-20])


@pytest.mark.parametrize(
    ("pattern", "count", "tally"),
    [
        ("reuters21578/*", 19_043, {"documents without text": 2535, "undecodable bytes": 1}),
        ("formats/trec-*", 23, {}),
        ("formats/*.conllu", 397, {}),
        ("formats/*.json*.gz", 12, {}),
        ("formats/*.wet.gz", 1, {}),
        ("formats/nitf.xml", 1, {}),
        ("formats/wikiextractor-*", 35, {}),
    ],
)
def test_real_corpora(data, pattern, count, tally):
    results = [read(path) for path in data.glob(pattern)]
    assert sum(len(documents) for documents, _ in results) == count
    assert sum((Counter(counted) for _, counted in results), Counter()) == tally
