"""Which words get senses."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from wsd_spark.settings.base import ADDED, NO_FLAG, Settings

DEFAULT_TOP = 1000
MAX_TARGETS = 200_000


class TargetSettings(Settings):
    """A list or a file of words, the most frequent content words, or both."""

    heading = "Which words get senses"

    targets: tuple[str, ...] | None = Field(
        default=None, description="Words, phrases or lemmas, such as 'bank,new york,plant.v'."
    )
    targets_file: str | None = Field(default=None, description="File of targets, one a line.")
    top: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TARGETS,
        description=f"The N most frequent content words.  [default: {DEFAULT_TOP}, or none beside a list]",
    )
    min_occurrences: int = Field(default=10, ge=1, description="A target that occurs less often is too rare.")
    inflections: str | None = Field(
        default=None, description="A language: take all inflections of a target's lemma as that target."
    )

    added: Annotated[tuple[str, ...], ADDED, NO_FLAG] = ()  # by --add; they stay targets however rare
    known: Annotated[frozenset[str], NO_FLAG] = Field(
        default=frozenset(), exclude=True
    )  # for --add to pass over

    @property
    def named(self) -> tuple[str, ...]:
        return (*(self.targets or ()), *self.added)

    @property
    def n_frequent(self) -> int:
        """How many of the most frequent content words are targets."""
        return self.top or (0 if self.targets else DEFAULT_TOP)

    def least(self, target: str) -> int:
        """The fewest occurrences with which it stays a target."""
        return 1 if target in self.added else self.min_occurrences

    def stored(self) -> dict[str, Any]:
        """Phrases once inflected at their last word alone, and such senses must not be reused."""
        has_phrase = self.inflections and any(" " in name for name in self.named)
        return super().stored() | ({"phrases_inflect": "at both ends"} if has_phrase else {})

    @model_validator(mode="after")
    def _one_list(self) -> Self:
        if self.targets is not None and self.targets_file is not None:
            raise ValueError("give only one of --targets and --targets-file")
        if self.targets == ():
            raise ValueError("--targets names no word")
        return self


class AddChoice(Settings):
    """Whether `induce` replaces the store's targets."""

    heading = TargetSettings.heading

    add: bool = Field(
        default=False, description="Find and tag these words' senses, and keep all others. Needs no Spark."
    )
