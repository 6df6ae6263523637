"""The command that compares two periods. It starts no Spark."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.options import command
from wsd_spark.cli.results import open_store, print_lines, wrap
from wsd_spark.settings.changes import ChangeSettings
from wsd_spark.settings.given import Given

if TYPE_CHECKING:
    from wsd_spark.trends.stored_changes import Changes, Period, ShiftedWord, UnfitWord


@command("changes")
@click.argument("store")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def changes(store: str, as_json: bool, given: Given) -> None:
    """Rank the words whose senses shifted between two periods, and those with uses that fit no sense."""
    from wsd_spark.trends.stored_changes import find_changes

    found = find_changes(open_store(store, given), given.get(ChangeSettings))
    if as_json:
        click.echo(found.model_dump_json(indent=1))
    else:
        print_lines(_describe(found))


def _describe(found: "Changes") -> Iterator[str]:
    yield f"earlier: {_period(found.earlier)}"
    yield f"later:   {_period(found.later)}"
    yield f"words:   {found.words_tested:,} compared, {found.words_too_rare:,} too rare"
    yield f"false discovery rate: {found.false_discovery_rate:g}"
    if found.undated_documents:
        yield f"note: {found.undated_documents:,} documents have no date, and are left out"
    if found.earlier.days == found.later.days == 1:
        yield "note: each period has a single date, so a change may be one day's news"

    yield _heading("Senses that shifted", found.words_shifted, len(found.shifted))
    for word in found.shifted:
        yield f"\n{word.word}: {word.shift:.0%} of its uses moved (q = {word.q:.2g})"
        for sense in word.senses:
            title = f"{sense.sense}. {sense.name or sense.label}" if sense.sense else "no sense"
            yield wrap(f"  {sense.earlier:4.0%} -> {sense.later:4.0%}  ", title)
        yield from _evidence(word)

    yield _heading("Uses that fit no known sense", found.words_unfit, len(found.unfit))
    for unfit in found.unfit:
        shares = f"{unfit.earlier:.0%} -> {unfit.later:.0%} of its uses"
        yield f"\n{unfit.word}: {shares}; mean confidence fell by {unfit.fall:.2f} (q = {unfit.q:.2g})"
        yield from _evidence(unfit)


def _period(period: "Period") -> str:
    days = period.first if period.first == period.last else f"{period.first}..{period.last}"
    return f"{days}, {period.documents:,} documents"


def _heading(title: str, n_words: int, n_listed: int) -> str:
    count = {0: "none", 1: "1 word"}.get(n_words, f"{n_words:,} words")
    return f"\n== {title}: {count}" + (f"; --limit shows {n_listed:,}" if n_listed < n_words else "")


def _evidence(word: "ShiftedWord | UnfitWord") -> Iterator[str]:
    if word.markers:
        yield wrap("  now with: ", ", ".join(word.markers))
    for use in word.examples:
        yield wrap(f"  {use.date}  ", use.text)
