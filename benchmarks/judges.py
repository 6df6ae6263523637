"""Fits the default method's judges, and measures them on words that they were not fitted on.

    python benchmarks/judges.py DATA WIKIPEDIA REUTERS [--cues] [--seeds N] [--write]

WIKIPEDIA and REUTERS are what `wsd-spark run` made of DATA/wikipedia and DATA/reuters21578. The words are
dealt into three folds, and those of each fold are induced and tagged with judges fitted to the other two.
"""

import json
import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import click
import numpy as np
from corpus_senses import TAGGED_SETS, one_meaning_words
from judges_fitting import fit_judges
from judges_lessons import (
    MEANINGS,
    Corpus,
    GoldWord,
    Lesson,
    gold_lessons,
    gold_words,
    labelled_lessons,
    pseudo_lessons,
)
from sklearn.metrics import adjusted_rand_score

from wsd_spark.arrays import membership
from wsd_spark.methods.default.clusters import Evidence
from wsd_spark.methods.default.judges import JUDGES_FILE, Judges
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.tagger import best_senses_of_word, fit_weights
from wsd_spark.settings.induction import CORPUS_SENSE_SHARE, InductionSettings

_FOLDS = 3
_LEAST_SAMPLE = 100
_CUES = {
    "neighbours, topics and frames": ("neighbours", "topics", "frames"),
    "substitutes": ("substitutes", "substitute_topics"),
    "collocates": ("collocates", "collocate_topics"),
    "discourse": ("discourse", "meetings"),
    "narrowness": ("less_narrow", "more_narrow"),
    "capitals": ("capitals", "case_difference"),
    "sizes": ("share", "sample"),
    "the kind of word": ("topicality", "fixity", "particles"),
    "frequency": ("frequency",),
}


@dataclass(frozen=True)
class Trial:
    """A word of gold/corpus-senses, with its sample from Wikipedia."""

    word: str
    vectors: np.ndarray
    evidence: Evidence
    gold: GoldWord | None  # None if it has one meaning

    def score(self, judges: Judges) -> tuple[float, int]:
        """The mean ARI, or whether the word is left whole; and the number of its senses."""
        settings = InductionSettings(min_sense_share=CORPUS_SENSE_SHARE)
        weights = fit_weights(self.vectors, membership(self.evidence.cluster(settings, judges).labels))
        if self.gold is None:
            return len(weights) == 1, len(weights)
        tags = best_senses_of_word(self.gold.vectors, weights)[0]
        return np.mean([adjusted_rand_score(senses, tags) for senses in self.gold.senses]), len(weights)


def prepare(data: Path, wikipedia: Corpus, reuters: Corpus) -> tuple[list[Lesson], dict[str, list[Trial]]]:
    tagged = gold_words(data, wikipedia)
    tested = {name: tagged[name] for name in TAGGED_SETS} | {
        "one-meaning": dict.fromkeys(one_meaning_words(data))
    }
    samples = wikipedia.samples([word for words in (tagged | tested).values() for word in words])
    lessons = [
        lesson
        for teacher, words in tagged.items()
        for word, own in words.items()
        if len(samples.get(word, ())) > _LEAST_SAMPLE
        for lesson in gold_lessons(teacher, word, samples[word], wikipedia.space, own)
    ]
    for name, corpus in ("wikipedia", wikipedia), ("reuters", reuters):
        labelled = corpus.samples(" ".join(MEANINGS[name].values()).split())
        lessons += [*labelled_lessons(corpus, name, labelled), *pseudo_lessons(corpus, name, labelled)]

    def trial(word: str, gold: GoldWord | None) -> Trial:
        contexts = Contexts.of_sample(samples[word], wikipedia.space)
        return Trial(word, contexts.vectors, Evidence.of(samples[word], contexts), gold)

    return lessons, {name: [trial(*each) for each in words.items()] for name, words in tested.items()}


def held_out(lessons: Sequence[Lesson], trials: dict[str, list[Trial]], without: Collection[str]) -> list:
    """For each set of trials, the mean score and number of senses."""
    judges = [
        fit_judges([lesson for lesson in lessons if _fold(lesson.word) != fold], without=without)
        for fold in range(_FOLDS)
    ]
    return [
        np.mean([each.score(judges[_fold(each.word)]) for each in own], axis=0) for own in trials.values()
    ]


def row(by_seed: Sequence[list]) -> str:
    return " | ".join(
        f"{scores.mean():.1f} ({scores.min():.1f} to {scores.max():.1f}), {senses.mean():.1f}"
        for scores, senses in np.transpose(np.multiply(by_seed, [100, 1]), (1, 2, 0))
    )


def _fold(word: str) -> int:
    return zlib.crc32(word.encode()) % _FOLDS


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("wikipedia")
@click.argument("reuters")
@click.option("--cues", is_flag=True, help="Also fit and measure without each kind of cue.")
@click.option("--seeds", type=click.IntRange(1), default=5, help="How many samples of contexts to average.")
@click.option("--write", is_flag=True, help="Replace the package's judges with ones fitted to all words.")
def main(data: Path, wikipedia: str, reuters: str, cues: bool, seeds: int, write: bool) -> None:
    left_out = {"nothing": ()} | (_CUES if cues else {})
    results: dict[str, list] = {name: [] for name in left_out}
    for seed in range(seeds):
        lessons, trials = prepare(data, Corpus(wikipedia, seed), Corpus(reuters, seed))
        if write and seed == 0:
            JUDGES_FILE.write_text(as_json(fit_judges(lessons)), "utf-8")
        for name, without in left_out.items():
            results[name].append(held_out(lessons, trials, without))
    print("The mean score, its range over the seeds, and the senses of a word.\n")
    print(f"| without | {' | '.join(trials)} |\n|---|--:|--:|--:|")
    for name, by_seed in results.items():
        print(f"| {name} | {row(by_seed)} |")


def as_json(judges: Judges) -> str:
    """With a line for each list of numbers."""
    text = json.dumps({name: asdict(judge) for name, judge in judges._asdict().items()}, indent=2)
    return re.sub(r"\[[^]]*]", lambda numbers: json.dumps(json.loads(numbers[0])), text) + "\n"


if __name__ == "__main__":
    main()
