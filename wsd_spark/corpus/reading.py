"""From a file to its documents, in one pass. Memory holds a chunk of the file and its largest document."""

from collections import Counter
from collections.abc import Iterator
from importlib import import_module

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.recognition import recognise
from wsd_spark.corpus.selection import select
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings

__all__ = ["Document", "read_documents"]


def read_documents(
    url: str, settings: ReadSettings, opener: Opener, tally: Counter[str]
) -> Iterator[Document]:
    """The selected documents of one file, in its order.

    Whatever is skipped or repaired is counted in ``tally``, under reasons that are fit to print. A bad file
    raises InputError, possibly after some of its documents have been yielded.
    """
    fs, path = opener.locate(url)
    try:
        with fs.open(path, "rb") as file:
            stream = Stream(file, url, settings, tally)
            if not stream.head:
                tally["empty files"] += 1
                return
            name = recognise(stream) if settings.format == "auto" else settings.format
            reader = import_module(f"wsd_spark.corpus.formats.{name}")
            yield from select(reader.read(stream), settings, tally)
    except OSError as error:
        raise InputError(f"cannot read {url}: {error.strerror or repr(error)}") from error
