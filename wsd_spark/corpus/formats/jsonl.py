"""JSON Lines: an object a line, which includes WikiExtractor's JSON, C4 and Dolma."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.formats.json import DECODER, without_half_pairs
from wsd_spark.corpus.records import to_documents
from wsd_spark.corpus.stream import Stream
from wsd_spark.settings.reading import ReadSettings

_START = re.compile(r'\{\s*"')


def recognises(stream: Stream) -> bool:
    head = stream.text_head
    # Where most lines are objects, the first is a bad one, which `read` will name.
    is_mostly_objects = '\n{"' in head and 2 * head.count('\n{"') >= len(stream.head_lines)
    return bool(_START.match(head)) or (is_mostly_objects and not head.startswith("<"))


def divider(settings: ReadSettings) -> bytes | None:
    return b"\n"


def read(stream: Stream) -> Iterator[Document]:
    return to_documents(stream, _records(stream), unit="line")


def _records(stream: Stream) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in stream.numbered_lines():
        if line and not line.isspace():
            yield number, _parse(stream, number, line.removeprefix("\ufeff"))


def _parse(stream: Stream, number: int, line: str) -> dict[str, Any]:
    if line.lstrip().startswith("["):
        raise stream.error(f"line {number}", "this is a JSON list, which --format json reads")
    try:
        record = without_half_pairs(stream, DECODER.decode(line), line)
    except ValueError as error:
        detail = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise stream.error(f"line {number}", f"not a JSON object on one line ({detail})") from error
    except RecursionError:
        raise stream.error(f"line {number}", "the JSON is nested too deeply") from None
    if not isinstance(record, dict):
        raise stream.error(f"line {number}", "JSON Lines has one object a line, not a bare value")
    return record
