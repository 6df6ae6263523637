"""Plain text: each line, or each paragraph between blank lines, is a document named by its line number."""

from collections.abc import Iterator
from itertools import compress, count, repeat

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.stream import Stream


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
