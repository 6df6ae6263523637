"""The default method for `discriminate`: in a store's word space, or in one from the instances themselves."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from wsd_spark.clustering.result import Clustering, StoppingCurve, number_by_size
from wsd_spark.engine.engine import Engine
from wsd_spark.instances.tasks import WordTask
from wsd_spark.methods.default.instances import InstanceClusterer, form_to_harvest
from wsd_spark.methods.default.training import train_space
from wsd_spark.senses.request import Request
from wsd_spark.senses.sampling import Origins, Quota, candidates
from wsd_spark.senses.sampling_stage import Sampler
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.stage import Clusterer, Discrimination
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.senses.targets import Matcher, Target
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot
from wsd_spark.text.tokens import Tokenizer, renumber

_MOST_TOKENS = 200_000_000  # of a larger corpus, only evenly spaced parts are read


def learn(work: Discrimination, request: Request) -> Clusterer:
    if not work.store:
        texts = [instance.text for task in work.tasks for part in task for instance in part]
        space = train_space(texts, work.tokenizer, work.stop_words, seed=request.seed)
        return _Clusterer(space, work.tokenizer, request, {})
    work.pass_over_training("the default method learns from the store")
    stored = StoredSpace.open(work.store, request.count_set)
    forms = [form_to_harvest(task.instances, work.tokenizer) for task in work.tasks]
    harvested = harvest(
        work.engine, work.store, stored, forms, size=request.settings.sample_size, seed=request.seed
    )
    return _Clusterer(stored, work.tokenizer, request, harvested)


def harvest(
    engine: Engine,
    store: Snapshot,
    space: StoredSpace,
    words: Collection[str],
    *,
    size: int,
    seed: int,
) -> dict[str, np.ndarray]:
    """Up to ``size`` CONTEXT records from the corpus for each of ``words`` that has a vector."""
    known = space.vocabulary
    ids = known.index.find(pa.array(sorted(set(words)), pa.string()))
    ids = ids[ids >= 0]
    names = known.words.take(ids).to_pylist()
    step = -(-space.text["n_tokens"] // _MOST_TOKENS)
    parts = store.result("corpus").tables["documents"][::step]
    batches = engine.share_out(parts, [1] * len(parts), len(parts))
    sampler = Sampler(partial(_draw, space, names, seed), batches, -(-known.counts[ids] // step), size)
    return {
        names[sample["target"][0]]: sample
        for samples in sampler.map(engine, "sample", lambda _, samples: samples)
        for sample in samples
    }


def _draw(
    space: StoredSpace,
    names: list[str],
    seed: int,
    quota: Quota,
    parts: list[DataFile],
) -> Iterator[np.ndarray]:
    matcher = Matcher([Target(name, (name,)) for name in names], space.words)
    for part in parts:
        texts = space.folder.read_table(part, ["text"])["text"]
        tokens = space.tokenizer.tokenize(texts)
        ids = renumber(tokens.ids, tokens.words, matcher.index)
        origins = Origins.of_documents(texts)
        yield candidates(tokens, origins, ids, matcher.find(ids), quota, part=0, seed=seed)


@dataclass(frozen=True)
class _Clusterer:
    space: WordSpace | StoredSpace  # each task reads a stored one itself
    tokenizer: Tokenizer
    request: Request
    harvested: Mapping[str, np.ndarray]

    def __call__(self, task: WordTask) -> Clustering:
        found = self._clusterer.cluster(task.instances)
        labels, curve = number_by_size(found.labels), None
        if found.affinities:
            values = np.array([found.affinities.get(k + 1, np.nan) for k in range(max(found.affinities))])
            chosen, cut = int(labels.max()) + 1, self.request.settings.granularity
            curve = StoppingCurve("affinity of the closest two", values, chosen, cut)
        return Clustering(labels, curve=curve)

    @cached_property
    def _clusterer(self) -> InstanceClusterer:
        space = self.space.load() if isinstance(self.space, StoredSpace) else self.space
        return InstanceClusterer(
            space, self.tokenizer, self.request.settings, self.request.seed, self.harvested
        )
