"""The base of every group of settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, field_validator

from wsd_spark import passwords

# Marks a setting that released stores lack: ``name: Annotated[bool, ADDED] = Field(default=False, ...)``.
ADDED = object()
# Marks a setting that commands pass to their stages, and that users cannot give.
NO_FLAG = object()


@dataclass(frozen=True)
class Formerly:
    """Beside `ADDED`, where the default is new as well: the value that released stores were made with."""

    value: Any


class Settings(BaseModel):
    """A frozen group of settings.

    Each field is at once a command-line flag (``min_count`` is ``--min-count``), a key of the TOML
    configuration and an entry of the store's manifest. Its ``description`` is the flag's help.
    """

    heading: ClassVar[str] = "Options"  # of its flags in --help

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @field_validator("*")
    @classmethod
    def _has_no_password(cls, value: Any) -> Any:
        return tuple(map(passwords.set_aside, value)) if type(value) is tuple else passwords.set_aside(value)

    @classmethod
    def from_given(cls, values: Mapping[str, Any]) -> Self:
        """This group's settings, picked out of a mapping that may hold others too."""
        return cls.model_validate({name: values[name] for name in cls.model_fields if name in values})

    @classmethod
    def from_stored(cls, values: Mapping[str, Any]) -> Self:
        """The same from a recipe, which may be older than some of the settings."""
        return cls.from_given({**cls._unsaid(), **values})

    def stored(self) -> dict[str, Any]:
        """The values for a recipe. An `ADDED` one is left out at its old value, so old results stay valid."""
        unsaid = {name for name, value in self._unsaid().items() if getattr(self, name) == value}
        return self.model_dump(mode="json", exclude=unsaid)

    @classmethod
    def _unsaid(cls) -> dict[str, Any]:
        """The value of each `ADDED` setting in a recipe that does not name it."""
        return {
            name: next((mark.value for mark in field.metadata if isinstance(mark, Formerly)), field.default)
            for name, field in cls.model_fields.items()
            if ADDED in field.metadata
        }


Group = TypeVar("Group", bound=Settings)
