"""Reads a file of targets: words or phrases, one a line or with commas between them."""

import csv
import logging
import re
from collections import Counter

from wsd_spark.corpus.whole_file import read_text
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.targets import MAX_TARGETS
from wsd_spark.text.word_lists import WORD_HEADER, word_column

logger = logging.getLogger(__name__)

_COMMENT = re.compile(r"\s*(#|```|sep=.$)")  # also a code fence, and the hint that Excel reads
_NO_TARGET = re.compile(r"[\d\W]*")  # empty cells, and the ranks and counts of a frequency list
_TITLE = re.compile(
    r".*:|(?-i:[A-Z]).*\b(words|targets|lemmas|terms|list)\b.*|(words|targets|lemmas) .*", re.I
)


def read_targets(url: str, opener: Opener) -> list[str]:
    """The targets in the file's order. In a table, they are its column of words."""
    faults: Counter[str] = Counter()
    text = read_text(url, opener=opener, tally=faults)
    if faults:
        raise InputError(f"{url} must be saved as UTF-8")
    lines = [line for line in text.splitlines() if not _COMMENT.match(line)]
    cells = word_column(lines, url) or [cell for row in _below_title(_cells(lines, url), url) for cell in row]
    targets = [cell for cell in cells if not _NO_TARGET.fullmatch(cell)]
    if not 0 < len(targets) <= MAX_TARGETS:
        raise InputError(f"{url} names {len(targets):,} targets; it should name from 1 to {MAX_TARGETS:,}")
    return targets


def _cells(lines: list[str], url: str) -> list[list[str]]:
    readers = (csv.reader([re.sub(r"[;\t|，、；]", ",", line)], skipinitialspace=True) for line in lines)
    try:
        return [[cell.strip() for cell in next(reader)] for reader in readers]
    except csv.Error as error:
        raise InputError(f"{url} is not a list of targets: {error}") from error


def _below_title(rows: list[list[str]], url: str) -> list[list[str]]:
    """A title or a header may look like a target, so the user hears of each line that is taken for one."""
    lines = {number: ", ".join(filter(None, row)) for number, row in enumerate(rows) if any(row)}
    if len(lines) < 2:
        return rows
    (first, top), (second, below), *_ = lines.items()
    # A blank line sets a title apart, unless blank lines divide the rest of the list too.
    is_set_apart = second > first + 1 and max(lines) - second == len(lines) - 2
    is_one_cell = top in rows[first]
    looks_like_title = is_one_cell and (_TITLE.fullmatch(top) or (is_set_apart and " " in top))
    if len(lines) > 2 and WORD_HEADER.fullmatch(below) and (looks_like_title or " " in top):
        skipped = [first, second]
    elif looks_like_title or WORD_HEADER.fullmatch(top):
        skipped = [first]
    else:
        return rows
    for number in skipped:
        logger.warning(
            "note: in %s, %r is taken for a title; if it is a target, move it down", url, lines[number]
        )
    return rows[skipped[-1] + 1 :]
