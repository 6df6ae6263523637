"""JSON Lines: an object a line, which includes WikiExtractor's JSON, C4 and Dolma."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.records import to_documents
from wsd_spark.corpus.stream import Stream

_START = re.compile(r'(?:\[\s*)?\{\s*"')
_DECODER = json.JSONDecoder(strict=False)  # lets a raw tab pass
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def recognises(stream: Stream) -> bool:
    head = stream.text_head
    # Where most lines are objects, the first is a bad one, which `read` will name.
    n_objects, n_lines = head.count('\n{"'), len([line for line in head.split("\n") if line])
    return bool(_START.match(head)) or (2 * n_objects >= max(n_lines, 1) and not head.startswith("<"))


def read(stream: Stream) -> Iterator[Document]:
    return to_documents(stream, _records(stream), unit="line")


def _records(stream: Stream) -> Iterator[tuple[int, dict[str, Any]]]:
    for first, lines in stream.lines():
        for number, line in enumerate(lines, first):
            if line and not line.isspace():
                yield number, _parse(stream, number, line.removeprefix("\ufeff"))


def _parse(stream: Stream, number: int, line: str) -> dict[str, Any]:
    if line.lstrip().startswith("["):
        raise stream.error(f"line {number}", "this is a JSON list; `jq -c '.[]'` gives one object a line")
    try:
        record = _DECODER.decode(line)
        if _SURROGATE_ESCAPE.search(line):
            # JSON can spell half of a surrogate pair, as when an emoji was cut in two; UTF-8 cannot.
            mended, halves = _SURROGATE.subn("\ufffd", json.dumps(record, ensure_ascii=False))
            if halves:
                stream.tally["broken surrogate pairs"] += halves
                record = _DECODER.decode(mended)
    except ValueError as error:
        detail = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise stream.error(f"line {number}", f"not a JSON object on one line ({detail})") from error
    except RecursionError:
        raise stream.error(f"line {number}", "the JSON is nested too deeply") from None
    if not isinstance(record, dict):
        raise stream.error(f"line {number}", "JSON Lines has one object a line, not a bare value")
    return record
