"""Which documents are kept: those with text, within the user's dates, sources and languages."""

from collections import Counter
from collections.abc import Iterable, Iterator

from wsd_spark.corpus.document import Document
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.text.languages import language_code


def select(documents: Iterable[Document], settings: ReadSettings, tally: Counter[str]) -> Iterator[Document]:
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
