"""Finds a phrase with wildcards in a stream of word ids, and reads the words beside its matches.

A stream is a part's tokens as positions in its own list of words. It ends, as each context does, in -1.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

WILDCARDS = {"*": ".*", "?": "."}

_MOST_COMPARISONS = 6  # with more words than this, a table of all words is quicker
_SORTED_WORDS = 3


class Slot(NamedTuple):
    """What one token of a query may be: any of ``words``, or a match of any of ``patterns``."""

    words: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()

    @classmethod
    def of_forms(cls, forms: Sequence[str]) -> tuple["Slot", ...]:
        """The slots that find all the forms of one word or phrase."""
        columns = zip(*(form.split(" ") for form in forms), strict=False)
        return tuple(cls(tuple(sorted(set(words)))) for words in columns)

    def admits(self, words: pa.Array) -> np.ndarray:
        """A flag for each of ``words``, and a last one, false, for the end of a context."""
        found = pc.is_in(words, pa.array(self.words, words.type))
        if self.patterns:
            found = pc.or_(found, pc.match_substring_regex(words, self._expression))
        return np.append(found.to_numpy(zero_copy_only=False), False)

    @property
    def _expression(self) -> str:
        options = ("".join(WILDCARDS.get(sign) or _escaped(sign) for sign in one) for one in self.patterns)
        return f"^(?:{'|'.join(options)})$"


def find_phrase(ids: np.ndarray, words: pa.Array, slots: Sequence[Slot]) -> np.ndarray:
    """The position of the first token of each match. Matches may overlap, and stay within a context."""
    admitted = [slot.admits(words) for slot in slots]
    anchor = int(np.argmin([flags.sum() for flags in admitted]))
    firsts = _positions(ids, admitted[anchor]) - anchor
    firsts = firsts[(firsts >= 0) & (firsts + len(slots) <= len(ids))]
    for offset, flags in enumerate(admitted):
        if offset != anchor:
            firsts = firsts[flags[ids[firsts + offset]]]
    return firsts


def neighbours(ids: np.ndarray, positions: np.ndarray, reach: int) -> np.ndarray:
    """The ids (|reach|, n) after each position, or with a negative reach before it; -1 past its context."""
    steps = np.sign(reach) * np.arange(1, abs(reach) + 1)
    found = np.empty((len(steps), len(positions)), ids.dtype)
    is_inside = np.ones(len(positions), bool)
    for row, step in enumerate(steps):
        beside = ids.take(positions + step, mode="wrap")  # the stream's last -1 also stands before it
        is_inside &= beside >= 0
        found[row] = np.where(is_inside, beside, -1)
    return found


def spelling(ids: np.ndarray, words: pa.Array, firsts: np.ndarray, length: int) -> pa.Array:
    """The ``length`` words from each of ``firsts`` on, with spaces between them."""
    columns = (words.take(ids[firsts + offset]).cast(pa.string()) for offset in range(length))
    return pc.binary_join_element_wise(*columns, " ")


def is_near(
    ids: np.ndarray, flags: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, within: int
) -> np.ndarray:
    """Which matches have a word with one of ``flags`` at most ``within`` words to either side."""
    before, after = neighbours(ids, firsts, -within), neighbours(ids, lasts, within)
    return flags[before].any(axis=0) | flags[after].any(axis=0)


def side_keys(
    ids: np.ndarray, words: pa.Array, positions: np.ndarray, side: int, most: int | None
) -> tuple[np.ndarray, pa.Array]:
    """The ``most`` positions that sort first by the words on one side, -1 or 1, and a sort key for each."""
    beside = neighbours(ids, positions, side * _SORTED_WORDS) + 1
    spellings = pa.concat_arrays([pa.array([""], words.type), words])
    present = np.flatnonzero(np.bincount(beside.ravel(), minlength=1))
    folded = pc.utf8_lower(spellings.take(present))
    ranks = np.zeros(len(spellings), np.int64)
    ranks[present] = pc.rank(folded, tiebreaker="dense").to_numpy()
    chosen = np.lexsort(ranks[beside[::-1]])[:most]
    keys = pc.binary_join_element_wise(
        *(spellings.take(row).cast(pa.string()) for row in beside[:, chosen]), " "
    )
    return chosen, pc.utf8_lower(keys)


def _positions(ids: np.ndarray, flags: np.ndarray) -> np.ndarray:
    wanted = np.flatnonzero(flags).tolist()
    if len(wanted) > _MOST_COMPARISONS:
        return np.flatnonzero(flags[ids])
    return np.sort(np.concatenate([np.empty(0, np.int64), *(np.flatnonzero(ids == one) for one in wanted)]))


def _escaped(sign: str) -> str:
    """For RE2, which refuses some of the escapes that Python writes."""
    return sign if re.fullmatch(r"\w", sign) else f"\\x{{{ord(sign):x}}}"
