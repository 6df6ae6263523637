"""What the position column of a table means: ranges or single places, of characters or of tokens."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex

from wsd_spark.errors import InputError
from wsd_spark.instances.forms import TargetFinder
from wsd_spark.instances.instance import Entry, Span
from wsd_spark.instances.keys import lemma_of
from wsd_spark.text.scripts import SPACED_LETTER

# Rows that decide between characters and tokens.
_SAMPLE = 200
_MISSING = frozenset({"", "-", "-1", "na", "n/a", "#n/a", "nan", "none", "null", "[]", "()"})
# A data frame writes whole numbers as 12.0 in a column that has gaps.
_NUMBER = re.compile(r"(\d{1,9})(?:\.0+)?(?!\d)")
_POSITIONS = re.compile(r"(?:\d{1,9}+(?:\.0+)?(?!\d)|[\s,;:()\[\]–-])+")
_PIECE = re.compile(r"\S+")
_WORD_START = regex.compile(r"\w")
_WORD_END = regex.compile(r"(?r)\w")
_START_OF_WORD = regex.compile(rf"(?r){SPACED_LETTER}{{1,100}}")
_REST_OF_WORD = regex.compile(rf"{SPACED_LETTER}{{1,100}}")


def parse_positions(cell: str, *, place: str) -> list[Span]:
    """Half-open ranges from ``12``, ``12-16``, ``(12, 16)`` or ``12-16,40-44``."""
    if _MISSING.intersection(cell.lower().split() or [""]):
        return []
    numbers = [int(number) for number in _NUMBER.findall(cell)]
    if not _POSITIONS.fullmatch(cell) or (len(numbers) > 1 and len(numbers) % 2):
        raise InputError(f"{place}: the position {cell[:40]!r} is not a number or a range such as 12-16")
    if len(numbers) == 1:
        return [(numbers[0], numbers[0] + 1)]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def place_heads(
    entries: Sequence[Entry],
    positions: Sequence[list[Span]],
    *,
    unit: str,
    finder: TargetFinder,
    name: str,
    tally: Counter[str],
) -> list[Entry]:
    """The entries with their heads; one without a usable position is left to be searched."""
    if unit == "auto":
        unit = _unit_that_fits(entries, positions, finder, name)
    placed = []
    for entry, ranges in zip(entries, positions, strict=True):
        spans = _spans(entry, ranges, unit)
        if not spans:
            tally["rows without a usable position, in which the word was searched for"] += 1
            placed.append(replace(entry, search=(0, len(entry.text))))
            continue
        if len(spans) > 1:
            tally["instances with several heads, of which the first is taken"] += 1
        head = next((span for span in spans if finder.is_at(entry.word, entry.text, span)), None)
        if not head:
            tally["positions that do not seem to hold the word, kept unless it stands elsewhere"] += 1
            head = finder.find(entry.word, entry.text, (0, len(entry.text))) or spans[0]
        placed.append(replace(entry, head=head))
    return placed


def _unit_that_fits(
    entries: Sequence[Entry], positions: Sequence[list[Span]], finder: TargetFinder, name: str
) -> str:
    rows = [(entry, ranges) for entry, ranges in zip(entries, positions, strict=True) if ranges]
    rows = rows[:: len(rows) // _SAMPLE + 1]
    hits = {
        unit: sum(
            any(finder.is_at(entry.word, entry.text, span) for span in _spans(entry, ranges, unit))
            for entry, ranges in rows
        )
        for unit in ("character", "token")
    }
    unit = max(hits, key=hits.__getitem__)
    if 2 * hits[unit] < len(rows):
        raise InputError(
            f"{name}: most positions point at the word neither as characters nor as tokens, counted from 0; "
            "correct them, or say which they are with --position-unit"
        )
    return unit


def _spans(entry: Entry, ranges: list[Span], unit: str) -> list[Span]:
    """The whole words in each range, in the order of the text."""
    text, lemma = entry.text, lemma_of(entry.word)
    if unit == "token":
        pieces = [piece.span() for piece in _PIECE.finditer(text)]
        # (3, 3) is the one token 3, as (3, 4) is.
        runs = (pieces[start : max(end, start + 1)] for start, end in ranges)
        ranges = [(run[0][0], run[-1][1]) for run in runs if run]
    if not _REST_OF_WORD.match(lemma[-1:]):  # without spaces, only the word itself tells where it ends
        ranges = [
            (start, start + len(lemma) if text.startswith(lemma, start) else end) for start, end in ranges
        ]
    return sorted(filter(None, (_whole_words(text, *span) for span in ranges)))


def _whole_words(text: str, start: int, end: int) -> Span | None:
    """Real tables have ends that are inclusive, and ranges that are a character or two astray."""
    first, last = _WORD_START.search(text, start, end), _WORD_END.search(text, start, end)
    if not (first and last):
        return None
    start = first.start()
    before = _REST_OF_WORD.match(first[0]) and _START_OF_WORD.match(text, 0, start)
    after = _REST_OF_WORD.match(last[0]) and _REST_OF_WORD.match(text, last.end())
    return before.start() if before else start, after.end() if after else last.end()
