"""What the judges learn from: words whose usages have known senses, and words of one or several meanings."""

import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import gold
import numpy as np
from corpus_senses import TAGGED_SETS, tagged_sentences
from gold import GoldSet
from scipy.special import softmax

from wsd_spark.arrays import membership
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.files import Opener
from wsd_spark.instances import Instance
from wsd_spark.methods.default.clusters import Evidence
from wsd_spark.methods.default.instances import InstanceClusterer
from wsd_spark.methods.default.instances_stage import harvest
from wsd_spark.senses.contexts import REACH, Contexts
from wsd_spark.senses.space import WordSpace, unit
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.senses.tagger import fit_weights
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.store.store import Snapshot

MEANINGS = tomllib.loads(Path(__file__).with_name("judges_words.toml").read_text("utf-8"))
_ASSIGNMENT_SHARPNESS = 25
_PSEUDO_ROUNDS = 2


@dataclass(frozen=True)
class Lesson:
    teacher: str
    word: str
    evidence: Evidence
    agreement: np.ndarray | None  # (2, usages, usages): pairs of contexts with one sense, and with two


@dataclass(frozen=True)
class GoldWord:
    """Sentences of one word form, with a row of senses for each person who labelled them."""

    vectors: np.ndarray
    senses: np.ndarray


class Corpus:
    """A store, as `induce` samples it."""

    def __init__(self, path: str, seed: int = 0) -> None:
        self._store, self._seed = Snapshot.open(path, Opener()), seed
        self._stored = StoredSpace.open(self._store)
        self.space = self._stored.load()
        self.clusterer = InstanceClusterer(self.space, self._stored.tokenizer, InductionSettings())

    def samples(self, words: Collection[str]) -> dict[str, np.ndarray]:
        size = self.clusterer.settings.sample_size
        return harvest(InProcessEngine(), self._store, self._stored, words, size=size, seed=self._seed)


def gold_words(data: Path, corpus: Corpus) -> dict[str, dict[str, GoldWord]]:
    """By teacher and word form."""

    def word(instances: Sequence[Instance], senses: Sequence[Sequence[str]]) -> GoldWord:
        numbered = [np.unique(own, return_inverse=True)[1] for own in zip(*senses, strict=True)]
        return GoldWord(corpus.clusterer.contexts(instances).vectors, np.array(numbered))

    found = {
        name: {
            form: word([Instance(form, "", s.text, (s.start, s.end)) for s in own], [s.senses for s in own])
            for form, own in tagged_sentences(data, name).items()
        }
        for name in TAGGED_SETS
    }
    sets = gold.coarsewsd(data), gold.senseval2(data, training=True), gold.semcor_wsi(data)
    for name, tagged in zip(("coarsewsd", "senseval2", "semcor-wsi"), sets, strict=True):
        forms: dict[str, list[Instance]] = {}
        for instance in tagged.instances:
            forms.setdefault(instance.text[slice(*instance.head or (0, 0))].lower(), []).append(instance)
        found[name] = {
            form: word(own, [[sense] for sense in _senses(tagged, own)])
            for form, own in forms.items()
            if len(own) >= 30 and form.isalpha()
        }
    return found


def gold_lessons(
    teacher: str, word: str, sample: np.ndarray, space: WordSpace, own: GoldWord
) -> Iterator[Lesson]:
    """A usage has the senses of the gold sentences that lie nearest to it."""
    is_same = np.mean([row[:, None] == row for row in own.senses], axis=0)
    for contexts, evidence in variants(sample, space):
        weights = fit_weights(contexts.vectors, membership(evidence.usages))
        shares = softmax(_ASSIGNMENT_SHARPNESS * (own.vectors @ weights[:, :-2].T + weights[:, -2]), axis=1)
        yield Lesson(teacher, word, evidence, _agreement(shares, is_same))


def labelled_lessons(corpus: Corpus, name: str, samples: Mapping[str, np.ndarray]) -> Iterator[Lesson]:
    """The model-labelled words. Which usages agree is known only for those of one meaning."""
    for kind, words in MEANINGS[name].items():
        for word in words.split():
            for _, evidence in variants(samples[word], corpus.space):
                pairs = np.outer(evidence.sizes, evidence.sizes)
                agreement = np.array([pairs, 0 * pairs]) if kind == "one" else None
                yield Lesson(f"{name}, {kind}", word, evidence, agreement)


def pseudo_lessons(corpus: Corpus, name: str, samples: Mapping[str, np.ndarray]) -> Iterator[Lesson]:
    """Two or three words of one meaning each are read as one word (Gale, Church and Yarowsky 1992)."""
    for seed in range(_PSEUDO_ROUNDS):
        random = np.random.default_rng(seed)
        ids = np.array([samples[word]["window"][0, REACH] for word in MEANINGS[name]["one"].split()])
        groups = [(group, _zipf_shares(len(group), random)) for group in _alike(ids, corpus.space, random)]
        space = _conflated(corpus.space, groups)
        for group, shares in groups:
            words = corpus.space.words.take(group).to_pylist()
            size = min(len(samples[word]) / share for word, share in zip(words, shares, strict=True))
            parts = [
                samples[word][: int(share * min(size, 1500))]
                for word, share in zip(words, shares, strict=True)
            ]
            sample = np.concatenate(parts)
            sample["target"] = sample["window"][:, REACH]
            sample["window"][np.isin(sample["window"], group)] = group[0]
            sample = random.permutation(sample)
            for contexts, evidence in variants(sample, space):
                senses = np.unique(sample["target"][: len(contexts)], return_inverse=True)[1]
                counts = membership(evidence.usages).T @ membership(senses)
                agreement = _agreement(counts.T, np.eye(len(counts.T)))
                yield Lesson(f"{name}, pseudo-words", words[0], evidence, agreement)


def variants(sample: np.ndarray, space: WordSpace) -> Iterator[tuple[Contexts, Evidence]]:
    """The sample as it is, and as one other kind of corpus would give it."""
    random = np.random.default_rng(sample["document"][0])
    other = sample[: random.choice([80, 200, 500, len(sample)])].copy()
    # In a huge corpus few sampled contexts share a document, and in one of single lines none do.
    is_apart = random.random(len(other)) < random.choice(
        [0, 0.7, 1] if len(other) < len(sample) else [0.7, 1]
    )
    other["document"][is_apart] = np.flatnonzero(is_apart)
    for own in sample, other:
        contexts = Contexts.of_sample(own, space)
        if (evidence := Evidence.of(own, contexts)).cues:
            yield contexts, evidence


def _agreement(shares: np.ndarray, is_same: np.ndarray) -> np.ndarray:
    """``shares`` of each item belong to each usage, and ``is_same`` tells which items share a sense."""
    return np.array([shares.T @ is_same @ shares, shares.T @ (1 - is_same) @ shares])


def _senses(tagged: GoldSet, instances: Sequence[Instance]) -> list[str]:
    return [min(tagged.answers[i.word].get(i.instance_id, ""), default="") for i in instances]


def _alike(ids: np.ndarray, space: WordSpace, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Groups that share their frames more than most, but not their topics."""
    frames, left = np.hstack([space.first, space.second]), random.permutation(ids)
    while len(left) > 20:
        others = left[1:][space.topic[left[1:]] @ space.topic[left[0]] < 0.3][:12]
        nearest = others[np.argsort(-frames[others] @ frames[left[0]])][: random.choice([1, 1, 2])]
        yield np.append(left[0], nearest)
        left = left[1:][~np.isin(left[1:], nearest)]


def _zipf_shares(count: int, random: np.random.Generator) -> np.ndarray:
    shares = np.append(1, np.exp(random.uniform(np.log(0.04), 0, count - 1)))
    return shares / shares.sum()


def _conflated(space: WordSpace, groups: Sequence[tuple[np.ndarray, np.ndarray]]) -> WordSpace:
    """The first word of each group has the vectors that the whole group would have as one word."""
    tables = {name: getattr(space, name).copy() for name in ("topic", "first", "second")}
    for table in tables.values():
        for group, shares in groups:
            table[group[0]] = unit(np.sqrt(shares) @ table[group])
    return replace(space, **tables)
