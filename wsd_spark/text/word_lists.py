"""Finds the words in a list that is a table, as concordancers, spreadsheets, R and pandas write them."""

import csv
import logging
import re
from collections.abc import Sequence

from wsd_spark.errors import InputError

logger = logging.getLogger(__name__)

WORD_HEADER = re.compile(
    r"(?i)(?:(?:stop|key|head|target)[ _.-]?)?(?:word|target|lemma|term|phrase)s?"
    r"|stop[ _.-]?list|lemmata|word[ _.-]?form"
)
# These could as well be in a list, so they head the words only beside one of the next.
_WEAK_HEADER = re.compile(r"(?i)(?:type|token|item|form|feature|wort|mot|palabra|parola|слово)s?|x|V1|Var1")
_OTHER_HEADER = re.compile(r"(?i)lexicon|source|language|lang|pos|tag|n|rank|count|freq.*|range|notes?")
_NUMBER = re.compile(r"[-+]?\d[\d.,'’\s]*(?:e[-+]?\d+)?%?", re.IGNORECASE)
_QUOTED_WITH_SPACES = re.compile(r'"[^"]*"(?: (?:"[^"]*"|[\d.]+))+')  # by R's write.table
_SEPARATORS = "\t;|,"
_MAX_TITLE_LINES = 8

_Rows = list[list[str]]


def word_column(lines: Sequence[str], name: str) -> list[str] | None:
    """The cells of the column of words, or None if ``lines`` are no table. They hold no comments."""
    rows = _rows([line for line in lines if line.strip()], name)
    if len(rows) > 1 and (found := _named_column(rows) or _column_beside_numbers(rows)):
        first, column = found
        words = [row[column] for row in rows[first:] if column < len(row) and row[column]]
        if words:
            logger.info(
                "%s is a table; its words are those of column %d, from %r on", name, column + 1, words[0]
            )
            return words
    if rows and _is_only_header(rows[0]):
        raise InputError(f"{name} is a table ({', '.join(rows[0])}) in which no column of words was found")
    return None


def _rows(lines: list[str], name: str) -> _Rows:
    lines = [line.replace('" ', '"\t') if _QUOTED_WITH_SPACES.fullmatch(line) else line for line in lines]
    separator = next((s for s in _SEPARATORS if 2 * sum(s in line for line in lines) >= len(lines)), ",")
    try:
        cells = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
        rows = [row for row in ([cell.strip() for cell in row] for row in cells) if any(row)]
    except csv.Error as error:
        raise InputError(f"{name} is not a list of words: {error}") from error
    if rows and lines[0].startswith('"'):
        if all(len(row) == len(rows[0]) + 1 and row[0].isdecimal() for row in rows[1:]):
            rows[0].insert(0, "")  # write.table has no header for the numbers of its rows
        elif rows[0] in (["x"], ["V1"]):
            rows[0].append("")  # R's name for a lone column
    return rows


def _named_column(rows: _Rows) -> tuple[int, int] | None:
    """The first row below a header, and the column that it names. Alone on its line, "word" may be a word."""
    if rows[0] in (["x", ""], ["V1", ""]):
        return 1, 0
    for number, row in enumerate(rows[:_MAX_TITLE_LINES]):
        below = rows[number + 1 :]
        if len(row) < 2 or not below or any(map(_NUMBER.fullmatch, row)):
            continue
        is_sure = any(map(_OTHER_HEADER.fullmatch, row)) or bool(_numeric_columns(below))
        for column, cell in enumerate(row):
            is_header = WORD_HEADER.fullmatch(cell) and (is_sure or sum(map(bool, row)) > 1)
            if (is_header or (is_sure and _WEAK_HEADER.fullmatch(cell))) and _has_words(below, column):
                # In "type,word" the type is a kind of word.
                exact = [
                    at for at, other in enumerate(row) if other.lower() == "word" and _has_words(below, at)
                ]
                return number + 1, exact[0] if exact else column
    return None


def _column_beside_numbers(rows: _Rows) -> tuple[int, int] | None:
    """With ranks or counts in a column, the words are in the first other one, and start where those do."""
    for first in range(min(_MAX_TITLE_LINES, (len(rows) + 2) // 2)):
        if numeric := _numeric_columns(body := rows[first:]):
            column = next((at for at in range(len(body[0])) if at not in numeric and body[0][at]), None)
            is_header = not first or len(rows[first - 1]) > 1  # a lone cell may be a word without its count
            return (first, column) if column is not None and is_header else None
    return None


def _numeric_columns(rows: _Rows) -> list[int]:
    """Those that have a number in the first row, and a number or nothing in every other."""
    return [
        at
        for at, cell in enumerate(rows[0])
        if cell and len(rows[0]) > 1
        if all(at < len(row) and (not row[at] or _NUMBER.fullmatch(row[at])) for row in rows)
    ]


def _is_only_header(row: list[str]) -> bool:
    others = [cell for cell in row if not _OTHER_HEADER.fullmatch(cell)]
    is_named = all(WORD_HEADER.fullmatch(cell) or _WEAK_HEADER.fullmatch(cell) for cell in others)
    return len(row) > 1 and len(others) <= 1 and is_named


def _has_words(rows: _Rows, column: int) -> bool:
    return any(column < len(row) and any(map(str.isalpha, row[column])) for row in rows)
