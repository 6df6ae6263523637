"""What the start page says of a store: what it holds, what was skipped, its settings, and what changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pyarrow as pa

from wsd_spark.report.pages import Listed, StartPage
from wsd_spark.report.stored_words import ReportedStore
from wsd_spark.trends.findings import Changes
from wsd_spark.trends.timeline import period_starts

_SOURCES_SHOWN = 12
_MOST_MONTHS, _MOST_YEARS = 24, 40
_FACTS = {  # what each is called, and the result and counter that hold it
    "words of text": ("tokens", "words"),
    "distinct words": ("tokens", "distinct words"),
    "documents": ("corpus", "documents"),
    "files": ("corpus", "files"),
}


@dataclass(frozen=True)
class Holdings:
    """Documents by source and by period, and the first and last dates."""

    sources: dict[str, int] = field(default_factory=dict)
    periods: dict[str, int] = field(default_factory=dict)
    dates: tuple[str, ...] = ()

    @classmethod
    def of(cls, counts: pa.Table) -> Self:
        """From counts of documents by source and date."""
        sources = _totals(counts["source"].fill_null("no source"), counts["count_all"])
        ranked = sorted(sources.items(), key=lambda item: (-item[1], item[0]))
        sources, rest = dict(ranked[:_SOURCES_SHOWN]), ranked[_SOURCES_SHOWN:]
        if not counts["source"].drop_null():
            sources = {}
        elif rest:
            sources[f"{len(rest):,} more"] = sum(count for _, count in rest)
        days = counts["date"].to_numpy()
        dated = days[~np.isnat(days)]
        if not len(dated):
            return cls(sources)
        n_months = len(np.unique(dated.astype("datetime64[M]")))
        names = np.datetime_as_string(days, "M" if n_months <= _MOST_MONTHS else "Y")
        if len(np.unique(dated.astype("datetime64[Y]"))) > _MOST_YEARS:
            names = np.char.add(np.datetime_as_string(period_starts(days, "decade"), "Y"), "s")
        periods = _totals(pa.array(np.where(np.isnat(days), "no date", names)), counts["count_all"])
        return cls(sources, dict(sorted(periods.items())), (str(dated.min()), str(dated.max())))


def describe_store(
    reported: ReportedStore,
    listed: Sequence[Listed],
    ambiguous: Sequence[Listed],
    holdings: Holdings,
    changes: Changes | None,
) -> StartPage:
    store = reported.store
    results = {name: result for name, result in store.manifest.results.items() if _is_shown(name)}
    if counts := reported.counts:
        results["tokens"] = counts.tokens.result
    facts: dict[str, int | str] = {
        fact: results[name].counters[counter] for fact, (name, counter) in _FACTS.items() if name in results
    }
    if holdings.dates:
        facts["dates"] = " to ".join(holdings.dates)
    if reported.has("senses"):
        facts |= {"targets": len(listed), "senses": sum(word.n_senses for word in listed)}
    if reported.has("tags"):
        facts["tags"] = results["tags"].counters["occurrences"]
    return StartPage(
        facts=facts,
        words=listed,
        settings={name: result.recipe.settings for name, result in results.items() if result.recipe.settings},
        ambiguous=reported.words(ambiguous),
        changes=changes,
        sources=holdings.sources,
        periods=holdings.periods,
        skipped=_skipped(reported),
        notices=[notice for result in results.values() for notice in result.notices],
    )


def _is_shown(name: str) -> bool:
    return name not in ("report", "curation", "lessons", "sketch", "sketch/changed") and not name.startswith(
        ("texts/", "tags/", "taught")
    )


def _skipped(reported: ReportedStore) -> dict[str, int]:
    corpus = reported.store.result("corpus")
    rows = pa.concat_tables(map(reported.store.folder.read_table, corpus.tables["skipped"]))
    reasons = pa.array([reason.partition(":")[0] for reason in rows["reason"].to_pylist()], pa.string())
    skipped = _totals(reasons, rows["count"]) | {"resent copies of a story": corpus.rows("resent")}
    return {reason: count for reason, count in sorted(skipped.items(), key=lambda item: -item[1]) if count}


def _totals(names: pa.Array | pa.ChunkedArray, counts: pa.ChunkedArray) -> dict[str, int]:
    totals = (
        pa.table({"name": names, "count": counts})
        .group_by("name", use_threads=False)
        .aggregate([("count", "sum")])
    )
    return dict(zip(totals["name"].to_pylist(), totals["count_sum"].to_pylist(), strict=True))
