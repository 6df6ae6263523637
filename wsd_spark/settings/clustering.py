"""How vectors are grouped into clusters."""

from typing import Literal, Self

from pydantic import Field, model_validator

from wsd_spark.settings.base import Settings

Similarity = Literal["cosine", "correlation", "euclidean", "match", "dice", "jaccard", "overlap"]
Link = Literal["single", "complete", "average", "weighted"]
CriterionName = Literal["i1", "i2", "e1", "g1", "h1", "h2"]


class SimilarityChoice(Settings):
    """How vectors are compared."""

    heading = "SenseClusters: clustering"

    similarity: Similarity = Field(default="cosine", description="How alike two vectors are.")


class ClusteringSettings(SimilarityChoice):
    """A clustering method, and how many clusters it makes."""

    clustering: Literal["rb", "rbr", "kmeans", "agglomerative", "divisive", "bagglo", "graph"] = Field(
        default="rb", description="Clustering method; rb is repeated bisections, and rbr refines them."
    )
    clusters: int = Field(
        default=2, ge=1, le=2000, description="Number of clusters, unless a stopping rule chooses it."
    )
    space: Literal["vector", "similarity"] = Field(
        default="vector",
        description="Whether rb, rbr and kmeans work on the vectors or on pairwise similarities.",
    )
    criterion: CriterionName = Field(
        default="i2", description="What rb, rbr and kmeans optimise, and what stopping rules watch."
    )
    link: Literal[Link, "criterion"] = Field(
        default="average",
        description="Link rule of agglomerative, bagglo and divisive; average is UPGMA, weighted is "
        "McQuitty's, and criterion makes the merge that is best for --criterion.",
    )
    similarity_cutoff: float | None = Field(
        default=None,
        description="Merge only clusters more similar than this, and split only those that are not.",
    )
    trials: int = Field(default=10, ge=1, description="Random starts of kmeans and of each bisection.")
    graph_neighbours: int = Field(default=40, ge=1, description="Edges from each vector in the graph method.")
    min_cluster_size: int = Field(
        default=2, ge=1, description="Members of smaller clusters are left unclustered."
    )
    min_cluster_share: float = Field(
        default=0.0,
        ge=0,
        lt=1,
        description="The same for clusters under this share of the whole, such as 0.02.",
    )
    stopping: Literal["none", "pk1", "pk2", "pk3", "gap"] = Field(
        default="none", description="Rule that chooses the number of clusters."
    )
    stopping_limit: int = Field(
        default=20, ge=2, le=200, description="Most clusters that a stopping rule tries."
    )
    stopping_delta: float = Field(
        default=0.005,
        ge=0,
        description="Stop trying once a cluster changes the criterion by at most this fraction.",
    )
    pk1_threshold: float = Field(
        default=-0.7, description="PK1 stops before the criterion's z-score passes this."
    )
    gap_references: int = Field(
        default=1, ge=1, description="Random matrices that the gap rule compares with."
    )

    @property
    def is_pairwise(self) -> bool:
        """Whether the method compares every pair of vectors, in quadratic time and memory."""
        return self.space == "similarity" or self.clustering not in ("rb", "rbr", "kmeans")

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if not self.is_pairwise and self.similarity not in ("cosine", "correlation"):
            raise ValueError(f"{self.clustering} by {self.similarity} similarity needs --space similarity")
        if self.clustering == "divisive" and self.link == "criterion":
            raise ValueError("divisive clustering by a criterion is --clustering rb")
        has_links = self.clustering in ("agglomerative", "bagglo", "divisive") and self.link != "criterion"
        if self.similarity_cutoff is not None and not has_links:
            raise ValueError("--similarity-cutoff needs agglomerative, bagglo or divisive with a link rule")
        return self
