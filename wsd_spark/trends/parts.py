"""Parts of a corpus that are named by the values of a field, as in ``country=USA,GBR``."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import pyarrow.compute as pc

from wsd_spark.errors import InputError

_VALUES_NAMED = 10


class Selection(NamedTuple):
    """The documents whose ``field`` has one of some ``values``."""

    field: str
    values: tuple[str, ...]

    @property
    def test(self) -> pc.Expression:
        return pc.field(self.field).isin(self.values)

    def __str__(self) -> str:
        return f"{self.field}={','.join(self.values)}"


def parse_selection(text: str, flag: str, fields: Sequence[str], default_field: str) -> Selection:
    """FIELD=VALUES, or values alone. They stay one string until `as_stored` sees which the corpus has."""
    typed, equals, values = text.partition("=")
    if not equals:
        typed, values = default_field, text
    field = next((name for name in fields if name.casefold() == typed.strip().casefold()), None)
    if not field:
        raise InputError(
            f"{flag}: the documents have no field {typed.strip()!r}, only: {', '.join(fields)}. "
            "--keep-fields and --name-pattern add fields when the corpus is read"
        )
    if not values.strip(", "):
        raise InputError(f"{flag} is {text!r}, which names no value; write {field}=VALUE")
    return Selection(field, (values.strip(),))


def as_stored(typed: Selection, flag: str, known: Collection[str]) -> Selection:
    """With the ``known`` values that were meant, in whatever letter case. Commas divide several."""
    [whole], folded = typed.values, {value.casefold() for value in known}
    names = [whole] if whole.casefold() in folded else [n.strip() for n in whole.split(",") if n.strip()]
    if unknown := [name for name in names if name.casefold() not in folded]:
        listed = ", ".join(sorted(known)[:_VALUES_NAMED]) + (", …" if len(known) > _VALUES_NAMED else "")
        hint = f"there are: {listed}" if known else "none has any; write FIELD=VALUE for another field"
        raise InputError(f"{flag}: no document has the {typed.field} {unknown[0]!r}; {hint}")
    wanted = {name.casefold() for name in names}
    return Selection(typed.field, tuple(sorted(value for value in known if value.casefold() in wanted)))
