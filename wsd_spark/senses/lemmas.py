"""Targets such as ``bank.n``: a lemma as one part of speech, found by a text's annotations."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import LETTER_OF_POS, LETTERS, Annotations
from wsd_spark.text.spelling import LATEST, Spelling
from wsd_spark.text.tokens import BREAK, Tokens
from wsd_spark.text.word_index import MISSING, WordIndex

# Not an abbreviation such as "u.n" or "u.s.a".
_LEMMA_AND_LETTER = re.compile(rf"(?![a-z]\.)[^.]+\.[{LETTERS}]", re.IGNORECASE)


def lemma_target(typed: str, spelling: Spelling = LATEST) -> str | None:
    """The name of the lemma target that was typed, in any case, or None if it is a plain word or phrase."""
    if not _LEMMA_AND_LETTER.fullmatch(typed.strip()):
        return None
    return spelling.word(typed.strip()[:-2]) + typed.strip()[-2:].lower()


class LemmaMatcher:
    """Finds lemma targets, each by its number. ``names`` has None for a target of another kind."""

    def __init__(self, names: Sequence[str | None]) -> None:
        numbers = [number for number, name in enumerate(names) if name]
        self._lemmas = WordIndex()
        ids = self._lemmas.add(pa.array([name[:-2] for name in names if name], pa.string()))
        # The spare last row and column are for other lemmas and other parts of speech.
        self._target_at = np.full((len(self._lemmas) + 1, len(LETTERS) + 1), MISSING, np.int32)
        self._target_at[ids, [LETTERS.index(name[-1]) for name in names if name]] = numbers

    def find(self, tokens: Tokens, annotations: Annotations) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each occurrence's target, and the range of ``tokens`` that shares characters with it.

        The parser cuts words by its own rules. What the token pattern passes over is no occurrence.
        """
        lemmas = self._lemmas.find(annotations.lemmas)[annotations.lemma_ids]
        targets = self._target_at[lemmas, LETTER_OF_POS[annotations.pos]]
        found = np.flatnonzero((targets != MISSING) & (annotations.starts < annotations.ends))
        origins = annotations.texts_of(found) << 32

        words = np.flatnonzero(tokens.ids != BREAK)
        texts, starts, ends = tokens.locate(words)
        firsts = np.searchsorted((texts << 32) + ends, origins + annotations.starts[found], side="right")
        stops = np.searchsorted((texts << 32) + starts, origins + annotations.ends[found])
        # A token such as "bank-to-bank" is one occurrence, though the parser sees two.
        overlapping = np.flatnonzero(firsts < stops)
        _, distinct = np.unique(firsts[overlapping] << 32 | targets[found][overlapping], return_index=True)
        kept = overlapping[distinct]
        return targets[found][kept], words[firsts[kept]], words[stops[kept] - 1] + 1
