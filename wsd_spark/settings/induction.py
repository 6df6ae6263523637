"""Settings of the default sense method, and the embeddings that it needs."""

from typing import Literal

from pydantic import Field

from wsd_spark.settings.base import Settings
from wsd_spark.settings.counting import CountSettings
from wsd_spark.settings.embedding import EmbedSettings

# Beside vectors["topic"], from the default count set, the method reads one more embedding: that of adjacent
# pairs, in order, stop words included. Its U·√Σ is vectors["first"] and its V·√Σ is vectors["second"].
ADJACENT_SET = "frames"
ADJACENT_COUNTS = CountSettings(window=2, ordered=True, min_count=2, stop_words="none")
ADJACENT_EMBEDDING = EmbedSettings(dimensions=64)

# The method reads no more of the topic vectors than this: longer ones found no better senses.
TOPIC_DIMENSIONS = 160

CORPUS_SENSE_SHARE = 0.01  # in a corpus, the default method can tell so small a sense from noise


class InductionSettings(Settings):
    """How a word's contexts are divided into senses."""

    heading = "How senses are found"

    sample_size: int = Field(
        default=1500, ge=1, le=100_000, description="Most contexts clustered for a word."
    )
    granularity: float = Field(
        default=0.56, ge=0, le=1, description="Lower gives fewer, coarser senses; higher gives finer ones."
    )
    min_sense_share: float = Field(
        default=0.03,
        ge=0,
        le=0.5,
        description="Smallest share of a word's contexts that can be a sense. "
        f"On a corpus, the default method goes down to {CORPUS_SENSE_SHARE} unless this is given.",
    )


class TaggingSettings(Settings):
    """Which occurrences get a sense, and from which tagger."""

    heading = "Tags and trends"

    min_confidence: float = Field(
        default=0.0, ge=0, le=1, description="Leave occurrences below this confidence without a sense."
    )
    tagger: Literal["fast", "encoder"] = Field(
        default="fast",
        description="For senses of --preset encoder: the tagger that it taught, or the slow encoder itself.",
    )


def is_frames(count_set: str) -> bool:
    """Whether it is a set of adjacent pairs that a method has made. A user's set has no colon in its name."""
    return count_set.partition(":")[0] == ADJACENT_SET
