"""Settings of an update."""

from pydantic import Field

from wsd_spark.settings.base import Settings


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
