"""Update: the corpus changes by a plan, and counts and tags follow. Vectors and senses stay as they are."""

from dataclasses import replace

from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.stages.count import count
from wsd_spark.stages.ingest import revise
from wsd_spark.stages.job import Job
from wsd_spark.stages.tag import tag
from wsd_spark.store.counts import CountSet
from wsd_spark.store.ledger import held_files, read_ledger, write_ledger
from wsd_spark.store.tables import tags_of
from wsd_spark.store.update_plan import UpdatePlan


def note_moves(job: Job, plan: UpdatePlan) -> None:
    """Record where files are now, so that the next update need not read them to know them."""
    corpus, folder = job.store.result("corpus"), job.store.folder
    moved = {
        held: held._replace(file=file.url, size=file.size, modified=file.modified)
        for held, file in plan.moved
    }
    ledger = [moved.get(held, held) for held in read_ledger(folder, corpus)]
    tables = corpus.tables | {"files": [write_ledger(job.store.new_folder("data", "files"), ledger)]}
    job.put("corpus", corpus.model_copy(update={"tables": tables, "notices": []}))


def update(job: Job, plan: UpdatePlan, *, skip_bad_files: bool | None = None) -> None:
    """Raises NothingArrivedError if every new file proves unfinished."""
    job.is_update = True
    before = job.store
    revise(job, "corpus", plan, skip_bad_files=skip_bad_files)
    _release_texts(job)
    for name in before.manifest.results:
        if name.startswith("counts/"):
            counted = CountSet.open(before, name.removeprefix("counts/"))
            count(job, name.removeprefix("counts/"), counted.settings, counted.stop_words)
    for text in job.store.texts:
        tags = job.store.manifest.results.get(tags_of(text))
        if tags:
            tag(job, text, TaggingSettings.from_stored(tags.recipe.settings))
    job.is_update = False


def _release_texts(job: Job) -> None:
    """A file that was only tagged so far, and is now in the corpus, must not be in the tables twice."""
    folder, (corpus, *texts) = job.store.folder, job.store.texts
    in_corpus = held_files(folder, job.store.result(corpus)) if texts else []
    marks = {mark for held in in_corpus for mark in (held.file, held.digest)}
    for text in texts:
        files = held_files(folder, job.store.result(text))
        taken = [held for held in files if held.file in marks or held.digest in marks]
        if len(taken) == len(files):
            job.store = replace(job.store, manifest=job.store.manifest.without(text))
        elif taken:
            revise(job, text, UpdatePlan(forgotten=taken))
