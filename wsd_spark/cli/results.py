"""The commands that read results. None of them starts Spark."""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from wsd_spark.cli.options import command
from wsd_spark.errors import InputError
from wsd_spark.settings.association import CollocationMeasure, CountFileSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.running import SetChoice, SparkSettings
from wsd_spark.settings.viewing import ShowSettings
from wsd_spark.tables.catalogue import ENTRIES, TABLES
from wsd_spark.text.excerpts import shortened

if TYPE_CHECKING:
    from wsd_spark.store.store import Snapshot
    from wsd_spark.tables.lookup import WordEntry

_WIDTH = 110
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a terminal would obey them

_table = click.argument("table", type=click.Choice(TABLES, case_sensitive=False), metavar="TABLE")
_TABLES_HELP = f"TABLE is one of: {', '.join(TABLES)}."


@command("show")
@click.argument("store")
@click.argument("word")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def show(store: str, word: str, as_json: bool, given: Given) -> None:
    """Print a word's senses and collocations."""
    from wsd_spark.tables.lookup import look_up
    from wsd_spark.workflows.curating import REPLACED, lapsed_edits

    opened, settings = open_store(store, given), given.get(ShowSettings)
    entry = look_up(opened, word, given.get(SetChoice).set, settings)
    lapsed = [
        f"edit {edit.number} does not apply ({reason}): {edit}"
        for edit, reason in lapsed_edits(opened).items()
        if edit.word == entry.word and reason != REPLACED
    ]
    if as_json:
        click.echo(
            json.dumps(_record(entry, settings) | {"notes": [*entry.notes, *lapsed]}, indent=1, default=str)
        )
    else:
        print_lines(describe_entry(entry, settings.examples, settings.ranking))
        print_lines((f"note: {note}" for note in lapsed), err=True)


@command("export", epilog=f"{_TABLES_HELP} `{ENTRIES}` writes dictionary entries in TEI Lex-0.")
@click.argument("store")
@click.argument("table", type=click.Choice([*TABLES, ENTRIES], case_sensitive=False), metavar="TABLE")
@click.option(
    "--to",
    required=True,
    metavar="FILE",
    help="Ends in .csv, .tsv or .parquet; or in .nsp for pairs and ngrams, .xml for entries, "
    ".vert for documents, and .vec or .bin for vectors.",
)
def export(store: str, table: str, to: str, given: Given) -> None:
    """Write a table to one file."""
    from wsd_spark.workflows import exporting

    tally = Counter[str]()
    _report_export(exporting.export(open_store(store, given), table, to, given, tally), to, tally)


@command("export-model")
@click.argument("store")
@click.option("--to", required=True, metavar="MODEL", help="A new folder or URL.")
@click.option("--with-examples", is_flag=True, help="Include each sense's typical contexts from the corpus.")
def export_model(store: str, to: str, with_examples: bool, given: Given) -> None:
    """Write the senses, and all that tagging needs, without the corpus.

    MODEL is a small store, for `tag`, `show` and `curate`.
    """
    from wsd_spark.workflows import export_model as portable

    senses = portable.export_model(open_store(store, given), to, with_examples=with_examples).result("senses")
    size = sum(file.size for files in senses.tables.values() for file in files)
    click.echo(f"wrote a model of {senses.rows('senses'):,} senses to {to} ({size / 1e6:,.1f} MB)", err=True)


@command("score")
@click.argument("counts", metavar="COUNTS.cnt")
@click.option("--to", required=True, metavar="FILE", help="A file that ends in .nsp, .tsv or .parquet.")
def score(counts: str, to: str, given: Given) -> None:
    """Score a count file of the Ngram Statistics Package."""
    from wsd_spark.corpus.whole_file import read_text
    from wsd_spark.counts.nsp import parse_counts
    from wsd_spark.tables.export import export_pairs

    opener, tally = given.opener(), Counter[str]()
    ranking = given.get(CountFileSettings)
    if opener.absolute(to) == opener.absolute(counts):
        raise InputError(f"--to {to} is the input; name a new file")
    pairs, npp = parse_counts(
        read_text(counts, encoding=ranking.counts_encoding, opener=opener, tally=tally), name=counts
    )
    _report_export(export_pairs(iter([pairs]), to, opener, ranking, npp=npp, tally=tally), to, tally)


@command("path", epilog=_TABLES_HELP)
@click.argument("store")
@_table
def path(store: str, table: str, given: Given) -> None:
    """Print the folder of a table, for Spark, DuckDB or pandas."""
    from wsd_spark.tables.reading import table_folder

    click.echo(
        table_folder(open_store(store, given), table, given.get(SetChoice).set, given.get(SparkSettings))
    )


def open_store(url: str, given: Given) -> "Snapshot":
    from wsd_spark.store.store import Snapshot

    return Snapshot.open(url, given.opener())


def print_lines(lines: Iterable[str], *, err: bool = False) -> None:
    """For lines that hold text of the corpus."""
    for line in lines:
        click.echo(_CONTROL_CHARACTERS.sub(" ", line), err=err)


def _report_export(n_rows: int, to: str, tally: Counter[str]) -> None:
    notes = (f"note: {count:,} {what}" for what, count in tally.items())
    click.echo("\n".join([*notes, f"wrote {n_rows:,} rows to {to}"]), err=True)


def _record(entry: "WordEntry", settings: ShowSettings) -> dict[str, Any]:
    from wsd_spark.tables.collocations import column_of

    senses = [
        {key: value for key, value in sense.items() if key != "word"}
        | {"share": round(entry.share(sense), 4)}
        | {key: sense[key][: settings.examples] for key in ("examples", "citations")}
        for sense in entry.senses
    ]
    further = {"g2", "relation", column_of(settings.ranking)} - {"n11"}
    pairs = [
        {"words": pair["words"], "count": pair["n11"]} | {key: pair[key] for key in pair if key in further}
        for pair in entry.collocations
    ]
    facts = {"word": entry.word, "count": entry.count, "forms": entry.forms, "see_also": entry.lemma_targets}
    return facts | {"senses": senses, "collocations": pairs}


def describe_entry(entry: "WordEntry", n_examples: int, measure: CollocationMeasure = "ll") -> Iterator[str]:
    from wsd_spark.tables.collocations import column_of

    senses = {0: "no senses induced", 1: "1 sense"}.get(len(entry.senses), f"{len(entry.senses)} senses")
    yield f"{shortened(entry.word)}: {entry.count:,} occurrences, {senses}"
    if entry.forms:
        yield wrap("forms: ", ", ".join(f"{form} ({count:,})" for form, count in entry.forms.items()))
    yield from entry.notes
    if entry.lemma_targets:
        yield f"see also: {', '.join(entry.lemma_targets)}"
    for sense in entry.senses:
        yield ""
        name = f"{sense['name']}: " if sense["name"] else ""
        kind = f"({sense['kind']}) " if sense.get("kind") else ""
        yield wrap(
            f"{sense['sense']}. ",
            f"{kind}{name}{sense['label']} ({sense['count']:,}, {entry.share(sense):.0%})",
        )
        if sense["substitutes"]:
            yield wrap("   like: ", sense["substitutes"])
        if sense.get("dimension"):
            yield wrap("   dimension: ", sense["dimension"])
        for relation, collocates in sense.get("sketch", {}).items():
            yield wrap(
                f"   {relation}: ", ", ".join(f"{row['collocate']} ({row['count']:,})" for row in collocates)
            )
        for example in (sense.get("citations") or [{"text": text} for text in sense["examples"]])[
            :n_examples
        ]:
            origin = ", ".join(str(example[key]) for key in ("source", "date") if example.get(key))
            yield wrap("   - ", example["text"] + (f" [{origin}]" if origin else ""))
    column, heading = ("g2", "G²") if measure in ("ll", "count") else (column_of(measure), measure)
    if entry.collocations:
        yield f"\n{'collocation':<32}{'count':>10}{heading:>12}"
    for pair in entry.collocations:
        score = "" if pair[column] is None else format(pair[column], ",.1f" if column == "g2" else ",.4g")
        yield f"{shortened(pair['words']):<32}{pair['n11']:>10,}{score:>12}"


def wrap(lead: str, text: str) -> str:
    return textwrap.fill(shortened(text), _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))
