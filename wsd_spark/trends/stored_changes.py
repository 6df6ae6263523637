"""What differs between two periods or parts of a store: lists of words, with evidence."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.engine.engine import Engine
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.errors import InputError
from wsd_spark.settings.changes import ChangeSettings
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import words as known
from wsd_spark.tables.reading import read_rows
from wsd_spark.tables.reasons import why_no_rows
from wsd_spark.trends.findings import Changes, Period, SenseShares, ShiftedWord, UnfitWord
from wsd_spark.trends.keywords import find_keywords
from wsd_spark.trends.shifts import Shifts
from wsd_spark.trends.shifts_stage import compare_sides
from wsd_spark.trends.stored import tallied_parts
from wsd_spark.trends.stored_evidence import with_evidence
from wsd_spark.trends.stored_keywords import count_words
from wsd_spark.trends.stored_sides import Comparison, Side
from wsd_spark.trends.tallies import add_up

_DECIMALS = 4
_WORDS_NAMED = 10


def find_changes(
    store: Snapshot, settings: ChangeSettings | None = None, engine: Engine | None = None
) -> Changes:
    """Raises InputError unless the store has tagged documents on both sides. It needs no ``engine``."""
    settings = settings or ChangeSettings()
    comparison, targets = Comparison.of(store, settings), known.targets(store).to_pylist()
    has_keywords = settings.part is not None if settings.keywords is None else settings.keywords
    named, faults = _named_words(store, settings, set(targets))
    if named and len(faults) == len(named) and not has_keywords:
        raise InputError(f"--words: {faults[0]}")
    words = sorted(set(named).intersection(targets)) if named else targets
    found = _compare_senses(engine or InProcessEngine(), comparison, settings, words)
    more: dict[str, Any] = {"notes": faults + found.notes}
    if settings.rank:
        from wsd_spark.trends.stored_ranking import rank_words  # slow to import

        more["ranked_by"], more["ranking"] = rank_words(comparison, words, settings)
        if unranked := sorted(set(words) - {word.word for word in more["ranking"]}):
            more["notes"].append(f"not ranked, with under two uses on one side: {_listed(unranked)}")
    if has_keywords:
        counts = count_words(comparison)
        counts = counts.filter(pc.field("word").isin(named)) if named else counts
        more["earlier_keywords"], more["keywords"] = find_keywords(
            counts, comparison.n_words, smoothing=settings.smoothing, limit=settings.limit
        )
    return found.model_copy(update=more)


def _named_words(store: Snapshot, settings: ChangeSettings, targets: set[str]) -> tuple[list[str], list[str]]:
    """The words of --words as the store spells them, and why any of them has no senses."""
    count_set = known.searched_set(store)
    spelt = dict(zip(known.spellings(store, settings.words, count_set), settings.words, strict=True))
    return list(spelt), [
        why_no_rows(store, typed, word, "trends", count_set)
        for word, typed in spelt.items()
        if word not in targets
    ]


def _compare_senses(
    engine: Engine, comparison: Comparison, settings: ChangeSettings, words: list[str]
) -> Changes:
    """All targets are tested, so that a word's q does not depend on which ``words`` are listed."""
    found, totals = compare_sides(engine, comparison)
    shifted, unfit = (
        rows[(rows["q"] <= settings.false_discovery_rate) & rows["word"].isin(words)]
        for rows in (found.shifted, found.unfit)
    )
    top_shifted, top_unfit = (_records(rows.head(settings.limit)) for rows in (shifted, unfit))
    senses = _senses(comparison, totals, [row["word"] for row in top_shifted])
    shifted_words = [
        ShiftedWord(
            word=row["word"], q=row["q"], shift=_moved(senses[row["word"]]), senses=senses[row["word"]]
        )
        for row in top_shifted
    ]
    tested = set(found.unfit["word"]).intersection(words)
    parts = tallied_parts(comparison.store) if comparison.are_periods else []
    changes = Changes(
        earlier=_period(comparison.earlier),
        later=_period(comparison.later),
        earlier_name=comparison.earlier.name,
        later_name=comparison.later.name,
        are_periods=comparison.are_periods,
        date_precision=comparison.timeline.precision,
        undated_documents=sum(part.documents.rows - part.days.rows for part in parts),
        words_tested=len(tested),
        words_too_rare=len(words) - len(tested),
        false_discovery_rate=settings.false_discovery_rate,
        drift=round(found.drift, _DECIMALS),
        words_shifted=len(shifted),
        words_unfit=len(unfit),
        notes=[],
        shifted=with_evidence(comparison, shifted_words, settings.examples),
        unfit=with_evidence(comparison, [UnfitWord(**row) for row in top_unfit], settings.examples),
    )
    notes = [*_notes(comparison, settings, changes)]
    if settings.words and not settings.rank:
        notes += _why_unlisted(found, set(words) - {*shifted["word"], *unfit["word"]})
    return changes.model_copy(update={"notes": notes})


def _notes(comparison: Comparison, settings: ChangeSettings, found: Changes) -> Iterator[str]:
    if found.undated_documents:
        yield f"{found.undated_documents:,} documents have no date, and are left out"
    timeline = comparison.timeline
    if timeline.n_strays and comparison.are_periods and not (settings.earlier and settings.later):
        yield f"documents with stray dates, which are in no default period: {timeline.n_strays:,}"
    if comparison.are_periods and found.earlier.days == found.later.days == 1:
        yield f"each period has a single date, so a change may be one {timeline.precision}'s news"
    if not found.words_tested and not settings.words:
        advice = "" if settings.rank else "; compare more text, or take --rank, which scores rare words too"
        yield f"no word could be tested, since none is in enough documents on both sides{advice}"


def _why_unlisted(found: Shifts, words: set[str]) -> Iterator[str]:
    tested, divided = set(found.unfit["word"]), set(found.shifted["word"])
    reasons = {
        "too rare to be tested": words - tested,
        "only one sense, so no shares to compare": words & tested - divided,
        "no significant shift": words & divided,
    }
    return (f"{reason}: {_listed(sorted(own))}" for reason, own in reasons.items() if own)


def _listed(words: list[str]) -> str:
    rest = len(words) - _WORDS_NAMED
    return ", ".join(words[:_WORDS_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def _period(side: Side) -> Period:
    first, last = min(side.days, default=None), max(side.days, default=None)
    return Period(first=first, last=last, days=len(side.days), documents=side.n_documents)


def _records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """Rounded, so that the order in which parts were added leaves no trace."""
    records = rows.round({name: _DECIMALS for name in rows.columns if name != "q"}).to_dict("records")
    return [row | {"q": float(f"{row['q']:.3g}")} for row in records]


def _moved(senses: list[SenseShares]) -> float:
    return round(sum(abs(sense.later - sense.earlier) for sense in senses) / 2, _DECIMALS)


def _senses(comparison: Comparison, totals: pa.Table, words: list[str]) -> dict[str, list[SenseShares]]:
    """Each word's senses, the one that grew most first. Shares are of occurrences, as in the trends."""
    if not words:
        return {}
    described = pa.concat_tables(read_rows(comparison.store, "senses", DEFAULT_SET, words)).to_pylist()
    names = {
        (row["word"], row["sense"]): {"name": row.get("name"), "label": row["label"]} for row in described
    }
    sums, sides = totals.filter(pc.field("word").isin(words)), ("earlier", "later")
    of_words = {row["word"]: row for row in add_up(sums.select(["word", *sides]), ["word"]).to_pylist()}
    senses: dict[str, list[SenseShares]] = {word: [] for word in words}
    for row in sums.sort_by("sense").to_pylist():
        word, sense = row.pop("word"), row.pop("sense") or None
        for side, n_words in zip(sides, comparison.n_words, strict=True):
            row[f"{side}_per_million"] = round(1e6 * row[side] / n_words, 2)
            row[side] = round(row[side] / of_words[word][side], _DECIMALS)
        senses[word].append(SenseShares(sense=sense, **row, **names.get((word, sense), {})))
    return {word: sorted(own, key=lambda sense: sense.earlier - sense.later) for word, own in senses.items()}
