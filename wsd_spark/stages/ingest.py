"""Ingest: input files become the documents table, in parts of like size, with each story once.

A task streams its files and holds one part. A huge file is read by one task, and every later stage
works on its parts in parallel.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import pyarrow as pa
import xxhash

from wsd_spark.errors import InputError
from wsd_spark.settings.ingesting import IngestSettings
from wsd_spark.stages.job import Job, Site
from wsd_spark.stages.resent import DOCUMENT_BITS, DOCUMENT_FORMAT, set_copies_aside
from wsd_spark.store import schemas
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.text.inputs import InputFile, Listing, find_inputs
from wsd_spark.text.reading import read_documents
from wsd_spark.text.stories import fingerprint

MAX_FILES = 2_000_000  # their list is on the driver and in the manifest

_MEMORY_PER_BYTE = 32  # of a part's text: ample for any later stage that works on the part
_DOCUMENT_BYTES = 200  # what a row costs beside its text, so that short lines make no huge part
_TASK_BYTES = 32 << 20  # of input as it is stored, compressed or not
_FILE_BYTES = 4096  # opening a file takes as long as reading this much
_FILES_NAMED = 5


@dataclass
class _Reading:
    """What one task read."""

    parts: list[DataFile] = field(default_factory=list)
    skipped: list[tuple[str, str, int]] = field(default_factory=list)  # file, reason, count
    bad_files: dict[int, str] = field(default_factory=dict)  # the file's number, and what is wrong


def ingest(job: Job, paths: Sequence[str], settings: IngestSettings) -> Result:
    """Make the files that ``paths`` name the store's corpus, unless it has them as they are now."""
    listing = _list_files(job, paths)
    compute = partial(_ingest, listing, settings, 0)
    return job.stage("corpus", compute, settings=settings.model_dump(mode="json"), inputs=listing.files)


def ingest_new_text(job: Job, paths: Sequence[str], settings: IngestSettings) -> list[str]:
    """Keep text that is to be tagged but not counted. Returns the results that now hold those files."""
    listing = _list_files(job, paths)
    held = {text: job.store.result(text).recipe for text in job.store.texts}
    urls = {file.url for file in listing.files}
    name = "texts/" + xxhash.xxh3_64_hexdigest("\n".join(sorted(urls)).encode(errors="replace"))
    held.pop(name, None)
    holders = [text for text, recipe in held.items() if not set(recipe.inputs).isdisjoint(listing.files)]
    known = {file for recipe in held.values() for file in recipe.inputs}
    if not (new_files := [file for file in listing.files if file not in known]):
        return holders
    first_file = max(recipe.settings.get("first_file", 0) + len(recipe.inputs) for recipe in held.values())
    compute = partial(_ingest, listing._replace(files=new_files), settings, first_file)
    stored = settings.model_dump(mode="json") | {"first_file": first_file}
    job.stage(name, compute, settings=stored, sources=["corpus"], inputs=new_files)
    return [*holders, name]


def _list_files(job: Job, paths: Sequence[str]) -> Listing:
    listing = find_inputs(paths, job.store.folder.opener)
    if len(listing.files) > MAX_FILES:
        raise InputError(f"the input has {len(listing.files):,} files; the limit is {MAX_FILES:,}")
    if all(file.size == 0 and file.modified for file in listing.files):
        raise InputError(f"the corpus is empty: there is no text in {', '.join(paths)}")
    return listing


def _ingest(listing: Listing, settings: IngestSettings, first_file: int, site: Site) -> Output:
    files = dict(enumerate(listing.files, first_file))
    sizes = [file.size + _FILE_BYTES for file in listing.files]
    batches = site.engine.share_out(list(files.items()), sizes, _TASK_BYTES)
    part_bytes = site.engine.memory // _MEMORY_PER_BYTE
    readings = site.engine.map("read", partial(_read_files, site.scratch, settings, part_bytes), batches)
    staged = [part for reading in readings for part in reading.parts]
    bad_files = {number: why for reading in readings for number, why in reading.bad_files.items()}
    skipped = [row for reading in readings for row in reading.skipped]
    skipped += [(url, "files that are not data", 1) for url in listing.ignored]

    documents, resent = set_copies_aside(site, staged, list(bad_files), keep=settings.keep_duplicates)
    notices = _describe_skipped(skipped) + [f"skipped a bad file: {why}" for why in bad_files.values()]
    if not documents:
        raise InputError("; ".join(["the corpus is empty: no document was left to read", *notices]))
    skipped += [(files[number].url, f"bad file: {why}", 1) for number, why in bad_files.items()]
    report = pa.Table.from_pylist(
        [dict(zip(schemas.SKIPPED.names, row, strict=True)) for row in skipped], schemas.SKIPPED
    )
    return Output(
        tables={
            "documents": documents,
            "resent": resent or [_write_empty(site.out / "resent")],
            "skipped": [(site.out / "skipped").write_table(part_name(0), report)],
        },
        counters={
            "documents": sum(part.rows for part in documents),
            "files": len(listing.files) - len(bad_files),
            "resent copies": sum(part.rows for part in resent),
        },
        notices=notices,
    )


def _read_files(
    scratch: Folder, settings: IngestSettings, part_bytes: int, files: list[tuple[int, InputFile]]
) -> _Reading:
    reading = _Reading()
    rows: list[tuple] = []
    size = 0

    def write_part() -> None:
        table = pa.table(list(zip(*rows, strict=True)), schema=schemas.DOCUMENTS)
        rows.clear()
        name = f"read-{files[0][0]}-{len(reading.parts)}.parquet"
        reading.parts.append(scratch.write_table(name, table, **DOCUMENT_FORMAT))

    for row_size, row in _rows(scratch, settings, files, reading):
        if rows and size + row_size > part_bytes:
            write_part()
            size = 0
        rows.append(row)
        size += row_size
    if rows:
        write_part()
    return reading


def _rows(
    scratch: Folder, settings: IngestSettings, files: list[tuple[int, InputFile]], reading: _Reading
) -> Iterator[tuple[int, tuple]]:
    """Each document's size and its row, in the order of the table's columns."""
    for number, file in files:
        tally: Counter[str] = Counter()
        try:
            documents = read_documents(file.url, settings, scratch.opener, tally)
            for key, document in enumerate(documents, number << DOCUMENT_BITS):
                doc_id, date, source, language, title, _ = document
                text = document.text.encode(errors="replace")
                row = key, doc_id, date, source, file.url, text, title, language, fingerprint(text)
                yield len(text) + _DOCUMENT_BYTES, row
        except InputError as error:
            if not settings.skip_bad_files:
                raise InputError(f"{error} (--skip-bad-files goes on without this file)") from error
            reading.bad_files[number] = str(error)
        else:
            reading.skipped += [(file.url, reason, count) for reason, count in tally.items() if count]


def _write_empty(folder: Folder) -> DataFile:
    return folder.write_table(part_name(0), schemas.DOCUMENTS.empty_table())


def _describe_skipped(skipped: list[tuple[str, str, int]]) -> list[str]:
    by_reason: dict[str, Counter[str]] = {}
    for url, reason, count in skipped:
        by_reason.setdefault(reason, Counter())[url.rpartition("/")[2]] += count
    notices = []
    for reason, counts in sorted(by_reason.items()):
        named = ", ".join(f"{name}: {count:,}" for name, count in counts.most_common(_FILES_NAMED))
        more = f", and {len(counts) - _FILES_NAMED:,} more files" if len(counts) > _FILES_NAMED else ""
        notices.append(f"{reason}: {counts.total():,} ({named}{more})")
    return notices
