"""The rows of a table below its header, as lists of cells."""

import csv
import re
from collections.abc import Iterator

from wsd_spark.errors import InputError
from wsd_spark.instances.columns import Header

Record = tuple[str, list[str]]  # the row's place, for messages, and its cells

_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")


def read_records(lines: list[str], header: Header, *, name: str) -> list[Record]:
    """Tab-separated files come in two kinds: quoted as CSV is, or with quotation marks as plain text."""
    body = lines[header.line + 1 :]
    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, body))))
    try:
        records = list(_records(body, header, name=name, quoted=True))
        if header.separator != "\t" or not _has_swallowed_cells(records, body, header, name):
            return records
    except InputError:
        if header.separator != "\t":
            raise
    return list(_records(body, header, name=name, quoted=False))


def whole_numbers(cells: list[str]) -> list[str]:
    """A data frame writes 1 as 1.0 in a column that has gaps. Beside a 1.5 or a 1.10, it stays as it is."""
    plain = [match[1] if (match := _WHOLE_NUMBER.fullmatch(cell.strip())) else cell for cell in cells]
    return cells if any(re.fullmatch(r"\d+[.,]\d+", cell.strip()) for cell in plain) else plain


def _has_swallowed_cells(records: list[Record], body: list[str], header: Header, name: str) -> bool:
    """Whether a quotation that one cell opens, and a later one closes, was taken for a single cell."""
    cells = [cell for _, row in records for cell in row]
    if header.width == 1:
        return ".tsv" in name.lower() and any("\n" in cell for cell in cells)
    with_tabs = [cell for cell in cells if "\t" in cell]
    is_even = all(line.count("\t") == header.width - 1 for line in body if line.strip())
    return bool(with_tabs) and (is_even or any("\t" in cell.partition("\n")[2] for cell in with_tabs))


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
