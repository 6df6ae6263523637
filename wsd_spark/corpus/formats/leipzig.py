"""The sentences of the Leipzig Corpora Collection: a number, a tab and a sentence on each line."""

import re
from collections.abc import Iterator

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.formats.text import whole_file
from wsd_spark.corpus.stream import Stream

_NUMBERED = re.compile(r"\s*(\d+)\t([^\t]*)\t*")


def recognises(stream: Stream) -> bool:
    """A few lines may lack the number, such as a title."""
    if "\t" not in stream.text_head:
        return False
    numbered = list(filter(None, map(_NUMBERED.fullmatch, stream.head_lines)))
    has_words = any(character.isalpha() for line in numbered for character in line[2])
    return has_words and 3 * len(numbered) >= 2 * len(stream.head_lines)


def read(stream: Stream) -> Iterator[Document]:
    if stream.settings.text_unit == "file":
        yield whole_file(stream, (f"{sentence.text}\n" for sentence in _sentences(stream)))
    else:
        yield from _sentences(stream)


def _sentences(stream: Stream) -> Iterator[Document]:
    for number, line in stream.numbered_lines():
        doc_id, text = match.groups() if (match := _NUMBERED.fullmatch(line)) else (str(number), line)
        yield Document(doc_id, None, None, None, None, text)
