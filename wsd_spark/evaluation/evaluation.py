"""Scoring a key against gold senses, for each word and overall, beside one cluster a word."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from wsd_spark.errors import InputError
from wsd_spark.evaluation.alignment import align, with_words
from wsd_spark.evaluation.confusion import Confusion
from wsd_spark.evaluation.gold import frequent_senses, single_senses
from wsd_spark.evaluation.scores import Scores, score_word, summarise
from wsd_spark.evaluation.supervised import seeded_folds, supervised_hits
from wsd_spark.instances.keys import Key
from wsd_spark.settings.evaluation import EvaluationSettings

_DEFAULTS = EvaluationSettings()


@dataclass(frozen=True)
class WordEvaluation:
    """One word's scores, those of putting all its instances in one cluster, and its confusion table."""

    scores: Scores
    baseline: Scores
    confusion: Confusion


@dataclass(frozen=True)
class Evaluation:
    """The same over all words. ``notes`` counts what was left out, under phrases to show to the user."""

    scores: Scores
    baseline: Scores
    words: dict[str, WordEvaluation]
    notes: Counter[str]


def evaluate(
    key: Key, gold: Key, settings: EvaluationSettings = _DEFAULTS, *, splits: Sequence[Key] = ()
) -> Evaluation:
    """Score ``key``; a gold instance that it omits is unclustered.

    Each of ``splits`` names the instances that one split of supervised recall holds out. Without any, five
    are drawn.
    """
    notes: Counter[str] = Counter()
    gold = with_words(gold, key)
    answers = align(key, gold, tally=notes)
    if not answers:
        raise InputError(
            f"the key and the gold senses share no instance: the key starts with {_first(key)}, "
            f"the gold senses with {_first(gold)}"
        )
    held_out = [align(split, gold, tally=Counter()) for split in splits]
    if not all(held_out):
        raise InputError("a split for supervised recall shares no instance with the gold senses")
    words = {}
    for word in sorted(gold):
        if word not in answers:
            fate = "left out" if settings.keyed_words_only else "scored as unclustered"
            notes[f"gold words that the key lacks, {fate}"] += 1
            if settings.keyed_words_only:
                continue
        tagged = single_senses(gold[word])
        kept = frequent_senses(tagged.values(), rank=settings.rank_filter, percent=settings.percent_filter)
        senses = {instance: tagged[instance] for instance in sorted(tagged) if tagged[instance] in kept}
        notes["gold instances left out by the sense filters"] += len(tagged) - len(senses)
        if senses:
            tests = [set(split.get(word, ())) for split in held_out]
            tests = tests or seeded_folds(senses, seed=settings.recall_seed)
            confusion, scores = _score(answers.get(word, {}), senses, tests)
            _, baseline = _score({instance: {"all": 1.0} for instance in senses}, senses, tests)
            words[word] = WordEvaluation(scores, baseline, confusion)
    if not words:
        raise InputError(f"--percent-filter {settings.percent_filter:g} leaves no sense of any word")
    return Evaluation(
        scores=summarise([word.scores for word in words.values()]),
        baseline=summarise([word.baseline for word in words.values()]),
        words=words,
        notes=+notes,
    )


def _score(
    weights: Mapping[str, Mapping[str, float]], senses: Mapping[str, str], tests: Sequence[Collection[str]]
) -> tuple[Confusion, Scores]:
    clusters = {instance: max(own, key=own.__getitem__) for instance, own in weights.items()}
    confusion = Confusion.of(clusters, senses)
    hits, held_out = supervised_hits(weights, senses, tests)
    return confusion, score_word(confusion, hits=hits, held_out=held_out)


def _first(key: Key) -> str:
    return next((f"'{word} {instance}'" for word in key for instance in key[word]), "nothing")
