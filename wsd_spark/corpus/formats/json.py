"""JSON that is not a record a line: a list of records, or indented records. A list is read item by item."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wsd_spark.corpus.document import MAX_DOCUMENT_BYTES, Document
from wsd_spark.corpus.records import find_fields, to_documents
from wsd_spark.corpus.stream import Stream, too_large

DECODER = json.JSONDecoder(strict=False)  # lets a raw tab pass

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_LIST = re.compile(rf'\[\s*(?:\{{\s*"|{_STRING}\s*,\s*")')
_INDENTED = re.compile(r'\{\s*\n\s*"|\{\s*".*[,{\[][ \t]*\n')
_VISIBLE = re.compile(r"[^\s\ufeff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_LITERAL = 32  # an error this near to the end of what has been read may be for want of more


def recognises(stream: Stream) -> bool:
    head = stream.text_head
    if not head.startswith(("[", "{")):
        return False
    is_named_so = stream.ending == ".json" and (head[0] == "[" or len(stream.head_lines) == 1)
    return is_named_so or bool(_LIST.match(head) or _INDENTED.match(head))


def read(stream: Stream) -> Iterator[Document]:
    return to_documents(stream, enumerate(_records(stream), 1), unit="record")


def without_half_pairs(stream: Stream, value: Any, spelling: str) -> Any:
    """JSON can spell half of a surrogate pair, as when an emoji was cut in two; UTF-8 cannot."""
    if _SURROGATE_ESCAPE.search(spelling):
        mended, halves = _SURROGATE.subn("\ufffd", json.dumps(value, ensure_ascii=False))
        if halves:
            stream.tally["broken surrogate pairs"] += halves
            return DECODER.decode(mended)
    return value


def _records(stream: Stream) -> Iterator[dict[str, Any]]:
    scanner = _Scanner(stream)
    while scanner.peek():
        for item in scanner.items() if scanner.skip("[") else _unwrapped(stream, scanner.value()):
            if isinstance(item, str):
                yield {"text": item}
            elif isinstance(item, dict):
                yield item
            else:
                raise stream.error(scanner.place(), f"a record is an object or a text, not {item!r:.40}")


def _unwrapped(stream: Stream, value: Any) -> list[Any]:
    """The records in a value, which is mostly one itself."""
    if not isinstance(value, dict):
        return [value]
    text = find_fields(tuple(value), stream.settings).get("text")
    are_objects = bool(value) and all(isinstance(item, dict) for item in value.values())
    if text and are_objects and len(text) == 1:  # pandas: {"text": {"0": "...", "1": "..."}, "date": {...}}
        return [{name: column.get(row) for name, column in value.items()} for row in value[text[0]]]
    if text:
        return [value]
    if are_objects:  # {"d1": {"text": "..."}, "d2": {...}}
        return [{"id": key} | record for key, record in value.items()]
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    return lists[0] if len(lists) == 1 else [value]  # {"count": 2, "articles": [{...}, {...}]}


class _Scanner:
    """Takes values from the front of a stream's text, of which it holds little more than one."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._chunks = stream.text()
        self._text = ""
        self._position = 0
        self._first_line = 1

    def place(self, position: int | None = None) -> str:
        n_lines = self._text.count("\n", 0, self._position if position is None else position)
        return f"line {self._first_line + n_lines}"

    def peek(self) -> str:
        """The next visible character; none at the end."""
        while not (visible := _VISIBLE.search(self._text, self._position)):
            self._position = len(self._text)
            if not self._read_on():
                return ""
        self._position = visible.start()
        return visible[0]

    def skip(self, sign: str) -> bool:
        is_next = self.peek() == sign
        self._position += is_next
        return is_next

    def items(self) -> Iterator[Any]:
        """Those of the list that has just been opened."""
        while not self.skip("]"):
            yield self.value()
            if not self.skip(",") and self.peek() not in "]":
                raise self._stream.error(self.place(), "bad JSON (a comma or ] is missing)")

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                is_at_end = error.pos > len(self._text) - _LONGEST_LITERAL or "Unterminated" in error.msg
                place = self.place(error.pos)
                if not is_at_end:
                    raise self._stream.error(place, f"bad JSON ({error.msg})") from error
                if not self._read_on():
                    raise self._stream.cut_off(place, f"the JSON is cut off or bad ({error.msg})") from error
            except (RecursionError, ValueError) as error:
                raise self._stream.error(self.place(), f"the JSON is past a limit ({error})") from None
            else:
                spelling, self._position = self._text[self._position : end], end
                return without_half_pairs(self._stream, value, spelling)

    def _read_on(self) -> bool:
        """Doubles what is held, so that a long value is tried only a few times."""
        held = self._text[self._position :]
        if len(held) > MAX_DOCUMENT_BYTES:
            raise too_large(self._stream, self.place())
        more, size = [], 0
        while size <= len(held) and (chunk := next(self._chunks, "")):
            more.append(chunk)
            size += len(chunk)
        self._first_line += self._text.count("\n", 0, self._position)
        self._text, self._position = "".join([held, *more]), 0
        return bool(more)
