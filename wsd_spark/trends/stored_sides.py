"""The two sides of a comparison, periods or parts: which documents they hold, and their tallies."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.corpus.stored import further_fields
from wsd_spark.errors import InputError
from wsd_spark.index.stored import PartReader
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.settings.changes import ChangeSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reasons import sources_as_stored
from wsd_spark.trends.parts import Selection, as_stored, parse_selection
from wsd_spark.trends.periods import Span, choose_spans, parse_span
from wsd_spark.trends.shifts import MIN_STRETCHES, stretch_length
from wsd_spark.trends.stored import TalliedPart, documents_by_day, tallied_parts
from wsd_spark.trends.tallies import SEEN, VOTES, add_up, tally, with_column
from wsd_spark.trends.timeline import Timeline, period_name

STRETCH_KEYS = ("word", "sense", "is_later", "stretch")
STRETCHES = pa.schema(
    dict(zip(STRETCH_KEYS, [pa.string(), pa.int32(), pa.bool_(), pa.int64()], strict=True))
    | dict.fromkeys(["count", "unfit"], pa.int64())
    | dict.fromkeys(VOTES, pa.float64())
    | dict.fromkeys(SEEN, pa.date32())
)

_TALLIED_FIELDS = {"date", "source"}
_OWN_FIELDS = ("source", "language", "file", "title", "doc_id")
_FEW_DOCUMENTS, _LONG_DOCUMENT = 200, 1000  # the second in words


@dataclass(frozen=True)
class Side:
    """``chosen`` selects its rows from a table with the ``fields``. ``days`` count its dated documents."""

    name: str
    chosen: pc.Expression
    fields: tuple[str, ...]
    parts: list[TalliedPart]
    days: dict[datetime.date, int]
    n_documents: int


@dataclass(frozen=True)
class Comparison:
    """Of two parts, ``later`` is the one in question, and ``earlier`` the one that it is set against."""

    store: Snapshot
    curation: Curation
    timeline: Timeline
    earlier: Side
    later: Side
    are_periods: bool
    between: Side | None = None  # the time between two periods that do not meet

    @classmethod
    def of(cls, store: Snapshot, settings: ChangeSettings) -> Self:
        """Raises InputError unless the store has documents on both sides."""
        typed = {"--earlier": settings.earlier, "--later": settings.later}
        spans = [None if text is None else parse_span(text, flag) for flag, text in typed.items()]
        parts = tallied_parts(store)
        days = dict(zip(parts, store.folder.at_once(TalliedPart.read_days, parts), strict=True))
        if settings.part is not None:
            timeline = Timeline.of(documents_by_day(days.values()))
            sides = _two_parts(store, parts, settings, spans)
            return cls(store, Curation.of(store), timeline, *sides, are_periods=False)

        in_sources = _in_sources(settings, (table["source"] for table in days.values()), "dated document")
        documents = documents_by_day(table.filter(in_sources) for table in days.values())
        timeline, (first, second) = Timeline.of(documents), choose_spans(documents, *spans)
        gap = (pc.field("date") > first.last) & (pc.field("date") < second.first)
        earlier, later = (
            _side(_span_name(span, timeline), in_sources & _within(span), days.items())
            for span in (first, second)
        )
        between = _side("", in_sources & gap, days.items())
        return cls(
            store, Curation.of(store), timeline, earlier, later, True, between if between.parts else None
        )

    @property
    def sides(self) -> list[Side]:
        """The earlier, the later, and any time between them."""
        return [self.earlier, self.later, *filter(None, [self.between])]

    @cached_property
    def n_words(self) -> tuple[int, int]:
        """Of running text, on the earlier side and on the later."""
        earlier, later = (
            sum(self.store.folder.at_once(partial(self._words, side), side.parts))
            for side in (self.earlier, self.later)
        )
        return earlier, later

    @property
    def has_few_long_documents(self) -> bool:
        sides = zip((self.earlier.n_documents, self.later.n_documents), self.n_words, strict=True)
        n_documents, n_words = min(sides)
        return n_documents < _FEW_DOCUMENTS and n_words >= _LONG_DOCUMENT * n_documents

    def documents(self, side: Side, part: TalliedPart) -> pa.Table:
        """The side's documents in a part: their key, their ``part_row`` in it, and the side's fields."""
        return _fields(self.store, part, side.fields).filter(side.chosen)

    def curated(self, rows: pa.Table) -> pa.Table:
        """Tags or tallies with merged senses joined, and without hidden ones."""
        renumbered = self.curation.renumbered(rows)
        return renumbered.filter(pc.or_(rows["sense"].is_null(), renumbered["sense"].is_valid()))

    def tallies(self, part: TalliedPart) -> Iterator[pa.Table]:
        """`STRETCHES` for each of the two sides that has documents in the part."""
        length = stretch_length(min(len(self.earlier.days), len(self.later.days)))
        if self.timeline.unit in ("year", "decade") and self.has_few_long_documents:
            length = 1  # such documents lie far apart, and longer stretches would leave too few
        for side in (side for side in (self.earlier, self.later) if part in side.parts):
            days = pa.array(sorted(side.days), pa.date32())
            by_document = self.has_few_long_documents and len(days) < MIN_STRETCHES
            by_document &= side.n_documents < _FEW_DOCUMENTS
            rows = self.curated(self._tallies_of(side, part, by_document))
            by_date = pc.divide(pc.index_in(rows["date"], days), length).fill_null(-1)
            keys = {
                "word": rows["word"],
                "sense": rows["sense"].fill_null(0),
                "is_later": pa.repeat(side is self.later, len(rows)),
                "stretch": (rows["source"] if by_document else by_date).cast(pa.int64()),
            }
            values = {name: rows[name] for name in ("count", "unfit", *VOTES)}
            yield add_up(pa.table(keys | values | dict.fromkeys(SEEN, rows["date"])), STRETCH_KEYS).cast(
                STRETCHES
            )

    def _words(self, side: Side, part: TalliedPart) -> int:
        if self.are_periods:
            return pc.sum(part.read_volumes().filter(side.chosen)["words"], min_count=0).as_py()
        return int(PartReader(part.tokens).sizes[self.documents(side, part)["part_row"].to_numpy()].sum())

    def _tallies_of(self, side: Side, part: TalliedPart, by_document: bool) -> pa.Table:
        """Stored ones if they serve. ``by_document``, each document is its own source."""
        if not by_document and _TALLIED_FIELDS.issuperset(side.fields):
            return part.tallies.read(self.store.folder).filter(side.chosen)
        documents, tags = self.documents(side, part), part.tags.read(self.store.folder)
        if by_document:
            documents = with_column(documents, "source", documents["doc_key"].cast(pa.string()))
        return tally(tags.filter(pc.field("doc_key").isin(documents["doc_key"])), documents)


def _two_parts(
    store: Snapshot,
    parts: list[TalliedPart],
    settings: ChangeSettings,
    spans: list[Span | None],
) -> tuple[Side, Side]:
    """The other part, and then that of --part. --earlier limits the dates of one, and --later the other's."""

    def values_of(field: str) -> Iterator[pa.ChunkedArray]:
        return (_fields(store, part, [field])[field] for part in parts)

    def selected(text: str, flag: str, default_field: str) -> Selection:
        typed = parse_selection(text, flag, [*kept, *_OWN_FIELDS], default_field)
        return as_stored(typed, flag, _distinct(values_of(typed.field)))

    kept = further_fields(store.result(text) for text in dict.fromkeys(part.text for part in parts))
    own = selected(settings.part or "", "--part", "source")
    other = None if settings.against is None else selected(settings.against, "--against", own.field)
    fields = tuple(dict.fromkeys(["date", "source", own.field, (other or own).field]))
    in_sources = _in_sources(settings, values_of("source"), "document")
    names, tests = (
        [str(other or "the other documents"), str(own)],
        [other.test if other else ~own.test, own.test],
    )
    for number, span in enumerate(spans):
        if span:
            names[number] += f" in {(settings.earlier, settings.later)[number]}"
            tests[number] &= _within(span)
    tests[0] &= ~pc.coalesce(tests[1], False)  # a document that fits both counts for --part
    earlier, later = (
        replace(
            _side(name, test & in_sources, ((p, _fields(store, p, fields)) for p in parts)), fields=fields
        )
        for name, test in zip(names, tests, strict=True)
    )
    if not later.n_documents:
        raise InputError(f"there are no documents of {later.name}")
    if not earlier.n_documents:
        raise InputError(f"{later.name} leaves nothing to compare it with in {earlier.name}")
    return earlier, later


def _side(name: str, chosen: pc.Expression, tables: Iterable[tuple[TalliedPart, pa.Table]]) -> Side:
    """Each part's table has a number of ``documents`` in each row."""
    own = {
        part: add_up(rows.select(["date", "documents"]), ["date"])
        for part, table in tables
        if (rows := table.filter(chosen))
    }
    n_documents = sum(pc.sum(rows["documents"]).as_py() for rows in own.values())
    return Side(name, chosen, ("date", "source"), list(own), documents_by_day(own.values()), n_documents)


def _fields(store: Snapshot, part: TalliedPart, fields: Iterable[str]) -> pa.Table:
    """Of all of a part's documents. A field that only other texts have is empty."""
    held = {"date", *_OWN_FIELDS, *further_fields([store.result(part.text)])}
    table = store.folder.peek(part.documents, ["doc_key", *(name for name in fields if name in held)])
    columns = {name: table[name] if name in held else pa.nulls(len(table), pa.string()) for name in fields}
    numbers = {"part_row": pa.array(range(len(table)), pa.int64()), "documents": pa.repeat(1, len(table))}
    return pa.table({"doc_key": table["doc_key"]} | columns | numbers)


def _in_sources(settings: ChangeSettings, columns: Iterable[pa.ChunkedArray], kind: str) -> pc.Expression:
    if not settings.sources:
        return pc.scalar(True)
    return pc.field("source").isin(sources_as_stored(settings.sources, _distinct(columns), kind))


def _distinct(columns: Iterable[pa.ChunkedArray]) -> set[str]:
    return {value for column in columns for value in column.unique().to_pylist() if value}


def _within(span: Span) -> pc.Expression:
    return (pc.field("date") >= span.first) & (pc.field("date") <= span.last)


def _span_name(span: Span, timeline: Timeline) -> str:
    return "..".join(dict.fromkeys(period_name(day, timeline.precision) for day in span))
