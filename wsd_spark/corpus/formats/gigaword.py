"""The LDC's Gigaword markup: <DOC id= type=> with a headline, a dateline and hard-wrapped paragraphs."""

import datetime
import re
from collections.abc import Iterator
from functools import lru_cache

from wsd_spark.corpus import markup
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Stream
from wsd_spark.corpus.wrapping import rejoined_markup
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.text.dates import parse_date

_DOC = markup.boundary("DOC")
_ID = re.compile(r"([A-Za-z]+)(?:_([A-Za-z]{3}))?[_-]?(\d{8})(?!\d)")

# The layout of the corpus itself, which is read without a look at each paragraph.
_USUAL_ATTRIBUTES = re.compile(r' id="([^"\s]+)" type="([a-z]+)" ?')
_USUAL_START = re.compile(
    r"\n(?:<HEADLINE>\n([^<]*+)</HEADLINE>\n)?+(?:<DATELINE>[^<]*+</DATELINE>\n)?+<TEXT>\n<P>\n"
)
_USUAL_END = "\n</P>\n</TEXT>\n"


def recognises(stream: Stream) -> bool:
    return markup.has_start_tag(
        stream, r"(?i:DOC\s[^<>]*\b(?:id|type)\s*=[^<>]*>\s*<(?:HEADLINE|DATELINE|TEXT)\s*>)"
    )


def divider(settings: ReadSettings) -> bytes | None:
    return b"\n<DOC "


def read(stream: Stream) -> Iterator[Document]:
    wanted = stream.settings.document_types
    unwanted = "documents that are not stories" if wanted == ("story",) else "documents of other types"
    documents = markup.split_documents(stream, _DOC)
    for number, attributes, content in rejoined_markup(documents, stream.settings):
        if usual := _USUAL_ATTRIBUTES.fullmatch(attributes):
            doc_id, kind = usual.groups()
        else:
            named = markup.parse_attributes(attributes)
            doc_id, kind = named.get("id") or str(number), named.get("type", "story").lower()
        if kind in wanted or "all" in wanted:
            date, source, language = _origin(doc_id.partition(".")[0])
            title, text = _usual_story(content) or _any_story(content)
            yield Document(doc_id, date, source, language, title, text)
        else:
            stream.tally[unwanted] += 1


@lru_cache(maxsize=1024)
def _origin(doc_id: str) -> tuple[datetime.date | None, str | None, str | None]:
    """The date, source and language in an id such as APW_ENG_19941112."""
    if not (match := _ID.match(doc_id)):
        return None, None, None
    return parse_date(match[3]), match[1].upper(), match[2] and match[2].lower()


def _usual_story(content: str) -> tuple[str | None, str] | None:
    start = _USUAL_START.match(content)
    if not start or not content.endswith(_USUAL_END):
        return None
    # No carriage return is left in a stream's text, so one can stand for a paragraph's end meanwhile.
    text = "\r".join(content[start.end() : -len(_USUAL_END)].split("\n</P>\n<P>\n"))
    if "<" in text:
        return None
    title = start[1] and markup.resolve_entities(start[1].replace("\n", " ").strip())
    return title or None, markup.resolve_entities(text.replace("\n", " ").replace("\r", "\n"))


def _any_story(content: str) -> tuple[str | None, str]:
    texts = map(markup.paragraphs, markup.elements(content, "TEXT"))
    return markup.field(content, "HEADLINE"), "\n".join(filter(None, texts))
