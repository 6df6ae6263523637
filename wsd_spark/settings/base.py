"""The base of every group of settings."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, field_validator

from wsd_spark import passwords

# Marks a setting that released stores lack: ``name: Annotated[bool, ADDED] = Field(default=False, ...)``.
ADDED = object()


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
    def from_stored(cls, values: Mapping[str, Any]) -> Self:
        """This group's settings, picked out of a mapping that may hold others too."""
        return cls.model_validate({name: values[name] for name in cls.model_fields if name in values})

    def stored(self) -> dict[str, Any]:
        """The values for a recipe. An `ADDED` one is left out at its default, so old results stay valid."""
        fields = type(self).model_fields
        unsaid = {
            name
            for name, field in fields.items()
            if ADDED in field.metadata and getattr(self, name) == field.default
        }
        return self.model_dump(mode="json", exclude=unsaid)


Group = TypeVar("Group", bound=Settings)
