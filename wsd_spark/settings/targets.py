"""Which words get senses."""

from typing import Self

from pydantic import Field, model_validator

from wsd_spark.settings.base import Settings

DEFAULT_TOP = 1000
MAX_TARGETS = 200_000


class TargetSettings(Settings):
    """A list, a file, or the most frequent content words."""

    heading = "Which words get senses"

    targets: tuple[str, ...] | None = Field(
        default=None, description="Words, phrases or lemmas, such as 'bank,new york,plant.v'."
    )
    targets_file: str | None = Field(default=None, description="File of targets, one a line.")
    top: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TARGETS,
        description=f"The N most frequent content words.  [default: {DEFAULT_TOP}]",
    )
    min_occurrences: int = Field(default=10, ge=1, description="A target that occurs less often is too rare.")
    inflections: str | None = Field(
        default=None, description="A language: take all inflections of a target's lemma as that target."
    )

    @model_validator(mode="after")
    def _one_choice(self) -> Self:
        if sum(choice is not None for choice in (self.targets, self.targets_file, self.top)) > 1:
            raise ValueError("give only one of --targets, --targets-file and --top")
        if self.targets == ():
            raise ValueError("--targets names no word")
        return self
