"""Settings of the commands that keep a store up to date and whole."""

from pydantic import Field

from wsd_spark.settings.base import Settings


class VerifySettings(Settings):
    """How closely files are checked, and what is done about damage."""

    quick: bool = Field(default=False, description="Check only that each file is there, with the right size.")
    repair: bool = Field(
        default=False, description="Compute damaged counts and tags again from the stored text."
    )


class VacuumSettings(Settings):
    """What a vacuum leaves."""

    keep: int = Field(
        default=3,
        ge=1,
        description="Versions to keep: the current one, and those that rollbacks reach first.",
    )


class UpdateSettings(Settings):
    """What an update does beside taking in new files."""

    refresh: bool = Field(default=False, description="Recompute vectors and senses; senses keep their ids.")
    forget: tuple[str, ...] = Field(
        default=(), description="Take these files, folders or globs out of the store's corpus."
    )
    forget_missing: bool = Field(default=False, description="Take out every file that INPUT does not hold.")
    min_age: float = Field(
        default=0, ge=0, description="Leave a file for the next run until it has rested this many minutes."
    )
