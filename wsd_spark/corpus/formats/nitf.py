"""The News Industry Text Format, as in the New York Times corpus: a <nitf> a file."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from wsd_spark.corpus import markup, news_xml
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Stream
from wsd_spark.text.dates import parse_date


def recognises(stream: Stream) -> bool:
    return markup.has_start_tag(stream, r"nitf[\s>]")


def read(stream: Stream) -> Iterator[Document]:
    for number, story in news_xml.parse_documents(stream, "nitf"):
        # The blocks beside the full text, such as the lead paragraph, repeat parts of it.
        body = story.findall("body/body.content/block[@class='full_text']") or story.findall(
            "body/body.content"
        )
        yield Document(
            doc_id=news_xml.attribute(story, ".//doc-id", "id-string") or str(number),
            date=parse_date(_date(story), order="mdy"),
            source=news_xml.attribute(story, ".//pubdata", "name")
            or news_xml.attribute(story, ".//doc.copyright", "holder"),
            language=news_xml.language(story) or story.get("baselang"),
            title=news_xml.field(story, ".//hl1", "head/title"),
            text=news_xml.paragraphs(body),
        )


def _date(story: Element) -> str:
    parts = (f".//meta[@name='publication_{part}']" for part in ("year", "month", "day_of_month"))
    return (
        news_xml.attribute(story, ".//pubdata", "date.publication")
        or news_xml.attribute(story, ".//date.issue", "norm")
        or "-".join(news_xml.attribute(story, part, "content") or "" for part in parts)
    )
