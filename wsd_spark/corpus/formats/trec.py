"""TREC and AQUAINT collections: <DOC> with a padded <DOCNO>, indented paragraphs and inline tags."""

import datetime
import re
from collections.abc import Iterator

from wsd_spark.corpus import markup
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Stream
from wsd_spark.corpus.wrapping import rejoined_markup
from wsd_spark.text.dates import parse_date

_DOC = markup.boundary("DOC")
_SOURCE = re.compile(r"[A-Za-z]+")
_DATED_ID = re.compile(r"(?i)([A-Z]+)(?:_[A-Z]{3}_)?(\d{8}|\d{6})[-.]")
_SIX_DIGITS = re.compile(r"\d{6}")


def recognises(stream: Stream) -> bool:
    numbered = r"(?i:DOC(?:\s[^<>]*)?>\s*<(?:DOCNO|DOCID))"
    return markup.has_start_tag(stream, rf"(?:{numbered}|(?is:DOC\s*>\s*(?=<).*?<(?:DOCNO|TEXT)\s*>))")


def read(stream: Stream) -> Iterator[Document]:
    documents = markup.split_documents(stream, _DOC)
    for number, _, content in rejoined_markup(documents, stream.settings):
        doc_id = markup.field(content, "DOCNO", "DOCID") or str(number)
        source = _SOURCE.match(doc_id)
        texts = map(markup.paragraphs, markup.elements(content, "LP|LEADPARA|TEXT"))
        yield Document(
            doc_id=doc_id,
            date=_date_in_id(doc_id) or _parse(markup.field(content, "DATE_TIME", "DATE", "DATE1", "DD")),
            source=source[0].upper() if source else None,
            language=None,
            title=markup.field(content, "HEADLINE", "HEAD", "HL", "TITLE", "TI"),
            text="\n".join(filter(None, texts)),
        )


def _date_in_id(doc_id: str) -> datetime.date | None:
    """APW19980314.0391 and AP880212-0001 begin with the year; LA021588-0001 ends with it."""
    if not (match := _DATED_ID.match(doc_id)):
        return None
    source, digits = match.groups()
    return _parse(digits[4:] + digits[:4] if source.upper() == "LA" and len(digits) == 6 else digits)


def _parse(date: str | None) -> datetime.date | None:
    if date and _SIX_DIGITS.fullmatch(date):
        date = ("19" if date >= "69" else "20") + date
    return parse_date(date, order="mdy")  # the collections are American
