"""What a comparison of two periods, or of two parts of a corpus, has found. This is the JSON of `changes`."""

import datetime

from pydantic import BaseModel

from wsd_spark.settings.changes import Basis
from wsd_spark.trends.timeline import Precision


class Period(BaseModel, frozen=True):
    """One side of the comparison. ``days`` are those that have documents."""

    first: datetime.date | None
    last: datetime.date | None
    days: int
    documents: int


class Use(BaseModel, frozen=True):
    """An occurrence, ``text[start:end]``, in its context."""

    text: str
    start: int
    end: int
    date: datetime.date | None
    source: str | None
    doc_id: str | None


class ChangeEvidence(BaseModel, frozen=True):
    """``markers`` are the words that now stand beside a word. ``examples`` are from the later side."""

    markers: list[str] = []
    examples: list[Use] = []
    earlier_examples: list[Use] = []


class SenseShares(BaseModel, frozen=True):
    """A sense's share of its word's occurrences on each side. ``sense`` is None for the tags without one."""

    sense: int | None
    name: str | None = None
    label: str = ""
    earlier: float
    later: float
    earlier_per_million: float
    later_per_million: float
    first_seen: datetime.date | None  # within the two sides
    last_seen: datetime.date | None


class _Listed(BaseModel, frozen=True):
    word: str
    q: float


class ShiftedWord(ChangeEvidence, _Listed, frozen=True):
    """``shift`` is the share that moved. The first of ``senses`` grew most, and the last shrank most."""

    shift: float
    senses: list[SenseShares]


class UnfitWord(ChangeEvidence, _Listed, frozen=True):
    """The share of a word's uses that fit none of its senses, on each side, and its fall in confidence."""

    earlier: float
    later: float
    fall: float


class RankedWord(BaseModel, frozen=True):
    """``low`` and ``high`` bound a 95% interval. ``when`` names the period with which most changed."""

    word: str
    score: float
    low: float
    high: float
    when: str | None
    earlier_contexts: int
    later_contexts: int


class Keyword(BaseModel, frozen=True):
    """A word's counts on each side. ``ratio`` is of the higher smoothed frequency to the lower."""

    word: str
    earlier: int
    later: int
    earlier_per_million: float
    later_per_million: float
    g2: float
    ratio: float


class Keywords(BaseModel, frozen=True):
    """The words that are more frequent on one side, in two orders."""

    by_g2: list[Keyword]
    by_ratio: list[Keyword]


class Changes(BaseModel, frozen=True):
    """The lists stop at the limit, but for ``ranking``; the counts beside them do not.

    Of two parts, ``later`` is the one in question, and ``earlier`` the one that it is set against.
    """

    earlier: Period
    later: Period
    earlier_name: str
    later_name: str
    are_periods: bool
    date_precision: Precision
    undated_documents: int
    words_tested: int
    words_too_rare: int
    false_discovery_rate: float
    drift: float
    words_shifted: int
    words_unfit: int
    notes: list[str]
    shifted: list[ShiftedWord]
    unfit: list[UnfitWord]
    ranked_by: Basis | None = None
    ranking: list[RankedWord] | None = None
    keywords: Keywords | None = None
    earlier_keywords: Keywords | None = None
