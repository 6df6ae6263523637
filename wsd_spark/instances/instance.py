"""The record that every instance reader gives."""

from dataclasses import dataclass
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]
# The word of texts that have no target.
HEADLESS = "texts"


@dataclass(frozen=True, slots=True)
class Instance:
    """One context of a target word. It holds no gold sense, so none can reach the code that induces senses.

    ``text`` is a single line without markup. ``text[slice(*head)]`` is the occurrence of the target, and
    ``head`` is None in a headless context. ``word`` and ``instance_id`` hold no white space.
    """

    word: str
    instance_id: str
    text: str
    head: Span | None


@dataclass(frozen=True, slots=True)
class Entry:
    """An instance as its file gives it, before the gold senses are set apart from it.

    ``search`` is the part of the text in which an unmarked target is still to be found.
    """

    word: str
    instance_id: str
    text: str
    head: Span | None = None
    search: Span | None = None
    answers: tuple[str, ...] = ()


def as_field(name: str) -> str:
    """``name`` as one field of a key line, in which white space divides fields."""
    return "_".join(name.split())
