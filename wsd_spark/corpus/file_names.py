"""What a file's name says about its documents, by the groups of --name-pattern."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from wsd_spark.corpus.document import Document
from wsd_spark.corpus.records import find_date
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError
from wsd_spark.text.dates import AmbiguousDateError

UNMATCHED = "files whose names do not match --name-pattern"

_PARTS = {"id": "doc_id", "doc_id": "doc_id", "source": "source", "language": "language", "title": "title"}


def with_name(stream: Stream, pattern: str, documents: Iterable[Document]) -> Iterator[Document]:
    """What the name says replaces what a document says, except that a document keeps a date of its own."""
    groups = _groups(stream, pattern)
    parts: dict[str, Any] = {_PARTS[name]: value for name, value in groups.items() if name in _PARTS}
    further = stream.settings.further_fields
    fields = {name: groups[name.casefold()] for name in further if name.casefold() in groups}
    try:
        dated = find_date(stream, groups)
    except AmbiguousDateError as error:
        raise InputError(f"{stream.url}: {error}") from error
    with_date = parts | {"date": dated.day, "date_precision": dated.precision} if dated else parts
    for document in documents:
        own = document.fields
        yield document._replace(
            **parts if document.date else with_date, fields={**own, **fields} if own else fields
        )


def _groups(stream: Stream, pattern: str) -> dict[str, str]:
    """A pattern with a slash is also tried with ever more of the file's folders."""
    steps = stream.url.split("/")
    for n_steps in range(1, len(steps) + 1 if "/" in pattern else 2):
        if match := re.search(pattern, "/".join(steps[-n_steps:])):
            return {name.casefold(): value.strip() for name, value in match.groupdict().items() if value}
    stream.note(UNMATCHED, f"such as {steps[-1]}")
    return {}
