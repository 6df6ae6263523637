"""Ingest: input files become the documents table, with each story once, and a ledger of those files."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import xxhash

from wsd_spark.corpus.archives import find_corpus
from wsd_spark.corpus.arrivals import describe_unfinished, named_as_uploads
from wsd_spark.corpus.file_names import UNMATCHED
from wsd_spark.corpus.inputs import Listing, split_selection
from wsd_spark.corpus.joining_stage import join_small_parts
from wsd_spark.corpus.preview import preview
from wsd_spark.corpus.reading_stage import Reading, Skipped, read_files
from wsd_spark.corpus.resent_stage import set_copies_aside
from wsd_spark.corpus.stored import (
    DOCUMENTS,
    SKIPPED,
    further_fields,
    held_files,
    next_file,
    read_ledger,
    write_ledger,
)
from wsd_spark.corpus.stream import UNDECODABLE
from wsd_spark.corpus.update_plan import FileState, HeldFile, UpdatePlan
from wsd_spark.engine.job import Job, Site
from wsd_spark.errors import InputError
from wsd_spark.settings.reading import IngestSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result

logger = logging.getLogger(__name__)

_FILES_NAMED = 5
_REVISION = 2
_NEW_FORMATS = {"csv", "json", "tei", "vertical", "lexisnexis", "leipzig"}  # in that revision


class NothingArrivedError(Exception):
    """All the new files turned out to be unfinished. The arguments are the notices that say so."""


@dataclass(frozen=True)
class _Change:
    """How a text is to differ from ``base``, or from nothing."""

    plan: UpdatePlan
    settings: IngestSettings
    first_file: int = 0
    base: Result | None = None
    skip_bad_files: bool | None = None  # for this change alone, in place of the setting
    joins_parts: bool = False


def ingest(job: Job, paths: Sequence[str], settings: IngestSettings) -> Result:
    """Make the files that ``paths`` name the store's corpus, unless it has them as they are now."""
    if job.store.is_model:
        raise InputError(f"{job.store.folder.url} is an exported model; name another store for a corpus")
    listing, corpus = _list_files(job, paths), job.store.manifest.results.get("corpus")
    held = held_files(job.store.folder, corpus) if corpus else []
    if (
        corpus
        and corpus.settings(IngestSettings) == settings
        and sorted(file.as_listed for file in held) == listing.files
        and all(file.state == "read" or (file.is_bad and settings.skip_bad_files) for file in held)
        and not (corpus.recipe.revision < _REVISION and _was_misread(job, listing, settings))
    ):
        job.put("corpus", corpus)
        return corpus
    return _change(job, "corpus", _Change(UpdatePlan(new=listing.files, ignored=listing.ignored), settings))


def ingest_new_text(job: Job, paths: Sequence[str], settings: IngestSettings) -> list[str]:
    """Keep text that is to be tagged but not counted. Returns the results that now hold those files."""
    listing, store = _list_files(job, paths), job.store
    holders = {
        held.as_listed: text for text in store.texts for held in held_files(store.folder, store.result(text))
    }
    texts = sorted({holders[file] for file in listing.files if file in holders})
    if all(file in holders for file in listing.files):
        return texts
    # The same files, changed, take the place of what they were.
    urls = "\n".join(file.url for file in listing.files)
    name = "texts/" + xxhash.xxh3_64_hexdigest(urls.encode(errors="replace"))
    new_files = [file for file in listing.files if holders.get(file, name) == name]
    plan = UpdatePlan(new=new_files, ignored=listing.ignored)
    _change(job, name, _Change(plan, settings, next_file(store)))
    return [*(text for text in texts if text != name), name]


def revise(
    job: Job, text: str, plan: UpdatePlan, *, skip_bad_files: bool | None = None, join_parts: bool = False
) -> Result:
    """Carry out ``plan`` on one of the store's texts. Only its new and replaced files are read."""
    base = job.store.result(text)
    settings = base.settings(IngestSettings)
    return _change(job, text, _Change(plan, settings, next_file(job.store), base, skip_bad_files, join_parts))


def _was_misread(job: Job, listing: Listing, settings: IngestSettings) -> bool:
    """Whether the first revision took for text what is not. If not, its corpus and all work on it stay."""
    kinds = preview(listing.files, settings, job.store.folder.opener).kinds.values()
    return any(
        kind.format in _NEW_FORMATS or (kind.refusal and not settings.skip_bad_files) for kind in kinds
    )


def _list_files(job: Job, paths: Sequence[str]) -> Listing:
    """Without uploads, as in an update, unless one is the very file that was asked for."""
    opener = job.store.folder.opener
    found = find_corpus(paths, opener)
    is_one_file = len(paths) == 1 and found.files[0].url == opener.resolved(split_selection(paths[0])[1])
    uploads = {} if is_one_file else named_as_uploads(found.files)
    for notice in describe_unfinished(uploads):
        logger.warning("note: %s", notice)
    listing = found._replace(files=[file for file in found.files if file.url not in uploads])
    if all(file.size == 0 and file.modified for file in listing.files):
        raise InputError(f"the corpus is empty: there is no text in {', '.join(paths)}")
    return listing


def _change(job: Job, name: str, change: _Change) -> Result:
    stored = change.settings.stored() | {"first_file": change.first_file}
    if change.base:
        stored["after"] = change.base.fingerprint
        stored["forgotten"] = [held.file_number for held in change.plan.forgotten]
    if change.skip_bad_files is not None:
        stored["skipped_bad_files"] = change.skip_bad_files
    sources = [] if name == "corpus" or job.store.is_model else ["corpus"]
    # A new text has the corpus's columns too, since some readers of Parquet need them in every file.
    fields = [*further_fields(map(job.store.result, sources)), *change.settings.further_fields]
    return job.stage(
        name,
        partial(_ingest, change, list(dict.fromkeys(fields))),
        settings=stored,
        sources=sources,
        inputs=change.plan.to_read,
        revision=_REVISION,
    )


def _ingest(change: _Change, fields: list[str], site: Site) -> Output:
    base, files = change.base, dict(enumerate(change.plan.to_read, change.first_file))
    settings = change.settings
    if change.skip_bad_files is not None:
        settings = settings.model_copy(update={"skip_bad_files": change.skip_bad_files})
    reading = read_files(site, files, settings, fields=fields, expect_uploads=base is not None)
    if not base:
        _refuse_useless_pattern(reading)
    notices = describe_unfinished({files[number].url: why for number, why in reading.unfinished.items()})
    if len(reading.unfinished) == len(files) and not change.plan.forgotten:
        raise NothingArrivedError(*notices)

    ledger = _ledger(change, reading, site.out)
    left_out = [*(held.file_number for held in ledger if held.state != "read"), *reading.unfinished]
    held_parts = base.tables if base else {}
    tables = set_copies_aside(site, held_parts, reading.parts, left_out, keep=settings.keep_duplicates)
    if change.joins_parts:
        tables = {
            name: join_small_parts(site, name, own, held_parts[name], fields) for name, own in tables.items()
        }

    skipped = reading.skipped + [
        Skipped(url, "files that are not data", 1, None) for url in change.plan.ignored
    ]
    notices += _describe_skipped(skipped) + [f"skipped a bad file: {why}" for why in reading.bad.values()]
    if not tables["documents"]:
        raise InputError("; ".join(["the corpus is empty: no document was left to read", *notices]))
    skipped += [
        Skipped(files[number].url, f"bad file: {why}", 1, number) for number, why in reading.bad.items()
    ]
    return Output(
        tables={
            "documents": tables["documents"],
            "resent": tables["resent"] or [_write_empty(site.out / "resent")],
            "skipped": [_write_skipped(site.out, base, skipped, ledger)],
            "files": [write_ledger(site.out, ledger)],
        },
        counters={
            "documents": sum(part.rows for part in tables["documents"]),
            "files": sum(held.state == "read" for held in ledger),
            "resent copies": sum(part.rows for part in tables["resent"]),
        },
        notices=notices,
    )


def _refuse_useless_pattern(reading: Reading) -> None:
    unmatched = [row for row in reading.skipped if row.reason.startswith(UNMATCHED)]
    if unmatched and sum(row.how_many for row in unmatched) == reading.n_texts:
        example = unmatched[0].reason.partition(": ")[2]
        raise InputError(
            f"--name-pattern matches no file's name, {example}. Only a pattern with a / sees the folders too"
        )


def _ledger(change: _Change, reading: Reading, folder: Folder) -> list[HeldFile]:
    predecessors = {file: held for held, file in change.plan.replaced}
    ended: dict[HeldFile, FileState] = dict.fromkeys(change.plan.forgotten, "forgotten")
    arrived = []
    for number, file in enumerate(change.plan.to_read, change.first_file):
        if number in reading.unfinished:
            continue
        state: FileState = "bad" if number in reading.bad else "read"
        if (before := predecessors.get(file)) and (before.state, state) == ("read", "bad"):
            state = "refused"  # a file stays as it is until its replacement has been read whole
        elif before:
            ended[before] = "replaced"
        arrived.append(HeldFile(number, *file, reading.digests[number], state))
    earlier = read_ledger(folder, change.base) if change.base else []
    renewed = {held.file for held in (*ended, *arrived)}
    ended |= {held: "replaced" for held in earlier if held.state == "refused" and held.file in renewed}
    return [held._replace(state=ended.get(held, held.state)) for held in earlier] + arrived


def _write_skipped(
    out: Folder, base: Result | None, skipped: list[Skipped], ledger: list[HeldFile]
) -> DataFile:
    current = {held.file_number for held in ledger if held.is_current or held.is_bad}
    earlier = out.read_table(base.tables["skipped"][0]).to_pylist() if base else []
    rows = [row for row in earlier if row["file_number"] in current]
    # An example belongs in the notice. Here it would divide a reason, by which users group the rows.
    bare = (
        r if r.reason.startswith("bad file") else r._replace(reason=r.reason.split(": ")[0]) for r in skipped
    )
    rows += [dict(zip(SKIPPED.names, row, strict=True)) for row in bare]
    return (out / "skipped").write_table(part_name(0), pa.Table.from_pylist(rows, SKIPPED))


def _write_empty(folder: Folder) -> DataFile:
    return folder.write_table(part_name(0), DOCUMENTS.empty_table())


def _describe_skipped(skipped: list[Skipped]) -> list[str]:
    by_reason: dict[str, Counter[str]] = {}
    details = {UNDECODABLE: "; if the text is in another encoding, give --encoding"}
    for url, reason_and_detail, count, _number in sorted(skipped, key=lambda row: row.file):
        reason, _, detail = reason_and_detail.partition(": ")
        details[reason] = details.get(reason) or (detail and f"; {detail}")
        by_reason.setdefault(reason, Counter())[url.rpartition("/")[2]] += count
    notices = []
    for reason, counts in sorted(by_reason.items()):
        named = ", ".join(f"{name}: {count:,}" for name, count in counts.most_common(_FILES_NAMED))
        more = f", and {len(counts) - _FILES_NAMED:,} more files" if len(counts) > _FILES_NAMED else ""
        notices.append(f"{reason}: {counts.total():,} ({named}{more}){details[reason]}")
    return notices
