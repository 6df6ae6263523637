"""The settings of SenseClusters' methods (Purandare 2004): features, vectors, clustering and labels."""

from typing import Literal, Self

from pydantic import Field, model_validator

from wsd_spark.settings.association import Measure
from wsd_spark.settings.base import Settings
from wsd_spark.settings.clustering import ClusteringSettings

FeatureKind = Literal["unigrams", "bigrams", "cooccurrences", "target-cooccurrences", "kth-order", "mix"]
VectorKind = Literal["first-order", "second-order", "joined", "backoff", "lsa", "union"]
RowModel = Literal["none", "maxtf", "sqrt", "log"]


class FeatureSettings(Settings):
    """Which words and pairs describe a context."""

    heading = "SenseClusters: features"

    features: FeatureKind = Field(
        default="bigrams",
        description="What first-order vectors count. Word vectors come from the bigram matrix if this is "
        "bigrams, and otherwise from the co-occurrence matrix.",
    )
    feature_window: int = Field(
        default=2, ge=2, le=1000, description="Span of a pair in words; a store's count set brings its own."
    )
    stop_mode: Literal["or", "and"] | None = Field(
        default=None,
        description="Drop a pair if either word is a stop word, or only if both are.  "
        "[default: as the stop list says]",
    )
    cooccurrence_order: int = Field(
        default=2, ge=1, le=10, description="Steps from the target to a kth-order feature."
    )
    min_frequency: int = Field(default=2, ge=1, description="Least training count of a word or pair.")
    association: Literal["count", Measure] = Field(
        default="count", description="How pairs are scored, for the cutoffs and in the word matrix."
    )
    min_score: float | None = Field(
        default=None, description="Least score of a pair; for ll, 3.841 is p = 0.05."
    )
    max_rank: int | None = Field(
        default=None, ge=1, description="Keep the pairs with the N best scores; equal scores share a rank."
    )
    attracted_only: bool = Field(
        default=False, description="Drop scored pairs that occur together less often than by chance."
    )
    min_contexts: int = Field(default=1, ge=1, description="Drop features found in fewer of the contexts.")
    max_contexts: int | None = Field(default=None, ge=1, description="Drop features found in more of them.")
    train_scope: int | None = Field(
        default=None, ge=1, description="Use only this many words each side of a training instance's head."
    )
    test_scope: int | None = Field(default=None, ge=1, description="The same for the instances to cluster.")
    exclude_target: bool = Field(default=False, description="Do not count the target as a context word.")
    matching: Literal["exact", "stem", "lemma", "fuzzy"] = Field(
        default="exact", description="Which spellings count as the same word."
    )
    matching_language: str = Field(default="en", description="ISO 639-1 code of stems and lemmas.")
    fuzzy_similarity: float = Field(
        default=0.85,
        gt=0,
        le=1,
        description="Least share of their letters that fuzzy matches have in common.",
    )
    local_training: bool = Field(
        default=False, description="With a store, learn from the instances as well; --train implies it."
    )


class VectorSettings(FeatureSettings):
    """How features become vectors."""

    heading = "SenseClusters: vectors"

    vectors: VectorKind = Field(
        default="second-order",
        description="A context's features; the mean of its words' vectors; both; the first, backing off to "
        "the second; the mean of its features' LSA vectors; or the union of its words' vectors.",
    )
    binary: bool = Field(default=False, description="Record presence, not counts or scores.")
    backoff_below: int = Field(default=1, ge=1, description="Back off for contexts with fewer features.")
    row_model: RowModel = Field(default="none", description="How values are damped within a row.")
    column_model: Literal["none", "idf"] = Field(default="none", description="How columns are weighted.")
    svd: bool = Field(default=False, description="Reduce the matrix, unless the rank would be under 10.")
    svd_rank: int = Field(default=300, ge=1, le=2000, description="Most dimensions that the SVD keeps.")
    svd_reduction: float = Field(default=10, ge=1, description="Keep at most columns / this many dimensions.")
    glosses: bool = Field(default=False, description="Add the words of its definitions to a word's vector.")
    dictionary: str = Field(
        default="/usr/share/wordnet",
        description="A folder of WordNet's files, or a table with word and definition columns.",
    )

    @model_validator(mode="after")
    def _check_glosses(self) -> Self:
        if self.glosses and self.vectors in ("first-order", "lsa"):
            raise ValueError(f"--glosses adds to the word matrix, which {self.vectors} vectors do not use")
        return self


class LabelSettings(Settings):
    """Which bigrams label a cluster."""

    heading = "Labels of clusters"

    label_association: Literal["count", Measure] = Field(default="ll", description="How labels are ranked.")
    label_count: int = Field(default=10, ge=1, description="Descriptive labels for each cluster.")
    label_window: int = Field(default=2, ge=2, le=1000, description="Span of a label's two words.")
    label_min_frequency: int = Field(default=2, ge=1, description="Least count of a label in its cluster.")
    label_stop_words: str | None = Field(default=None, description="Another stop list for the labels.")
    name_senses: bool = Field(
        default=False, description="Name the dictionary sense that best fits a cluster."
    )


class DiscriminationSettings(LabelSettings, ClusteringSettings, VectorSettings):
    """One whole method. A preset is a TOML file of these."""


class PresetChoice(Settings):
    """A method and its settings, by one name."""

    heading = "How senses are found"

    preset: str | None = Field(
        default=None,
        description="encoder, encoder-fast, pcnma, nmf-lib, nmf-con, pb1, pb2, pb3, sc1, sc2, sc3, gloss, "
        "topics, words, or a TOML file. The method flags of `discriminate` override it.",
    )


class InduceMethodSettings(DiscriminationSettings):
    """A method for `induce`, which learns from each target's sampled contexts."""

    heading = "How senses are found"

    global_training: bool = Field(
        default=False, description="With SenseClusters, learn features from the count set, not the sample."
    )


class SplitSettings(Settings):
    """Training data taken from the instances."""

    train_share: float = Field(
        default=0.0, ge=0, lt=1, description="Share of each word's instances to train on and not to cluster."
    )


class WordListSettings(Settings):
    """How many words are clustered or listed."""

    word_count: int = Field(default=500, ge=1, description="Without WORD, cluster this many frequent words.")
    neighbours: int = Field(default=10, ge=1, description="How many neighbours to list.")
