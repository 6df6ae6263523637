"""The first half of ingest: tasks stream input files into parts of like size, in the scratch folder.

A task holds one part. A compressed file is read by one task, and later stages work on its parts in parallel.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from typing import NamedTuple

import pyarrow as pa

from wsd_spark.corpus.arrivals import UPLOAD_SECONDS, age, digest, has_changed
from wsd_spark.corpus.inputs import CutOffError, InputFile
from wsd_spark.corpus.reading import Document, documents_of, open_streams
from wsd_spark.corpus.resent_stage import write_documents
from wsd_spark.corpus.sections_stage import divide_large_files
from wsd_spark.corpus.stored import DOCUMENT_BITS, DOCUMENTS
from wsd_spark.corpus.stories import fingerprint
from wsd_spark.corpus.stream import Section, Stream
from wsd_spark.engine.job import Site
from wsd_spark.errors import InputError, WsdSparkError
from wsd_spark.files import Opener
from wsd_spark.settings.reading import IngestSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile

_MEMORY_PER_BYTE = 32  # of a part's text: ample for any later stage that works on the part
_DOCUMENT_BYTES = 200  # what a row costs beside its text, so that short lines make no huge part
_TASK_BYTES = 32 << 20  # of input as it is stored, compressed or not
_FILE_BYTES = 4096  # opening a file takes as long as reading this much
_HELD_BYTES = 32 << 20  # of a member of an archive, until it has proved to be whole


class Skipped(NamedTuple):
    """A row of the table of that name."""

    file: str
    reason: str
    how_many: int
    file_number: int | None


@dataclass
class Reading:
    """What was read. Files go by their numbers; the parts may hold rows of bad and unfinished ones."""

    parts: list[DataFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    digests: dict[int, str] = field(default_factory=dict)
    bad: dict[int, str] = field(default_factory=dict)  # and what is wrong
    unfinished: dict[int, str] = field(default_factory=dict)  # and the sign that it is still arriving
    n_texts: int = 0  # files that are not empty, with those in archives


class _Piece(NamedTuple):
    """What a task reads in one go: a file, or a section of it, in which case its format is known."""

    number: int
    file: InputFile
    section: Section | None = None
    format: str | None = None


@dataclass(frozen=True)
class _Rules:
    settings: IngestSettings
    fields: Sequence[str]
    part_bytes: int
    expect_uploads: bool


def read_files(
    site: Site,
    files: Mapping[int, InputFile],
    settings: IngestSettings,
    *,
    fields: Sequence[str],
    expect_uploads: bool,
) -> Reading:
    """The documents get a column for each of the further ``fields``."""
    divided = divide_large_files(site.engine, files, settings, site.scratch.opener)
    pieces, sizes = [], []
    for number, file in files.items():
        own = [_Piece(number, file)]
        if number in divided:
            own = [
                _Piece(number, file, section, divided[number].format) for section in divided[number].sections
            ]
        pieces += own
        sizes += [file.size // len(own) + _FILE_BYTES] * len(own)
    batches = site.engine.share_out(pieces, sizes, _TASK_BYTES)
    rules = _Rules(settings, fields, site.engine.memory // _MEMORY_PER_BYTE, expect_uploads)
    whole = Reading(digests={number: file.digest for number, file in divided.items()})
    for reading in site.engine.map("read", partial(_read_batch, site.scratch, rules), batches):
        whole.parts += reading.parts
        whole.skipped += reading.skipped
        whole.digests |= reading.digests
        whole.n_texts += reading.n_texts
        whole.bad = reading.bad | whole.bad  # a file's first fault stands
        whole.unfinished |= reading.unfinished
    whole.skipped = _by_file(whole.skipped, whole.bad.keys() | whole.unfinished.keys())
    return whole


def _by_file(skipped: list[Skipped], left_out: set[int]) -> list[Skipped]:
    """The sections' counts added up. Of a reason's details, the first is kept."""
    rows: dict[tuple[int | None, str], Skipped] = {}
    for row in (row for row in skipped if row.file_number not in left_out):
        key = (
            row.file_number,
            row.reason if row.reason.startswith("bad file") else row.reason.partition(": ")[0],
        )
        rows[key] = rows[key]._replace(how_many=rows[key].how_many + row.how_many) if key in rows else row
    return list(rows.values())


def _read_batch(scratch: Folder, rules: _Rules, pieces: list[_Piece]) -> Reading:
    reading = Reading()
    rows: list[tuple] = []
    size = 0

    def write_part() -> None:
        table = _to_table(rows, rules.fields)
        rows.clear()
        number, _, section, _ = pieces[0]
        name = f"read-{number}-{section.start if section else 0}-{len(reading.parts)}.parquet"
        reading.parts.append(write_documents(scratch, name, table))

    for piece in pieces:
        for row_size, row in _rows(piece, rules, scratch.opener, reading):
            if rows and size + row_size > rules.part_bytes:
                write_part()
                size = 0
            rows.append(row)
            size += row_size
    if rows:
        write_part()
    return reading


def _to_table(rows: list[tuple], further: Sequence[str]) -> pa.Table:
    *usual, fields = zip(*rows, strict=True)
    columns = [*usual, *([own.get(name) if own else None for own in fields] for name in further)]
    schema = pa.schema([*DOCUMENTS, *((name, pa.string()) for name in further)])
    return pa.table(list(map(_to_array, columns, schema.types)), schema=schema)


def _to_array(values: Sequence, kind: pa.DataType) -> pa.Array:
    if isinstance(values[0], bytes):  # encoded here, so Arrow need not check it
        return pa.array(values, pa.binary()).view(kind)
    # Most columns of plain text are empty, and seeing that is quicker than converting them.
    return pa.nulls(len(values), kind) if values[0] is None and not any(values) else pa.array(values, kind)


def _rows(piece: _Piece, rules: _Rules, opener: Opener, reading: Reading) -> Iterator[tuple[int, tuple]]:
    """Each document's size and its row, in the order of the table's columns, with its further fields last."""
    tally: Counter[str] = Counter()
    number, file, section, known_format = piece
    on_digest, fault = None if section else partial(reading.digests.__setitem__, number), None
    keys = count((number << DOCUMENT_BITS) + (section.first_key if section else 0))
    segments = rules.settings.segmenter != "none"

    def on_bad_member(error: InputError) -> None:
        if not rules.settings.skip_bad_files:
            raise error
        tally[f"bad file: {error}"] += 1

    try:
        with open_streams(file.url, rules.settings, opener, tally, on_bad_member, on_digest) as streams:
            for stream in streams:
                if section:
                    stream.keep_to(section)
                reading.n_texts += bool(stream.head)
                url, may_skip = stream.url, stream.archive and rules.settings.skip_bad_files
                name = known_format if stream.n_before else None  # recognising it notes the file's oddities
                documents = _unless_bad(stream, on_bad_member) if may_skip else documents_of(stream, name)
                for document, key in zip(documents, keys, strict=False):
                    doc_id, date, source, language, title, spelled, conllu, precision, fields = document
                    text = spelled.encode(errors="replace")
                    yield (
                        len(text) + len(conllu or "") + _DOCUMENT_BYTES,
                        (
                            key,
                            doc_id,
                            date,
                            source,
                            url,
                            text,
                            title,
                            language,
                            fingerprint(text, segments),
                            conllu,
                            date and precision,
                            fields,
                        ),
                    )
    except InputError as error:
        fault = error
        if on_digest:
            on_digest(digest(file.url, opener))

    if rules.expect_uploads and has_changed(file, opener):
        reading.unfinished[number] = "it changed while it was read"
    elif rules.expect_uploads and isinstance(fault, CutOffError) and age(file.url, opener) < UPLOAD_SECONDS:
        reading.unfinished[number] = str(fault).removeprefix(file.url).lstrip(",: ")
    elif fault and has_changed(file, opener):  # such as on a disk that was unmounted meanwhile
        raise WsdSparkError(f"{file.url} changed or vanished while it was read; run this again") from fault
    elif fault and not rules.settings.skip_bad_files:
        raise InputError(f"{fault} (--skip-bad-files goes on without this file)") from fault
    elif fault:
        reading.bad[number] = str(fault)
    else:
        reading.skipped += [Skipped(file.url, why, n, number) for why, n in tally.items() if n]


def _unless_bad(member: Stream, on_bad: Callable[[InputError], None]) -> Iterable[Document]:
    """All of a member's documents or none. A fault late in a large member is one of the whole archive."""
    held, size = [], 0
    try:
        documents = documents_of(member)
        for document in documents:
            held.append(document)
            if (size := size + len(document.text) + _DOCUMENT_BYTES) > _HELD_BYTES:
                return chain(held, documents)
    except InputError as error:
        on_bad(error)
        return []
    return held
