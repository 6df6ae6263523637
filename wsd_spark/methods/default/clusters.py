"""From a word's sample of the corpus to its senses: usages, the cues between them, and merging."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_spark.methods.default.cues import PairCues, pair_cues
from wsd_spark.methods.default.focus_merging import cluster_by_focus
from wsd_spark.methods.default.judges import Judges, fitted_judges
from wsd_spark.methods.default.kinds import sense_kinds
from wsd_spark.methods.default.merging import merge_usages, one_meaning_odds, word_cues
from wsd_spark.methods.default.usages import Grain, Usages
from wsd_spark.senses.agglomeration import Clusters
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.description import FoundSenses, describe_senses, largest_first
from wsd_spark.senses.groups import Groups
from wsd_spark.senses.sampling import estimated_count
from wsd_spark.senses.space import WordSpace
from wsd_spark.settings.induction import InductionSettings

_GRAIN = Grain(core_size=320, most_usages=20, n_coordinates=18)
_LEAST_JUDGED_TOKENS = 1_000_000  # the vectors of a smaller corpus tell little of substitutes
_MIN_SENSE_SIZE = 10  # a smaller group is mostly one story


@dataclass(frozen=True)
class Evidence:
    """All that merging knows of a word."""

    usages: np.ndarray  # each context's, from 0; -1 if it has no known word
    sizes: np.ndarray  # of the usages, in which near copies count once
    cues: PairCues | None  # None for fewer than two usages
    frequency: float  # the word's share of its corpus

    @classmethod
    def of(cls, sample: np.ndarray, contexts: Contexts) -> Self:
        """From CONTEXT records in the order of their ranks, and their contexts."""
        usages = Usages.of(contexts, _GRAIN)
        labels, rows = usages.refined(_GRAIN), usages.originals
        sizes = np.bincount(labels)
        of_originals = np.full(len(contexts), -1)
        of_originals[rows] = labels
        cues = pair_cues(Groups.of(contexts, of_originals), sample["document"]) if len(sizes) > 1 else None
        return cls(usages.spread(labels), sizes, cues, estimated_count(sample) / contexts.space.total_tokens)

    def cluster(self, settings: InductionSettings, judges: Judges) -> Clusters:
        if self.cues is None:
            return Clusters(self.usages, [""], {})
        odds = judges.pairs.log_odds(self.cues._asdict())
        odds += one_meaning_odds(word_cues(self.cues, self.sizes, odds, self.frequency), judges.word)
        min_size = max(_MIN_SENSE_SIZE, settings.min_sense_share * self.sizes.sum())
        return merge_usages(
            self.usages, self.sizes, odds, granularity=settings.granularity, min_size=min_size
        )


def induce_senses(
    sample: np.ndarray, space: WordSpace, settings: InductionSettings
) -> tuple[FoundSenses, list[str | None]]:
    """The senses of at least one CONTEXT record, and their `sense_kinds`."""
    contexts = Contexts.of_sample(sample, space)
    if space.total_tokens < _LEAST_JUDGED_TOKENS:
        found = cluster_by_focus(contexts, settings)
    else:
        found = Evidence.of(sample, contexts).cluster(settings, fitted_judges())
    senses = describe_senses(contexts, found.labels, branches=found.branches)
    return senses, sense_kinds(largest_first(contexts, found.labels)[1])
