"""How a key is scored against gold senses."""

from pydantic import Field

from wsd_spark.settings.base import Settings


class EvaluationSettings(Settings):
    """Which gold instances count, and how they are split for supervised recall."""

    rank_filter: int | None = Field(
        default=None, ge=1, description="Score only the N most frequent senses of each word; ties are kept."
    )
    percent_filter: float = Field(
        default=0,
        ge=0,
        le=100,
        description="Leave out senses with under this percentage of a word's instances.",
    )
    keyed_words_only: bool = Field(
        default=False, description="Leave out the gold words for which the key has no line."
    )
    recall_seed: int = Field(
        default=0, ge=0, description="The seed of the five 80/20 splits for supervised recall."
    )
