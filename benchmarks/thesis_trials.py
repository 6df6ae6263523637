"""The words, splits and sense filters of Purandare's (2004) experiments, and other tagged texts."""

import csv
import gzip
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path

import gold

from wsd_spark.corpus import markup
from wsd_spark.evaluation.gold import frequent_senses, single_senses
from wsd_spark.instances import Instance

Tagged = list[tuple[Instance, str]]
_LARGE_WORDS = {"line.n": 3, "hard.a": 2, "serve.v": 4}  # with the number of senses that the thesis kept


@dataclass(frozen=True)
class Trial:
    """Instances with their senses, which serve only to filter and to score."""

    word: str
    training: Tagged
    test: Tagged

    def filtered(self, *, percent: float) -> "Trial":
        """Each part without the senses that have under ``percent`` of it."""
        parts = (_only(part, frequent_senses(_senses(part), percent=percent)) for part in self._parts())
        return Trial(self.word, *parts)

    def top_senses(self, rank: int) -> "Trial":
        """Only the senses that are most frequent in training, ties kept."""
        return self.with_senses(frequent_senses(_senses(self.training), rank=rank))

    def with_senses(self, kept: set[str]) -> "Trial":
        return Trial(self.word, *(_only(part, kept) for part in self._parts()))

    def pooled_with(self, other: "Trial") -> "Trial":
        return Trial(f"{self.word}-{other.word}", self.training + other.training, self.test + other.test)

    def _parts(self) -> tuple[Tagged, Tagged]:
        return self.training, self.test


@cache
def senseval2(data: Path) -> dict[str, Trial]:
    """The 73 words in their standard split."""
    training, test = _by_word(gold.senseval2(data, training=True)), _by_word(gold.senseval2(data))
    return {word: Trial(word, training[word], test[word]) for word in test}


@cache
def line_hard_serve(data: Path) -> dict[str, Trial]:
    """The three large words, split 60/40 at random."""
    trials = {}
    for word, tagged in _by_word(gold.line_hard_serve(data)).items():
        name, cut = word.replace("-", "."), round(0.6 * len(tagged))
        trials[name] = Trial(name, tagged[:cut], tagged[cut:])
    return trials


def balanced_line(data: Path) -> Trial:
    """200 training and 100 test instances of each of the six senses of *line*."""
    line = line_hard_serve(data)["line.n"]
    by_sense = [_only(line.training + line.test, {sense}) for sense in sorted(set(_senses(line.test)))]
    training, test = (
        [row for rows in by_sense for row in rows[cut]] for cut in (slice(200), slice(200, 300))
    )
    return Trial("line", training, test)


def named(data: Path, name: str) -> Trial:
    """A word, or two pooled, as experiments 2 and 3 name and filter them.

    The thesis states a 10% filter. Its numbers of instances fit that for the three large words, where we keep
    the same senses, but for SENSEVAL-2 they fit 5%.
    """
    if n_senses := _LARGE_WORDS.get(word := name.replace("-", ".")):
        trial = line_hard_serve(data)[word]
        return trial.with_senses(frequent_senses(_senses(trial.training + trial.test), rank=n_senses))
    return reduce(Trial.pooled_with, (senseval2(data)[word] for word in name.split("-"))).filtered(percent=5)


def published(data: Path, name: str) -> list[dict[str, str]]:
    """The rows of one of the thesis's tables."""
    with (data / f"published/purandare-{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def names(data: Path) -> list[Trial]:
    """Two people under one made-up name, and 35 people called John Smith. Neither has training data."""
    sets = {"Clinton or Blair": gold.clinton_blair(data), "John Smith": gold.john_smith(data)}
    return [Trial(title, [], *_by_word(tagged).values()) for title, tagged in sets.items()]


def reuters_topics(data: Path, *, n_topics: int = 8, per_topic: int = 300) -> Trial:
    """The first stories of the commonest topics, among those with a body and exactly one topic."""
    stories: dict[str, str] = {}
    for path in sorted(data.glob("reuters21578/*.sgm.gz")):
        for story in markup.elements(gzip.decompress(path.read_bytes()).decode("latin-1"), "REUTERS"):
            topics = markup.elements("".join(markup.elements(story, "TOPICS")), "D")
            if len(topics) == 1 and (body := markup.field(story, "BODY")):
                stories[body] = topics[0]
    tagged = [
        (Instance("reuters", str(n), body, None), topic) for n, (body, topic) in enumerate(stories.items())
    ]
    commonest = [topic for topic, _ in Counter(stories.values()).most_common(n_topics)]
    return Trial(
        "Reuters topics", [], [row for topic in commonest for row in _only(tagged, {topic})[:per_topic]]
    )


def _by_word(tagged: gold.GoldSet) -> dict[str, Tagged]:
    words = {}
    for word, instances in tagged.by_word().items():
        senses = single_senses(tagged.answers[word])
        words[word] = [
            (instance, senses[instance.instance_id])
            for instance in instances
            if instance.instance_id in senses
        ]
    return words


def _senses(tagged: Tagged) -> Iterable[str]:
    return (sense for _, sense in tagged)


def _only(tagged: Tagged, senses: set[str]) -> Tagged:
    return [row for row in tagged if row[1] in senses]
