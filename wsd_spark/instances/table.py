"""CSV and TSV tables: a row for each instance, with a context and perhaps a word, position, id and sense."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from wsd_spark.errors import InputError
from wsd_spark.instances.columns import Header, find_header, no_header
from wsd_spark.instances.forms import TargetFinder
from wsd_spark.instances.instance import HEADLESS, Entry
from wsd_spark.instances.positions import parse_positions, place_heads
from wsd_spark.instances.source import Source
from wsd_spark.settings.instances import InstanceSettings

_LINE_BREAK = re.compile(r"[^\S ]")


def read_table(
    source: Source, settings: InstanceSettings, tally: Counter[str], *, first_number: int, heads: bool
) -> list[Entry]:
    """The rows of a table, numbered on from ``first_number``. Positions are read only for ``heads``."""
    lines = list(io.StringIO(source.text))
    if not (header := find_header(lines, settings, name=source.name)):
        raise no_header(source.name, settings)
    rows = _rows(lines, header, name=source.name, tally=tally)
    word = settings.instance_word or HEADLESS
    entries = [_entry(row, number=n, word=word) for n, row in enumerate(rows, start=first_number)]
    has_word = "word" in header.columns or settings.instance_word is not None
    has_position = bool({"position", "start"} & header.columns.keys())
    if not heads or not (has_word or has_position):
        return entries
    if not has_word:
        raise InputError(f"{source.name}: positions but no word; give --word-column or --instance-word")
    return place_heads(
        entries,
        [parse_positions(row.get("position", ""), place=row["place"]) for row in rows],
        unit=settings.position_unit,
        finder=TargetFinder({entry.word for entry in entries}, language=settings.inflection_language),
        name=source.name,
        tally=tally,
    )


def _rows(lines: list[str], header: Header, *, name: str, tally: Counter[str]) -> list[dict[str, str]]:
    """Each row's cells by role; ``place`` names the row's line for messages."""
    body = lines[header.line + 1 :]
    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, body))))
    try:
        records = list(_records(body, header, name=name, quoted=True))
    except InputError:
        # Tab-separated files come in two kinds: quoted as CSV is, or with quotation marks as plain text.
        if header.separator != "\t":
            raise
        records = list(_records(body, header, name=name, quoted=False))
    titles = _by_role(next(csv.reader([lines[header.line]], delimiter=header.separator)), header)
    rows = []
    for place, cells in records:
        if (row := _by_role(cells, header)) == titles:
            tally["repeated header rows skipped"] += 1
        elif "start" in row and "position" not in row:
            rows.append(row | {"place": place, "position": f"{row['start']} {row.get('end', '')}"})
        else:
            rows.append(row | {"place": place})
    return rows


def _entry(row: dict[str, str], *, number: int, word: str) -> Entry:
    """A row as an instance that has no head yet. Without an id column, its id is its number, from 1."""
    for role in ("word", "id"):
        if role in row and not row[role].strip() and row["context"].strip():
            raise InputError(f"{row['place']}: the {role} is empty")
    # One space for one character, so that positions stay true.
    text = _LINE_BREAK.sub(" ", row["context"])
    answers = (answer,) if (answer := row.get("answer", "").strip()) else ()
    return Entry(row.get("word", word), row.get("id", str(number)), text, answers=answers)


def _by_role(cells: list[str], header: Header) -> dict[str, str]:
    return {role: cells[index] if index < len(cells) else "" for role, index in header.columns.items()}


def _records(body: list[str], header: Header, *, name: str, quoted: bool) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(
        body,
        delimiter=header.separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=header.separator != "\t",
        strict=True,
    )
    while True:
        place = f"{name}, line {header.line + reader.line_num + 2}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(f"{place}: unbalanced quotation marks ({error})") from error
        if any(cell.strip() for cell in cells[header.width :]):
            raise InputError(
                f"{place}: {len(cells)} cells under a header of {header.width}; "
                f"a cell that holds {header.separator!r} needs quotation marks"
            )
        if any(cell.strip() for cell in cells):
            yield place, cells
