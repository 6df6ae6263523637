"""Finding the header of a table, its separator and what each column holds."""

import csv
import re
from dataclasses import dataclass

from wsd_spark.errors import InputError
from wsd_spark.settings.instances import InstanceSettings

MAX_TITLE_LINES = 100
_SEPARATORS = "\t,;|"
# The names that a column of each role may have, the likeliest first.
_NAMES = {
    "context": ("context", "sentence", "text", "example", "usage"),
    "word": ("word", "lemma", "target_word", "target", "lexelt"),
    "position": ("positions", "position", "span", "offsets", "offset", "target_index", "token_index"),
    "start": ("start", "begin", "char_start", "target_start"),
    "end": ("end", "char_end", "target_end"),
    "id": ("instance_id", "context_id", "id"),
    "answer": ("gold_sense_id", "gold_sense", "gold", "sense_id", "senseid", "sense", "lexsn", "label"),
}


@dataclass(frozen=True)
class Header:
    """The header's index among the lines, its separator and width, and the column of each role it has."""

    line: int
    separator: str
    width: int
    columns: dict[str, int]


def find_header(lines: list[str], settings: InstanceSettings, *, name: str) -> Header | None:
    """The first line that names a context column, below any title; of such lines, the fullest."""
    chosen = {
        role: column for role in _NAMES if (column := getattr(settings, f"{role}_column", None)) is not None
    }
    names = _NAMES | {role: (_normal(column),) for role, column in chosen.items()}
    candidates = []
    for number, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in _SEPARATORS:
            cells = [_normal(cell) for cell in next(csv.reader([line[:10_000]], delimiter=separator), [])]
            found = {role: [cells.index(n) for n in names[role] if n in cells] for role in names}
            columns = {role: indices[0] for role, indices in found.items() if indices}
            if "context" in columns:
                candidates.append((Header(number, separator, len(cells), columns), cells))
    if not candidates:
        return None
    header, cells = max(candidates, key=lambda candidate: len(candidate[0].columns))
    for role, column in chosen.items():
        if role not in header.columns:
            raise InputError(f"{name}: --{role}-column {column!r} is not among {', '.join(cells)}")
    for index in header.columns.values():
        if cells.count(cells[index]) > 1:
            raise InputError(f"{name}, line {header.line + 1}: two columns are named {cells[index]!r}")
    return header


def no_header(name: str, settings: InstanceSettings) -> InputError:
    """The error for a table in which ``find_header`` found nothing."""
    wanted = settings.context_column or " or ".join(_NAMES["context"][:3])
    return InputError(
        f"{name}: no header row has a column named {wanted}; add a header, name the column with "
        "--context-column, or give --instance-format text for a text on each line"
    )


def _normal(column: str) -> str:
    return re.sub(r"[\s_-]+", "_", column.strip().strip('"').lower())
