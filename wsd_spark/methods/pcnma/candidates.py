"""Each target's clusters, folded into the latent dimensions."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wsd_spark.arrays import groups
from wsd_spark.methods.pcnma.assignment import Folded, Topics, distributions
from wsd_spark.methods.pcnma.factors import LatentModel
from wsd_spark.methods.pcnma.inventory import Inventory
from wsd_spark.methods.pcnma.lexicon import Lexicon
from wsd_spark.methods.pcnma.settings import PcnmaSettings

_MEMBERS_NAMED = 8


class Candidates(NamedTuple):
    """The clusters that may be one target's senses, each with its dominant dimension and main other words."""

    folded: Folded
    dimensions: np.ndarray
    members: list[np.ndarray]  # ids of terms


def find_candidates(
    lexicon: Lexicon, models: Mapping[str, LatentModel], settings: PcnmaSettings, *, seed: int
) -> list[Candidates]:
    """In the order of the lexicon's targets."""
    found = {}
    for letter, (factors, folded_features, figures) in models.items():
        words, most = lexicon.words[letter], settings.most_clusters(letter)
        inventory = Inventory.of(factors.words, variance=settings.pca_variance, most_clusters=most, seed=seed)
        folded = Folded(
            distributions(inventory.members @ folded_features),
            distributions(inventory.members @ figures @ Topics.of(factors).of_figures),
        )
        dimensions = inventory.dominant_dimensions
        by_frequency = np.argsort(-lexicon.counts[words], kind="stable")
        members = [words[by_frequency[rows]] for _, rows in groups(inventory.clusters[by_frequency])]
        rows = np.flatnonzero(np.isin(words, lexicon.targets))
        for term, clusters in zip(words[rows], inventory.senses(rows, settings), strict=True):
            others = [members[cluster][members[cluster] != term][:_MEMBERS_NAMED] for cluster in clusters]
            found[term] = Candidates(folded.select(clusters), dimensions[clusters], others)
    return [found[term] for term in lexicon.targets]
