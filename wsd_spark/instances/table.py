"""CSV and TSV tables: a row for each instance, with a context and perhaps a word, position, id and sense.

In a concordance, the context comes in three cells, with the target in the middle one.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import regex

from wsd_spark.errors import InputError
from wsd_spark.instances.cells import read_records, whole_numbers
from wsd_spark.instances.columns import CONCORDANCE, Header, find_header, no_header
from wsd_spark.instances.forms import TargetFinder
from wsd_spark.instances.instance import HEADLESS, Entry
from wsd_spark.instances.positions import parse_positions, place_heads
from wsd_spark.instances.source import Source
from wsd_spark.settings.instances import InstanceSettings
from wsd_spark.text.scripts import SPACED_LETTER

_LINE_BREAK = re.compile(r"[^\S ]")
FORMULA_GUARD = re.compile(r"^'(?=\s*[=+@-].)")  # as `export` writes it
_IS_LETTER = regex.compile(SPACED_LETTER).fullmatch


def read_table(
    source: Source, settings: InstanceSettings, tally: Counter[str], *, first_number: int, heads: bool
) -> list[Entry]:
    """The rows of a table, numbered on from ``first_number``. Positions are read only for ``heads``."""
    lines = list(io.StringIO(source.text))
    if not (header := find_header(lines, settings, name=source.name)):
        raise no_header(source.name, settings)
    rows = _rows(lines, header, name=source.name, tally=tally)
    if "context" not in header.columns:
        return _concordance_entries(rows, settings, first_number)
    word = settings.instance_word or HEADLESS
    entries = [_entry(row, number=n, word=word) for n, row in enumerate(rows, start=first_number)]
    has_word = "word" in header.columns or settings.instance_word is not None
    has_position = bool({"position", "start"} & header.columns.keys())
    if not heads or not (has_word or has_position):
        return entries
    if not has_word:
        raise InputError(f"{source.name}: positions but no word; give --word-column or --instance-word")
    is_dwug = settings.position_unit == "auto" and "indexes_target_token" in lines[header.line]
    return place_heads(
        entries,
        [parse_positions(row.get("position", ""), place=row["place"]) for row in rows],
        unit="character" if is_dwug else settings.position_unit,
        finder=TargetFinder({entry.word for entry in entries}, language=settings.inflection_language),
        name=source.name,
        tally=tally,
    )


def _rows(lines: list[str], header: Header, *, name: str, tally: Counter[str]) -> list[dict[str, str]]:
    """Each row's cells by role; ``place`` names the row's line for messages."""
    titles = _by_role(next(csv.reader([lines[header.line]], delimiter=header.separator)), header)
    rows = []
    for place, cells in read_records(lines, header, name=name):
        if (row := _by_role(cells, header)) == titles:
            tally["repeated header rows skipped"] += 1
        elif "start" in row and "position" not in row:
            rows.append(row | {"place": place, "position": f"{row['start']} {row.get('end', '')}"})
        else:
            rows.append(row | {"place": place})
    for role in header.columns.keys() & {"id", "answer"}:
        for row, cell in zip(rows, whole_numbers([row[role] for row in rows]), strict=True):
            row[role] = cell
    if n_wrapped := sum("\n" in row.get("context", "") for row in rows):
        tally["contexts that span lines between quotation marks, each read as one"] += n_wrapped
    return rows


def _concordance_entries(
    rows: list[dict[str, str]], settings: InstanceSettings, first_number: int
) -> list[Entry]:
    """The match is the head. Without a word column, all lines are of one word: the commonest match."""
    matches = Counter(row["match"].strip().lower() for row in rows)
    word = settings.instance_word or min(
        matches, key=lambda match: (-matches[match], match), default=HEADLESS
    )
    entries = []
    for number, row in enumerate(rows, start=first_number):
        left, match, right = concordance_cells(row)
        entry = _entry(row | {"context": left + match + right}, number=number, word=word)
        entries.append(replace(entry, head=(len(left), len(left) + len(match))))
    return entries


def concordance_cells(row: Mapping[str, str]) -> tuple[str, str, str]:
    """The left, match and right of a row, which join to its text."""
    left, match, right = (FORMULA_GUARD.sub("", row[role]) for role in CONCORDANCE)
    if not (match := match.strip()):
        raise InputError(f"{row['place']}: the match is empty")
    return left + _gap(left, match), match, _gap(match, right) + right


def _gap(before: str, after: str) -> str:
    """Other concordancers, and spreadsheets, drop the spaces around a match."""
    return " " if _IS_LETTER(before[-1:]) and _IS_LETTER(after[:1]) else ""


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
