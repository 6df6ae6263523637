"""What JSON, tables and tags' attributes share: finding a document's parts among fields of any name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.formats import wikiextractor
from wsd_spark.corpus.markup import HTML_TAG
from wsd_spark.corpus.stream import Stream
from wsd_spark.corpus.wrapping import rejoined
from wsd_spark.errors import InputError
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.text.dates import AmbiguousDateError, Dated, read_date

# The names that are tried, in this order and in any letter case, unless the user gives one.
USUAL_NAMES = {
    "text": (
        *("text", "body", "content", "contents", "article", "raw_content", "maintext", "sentence"),
        *("full_text", "fulltext"),
    ),
    "id": ("id", "doc_id", "docid", "docno", "_id", "url"),
    "date": (
        *("date", "published", "published_at", "date_publish", "timestamp", "created", "created_at"),
        *("created_utc", "publishedat", "pub_date", "pubdate", "publication_date", "datum"),
    ),
    "year": ("year",),
    "month": ("month",),
    "day": ("day",),
    "source": ("source", "publisher", "publication"),
    "language": ("language", "lang", "metadata.language", "meta.language"),
    "title": ("title", "headline"),
}
_PATIENCE = 1000  # records that may lack the text, or a field that the user named, before the file is refused
_BLANK_LINE = re.compile(r"\n\s*\n")
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"

_Fields = dict[str, tuple[str, ...]]


def plain_name(name: str) -> str:
    """The same for "Full Text" and "full_text"."""
    return "_".join(name.casefold().split())


@lru_cache(maxsize=256)
def find_fields(names: tuple[str, ...], settings: ReadSettings) -> _Fields:
    """For each part of a document and each kept field, the path to it in records that have ``names``."""
    spelled = {plain_name(name): name for name in names} | {name: name for name in names}
    fields: _Fields = {}
    for part, usual in (USUAL_NAMES | {name: (name,) for name in settings.further_fields}).items():
        chosen = _chosen_name(settings, part)
        for name in (chosen,) if chosen else usual:
            for first, *inner in ([name], name.split(".")):
                if found := spelled.get(first) or spelled.get(plain_name(first)):
                    fields.setdefault(part, (found, *inner))
    return fields


def find_columns(stream: Stream, names: Iterable[str]) -> set[str]:
    """The columns of a table that documents are read from. One that is needed and missing is an error."""
    partitions, settings = _partitions(stream), stream.settings
    known = (*partitions, *names)
    fields = find_fields(known, settings)
    if missing := required_parts(settings) - fields.keys():
        raise missing_field(stream, min(missing), known)
    for name in set(settings.keep_fields).intersection(settings.further_fields) - fields.keys():
        raise InputError(f"{stream.url} has no column {name!r}; give --keep-fields some of: {_list(known)}")
    return {path[0] for path in fields.values()}.intersection(known[len(partitions) :])


def to_documents(
    stream: Stream, records: Iterable[tuple[int, dict[str, Any]]], *, unit: str
) -> Iterator[Document]:
    """A document for each record. Records come with their number, which counts lines or rows (``unit``)."""
    settings, partitions = stream.settings, _partitions(stream)
    unseen, kept = required_parts(settings), settings.further_fields
    names: tuple[str, ...] = ()
    fields: _Fields = {}
    count = 0
    for count, (number, own) in enumerate(records, 1):
        record = partitions | own if partitions else own
        if tuple(record) != names:
            names = tuple(record)
            fields = find_fields(names, settings)
        parts = _parts(record, fields)
        if unseen:
            unseen -= parts.keys()
            if unseen and count == _PATIENCE:
                break
        try:
            document = _document(stream, str(number), parts, _text(stream, parts.get("text")), kept)
        except (AmbiguousDateError, TypeError) as error:
            raise stream.error(f"{unit} {number}", str(error)) from error
        if "curid=" in str(record.get("url")) and document.title:
            article = wikiextractor.article(document.doc_id, record["url"], document.title, document.text)
            document = document._replace(
                source=article.source, language=article.language, title=article.title, text=article.text
            )
        elif "<" in document.text and (tag := HTML_TAG.search(document.text)):
            stream.note("documents with HTML tags, which count as words", f"such as {tag[0]:.40}")
        yield document
    if unseen and count:
        raise missing_field(stream, min(unseen), names)


def described(stream: Stream, attributes: Mapping[str, Any], text: str, *, doc_id: str) -> Document:
    """The document with this text, of which ``attributes`` may give the other parts, even another id."""
    parts = _parts(attributes, find_fields(tuple(attributes), stream.settings))
    try:
        return _document(stream, doc_id, parts, text, stream.settings.further_fields)
    except AmbiguousDateError as error:
        raise stream.error(f"document {doc_id}", str(error)) from error


def find_date(stream: Stream, parts: Mapping[str, Any]) -> Dated | None:
    """From a ``date``, or else from a ``year``, ``month`` and ``day``. One that is unreadable is counted."""
    settings, form = stream.settings, stream.settings.date_format
    if (spelled := parts.get("date")) in (None, "") or spelled != spelled:
        if not (year := _label(parts.get("year"))):
            return None
        spelled, form = (
            " ".join(filter(None, [year, *(_label(parts.get(p)) for p in ("month", "day"))])),
            None,
        )
    language = parts.get("language")
    languages = (language,) if language and isinstance(language, str) else settings.languages
    dated = read_date(spelled, order=settings.date_order, form=form, languages=languages)
    if not dated:
        stream.note("dates that could not be read", f"such as {str(spelled)[:40]!r}, see --date-format")
    return dated


def required_parts(settings: ReadSettings) -> set[str]:
    return {"text"} | {part for part in USUAL_NAMES if _chosen_name(settings, part)}


def missing_field(stream: Stream, part: str, names: Iterable[str]) -> InputError:
    chosen = _chosen_name(stream.settings, part)
    problem = f"has no field {chosen!r}" if chosen else f"has no field that is known to hold the {part}"
    return InputError(f"{stream.url} {problem}; give --{part}-field one of: {_list(names)}")


def _list(names: Iterable[str]) -> str:
    return ", ".join(filter(None, names))[:300]


def _chosen_name(settings: ReadSettings, part: str) -> str | None:
    return getattr(settings, f"{part}_field", None)


def _partitions(stream: Stream) -> dict[str, Any]:
    """The columns that Spark and Hive leave in the folders above a file: date=2024-01-31/."""
    columns: dict[str, Any] = {}
    for folder in reversed(stream.url.split("/")[:-1]):
        name, equals, value = folder.partition("=")
        if not equals:
            break
        columns[unquote(name)] = None if value == _NULL_PARTITION else unquote(value)
    return columns


def _parts(record: Mapping[str, Any], fields: _Fields) -> dict[str, Any]:
    parts = {}
    for part, path in fields.items():
        value: Any = record
        for name in path:
            if not isinstance(value, dict) or name not in value:
                break
            value = value[name]
        else:
            parts[part] = value
    return parts


def _document(
    stream: Stream, doc_id: str, parts: dict[str, Any], text: str, kept: tuple[str, ...]
) -> Document:
    date, precision = find_date(stream, parts) or (None, "day")
    return Document(
        _label(parts.get("id")) or doc_id,
        date,
        _label(parts.get("source")),
        _label(parts.get("language")),
        _label(parts.get("title")),
        text,
        None,
        precision,
        {name: value for name in kept if (value := _label(parts.get(name)))} if kept else None,
    )


def _label(value: object) -> str | None:
    if isinstance(value, dict):  # as in {"source": {"id": 7, "name": "AP"}}
        value = value.get("name")
    elif isinstance(value, list):
        value = ", ".join(filter(None, map(_label, value)))
    elif isinstance(value, float) and value.is_integer():  # pandas makes floats of a column with gaps
        value = int(value)
    return None if value is None or value != value else str(value).strip() or None


def _text(stream: Stream, value: object) -> str:
    if value is None or value != value:  # pandas writes a missing text as NaN
        return ""
    if isinstance(value, bytes):
        value = stream.decode(value)
    elif isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        value = ("\n\n" if stream.settings.paragraphs else "\n").join(value)
    if not isinstance(value, str):
        raise TypeError(f"the text field holds {str(value)[:40]}, not text; choose another with --text-field")
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    if stream.settings.paragraphs:
        value = rejoined(value, stream.settings)
        value = "\n".join(block.replace("\n", " ") for block in _BLANK_LINE.split(value.strip()))
    return value
