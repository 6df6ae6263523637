"""The record that every reader yields."""

import datetime
from typing import NamedTuple

MAX_DOCUMENT_BYTES = 1 << 30


class Document(NamedTuple):
    """A story, an article or a line of plain text.

    ``text`` is the body without headline or markup. A newline in it ends a context, and nothing else does.
    ``doc_id`` is the source's own id, or else a line or document number; it need not be unique.
    ``conllu`` has the token lines of tagged CoNLL-U, a block for each line of ``text``.
    """

    doc_id: str
    date: datetime.date | None
    source: str | None
    language: str | None
    title: str | None
    text: str
    conllu: str | None = None
