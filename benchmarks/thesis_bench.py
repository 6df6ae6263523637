"""Runs a preset on a trial of the thesis's experiments, and scores it."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from thesis_trials import Trial

from wsd_spark.evaluation.confusion import Confusion
from wsd_spark.evaluation.scores import Scores, score_word
from wsd_spark.files import Opener
from wsd_spark.instances.tasks import WordTask, by_content
from wsd_spark.methods.senseclusters.dictionary import load_dictionary
from wsd_spark.methods.senseclusters.discriminator import Discriminator
from wsd_spark.methods.senseclusters.glosses import Glossary
from wsd_spark.methods.senseclusters.method import Method
from wsd_spark.methods.senseclusters.training import CorpusCounts
from wsd_spark.presets import preset_file
from wsd_spark.settings.discrimination import DiscriminationSettings
from wsd_spark.text.stop_words import load_stop_words
from wsd_spark.text.tokens import Tokenizer

Row = Sequence[object]


@dataclass
class Bench:
    """Runs a method on a trial, and keeps each score."""

    data: Path
    corpus: CorpusCounts | None
    seed: int
    stop_words: str = "english"
    log: list[Row] = field(default_factory=list)

    def score(self, trial: Trial, preset: str, *, globally: bool = False, **changes: Any) -> Scores:
        scores = score_clusters(self.clusters(trial, preset, globally=globally, **changes), trial)
        self.log.append((trial.word, preset, globally, changes, scores.precision, scores.recall, scores.f))
        return scores

    def clusters(
        self, trial: Trial, preset: str, *, globally: bool = False, **changes: Any
    ) -> dict[str, str]:
        settings = DiscriminationSettings(**tomllib.loads(preset_file(preset).read_text("utf-8")) | changes)
        glossary = self._glossary if settings.glosses else None
        method = Method(settings, self.corpus if globally else None, glossary, self.seed)
        test, training = (
            sorted((each for each, _ in part), key=by_content) for part in (trial.test, trial.training)
        )
        discriminator = Discriminator(method, Tokenizer(), load_stop_words(self.stop_words))
        found = discriminator.describe(
            test, discriminator.cluster(WordTask(test, [] if globally else training))
        )
        return {instance_id: cluster for _, instance_id, cluster in found.key_rows()}

    def f(self, trial: Trial, preset: str, **changes: Any) -> float:
        return 100 * self.score(trial, preset, **changes).f

    @cached_property
    def _glossary(self) -> Glossary:
        dictionary = load_dictionary(DiscriminationSettings().dictionary, opener=Opener(), tally=Counter())
        return Glossary(dictionary, Tokenizer(), load_stop_words(self.stop_words), "en")


def score_clusters(clusters: dict[str, str], trial: Trial) -> Scores:
    senses = {instance.instance_id: sense for instance, sense in trial.test}
    return score_word(Confusion.of(clusters, senses), hits=0, held_out=0)


def majority(trial: Trial) -> float:
    return 100 * score_clusters({instance.instance_id: "all" for instance, _ in trial.test}, trial).f
