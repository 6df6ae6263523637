"""The driver clusters the words, and tasks try each target's clusters on a sample of its contexts."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from wsd_spark.annotation.stored import read_annotations
from wsd_spark.arrays import hash_ranks
from wsd_spark.methods.pcnma.assignment import Folded, LatentSpace, Topics
from wsd_spark.methods.pcnma.candidates import Candidates, find_candidates
from wsd_spark.methods.pcnma.counting_stage import Corpus
from wsd_spark.methods.pcnma.lexicon import Lexicon
from wsd_spark.methods.pcnma.model import PcnmaModel
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.methods.pcnma.stream import REACH, TermStream
from wsd_spark.methods.pcnma.training_stage import Trained
from wsd_spark.methods.pcnma.usage import Usage, WordSenses, observe
from wsd_spark.senses.sampling import Quota
from wsd_spark.senses.sampling_stage import Sampler
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile

_RECORD = np.dtype(
    [("rank", "<f8"), ("target", "<i4"), ("place", "<i4", 2), ("window", "<i4", 2 * REACH + 1)]
)
_BATCH = 1 << 16  # occurrences ranked at a time


class Found(NamedTuple):
    """The model, and what describes each target's senses. An example is a part's number and a token's."""

    model: PcnmaModel
    candidates: list[Candidates]
    usages: list[Usage]


def find_senses(
    corpus: Corpus, trained: Trained, settings: PcnmaSettings, sampling: InductionSettings, *, seed: int
) -> Found:
    engine, lexicon = corpus.engine, trained.lexicon
    space = LatentSpace(
        lexicon.terms,
        {letter: Topics.of(model.factors) for letter, model in trained.models.items()},
        trained.edges,
        settings.topic_weight,
    )
    candidates = find_candidates(lexicon, trained.models, settings, seed=seed)
    counts, draw = lexicon.counts[lexicon.targets], partial(_draw, corpus.scratch, lexicon, seed)
    sampler = Sampler(draw, corpus.batches, counts, sampling.sample_size, _RECORD)
    watch = partial(observe, min_share=sampling.min_sense_share, rounds=settings.refine_rounds)
    work = partial(_observe, watch, space, lexicon, [own.folded for own in candidates])
    observed = dict(chain.from_iterable(sampler.map(engine, "sample and assign", work)))
    targets, usages = zip(*(observed[number] for number in range(len(counts))), strict=True)
    return Found(PcnmaModel(space, list(targets)), candidates, list(usages))


def _draw(
    folder: Folder, lexicon: Lexicon, seed: int, quota: Quota, parts: list[tuple[int, DataFile]]
) -> Iterator[np.ndarray]:
    for number, part in parts:
        stream = TermStream.of(read_annotations(folder, part), lexicon.terms)
        targets = stream.numbers_among(lexicon.targets)
        occurrences = np.flatnonzero((targets >= 0) & (quota.limits[targets] > 0))
        for positions in np.array_split(occurrences, len(occurrences) // _BATCH + 1):
            records = np.empty(len(positions), _RECORD)
            records["target"], records["window"] = targets[positions], stream.windows(positions)
            records["place"][:, 0], records["place"][:, 1] = number, positions
            records["rank"] = hash_ranks(np.ascontiguousarray(records["window"]), seed)
            yield quota.lowest(records)


def _observe(
    watch: Callable[..., tuple[WordSenses, Usage]],
    space: LatentSpace,
    lexicon: Lexicon,
    candidates: list[Folded],
    _: int,
    samples: list[np.ndarray],
) -> list[tuple[int, tuple[WordSenses, Usage]]]:
    frequencies, found = lexicon.counts[: lexicon.n_context_words], []
    for sample in samples:
        number = int(sample["target"][0])
        senses, usage = watch(sample["window"], candidates[number], space, frequencies)
        places = [sample["place"][rows] for rows in usage.examples]
        found.append((number, (senses, usage._replace(examples=places))))
    return found
