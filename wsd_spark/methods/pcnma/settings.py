"""Settings of PCNMA. Sizes are the published ones; docs/methods/pcnma.md explains the other defaults."""

from typing import Literal

from pydantic import Field

from wsd_spark.settings.base import Settings


class PcnmaSettings(Settings):
    """Sizes are upper limits: a small corpus gets fewer words, dimensions and clusters."""

    heading = "PCNMA"

    model_nouns: int = Field(default=5000, ge=1, le=100_000, description="PCNMA: nouns that are clustered.")
    model_verbs: int = Field(default=3000, ge=1, le=100_000, description="PCNMA: verbs that are clustered.")
    dependency_features: int = Field(
        default=80_000, ge=1, le=1_000_000, description="PCNMA: columns of the matrices A and C."
    )
    context_words: int = Field(
        default=2000, ge=1, le=100_000, description="PCNMA: columns of the matrix B, and rows of C."
    )
    context_reach: int = Field(
        default=20, ge=1, le=100, description="PCNMA: tokens on each side of a word that are counted with it."
    )
    node_share: float = Field(
        default=0.01, gt=0, le=1, description="PCNMA's δ: least c(q, w) / c(q) for a node of q's local graph."
    )
    node_dice: float = Field(
        default=0.005, gt=0, le=1, description="PCNMA's δ′: least Dice score for a node."
    )
    edge_dice: float = Field(
        default=0.005, gt=0, le=1, description="PCNMA's θ: least Dice score for an edge."
    )
    latent_dimensions: int = Field(default=50, ge=2, le=1000, description="PCNMA: dimensions of the NMF.")
    nmf_rounds: int = Field(default=50, ge=1, le=10_000, description="PCNMA: rounds of the NMF.")
    pca_variance: float = Field(
        default=0.9, gt=0, le=1, description="PCNMA: share of the variance that the PCA keeps; 1 for no PCA."
    )
    noun_clusters: int = Field(default=500, ge=1, le=10_000, description="PCNMA: clusters of nouns.")
    verb_clusters: int = Field(default=350, ge=1, le=10_000, description="PCNMA: clusters of verbs.")
    sense_rule: Literal["liberal", "conservative"] = Field(
        default="liberal", description="PCNMA: when a word gets a further sense."
    )
    sense_cosine: float = Field(
        default=0.3, ge=0, le=1, description="PCNMA: a further sense needs a cosine above this."
    )
    topic_weight: float = Field(
        default=0.9,
        ge=0,
        le=1,
        description="PCNMA's a: weight of a context's words against its graph; 1 for no D.",
    )
    refine_rounds: int = Field(
        default=0,
        ge=0,
        le=100,
        description="Beyond PCNMA: times that each sense moves to the mean of its contexts.",
    )

    @property
    def has_graphs(self) -> bool:
        return self.topic_weight < 1

    def most_words(self, letter: str) -> int:
        """Adjectives and adverbs, which the paper leaves out, have the sizes of verbs."""
        return self.model_nouns if letter == "n" else self.model_verbs

    def most_clusters(self, letter: str) -> int:
        return self.noun_clusters if letter == "n" else self.verb_clusters
