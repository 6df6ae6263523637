"""What the user gave a command: by flag or keyword, in a configuration file, or through a preset."""

import os
import re
import types
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, Union, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from wsd_spark.errors import InputError
from wsd_spark.settings.base import NO_FLAG, Group, Settings
from wsd_spark.settings.config import read_config, read_keywords
from wsd_spark.settings.running import StorageSettings

if TYPE_CHECKING:
    from wsd_spark.files import Opener

_VALUES_WITH_COMMAS = ("conf", "storage_option", "forget")


@dataclass(frozen=True, repr=False)  # the values may hold secrets
class Given:
    """The settings of one call of ``command``. ``commands`` has the groups that each command takes."""

    command: str
    commands: Mapping[str, Sequence[type[Settings]]]
    _values: Mapping[str, Any] = field(default_factory=dict)
    _origins: Mapping[str, str] = field(default_factory=dict)  # how to name each in a message
    _from_files: frozenset[str] = frozenset()

    def with_flags(self, flags: Mapping[str, Any], config: str | None) -> Self:
        return self._over(flags, {name: flag(name) for name in flags}).over_file(config)

    def with_keywords(self, keywords: Mapping[str, Any]) -> Self:
        """For a Python call, where keyword arguments stand for flags."""
        values = read_keywords(keywords, [*fields_of(self.commands[self.command]), "config"], self.command)
        config = values.pop("config", None)
        return self._over(values, {name: name for name in values}).over_file(config)

    def over_file(self, path: str | None) -> Self:
        """These settings laid over those of a TOML file, such as a preset."""
        if not path:
            return self
        known = {command: fields_of(groups) for command, groups in self.commands.items()}
        values = read_config(path, self.command, known)
        laid = self._over(values, {name: f"{name.replace('_', '-')} in {path}" for name in values})
        return replace(laid, _from_files=self._from_files | (values.keys() - self._values.keys()))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def among(self, names: Collection[str]) -> list[str]:
        """Those of ``names`` that were given."""
        return [name for name in self._values if name in names]

    def origin(self, name: str) -> str:
        """A given setting as the user wrote it, such as "--top" or "top in news.toml"."""
        return self._origins[name]

    def is_flag(self, name: str) -> bool:
        """Whether it was given in the call itself, rather than in a file."""
        return name in self._values and name not in self._from_files

    def get(self, group: type[Group]) -> Group:
        """One group's settings, checked, with defaults for those not given."""
        try:
            return group.from_given(self._values)
        except ValidationError as failure:
            error = failure.errors()[0]
            reason = error["msg"].removeprefix("Value error, ")
            if not error["loc"]:
                raise InputError(reason) from None
            raise InputError(f"{self.origin(str(error['loc'][0]))} is {error['input']!r}: {reason}") from None

    def opener(self) -> "Opener":
        from wsd_spark.files import Opener

        return Opener(self.get(StorageSettings).storage_options)

    def one_of(self, *rivals: str) -> Self:
        """Where a flag sets one of ``rivals``, what a file says of the others is dropped."""
        flagged = [name for name in rivals if self.is_flag(name)]
        dropped = set(rivals) - set(flagged) if flagged else set()
        return replace(
            self, _values={name: value for name, value in self._values.items() if name not in dropped}
        )

    def _over(self, values: Mapping[str, Any], origins: Mapping[str, str]) -> Self:
        fields = fields_of(self.commands[self.command])
        under = {
            name: _as_list(name, value) if get_origin(kind_of(fields[name])) is tuple else value
            for name, value in values.items()
        }
        return replace(self, _values={**under, **self._values}, _origins={**origins, **self._origins})


def fields_of(groups: Iterable[type[Settings]]) -> dict[str, FieldInfo]:
    """The settings that users can give."""
    fields = {name: setting for group in groups for name, setting in group.model_fields.items()}
    return {name: setting for name, setting in fields.items() if NO_FLAG not in setting.metadata}


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def kind_of(setting: FieldInfo) -> Any:
    """The type of a setting that is given."""
    kind = setting.annotation
    return get_args(kind)[0] if get_origin(kind) in (Union, types.UnionType) else kind


def _as_list(name: str, value: Any) -> Any:
    """A list may be one value, several, or values with commas between them."""
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]
    items = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]
    if name in _VALUES_WITH_COMMAS or not all(isinstance(item, str) for item in items):
        return items
    return [part.strip() for item in items for part in re.split("[,，、]", item) if part.strip()]
