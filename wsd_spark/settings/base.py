"""The base of every group of settings."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """A frozen group of settings.

    Each field is at once a command-line flag (``min_count`` is ``--min-count``), a key of the TOML
    configuration and an entry of the store's manifest. Its ``description`` is the flag's help.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def from_stored(cls, values: Mapping[str, Any]) -> Self:
        """This group's settings, picked out of a mapping that may hold others too."""
        return cls.model_validate({name: values[name] for name in cls.model_fields if name in values})
