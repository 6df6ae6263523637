"""Divides a large uncompressed file into sections, so that many tasks can read it.

Tasks first go over it in blocks of a fixed size, to hash them and to find where documents begin. So the
sections follow from the file alone, and each knows the number of its first line.
"""

import codecs
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from wsd_spark.corpus import arrivals
from wsd_spark.corpus.inputs import InputFile, open_input, split_selection
from wsd_spark.corpus.reading import divider_of, format_of, open_streams
from wsd_spark.corpus.stream import Section
from wsd_spark.engine.engine import Engine
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings


class DividedFile(NamedTuple):
    format: str
    sections: list[Section]
    digest: str


class _Layout(NamedTuple):
    """A file has either bytes that come before each document, or sections that are known from its footer."""

    format: str
    divider: bytes = b""
    sections: tuple[Section, ...] = ()


class _Block(NamedTuple):
    digest: bytes
    start: int | None  # of the first document that begins in it
    n_before_start: int  # the lines, or documents, that end in it before that
    n_in_all: int


def divide_large_files(
    engine: Engine, files: Mapping[int, InputFile], settings: ReadSettings, opener: Opener
) -> dict[int, DividedFile]:
    """Those of the numbered files that are worth dividing, and can be."""
    size = arrivals.BLOCK_BYTES
    large = {
        n: file for n, file in files.items() if file.size > 2 * size and not split_selection(file.url)[0]
    }
    if not large or settings.name_pattern:
        return {}
    batches = engine.share_out(list(large.items()), [1] * len(large), 1 << 10)
    found = engine.map("look at large files", partial(_layouts, settings, opener), batches)
    layouts = {number: layout for own in found for number, layout in own.items()}
    starts = {number: range(0, files[number].size, size) for number in layouts}
    todo = [(files[n].url, start, layouts[n].divider) for n in layouts for start in starts[n]]
    blocks, divided = iter(engine.map("divide large files", partial(_survey, opener), todo)), {}
    for number, layout in layouts.items():
        own = [next(blocks) for _ in starts[number]]
        sections = list(layout.sections) or _sections(own, files[number].size)
        divided[number] = DividedFile(layout.format, sections, arrivals.joined(block.digest for block in own))
    return divided


def _layouts(
    settings: ReadSettings, opener: Opener, files: list[tuple[int, InputFile]]
) -> dict[int, _Layout]:
    """A file with a fault is left whole, for reading to report."""
    layouts = {}
    for number, file in files:
        with (
            suppress(InputError, pa.ArrowException),
            open_streams(file.url, settings, opener, Counter()) as streams,
        ):
            stream = next(streams, None)
            if not stream or stream.codec or stream.archive:
                continue
            if (name := format_of(stream)) == "parquet":
                with stream.seekable() as content, suppress(OSError):
                    layouts[number] = _Layout(name, sections=_row_groups(pq.read_metadata(content)))
            elif _can_resume(stream.encoding) and (divider := divider_of(name, settings)):
                layouts[number] = _Layout(name, divider)
    return layouts


def _can_resume(encoding: str) -> bool:
    """Whether decoding can begin after any line feed."""
    return codecs.lookup(encoding).name.startswith(("utf-8", "ascii", "iso8859", "cp125"))


def _row_groups(metadata: pq.FileMetaData) -> tuple[Section, ...]:
    sections, start, size, n_before, n_rows = [], 0, 0, 0, 0
    for group in range(metadata.num_row_groups):
        size += metadata.row_group(group).total_byte_size
        n_rows += metadata.row_group(group).num_rows
        if size >= arrivals.BLOCK_BYTES or group + 1 == metadata.num_row_groups:
            sections.append(Section(start, group + 1, n_before, first_key=n_before))
            start, size, n_before = group + 1, 0, n_rows
    return tuple(sections)


def _survey(opener: Opener, block: tuple[str, int, bytes]) -> _Block:
    (url, start, divider), size = block, arrivals.BLOCK_BYTES
    with open_input(url, opener) as file:
        file.seek(start)
        data = file.read(size + len(divider))
    digest = arrivals.block_digest(memoryview(data)[:size])
    if not divider:
        return _Block(digest, None, 0, 0)

    def count(end: int) -> int:
        """The dividers that begin before ``end``. A carriage return alone ends a line too."""
        returns = data.count(b"\r", 0, end) - data.count(b"\r\n", 0, end + 1) if divider == b"\n" else 0
        return data.count(divider, 0, end + len(divider) - 1) + returns

    first = data.find(divider, 0, size + len(divider) - 1) + 1
    return _Block(digest, start + first if first else None, count(first), count(size))


def _sections(blocks: list[_Block], size: int) -> list[Section]:
    starts, n_before = [(0, 0)], blocks[0].n_in_all
    for block in blocks[1:]:
        if block.start is not None and block.start < size:
            starts.append((block.start, n_before + block.n_before_start))
        n_before += block.n_in_all
    ends = [start for start, _ in starts[1:]] + [size]
    return [
        Section(start, end, before, first_key=start)
        for (start, before), end in zip(starts, ends, strict=True)
    ]
