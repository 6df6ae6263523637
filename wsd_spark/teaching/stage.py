"""Lessons: fit the tagger of each taught word, and retag its occurrences. Both redo only what has changed.

The method's own results stay as they are. The tags of taught words, and their tallies, go into small files
that readers lay over the others.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived
from wsd_spark.errors import InputError
from wsd_spark.senses.stored import (
    LESSONS,
    SENSES,
    StoredSenses,
    tagged_texts,
    tags_of,
    taught_of,
    taught_words,
)
from wsd_spark.senses.stored_space import StoredSpace, frames_for
from wsd_spark.senses.tags import TAGS
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.tagging.stored_tags import TaggedPart, tagged_documents, tagged_parts, write_tags
from wsd_spark.teaching.stored import StoredCourse, StoredLessons, stored_courses, write_tagger
from wsd_spark.trends.tallies import add_up_parts, tally, with_column

_TASK_BYTES = 64 << 20  # of compressed text
_WORDS_PER_TASK = 50
_DESCRIBED = pa.schema([*SENSES, ("share", pa.float64()), ("is_computed", pa.bool_())])


def follow_lessons(job: Job) -> None:
    """Bring the taught words' taggers and tags into line with the job's edits, senses and tags."""
    if not job.store.is_model:  # which has its taggers, and lacks the passages to fit them again
        if courses := stored_courses(job.store):
            _fit(job, courses)
        else:
            job.store = replace(job.store, manifest=job.store.manifest.without(LESSONS))
    if lessons := StoredLessons.find(job.store):
        for text in tagged_texts(job.store):
            _retag(job, text, lessons)


def teaching_space(job: Job) -> StoredSpace:
    """That of the senses. PCNMA has none, so it borrows the default method's, which is made if need be."""
    senses = StoredSenses.open(job.store)
    if "topic" in senses.result.tables:
        return StoredSpace.kept_by(senses)
    if f"vectors/{senses.count_set}" not in job.store.manifest.results:
        if earlier := StoredLessons.find(job.before):
            return earlier.space
        raise InputError(
            "senses are taught and split by word vectors, and the store has none; "
            "`wsd-spark count` and `wsd-spark embed` make them"
        )
    try:
        return StoredSpace.open(job.store, senses.count_set)
    except InputError:
        from wsd_spark.vectors.stage import embed_frames

        embed_frames(job, senses.count_set, frames_for(job.store, senses.count_set))
        return StoredSpace.open(job.store, senses.count_set)


def _stage(
    job: Job,
    name: str,
    compute: Callable[[Result | None, Site], Output],
    settings: dict[str, Any],
    sources: list[str],
) -> None:
    """``compute`` takes the store's earlier result first, unless that is the one being repaired."""
    earlier = job.before.manifest.results.get(name)
    if earlier and earlier.fingerprint == job.recipe(name, settings, sources).fingerprint:
        earlier = None
    job.stage(name, partial(compute, earlier), settings=settings, sources=sources)


def _fit(job: Job, courses: Mapping[str, StoredCourse]) -> None:
    space = teaching_space(job)
    digests = {word: course.digest(space) for word, course in courses.items()}
    compute = partial(_fit_words, StoredSenses.open(job.store), space, courses, digests)
    _stage(job, LESSONS, compute, {"words": digests, "space": space.text}, ["senses"])


def _fit_words(
    senses: StoredSenses,
    space: StoredSpace,
    courses: Mapping[str, StoredCourse],
    digests: dict[str, str],
    earlier: Result | None,
    site: Site,
) -> Output:
    files: dict[str, tuple[DataFile, DataFile]] = {}
    if earlier:
        pairs = zip(earlier.tables["taggers"], earlier.tables["described"], strict=True)
        files = dict(zip(taught_words(earlier).values(), pairs, strict=True))
    todo = [(digests[word], course) for word, course in courses.items() if digests[word] not in files]
    batches = site.engine.share_out(todo, [0] * len(todo), _WORDS_PER_TASK)
    for fitted in site.engine.map("fit lessons", partial(_fit_batch, site.out, space), batches):
        files |= fitted
    taggers, described = map(list, zip(*(files[digest] for digest in digests.values()), strict=True))
    rows = _with_taught(senses.table(), dict(zip(digests, map(site.out.read_table, described), strict=True)))
    tables = {
        "taggers": taggers,
        "described": described,
        "senses": [(site.out / "senses").write_table(part_name(0), rows)],
    }
    return Output(tables=tables | space.tables, counters={"words": len(digests)})


def _fit_batch(
    out: Folder, space: StoredSpace, batch: list[tuple[str, StoredCourse]]
) -> dict[str, tuple[DataFile, DataFile]]:
    files = {}
    for digest, stored in batch:
        course, name = stored.fit(space), f"{digest}.parquet"
        divided = {sense for lesson in stored.lessons for sense in lesson.divided}
        rows = [
            row
            | {
                "word": stored.word,
                "branch": "",
                "is_computed": course.follows_method and row["sense"] not in divided,
            }
            for row in course.describe()
        ]
        # A row without a description takes a divided sense out of the table.
        gone = [{"sense": sense} for sense in divided - {row["sense"] for row in rows}]
        table = pa.Table.from_pylist(rows + gone, _DESCRIBED)
        files[digest] = (
            write_tagger(out / "taggers", name, course.tagger),
            (out / "described").write_table(name, table),
        )
    return files


def _with_taught(computed: pa.Table, described: Mapping[str, pa.Table]) -> pa.Table:
    """The table `senses` with the taught words' rows. A sense that is still the method's keeps its own."""
    is_taught = pc.is_in(computed["word"], pa.array(list(described)))
    old, rows = computed.filter(is_taught).to_pylist(), list[dict[str, Any]]()
    for word, table in described.items():
        own = {row["sense"]: row for row in old if row["word"] == word}
        total = sum(row["count"] for row in own.values())
        senses = own if pc.any(table["is_computed"]).as_py() else {}
        for row in table.to_pylist():
            if row["word"] is None:
                senses.pop(row["sense"], None)
            elif not (row["is_computed"] and row["sense"] in senses):
                senses[row["sense"]] = row | {"count": round(row["share"] * total)}
        rows += senses.values()
    others = computed.filter(pc.invert(is_taught))
    return pa.concat_tables([others, pa.Table.from_pylist(rows, computed.schema)]).sort_by("word")


@dataclass(frozen=True)
class _Retagging:
    """One part's work. Its ``earlier`` file has the rows of all taught words but ``words``."""

    number: int
    part: TaggedPart
    words: list[str]
    earlier: DataFile | None


def _retag(job: Job, text: str, lessons: StoredLessons) -> None:
    tags, was_tagged = job.store.result(tags_of(text)), tags_of(text) in job.before.manifest.results
    before = (
        {part.documents: part.tags.computed[0] for part in tagged_parts(job.before, text)}
        if was_tagged
        else {}
    )
    parts = tagged_parts(job.store, text)
    unchanged = {part.documents.path for part in parts if before.get(part.documents) == part.tags.computed[0]}
    compute = partial(_retag_text, lessons, tags, parts, unchanged)
    _stage(job, taught_of(text), compute, {"words": taught_words(lessons.result)}, [LESSONS, tags_of(text)])


def _retag_text(
    lessons: StoredLessons,
    tags: Result,
    parts: list[TaggedPart],
    unchanged: set[str],
    earlier: Result | None,
    site: Site,
) -> Output:
    digests, done = taught_words(lessons.result), taught_words(earlier) if earlier else {}
    files: dict[str, Derived] = {}
    for table, own in earlier.tables.items() if earlier else ():
        for file in own:
            if file.source in unchanged:
                files.setdefault(file.source, {})[table] = file
    changed = [word for word in digests if digests[word] != done.get(word)]
    todo = [
        _Retagging(number, part, changed, had["tags"])
        if (had := files.get(part.documents.path))
        else _Retagging(number, part, list(digests), None)
        for number, part in enumerate(parts)
        if digests != done or part.documents.path not in files
    ]
    work = partial(_retag_parts, site.out, lessons, tags.settings(TaggingSettings).min_confidence)
    batches = site.engine.share_out(todo, [item.part.documents.size for item in todo], _TASK_BYTES)
    for batch in site.engine.map("retag", work, batches):
        files |= batch
    tables = {
        table: [files[part.documents.path][table] for part in parts] for table in ("tags", "tallies", "sizes")
    }

    sizes = add_up_parts(map(site.out.read_table, tables["sizes"]), ["word", "sense"]).to_pylist()
    senses = _counted(site.out, lessons.result, tags, sizes)
    return Output(
        tables=tables | {"senses": [(site.out / "senses").write_table(part_name(0), senses)]},
        counters={
            "occurrences": sum(row["count"] for row in sizes),
            "left without a sense": sum(row["count"] for row in sizes if row["sense"] is None),
        },
    )


def _counted(folder: Folder, lessons: Result, tags: Result, sizes: list[dict[str, Any]]) -> pa.Table:
    computed = folder.read_table(tags.tables["senses"][0], ["word", "sense", "count"]).to_pylist()
    taught, senses = taught_words(lessons), folder.read_table(lessons.tables["senses"][0])
    rows = [*(row for row in computed if row["word"] not in taught), *sizes]
    counts = {(row["word"], row["sense"]): row["count"] for row in rows}
    keys = zip(senses["word"].to_pylist(), senses["sense"].to_pylist(), strict=True)
    return with_column(senses, "count", pa.array([counts.get(key, 0) for key in keys], pa.int64()))


def _retag_parts(
    out: Folder, lessons: StoredLessons, min_confidence: float, batch: list[_Retagging]
) -> dict[str, Derived]:
    files = {}
    for item in batch:
        documents, name = item.part.documents, part_name(item.number)
        tags = pa.concat_tables(_taught_tags(out, lessons, min_confidence, item))
        tallies = tally(tags, out.peek(documents, ["doc_key", "date", "source"]))
        written = {
            "tags": write_tags(out / "tags", name, tags),
            "tallies": (out / "tallies").write_table(name, tallies),
            "sizes": (out / "sizes").write_table(
                name, add_up_parts([tallies.select(["word", "sense", "count"])], ["word", "sense"])
            ),
        }
        files[documents.path] = {
            table: file.model_copy(update={"source": documents.path}) for table, file in written.items()
        }
    return files


def _taught_tags(
    folder: Folder, lessons: StoredLessons, min_confidence: float, item: _Retagging
) -> Iterator[pa.Table]:
    yield TAGS.empty_table()
    if item.earlier:
        yield folder.select(item.earlier, "word", taught_words(lessons.result).keys() - set(item.words))
    if tags := item.part.tags.untaught.read(folder, item.words):
        documents, numbers = tagged_documents(folder, item.part.documents, tags, ["text"])
        yield lessons.retag(tags, documents["text"].to_pylist(), numbers, min_confidence)
