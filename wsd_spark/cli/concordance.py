"""The command that finds any word or phrase in the text."""

import shutil
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import click

from wsd_spark.cli.options import command
from wsd_spark.cli.results import open_store, print_lines
from wsd_spark.settings.given import Given

if TYPE_CHECKING:
    import pyarrow as pa

_PRINTED_LINES = 25
_USUAL_WIDTH, _LEAST_WIDTH = 130, 70
_MATCH_WIDTH, _SENSE_WIDTH = 30, 16


@command("concordance")
@click.argument("store")
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@click.option("--to", metavar="FILE", help="Write all lines to a file that ends in .tsv or .parquet.")
@click.option("--make-index", is_flag=True, help="First add the index to the store, if it has none.")
def concordance(store: str, query: tuple[str, ...], to: str | None, make_index: bool, given: Given) -> None:
    """Print the uses of any word, lemma or phrase, each with its sense if it has one.

    In QUERY, * stands for any letters or any word, ? for one letter, and | divides alternatives, as in
    'carr*|took * out'. Spark runs only if --master is given.
    """
    from wsd_spark.workflows import looking_up

    if make_index:
        from wsd_spark.workflows.pipeline import index

        index(store, given)
    opened, typed = open_store(store, given), " ".join(query)
    with looking_up.concordance(opened, typed, given, lines=None if to else _PRINTED_LINES) as answer:
        plural = "" if answer.total == 1 else "s"
        print_lines(
            [f"{typed}: {answer.total:,} occurrence{plural}, {answer.per_million:,.2f} per million words"]
        )
        if to:
            from wsd_spark.tables.export import export_rows

            n_lines = export_rows(answer.lines, to, opened.folder.opener)
        else:
            n_lines = sum(map(_print, answer.lines))
    print_lines((f"note: {note}" for note in answer.notes), err=True)
    if to:
        click.echo(f"wrote {n_lines:,} rows to {to}", err=True)
    elif 0 < n_lines < answer.total:
        click.echo(f"printed {n_lines:,} lines; --lines, --sample and --to give others", err=True)


def aligned(rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    """Lines of a concordance with their matches below each other, after any date and sense."""
    senses = [_fitted(f"{row['sense'] or ''} {row['name'] or ''}".strip(), _SENSE_WIDTH) for row in rows]
    leads = [[str(row.get("date") or "") for row in rows], senses]
    columns = [_padded(cells) for cells in leads if any(cells)]
    matches = _padded([_fitted(row["match"], _MATCH_WIDTH) for row in rows])
    width = max(_LEAST_WIDTH, shutil.get_terminal_size((_USUAL_WIDTH, 0)).columns)
    for row, match, *lead in zip(rows, matches, *columns, strict=True):
        side = (width - sum(_width(cell) + 2 for cell in [*lead, match]) - 3) // 2
        left = _fitted(row["left"].rstrip()[::-1], side)[::-1]
        right = _fitted(row["right"].lstrip(), side)
        yield "  ".join([*lead, " " * (side - _width(left)) + left, match, right]).rstrip()


def _print(lines: "pa.Table") -> int:
    print_lines(aligned(lines.to_pylist()))
    return len(lines)


def _padded(cells: list[str]) -> list[str]:
    widest = max(map(_width, cells), default=0)
    return [cell + " " * (widest - _width(cell)) for cell in cells]


def _fitted(text: str, width: int) -> str:
    return text[: sum(end <= width for end in accumulate(map(_width, text)))]


def _width(text: str) -> int:
    """In a terminal's cells."""
    shown = (sign for sign in text if unicodedata.category(sign) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in shown)
