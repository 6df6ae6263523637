"""Reads a file of targets: words or phrases, one a line or with commas between them."""

import csv
import re
from collections import Counter

from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.targets import MAX_TARGETS
from wsd_spark.text.whole_file import read_text

_HEADER = re.compile(r"(word|target|lemma|term|headword)s?", re.IGNORECASE)
_NO_TARGET = re.compile(r"[\d\W]*")  # empty cells, and the ranks and counts of a frequency list


def read_targets(url: str, opener: Opener) -> list[str]:
    """The targets in the file's order. In a table with a header such as "word", they are that column."""
    faults: Counter[str] = Counter()
    text = read_text(url, opener=opener, tally=faults)
    if faults:
        raise InputError(f"{url} must be saved as UTF-8")
    lines = [re.sub(r"[;\t|]", ",", line) for line in text.splitlines() if not line.lstrip().startswith("#")]
    try:
        rows = [[cell.strip() for cell in next(csv.reader([line], skipinitialspace=True))] for line in lines]
    except csv.Error as error:
        raise InputError(f"{url} is not a list of targets: {error}") from error
    cells = _target_column(rows) or [cell for row in rows for cell in row]
    targets = [cell for cell in cells if not _NO_TARGET.fullmatch(cell)]
    if not 0 < len(targets) <= MAX_TARGETS:
        raise InputError(f"{url} names {len(targets):,} targets; it should name from 1 to {MAX_TARGETS:,}")
    return targets


def _target_column(rows: list[list[str]]) -> list[str]:
    """Only among several columns is "word" surely a header; alone on its line it may be a target."""
    for number, row in enumerate(rows[:5]):
        headers = [column for column, cell in enumerate(row) if _HEADER.fullmatch(cell)]
        if headers and sum(map(bool, row)) > 1:
            return [below[headers[0]] for below in rows[number + 1 :] if len(below) > headers[0]]
    return []
