"""What changed between two periods of a store: two ranked lists of words, with evidence. No Spark."""

import datetime
from collections.abc import Collection
from typing import Any

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from wsd_spark.counts.stored import tokenizer_for
from wsd_spark.settings.changes import ChangeSettings
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reading import read_rows
from wsd_spark.tables.words import searched_set, token_settings
from wsd_spark.trends.evidence import contrast
from wsd_spark.trends.shifts import find_shifts
from wsd_spark.trends.stored_periods import Comparison, Side
from wsd_spark.trends.stored_uses import ANY, UNFIT, Kind, Use, sample_uses

_DECIMALS = 4


class Period(BaseModel, frozen=True):
    first: datetime.date
    last: datetime.date
    days: int  # that have documents
    documents: int


class SenseShares(BaseModel, frozen=True):
    """A sense's share of its word's stories in each period. ``sense`` is None for the tags without one."""

    sense: int | None
    name: str | None = None
    label: str = ""
    earlier: float
    later: float


class ShiftedWord(BaseModel, frozen=True):
    """``shift`` is the share that moved. The evidence is from the first of ``senses``, which grew most."""

    word: str
    q: float
    shift: float
    senses: list[SenseShares]
    markers: list[str]
    examples: list[Use]


class UnfitWord(BaseModel, frozen=True):
    """The share of a word's uses that fit none of its senses, in each period, and its fall in confidence."""

    word: str
    q: float
    earlier: float
    later: float
    fall: float
    markers: list[str]
    examples: list[Use]


class Changes(BaseModel, frozen=True):
    """The lists stop at the limit; the counts beside them do not."""

    earlier: Period
    later: Period
    undated_documents: int
    words_tested: int
    words_too_rare: int
    false_discovery_rate: float
    drift: float
    words_shifted: int
    words_unfit: int
    shifted: list[ShiftedWord]
    unfit: list[UnfitWord]


def find_changes(store: Snapshot, settings: ChangeSettings | None = None) -> Changes:
    """Raises InputError unless the store has tagged documents in two periods."""
    settings = settings or ChangeSettings()
    comparison = Comparison.of(store, settings)
    tallies = comparison.tallies().to_pandas()
    found = find_shifts(tallies)
    shifted, unfit = (
        words[words["q"] <= settings.false_discovery_rate] for words in (found.shifted, found.unfit)
    )
    top_shifted, top_unfit = (_records(words.head(settings.limit)) for words in (shifted, unfit))
    senses = _senses(store, found.senses, [row["word"] for row in top_shifted])
    grown = {word: (word, shares[0].sense or UNFIT) for word, shares in senses.items()}
    kinds = {*grown.values(), *((row["word"], UNFIT) for row in top_unfit)}
    evidence = _evidence(comparison, kinds, settings.examples)
    return Changes(
        earlier=_period(comparison.earlier),
        later=_period(comparison.later),
        undated_documents=comparison.n_undated,
        words_tested=len(found.unfit),
        words_too_rare=tallies["word"].nunique() - len(found.unfit),
        false_discovery_rate=settings.false_discovery_rate,
        drift=round(found.drift, _DECIMALS),
        words_shifted=len(shifted),
        words_unfit=len(unfit),
        shifted=[
            ShiftedWord(**row, senses=senses[row["word"]], **evidence[grown[row["word"]]])
            for row in top_shifted
        ],
        unfit=[UnfitWord(**row, **evidence[row["word"], UNFIT]) for row in top_unfit],
    )


def _period(side: Side) -> Period:
    first, last = side.span
    return Period(first=first, last=last, days=len(side.documents), documents=sum(side.documents.values()))


def _records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """Rounded, so that the order in which parts were added leaves no trace."""
    records = rows.round({name: _DECIMALS for name in rows.columns if name != "q"}).to_dict("records")
    return [row | {"q": float(f"{row['q']:.3g}")} if "q" in row else row for row in records]


def _senses(store: Snapshot, shares: pd.DataFrame, words: list[str]) -> dict[str, list[SenseShares]]:
    """Each word's senses, the one that grew most first."""
    described = pa.concat_tables(read_rows(store, "senses", DEFAULT_SET, words)).to_pylist() if words else []
    names = {
        (row["word"], row["sense"]): {"name": row.get("name"), "label": row["label"]} for row in described
    }
    senses: dict[str, list[SenseShares]] = {word: [] for word in words}
    rows = _records(shares[shares["word"].isin(words)])
    for row in sorted(rows, key=lambda row: row["earlier"] - row["later"]):
        word, sense = row.pop("word"), row.pop("sense") or None
        senses[word].append(SenseShares(sense=sense, **row, **names.get((word, sense), {})))
    return senses


def _evidence(comparison: Comparison, kinds: Collection[Kind], n_examples: int) -> dict[Kind, dict[str, Any]]:
    """What sets later uses of each kind apart from all earlier uses of the word. No examples, no reading."""
    if not n_examples:
        return {kind: {"markers": [], "examples": []} for kind in kinds}
    earlier = sample_uses(comparison, comparison.earlier, {(word, ANY) for word, _ in kinds})
    tokenizer = tokenizer_for(token_settings(comparison.store, searched_set(comparison.store)))
    evidence = {}
    for (word, kind), uses in sample_uses(comparison, comparison.later, kinds).items():
        texts = [use.text for use in uses], [use.text for use in earlier[word, ANY]]
        markers, chosen = contrast(*texts, tokenizer, n_examples)
        evidence[word, kind] = {"markers": markers, "examples": [uses[number] for number in chosen]}
    return evidence
