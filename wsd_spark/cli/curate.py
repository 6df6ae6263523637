"""The commands that name, merge and hide senses."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from wsd_spark.cli.options import command
from wsd_spark.cli.results import open_store, print_lines
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.given import Given

if TYPE_CHECKING:
    from wsd_spark.senses.stored_curation import Edit

_store, _word, _sense = click.argument("store"), click.argument("word"), click.argument("sense", type=int)


@click.group()
def curate() -> None:
    """Name, merge or hide senses, and list or undo such edits.

    A sense goes by its word and the number that `show` gives it. Edits apply wherever senses and tags are
    read, and survive updates.
    """


def _action(name: str) -> Callable[[Callable[..., None]], None]:
    return lambda function: curate.add_command(command(f"curate {name}")(function))


@_action("name")
@_store
@_word
@_sense
@click.argument("name")
def name_sense(store: str, word: str, sense: int, name: str, given: Given) -> None:
    """Give a sense a name."""
    from wsd_spark.workflows import curating

    _edit(curating.name_sense, store, given, word, sense, name)


@_action("merge")
@_store
@_word
@_sense
@click.argument("into", type=int)
def merge(store: str, word: str, sense: int, into: int, given: Given) -> None:
    """Make SENSE a part of the sense INTO."""
    from wsd_spark.workflows import curating

    _edit(curating.merge_senses, store, given, word, sense, into)


@_action("hide")
@_store
@_word
@_sense
def hide(store: str, word: str, sense: int, given: Given) -> None:
    """Hide a sense, and leave its occurrences without one."""
    from wsd_spark.workflows import curating

    _edit(curating.hide_sense, store, given, word, sense)


@_action("undo")
@_store
@click.argument("number", type=int, required=False)
def undo(store: str, number: int | None, given: Given) -> None:
    """Take back the edit with that NUMBER, or the last."""
    from wsd_spark.workflows import curating

    _edit(curating.undo, store, given, number, done="undid edit")


@_action("carry")
@_store
def carry(store: str, given: Given) -> None:
    """Move edits that `induce` could not move to the new senses that have nearly the same marking words."""
    from wsd_spark.workflows import carrying, curating

    moved = curating.apply(open_store(store, given), carrying.carry_by_labels)
    for old, new in moved:
        print_lines([f"{old.number:>4}  was  {old}", f"      now  {new}"])
    n_lapsed = len(curating.lapsed_edits(open_store(store, given)))
    click.echo(f"edits moved: {len(moved):,}; edits that still do not apply: {n_lapsed:,}", err=True)


@_action("list")
@_store
@click.argument("word", required=False)
def list_edits(store: str, word: str | None, given: Given) -> None:
    """Print all edits, or those of WORD, and say which no longer apply."""
    from wsd_spark.senses.stored_curation import read_edits
    from wsd_spark.tables.words import spellings
    from wsd_spark.workflows.curating import lapsed_edits

    opened = open_store(store, given)
    words = spellings(opened, [word] if word else [], DEFAULT_SET)
    edits = [edit for edit in read_edits(opened) if edit.word in words or not words]
    lapsed = lapsed_edits(opened)
    for edit in edits:
        state = f"  [does not apply: {lapsed[edit]}]" if edit in lapsed else ""
        print_lines([f"{edit.number:>4}  {edit.time:%Y-%m-%d}  {edit}{state}"])
    if not edits:
        click.echo("no edits", err=True)


def _edit(
    change: Callable[..., "Edit"], store: str, given: Given, *arguments: Any, done: str = "edit"
) -> None:
    from wsd_spark.workflows.curating import apply

    edit = apply(open_store(store, given), change, *arguments)
    print_lines([f"{done} {edit.number}: {edit}"], err=True)
