"""Update: the corpus changes by a plan, and all that describes it follows.

Vectors and senses stay as they are, so that tags keep their meaning, until a refresh is asked for.
"""

import logging
from dataclasses import replace

from wsd_spark.annotation.stage import annotate
from wsd_spark.annotation.stored import annotations_of
from wsd_spark.corpus.stage import NothingArrivedError, revise
from wsd_spark.corpus.stored import held_files, read_ledger, write_ledger
from wsd_spark.corpus.update_plan import UpdatePlan
from wsd_spark.counts.stage import count
from wsd_spark.counts.stored import CountSet
from wsd_spark.engine.job import Job
from wsd_spark.report.stage import report
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reading import tags_of
from wsd_spark.tagging.stage import tag
from wsd_spark.tagging.succession_stage import mark_known_text, refresh
from wsd_spark.trends.stage import trends

logger = logging.getLogger(__name__)


def update(job: Job, plan: UpdatePlan, *, refresh_senses: bool, skip_bad_files: bool | None = None) -> None:
    """With nothing to read or forget, and no refresh, this starts no Spark."""
    if plan.moved:
        _note_moves(job, plan)
    has_grown = plan.changes_text and _take_in(job, plan, skip_bad_files)
    if has_grown:
        mark_known_text(job)
    if refresh_senses:
        refresh(job)
    if has_grown or refresh_senses:
        trends(job)
        if "report" in job.before.manifest.results:
            report(job)


def follow_text(job: Job, before: Snapshot) -> None:
    """Bring the counts, annotations and tags that ``before`` has into line with the job's text."""
    for name in before.manifest.results:
        if name.startswith("counts/"):
            counted = CountSet.of(before, before.result(name))
            count(job, name.removeprefix("counts/"), counted.settings, counted.stop_words)
    for text in job.store.texts:
        if annotations := before.manifest.results.get(annotations_of(text)):
            annotate(job, text, AnnotateSettings.from_stored(annotations.recipe.settings))
        if tags := before.manifest.results.get(tags_of(text)):
            tag(job, text, TaggingSettings.from_stored(tags.recipe.settings))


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
        revise(job, "corpus", plan, skip_bad_files=skip_bad_files)
        _release_texts(job)
        follow_text(job, before)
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
