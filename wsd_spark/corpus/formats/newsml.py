"""The NewsML of the Reuters corpora RCV1 and RCV2: a <newsitem> a file."""

from collections.abc import Iterator

from wsd_spark.corpus import markup, news_xml
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Stream
from wsd_spark.text.dates import parse_date


def recognises(stream: Stream) -> bool:
    return markup.has_start_tag(stream, r"newsitem[\s>]")


def read(stream: Stream) -> Iterator[Document]:
    for number, item in news_xml.parse_documents(stream, "newsitem"):
        yield Document(
            doc_id=item.get("itemid") or str(number),
            date=parse_date(item.get("date"), order="dmy"),
            source=news_xml.attribute(item, ".//dc[@element='dc.source']", "value") or "Reuters",
            language=news_xml.language(item),
            title=news_xml.field(item, "headline", "title"),
            text=news_xml.paragraphs(item.findall("text")),
        )
