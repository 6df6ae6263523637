"""Concordances and tables of chosen words. Where an answer is empty, these say why."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import pyarrow as pa

from wsd_spark.concordance.stage import Concordance
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.engine.starting import engine_for
from wsd_spark.errors import InputError
from wsd_spark.senses.stored import tagged_texts
from wsd_spark.settings.given import Given
from wsd_spark.settings.running import SetChoice, SparkSettings
from wsd_spark.settings.viewing import ConcordanceSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import reasons
from wsd_spark.tables.reading import WORD_COLUMNS, read_rows
from wsd_spark.tables.words import searched_set, spellings

logger = logging.getLogger(__name__)

_WORDS_EXPLAINED = 10
_QUICK_WITHOUT_INDEX = 10_000_000  # words


class Answer(NamedTuple):
    """``lines`` are read as they are asked for."""

    total: int
    per_million: float
    lines: Iterator[pa.Table]
    notes: list[str]


@contextmanager
def concordance(store: Snapshot, typed: str, given: Given, *, lines: int | None = None) -> Iterator[Answer]:
    """In this process, unless ``given`` names a master. ``lines`` holds unless it limits them itself."""
    settings = given.get(ConcordanceSettings)
    if settings.lines is None and settings.sample is None:
        settings = settings.model_copy(update={"lines": lines})
    count_set = given.get(SetChoice).set if "set" in given else searched_set(store)
    with engine_for(given.get(SparkSettings), needs_spark=False)(None, None) as engine:
        found = Concordance.find(engine, store, typed, count_set, settings)
        notes = list(_notes(store, typed, count_set, settings, found))
        yield Answer(found.total, found.per_million, found.lines(engine), notes)


def rows_about(
    store: Snapshot, table: str, count_set: str, typed: Sequence[str], *, may_be_empty: bool = False
) -> Iterator[pa.Table]:
    """A table, or its rows about some words. A word without rows gets a note, and none at all an error."""
    spelt = dict(zip(spellings(store, typed, count_set), typed, strict=True))
    lacking = dict.fromkeys(spelt)
    if table != "concordance" or tagged_texts(store):
        for rows in read_rows(store, table, count_set, list(spelt)):
            for column in set(WORD_COLUMNS).intersection(rows.column_names if lacking else ()):
                for word in rows[column].unique().to_pylist():
                    lacking.pop(word, None)
            if table == "phrases" and rows:
                lacking.clear()
            yield rows
    n_answered = len(spelt) - len(lacking)
    for word in [word for word in lacking if word and table == "concordance"]:
        engine = InProcessEngine()
        found = Concordance.find(engine, store, word, count_set, ConcordanceSettings())
        yield from found.lines(engine)
        if found.total:
            logger.warning("note: %s", reasons.why_untagged(store, word))
            n_answered += 1
            del lacking[word]
    notes = [
        reasons.why_no_rows(store, spelt[word], word, table, count_set)
        for word in [*lacking][:_WORDS_EXPLAINED]
    ]
    if others := [*lacking][_WORDS_EXPLAINED:]:
        notes.append(f"also without rows: {', '.join(others)}")
    if notes and not n_answered and not may_be_empty:
        raise InputError("\n".join(notes))
    for note in notes:
        logger.warning("note: %s", note)


def _notes(
    store: Snapshot, typed: str, count_set: str, settings: ConcordanceSettings, found: Concordance
) -> Iterator[str]:
    query, counts = found.search.query, found.counts
    if not counts["query"]:
        yield reasons.why_not_found(store, typed, [w for slot in query.slots for w in slot.words], count_set)
    elif not found.total:
        failing = next(step for step, count in counts.items() if not count)
        fault = {
            "documents": "none is in a document of those dates and sources" + _dates(store, found),
            "near": f"none of them has {' or '.join(settings.near)} within {settings.within} words",
            "senses": f"none of them has the sense {' or '.join(settings.sense)}",
        }[failing]
        yield f"{typed!r} has {min(filter(None, counts.values())):,} occurrences, but {fault}"
    elif query.name and not found.search.targets:
        yield reasons.why_untagged(store, query.name)
    unindexed = (part.text.tokens for part in found.parts if not part.text.places)
    if sum(tokens.rows for tokens in unindexed if tokens) > _QUICK_WITHOUT_INDEX:
        yield "the store has no index; add --make-index once, and concordances will be quicker"


def _dates(store: Snapshot, found: Concordance) -> str:
    columns = (store.folder.peek(part.text.documents, ["date"])["date"] for part in found.parts)
    days = {day for column in columns for day in column.unique().drop_null().to_pylist()}
    return f"; the documents are of {min(days)} to {max(days)}" if days else "; no document has a date"
