"""The commands that read a store. None of them starts Spark."""

import re
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.options import Given, with_settings
from wsd_spark.errors import InputError
from wsd_spark.settings.running import SetChoice, StorageSettings
from wsd_spark.settings.viewing import TABLES, ExportSettings, ShowSettings

if TYPE_CHECKING:
    from wsd_spark.store.lookup import Entry
    from wsd_spark.store.store import Store

_WIDTH = 110
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a terminal would obey them

_table = click.argument("table", type=click.Choice(TABLES, case_sensitive=False), metavar="TABLE")
_TABLES_HELP = f"TABLE is one of: {', '.join(TABLES)}."


@click.command()
@click.argument("store")
@click.argument("word")
@with_settings(SetChoice, ShowSettings, StorageSettings)
def show(store: str, word: str, given: Given) -> None:
    """Print a word's senses and collocations."""
    from wsd_spark.store.lookup import look_up

    settings = given.get(ShowSettings)
    entry = look_up(_open(store, given), word, given.get(SetChoice).set, n_collocations=settings.collocations)
    click.echo(_CONTROL_CHARACTERS.sub(" ", "\n".join(_describe(entry, settings.examples))))


@click.command(epilog=_TABLES_HELP)
@click.argument("store")
@_table
@click.option("--to", required=True, metavar="FILE", help="A file that ends in .parquet, .tsv or .nsp.")
@with_settings(SetChoice, ExportSettings, StorageSettings)
def export(store: str, table: str, to: str, given: Given) -> None:
    """Write a table to one file."""
    from wsd_spark.senses.targets import spell
    from wsd_spark.store.counts import CountSet
    from wsd_spark.store.export import export_rows
    from wsd_spark.store.tables import read_rows

    opened, name, words = _open(store, given), given.get(SetChoice).set, list(given.get(ExportSettings).words)
    if table == "concordance" and not words:
        raise InputError("a concordance needs --words, such as --words bank,plant")
    if words:
        words = spell(words, CountSet.open(opened, name).tokens.tokenizer)
    n_rows = export_rows(read_rows(opened, table, name, words), to, opened.folder.opener)
    click.echo(f"wrote {n_rows:,} rows to {to}", err=True)


@click.command(epilog=_TABLES_HELP)
@click.argument("store")
@_table
@with_settings(SetChoice, StorageSettings)
def path(store: str, table: str, given: Given) -> None:
    """Print the folder of a table, for Spark, DuckDB or pandas."""
    from wsd_spark.store.tables import table_folder

    click.echo(table_folder(_open(store, given), table, given.get(SetChoice).set))


def _open(url: str, given: Given) -> "Store":
    from wsd_spark.files import Opener
    from wsd_spark.store.store import Store

    return Store.open(url, Opener(given.get(StorageSettings).storage_options))


def _describe(entry: "Entry", n_examples: int) -> Iterator[str]:
    senses = {0: "no senses induced", 1: "1 sense"}.get(len(entry.senses), f"{len(entry.senses)} senses")
    yield f"{entry.word}: {entry.count:,} occurrences, {senses}"
    for sense in entry.senses:
        yield ""
        yield _wrap(
            f"{sense['sense']}. ",
            f"{sense['label']} ({sense['count']:,}, {sense['count'] / max(1, entry.count):.0%})",
        )
        if sense["substitutes"]:
            yield _wrap("   like: ", sense["substitutes"])
        for example in sense["examples"][:n_examples]:
            yield _wrap("   - ", example)
    if entry.collocations:
        yield f"\n{'collocation':<32}{'count':>10}{'G²':>12}"
    for pair in entry.collocations:
        yield f"{pair['word1'] + ' ' + pair['word2']:<32}{pair['n11']:>10,}{pair['g2']:>12,.1f}"


def _wrap(lead: str, text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))
