"""Commands whose flags are made from groups of settings."""

import datetime
import os
import types
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Union, get_args, get_origin

import click
from click.core import ParameterSource
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from wsd_spark.cli.config import read_config, read_keywords
from wsd_spark.errors import InputError
from wsd_spark.settings.base import Settings
from wsd_spark.settings.running import StorageSettings

if TYPE_CHECKING:
    from wsd_spark.files import Opener

Group = TypeVar("Group", bound=Settings)

_OPPOSITES = {"ordered": "unordered"}
_VALUES_WITH_COMMAS = ("conf", "storage_option", "forget")


@dataclass(frozen=True, repr=False)  # the values may hold secrets
class Given:
    """The settings that the user gave, by flag or in the configuration. Flags win."""

    _values: Mapping[str, Any]
    _origins: Mapping[str, str]  # how to name each in an error
    _from_files: frozenset[str] = frozenset()

    @classmethod
    def of_keywords(cls, function: str, keywords: Mapping[str, Any], *groups: type[Settings]) -> "Given":
        """The settings of ``groups`` in a Python call, where keyword arguments stand for flags."""
        fields = _fields(groups)
        values = {
            name: _as_list(name, value) if get_origin(_kind(fields[name])) is tuple else value
            for name, value in read_keywords(keywords, fields, function).items()
        }
        return cls(values, {name: name for name in values})

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def is_flag(self, name: str) -> bool:
        """Whether it was given on the command line, rather than in a file."""
        return name in self._values and name not in self._from_files

    def get(self, group: type[Group]) -> Group:
        """One group's settings, checked, with defaults for those not given."""
        try:
            return group.from_stored(self._values)
        except ValidationError as failure:
            error = failure.errors()[0]
            reason = error["msg"].removeprefix("Value error, ")
            if not error["loc"]:
                raise InputError(reason) from None
            raise InputError(
                f"{self._origins[str(error['loc'][0])]} is {error['input']!r}: {reason}"
            ) from None

    def opener(self) -> "Opener":
        from wsd_spark.files import Opener

        return Opener(self.get(StorageSettings).storage_options)

    def one_of(self, *rivals: str) -> "Given":
        """Where a flag sets one of ``rivals``, what a file says of the others is dropped."""
        flagged = [name for name in rivals if self.is_flag(name)]
        dropped = set(rivals) - set(flagged) if flagged else set()
        return replace(
            self, _values={name: value for name, value in self._values.items() if name not in dropped}
        )

    def over_file(self, path: str) -> "Given":
        """These settings laid over those of a TOML file, such as a preset."""
        context = click.get_current_context()
        values = read_config(path, _main_command(context), lambda: _keys_by_command(context))
        fields = {parameter.name: parameter for parameter in context.command.params}
        values = {
            name: _as_list(name, value) if fields[name].multiple else value for name, value in values.items()
        }
        origins = {name: f"{name.replace('_', '-')} in {path}" for name in values}
        from_files = self._from_files | (values.keys() - self._values.keys())
        return Given(values | dict(self._values), origins | dict(self._origins), from_files)


def with_settings(*groups: type[Settings]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a flag for each field, and --config. It receives them as one argument, ``given``."""
    fields = _fields(groups)

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_given(**arguments: Any) -> None:
            context = click.get_current_context()
            flags = {name: arguments.pop(name) for name in fields}
            values = {
                name: _as_list(name, value) if isinstance(value, tuple) else value
                for name, value in flags.items()
                if context.get_parameter_source(name) is ParameterSource.COMMANDLINE
            }
            given = context.obj or Given(values, {name: f"--{name.replace('_', '-')}" for name in values})
            command(given=given.over_file(path) if (path := arguments.pop("config")) else given, **arguments)

        decorated: Callable[..., None] = click.option(
            "--config", metavar="FILE", help="TOML file of settings; flags win."
        )(with_given)
        for name, setting in reversed(fields.items()):
            decorated = _option(name, setting)(decorated)
        decorated.groups = groups  # type: ignore[attr-defined]
        return decorated

    return decorate


@contextmanager
def keyword_call(
    root: click.Group, name: str, keywords: Mapping[str, Any]
) -> Iterator[tuple[Given, Callable[..., None]]]:
    """A command's settings from keyword arguments, and a function that runs it on its other arguments."""
    command, settings = root.commands[name], dict(keywords)
    config = settings.pop("config", None)
    given = Given.of_keywords(name, settings, *command.callback.groups)  # type: ignore[union-attr]
    with click.Context(command, parent=click.Context(root)) as context:
        context.obj = given.over_file(os.fspath(config)) if config else given
        yield context.obj, partial(context.invoke, command)


class _Setting(click.Option):
    """A flag that a configuration file may set too."""


def _fields(groups: Iterable[type[Settings]]) -> dict[str, FieldInfo]:
    return {name: setting for group in groups for name, setting in group.model_fields.items()}


def _kind(setting: FieldInfo) -> Any:
    """The type of a setting that is given."""
    kind = setting.annotation
    return get_args(kind)[0] if get_origin(kind) in (Union, types.UnionType) else kind


def _option(name: str, field: FieldInfo) -> Callable[[Callable[..., None]], Callable[..., None]]:
    flag, kind = name.replace("_", "-"), _kind(field)
    shows_default = field.default is not False and field.default not in (None, (), "")
    text = f"{field.description}  [default: {_spell(field.default)}]" if shows_default else field.description
    common: dict[str, Any] = {"cls": _Setting, "help": text}
    if kind is bool:
        return click.option(f"--{flag}/--{_OPPOSITES.get(name, f'no-{flag}')}", name, **common)
    if get_origin(kind) is Literal:
        return click.option(
            f"--{flag}", name, type=click.Choice(get_args(kind), case_sensitive=False), **common
        )
    metavar = {int: "N", float: "X", datetime.date: "DATE"}.get(kind, "TEXT")
    return click.option(f"--{flag}", name, metavar=metavar, multiple=get_origin(kind) is tuple, **common)


def _spell(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _as_list(name: str, value: Any) -> Any:
    """A list may be one value, several, or values with commas between them."""
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]
    items = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]
    if name in _VALUES_WITH_COMMAS or not all(isinstance(item, str) for item in items):
        return items
    return [part.strip() for item in items for part in item.split(",") if part.strip()]


def _main_command(context: click.Context) -> str:
    """That of `curate hide` is `curate`."""
    while context.parent and context.parent.parent and isinstance(context.parent.command, click.Group):
        context = context.parent
    return str(context.command.name)


def _keys(command: click.Command) -> list[str]:
    if isinstance(command, click.Group):
        return [key for member in command.commands.values() for key in _keys(member)]
    return [str(option.name) for option in command.params if isinstance(option, _Setting)]


def _keys_by_command(context: click.Context) -> dict[str, list[str]]:
    root = context.find_root().command
    commands = root.commands.values() if isinstance(root, click.Group) else [root]
    return {str(command.name): _keys(command) for command in commands}
