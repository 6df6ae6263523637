"""Turns texts into a stream of word ids, with no Python work for each token.

A compiled loop cuts the text into pieces and numbers the distinct ones. Only those are looked into, if they
may hold other than one word, and spelled. Memory is about five times the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numba import njit

from wsd_spark.selection import count_below
from wsd_spark.settings.counting import LATEST_RULES, WORD_PATTERN
from wsd_spark.text.characters import character_classes
from wsd_spark.text.pieces import PieceRules
from wsd_spark.text.spelling import Spelling
from wsd_spark.text.word_index import MISSING, WordIndex, padded_bytes
from wsd_spark.text.wrong_rules import dotless_i_warnings, segmentation_warnings

BREAK = -1

_OUTSIDE, _INSIDE, _NEWLINE = 0, 1, 2
_FIRST_DIVIDED = -2  # in place of a word id; further divided pieces count down from it

# An apostrophe ends a word, and these would be taken for other words: won't is not "won".
_NEGATED = {"won": "will", "don": "do", "haven": "have", "shan": "shall"}
_APOSTROPHES = "'’`´‘"


@dataclass(frozen=True)
class Tokens:
    """The tokens of some texts, in order."""

    ids: np.ndarray  # int32 positions in `words`; BREAK ends each context
    words: pa.Array
    data: np.ndarray  # the texts' bytes, a newline after each
    text_offsets: np.ndarray  # where each text starts in `data`, and the last one ends
    starts: np.ndarray  # where each token starts in `data`
    ends: np.ndarray

    @cached_property
    def text_bounds(self) -> np.ndarray:
        """Text i has the tokens ``ids[text_bounds[i]:text_bounds[i + 1]]``."""
        return np.searchsorted(self.starts, self.text_offsets)

    def word_counts(self) -> np.ndarray:
        """How often each of `words` occurs."""
        counts = np.zeros(len(self.words) + 1, np.int64)
        np.add.at(counts, self.ids, 1)  # BREAK falls on the spare last element
        return counts[:-1]

    def locate(
        self, positions: np.ndarray, lasts: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For positions in `ids`: the number of the text, and the token's range of characters in it.

        With ``lasts``, each range runs on to the end of that token.
        """
        text = count_below(self.text_bounds[1:] - 1, positions)
        origin = self.characters_before(self.text_offsets)[text]
        starts, ends = self.starts[positions], self.ends[positions if lasts is None else lasts]
        return text, self.characters_before(starts) - origin, self.characters_before(ends) - origin

    def characters_before(self, offsets: np.ndarray) -> np.ndarray:
        """For places in `data`."""
        return offsets - count_below(self._continuation_bytes, offsets)

    @cached_property
    def _continuation_bytes(self) -> np.ndarray:
        return np.flatnonzero(self.data.view(np.int8) < -64).astype(np.uint32)


@dataclass(frozen=True)
class Tokenizer:
    """Finds matches of ``pattern`` between spaces, and spells them as `Spelling` does.

    Where case is folded, the pattern ignores case too. A newline ends a context.
    """

    pattern: str = WORD_PATTERN
    keep_case: bool = False
    rules: int = LATEST_RULES
    dotless_i: bool = False
    segments: bool = False  # whether scripts without spaces are cut into words
    negations: bool = True  # whether won't is "will" and "t"; never under the first rules

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.keep_case, self.rules, self.dotless_i)

    @property
    def mends_negations(self) -> bool:
        return self.negations and self.rules > 1

    def tokenize(self, texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> Tokens:
        """Tokenise up to 4 GiB of text."""
        data, text_offsets = padded_bytes(_with_newlines(texts))
        rules = PieceRules(self.pattern, self.keep_case, self.rules, self.segments)
        starts, ends = np.empty((2, len(data)), np.uint32)  # only the pages that get used cost memory
        n_pieces = _scan(data, _character_classes(rules.piece_pattern), starts, ends)
        starts, ends = starts[:n_pieces], ends[:n_pieces]
        index = WordIndex()
        piece_ids = index.add_spans(data, starts, ends)
        pieces = index.words

        is_whole = pc.invert(pc.starts_with(pieces, "\n")).to_numpy(zero_copy_only=False)
        divided = rules.divide(pieces, is_whole)
        is_whole[divided.pieces] = False
        words, meanings = WordIndex(), np.full(len(pieces), BREAK, np.int32)
        meanings[is_whole] = words.add(self.normalise(pieces.filter(is_whole)))
        meanings[divided.pieces] = _FIRST_DIVIDED - np.arange(len(divided.pieces))
        part_words = words.add(self.normalise(divided.forms))[divided.form_ids]

        stream = found = piece_ids, starts, ends
        if divided.sizes.max(initial=0) > 1:  # otherwise tokens can overwrite their pieces
            sizes = np.ones(len(pieces), np.int32)
            sizes[divided.pieces] = divided.sizes
            room = sizes[piece_ids].sum()
            found = np.empty(room, np.int32), np.empty(room, np.uint32), np.empty(room, np.uint32)
        bounds = np.append(0, np.cumsum(divided.sizes))
        n_tokens = _expand(stream, meanings, bounds, part_words, divided.spans, found)
        ids, starts, ends = (column[:n_tokens] for column in found)
        if self.mends_negations:
            return Tokens(*_mend_negations(ids, words, data, starts, ends), data, text_offsets, starts, ends)
        return Tokens(ids, words.words, data, text_offsets, starts, ends)

    def normalise(self, forms: pa.Array) -> pa.Array:
        """The vocabulary's spelling of each form."""
        return self.spelling.words(forms)

    def warnings(self, words: pa.Array, counts: np.ndarray) -> list[str]:
        """What a vocabulary shows of a setting that its text needs, and that this tokenizer lacks."""
        found = [] if self.segments else segmentation_warnings(words, counts)
        return found + ([] if self.dotless_i or self.keep_case else dotless_i_warnings(words, counts))


def renumber(ids: np.ndarray, words: pa.Array, index: WordIndex) -> np.ndarray:
    """A stream of positions in ``words`` as ids of ``index``. An unknown word gets the id past the last."""
    found = index.find(words)
    found[found == MISSING] = len(index)
    return np.append(found, np.int32(BREAK))[ids]  # BREAK is -1, the last element


def _with_newlines(texts: pa.Array | pa.ChunkedArray | Sequence[str]) -> pa.Array | pa.ChunkedArray:
    if not isinstance(texts, pa.Array | pa.ChunkedArray):
        texts = pa.array(texts, pa.large_string())
    empty, newline = pa.array(["", "\n"], texts.type)
    return pc.binary_join_element_wise(texts, empty, newline)


def _mend_negations(
    ids: np.ndarray, words: WordIndex, data: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, pa.Array]:
    """The ids and the words, once each of `_NEGATED` before *'t* has become its verb."""
    small, capital = words.find(pa.array(["t", "T"])).tolist()
    if small == capital == MISSING:
        return ids, words.words
    after = np.concatenate([np.flatnonzero(ids[1:] == t) + 1 for t in {small, capital} - {MISSING}])
    gaps = WordIndex(pa.array(list(_APOSTROPHES))).add_spans(data, ends[after - 1], starts[after])
    before = after[gaps < len(_APOSTROPHES)] - 1
    verbs = {
        case(stem): case(verb) for stem, verb in _NEGATED.items() for case in (str, str.title, str.upper)
    }
    unused = []
    for stem, verb in zip(words.find(pa.array(verbs.keys())), verbs.values(), strict=True):
        if stem != MISSING and len(places := before[ids[before] == stem]):
            ids[places] = words.add(pa.array([verb]))
            unused += [] if stem in ids else [stem]
    if not unused:
        return ids, words.words
    kept = words.words.take(np.delete(np.arange(len(words)), unused))
    return renumber(ids, words.words, WordIndex(kept)), kept


@cache
def _character_classes(inside: str) -> np.ndarray:
    """The class of every code point, for pieces that are runs of one set of characters."""
    classes = character_classes({_INSIDE: inside}, regex.V1)
    classes[ord("\n")] = _NEWLINE
    return classes


@njit(cache=True)
def _scan(data: np.ndarray, classes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> int:
    """Find the runs of inside characters, and of newlines, in UTF-8 text. Returns their number.

    Bounds are written at every step and kept only where the class changes: a branch there would be
    mispredicted twice a word. Unsigned counters spare the check for negative indices.
    """
    one = np.uint64(1)
    at = n_starts = n_ends = np.uint64(0)
    previous = np.uint8(_OUTSIDE)
    stop = np.uint64(len(data) - 7)  # one byte into the padding, which ends the last run
    while at < stop:
        starts[n_starts] = ends[n_ends] = at
        code = np.uint64(data[at])
        at += one
        if code >= 0x80:
            n_more = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= np.uint64(0x3F >> n_more)
            for _ in range(n_more):
                code = (code << np.uint64(6)) | np.uint64(data[at] & 0x3F)
                at += one
        current = classes[code]
        changed = current != previous
        n_starts += np.uint64(changed & (current != _OUTSIDE))
        n_ends += np.uint64(changed & (previous != _OUTSIDE))
        previous = current
    return int(n_ends)


@njit(cache=True)
def _expand(
    stream: tuple[np.ndarray, np.ndarray, np.ndarray],
    meanings: np.ndarray,
    bounds: np.ndarray,
    part_words: np.ndarray,
    part_spans: np.ndarray,
    found: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> int:
    """Write the ids, starts and ends of the tokens in a stream of pieces to ``found``. Returns their number.

    A piece means a word id, or BREAK, or that divided piece i has the parts ``bounds[i]:bounds[i + 1]``.
    """
    piece_ids, piece_starts, piece_ends = stream
    ids, starts, ends = found
    n_tokens = np.uint64(0)
    for i in range(len(piece_ids)):
        meaning, start = meanings[np.uint32(piece_ids[i])], piece_starts[i]
        if meaning > _FIRST_DIVIDED:
            ids[n_tokens], starts[n_tokens], ends[n_tokens] = meaning, start, piece_ends[i]
            n_tokens += np.uint64(1)
            continue
        divided = _FIRST_DIVIDED - meaning
        for part in range(bounds[divided], bounds[divided + 1]):
            ids[n_tokens] = part_words[part]
            starts[n_tokens], ends[n_tokens] = start + part_spans[part, 0], start + part_spans[part, 1]
            n_tokens += np.uint64(1)
    return int(n_tokens)
