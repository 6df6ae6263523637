"""What annotated text is counted in: terms such as ``bank.n``, and features such as ``obj←rob``."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import LETTER_OF_POS, LETTERS, Annotations
from wsd_spark.annotation.dependencies import dependencies


class Named(NamedTuple):
    """The token at ``positions[i]`` has ``names[ids[i]]``."""

    positions: np.ndarray
    ids: np.ndarray
    names: pa.Array


def terms(text: Annotations) -> Named:
    """The lemma and part of speech of every noun, verb, adjective and adverb."""
    letters = LETTER_OF_POS[text.pos]
    positions = np.flatnonzero(letters >= 0)
    suffixes = pa.array([f".{letter}" for letter in LETTERS])
    return _joined(positions, text.lemmas, text.lemma_ids[positions], suffixes, letters[positions])


def features(text: Annotations) -> Named:
    """Each dependency, as a feature of both its words: → leads to the dependent, ← to the head."""
    heads, dependents, relation_ids, relations = dependencies(text)
    arrows = pa.concat_arrays([pc.binary_join_element_wise(relations, arrow, "") for arrow in "→←"])
    directed = np.concatenate([relation_ids, relation_ids + len(relations)])
    positions, others = np.concatenate([heads, dependents]), np.concatenate([dependents, heads])
    return _joined(positions, arrows, directed, text.lemmas, text.lemma_ids[others])


def _joined(
    positions: np.ndarray, left: pa.Array, left_ids: np.ndarray, right: pa.Array, right_ids: np.ndarray
) -> Named:
    """Strings are made for the distinct pairs only."""
    pairs = pa.array(left_ids.astype(np.int64) << 32 | right_ids).dictionary_encode()
    distinct = pairs.dictionary.to_numpy()
    names = pc.binary_join_element_wise(left.take(distinct >> 32), right.take(distinct & 0xFFFFFFFF), "")
    return Named(positions, pairs.indices.to_numpy(), names)
