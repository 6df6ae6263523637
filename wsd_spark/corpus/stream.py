"""An open input file, as the readers of the formats see it: bytes, text or lines, a chunk at a time."""

import codecs
import io
import itertools
import posixpath
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from wsd_spark.corpus.compression import CHUNK_BYTES, read_chunks
from wsd_spark.corpus.document import MAX_DOCUMENT_BYTES
from wsd_spark.corpus.inputs import CutOffError
from wsd_spark.errors import InputError
from wsd_spark.files import split_chain
from wsd_spark.settings.reading import ReadSettings

HEAD_BYTES = 8192

_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_CONTROL = bytes([*range(0x00, 0x09), *range(0x0E, 0x1A)])
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zstd?)\Z", re.IGNORECASE)
UNDECODABLE = "undecodable bytes"
_SURELY_MISREAD = 1000  # undecodable bytes, after which the rest of a file is not waited for
_decoding_for: ContextVar[Counter[str]] = ContextVar("decoding_for")


def _replace_and_count(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    _decoding_for.get()[UNDECODABLE] += error.end - error.start
    return "\ufffd", error.end


_COUNTING = "wsd_spark.replace_and_count"
codecs.register_error(_COUNTING, _replace_and_count)


class Section(NamedTuple):
    """A range of a file's bytes, or of its row groups, that holds whole documents."""

    start: int
    end: int
    n_before: int  # lines, rows or marked documents
    first_key: int  # above the keys that earlier sections can need


class Stream:
    """One pass over a file's decompressed content. ``head`` is its beginning, for telling the format.

    The ``url`` of a file in an ``archive`` is that of the archive, as if it were a folder, and then its name.
    """

    def __init__(
        self,
        file: IO[bytes],
        url: str,
        settings: ReadSettings,
        tally: Counter[str],
        archive: "Stream | None" = None,
    ) -> None:
        self._file = file
        self.archive = archive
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
        self.section: Section | None = None
        self._is_in_unended_line = False

    def keep_to(self, section: Section) -> None:
        """Read only this section of an uncompressed file. ``head`` stays the file's."""

        def chunks() -> Iterator[bytes]:
            self._file.seek(section.start)
            while chunk := self._file.read(min(CHUNK_BYTES, section.end - self._file.tell())):
                yield chunk

        self.section, self.chunks = section, chunks()

    @property
    def n_before(self) -> int:
        return self.section.n_before if self.section else 0

    @cached_property
    def name(self) -> PurePosixPath:
        """The file's own name, without the ending of its compression."""
        return PurePosixPath(_COMPRESSED.sub("", split_chain(self.url)[0].rpartition("/")[2]))

    @cached_property
    def ending(self) -> str:
        """The suffix of `name` in small letters. Every file is asked for it, and a path is slow to make."""
        return posixpath.splitext(_COMPRESSED.sub("", split_chain(self.url)[0]))[1].lower()

    @cached_property
    def is_binary(self) -> bool:
        """A tenth of random bytes are control characters, whereas text has a stray one at most."""
        head = self._decoded_head.encode(errors="replace")
        return len(head) - len(head.translate(None, _CONTROL)) > 1 + len(self._decoded_head) // 50

    @cached_property
    def text_head(self) -> str:
        """``head`` as text, from its first visible character on. It is empty for a binary file."""
        return "" if self.is_binary else self._decoded_head.replace("\r", "\n").lstrip("\ufeff \t\n")

    @cached_property
    def head_lines(self) -> list[str]:
        """The whole lines of ``head`` that are not blank, or else the start of the first one."""
        head = "" if self.is_binary else self._decoded_head.lstrip("\ufeff").replace("\r", "\n")
        lines = list(filter(str.strip, head.split("\n")))
        return lines[:-1] or lines if len(self.head) == HEAD_BYTES else lines

    @cached_property
    def _decoded_head(self) -> str:
        return self.head.decode(self.encoding, "replace")

    def note(self, reason: str, detail: str) -> None:
        """Count something in the tally. Of the details, such as an example, the first is kept."""
        start = f"{reason}: "
        self.tally[next((known for known in self.tally if known.startswith(start)), start + detail)] += 1

    def error(self, place: str, problem: str) -> InputError:
        return (CutOffError if self._is_in_unended_line else InputError)(f"{self.url}, {place}: {problem}")

    def cut_off(self, place: str, problem: str) -> InputError:
        return CutOffError(f"{self.url}, {place}: {problem}")

    def decode(self, data: bytes) -> str:
        _decoding_for.set(self.tally)
        return data.decode(self.encoding, _COUNTING)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The content for a format that is read from its end. What cannot seek is copied to the disk."""
        if not self.codec and not self.archive:
            yield self._file
            return
        with tempfile.TemporaryFile() as copy:
            copy.writelines(self.chunks)
            yield copy

    def text(self, *, forgiving: bool = False) -> Iterator[str]:
        """The content without a byte order mark, and with every line end made a newline.

        Unless ``forgiving``, a file is refused if its undecodable bytes are too many to be strays.
        """
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        decoder = codecs.getincrementaldecoder(encoding)(_COUNTING)
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        has_returns = False  # until then, a pass over the text is saved
        faults: Counter[str] = Counter()
        n_bytes = n_characters = 0
        example = ""
        for chunk in itertools.chain(self.chunks, [b""]):
            _decoding_for.set(faults if chunk else self.tally)  # half a character at the end is a cut
            try:
                text = decoder.decode(chunk, final=not chunk)
            except UnicodeError as error:
                raise InputError(f"{self.url} is not in {self.encoding}: {error}") from error
            n_bytes, n_characters = n_bytes + len(chunk), n_characters + len(text)
            if (n_faults := faults[UNDECODABLE]) and not forgiving:
                example = example or _around_fault(text)
                is_due = not chunk or n_faults > _SURELY_MISREAD
                if is_due and n_faults > _possible_strays(n_bytes, n_characters):
                    raise InputError(
                        f"{self.url} is not in {self.encoding}, as {example!r} shows; name its encoding with "
                        "--encoding, such as cp1252 for Western text from Windows or Excel"
                    )
            if has_returns := has_returns or "\r" in text:
                text = newlines.decode(text, final=not chunk)
            if text:
                yield text
        self.tally.update(faults)

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Runs of lines without their ends, each run with the number of its first line."""
        number = self.n_before + 1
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

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        return itertools.chain.from_iterable(enumerate(lines, first) for first, lines in self.lines())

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


def _possible_strays(n_bytes: int, n_characters: int) -> int:
    """How many bytes may fail to decode in a file that does have the encoding.

    Characters of several bytes speak for the encoding, since text in another has few by chance.
    """
    evidence = n_bytes - n_characters
    return (n_bytes >= 100 or evidence > 0) + n_bytes // 100_000 + evidence // 10


def _around_fault(text: str) -> str:
    place = text.find("\ufffd")
    return " ".join(text[max(place - 15, 0) : place + 15].split())


def too_large(stream: Stream, place: str) -> InputError:
    return stream.error(place, f"a document is larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes")
