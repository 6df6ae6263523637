"""Concordance: tasks count a query's matches in every part, and then fetch the text of the chosen ones.

It writes nothing to the store. The driver holds the chosen matches, or, if all are wanted in the order of the
text, the lines of a few parts.
"""

import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.stored import annotations_of
from wsd_spark.arrays import groups
from wsd_spark.concordance.stored_part import Search, SearchedPart
from wsd_spark.concordance.stored_query import Query, read_slots
from wsd_spark.engine.engine import Engine
from wsd_spark.errors import InputError
from wsd_spark.index.matching import Slot
from wsd_spark.index.stored import text_parts
from wsd_spark.senses.stored import tagged_texts
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.viewing import MAX_LINES, ConcordanceSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import reasons
from wsd_spark.tables.reading import CONCORDANCE, read_rows
from wsd_spark.tables.words import token_settings
from wsd_spark.tagging.stored_tags import tagged_parts
from wsd_spark.trends.periods import parse_span

NO_SENSE = "none"

_IN_ORDER = [(column, "ascending") for column in ("key", "part", "first")]


@dataclass(frozen=True)
class Concordance:
    """The matches of a query. ``counts`` has how many the query found, and then how many each filter left."""

    search: Search
    parts: list[SearchedPart]
    n_words: int  # in the documents that were searched
    counts: dict[str, int]
    chosen: pa.Table | None  # None if all are wanted, in the order of the text

    @classmethod
    def find(
        cls, engine: Engine, store: Snapshot, typed: str, count_set: str, settings: ConcordanceSettings
    ) -> Self:
        parts = _parts(store, count_set)
        search = _search(store, Query.read(store, typed, count_set, settings), count_set, settings, parts)
        is_streamed = search.most is None and not search.sort
        most = 0 if is_streamed else MAX_LINES if search.most is None else search.most
        choose = replace(search, most=most).matches
        n_words, counts, chosen = 0, Counter[str](), []
        for wave in _waves(engine, parts):
            for found in engine.map("search", choose, wave):
                n_words += found.n_words
                counts.update(found.counts)
                chosen.append(found.chosen)
            if search.most is None and not is_streamed and min(counts.values()) > MAX_LINES:
                raise InputError(f"up to {MAX_LINES:,} lines can be sorted; add --sample N, or drop --sort")
            best = pa.concat_tables(chosen)
            chosen = [best.sort_by(_IN_ORDER if search.seed is None else "rank")[:most]]
        ordered = None if is_streamed else chosen[0].sort_by(_IN_ORDER)[: settings.lines]
        return cls(search, parts, n_words, dict(counts), ordered)

    @property
    def total(self) -> int:
        return min(self.counts.values())

    @property
    def per_million(self) -> float:
        return 1e6 * self.total / max(1, self.n_words)

    def lines(self, engine: Engine) -> Iterator[pa.Table]:
        """Rows of the table `concordance`, in at least one batch."""
        yield self.search.curation.named(CONCORDANCE.empty_table())
        if self.chosen is None:
            for wave in _waves(engine, self.parts if self.total else [], size=1):
                yield from engine.map("lines", self.search.all_lines, wave)
        elif len(self.chosen):
            numbers = self.chosen["part"].to_numpy()
            work = [(self.parts[number], self.chosen.take(rows)) for number, rows in groups(numbers)]
            lines = pa.concat_tables(engine.map("lines", self.search.lines, work))
            yield lines.take(np.argsort(np.argsort(numbers, kind="stable")))


def _waves(engine: Engine, parts: list[SearchedPart], size: int = 16) -> Iterator[list[SearchedPart]]:
    """So many parts for each slot at a time, which bounds what the driver gets back at once."""
    step = size * engine.slots
    return (parts[start : start + step] for start in range(0, len(parts), step))


def _parts(store: Snapshot, count_set: str) -> list[SearchedPart]:
    settings, parts = token_settings(store, count_set), list[SearchedPart]()
    for text in store.texts or ["corpus"]:
        tags = tagged_parts(store, text) if text in tagged_texts(store) else None
        annotated = store.manifest.results.get(annotations_of(text))
        for number, part in enumerate(text_parts(store, text, count_set, settings)):
            annotations = annotated.tables["annotations"][number] if annotated else None
            parts.append(SearchedPart(len(parts), part, tags[number] if tags else None, annotations))
    return parts


def _search(
    store: Snapshot, query: Query, count_set: str, settings: ConcordanceSettings, parts: list[SearchedPart]
) -> Search:
    if query.lemma and not any(part.annotations for part in parts):
        raise InputError(
            f"{query.lemma!r} is a lemma with a part of speech, and the text has no annotations; "
            f"`wsd-spark annotate` adds them, and `{query.lemma[:-2]} --inflections LANGUAGE` needs none"
        )
    targets = query.targets(store) if tagged_texts(store) else []
    return Search(
        query,
        targets,
        Curation.of(store),
        documents=_chosen_documents(store, settings, parts),
        near=_near(store, settings.near, count_set) if settings.near else None,
        within=settings.within,
        senses=_chosen_senses(store, query, targets, settings.sense) if settings.sense else None,
        seed=settings.seed if settings.sample else None,
        sort=settings.sort,
        most=settings.sample or settings.lines,
    )


def _near(store: Snapshot, typed: Sequence[str], count_set: str) -> Slot:
    slot, *others = read_slots(store, "|".join(typed), count_set)
    if others:
        raise InputError(f"--near takes single words, and {','.join(typed)!r} has a phrase")
    return slot


def _chosen_documents(
    store: Snapshot, settings: ConcordanceSettings, parts: list[SearchedPart]
) -> pc.Expression | None:
    tests = []
    if settings.since:
        tests.append(pc.field("date") >= parse_span(settings.since, "--since").first)
    if settings.until:
        tests.append(pc.field("date") <= parse_span(settings.until, "--until").last)
    if settings.sources:
        columns = (store.folder.peek(part.text.documents, ["source"])["source"] for part in parts)
        known = {source for column in columns for source in column.unique().drop_null().to_pylist()}
        tests.append(pc.field("source").isin(reasons.sources_as_stored(settings.sources, known, "document")))
    return reduce(operator.and_, tests) if tests else None


def _chosen_senses(store: Snapshot, query: Query, targets: list[str], typed: Sequence[str]) -> pc.Expression:
    """Each sense is given by its name or its number."""
    if not targets:
        reason = (
            reasons.why_untagged(store, query.name) if query.name else "the query matches no tagged target"
        )
        raise InputError(f"--sense: {reason}")
    own = [query.name] if query.name in targets else targets
    rows = pa.concat_tables(read_rows(store, "senses", DEFAULT_SET, own)).to_pylist()
    test = pc.scalar(False)
    for sense in typed:
        found = [row for row in rows if (row["name"] or "").casefold() == sense.casefold()]
        found = found or [row for row in rows if str(row["sense"]) == sense]
        if not found and sense.casefold() != NO_SENSE:
            known = ", ".join(dict.fromkeys(f"{row['sense']} {row['name'] or ''}".strip() for row in rows))
            raise InputError(f"--sense: there is no sense {sense!r}, only: {known:.300} and {NO_SENSE}")
        for number in {row["sense"] for row in found}:
            words = [row["word"] for row in found if row["sense"] == number]
            test |= (pc.field("sense") == number) & pc.field("word").isin(words)
        if not found:
            test |= pc.field("sense").is_null()
    return test
