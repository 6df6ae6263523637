"""Which scripts of a report are out of date, so that an edit of one word does not renew all the others."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pyarrow as pa

from wsd_spark.report import pages
from wsd_spark.senses.stored import LESSONS, taught_words
from wsd_spark.senses.stored_curation import CURATION, Curation
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.report_page import REPORT
from wsd_spark.store.store import Snapshot

SUMMARIES = "summaries"

_FOLLOWING_EDITS = (REPORT, CURATION, LESSONS, "taught", "sketch", "examples", "trends", "volumes")


class WordSummary(NamedTuple):
    """What the start page needs to know of a word's page."""

    occurrences: int
    ambiguity: float


def script_digests(
    store: Snapshot, words: Sequence[str], n_lines: Sequence[int], unit: str | None, changed: Collection[str]
) -> list[str]:
    """For each script, a digest of all that it is made from. ``n_lines`` are drawn of each word's senses.

    Charts go by ``unit``, and the pages of the ``changed`` words open with their change.
    """
    results, curation = store.manifest.results, Curation.of(store)
    shared = sorted(
        (name, result.fingerprint)
        for name, result in results.items()
        if result.recipe.stage not in _FOLLOWING_EDITS
    )
    edits: dict[str, list[object]] = defaultdict(list)
    for (word, sense), effect in [*sorted(curation.names.items()), *sorted(curation.moves.items())]:
        edits[word].append((sense, effect))
    for word, digest in taught_words(results[LESSONS]).items() if LESSONS in results else ():
        edits[word].append(digest)
    common = _digest([pages.edition(), shared, unit, "sketch" in results])
    each = [
        (word, int(size), edits.get(word), word in changed) for word, size in zip(words, n_lines, strict=True)
    ]
    starts = range(0, len(each), pages.WORDS_PER_SCRIPT)
    return [_digest([common, start, each[start : start + pages.WORDS_PER_SCRIPT]]) for start in starts]


def reusable_scripts(
    folder: Folder, earlier: Result | None, digests: Sequence[str]
) -> tuple[dict[int, DataFile], dict[str, WordSummary]]:
    """The earlier report's scripts that are current and whole, by number, and what it knew of its words."""
    if not earlier or SUMMARIES not in earlier.tables or folder.fault(earlier.tables[SUMMARIES][0]):
        return {}, {}
    by_digest = {file.source: file for file in earlier.tables["scripts"]}
    scripts = {
        number: file
        for number, digest in enumerate(digests)
        if (file := by_digest.get(digest)) and not folder.fault(file)
    }
    rows = folder.read_table(earlier.tables[SUMMARIES][0]).to_pylist()
    return scripts, {row.pop("word"): WordSummary(**row) for row in rows}


def write_summaries(out: Folder, summaries: dict[str, WordSummary]) -> DataFile:
    schema = pa.schema({"word": pa.string(), "occurrences": pa.int64(), "ambiguity": pa.float64()})
    rows = [{"word": word, **summary._asdict()} for word, summary in summaries.items()]
    return out.write_table(part_name(0), pa.Table.from_pylist(rows, schema))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]
