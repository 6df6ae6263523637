"""Samples of words' contexts from a store, drawn in one process by the kernels of `induce`."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa

from wsd_spark.counts.stored import TokenisedCorpus
from wsd_spark.senses.sampling import candidates, rank_limits, samples
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.senses.targets import Matcher, Target

_MOST_TOKENS = 200_000_000  # of a larger corpus, only evenly spaced parts are read


def harvest(
    tokens: TokenisedCorpus, space: StoredSpace, words: Collection[str], *, size: int, seed: int
) -> dict[str, np.ndarray]:
    """Up to ``size`` windows for each of ``words`` that has a vector. Memory holds them and one part."""
    known = space.vocabulary
    ids = known.index.find(pa.array(sorted(set(words)), pa.string()))
    ids = ids[ids >= 0]
    if not len(ids):
        return {}
    names = known.words.take(ids).to_pylist()
    matcher = Matcher([Target(name, (name,)) for name in names], known.words)
    step = -(-tokens.result.rows("tokens") // _MOST_TOKENS)
    limits = rank_limits(known.counts[ids] / step, size)
    streams = (tokens.stream(part, matcher.index) for part in tokens.parts[::step])
    found = [candidates(stream, matcher.find(stream), limits, part=0, seed=seed) for stream in streams]
    drawn = samples(np.concatenate(found), limits, size)
    return {names[sample["target"][0]]: np.ascontiguousarray(sample["window"]) for sample in drawn}
