"""Writes a table as one file, a part at a time, so that it need not fit in memory, except as .nsp."""

import codecs
import logging
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import PurePosixPath
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wsd_spark.counts import nsp
from wsd_spark.counts.scored import score_pairs
from wsd_spark.errors import InputError
from wsd_spark.files import Opener, make_folder
from wsd_spark.ngrams.measures import COUNTS, WORDS, score_trigrams
from wsd_spark.settings.association import RankingSettings

logger = logging.getLogger(__name__)

Writer = Callable[[Iterator[pa.Table], IO[bytes]], None]

_NSP = ".nsp"
_EXCEL_ROWS, _EXCEL_CELL = 1 << 20, 32_767
_ROWS_AT_A_TIME = 1 << 13


def check_destination(url: str, opener: Opener) -> None:
    if ending_of(url, opener) not in _WRITERS:
        raise InputError(
            f"--to {url} should end in {' or '.join(_WRITERS)}, or for pairs and ngrams in {_NSP}"
        )


def export_rows(parts: Iterator[pa.Table], url: str, opener: Opener) -> int:
    """Write in the format that ``url`` ends in, and return the number of rows."""
    check_destination(url, opener)
    write = _WRITERS[ending_of(url, opener)]
    sizes: list[int] = []

    def counted() -> Iterator[pa.Table]:
        for part in parts:
            sizes.append(len(part))
            yield part

    with new_file(url, opener) as file:
        write(counted(), file)
    return sum(sizes)


def export_pairs(
    parts: Iterator[pa.Table],
    url: str,
    opener: Opener,
    settings: RankingSettings,
    *,
    npp: int,
    tally: Counter[str],
    are_trigrams: bool = False,
) -> int:
    """The same for pairs or trigrams, which can also be scored, cut off and written in the formats of NSP."""
    scored = ((score_trigrams if are_trigrams else score_pairs)(part, settings) for part in parts)
    layout: dict[str, Sequence[str]] = {"words": WORDS, "counts": COUNTS} if are_trigrams else {}
    if ending_of(url, opener) != _NSP:
        if settings.rank_cutoff is not None:
            raise InputError(
                f"--rank-cutoff needs a file that ends in {_NSP}, since the others are not ranked"
            )
        return export_rows(scored, url, opener)
    n_lines = 0
    with new_file(url, opener) as file:
        for lines in nsp.format_pairs(scored, settings, npp=npp, tally=tally, **layout):
            file.write(lines)
            n_lines += lines.count(b"\n")
    return n_lines - 1  # the first holds the total


def export_blocks(blocks: Iterable[tuple[bytes, int]], url: str, opener: Opener) -> int:
    """Write blocks that each come with their number of rows, and return the sum."""
    n_rows = 0
    with new_file(url, opener) as file:
        for block, size in blocks:
            file.write(block)
            n_rows += size
    return n_rows


def ending_of(url: str, opener: Opener) -> str:
    return PurePosixPath(opener.locate(url)[1]).suffix.lower()


@contextmanager
def new_file(url: str, opener: Opener) -> Iterator[IO[bytes]]:
    """A file that takes its name once it is whole, so that a failure leaves none."""
    fs, path = opener.locate(url)
    if fs.isdir(path):
        raise InputError(f"--to {url} is a folder")
    draft = f"{path}.{uuid.uuid4().hex[:8]}.part"
    try:
        make_folder(fs, str(PurePosixPath(path).parent))
        with fs.open(draft, "wb") as file:
            yield file
        fs.mv(draft, path)
    except OSError as error:
        raise InputError(f"cannot export to {url}: {error}") from error
    finally:
        with suppress(OSError):
            fs.rm_file(draft)


def _write_parquet(parts: Iterator[pa.Table], file: IO[bytes]) -> None:
    first = next(parts)
    with pq.ParquetWriter(file, first.schema, compression="zstd") as writer:
        for part in chain([first], parts):
            writer.write_table(part.cast(first.schema))


def _write_tsv(parts: Iterator[pa.Table], file: IO[bytes]) -> None:
    _write_text(parts, file, "\t", "\n")


def _write_csv(parts: Iterator[pa.Table], file: IO[bytes]) -> None:
    """Excel takes a file for UTF-8 only if it has the byte order mark."""
    n_rows = n_long = 0

    def watched() -> Iterator[pa.Table]:
        nonlocal n_rows, n_long
        for part in parts:
            texts = (column for column in part.columns if column.type == pa.string())
            n_long += sum(
                pc.sum(pc.greater(pc.utf8_length(text), _EXCEL_CELL), min_count=0).as_py() for text in texts
            )
            n_rows += len(part)
            yield part

    file.write(codecs.BOM_UTF8)
    _write_text(watched(), file, ",", "\r\n")
    if n_rows >= _EXCEL_ROWS:
        logger.warning("note: Excel shows only the first %s rows; --words chooses some", f"{_EXCEL_ROWS:,}")
    if n_long:
        logger.warning(
            "note: Excel breaks cells of over %s characters, and %s are", f"{_EXCEL_CELL:,}", f"{n_long:,}"
        )


def _write_text(parts: Iterator[pa.Table], file: IO[bytes], separator: str, newline: str) -> None:
    """Arrow's own writer would quote every word, or none."""
    first = next(parts)
    file.write(
        (separator.join(_cells(pa.array(first.column_names), separator).to_pylist()) + newline).encode()
    )
    for part in chain([first], parts):
        for batch in part.to_batches(_ROWS_AT_A_TIME):
            cells = (_cells(column, separator) for column in batch.columns)
            lines = pc.binary_join_element_wise(*cells, separator, null_handling="replace")
            file.write(newline.join([*lines.to_pylist(), ""]).encode())


def _cells(column: pa.Array, separator: str) -> pa.Array:
    if pa.types.is_list(column.type):
        is_text = pa.types.is_string(column.type.value_type)
        joined = pc.binary_join(column.cast(pa.list_(pa.string())), " | " if is_text else " ")
        return _cells(joined, separator) if is_text else joined
    if not pa.types.is_string(column.type):
        return column.cast(pa.string())
    # A spreadsheet would run such a cell as a formula; an apostrophe in front makes it text.
    is_formula = pc.match_substring_regex(column, r"(?s)^\s*[=+@-].")
    column = pc.if_else(is_formula, pc.binary_join_element_wise("'", column, ""), column)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(column, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(column, f'["\t\r\n{separator}]'), quoted, column)


_WRITERS: dict[str, Writer] = {".parquet": _write_parquet, ".tsv": _write_tsv, ".csv": _write_csv}
