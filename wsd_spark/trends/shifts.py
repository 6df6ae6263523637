"""Ranks the words whose senses shifted between two periods, and those whose uses fit them less well.

Words are measured apart, at about 300 bytes for each sense in each stretch of days, and tested together.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from wsd_spark.trends.means import compare_means, measure_means

_MIN_STORIES = 10  # in each period; with fewer a word has no chance, and only raises the bar for the others
MIN_STRETCHES = 3  # likewise, if the period has as many
_MIN_VOTES_OF_LONG_DOCUMENTS = 5
_LIKENESS_IN_A_DOCUMENT = 0.2  # the correlation of two uses' senses

_LEAST_CHANGE = 0.01  # of a share or of mean confidence; in enough text even less is significant
_STRETCHES_WANTED = 8
_LONGEST_STRETCH = 7
_WORDS_FOR_DRIFT = 50  # among fewer, the median word may be one that changed


@dataclass(frozen=True)
class Shifts:
    """``shifted`` and ``unfit`` have a row for each word tested, the surest large change first.

    ``q`` is the lowest false discovery rate at which a list has the word (Benjamini and Hochberg 1995).
    """

    shifted: pd.DataFrame  # word, q, shift: the share of its uses that moved to other senses
    unfit: pd.DataFrame  # word, q, the unfit shares earlier and later, and the fall in mean confidence
    drift: float  # the median word's change in mean confidence, which counts as none


class WordMeasures(NamedTuple):
    """``senses`` and ``fit`` are rows of `measure_means`, for the words with enough stories."""

    spread: pd.DataFrame  # word, is_later, and its number of stretches
    senses: pd.DataFrame  # of shares, by word and sense
    fit: pd.DataFrame  # of confidence, by word; with the shares earlier_unfit and later_unfit


def stretch_length(n_days: int) -> int:
    """The days in a stretch, given the days with documents in the shorter period."""
    return min(max(n_days // _STRETCHES_WANTED, 1), _LONGEST_STRETCH)


def measure_words(tallies: pd.DataFrame, *, are_long: bool = False) -> WordMeasures:
    """``tallies`` has a row for each word, sense, is_later and stretch. A sense of 0 is none.

    If the documents are few and ``are_long``, a word's further uses in one of them count for something.
    """
    votes = _with_further_uses(tallies) if are_long else tallies
    periods = votes.groupby(["word", "is_later"])
    is_enough = periods["stories"].sum().round(6) >= (
        _MIN_VOTES_OF_LONG_DOCUMENTS if are_long else _MIN_STORIES
    )
    is_measured = tallies["word"].isin(_in_both_periods(is_enough))
    stretches = _stretches(votes[is_measured])
    return WordMeasures(
        periods["stretch"].nunique().reset_index(name="stretches"),
        _measure_senses(votes[is_measured], stretches),
        _measure_fit(_stretches(tallies[is_measured]) if are_long else stretches),
    )


def find_shifts(measures: Iterable[WordMeasures], *, are_long: bool = False) -> Shifts:
    """From the measures of different words. One that comes up in a single burst is not tested."""
    spread, senses, fit = (pd.concat(frames, ignore_index=True) for frames in zip(*measures, strict=True))
    stretches = spread.set_index(["word", "is_later"])["stretches"]
    possible = stretches.groupby("is_later").transform("max").clip(upper=MIN_STRETCHES)
    tested = _in_both_periods(stretches >= (MIN_STRETCHES if are_long else possible))
    unfit, drift = _compare_fit(fit[fit["word"].isin(tested)].set_index("word").sort_index())
    return Shifts(_ranked(_compare_senses(senses[senses["word"].isin(tested)])), _ranked(unfit), drift)


def _compare_senses(senses: pd.DataFrame) -> pd.DataFrame:
    found, moved = compare_means(senses), (senses["later"] - senses["earlier"]).abs()
    p = 2 * np.minimum(found.p_of_rise, found.p_of_fall)
    by_word = senses.assign(moved=moved, p=p, least=moved - found.margin).groupby("word")
    # Of two senses, one test says all; of more, Bonferroni's correction pays for picking the best.
    n_tests = by_word.size().replace(2, 1)
    shifted = pd.DataFrame(
        {
            "p": (by_word["p"].min() * n_tests).clip(upper=1),
            "least": by_word["least"].max(),
            "shift": by_word["moved"].sum() / 2,
        }
    )[by_word.size() > 1]
    shifted["p"] = shifted["p"].where(shifted["shift"] >= _LEAST_CHANGE, 1)
    return shifted


def _compare_fit(fit: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """Tests mean confidence, which finds more planted senses than the share below any one threshold."""
    fall = fit["earlier"] - fit["later"]
    # Text that the senses were not learnt from fits all words a little worse.
    drift = float((fit["later"] - fit["earlier"]).median()) if len(fit) >= _WORDS_FOR_DRIFT else 0
    found = compare_means(fit, drift=drift)
    p = np.where(fall + drift >= _LEAST_CHANGE, found.p_of_fall, 1)
    columns = {"p": p, "least": fall - found.margin, "fall": fall}
    return pd.DataFrame(columns | {"earlier": fit["earlier_unfit"], "later": fit["later_unfit"]}), drift


def _stretches(tallies: pd.DataFrame) -> pd.DataFrame:
    return tallies.drop(columns="sense").groupby(["word", "is_later", "stretch"], as_index=False).sum()


def _with_further_uses(tallies: pd.DataFrame) -> pd.DataFrame:
    """A story of m uses gets as many votes as independent uses would be worth, by Kish's design effect.

    Where uses are more alike than that supposes, the stretches differ more, and the test allows for it.
    """
    sums = tallies.groupby(["word", "is_later", "stretch"])[["count", "stories"]].transform("sum")
    size = sums["count"] / sums["stories"]
    return tallies.assign(stories=tallies["stories"] * size / (1 + _LIKENESS_IN_A_DOCUMENT * (size - 1)))


def _in_both_periods(holds: pd.Series) -> pd.Index:
    """The words of which something ``holds`` in both."""
    n_periods = holds.groupby("word").sum()
    return n_periods.index[n_periods == 2]


def _measure_senses(tallies: pd.DataFrame, stretches: pd.DataFrame) -> pd.DataFrame:
    keys = ["word", "sense", "is_later", "stretch"]
    senses = tallies[["word", "sense"]].drop_duplicates().sort_values(["word", "sense"], ignore_index=True)
    grid = senses.reset_index(names="test").merge(stretches, on="word", how="inner")
    votes = grid[keys].merge(tallies, on=keys, how="left")["stories"].fillna(0).to_numpy()
    # A story's share of a sense is taken to be 0 or 1, which gives the largest variance possible.
    return senses.join(_measure(grid["test"].to_numpy(), grid, votes, votes))


def _measure_fit(stretches: pd.DataFrame) -> pd.DataFrame:
    sums = stretches.groupby(["is_later", "word"]).sum()
    tests, words = pd.factorize(stretches["word"], sort=True)
    earlier, later = (sums["unfit"] / sums["count"]).to_numpy().reshape(2, len(words))
    values = stretches["confidence"].to_numpy(), stretches["confidence_squared"].to_numpy()
    return _measure(tests, stretches, *values).assign(word=words, earlier_unfit=earlier, later_unfit=later)


def _measure(
    tests: np.ndarray, stretches: pd.DataFrame, sums: np.ndarray, squares: np.ndarray
) -> pd.DataFrame:
    return measure_means(
        tests, stretches["is_later"].to_numpy(), stretches["stories"].to_numpy(), sums, squares
    )


def _ranked(words: pd.DataFrame) -> pd.DataFrame:
    """By the least change that the interval allows: by q alone, frequent words would lead with trifles."""
    words = words.assign(q=false_discovery_control(words["p"])).round({"least": 9}).reset_index()
    return words.sort_values(["least", "word"], ascending=[False, True]).drop(columns=["p", "least"])
