"""The files of the Ngram Statistics Package. The first line is npp, and then comes a pair a line:

    counts   word1<>word2<>n11 n1p np1
    scores   word1<>word2<>rank score n11 n1p np1

A trigram's line has three words and seven counts.

Such a file is sorted, so all of its pairs are in memory at once, at about 150 bytes each.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.settings.association import RankingSettings

MAX_PAIRS = 100_000_000

_COUNTS = ("n11", "n1p", "np1")
_TOTAL = re.compile(r"[0-9]{1,18}")
_PAIR = (
    r"^(?P<word1>.+?)<>(?P<word2>.+?)<>\s*(?:\d+\s+-?[\d.]+\s+)?"
    + r"\s+".join(rf"(?P<{name}>\d{{1,18}})" for name in _COUNTS)
    + "$"
)
_ROWS_A_WRITE = 1 << 18


def parse_counts(document: str, *, name: str) -> tuple[pa.Table, int]:
    """The pairs of a count file, or of a score file without its scores, and npp."""
    lines = pc.utf8_trim_whitespace(pc.split_pattern(pa.array([document], pa.large_string()), "\n").values)
    # A line of count.pl's --extended starts with @; a word that does has it doubled.
    numbers = np.flatnonzero(pc.match_substring_regex(lines, "^(?:[^@]|@@)"))
    lines = pc.replace_substring_regex(lines.take(numbers), "^@@", "@")
    if not len(lines):
        raise InputError(f"{name} is empty")

    def fault(row: int, expected: str) -> InputError:
        found = lines[row].as_py()[:60]
        return InputError(f"{name}, line {numbers[row] + 1}: expected {expected}, but found {found!r}")

    if not _TOTAL.fullmatch(total := lines[0].as_py()):
        raise fault(0, "the number of all pairs, with which an NSP count file begins")
    fields = pc.extract_regex(lines[1:], _PAIR)
    if fields.null_count:
        raise fault(1 + pc.index(fields.is_null(), True).as_py(), "a pair, as in 'word1<>word2<>n11 n1p np1'")
    columns = {word: fields.field(word).cast(pa.string()) for word in ("word1", "word2")}
    columns |= {count: fields.field(count).cast(pa.int64()) for count in _COUNTS}
    if (listed := columns["n11"].to_numpy().sum(dtype=float)) > int(total):
        raise InputError(f"{name}: the pairs' counts add up to {listed:.0f}, more than the total of {total}")
    return pa.table(columns | {"npp": np.full(len(fields), int(total))}), int(total)


def format_pairs(
    parts: Iterable[pa.Table],
    settings: RankingSettings,
    *,
    npp: int,
    tally: Counter[str],
    words: Sequence[str] = ("word1", "word2"),
    counts: Sequence[str] = _COUNTS,
) -> Iterator[bytes]:
    """The content of a count file or, with a measure, a score file, from results of ``score_pairs``.

    Pairs of equal rank are in the order of their words, where NSP's order is that of a hash table.
    """
    pairs = _gather(parts, words, [*counts, *filter(None, [settings.measure])])
    yield f"{npp}\n".encode()
    if pairs is None:
        return
    if settings.measure is None:
        numbers, order = list(counts), (counts[0], "descending")
    else:
        tally += Counter({"pairs without a 2×2 table left out": pairs[settings.measure].null_count})
        pairs = _ranked(pairs.drop_null(), settings)
        numbers, order = ["rank", "score", *counts], ("rank", "ascending")
    pairs = pairs.sort_by([order, *((word, "ascending") for word in words)])
    for batch in pairs.to_batches(_ROWS_A_WRITE):
        first, *others = (batch[name].cast(pa.string()) for name in words)
        figures = (batch[name].cast(pa.string()) for name in numbers)
        first = pc.replace_substring_regex(first, "^@", "@@")
        lines = pc.binary_join_element_wise(
            first, *others, pc.binary_join_element_wise(*figures, "\n", " "), "<>"
        )
        yield "".join(lines.to_pylist()).encode()


def _gather(parts: Iterable[pa.Table], words: Sequence[str], figures: Sequence[str]) -> pa.Table | None:
    tables, rows = [], 0
    for part in parts:
        if (rows := rows + len(part)) > MAX_PAIRS:
            raise InputError(
                f"an .nsp file is sorted in memory, and takes at most {MAX_PAIRS:,} pairs; "
                "leave some out with --min-n11 or --score-cutoff, or write .parquet"
            )
        columns = {name: part[name].cast(pa.large_string()) for name in words}
        tables.append(pa.table(columns | {name: part[name] for name in figures}))
    return pa.concat_tables(tables) if rows else None


def _ranked(pairs: pa.Table, settings: RankingSettings) -> pa.Table:
    """Ranks go by the score as it is printed, the highest first; ties share one, and none is skipped."""
    distinct, which = np.unique(pairs[settings.measure].to_numpy(), return_inverse=True)
    printed = pa.array(np.char.mod(f"%.{settings.precision}f", distinct).tolist(), pa.large_string())
    ranks = 1 + np.unique(-printed.cast(pa.float64()).to_numpy(), return_inverse=True)[1]
    pairs = pairs.append_column("rank", pa.array(ranks[which])).append_column("score", printed.take(which))
    return pairs if settings.rank_cutoff is None else pairs.filter(pc.field("rank") <= settings.rank_cutoff)
