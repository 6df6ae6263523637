"""Chooses the family of methods that finds senses.

Beside the methods on counts, each family is a module with its groups of ``SETTINGS``, an ``inducer`` and a
``discriminator``.
"""

from collections.abc import Callable, Collection
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

import click

from wsd_spark.cli import encoder, pcnma
from wsd_spark.cli.options import Given
from wsd_spark.cli.presets import induce_method, sense_request, with_preset
from wsd_spark.errors import InputError
from wsd_spark.settings.base import Settings
from wsd_spark.settings.discrimination import PresetChoice
from wsd_spark.settings.targets import TargetSettings

if TYPE_CHECKING:
    from wsd_spark.engine.job import Job
    from wsd_spark.store.manifest import Result

_FAMILIES: dict[str, ModuleType] = {"pcnma": pcnma, "encoder": encoder}

METHOD_SETTINGS = [group for family in _FAMILIES.values() for group in family.SETTINGS]


def other_method(given: Given) -> ModuleType | None:
    """The family that ``given``, with its preset, chooses; None for the methods on counts."""
    chosen = given.get(PresetChoice).method
    for name, family in _FAMILIES.items():
        for key in (key for group in family.SETTINGS for key in group.model_fields):
            if name != chosen and given.is_flag(key):
                raise InputError(f"--{key.replace('_', '-')} has no effect without --preset {name}")
    return _FAMILIES.get(chosen)


def inducer(given: Given, targets: TargetSettings) -> Callable[["Job"], "Result"]:
    """The stage that finds senses, with all its settings checked."""
    from wsd_spark.senses.stage import induce

    if other := other_method(with_preset(given)):
        return other.inducer(with_preset(given), targets)
    return partial(induce, request=sense_request(given, targets), method=induce_method(given))


def hide_flags(
    *groups: type[Settings], but: Collection[str] = ()
) -> Callable[[click.Command], click.Command]:
    """Keeps a command's help short. The flags work, and the help of another command lists them."""
    names = {name for group in groups for name in group.model_fields} - set(but)

    def hide(command: click.Command) -> click.Command:
        for option in command.params:
            if isinstance(option, click.Option) and option.name in names:
                option.hidden = True
        return command

    return hide
