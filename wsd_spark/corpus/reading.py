"""From a file to its documents, in one pass. Memory holds a chunk of the file and its largest document."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module
from types import ModuleType
from typing import get_args

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.inputs import open_input
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.reading import Format, ReadSettings
from wsd_spark.text.languages import language_code

__all__ = ["Document", "read_documents"]


def read_documents(
    url: str, settings: ReadSettings, opener: Opener, tally: Counter[str]
) -> Iterator[Document]:
    """The selected documents of one file, in its order.

    Whatever is skipped or repaired is counted in ``tally``, under reasons that are fit to print. A bad file
    raises InputError, possibly after some of its documents have been yielded. See also `open_input`.
    """
    with open_input(url, opener) as file:
        stream = Stream(file, url, settings, tally)
        if stream.head:
            yield from _select(_format_of(stream).read(stream), settings, tally)
        else:
            tally["empty files"] += 1


def _format_of(stream: Stream) -> ModuleType:
    chosen = stream.settings.format
    for name in get_args(Format)[1:] if chosen == "auto" else [chosen]:
        module = import_module(f"wsd_spark.corpus.formats.{name}")
        if name == chosen or module.recognises(stream):
            return module
    if stream.is_binary:
        raise InputError(
            f"{stream.url} is not {stream.encoding} text. Unpack it if it is a tar or zip archive; "
            "give --encoding if it is text in another encoding, such as utf-16"
        )
    raise InputError(
        f"{stream.url} begins with markup of no known format ({stream.text_head[:40]!r}); "
        "name its format with --format, or read it as it is with --format text"
    )


def _select(documents: Iterable[Document], settings: ReadSettings, tally: Counter[str]) -> Iterator[Document]:
    """The documents to keep. Each of the others is counted in ``tally`` under one reason."""
    selective = bool(settings.since or settings.until or settings.sources or settings.languages)
    for document in documents:
        if selective and (reason := _objection(document, settings)):
            tally[reason] += 1
        elif not document.text or document.text.isspace():
            tally["documents without text"] += 1
        else:
            yield document


def _objection(document: Document, settings: ReadSettings) -> str | None:
    if settings.since or settings.until:
        if document.date is None:
            return "documents without a date"
        if not (settings.since or document.date) <= document.date <= (settings.until or document.date):
            return "documents outside the dates"
    if settings.sources:
        if document.source is None:
            return "documents without a source"
        # Gigaword's own name for a source includes the language: apw_eng.
        names = {document.source.casefold(), f"{document.source}_{document.language}".casefold()}
        if names.isdisjoint(settings.sources):
            return "documents from other sources"
    languages = map(language_code, settings.languages)
    if settings.languages and document.language and language_code(document.language) not in languages:
        return "documents in other languages"
    return None
