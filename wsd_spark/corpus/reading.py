"""From a file to its documents, in one pass. Memory holds a chunk of the file and its largest document."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import IO, cast, get_args

from wsd_spark.corpus.archives import unpacked
from wsd_spark.corpus.arrivals import DigestingFile
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.file_names import with_name
from wsd_spark.corpus.foreign import note_needless_encoding, refuse_binary, refuse_foreign_file
from wsd_spark.corpus.inputs import open_input, split_selection
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.reading import Format, ReadSettings
from wsd_spark.text.hyphens import join_hyphenated
from wsd_spark.text.languages import language_code

__all__ = ["Document", "divider_of", "documents_of", "format_of", "open_streams", "read_documents"]

_FORMATS = get_args(Format)[1:]


def read_documents(
    url: str, settings: ReadSettings, opener: Opener, tally: Counter[str]
) -> Iterator[Document]:
    """The selected documents of one file or archive, in its order.

    Whatever is skipped or repaired is counted in ``tally``, under reasons that are fit to print. A bad file
    raises InputError, possibly after some of its documents have been yielded. See also `open_input`.
    """
    with open_streams(url, settings, opener, tally) as streams:
        for stream in streams:
            yield from documents_of(stream)


def _raise(error: InputError) -> None:
    raise error


@contextmanager
def open_streams(
    url: str,
    settings: ReadSettings,
    opener: Opener,
    tally: Counter[str],
    on_bad_member: Callable[[InputError], None] = _raise,
    on_digest: Callable[[str], None] | None = None,
) -> Iterator[Iterator[Stream]]:
    """A stream for the file, or for each file in it if it is an archive.

    ``on_digest`` gets the file's digest, once the caller is done without an error.
    """
    selection, name = split_selection(url)
    with open_input(name, opener) as opened:
        file = DigestingFile(opened, url)
        with unpacked(
            Stream(cast(IO[bytes], file), name, settings, tally), selection, on_bad_member
        ) as streams:
            yield streams
        if on_digest:
            on_digest(file.digest())


def documents_of(stream: Stream, known_format: str | None = None) -> Iterator[Document]:
    settings, tally = stream.settings, stream.tally
    if not stream.head:
        tally["empty files"] += 1
        return iter(())
    documents = _module(known_format or format_of(stream)).read(stream)
    if settings.join_hyphenated:  # at the line ends that a format leaves in its text
        documents = (own if own.conllu else own._replace(text=join_hyphenated(own.text)) for own in documents)
    if settings.name_pattern:
        documents = with_name(stream, settings.name_pattern, documents)
    documents = _select(documents, settings, tally)
    return _counting_gaps(documents, settings, tally) if settings.keep_fields else documents


def format_of(stream: Stream) -> str:
    """Raises InputError for a file that no format reads."""
    refuse_foreign_file(stream)
    note_needless_encoding(stream)
    chosen = stream.settings.format
    if chosen == "auto":
        return next(name for name in _FORMATS if _module(name).recognises(stream))
    if chosen not in ("parquet", "wet", "text"):
        refuse_binary(stream)
    return chosen


def divider_of(name: str, settings: ReadSettings) -> bytes | None:
    """In a format that has one, a line feed and what follows it wherever a document is sure to begin."""
    divider: Callable[[ReadSettings], bytes | None] | None = getattr(_module(name), "divider", None)
    return divider(settings) if divider else None


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"wsd_spark.corpus.formats.{name}")


def _counting_gaps(
    documents: Iterable[Document], settings: ReadSettings, tally: Counter[str]
) -> Iterator[Document]:
    names = settings.further_fields
    for document in documents:
        tally.update(
            f"documents with an empty field {name}" for name in names if name not in (document.fields or ())
        )
        yield document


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
