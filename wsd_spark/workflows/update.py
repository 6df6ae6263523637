"""Update: the corpus changes by a plan, and all that describes it follows.

Vectors and senses stay as they are, so that tags keep their meaning, until a refresh is asked for.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wsd_spark.annotation.stage import annotate, model_for, require_parser
from wsd_spark.annotation.stored import annotations_of
from wsd_spark.corpus.archives import find_corpus
from wsd_spark.corpus.arrivals import describe_unfinished
from wsd_spark.corpus.stage import NothingArrivedError, revise
from wsd_spark.corpus.stored import held_files, read_ledger, write_ledger
from wsd_spark.corpus.update_plan import UpdatePlan, plan_update
from wsd_spark.counts.stage import count
from wsd_spark.counts.stored import CountSet
from wsd_spark.engine.job import Job, open_job
from wsd_spark.engine.starting import engine_for
from wsd_spark.errors import InputError
from wsd_spark.index.stage import index
from wsd_spark.index.stored import index_of
from wsd_spark.ngrams.stage import count_trigrams_again
from wsd_spark.senses.stored import tags_of
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.settings.operations import UpdateSettings
from wsd_spark.settings.reading import IngestSettings
from wsd_spark.settings.running import SparkSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.store.verify import Verification
from wsd_spark.tagging.stage import tag
from wsd_spark.tagging.succession_stage import mark_known_text, refresh
from wsd_spark.workflows.conflicts import refuse_conflicts
from wsd_spark.workflows.pipeline import Steps, reporting, sketching, teaching, trending
from wsd_spark.workflows.summary import print_summary, say

logger = logging.getLogger(__name__)

_FILES_NAMED = 20
_LIGHT_BYTES = 4 << 20  # of input as it is stored
_LIGHT_WORDS = 20_000_000  # in the store, all of whose pairs are scored again


def update(inputs: Sequence[str], url: str, given: Given) -> None:
    """Spark is started only if there is enough work for it, or the user has named a master."""
    settings = _checked(inputs, given)
    skip_bad_files = given.get(IngestSettings).skip_bad_files if "skip_bad_files" in given else None
    with open_job(url, given.get(SparkSettings), command="update") as job:
        store, plan = job.store, _plan(job.store, inputs, given)
        say(*_describe(plan, settings, most=_FILES_NAMED))
        if plan.to_read and "annotations" in store.manifest.results:
            model = model_for(store, AnnotateSettings())
            reading = store.result("corpus").settings(IngestSettings)
            require_parser(model, [plan.to_read[0].url], reading, store.folder.opener)
        if not settings.refresh and _is_light(store, plan):
            job.start = engine_for(given.get(SparkSettings), needs_spark=False)
        if plan.moved:
            _note_moves(job, plan)
        if has_grown := plan.changes_text and _take_in(job, plan, skip_bad_files):
            mark_known_text(job)
        if has_grown or settings.refresh:
            replace(_summing_up(store), induce=refresh if settings.refresh else None).carry_out(job)
    if any(job.seconds.values()):
        print_summary(job)


def describe_update(inputs: Sequence[str], url: str, given: Given) -> Iterator[str]:
    """What `update` would do."""
    settings = _checked(inputs, given)
    return _describe(_plan(Snapshot.open(url, given.opener()), inputs, given), settings, most=None)


def repair(job: Job, found: Verification) -> None:
    """Compute damaged results again from the stored text. They keep their recipes, so senses stay valid."""
    before = job.store
    lost = found.damaged_results(before.manifest)
    whole = {name: result for name, result in before.manifest.results.items() if name not in lost}
    job.store = replace(job.store, manifest=before.manifest.model_copy(update={"results": whole}))
    job.is_update = True
    _following_text(before).carry_out(job)
    _summing_up(before).carry_out(job)


def _following_text(before: Snapshot) -> Steps:
    """Brings the counts, index, annotations and tags that ``before`` has into line with a job's text."""
    results = before.manifest.results

    def count_again(job: Job) -> None:
        for name in (name.removeprefix("counts/") for name in results if name.startswith("counts/")):
            counted = CountSet.open(before, name)
            count(job, name, counted.settings, counted.stop_words)
        for name in (name for name in results if name.startswith("ngrams/")):
            count_trigrams_again(job, name.removeprefix("ngrams/"), results[name])

    def index_again(job: Job) -> None:
        for name in results:
            if name.startswith("tokens") and index_of(name) in results and name in job.store.manifest.results:
                index(job, name)

    def annotate_again(job: Job) -> None:
        for text in job.store.texts:
            if annotations := results.get(annotations_of(text)):
                annotate(job, text, annotations.settings(AnnotateSettings), renew=False)

    def tag_again(job: Job) -> None:
        for text in job.store.texts:
            if tags := results.get(tags_of(text)):
                tag(job, text, tags.settings(TaggingSettings))

    return Steps(count=count_again, index=index_again, annotate=annotate_again, tag=tag_again)


def _summing_up(before: Snapshot) -> Steps:
    return Steps(
        lessons=teaching,
        trends=trending(),
        sketch=sketching,
        report=reporting if "report" in before.manifest.results else None,
    )


def _has_slow_stages(store: Snapshot) -> bool:
    """Whether a parser or a language model goes over all new text."""
    tags = store.manifest.results.get("tags")
    return "annotations" in store.manifest.results or bool(
        tags and tags.settings(TaggingSettings).tagger != "fast"
    )


def _is_light(store: Snapshot, plan: UpdatePlan) -> bool:
    """Whether one process is done before Spark would have made up for its start."""
    n_bytes = sum(file.size for file in plan.to_read) + sum(held.size for held in plan.forgotten)
    n_bytes += sum(held.size for held, _ in plan.replaced)
    n_words = sum(own.rows("tokens") for own in store.manifest.results.values() if "tokens" in own.tables)
    return n_bytes <= _LIGHT_BYTES and n_words <= _LIGHT_WORDS and not _has_slow_stages(store)


def _checked(inputs: Sequence[str], given: Given) -> UpdateSettings:
    settings = given.get(UpdateSettings)
    if not inputs and settings.forget_missing:
        raise InputError("--forget-missing needs INPUT, the archive whose files are to stay")
    if not (inputs or settings.refresh or settings.forget):
        raise InputError("give the archive as INPUT, or else --refresh or --forget")
    return settings


def _plan(store: Snapshot, inputs: Sequence[str], given: Given) -> UpdatePlan:
    refuse_conflicts(given, store)
    if (settings := given.get(UpdateSettings)).refresh:
        store.result("senses")
    ledger, opener = read_ledger(store.folder, store.result("corpus")), store.folder.opener
    return plan_update(ledger, find_corpus(inputs, opener) if inputs else None, settings, opener)


def _describe(plan: UpdatePlan, settings: UpdateSettings, *, most: int | None) -> Iterator[str]:
    kinds = {
        "new": [f"{file.url} ({file.size:,} bytes)" for file in plan.new],
        "replaced": [f"{file.url} ({file.size:,} bytes)" for _, file in plan.replaced],
        "only touched": [file.url for held, file in plan.moved if held.file == file.url],
        "only moved": [f"{held.file} to {file.url}" for held, file in plan.moved if held.file != file.url],
        "forgotten": [held.file for held in plan.forgotten],
        "not in the input, and kept": [held.file for held in plan.missing],
        "skipped as bad, until it changes": plan.bad,
        "note": describe_unfinished(plan.unfinished),
    }
    for kind, lines in kinds.items():
        yield from (f"{kind}: {line}" for line in lines[:most])
        if most and len(lines) > most:
            yield f"{kind}: {len(lines) - most:,} more files"
    if plan.missing:
        yield "note: --forget FILE or --forget-missing takes out files that are gone for good"
    if settings.refresh:
        yield "refresh: vectors and senses are computed from all the text, unless they have been"
    elif not plan.changes_text:
        yield "nothing new: the store is up to date"


def _note_moves(job: Job, plan: UpdatePlan) -> None:
    """Record where files are now, so that the next update need not read them to know them."""
    job.lock()
    corpus, folder = job.store.result("corpus"), job.store.folder
    moved = {held: held._replace(file=file.url, modified=file.modified) for held, file in plan.moved}
    ledger = [moved.get(held, held) for held in read_ledger(folder, corpus)]
    tables = corpus.tables | {"files": [write_ledger(job.store.new_folder("data", "files"), ledger)]}
    job.put("corpus", corpus.model_copy(update={"tables": tables, "notices": []}))


def _take_in(job: Job, plan: UpdatePlan, skip_bad_files: bool | None) -> bool:
    """False if every new file proves unfinished."""
    before = job.store
    job.is_update = True
    try:
        revise(job, "corpus", plan, skip_bad_files=skip_bad_files, join_parts=not _has_slow_stages(before))
        _release_texts(job)
        _following_text(before).carry_out(job)
    except NothingArrivedError as nothing:
        for notice in nothing.args:
            logger.warning("note: %s", notice)
        return False
    finally:
        job.is_update = False
    return True


def _release_texts(job: Job) -> None:
    """A file that was only tagged so far, and is now in the corpus, must not be in the tables twice."""
    folder, (corpus, *texts) = job.store.folder, job.store.texts
    marks = {
        mark for held in held_files(folder, job.store.result(corpus)) for mark in (held.file, held.digest)
    }
    for text in texts:
        files = held_files(folder, job.store.result(text))
        taken = [held for held in files if held.file in marks or held.digest in marks]
        if len(taken) == len(files):
            job.store = replace(job.store, manifest=job.store.manifest.without(text))
        elif taken:
            revise(job, text, UpdatePlan(forgotten=taken))
