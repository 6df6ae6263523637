"""Sketch: tasks survey the tagged text, and a shuffle by word adds up their sums and chooses examples.

After a change the earlier sums stand in for the text that they came from. Only new parts, and new or taught
words, are surveyed; parts that are gone are counted negatively. A task holds one part, or one shard's sums.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import groups
from wsd_spark.engine.blocks import block_to_table, shards_of_words, table_to_block
from wsd_spark.engine.job import Job, Site
from wsd_spark.senses.stored import LESSONS, StoredSenses, counted_senses, taught_of, taught_words
from wsd_spark.sketches.examples import best_candidates, choose_examples, hopeful
from wsd_spark.sketches.schemas import CANDIDATES, EXAMPLES
from wsd_spark.sketches.scores import Scoring
from wsd_spark.sketches.stored import (
    ALL_WORDS,
    CHANGED_WORDS,
    CHOSEN_EXAMPLES,
    read_sums,
    sketched_words,
    why_no_sketch,
)
from wsd_spark.sketches.stored_survey import (
    StoredSurvey,
    SurveyedPart,
    add_frequencies,
    count_lemmas,
    surveyed_parts,
)
from wsd_spark.sketches.strongest import strongest
from wsd_spark.sketches.sums import CollocateSums, add_up
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output
from wsd_spark.store.store import Snapshot

_TASK_BYTES = 64 << 20  # of compressed text
_LEAST_TASK_BYTES = 4 << 20
_BYTES_PER_TAG = 200  # of a shard's memory
_LEAST_SHARD_TAGS = 250_000
_PENDING_ENTRIES = 1 << 25
_PENDING_CANDIDATES = 1 << 19
_SUMS_FORMAT = {
    "row_group_size": 1 << 8,
    "write_statistics": ["word"],
    "use_dictionary": ["word", "relation", "counts.list.element"],
    "column_encoding": {"ids.list.element": "DELTA_BINARY_PACKED"},
}
_BY_WORD = {"row_group_size": 1 << 14, "write_statistics": ["word"]}
_SHARD_TABLES = "collocates", "sums", "candidates", "strongest", "examples"

_Found = Iterator[CollocateSums | pa.Table]  # the tables have candidates
_Source = Callable[[], _Found]


@dataclass(frozen=True)
class _Scope:
    """The words of one result, each with the digest of its lesson, and the text that it is about."""

    words: dict[str, str]
    parts: list[SurveyedPart]


def sketch(job: Job) -> None:
    """Make the sketch and the examples of all targets, if the store has a tagged and counted corpus."""
    if why_no_sketch(job.store):
        return
    results, survey = job.store.manifest.results, StoredSurvey.of(job.store)
    text = [name for name in ("tags", "annotations") if name in results]
    lessons = [name for name in (LESSONS, taught_of("corpus")) if name in results]
    targets = dict.fromkeys(StoredSenses.open(job.store).table(["word"])["word"].to_pylist(), "")
    parts = surveyed_parts(job.store)

    compute = partial(_all_words, job.before, survey, _Scope(targets, _untaught(parts)))
    base = job.stage(ALL_WORDS, compute, settings=survey.settings, growing=text)
    changed = dict.fromkeys(targets.keys() - sketched_words(job.store, base).keys(), "")
    changed |= taught_words(results[LESSONS]) if LESSONS in results else {}
    if changed:
        compute = partial(
            _changed_words, job.before, survey, _Scope(changed, parts), base.tables.get("lemmas")
        )
        job.stage(CHANGED_WORDS, compute, settings=survey.settings, growing=[*text, *lessons, ALL_WORDS])
    elif CHANGED_WORDS in job.store.manifest.results:
        job.store = replace(job.store, manifest=job.store.manifest.without(CHANGED_WORDS))
    sources = ["tags", *lessons, ALL_WORDS, *([CHANGED_WORDS] if changed else [])]
    job.stage(
        CHOSEN_EXAMPLES, partial(_gather_examples, job.store, list(changed)), settings={}, sources=sources
    )


def _untaught(parts: list[SurveyedPart]) -> list[SurveyedPart]:
    return [part._replace(tags=part.tags.untaught) for part in parts]


def _identity(part: SurveyedPart) -> tuple[DataFile, DataFile | None]:
    """Any change to a part's tags, other than for a new or a taught word, replaces its first file of them."""
    return part.tags.computed[0], part.annotations


def _earlier(before: Snapshot, site: Site, parts: list[SurveyedPart]) -> _Scope | None:
    """That of the earlier result, unless so much of its text is gone that starting afresh is less work."""
    if not site.earlier or site.earlier.recipe.sources["tags"] != before.result("tags").fingerprint:
        return None
    then, now = surveyed_parts(before), set(map(_identity, parts))
    kept = sum(part.documents.size for part in then if _identity(part) in now)
    is_worth = 2 * kept > sum(part.documents.size for part in then)
    return _Scope(sketched_words(before, site.earlier), then) if is_worth else None


def _all_words(before: Snapshot, survey: StoredSurvey, scope: _Scope, site: Site) -> Output:
    if earlier := _earlier(before, site, scope.parts):
        assert site.earlier
        if [*map(_identity, earlier.parts)] == [*map(_identity, scope.parts)]:
            return Output(tables=site.earlier.tables, counters=site.earlier.counters)
        earlier, scope = replace(earlier, parts=_untaught(earlier.parts)), replace(scope, words=earlier.words)
    annotations = [part.annotations for part in scope.parts if part.annotations]
    if not annotations:
        return _add_up(survey, scope, earlier, None, site)
    batches = site.engine.share_out(annotations, [file.size for file in annotations], _TASK_BYTES)
    send, write = partial(_send_lemmas, site.out), partial(_write_lemmas, site.out / "lemmas")
    lemmas = site.engine.shuffle("count lemmas", send, batches, write, 1)
    output = _add_up(survey, scope, earlier, lemmas, site)
    return Output(tables=output.tables | {"lemmas": lemmas}, counters=output.counters)


def _changed_words(
    before: Snapshot, survey: StoredSurvey, scope: _Scope, lemmas: list[DataFile] | None, site: Site
) -> Output:
    return _add_up(survey, scope, _earlier(before, site, scope.parts), lemmas, site)


def _send_lemmas(folder: Folder, files: list[DataFile]) -> Iterator[tuple[int, bytes]]:
    yield 0, table_to_block(count_lemmas(folder, files))


def _write_lemmas(out: Folder, shard: int, blocks: Iterator[bytes]) -> DataFile:
    return out.write_table(part_name(shard), add_frequencies(map(block_to_table, blocks)).sort_by("word"))


def _add_up(
    survey: StoredSurvey, scope: _Scope, earlier: _Scope | None, lemmas: list[DataFile] | None, site: Site
) -> Output:
    engine = site.engine
    n_tags = sum(file.rows for part in scope.parts for file in part.tags.files)
    n_busy = min(engine.slots, max(1, n_tags // _LEAST_SHARD_TAGS))
    n_shards = n_busy * max(1, math.ceil(n_tags * _BYTES_PER_TAG / engine.memory / n_busy))
    n_shards, sources = min(n_shards, len(scope.words)), list(_sources(survey, scope, earlier, site))
    write = partial(_write_shard, site.out, survey, lemmas)
    shards = engine.shuffle("sketch", partial(_send, n_shards), sources, write, n_shards)
    tables = dict(
        zip(_SHARD_TABLES, map(list, zip(*(files for files, _ in shards), strict=True)), strict=True)
    )
    words = pa.table(list(zip(*sorted(scope.words.items()), strict=True)), ["word", "lesson"])
    return Output(
        tables=tables | {"words": [(site.out / "words").write_table(part_name(0), words)]},
        counters={"collocations": sum(n_entries for _, n_entries in shards)},
    )


def _sources(survey: StoredSurvey, scope: _Scope, earlier: _Scope | None, site: Site) -> Iterator[_Source]:
    """A task each. Their rows add up to those of ``scope``."""

    def of_text(parts: list[SurveyedPart], words: list[str], sign: int) -> Iterator[_Source]:
        sizes = [part.documents.size for part in parts]
        batches = (
            site.engine.share_out(parts, sizes, _TASK_BYTES) if sum(sizes) > _LEAST_TASK_BYTES else [parts]
        )
        return (partial(_survey, survey, batch, words, sign) for batch in batches if batch and words)

    kept = [word for word, lesson in scope.words.items() if earlier and earlier.words.get(word) == lesson]
    had = set(map(_identity, earlier.parts if earlier else []))
    yield from of_text([part for part in scope.parts if _identity(part) not in had], list(scope.words), 1)
    if earlier and site.earlier:
        has, new_words = set(map(_identity, scope.parts)), sorted(scope.words.keys() - set(kept))
        gone = [part for part in earlier.parts if _identity(part) not in has]
        yield from of_text([part for part in scope.parts if _identity(part) in had], new_words, 1)
        yield from of_text(gone, kept, -1)
        for shard in range(len(site.earlier.tables["sums"])):
            files = {name: site.earlier.tables[name][shard] for name in _SHARD_TABLES}
            yield partial(_read_earlier, site.out, files, kept, [part.documents for part in gone])


def _survey(survey: StoredSurvey, parts: list[SurveyedPart], words: list[str], sign: int) -> _Found:
    best = CANDIDATES.empty_table()
    for part in parts:
        sums, candidates = survey.read(part, words)
        yield from sums if sign > 0 else (replace(own, counts=-own.counts) for own in sums)
        best = hopeful(pa.concat_tables([best, candidates])) if sign > 0 else best
    yield best


def _read_earlier(
    folder: Folder, files: dict[str, DataFile], words: list[str], gone: list[DataFile]
) -> _Found:
    yield read_sums(folder, files["collocates"], files["sums"], words)
    rows = folder.select(files["candidates"], "word", words)
    for documents in gone:
        rows = rows.filter(
            pc.invert(pc.is_in(rows["doc_key"], folder.peek(documents, ["doc_key"])["doc_key"]))
        )
    yield rows


def _send(n_shards: int, source: _Source) -> Iterator[tuple[int, bytes]]:
    """CollocateSums travel as two blocks in a row."""
    for found in source():
        rows = found.cells if isinstance(found, CollocateSums) else found.combine_chunks()
        for shard, members in groups(shards_of_words(rows["word"], n_shards)):
            tables = (
                found.take(members).tables() if isinstance(found, CollocateSums) else [rows.take(members)]
            )
            yield from ((shard, table_to_block(table)) for table in tables)


def _received(blocks: Iterator[bytes]) -> tuple[CollocateSums, pa.Table]:
    pending: list[CollocateSums] = []
    candidates, tables = [CANDIDATES.empty_table()], map(block_to_table, blocks)
    for rows in tables:
        if "text" in rows.column_names:
            candidates.append(rows.cast(CANDIDATES))
            if sum(map(len, candidates[1:])) > max(_PENDING_CANDIDATES, len(candidates[0])):
                candidates = [best_candidates(pa.concat_tables(candidates))]
        else:
            pending.append(CollocateSums.from_tables(rows, next(tables)))
            if sum(own.counts.nnz for own in pending[1:]) > max(_PENDING_ENTRIES, pending[0].counts.nnz):
                pending = [add_up(pending)]
    return add_up(pending), best_candidates(pa.concat_tables(candidates))


def _write_shard(
    out: Folder, survey: StoredSurvey, lemmas: list[DataFile] | None, shard: int, blocks: Iterator[bytes]
) -> tuple[list[DataFile], int]:
    """Its `_SHARD_TABLES`, and the number of its collocations."""
    (sums, candidates), counts = _received(blocks), survey.counts
    vocabulary = out.read_table(counts.tokens.result.tables["vocabulary"][0])
    best = strongest(
        sums, Scoring(vocabulary, out.read_table(lemmas[0]) if lemmas else None, counts.settings.min_count)
    )
    tables = *sums.tables(), candidates, best, choose_examples(candidates, best)
    formats: dict[str, dict[str, Any]] = {"collocates": {"use_dictionary": False}, "sums": _SUMS_FORMAT}
    files = [
        (out / name).write_table(part_name(shard), table, **formats.get(name, _BY_WORD))
        for name, table in zip(_SHARD_TABLES, tables, strict=True)
    ]
    return files, sums.counts.nnz


def _gather_examples(store: Snapshot, changed: list[str], site: Site) -> Output:
    """The tables `examples` and `strongest`, and `senses` with examples. Each has a few rows for a sense."""

    def gathered(table: str) -> pa.Table:
        rows = site.out.read_tables(store.result(ALL_WORDS).tables[table])
        rows = rows.filter(~pc.field("word").isin(pa.array(changed, pa.string())))
        later = [site.out.read_tables(store.result(CHANGED_WORDS).tables[table])] if changed else []
        return pa.concat_tables([rows, *later]).sort_by("word")

    examples = gathered("examples")
    texts: dict[tuple[str, int], list[str]] = {}
    for word, sense, text in zip(*examples.select(EXAMPLES.names[:3]).to_pydict().values(), strict=True):
        texts.setdefault((word, sense), []).append(text)

    senses = site.out.read_table(counted_senses(store).tables["senses"][0])
    own = zip(*senses.select(["word", "sense", "examples"]).to_pydict().values(), strict=True)
    column = senses.schema.field("examples")
    shown = pa.array([texts.get((word, sense), excerpts) for word, sense, excerpts in own], column.type)
    senses = senses.set_column(senses.column_names.index("examples"), column, shown)
    tables = {"examples": examples, "strongest": gathered("strongest"), "senses": senses}
    return Output(
        tables={
            name: [(site.out / name).write_table(part_name(0), rows, **_BY_WORD)]
            for name, rows in tables.items()
        },
        counters={"examples": len(examples), "senses without a whole sentence": len(senses) - len(texts)},
    )
