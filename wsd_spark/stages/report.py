"""Report: one shuffle brings each word's lines and collocations to the task that writes its page.

The driver holds the table of senses. A task holds its words' lines, and the word vectors if there are any.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wsd_spark.arrays import groups, run_bounds
from wsd_spark.report import pages
from wsd_spark.report.context_map import most_ambiguous, with_lines
from wsd_spark.report.drawing import SenseDraw
from wsd_spark.report.word import N_COLLOCATIONS
from wsd_spark.stages import report_rows
from wsd_spark.stages.engine import Engine
from wsd_spark.stages.job import Job, Site
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.store.report_page import REPORT, REPORT_PAGE, reported_state
from wsd_spark.store.report_start import Holdings, describe_store
from wsd_spark.store.report_words import ReportedStore

_TASK_BYTES = 64 << 20  # of compressed files
_TASK_FILES = 200
_BYTES_PER_LINE = 2000  # of a task's memory, for all its copies of a line

_Picker = Callable[[], Iterator[pa.Table]]


@dataclass(frozen=True)
class _Plan:
    """Script i holds the i-th few of ``listed``, and shard i % ``n_shards`` writes it.

    One more shard adds up the documents.
    """

    reported: ReportedStore
    listed: list[pages.Listed]
    draw: SenseDraw | None
    n_shards: int


class _Written(NamedTuple):
    scripts: list[DataFile]
    ambiguities: dict[str, float]


def report(job: Job) -> Result:
    """Report on whatever the store has so far. Publishing makes the result's page report.html."""
    settings = {"state": reported_state(job.store.manifest), "edition": pages.edition()}
    return job.stage(REPORT, partial(_report, ReportedStore.of(job.store)), settings=settings)


def _report(reported: ReportedStore, site: Site) -> Output:
    engine, listed = site.engine, reported.listed()
    names = pa.array([word.name for word in listed], pa.string())
    draw = reported.draw(names)
    most_lines = draw.size * sum(word.n_senses for word in listed) if draw else 0
    n_scripts = math.ceil(len(listed) / pages.WORDS_PER_SCRIPT)
    n_shards = min(engine.task_count(most_lines, engine.memory / _BYTES_PER_LINE), n_scripts)
    plan = _Plan(reported, listed, draw, n_shards)

    pickers = list(_pickers(plan, names, engine))
    receive = partial(_receive, plan, site.out / "scripts")
    *shards, holdings = engine.shuffle("report", partial(_send, plan), pickers, receive, n_shards + 1)
    scripts = [script for shard in shards for script in shard.scripts]
    ambiguity = {name: score for shard in shards for name, score in shard.ambiguities.items()}
    ambiguous = [listed[i] for i in most_ambiguous([ambiguity.get(word.name, 0) for word in listed])]

    start = describe_store(reported, listed, ambiguous, holdings)
    page = pages.start_page(start, folder=(site.out / "scripts").path)
    if draw:
        scripts.append((site.out / "scripts").write_bytes(pages.PLOTTING_SCRIPT, pages.plotting_script()))
    return Output(
        tables={"page": [(site.out / "page").write_bytes(REPORT_PAGE, page)], "scripts": scripts},
        counters={"words": len(listed), "lines": sum(script.rows for script in scripts)},
    )


def _pickers(plan: _Plan, names: pa.Array, engine: Engine) -> Iterator[_Picker]:
    store, counts = plan.reported.store, plan.reported.counts
    documents = store.result("corpus").tables["documents"]
    sizes = [file.size for file in documents]
    if plan.draw:
        parts = list(zip(store.result("tags").tables["tags"], documents, strict=True))
        for batch in engine.share_out(parts, sizes, _TASK_BYTES):
            yield partial(report_rows.draw_lines, store, plan.draw, batch)
    if counts and plan.listed:
        pairs = counts.result.tables["pairs"]
        for files in engine.share_out(pairs, [file.size for file in pairs], _TASK_BYTES):
            yield partial(report_rows.find_collocations, store, names, counts.settings.ordered, files)
    for files in engine.share_out(documents, [0] * len(documents), _TASK_FILES):
        yield partial(report_rows.count_documents, store, files)


def _send(plan: _Plan, pick: _Picker) -> Iterator[tuple[int, bytes]]:
    for rows in pick():
        if "word" in rows.column_names:
            shards = rows["word"].to_numpy() // pages.WORDS_PER_SCRIPT % plan.n_shards
        else:
            shards = np.full(len(rows), plan.n_shards)
        for shard, members in groups(shards):
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, rows.schema) as writer:
                writer.write(rows.take(members))
            yield shard, sink.getvalue().to_pybytes()


def _receive(plan: _Plan, out: Folder, shard: int, blocks: Iterator[bytes]) -> Any:
    tables = [pa.ipc.open_stream(block).read_all() for block in blocks]
    lines, collocations, documents = (
        pa.concat_tables([schema.empty_table(), *(rows for rows in tables if rows.schema == schema)])
        for schema in (report_rows.DRAWN_LINES, report_rows.COLLOCATIONS, report_rows.HOLDINGS)
    )
    if shard == plan.n_shards:
        return Holdings.of(documents)
    lines = plan.draw.drawn(lines) if plan.draw else lines
    collocations = collocations.sort_by([("word", "ascending"), ("g2", "descending"), ("words", "ascending")])
    return _write_scripts(plan, out, shard, _by_word(lines), _by_word(collocations))


def _by_word(rows: pa.Table) -> dict[int, pa.Table]:
    """Of rows that are sorted by word."""
    words = rows["word"].to_numpy()
    return {int(words[start]): rows[start:end] for start, end in pairwise(run_bounds(words).tolist())}


def _write_scripts(
    plan: _Plan, out: Folder, shard: int, lines: dict[int, pa.Table], collocations: dict[int, pa.Table]
) -> _Written:
    numbers = [n for n in range(len(plan.listed)) if n // pages.WORDS_PER_SCRIPT % plan.n_shards == shard]
    words = plan.reported.words([plan.listed[number] for number in numbers])
    charts = plan.reported.shares_charts([word.name for word in words])
    comparer = plan.reported.comparer() if lines else None
    written = _Written([], {})
    for script, members in groupby(
        zip(numbers, words, strict=True), lambda pair: pair[0] // pages.WORDS_PER_SCRIPT
    ):
        finished = []
        for number, word in members:
            if comparer and number in lines:
                word, written.ambiguities[word.name] = with_lines(word, lines[number], comparer)
            strongest = collocations[number][:N_COLLOCATIONS].to_pylist() if number in collocations else []
            shares = {"shares": charts[word.name]} if word.name in charts else {}
            finished.append(replace(word, collocations=strongest, charts=shares))
        content, n_lines = pages.words_script(script, finished), sum(len(word.lines) for word in finished)
        written.scripts.append(out.write_bytes(pages.script_name(script), content, rows=n_lines))
    return written
