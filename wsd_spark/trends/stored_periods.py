"""Two periods of a store: which documents they hold, and their tallies by stretches of days."""

import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.senses.stored_curation import Curation
from wsd_spark.settings.changes import ChangeSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reasons import sources_as_stored
from wsd_spark.trends.periods import Span, choose_spans, parse_span
from wsd_spark.trends.shifts import stretch_length
from wsd_spark.trends.stored import TalliedPart, read_days, tallied_parts
from wsd_spark.trends.tallies import VOTES, add_up, add_up_parts

_KEYS = ("word", "sense", "is_later", "stretch")


@dataclass(frozen=True)
class Side:
    """One of the periods. ``chosen`` selects its rows from a table with a date and a source."""

    span: Span
    documents: dict[datetime.date, int]
    parts: list[TalliedPart]
    chosen: pc.Expression


@dataclass(frozen=True)
class Comparison:
    store: Snapshot
    curation: Curation
    earlier: Side
    later: Side
    n_undated: int

    @classmethod
    def of(cls, store: Snapshot, settings: ChangeSettings) -> Self:
        """Raises InputError unless the store has documents in two periods."""
        typed = {"--earlier": settings.earlier, "--later": settings.later}
        spans = [None if text is None else parse_span(text, flag) for flag, text in typed.items()]
        parts = tallied_parts(store)
        days = [(part, *day) for part in parts for day in read_days(store.folder, part.days)]
        in_sources = pc.scalar(True)
        if settings.sources:
            known = {source for _, _, source, _ in days if source}
            sources = sources_as_stored(settings.sources, known, "dated document")
            days = [(part, day, source, count) for part, day, source, count in days if source in sources]
            in_sources = pc.field("source").isin(sources)
        documents: Counter[datetime.date] = Counter()
        for _, day, _, count in days:
            documents[day] += count

        def side(span: Span) -> Side:
            return Side(
                span,
                {day: count for day, count in documents.items() if span.holds(day)},
                list(dict.fromkeys(part for part, day, _, _ in days if span.holds(day))),
                in_sources & (pc.field("date") >= span.first) & (pc.field("date") <= span.last),
            )

        earlier, later = map(side, choose_spans(documents, *spans))
        n_undated = sum(part.documents.rows - part.days.rows for part in parts)
        return cls(store, Curation.of(store), earlier, later, n_undated)

    def curated(self, rows: pa.Table) -> pa.Table:
        """Tags or tallies with merged senses joined, and without hidden ones."""
        renumbered = self.curation.renumbered(rows)
        return renumbered.filter(pc.or_(rows["sense"].is_null(), renumbered["sense"].is_valid()))

    def tallies(self) -> pa.Table:
        """As `find_shifts` takes them. Only the parts with documents in the periods are read."""
        return add_up_parts(self._tallies_by_part(), _KEYS)

    def _tallies_by_part(self) -> Iterator[pa.Table]:
        length = stretch_length(min(len(self.earlier.documents), len(self.later.documents)))
        for side in self.earlier, self.later:
            days = pa.array(sorted(side.documents), pa.date32())
            for part in side.parts:
                rows = self.curated(part.tallies.read(self.store.folder).filter(side.chosen))
                keys = {
                    "word": rows["word"],
                    "sense": rows["sense"].fill_null(0),
                    "is_later": pa.repeat(side is self.later, len(rows)),
                    "stretch": pc.divide(pc.index_in(rows["date"], days), length),
                }
                values = {name: rows[name] for name in ("count", "unfit", *VOTES)}
                yield add_up(pa.table(keys | values), _KEYS)
