"""A pair is one uint64: the first word's id, scrambled, above the second word's id.

Scrambling spreads the frequent words evenly over the keys, so any equal ranges of keys make balanced shards,
and the pairs of one first word stay together.
"""

import numpy as np

SCRAMBLE = np.uint32(0x9E3779B1)  # odd, so that multiplying by it can be undone
_UNSCRAMBLE = np.uint32(pow(int(SCRAMBLE), -1, 1 << 32))


def join_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """From int32 ids."""
    return (first.view(np.uint32) * SCRAMBLE).astype(np.uint64) << np.uint64(32) | second.view(np.uint32)


def split_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The int32 ids of the first and second words."""
    first = (keys >> np.uint64(32)).astype(np.uint32) * _UNSCRAMBLE
    return first.view(np.int32), keys.astype(np.int32)


def lowest_keys(n_shards: int) -> np.ndarray:
    """Where each shard's range begins."""
    return ((np.arange(n_shards, dtype=np.uint64) << np.uint64(32)) // np.uint64(n_shards)) << np.uint64(32)


def shards_of_first_words(ids: np.ndarray, n_shards: int) -> np.ndarray:
    return np.searchsorted(lowest_keys(n_shards), join_keys(ids, ids), side="right") - 1
