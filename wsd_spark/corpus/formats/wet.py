"""Common Crawl's WET files: WARC records of extracted text, a paragraph a line."""

import re
from collections.abc import Iterator
from typing import Any

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from wsd_spark.corpus.compression import ChunkFile
from wsd_spark.corpus.document import MAX_DOCUMENT_BYTES, Document
from wsd_spark.corpus.stream import Stream, too_large
from wsd_spark.text.dates import parse_date

_HOST = re.compile(r"\w+://([^/:?#]+)")


def recognises(stream: Stream) -> bool:
    return stream.head.startswith((b"WARC/1.", b"WARC/0."))


def read(stream: Stream) -> Iterator[Document]:
    records = WARCIterator(ChunkFile(stream.chunks), no_record_parse=True)
    number = 0
    try:
        for number, record in enumerate(records, 1):
            content = _content(stream, record, f"record {number}")
            records.read_to_end()
            if records.err_count:
                raise stream.error(f"record {number}", "it does not end where its Content-Length says")
            if record.rec_type == "conversion":
                yield _document(record.rec_headers, number, stream.decode(content))
            elif record.rec_type != "warcinfo":
                stream.tally["WARC records that are not extracted text"] += 1
    except ArchiveLoadFailed as error:
        raise stream.error(f"record {number + 1}", "it does not begin with a WARC header") from error


def _content(stream: Stream, record: Any, place: str) -> bytes:
    length = record.rec_headers.get_header("Content-Length", "")
    if not length.isdecimal():
        raise stream.cut_off(place, "it is cut off, or has no Content-Length")
    if record.length > MAX_DOCUMENT_BYTES:
        raise too_large(stream, place)
    content: bytes = record.raw_stream.read()
    if len(content) < record.length:
        raise stream.cut_off(place, f"it is cut off after {len(content):,} of its {record.length:,} bytes")
    return content


def _document(headers: Any, number: int, text: str) -> Document:
    url = headers.get_header("WARC-Target-URI", "")
    host = _HOST.match(url)
    languages = headers.get_header("WARC-Identified-Content-Language", "")  # the main one comes first
    return Document(
        doc_id=url or str(number),
        date=parse_date(headers.get_header("WARC-Date"), order="dmy"),
        source=host[1].lower() if host else None,
        language=languages.partition(",")[0] or None,
        title=None,
        text=text.replace("\r\n", "\n").strip(),
    )
