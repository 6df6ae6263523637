"""The command that compares two periods, or two parts of a corpus. It starts no Spark."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.options import command
from wsd_spark.cli.results import open_store, print_lines, wrap
from wsd_spark.settings.changes import ChangeSettings
from wsd_spark.settings.given import Given

if TYPE_CHECKING:
    from wsd_spark.trends.findings import ChangeEvidence, Changes, Keywords

_BASES = {
    "senses": "the shares of senses",
    "counts": "senses and contexts",
    "encoder": "contexts, as the encoder reads them",
}


@command("changes")
@click.argument("store")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def changes(store: str, as_json: bool, given: Given) -> None:
    """Find the words whose senses differ between two periods, or two parts of the corpus."""
    from wsd_spark.trends.stored_changes import find_changes

    settings = given.get(ChangeSettings)
    if settings.rank and not as_json:  # only the ranking is printed
        settings = settings.model_copy(update={"examples": 0})
    found = find_changes(open_store(store, given), settings)
    if as_json:
        click.echo(found.model_dump_json(indent=1))
    else:
        print_lines(_describe(found, settings.limit))


def _describe(found: "Changes", limit: int) -> Iterator[str]:
    earlier, later = ("earlier:", "later:") if found.are_periods else ("against:", "part:")
    yield f"{earlier:8} {found.earlier_name}, {found.earlier.documents:,} documents"
    yield f"{later:8} {found.later_name}, {found.later.documents:,} documents"
    if found.ranking is None:
        yield f"words:   {found.words_tested:,} compared, {found.words_too_rare:,} too rare"
        yield f"false discovery rate: {found.false_discovery_rate:g}"
    yield from (wrap("note: ", note) for note in found.notes)
    if found.ranking is not None:
        yield from _ranking(found, limit)
    elif found.words_tested:
        yield from _lists(found)
    for name, keywords in (found.later_name, found.keywords), (found.earlier_name, found.earlier_keywords):
        if keywords:
            yield from _keywords(name, keywords)


def _lists(found: "Changes") -> Iterator[str]:
    title = "Senses that shifted" if found.are_periods else "Senses that differ"
    yield _heading(title, found.words_shifted, len(found.shifted))
    for word in found.shifted:
        yield f"\n{word.word}: {word.shift:.0%} of its uses moved (q = {word.q:.2g})"
        for sense in word.senses:
            title = f"{sense.sense}. {sense.name or sense.label}" if sense.sense else "no sense"
            rates = _rates(sense.earlier_per_million, sense.later_per_million)
            yield wrap(f"  {sense.earlier:4.0%} -> {sense.later:4.0%}  {rates} per million  ", title)
        yield from _evidence(word, found)

    yield _heading("Uses that fit no known sense", found.words_unfit, len(found.unfit))
    for unfit in found.unfit:
        shares = f"{unfit.earlier:.0%} -> {unfit.later:.0%} of its uses"
        yield f"\n{unfit.word}: {shares}; mean confidence fell by {unfit.fall:.2f} (q = {unfit.q:.2g})"
        yield from _evidence(unfit, found)


def _evidence(word: "ChangeEvidence", found: "Changes") -> Iterator[str]:
    from wsd_spark.trends.timeline import period_name

    if word.markers:
        yield wrap("  now with: " if found.are_periods else "  here with: ", ", ".join(word.markers))
    for side, uses in ("against", word.earlier_examples), ("part", word.examples):
        for use in uses:
            date = period_name(use.date, found.date_precision) if use.date else "no date"
            yield wrap(f"  {date}  " if found.are_periods else f"  {side:7} {date}  ", use.text)


def _ranking(found: "Changes", limit: int) -> Iterator[str]:
    words = (found.ranking or [])[:limit]
    yield _heading(f"Change in {_BASES[found.ranked_by or 'senses']}", len(found.ranking or []), len(words))
    if words:
        yield f"\nscore  95% interval  {'most from':10}  {'contexts':>11}  word"
    for word in words:
        contexts = f"{word.earlier_contexts}, {word.later_contexts}"
        interval = f"{word.low:.2f} to {word.high:.2f}"
        yield f"{word.score:5.2f}  {interval}  {word.when or '':10}  {contexts:>11}  {word.word}"


def _keywords(name: str, keywords: "Keywords") -> Iterator[str]:
    for order, words in ("G²", keywords.by_g2), ("ratio", keywords.by_ratio):
        yield f"\n== Keywords of {name}, by {order}" + ("" if words else ": none")
        if words:
            yield f"\n{'G²':>9}  {'ratio':>7}  {'per million':>18}  word"
        for word in words:
            rates = _rates(word.earlier_per_million, word.later_per_million)
            yield f"{word.g2:9,.0f}  {word.ratio:7.1f}  {rates}  {word.word}"


def _rates(earlier: float, later: float) -> str:
    return f"{earlier:7.1f} -> {later:7.1f}"


def _heading(title: str, n_words: int, n_listed: int) -> str:
    count = {0: "none", 1: "1 word"}.get(n_words, f"{n_words:,} words")
    return f"\n== {title}: {count}" + (f"; --limit shows {n_listed:,}" if n_listed < n_words else "")
