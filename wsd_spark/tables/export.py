"""Writes a table as one file, a part at a time, so that it need not fit in memory, except as .nsp."""

import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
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

Writer = Callable[[Iterator[pa.Table], IO[bytes]], None]

_NSP = ".nsp"
_ROWS_AT_A_TIME = 1 << 13


def check_destination(url: str, opener: Opener) -> None:
    if _suffix(url, opener) not in _WRITERS:
        raise InputError(
            f"--to {url} should end in {' or '.join(_WRITERS)}, or for pairs and ngrams in {_NSP}"
        )


def export_rows(parts: Iterator[pa.Table], url: str, opener: Opener) -> int:
    """Write in the format that ``url`` ends in, and return the number of rows."""
    check_destination(url, opener)
    write = _WRITERS[_suffix(url, opener)]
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
    if _suffix(url, opener) != _NSP:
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


def _suffix(url: str, opener: Opener) -> str:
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
    """Arrow's own writer would quote every word, or none."""
    first = next(parts)
    file.write("\t".join(first.column_names).encode() + b"\n")
    for part in chain([first], parts):
        for batch in part.to_batches(_ROWS_AT_A_TIME):
            lines = pc.binary_join_element_wise(*map(_cells, batch.columns), "\t", null_handling="replace")
            file.write("\n".join([*lines.to_pylist(), ""]).encode())


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        is_text = pa.types.is_string(column.type.value_type)
        joined = pc.binary_join(column.cast(pa.list_(pa.string())), " | " if is_text else " ")
        return _cells(joined) if is_text else joined
    if not pa.types.is_string(column.type):
        return column.cast(pa.string())
    # A spreadsheet would run such a cell as a formula; an apostrophe in front makes it text.
    is_formula = pc.match_substring_regex(column, r"(?s)^\s*[=+@-].")
    column = pc.if_else(is_formula, pc.binary_join_element_wise("'", column, ""), column)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(column, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(column, '["\t\r\n]'), quoted, column)


_WRITERS: dict[str, Writer] = {".parquet": _write_parquet, ".tsv": _write_tsv}
