"""Finding the header of a table, its separator and what each column holds."""

import csv
import re
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass

from wsd_spark.errors import InputError
from wsd_spark.settings.instances import InstanceSettings

MAX_TITLE_LINES = 100
_SEPARATORS = "\t,;|"
# The names that a column of each role may have, the likeliest first.
_NAMES = {
    "context": ("context", "sentence", "text", "example", "usage"),
    "word": ("word", "lemma", "target_word", "target", "lexelt"),
    "position": (
        *("positions", "position", "span", "offsets", "offset", "target_index", "token_index"),
        "indexes_target_token",
    ),
    "start": ("start", "begin", "char_start", "target_start"),
    "end": ("end", "char_end", "target_end"),
    "id": ("instance_id", "context_id", "identifier", "id"),
    "answer": ("gold_sense_id", "gold_sense", "gold", "sense_id", "senseid", "sense", "lexsn", "label"),
    "left": ("left", "left_context", "pre"),
    "match": ("match", "kwic", "hit", "node", "keyword"),
    "right": ("right", "right_context", "post"),
}
CONCORDANCE = ("left", "match", "right")
_CLUSTER_NAMES = ("predict_sense_id", "cluster", "cluster_id", "prediction", "predicted")


@dataclass(frozen=True)
class Header:
    """The header's index among the lines, its separator and width, and the column of each role it has."""

    line: int
    separator: str
    width: int
    columns: dict[str, int]


def find_header(lines: list[str], settings: InstanceSettings, *, name: str) -> Header | None:
    """The first line that names a context column, or those of a concordance; of such lines, the fullest."""

    def has_text(roles: Set[str]) -> bool:
        return "context" in roles or roles >= {*CONCORDANCE}

    return _fullest(lines, _NAMES, _chosen(settings, _NAMES), _SEPARATORS, has_text, name)


def find_key_header(lines: list[str], settings: InstanceSettings | None, *, name: str) -> Header | None:
    """The same for a table of ids and labels. With ``settings`` it is gold, and else a system's."""
    answers = (*_NAMES["answer"], "answer", "sense_label")
    names = {
        "word": _NAMES["word"],
        "id": (*_NAMES["id"], "instance", "instanceid"),
        "answer": (*answers, *_CLUSTER_NAMES) if settings else (*_CLUSTER_NAMES, *answers),
    }
    chosen = _chosen(settings, names) if settings else {}
    return _fullest(
        lines, names, chosen, _SEPARATORS + " ", lambda roles: "id" in roles and len(roles) > 1, name
    )


def _chosen(settings: InstanceSettings, roles: Iterable[str]) -> dict[str, str]:
    return {
        role: column for role in roles if (column := getattr(settings, f"{role}_column", None)) is not None
    }


def _fullest(
    lines: list[str],
    known: Mapping[str, tuple[str, ...]],
    chosen: dict[str, str],
    separators: str,
    is_enough: Callable[[Set[str]], bool],
    name: str,
) -> Header | None:
    names = {**known, **{role: (column_name(column),) for role, column in chosen.items()}}
    candidates = []
    for number, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in separators:
            reader = csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=separator == " ")
            cells = [column_name(cell) for cell in next(reader, [])]
            found = {role: [cells.index(n) for n in names[role] if n in cells] for role in names}
            columns = {role: indices[0] for role, indices in found.items() if indices}
            if is_enough(columns.keys()):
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


def column_name(column: str) -> str:
    return re.sub(r"[\s_-]+", "_", column.strip().strip('"').lower())
