"""Reuters-21578: SGML with indented paragraphs. Briefs and unprocessed stories have no <BODY>."""

import re
from collections.abc import Iterator

from wsd_spark.corpus import markup
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Stream
from wsd_spark.corpus.wrapping import rejoined_markup
from wsd_spark.text.dates import parse_date

_REUTERS = markup.boundary("REUTERS")
_DAY = re.compile(r"\d\d?-[A-Za-z]{3}-\d{4}")  # the time that follows it is sometimes garbled


def recognises(stream: Stream) -> bool:
    return markup.has_start_tag(stream, r"(?i:REUTERS(?:\s[^<>]*)?>\s*<|!DOCTYPE\slewis)")


def read(stream: Stream) -> Iterator[Document]:
    documents = markup.split_documents(stream, _REUTERS)
    for number, attributes, content in rejoined_markup(documents, stream.settings):
        date = markup.field(content, "DATE") or ""
        day = _DAY.match(date)
        yield Document(
            doc_id=markup.parse_attributes(attributes).get("newid") or str(number),
            date=parse_date(day[0] if day else date, order="dmy"),
            source="Reuters",
            language="en",
            title=markup.field(content, "TITLE"),
            text="\n".join(map(markup.paragraphs, markup.elements(content, "BODY"))),
        )
