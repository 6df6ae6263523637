"""An open input file, as the readers of the formats see it: bytes, text or lines, a chunk at a time."""

import codecs
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cached_property
from typing import BinaryIO

from wsd_spark.corpus.compression import read_chunks
from wsd_spark.corpus.document import MAX_DOCUMENT_BYTES
from wsd_spark.corpus.inputs import CutOffError
from wsd_spark.errors import InputError
from wsd_spark.settings.reading import ReadSettings

HEAD_BYTES = 8192

_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_decoding_for: ContextVar[Counter[str]] = ContextVar("decoding_for")


def _replace_and_count(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    _decoding_for.get()["undecodable bytes"] += error.end - error.start
    return "\ufffd", error.end


_COUNTING = "wsd_spark.replace_and_count"
codecs.register_error(_COUNTING, _replace_and_count)


class Stream:
    """One pass over a file's decompressed content. ``head`` is its beginning, for telling the format."""

    def __init__(self, file: BinaryIO, url: str, settings: ReadSettings, tally: Counter[str]) -> None:
        self.file = file
        self.url = url
        self.settings = settings
        self.tally = tally
        rest, self.codec = read_chunks(file, url)
        first = b""
        while len(first) < HEAD_BYTES and (chunk := next(rest, b"")):
            first += chunk
        self.head = first[:HEAD_BYTES]
        self.chunks: Iterator[bytes] = itertools.chain([first], rest)
        self.encoding = self._declared_encoding() or settings.encoding
        self._is_in_unended_line = False

    @cached_property
    def is_binary(self) -> bool:
        """A tenth of random bytes are control characters, whereas text has a stray one at most."""
        head = self.head.decode(self.encoding, "replace")
        return len(_CONTROL.findall(head)) > 1 + len(head) // 50 or head.startswith("%PDF-")

    @cached_property
    def text_head(self) -> str:
        """``head`` as text, from its first visible character on. It is empty for a binary file."""
        head = "" if self.is_binary else self.head.decode(self.encoding, "replace")
        return head.replace("\r", "\n").lstrip("\ufeff \t\n")

    def error(self, place: str, problem: str) -> InputError:
        return (CutOffError if self._is_in_unended_line else InputError)(f"{self.url}, {place}: {problem}")

    def cut_off(self, place: str, problem: str) -> InputError:
        return CutOffError(f"{self.url}, {place}: {problem}")

    def decode(self, data: bytes) -> str:
        _decoding_for.set(self.tally)
        return data.decode(self.encoding, _COUNTING)

    def text(self) -> Iterator[str]:
        """The content without a byte order mark, and with every line end made a newline."""
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        decoder = codecs.getincrementaldecoder(encoding)(_COUNTING)
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        has_returns = False  # until then, a pass over the text is saved
        for chunk in itertools.chain(self.chunks, [b""]):
            _decoding_for.set(self.tally)
            try:
                text = decoder.decode(chunk, final=not chunk)
            except UnicodeError as error:
                raise InputError(f"{self.url} is not in {self.encoding}: {error}") from error
            if has_returns := has_returns or "\r" in text:
                text = newlines.decode(text, final=not chunk)
            if text:
                yield text

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Runs of lines without their ends, each run with the number of its first line."""
        number = 1
        unfinished = Pieces(self)
        for text in self.text():
            lines = text.split("\n")
            last = lines.pop()
            if lines:
                unfinished.add(lines[0], "line", number)
                lines[0] = unfinished.take()
                yield number, lines
                number += len(lines)
            unfinished.add(last, "line", number)
        if line := unfinished.take():
            self._is_in_unended_line = True
            yield number, [line]

    def blocks(self) -> Iterator[tuple[int, str]]:
        """What stands between blank lines, each block with the number of its first line."""
        block = Pieces(self, separator="\n")
        start = 0
        for first, lines in itertools.chain(self.lines(), [(0, [""])]):
            for number, line in enumerate(lines, first):
                if line and not line.isspace():
                    start = start or number
                    block.add(line, "line", start)
                elif start:
                    yield start, block.take()
                    start = 0

    def _declared_encoding(self) -> str | None:
        if not (declared := _XML_ENCODING.match(self.head)):
            return None
        name = declared[1].decode()
        try:
            # A declaration that was legible as ASCII cannot be in UTF-16, whatever it says.
            return codecs.lookup(name).name if "<?xml".encode(name) == b"<?xml" else None
        except (LookupError, UnicodeError):
            raise self.error("line 1", f"it declares the unknown encoding {name!r}") from None


class Pieces:
    """A document that is still being read. It is joined once, and refused as soon as it passes the limit."""

    def __init__(self, stream: Stream, *, separator: str = "") -> None:
        self._stream = stream
        self._separator = separator
        self._pieces: list[str] = []
        self._size = 0

    def add(self, piece: str, unit: str, number: int) -> None:
        """Append ``piece`` to the document at that line or other ``unit``."""
        self._size += len(piece) if piece.isascii() else len(piece.encode())
        if self._size > MAX_DOCUMENT_BYTES:
            raise too_large(self._stream, f"{unit} {number}")
        self._pieces.append(piece)

    def take(self) -> str:
        whole = self._separator.join(self._pieces)
        self._pieces.clear()
        self._size = 0
        return whole


def too_large(stream: Stream, place: str) -> InputError:
    return stream.error(place, f"a document is larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes")
