"""Draws a bounded sample of each target's contexts, the same however the corpus is partitioned.

A context's rank is a seeded hash of its words, and the sample is the contexts of the lowest distinct ranks.
Equal contexts have equal ranks, so boilerplate cannot fill a sample. A target's frequency suggests how low
the ranks will be, so tasks pass on little more than the sample. If repeats leave it short, the limit rises.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import xxhash

from wsd_spark.arrays import first_of_each, hash_ranks, run_bounds
from wsd_spark.senses.contexts import FRAME_REACH, REACH, cut_marks, cut_windows
from wsd_spark.senses.targets import Occurrences
from wsd_spark.text.marks import token_marks
from wsd_spark.text.tokens import Tokens

_ABOUT: list[tuple] = [
    ("rank", "<f8"),
    ("target", "<i4"),
    ("part", "<i4"),
    ("place", "<u4", 3),  # the number of its text in the part, and its characters' start and end
    ("document", "<u8"),  # a hash of that text
]
CONTEXT = np.dtype([*_ABOUT, ("window", "<i4", 2 * REACH + 1), ("marks", "u1", 2 * FRAME_REACH + 1)])
_DRAWN = np.dtype([*_ABOUT, ("start", "<i8"), ("end", "<i8")])  # in tokens

_BATCH = 1 << 12  # contexts that stay in the cache
_SPARE = 1.25  # enough that chance, and a few repeated contexts, seldom leave a sample short


@dataclass(frozen=True)
class Quota:
    """What one pass over the corpus draws: for each target, ``size`` contexts with ranks under its limit.

    A limit of 1 admits every context, and one of 0 admits none.
    """

    limits: np.ndarray
    size: int

    @classmethod
    def expecting(cls, n_distinct: np.ndarray, size: int) -> Self:
        """For targets that have about so many different contexts."""
        return cls(rank_limits(n_distinct, size), size)

    def is_met(self, targets: np.ndarray, n_drawn: np.ndarray | int) -> np.ndarray:
        """Whether so many contexts are a target's whole sample."""
        return (n_drawn >= self.size) | np.isin(self.limits[targets], (0, 1))

    def raised(self, n_drawn: np.ndarray) -> Self:
        """The quota of the next pass, in which only the targets that fell short take part."""
        at_least = (n_drawn - 3 * np.sqrt(n_drawn)) / self.limits.clip(1e-30)
        is_met = self.is_met(np.arange(len(n_drawn)), n_drawn)
        return replace(self, limits=np.where(is_met, 0, self.expecting(at_least, self.size).limits))

    def lowest(self, records: np.ndarray) -> np.ndarray:
        """Of records with a rank and a target, those that may be in a sample, sorted by target and rank.

        Of equal contexts in several documents, the same one is kept whatever their order.
        """
        ranks, targets = records["rank"].copy(), records["target"].copy()
        order = np.flatnonzero(ranks < self.limits[targets])
        order = order[np.argsort(ranks[order])]
        narrow = targets[order].astype(np.min_scalar_type(len(self.limits)))  # which NumPy sorts by radix
        order = order[np.argsort(narrow, kind="stable")]
        is_repeat = (np.diff(ranks[order], prepend=-1) == 0) & (np.diff(targets[order], prepend=-1) == 0)
        tied = np.flatnonzero(is_repeat | np.roll(is_repeat, -1))
        own = order[tied]
        documents = [records["document"][own]] if "document" in (records.dtype.names or ()) else []
        order[tied] = own[np.lexsort((own, *documents, ranks[own], targets[own]))]
        order = order[~is_repeat]
        return records.take(order[first_of_each(targets[order], self.size)])

    def samples(self, records: np.ndarray) -> list[np.ndarray]:
        """The `lowest` records of each target that has any."""
        kept = self.lowest(records)
        return np.split(kept, run_bounds(kept["target"])[1:-1]) if len(kept) else []


def rank_limits(counts: np.ndarray, size: np.ndarray | int) -> np.ndarray:
    """Under which rank a little more than ``size`` of so many items lie."""
    return np.minimum((_SPARE * size + 20) / np.maximum(counts, 1), 1)


def estimated_count(sample: np.ndarray) -> float:
    """How many different contexts a sample was drawn from, by how low its ranks are."""
    return len(sample) / float(sample["rank"].max())


class Origins(NamedTuple):
    """Where some tokenised texts come from: each is a whole document, or one of its lines."""

    rows: np.ndarray  # of the documents in their part
    offsets: np.ndarray  # in characters
    documents: np.ndarray  # the hashes of the documents' texts

    @classmethod
    def of_documents(cls, texts: pa.Array | pa.ChunkedArray) -> Self:
        hashes = map(xxhash.xxh3_64_intdigest, texts.cast(pa.large_binary()).to_numpy(zero_copy_only=False))
        return cls(np.arange(len(texts)), np.zeros(len(texts), np.int64), np.fromiter(hashes, np.uint64))


def candidates(
    tokens: Tokens,
    origins: Origins,
    ids: np.ndarray,
    occurrences: Iterable[Occurrences],
    quota: Quota,
    *,
    part: int,
    seed: int,
) -> np.ndarray:
    """The contexts that may be in their target's sample, as CONTEXT records. ``ids`` renumber ``tokens``."""
    batches = [np.empty(0, _DRAWN)]
    for found in occurrences:
        is_wanted = quota.limits[found.targets] > 0
        targets, starts, ends = (column[is_wanted] for column in found)
        ranks = hash_ranks(cut_windows(ids, starts, ends), seed)
        drawn = np.flatnonzero(ranks < quota.limits[targets])
        batch = np.empty(len(drawn), _DRAWN)
        batch["rank"], batch["target"], batch["part"] = ranks[drawn], targets[drawn], part
        batch["start"], batch["end"] = starts[drawn], ends[drawn]
        texts, *characters = tokens.locate(batch["start"], batch["end"] - 1)
        batch["place"] = np.column_stack([origins.rows[texts], *(origins.offsets[texts] + characters)])
        batch["document"] = origins.documents[texts]
        batches.append(batch)
    return _with_windows(quota.lowest(np.concatenate(batches)), ids, token_marks(tokens))


def _with_windows(drawn: np.ndarray, ids: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Windows are most of a record, so they are cut last, and moved only once."""
    contexts, about = np.empty(len(drawn), CONTEXT), [name for name, *_ in _ABOUT]
    for first in range(0, len(drawn), _BATCH):
        own, batch = drawn[first : first + _BATCH], contexts[first : first + _BATCH]
        starts, ends = own["start"].copy(), own["end"].copy()
        batch[about] = own[about]
        batch["window"] = windows = cut_windows(ids, starts, ends)
        batch["marks"] = cut_marks(marks, starts, ends, windows)
    return contexts
