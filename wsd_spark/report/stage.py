"""Report: one shuffle brings each word's lines, collocations and counts to the task that writes its page.

The driver holds the table of senses. A task holds its words' lines, and the word vectors if there are any.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from wsd_spark.arrays import groups
from wsd_spark.engine.blocks import block_to_table, table_blocks
from wsd_spark.engine.engine import Engine
from wsd_spark.engine.job import Job, Site
from wsd_spark.report import pages
from wsd_spark.report import rows_stage as report_rows
from wsd_spark.report.change import ChartedTime, ShownChange
from wsd_spark.report.context_map import most_ambiguous
from wsd_spark.report.drawing import SenseDraw
from wsd_spark.report.gathered import Gathered
from wsd_spark.report.stored_changes import all_changes, changed_words, charted_time, explain
from wsd_spark.report.stored_collocates import draw_collocates
from wsd_spark.report.stored_overview import Holdings, describe_store
from wsd_spark.report.stored_scripts import (
    SUMMARIES,
    WordSummary,
    reusable_scripts,
    script_digests,
    write_summaries,
)
from wsd_spark.report.stored_words import ReportedStore
from wsd_spark.sketches.stored import has_sketch
from wsd_spark.sketches.stored_survey import surveyed_parts
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.store.report_page import REPORT, REPORT_PAGE, reported_state
from wsd_spark.tagging.stored_tags import Layers, tagged_parts
from wsd_spark.trends.findings import Changes
from wsd_spark.trends.stored import tallied_parts

_TASK_BYTES = 64 << 20  # of compressed files
_TASK_FILES = 200  # of which only small columns are read
_TASK_CHANGES = 100  # words, for which a task reads a sample of both periods' text
_BYTES_PER_LINE = 5000  # of a task's memory, for all its copies of a line

_Sized = TypeVar("_Sized", DataFile, Layers)
_Picker = Callable[[], report_rows.Picked]


@dataclass(frozen=True)
class _Plan:
    """The ``scripts`` to be written are dealt out in turn to ``n_shards``. One more adds up the documents."""

    reported: ReportedStore
    scripts: list[int]
    listed: list[pages.Listed]  # the words of those scripts
    draw: SenseDraw | None
    time: ChartedTime | None
    changes: Changes | None
    n_shards: int

    def shards_of(self, words: np.ndarray) -> np.ndarray:
        return words // pages.WORDS_PER_SCRIPT % self.n_shards


def report(job: Job) -> Result:
    """Report on whatever the store has so far. Publishing makes the result's page report.html."""
    settings = {"state": reported_state(job.store.manifest), "edition": pages.edition()}
    compute = partial(_report, ReportedStore.of(job.store), job.before.manifest.results.get(REPORT))
    return job.stage(REPORT, compute, settings=settings)


def _report(reported: ReportedStore, earlier: Result | None, site: Site) -> Output:
    engine, out, listed = site.engine, site.out / "scripts", reported.listed()
    names = pa.array([word.name for word in listed], pa.string())
    draw = reported.draw(names)
    time, n_lines = charted_time(reported.store), draw.sizes.tolist() if draw else [0] * len(listed)
    changes = all_changes(engine, reported.store) if time else None
    digests = script_digests(
        reported.store, names.to_pylist(), n_lines, time.unit if time else None, changed_words(changes)
    )
    reused, summaries = reusable_scripts(out, earlier, digests)
    files = {number: out.link(file, pages.script_name(number)) for number, file in reused.items()}

    stale = np.flatnonzero(~np.isin(np.arange(len(listed)) // pages.WORDS_PER_SCRIPT, list(reused)))
    scripts, own_draw = (
        sorted({*range(len(digests))} - reused.keys()),
        draw.of_words(stale) if draw and len(stale) else None,
    )
    n_tasks = engine.task_count(own_draw.most_lines if own_draw else 0, engine.memory / _BYTES_PER_LINE)
    plan = _Plan(
        reported, scripts, [listed[n] for n in stale], own_draw, time, changes, min(n_tasks, len(scripts))
    )
    pickers, receive = list(_pickers(plan, names.take(stale), engine)), partial(_receive, plan, out)
    *shards, holdings = engine.shuffle("report", partial(_send, plan), pickers, receive, plan.n_shards + 1)
    for written, found in shards:
        files, summaries = files | written, summaries | found
    summaries = {word.name: summaries[word.name] for word in listed}
    listed = [word._replace(occurrences=summaries[word.name].occurrences) for word in listed]
    ambiguous = [listed[number] for number in most_ambiguous([summaries[w.name].ambiguity for w in listed])]

    page = pages.start_page(describe_store(reported, listed, ambiguous, holdings, changes), folder=out.path)
    all_scripts = [
        files[number].model_copy(update={"source": digest}) for number, digest in enumerate(digests)
    ]
    if draw:
        all_scripts.append(out.write_bytes(pages.PLOTTING_SCRIPT, pages.plotting_script()))
    return Output(
        tables={
            "page": [(site.out / "page").write_bytes(REPORT_PAGE, page)],
            "scripts": all_scripts,
            SUMMARIES: [write_summaries(site.out / SUMMARIES, summaries)],
        },
        counters={"words": len(listed), "lines": sum(script.rows for script in all_scripts)}
        | ({"words written again": len(stale)} if reused else {}),
    )


def _pickers(plan: _Plan, names: pa.Array, engine: Engine) -> Iterator[_Picker]:
    def shared_out(files: list[_Sized]) -> list[list[_Sized]]:
        return engine.share_out(files, [file.size for file in files], _TASK_BYTES)

    store, counts = plan.reported.store, plan.reported.counts
    documents = store.result("corpus").tables["documents"]
    changes = changed_words(plan.changes)
    changed = [changes[word.name] for word in plan.listed if word.name in changes]
    for first in range(0, len(changed), _TASK_CHANGES):  # these take longest, so they start first
        yield partial(explain, store, names, changed[first : first + _TASK_CHANGES])
    if plan.draw:
        parts = tagged_parts(store, "corpus")
        for batch in engine.share_out(parts, [file.size for file in documents], _TASK_BYTES):
            yield partial(report_rows.draw_lines, store, plan.draw, batch)
    if plan.draw and has_sketch(store):
        surveyed = surveyed_parts(store)
        for own in engine.share_out(surveyed, [part.documents.size for part in surveyed], _TASK_BYTES):
            yield partial(draw_collocates, store, plan.draw, own)
    if plan.listed and counts:
        for files in shared_out(counts.result.tables["pairs"]):
            yield partial(report_rows.find_collocations, store, names, counts.settings.ordered, files)
    if plan.listed and plan.time:
        for tallies in shared_out([part.tallies for part in tallied_parts(store)]):
            yield partial(report_rows.count_senses, store, names, plan.time.unit, tallies)
    for files in engine.share_out(documents, [0] * len(documents), _TASK_FILES):
        yield partial(report_rows.count_documents, store, files)


def _send(plan: _Plan, pick: _Picker) -> Iterator[tuple[int, bytes]]:
    for kind, rows in pick():
        if kind == "documents":
            shards = np.full(len(rows), plan.n_shards)
        else:
            shards = plan.shards_of(rows["word"].to_numpy())
        yield from table_blocks(rows.replace_schema_metadata({"kind": kind}), shards)


def _receive(plan: _Plan, out: Folder, shard: int, blocks: Iterator[bytes]) -> Any:
    received = defaultdict(list)
    for rows in map(block_to_table, blocks):
        received[rows.schema.metadata[b"kind"].decode()].append(rows)
    tables = {kind: pa.concat_tables(parts) for kind, parts in received.items()}
    if shard == plan.n_shards:
        return Holdings.of(tables["documents"]) if tables else Holdings()
    return _write_scripts(plan, out, shard, Gathered.of(tables, plan.draw, plan.time))


def _write_scripts(
    plan: _Plan, out: Folder, shard: int, gathered: Gathered
) -> tuple[dict[int, DataFile], dict[str, WordSummary]]:
    numbers = np.flatnonzero(plan.shards_of(np.arange(len(plan.listed))) == shard)
    words, comparer = plan.reported.words([plan.listed[n] for n in numbers]), plan.reported.comparer()
    changed = changed_words(plan.changes)
    scripts, summaries, whole = {}, {}, gathered.complete(numbers.tolist(), words, comparer)
    for place, members in groups(numbers // pages.WORDS_PER_SCRIPT):
        script, completed = plan.scripts[place], []
        for member in members:
            word, ambiguity = next(whole)
            if plan.changes and plan.time and word.name in changed:
                number = int(numbers[member])
                found = changed[word.name].model_copy(update=dict(gathered.evidence[number]))
                word = replace(
                    word, change=ShownChange.of(found, plan.changes, gathered.trends[number], plan.time)
                )
            summaries[word.name] = WordSummary(word.count, ambiguity)
            completed.append(word)
        content, n_lines = pages.words_script(script, completed), sum(len(word.lines) for word in completed)
        scripts[script] = out.write_bytes(pages.script_name(script), content, rows=n_lines)
    return scripts, summaries
