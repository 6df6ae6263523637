"""CSV and TSV: a document a row, below a header that names a text column."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from wsd_spark.corpus.document import MAX_DOCUMENT_BYTES, Document
from wsd_spark.corpus.formats import leipzig
from wsd_spark.corpus.records import (
    USUAL_NAMES,
    find_columns,
    find_fields,
    missing_field,
    plain_name,
    to_documents,
)
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError

_SEPARATORS = "\t;,|"
_ENDINGS = (".csv", ".tsv", ".tab")
_TITLE_LINES, _TITLE_CHARACTERS = 20, 1000  # at most, above the header
_KNOWN_NAMES = frozenset(name for names in USUAL_NAMES.values() for name in names)
_LIKE_A_VALUE = re.compile(r"\s*\d|(?:\S+ ){4}|.*[a-z][.!?]$")
_MISSING = ("NA", "#N/A", "NULL", "NaN", "\\N")  # in other columns, NA may be Namibia
_ESCAPED_QUOTE = re.compile(r'\\"[^"\n,;|]')  # as Spark and MySQL write them
_ROWS_THAT_DECIDE = 20  # so many whole rows after a quotation mark show that it opened no cell

_Lines = Iterator[tuple[int, str]]
_Rows = Iterator[tuple[int, list[str]]]


class _Header(NamedTuple):
    """Columns that are chosen by their numbers have no ``line`` that names them."""

    line: str | None
    separator: str
    names: list[str]


def recognises(stream: Stream) -> bool:
    if _is_named_as_table(stream):
        if leipzig.recognises(stream):
            return _find_header(stream, is_table=True) is not None
        return not stream.is_binary and not re.match(r"<[!?a-zA-Z]|\{\\rtf", stream.text_head)
    return _find_header(stream, is_table=False) is not None


def read(stream: Stream) -> Iterator[Document]:
    header = _find_header(stream, is_table=True)
    if not header:
        names = max(
            (_cells(*way) for way in product(_first_lines(stream), _SEPARATORS)), key=_filled, default=[]
        )
        raise InputError(
            f"{missing_field(stream, 'text', names)}. Without a header, give it the column's number; if each "
            "line is a text, give --format text"
        )
    for name in sorted(find_columns(stream, header.names)):
        if header.names.count(name) > 1:
            raise InputError(f"{stream.url} has two columns that are named {name!r}")
    return to_documents(stream, _records(stream, header), unit="line")


def _is_named_as_table(stream: Stream) -> bool:
    return stream.ending in _ENDINGS


def _first_lines(stream: Stream) -> Iterator[str]:
    size = 0
    for line in stream.head_lines[: _TITLE_LINES + 1]:
        yield line
        if (size := size + len(line)) > _TITLE_CHARACTERS:
            return


def _cells(line: str, separator: str) -> list[str]:
    reader = csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t")
    return [cell.strip() for cell in next(reader)]


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _find_header(stream: Stream, *, is_table: bool) -> _Header | None:
    """Of the first lines that name a text column, the one with the most known names, and then names."""
    chosen = stream.settings.text_field
    wanted = {plain_name(chosen)} if chosen else set(USUAL_NAMES["text"])
    may_name_it = _as_a_cell(frozenset(wanted)).search
    found = []
    for index, line in enumerate(_first_lines(stream)):
        if not may_name_it(f",{line.casefold()},"):
            continue
        for separator in _SEPARATORS:
            names = _cells(line, separator)
            plain = set(map(plain_name, names))
            if wanted.isdisjoint(plain) or (index and not chosen and any(map(_LIKE_A_VALUE.match, names))):
                continue
            n_known = len(plain & (_KNOWN_NAMES | wanted))
            is_unlike_prose = n_known > 1 or (_filled(names) > 1 and f"{separator} " not in line)
            if is_table or is_unlike_prose:
                found.append(((n_known, _filled(names), len(names)), _Header(line, separator, names)))
    if chosen and chosen.isdecimal():
        return _numbered_columns(stream, int(chosen))
    return max(found, key=lambda candidate: candidate[0])[1] if found else None


@cache
def _as_a_cell(names: frozenset[str]) -> re.Pattern[str]:
    """Finds any of the names between separators, which spares prose a closer look."""
    spellings = "|".join(r"[\s_]+".join(map(re.escape, name.split("_"))) for name in names)
    return re.compile(rf'[{_SEPARATORS}][\s"]*(?:{spellings})[\s"]*[{_SEPARATORS}]')


def _numbered_columns(stream: Stream, least: int) -> _Header | None:
    for line, separator in product(stream.head_lines[:1], _SEPARATORS):
        if (width := len(_cells(line, separator))) >= max(least, 2):
            return _Header(None, separator, [str(number) for number in range(1, width + 1)])
    return None


def _records(stream: Stream, header: _Header) -> Iterator[tuple[int, dict[str, str]]]:
    lines, names, width = stream.numbered_lines(), header.names, len(header.names)
    if header.line:
        for _, line in lines:
            if line.lstrip("\ufeff").startswith(header.line):
                break
            if line.strip():
                stream.tally["lines above a table's header"] += 1
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    if header.separator == "\t":
        rows = _tab_rows(lines, width)
    else:
        rows = _quoted_rows(stream, lines, header.separator)
    fields = find_fields(tuple(names), stream.settings)
    never_na = [fields[part][0] for part in ("text", "date", "year", "month", "day") if part in fields]
    for number, cells in rows:
        if len(cells) > width and any(map(str.strip, cells[width:])):
            raise stream.error(
                f"line {number}",
                f"{len(cells)} cells under a header of {width}; a cell that holds {header.separator!r} needs "
                "quotation marks",
            )
        if not any(map(str.strip, cells)):
            stream.tally["empty lines"] += 1
        elif cells[1:] == names[1:] and cells[0].lstrip("\ufeff") == names[0]:
            stream.tally["repeated header rows"] += 1
        else:
            record = dict(zip(names, cells + [""] * (width - len(cells)), strict=False))
            yield number, record | {name: "" for name in never_na if record[name] in _MISSING}


def _quoted_rows(stream: Stream, lines: _Lines, separator: str) -> _Rows:
    numbers: list[int] = []  # of the lines of the row that is being read
    has_ended = False

    def feed() -> Iterator[str]:
        nonlocal has_ended
        for number, line in lines:
            numbers.append(number)
            yield line + "\n"
        has_ended = True

    escape = "\\" if _ESCAPED_QUOTE.search(stream.text_head) else None
    rows = csv.reader(feed(), delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            yield numbers[0], cells
            numbers.clear()
    except csv.Error as error:
        failure = stream.cut_off if has_ended else stream.error
        raise failure(f"line {numbers[0]}", f"the row's quotation marks do not match ({error})") from error


def _tab_rows(lines: _Lines, width: int) -> _Rows:
    """Spreadsheets quote cells as in CSV, whereas other programs write quotation marks as they come."""
    ahead: deque[tuple[int, str]] = deque()
    while numbered := ahead.popleft() if ahead else next(lines, None):
        number, line = numbered
        is_quoted = line.startswith('"') or '\t"' in line
        yield number, (is_quoted and _quoted_tab_row(line, lines, ahead, width)) or line.split("\t")


def _quoted_tab_row(first: str, lines: _Lines, ahead: deque[tuple[int, str]], width: int) -> list[str] | None:
    """The row that ``first`` begins, or None if its quotation marks are text. It takes the lines it spans."""
    taken: list[tuple[int, str]] = []

    def are_rows() -> bool:
        """Whether the lines have the table's shape as they stand."""
        tabs = [line.count("\t") for _, line in taken if line]
        return first.count("\t") == width - 1 and 2 * tabs.count(width - 1) > len(tabs)

    def feed() -> Iterator[str]:
        yield first + "\n"
        while numbered := ahead.popleft() if ahead else next(lines, None):
            taken.append(numbered)
            if len(taken) == _ROWS_THAT_DECIDE and width > 1 and are_rows():
                return
            yield numbered[1] + "\n"

    try:
        cells = next(csv.reader(feed(), delimiter="\t", strict=True))
        if not are_rows() and (len(cells) >= width or first.count("\t") < width - 1):
            return cells
    except csv.Error:
        pass
    ahead.extendleft(reversed(taken))
    return None
