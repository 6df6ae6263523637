"""Plain text: each line, or each paragraph between blank lines, is a document named by its line number."""

import re
from collections.abc import Iterator
from itertools import compress, count, repeat

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Stream

_MARKUP = re.compile(r"<(?:\?xml|!DOCTYPE|html|mediawiki|TEI|corpus|lexelt|DOC)\b", re.IGNORECASE)


def recognises(stream: Stream) -> bool:
    """Any text but markup, whose tags would be counted as words."""
    return not stream.is_binary and not _MARKUP.match(stream.text_head)


def read(stream: Stream) -> Iterator[Document]:
    if stream.settings.paragraphs:
        for number, block in stream.blocks():
            yield Document(str(number), None, None, None, None, block.replace("\n", " "))
        return
    unknown = repeat(None)
    for first, lines in stream.lines():
        has_text = [line != "" and not line.isspace() for line in lines]
        if empty := has_text.count(False):
            stream.tally["empty lines"] += empty
        rows = zip(map(str, count(first)), unknown, unknown, unknown, unknown, lines, unknown, strict=False)
        yield from map(Document._make, compress(rows, has_text))
