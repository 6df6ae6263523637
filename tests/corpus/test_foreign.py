"""What would be counted as words by mistake is refused or reported, and prose that resembles it is not."""

import pytest

from tests.corpus.reading_support import read, texts, zipped
from wsd_spark.errors import InputError


@pytest.fixture
def file(tmp_path):
    return tmp_path / "input.txt"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (r"{\rtf1\ansi River banks}", "an RTF file.*plain text"),
        ("<!-- saved page -->\n<html><body>River banks</body></html>", "is HTML"),
        ("\ufeff\r\n<!-- x -->\r\n<div>River banks</div>", "is HTML"),
        (zipped({"[Content_Types].xml": "<a/>", "word/document.xml": "<w/>"}), "Word, Excel"),
        (zipped({"customXml/item1.xml": "<a/>", "[Content_Types].xml": "<a/>"}), "Word, Excel"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), "spreadsheet.*CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Word, Excel"),
        ("%PDF-1.7\n1 0 obj", "a PDF file"),
        ("\\documentclass{book}\nRiver banks", "LaTeX"),
        ("1\n00:00:01,000 --> 00:00:02,000\nRiver banks\n", "subtitles"),
        ("The/at river/nn banks/nns flooded/vbd today/nr ./.\n", "a tag on each word"),
        ("River NN B-NP\nbanks NNS I-NP\nflooded VBD B-VP\n", "a list of tokens"),
        ("{'text': 'River banks'}\n", "Python objects"),
        ('<doc id="d1" title="Flood">\n<p>River banks</p>\n</doc>\n', "markup of no known format"),
        ('<DOC id="d1" type="story">\n<BODY>River banks</BODY>\n</DOC>\n', "markup of no known format"),
        ("Flood\n" + "<item>River banks</item>" * 400, "markup of no known format"),
        ("Flood\n" + "<p>\nRiver banks\nflooded.\n</p>\n" * 40, "is HTML"),
        ("HTTP/1.1 200 OK\nServer: x\n\n<html><script>\n" + "let bank;\n" * 900, "is HTML"),
        ("Speech ID,Full speech,Year\n1,river,1990\n2,banks,1991\n", "a table.*--text-field"),
        ("1\tthe\t500\n2\tof\t300\n", "a table.*--text-field"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_read_is_refused_by_name(file, content, message):
    with pytest.raises(InputError, match=f"input.txt .*{message}"):
        read(file, content)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Die Bäume wachsen für Städte.", "cp1252"),
        ("It was calm. " * 2000 + "The ferry’s café shut.", "cp1252"),
        ("Река вышла из берегов", "cp1251"),
        ("河岸被淹没了", "gbk"),
        ("河岸被淹没了", "utf-16"),
        ("川の土手", "shift_jis"),
        ("川の土手", "iso2022_jp"),
    ],
    ids=lambda value: value[:12],
)
def test_an_encoding_is_asked_for_and_never_guessed(file, text, encoding):
    with pytest.raises(InputError, match="--encoding"):
        read(file, text.encode(encoding))
    assert read(file, encoding=encoding) == (read(file, text)[0], {})


def test_a_stray_byte_passes(file):
    assert read(file, b"It was calm. " * 20 + b"\xfc")[1] == {"undecodable bytes": 1}
    assert read(file, b"It was calm. " * 20 + b"\xfc So.")[1] == {"undecodable bytes": 1}


@pytest.mark.parametrize(
    ("content", "settings", "note"),
    [
        ("Die Bäume wachsen.", {"encoding": "cp1252"}, "look like UTF-8"),
        ("River banks<br>flooded", {}, "tags"),
        ("River banks flooded.\n" * 9 + "It is written " + "<rb>河</rb><rt>hé</rt>" * 80, {}, "tags"),
        ("River banks flooded.\n" * 20 + "<p>One</p>\n<p>Two</p>\n<p>Three</p>\n", {}, "tags"),
        ("River banks flooded.\n" * 60 + "A page has\n<body>\nin it.\n", {}, "tags"),
        ("River banks &amp; fields", {}, "HTML entities"),
        ('{"text": "<p>River banks</p>"}', {}, "HTML tags"),
        ("GEN1:1\tRiver banks flooded.\nGEN1:2\tThey fell.\n", {}, "look like tables"),
        ("Banks flood\nLENGTH: 3 words\nRiver banks flooded.", {}, "LexisNexis"),
        ("From: Holt\nSubject: Flood\nRiver banks flooded.", {}, "e-mail"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_doubtful_text_is_read_with_a_note(file, content, settings, note):
    documents, tally = read(file, content, **settings)
    assert documents
    assert [reason for reason in tally if note in reason]


@pytest.mark.parametrize(
    "content",
    [
        "Chapter I\nChapter II\nChapter III\n",
        "Appendix A\nAppendix B\nAppendix C\n",
        "The text, the body, the date.\nOne, two, three.\nFour, five, six.\n",
        "1,000,000 fish died.\nSo did 2,000 birds.\nIt ended.\n",
        "Of 1,000 fish, 2,000 died.\nSo did gulls, terns, ducks, geese.\nIt was cold, wet, dark, late.\n",
        "\tIt rained.\n\tIt poured.\n",
        "[1] River banks flooded.\n",
        "<unk> banks flooded when a < b and c > d.\n",
        "river\nbank\nflood\n",
        "PKK fighters left.\n",
    ],
)
def test_prose_is_not_taken_for_anything_else(file, content):
    assert read(file, content)[1] == {}
    assert texts(file) == content.splitlines()
