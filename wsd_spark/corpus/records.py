"""What JSON Lines and Parquet share: finding a document's parts among fields of any name."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.formats import wikiextractor
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.text.dates import AmbiguousDateError, parse_date

# The names that are tried, in this order and in any letter case, unless the user gives one.
USUAL_NAMES = {
    "text": ("text", "body", "content", "contents", "article", "raw_content", "maintext", "sentence"),
    "id": ("id", "doc_id", "docid", "docno", "_id", "url"),
    "date": ("date", "published", "published_at", "date_publish", "timestamp", "created", "created_at"),
    "source": ("source", "publisher", "publication"),
    "language": ("language", "lang", "metadata.language", "meta.language"),
    "title": ("title", "headline"),
}
_PATIENCE = 1000  # records that may lack the text, or a field that the user named, before the file is refused
_BLANK_LINE = re.compile(r"\n\s*\n")


@lru_cache(maxsize=256)
def find_fields(names: tuple[str, ...], settings: ReadSettings) -> dict[str, tuple[str, ...]]:
    """For each part of a document, the path to it in records that have these top-level ``names``."""
    spelled = {name.strip().casefold(): name for name in names} | {name: name for name in names}
    fields: dict[str, tuple[str, ...]] = {}
    for part, usual in USUAL_NAMES.items():
        chosen = _chosen_name(settings, part)
        for name in (chosen,) if chosen else usual:
            for first, *inner in ([name], name.split(".")):
                if found := spelled.get(first) or spelled.get(first.casefold()):
                    fields.setdefault(part, (found, *inner))
    return fields


def to_documents(
    stream: Stream, records: Iterable[tuple[int, dict[str, Any]]], *, unit: str
) -> Iterator[Document]:
    """A document for each record. Records come with their number, which counts lines or rows (``unit``)."""
    settings = stream.settings
    unseen = required_parts(settings)
    names: tuple[str, ...] = ()
    fields: dict[str, tuple[str, ...]] = {}
    count = 0
    for count, (number, record) in enumerate(records, 1):
        if tuple(record) != names:
            names = tuple(record)
            fields = find_fields(names, settings)
        parts = _parts(record, fields)
        if unseen:
            unseen -= parts.keys()
            if unseen and count == _PATIENCE:
                break
        try:
            document = _document(stream, number, parts)
        except (AmbiguousDateError, TypeError) as error:
            raise stream.error(f"{unit} {number}", str(error)) from error
        if "curid=" in str(record.get("url")) and document.title:
            article = wikiextractor.article(document.doc_id, record["url"], document.title, document.text)
            document = article._replace(date=document.date)
        yield document
    if unseen and count:
        raise missing_field(stream, min(unseen), names)


def required_parts(settings: ReadSettings) -> set[str]:
    return {"text"} | {part for part in USUAL_NAMES if _chosen_name(settings, part)}


def missing_field(stream: Stream, part: str, names: Iterable[str]) -> InputError:
    chosen = _chosen_name(stream.settings, part)
    problem = f"has no field {chosen!r}" if chosen else f"has no field that is known to hold the {part}"
    return InputError(f"{stream.url} {problem}; give --{part}-field one of: {', '.join(names)[:300]}")


def _chosen_name(settings: ReadSettings, part: str) -> str | None:
    return getattr(settings, f"{part}_field", None)


def _parts(record: dict[str, Any], fields: dict[str, tuple[str, ...]]) -> dict[str, Any]:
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


def _document(stream: Stream, number: int, parts: dict[str, Any]) -> Document:
    date = None
    if (spelled := parts.get("date")) not in (None, ""):
        date = parse_date(spelled, order=stream.settings.date_order)
        if date is None:
            stream.tally["dates that could not be read"] += 1
    return Document(
        _label(parts.get("id")) or str(number),
        date,
        _label(parts.get("source")),
        _label(parts.get("language")),
        _label(parts.get("title")),
        _text(stream, parts.get("text")),
    )


def _label(value: object) -> str | None:
    if isinstance(value, dict):  # as in {"source": {"id": 7, "name": "AP"}}
        value = value.get("name")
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
        value = "\n".join(block.replace("\n", " ") for block in _BLANK_LINE.split(value.strip()))
    return value
