"""Vertical files, TEI, Leipzig's sentences and LexisNexis, in model-written samples."""

from datetime import date

import pytest

from tests.corpus.reading_support import read, texts
from wsd_spark.errors import InputError

TOKENS = [("River", "NN", "river"), ("banks", "NNS", "bank"), ("flooded", "VBD", "flood")]
ANNOTATED = [("River", "river", "NOUN"), ("banks", "bank", "NOUN"), ("flooded", "flood", "VERB")]

TEI = """\
<?xml version="1.0"?>
<!DOCTYPE TEI [<!ENTITY town "Ashby">]>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="t1">
<teiHeader><fileDesc><titleStmt><title>The Flood</title><author>A. Holt</author></titleStmt>
<publicationStmt><date when="2019-05-02"/></publicationStmt>
<sourceDesc><bibl><date>April 1865</date></bibl></sourceDesc></fileDesc></teiHeader>
<text xml:lang="en"><front><p>Contents</p></front><body>
<p><hi>R</hi>iver<note>See the map.</note> banks flo-<lb break="no"/>
oded <choice> <sic>teh</sic> <corr>the</corr> </choice> town<lb/>of &town;.</p>
<sp><speaker>HOLT</speaker><l><w>It</w><w>rose</w></l><l>and <del>fel</del>fell</l></sp>
</body></text></TEI>
"""

LEXISNEXIS = """\
Download Request: Selected Items: 1-2

          1 of 2 DOCUMENTS

            The Courier

       March 14, 2021 Sunday

Banks flood

BYLINE: A. Holt

LENGTH: 3 words

River banks
flooded.

LOAD-DATE: March 15, 2021

          2 of 2 DOCUMENTS

            The Courier

           March 15, 2021

Waters fall

LENGTH: 2 words

They fell.

LANGUAGE: ENGLISH
"""

NEXIS_UNI = """\
Banks flood
The Courier
March 14, 2021 Sunday
Copyright 2021 The Courier
Length: 3 words
Byline: A. Holt
Body
River banks flooded.
Load-Date: March 15, 2021
End of Document
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "input.txt"


def tokens(layout="{0}\t{1}\t{2}\n"):
    return "".join(layout.format(*token, letter=token[1][0].lower()) for token in TOKENS)


def annotations(document):
    return [tuple(line.split("\t")[1:4]) for line in document.conllu.splitlines()]


@pytest.mark.parametrize(
    "content",
    [
        f'<doc id="d1" title="Flood">\n<s>\n{tokens()}</s>\n</doc>\n',
        f'\ufeff<doc id="d1" title="Flood">\n<s>\n{tokens()}</s>\n</doc>'.replace("\n", "\r\n"),
        f'<doc id="d1" url="https://example.org" title="Flood">\n{tokens()}</doc>\n',
        f'<?xml version="1.0"?>\n<corpus>\n<text id="d1">\n<p>\n{tokens()}</p>\n</text>\n</corpus>\n',
        f'<speech who="Holt">\t\t\n<s>\t\t\n{tokens()}</s>\t\t\n</speech>\t\t\n',
        "<s>\n" + tokens("{0}\t{2}\t{1}\n") + "</s>\n",
        "<s>\n" + tokens("{0}\t{1}\t{2}-{letter}\n") + "</s>\n",
        tokens(),
        "Token\tLemma\tPOS\n" + tokens("{0}\t{2}\t{1}\n"),
        "<!-- #vrt positional-attributes: ref word lemma pos -->\n<s>\n" + tokens("x\t{0}\t{2}\t{1}\n"),
    ],
)
def test_vertical_files_keep_lemmas_and_tags(file, content):
    [document], tally = read(file, content)
    assert (document.text, annotations(document), tally) == ("River banks flooded", ANNOTATED, {})


def test_the_structure_of_a_vertical_file(file):
    content = (
        '<doc id="d1" year="1865" genre="news &amp; views">\n'
        "<s>\nIt\n<g/>\n's\n&lt;\n</s>\n<s>\nSo\n</s>\n</doc>\n"
        '<doc id="d2">\n<s>\nNo\n</s>\n</doc>\n'
    )
    first, second = read(file, content, keep_fields=("genre",))[0]
    assert (first.doc_id, first.date, first.fields) == ("d1", date(1865, 1, 1), {"genre": "news & views"})
    assert (first.text, first.conllu, second.text) == ("It's <\nSo", None, "No")
    with pytest.raises(InputError, match="cut off before </doc>"):
        read(file, content[:-8])


def test_columns_can_be_named_and_an_unknown_tag_set_is_reported(file):
    [document], tally = read(file, "k1gF\třeka\tŘeky\n", vertical_columns=("tag", "lemma", "word"))
    assert annotations(document) == [("Řeky", "řeka", "X")]
    assert tally == {"word forms whose tag is of no known tag set: such as 'k1gF'": 1}


@pytest.mark.parametrize("content", [TEI, "\ufeff" + TEI.replace("\n", "\r\n")])
def test_tei_gives_the_reading_text(file, content):
    [document], tally = read(file, content, keep_fields=("author",))
    assert document.text == "River banks flooded the town of Ashby.\nIt rose\nand fell"
    assert document[:5] == ("t1", date(1865, 4, 1), None, "en", "The Flood")
    assert (document.date_precision, document.fields, tally) == ("month", {"author": "A. Holt"}, {})


def test_a_tei_corpus_with_prefixes(file):
    member = "<tei:TEI><tei:text><tei:body><tei:p>{}</tei:p></tei:body></tei:text></tei:TEI>\n"
    members = member.format("One") + member.format("Two")
    content = f'<tei:teiCorpus xmlns:tei="http://www.tei-c.org/ns/1.0">\n{members}</tei:teiCorpus>'
    assert texts(file, content) == ["One", "Two"]


@pytest.mark.parametrize("name", ["eng_news-sentences.txt", "sentences.tsv"])
def test_leipzig_s_numbers_are_ids(tmp_path, name):
    documents, _ = read(tmp_path / name, '7\t"River banks flooded.\r\n8\tThey fell."\r\n')
    assert [(d.doc_id, d.text) for d in documents] == [("7", '"River banks flooded.'), ("8", 'They fell."')]


@pytest.mark.parametrize(("content", "count"), [(LEXISNEXIS, 2), (NEXIS_UNI * 3, 3)])
def test_lexisnexis_loses_its_heads_and_feet(file, content, count):
    documents, _ = read(file, "\ufeff" + content.replace("\n", "\r\n"), keep_fields=("byline",))
    assert documents[0][1:6] == (
        date(2021, 3, 14),
        "The Courier",
        None,
        "Banks flood",
        "River banks flooded.",
    )
    assert (documents[0].fields, len(documents)) == ({"byline": "A. Holt"}, count)
    assert documents[-1].text in ("They fell.", "River banks flooded.")


@pytest.mark.parametrize("lead", ["LP", "LEADPARA"])
def test_the_lead_of_a_trec_story_is_text(file, lead):
    content = f"<DOC>\n<DOCNO> WSJ900402-0001 </DOCNO>\n<{lead}>Lead.</{lead}>\n<TEXT>Body.</TEXT>\n</DOC>\n"
    assert texts(file, content) == ["Lead.\nBody."]


@pytest.mark.parametrize(
    "layout",
    [
        '<doc id="1" url="https://en.wikipedia.org/wiki?curid=1" title="Bank">\nBank\n\n{}\n</doc>\n',
        '{{"id": "1", "url": "https://en.wikipedia.org/wiki?curid=1", "title": "Bank", "text": "{}"}}',
    ],
)
def test_wikiextractor_s_links_leave_their_words(file, layout):
    text = "A &lt;a href='river%20bank'&gt;river bank&lt;/a&gt; is &lt;a href='land'&gt;land&lt;/a&gt;s."
    assert texts(file, layout.format(text)) == ["A river bank is lands."]


def test_a_vertical_file_s_lemmas_need_no_parser(in_process, wsd, rows, file, tmp_path):
    file.write_text(f'<doc id="d1" title="Flood">\n<s>\n{tokens()}</s>\n<s>\n{tokens()}</s>\n</doc>\n')
    wsd("count", file, "--out", store := tmp_path / "store")
    wsd("annotate", store, "--parser-model", "absent")
    assert {row["word"] for row in rows(store, "vocabulary")} == {"river", "banks", "flooded"}
    [row] = rows(store, "annotations")
    assert list(zip(row["lemma"], row["pos"], strict=True)) == [token[1:] for token in ANNOTATED] * 2
