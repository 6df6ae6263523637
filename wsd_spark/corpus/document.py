"""The record that every reader yields."""

import datetime
from collections.abc import Mapping
from typing import NamedTuple

from wsd_spark.text.dates import Precision

MAX_DOCUMENT_BYTES = 1 << 30


class Document(NamedTuple):
    """A story, an article or a line of plain text.

    ``text`` is the body without headline or markup. A newline in it ends a context, and nothing else does.
    ``doc_id`` is the source's own id, or else a line or document number; it need not be unique.
    ``conllu`` has the token lines of tagged input, a block for each line of ``text``.
    A ``date`` whose precision is a month or a year is its first day.
    ``fields`` are the further ones that the user asked to keep.
    """

    doc_id: str
    date: datetime.date | None
    source: str | None
    language: str | None
    title: str | None
    text: str
    conllu: str | None = None
    date_precision: Precision = "day"
    fields: Mapping[str, str] | None = None
