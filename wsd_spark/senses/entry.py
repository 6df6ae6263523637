"""A method's line in the registry: what `--help` and the choice of a method need, without its libraries."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wsd_spark.settings.base import Settings
from wsd_spark.settings.given import fields_of

if TYPE_CHECKING:
    from wsd_spark.senses.stage import SenseMethod


@dataclass(frozen=True)
class MethodEntry:
    """``load`` imports the method. ``settings`` are its own, and ``shared`` the others that it reads."""

    name: str
    load: Callable[[], type["SenseMethod"]]
    settings: tuple[type[Settings], ...] = ()
    shared: Collection[str] = ()

    @property
    def reads(self) -> set[str]:
        return {*fields_of(self.settings), *self.shared}
