"""The commands that name, merge, split, hide and teach senses."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

from wsd_spark.cli.concordance import aligned
from wsd_spark.cli.options import command
from wsd_spark.cli.results import describe_entry, open_store, print_lines, wrap
from wsd_spark.errors import InputError
from wsd_spark.settings.base import Settings
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.given import Given
from wsd_spark.settings.running import SparkSettings, StorageSettings
from wsd_spark.settings.teaching import DivisionSettings, TeachSettings

if TYPE_CHECKING:
    from wsd_spark.senses.stored_curation import Edit
    from wsd_spark.workflows.teaching import Taught

_store, _word, _sense = click.argument("store"), click.argument("word"), click.argument("sense", type=int)


@click.group()
def curate() -> None:
    """Name, merge, split, hide or teach senses, and list or undo such edits.

    A sense goes by its word and the number that `show` gives it. Edits apply wherever senses and tags are
    read, and survive updates.
    """


def _action(name: str, *own: type[Settings]) -> Callable[[Callable[..., None]], None]:
    made = command(f"curate {name}", only=[*own, SparkSettings if own or name == "undo" else StorageSettings])
    return lambda function: curate.add_command(made(function))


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
@click.argument("senses", type=int, nargs=-1, required=True, metavar="SENSE...")
@click.argument("into", type=int)
def merge(store: str, word: str, senses: tuple[int, ...], into: int, given: Given) -> None:
    """Make each SENSE a part of the sense INTO."""
    from wsd_spark.workflows import curating

    _edit(curating.merge_senses, store, given, word, senses, into)


@_action("hide")
@_store
@_word
@_sense
def hide(store: str, word: str, sense: int, given: Given) -> None:
    """Hide a sense, and leave its occurrences without one."""
    from wsd_spark.workflows import curating

    _edit(curating.hide_sense, store, given, word, sense)


@_action("split", DivisionSettings)
@_store
@_word
@_sense
def split(store: str, word: str, sense: int, given: Given) -> None:
    """Divide one sense, and leave the others as they are. Its largest part keeps its number and name."""
    from wsd_spark.workflows.teaching import split_sense

    edit, entry = split_sense(open_store(store, given), word, sense, given)
    print_lines(describe_entry(entry, n_examples=2))
    print_lines([f"edit {edit.number}: {edit}"], err=True)


@_action("teach", TeachSettings)
@_store
@click.argument("file")
@click.option(
    "--to", metavar="NEXT.tsv", help="Write the lines to label next, as a file to fill in and teach."
)
def teach(store: str, file: str, to: str | None, given: Given) -> None:
    """Retag words by the examples in FILE.

    FILE is a table with the columns word, sense and context, or definition in place of context. It can also
    be an exported concordance in which some rows have been given another sense.
    """
    from wsd_spark.tables.export import check_destination, export_rows
    from wsd_spark.workflows import teaching

    opened, opener, tally = open_store(store, given), given.opener(), Counter[str]()
    if to:
        check_destination(to, opener)
        if opener.absolute(to) == opener.absolute(file):
            raise InputError(f"--to {to} is the file of examples; name a new file")
    taught = teaching.teach(opened, teaching.read_file(file, opener, tally), given, tally)
    for number, word in enumerate(taught):
        print_lines([""] * (number > 0) + list(_describe_lesson(word)))
    print_lines((f"edit {word.edit.number}: {word.edit}" for word in taught), err=True)
    if to:
        n_rows = export_rows((word.questions for word in taught), to, opener)
        click.echo(f"wrote {n_rows:,} rows to {to}; fill in the column sense, and teach that file", err=True)


def _describe_lesson(taught: "Taught") -> Iterator[str]:
    entry, feedback = taught.entry, taught.feedback
    yield f"{entry.word}: {entry.count:,} occurrences, {taught.n_senseless:,} of them without a sense"
    for row in taught.senses:
        name = f"{row['name']}: " if row["name"] else ""
        yield wrap(f"{row['sense']}. ", f"{name}{row['label']} ({row['count']:,}, {entry.share(row):.0%})")
        if row["examples"]:
            tested = (
                f", {row['recognised']} of {row['tested']} recognised"
                if row["tested"]
                else ", too few to test"
            )
            mistaken = (
                f", others taken for {row['mistaken_for'] or 'none'}"
                if row["mistaken_for"] is not None
                else ""
            )
            yield f"   examples: {row['examples']:,}{tested}{mistaken}"
    if taught.accuracy is not None:
        yield f"\nAn example that is left out gets its own sense {taught.accuracy:.0%} of the time."
    for number, candidate in enumerate(feedback.candidates, start=1):
        yield ""
        yield wrap(f"Candidate {number} for a new sense: ", f"{candidate.label} ({candidate.share:.0%})")
        yield from aligned([row | {"sense": None, "name": None} for row in candidate.lines.to_pylist()])
    if feedback.doubtful:
        names = {sense["sense"]: sense["name"] for sense in entry.senses}
        yield "\nThese lines would help most to label next:"
        yield from aligned([row | {"name": names.get(row["sense"])} for row in feedback.doubtful.to_pylist()])


@_action("undo")
@_store
@click.argument("number", type=int, required=False)
def undo(store: str, number: int | None, given: Given) -> None:
    """Take back the edit with that NUMBER, or the last."""
    from wsd_spark.workflows import curating

    edit = curating.undo(open_store(store, given), number, given)
    print_lines([f"undid edit {edit.number}: {edit}"], err=True)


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


def _edit(change: Callable[..., list["Edit"]], store: str, given: Given, *arguments: Any) -> None:
    from wsd_spark.workflows.curating import apply

    edits = apply(open_store(store, given), change, *arguments)
    print_lines((f"edit {edit.number}: {edit}" for edit in edits), err=True)
