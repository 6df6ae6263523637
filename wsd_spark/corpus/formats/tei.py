"""TEI: each <TEI> is a document. Its text is the reading text of its body, without the editor's apparatus."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from wsd_spark.corpus import markup, news_xml
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.records import described
from wsd_spark.corpus.stream import Stream

_BLOCKS = {"p", "ab", "l", "lg", "head", "item", "row", "u", "sp", "stage", "div", "opener", "closer"}
_SPACED = {"lb", "pb", "cb", "cell", "s", "seg", "gap", "space"}
_SPACED |= {"label", "salute", "signed", "dateline", "byline", "trailer"}
_TOKENS = {"w", "pc"}
_NOT_TEXT = {"note", "fw", "del", "figDesc", "desc", "speaker", "rdg", "formula", "front", "back", "linkGrp"}
_UNEDITED = {"sic", "orig", "abbr"}  # within <choice>, beside the editor's reading
# When the text was written or first published comes before when its edition was.
_DATES = (
    "teiHeader/profileDesc/creation//date",
    "teiHeader//correspAction/date",
    "teiHeader//settingDesc//date",
    "teiHeader//origDate",
    "teiHeader//sourceDesc//date",
    "text//docDate",
    "teiHeader//publicationStmt/date",
)
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def recognises(stream: Stream) -> bool:
    return markup.has_start_tag(stream, r"(?:tei:)?(?:TEI|teiCorpus)(?:\.2)?[\s>]")


def read(stream: Stream) -> Iterator[Document]:
    for number, tei in news_xml.parse_documents(stream, "TEI", names=r"(?:tei:)?TEI(?:\.2)?"):
        text = tei.find("text")
        about = {
            "id": tei.get(_XML_ID) or tei.get("id"),
            "date": _date(tei),
            "source": news_xml.field(tei, "teiHeader//sourceDesc//publisher", "teiHeader//publisher"),
            "language": (text is not None and news_xml.language(text))
            or news_xml.attribute(tei, "teiHeader//langUsage/language", "ident")
            or news_xml.language(tei),
            "title": news_xml.field(tei, "teiHeader//titleStmt/title"),
        }
        for name in filter(str.isalnum, stream.settings.keep_fields):
            about.setdefault(name, news_xml.field(tei, f"teiHeader//{name}"))
        doc_id = stream.name.stem if number == 1 else f"{stream.name.stem}-{number}"
        yield described(stream, about, "" if text is None else _reading_text(text), doc_id=doc_id)


def _date(tei: Element) -> str | None:
    for date in (found for path in _DATES for found in tei.iterfind(path)):
        stated = (date.get(name) for name in ("when", "when-iso", "value", "from", "notBefore"))
        if spelled := next(filter(None, stated), None) or "".join(date.itertext()).strip():
            return spelled
    return None


def _reading_text(text: Element) -> str:
    for parent in text.iter():
        is_edited = parent.tag == "choice" and any(child.tag not in _UNEDITED for child in parent)
        for child in parent:
            if child.tag in _NOT_TEXT or (is_edited and child.tag in _UNEDITED):
                del child[:]
                child.text = None
            elif child.get("break") == "no":
                child.tag, child.text = "", news_xml.JOIN
            elif child.tag in _TOKENS and child.get("join") not in ("right", "both"):
                child.tail = " " + (child.tail or "")
            if parent.tag == "choice":
                parent.text = child.tail = None
    return news_xml.paragraphs([text], blocks=_BLOCKS, spaced=_SPACED)
