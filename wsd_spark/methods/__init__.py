"""The ways to find senses, a folder each, and the choice among them."""

import sys
from collections.abc import Collection
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from wsd_spark.errors import InputError
from wsd_spark.methods import default, encoder, pcnma, senseclusters
from wsd_spark.settings.discrimination import LabelSettings, PresetChoice
from wsd_spark.settings.given import Given, fields_of, flag

if TYPE_CHECKING:
    from wsd_spark.senses.stage import SenseMethod

METHODS = {folder.METHOD.name: folder.METHOD for folder in (default, senseclusters, pcnma, encoder)}
METHOD_SETTINGS = tuple(group for entry in METHODS.values() for group in entry.settings)
# What describes the clusters of `discriminate`, whichever method finds them.
LABELLING = {*LabelSettings.model_fields, "dictionary", "matching_language"}


class MethodChoice(PresetChoice):
    """A method by name."""

    method: Literal[*METHODS, "counts"] = Field(  # type: ignore[valid-type]
        default="counts",
        description="How senses are found. counts means senseclusters if any of its settings is given, and "
        "otherwise default.",
    )


def method_name(given: Given) -> str:
    """The method that ``given``, which includes its preset, names or implies."""
    if (name := given.get(MethodChoice).method) != "counts":
        return name
    usual, other = METHODS["default"].reads, METHODS["senseclusters"].reads
    is_bare_preset = "preset" in given and not given.among(usual)
    return "senseclusters" if given.among(other - usual - LABELLING) or is_bare_preset else "default"


def choose_method(given: Given, *, also_read: Collection[str] = ()) -> "SenseMethod":
    """The method with its settings checked. Says which it is, and which given settings it has no use for."""
    chosen = METHODS[method_name(given)]
    for entry in METHODS.values():
        for key in fields_of(entry.settings):
            if given.is_flag(key) and key not in chosen.reads:
                raise InputError(f"{flag(key)} has no effect without --preset {entry.name}")
    method = chosen.load().from_given(given)
    print(f"method: {chosen.name}", file=sys.stderr)
    known = LABELLING.union(*(entry.reads for entry in METHODS.values()))
    if ignored := given.among(known - chosen.reads - set(also_read)):
        listed = ", ".join(map(given.origin, ignored))
        print(f"note: this method ignores {listed}; --method chooses another", file=sys.stderr)
    return method
