"""Commands whose flags are made from groups of settings, and listed under a heading for each group."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import wraps
from typing import Any, Literal, get_args, get_origin

import click
from click.core import ParameterSource
from pydantic.fields import FieldInfo

from wsd_spark.settings.base import Settings
from wsd_spark.settings.given import Given, fields_of, flag, kind_of
from wsd_spark.workflows.commands import COMMANDS

_OPPOSITES = {"ordered": "unordered"}


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = defaultdict(list, {Settings.heading: []})
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                sections[option.heading if isinstance(option, _Setting) else Settings.heading].append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def command(
    name: str,
    *,
    hidden: Iterable[type[Settings]] = (),
    but: Collection[str] = (),
    only: Sequence[type[Settings]] = (),
    **attributes: Any,
) -> Callable[[Callable[..., None]], click.Command]:
    """A command with a flag for each of its settings, and --config. It receives them as ``given``.

    The flags of the ``hidden`` groups work, but are left to the help of another command. ``name`` may have a
    second word, as "curate hide" has, and then takes ``only`` some of the groups.
    """
    main = name.split()[0]
    fields, unlisted = fields_of(only or COMMANDS[main]), fields_of(hidden).keys() - set(but)
    headings = {key: _heading(group, key) for group in COMMANDS[main] for key in group.model_fields}

    def decorate(function: Callable[..., None]) -> click.Command:
        @wraps(function)
        def with_given(config: str | None, **arguments: Any) -> None:
            source = click.get_current_context().get_parameter_source
            flags = {key: arguments.pop(key) for key in fields}
            typed = {key: value for key, value in flags.items() if source(key) is ParameterSource.COMMANDLINE}
            function(given=Given(main, COMMANDS).with_flags(typed, config), **arguments)

        made: click.Command = click.command(name.split()[-1], **{"cls": Command, **attributes})(with_given)
        made.params += [
            _Setting(key, field, headings[key], hidden=key in unlisted) for key, field in fields.items()
        ]
        made.params.append(
            click.Option(["--config"], metavar="FILE", help="TOML file of settings; flags win.")
        )
        return made

    return decorate


class _Setting(click.Option):
    """A flag that a configuration file may set too."""

    def __init__(self, name: str, field: FieldInfo, heading: str, *, hidden: bool) -> None:
        spelling, kind, text = flag(name), kind_of(field), field.description
        if field.default is not False and field.default not in (None, (), ""):
            default = ",".join(map(str, field.default)) if isinstance(field.default, tuple) else field.default
            text = f"{text}  [default: {default}]"
        form: dict[str, Any] = {}
        if kind is bool:
            spelling += "/" + flag(_OPPOSITES.get(name, f"no_{name}"))
        elif get_origin(kind) is Literal:
            form["type"] = click.Choice(get_args(kind), case_sensitive=False)
        else:
            metavar = {int: "N", float: "X", datetime.date: "DATE"}.get(kind, "TEXT")
            form = {"metavar": metavar, "multiple": get_origin(kind) is tuple}
        super().__init__([spelling, name], help=text, hidden=hidden, **form)
        self.heading = heading


def _heading(group: type[Settings], name: str) -> str:
    """That of the class that declares the setting."""
    return next(
        base for base in reversed(group.mro()) if issubclass(base, Settings) and name in base.model_fields
    ).heading
