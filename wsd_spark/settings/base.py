"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """A frozen group of settings.

    Each field is at once a command-line flag (``min_count`` is ``--min-count``), a key of the TOML
    configuration and an entry of the store's manifest. Its ``description`` is the flag's help.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
