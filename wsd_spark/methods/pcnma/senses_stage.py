"""The driver clusters the words, and tasks try each target's clusters on a sample of its contexts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from wsd_spark.annotation.stored import read_annotations
from wsd_spark.arrays import groups
from wsd_spark.methods.pcnma.assignment import Folded, LatentSpace, Topics
from wsd_spark.methods.pcnma.candidates import Candidates, find_candidates
from wsd_spark.methods.pcnma.counting_stage import Corpus
from wsd_spark.methods.pcnma.lexicon import Lexicon
from wsd_spark.methods.pcnma.model import PcnmaModel
from wsd_spark.methods.pcnma.stream import REACH, TermStream
from wsd_spark.methods.pcnma.training_stage import Trained
from wsd_spark.methods.pcnma.usage import Usage, WordSenses, observe
from wsd_spark.senses.sampling import hash_ranks, rank_limits, samples
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.pcnma import PcnmaSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile

_RECORD = np.dtype(
    [("rank", "<f8"), ("target", "<i4"), ("place", "<i4", 2), ("window", "<i4", 2 * REACH + 1)]
)
_COPIES_HELD = 8  # how many times over a shard's contexts must fit in a task's memory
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
    counts = lexicon.counts[lexicon.targets]
    sample_bytes = int(np.minimum(counts, sampling.sample_size).sum()) * _RECORD.itemsize
    n_shards = min(len(counts), engine.task_count(sample_bytes, engine.memory / _COPIES_HELD))
    limits = rank_limits(counts, sampling.sample_size)
    send = partial(_send_contexts, corpus.scratch, lexicon, limits, seed, n_shards)
    job = _Observing(
        space, lexicon, [own.folded for own in candidates], limits, sampling, settings.refine_rounds
    )
    observed = dict(
        chain.from_iterable(engine.shuffle("sample and assign", send, corpus.batches, job.run, n_shards))
    )
    targets, usages = zip(*(observed[number] for number in range(len(counts))), strict=True)
    return Found(PcnmaModel(space, list(targets)), candidates, list(usages))


def _send_contexts(
    folder: Folder,
    lexicon: Lexicon,
    limits: np.ndarray,
    seed: int,
    n_shards: int,
    parts: list[tuple[int, DataFile]],
) -> Iterator[tuple[int, bytes]]:
    lowest = np.ones(len(limits))
    for number, part in parts:
        stream = TermStream.of(read_annotations(folder, part), lexicon.terms)
        targets = stream.numbers_among(lexicon.targets)
        occurrences = np.flatnonzero(targets >= 0)
        for positions in np.array_split(occurrences, len(occurrences) // _BATCH + 1):
            records = np.empty(len(positions), _RECORD)
            records["target"], records["window"] = targets[positions], stream.windows(positions)
            records["place"][:, 0], records["place"][:, 1] = number, positions
            records["rank"] = hash_ranks(np.ascontiguousarray(records["window"]), seed)
            # A target that occurs only in boilerplate may have nothing under its limit, yet needs a context.
            np.minimum.at(lowest, records["target"], records["rank"])
            records = records[records["rank"] <= np.maximum(limits, lowest)[records["target"]]]
            for shard, members in groups(records["target"] % n_shards):
                yield shard, records.take(members).tobytes()


@dataclass(frozen=True)
class _Observing:
    space: LatentSpace
    lexicon: Lexicon
    candidates: list[Folded]
    limits: np.ndarray
    sampling: InductionSettings
    rounds: int

    def run(self, _: int, blocks: Iterator[bytes]) -> list[tuple[int, tuple[WordSenses, Usage]]]:
        frequencies, found = self.lexicon.counts[: self.lexicon.n_context_words], []

        for sample in samples(
            np.frombuffer(b"".join(blocks), _RECORD), self.limits, self.sampling.sample_size
        ):
            number = int(sample["target"][0])
            senses, usage = observe(
                sample["window"],
                self.candidates[number],
                self.space,
                frequencies,
                min_share=self.sampling.min_sense_share,
                rounds=self.rounds,
            )
            found.append(
                (
                    number,
                    (senses, usage._replace(examples=[sample["place"][rows] for rows in usage.examples])),
                )
            )
        return found
