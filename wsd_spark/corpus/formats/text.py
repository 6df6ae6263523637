"""Plain text. A document is a line or a paragraph, which is named by its line number, or the whole file."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress, count, repeat

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.foreign import note_doubts, refuse_foreign_text
from wsd_spark.corpus.stream import Pieces, Stream
from wsd_spark.corpus.wrapping import joined_lines, rejoined
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.text.hyphens import is_hyphenated

_as_document = partial(tuple.__new__, Document)  # Document._make, without a call of Python for each line


def recognises(stream: Stream) -> bool:
    """It is tried last, so what is not plain text either is refused here."""
    refuse_foreign_text(stream)
    note_doubts(stream)
    return True


def divider(settings: ReadSettings) -> bytes | None:
    return (
        b"\n"
        if settings.text_unit == "line" and not (settings.paragraphs or settings.join_hyphenated)
        else None
    )


def read(stream: Stream) -> Iterator[Document]:
    if not (stream.settings.join_hyphenated or stream.n_before) and is_hyphenated(
        "\n".join(stream.head_lines)
    ):
        stream.note("text files with words divided at the ends of lines", "--join-hyphenated joins them")
    if stream.settings.text_unit == "file":
        by_paragraph = stream.settings.paragraphs
        yield whole_file(
            stream, (f"{p.text}\n" for p in _paragraphs(stream)) if by_paragraph else stream.text()
        )
    else:
        yield from _paragraphs(stream) if stream.settings.paragraphs else _lines(stream)


def whole_file(stream: Stream, pieces: Iterable[str]) -> Document:
    text = Pieces(stream)
    for piece in pieces:
        text.add(piece, "line", 1)
    return Document(stream.name.stem, None, None, None, None, text.take().strip())


def _paragraphs(stream: Stream) -> Iterator[Document]:
    for number, block in stream.blocks():
        yield Document(
            str(number), None, None, None, None, rejoined(block, stream.settings).replace("\n", " ")
        )


def _lines(stream: Stream) -> Iterator[Document]:
    unknown = repeat(None)
    defaults = [repeat(default) for default in Document._field_defaults.values()]
    runs = stream.lines()
    if stream.settings.join_hyphenated:
        runs = ((number, [line]) for number, line in joined_lines(stream.numbered_lines()))
    for first, lines in runs:
        has_text = [line != "" and not line.isspace() for line in lines]
        if empty := has_text.count(False):
            stream.tally["empty lines"] += empty
        rows = zip(map(str, count(first)), unknown, unknown, unknown, unknown, lines, *defaults, strict=False)
        yield from map(_as_document, compress(rows, has_text))
