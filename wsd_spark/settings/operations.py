"""Settings of the commands that look after a store."""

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
