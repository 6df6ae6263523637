"""Reads the sketch and the examples, with the user's curation.

The result `ALL_WORDS` has the words that were targets when it was first made, as the method tagged them.
`CHANGED_WORDS` has those that were added or taught since, so that such a change leaves the large one alone.
CollocateSums are kept unpruned, since senses may be merged. A store that has neither is surveyed on request.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.engine.blocks import shards_of_words
from wsd_spark.errors import InputError
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.settings.counting import CountSettings
from wsd_spark.sketches.schemas import EXAMPLES
from wsd_spark.sketches.scores import SCORED, SKETCH, Scoring, scored
from wsd_spark.sketches.shown import first_collocates
from wsd_spark.sketches.sums import CollocateSums, add_up
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Snapshot

ALL_WORDS, CHANGED_WORDS, CHOSEN_EXAMPLES = "sketch", "sketch/changed", "examples"

_WORDS_AT_A_TIME = 250


def why_no_sketch(store: Snapshot) -> str | None:
    """None if the store has what a sketch is made from."""
    senses, results = StoredSenses.find(store), store.manifest.results
    if not senses or "tags" not in results:
        return "a sketch needs a tagged corpus; `wsd-spark run`, or `induce` and then `tag`, makes one"
    if f"counts/{senses.count_set}" not in results:
        return "a sketch needs the frequencies of words; `wsd-spark count` makes them"
    return None


def is_current(store: Snapshot, name: str) -> bool:
    """Whether the store has this result, and it was made from what the store has now."""
    results = store.manifest.results
    return name in results and all(
        source in results and results[source].fingerprint == fingerprint
        for source, fingerprint in results[name].recipe.sources.items()
    )


def sketched_words(store: Snapshot, result: Result) -> dict[str, str]:
    """Each with the digest of its lesson, if it has had one."""
    return dict(zip(*store.folder.read_table(result.tables["words"][0]).to_pydict().values(), strict=True))


def read_sketch(store: Snapshot, words: Collection[str] = ()) -> Iterator[pa.Table]:
    """The table `sketch`, or its rows about ``words``. A sense's strongest come first."""
    return (rows.select(SKETCH.names) for rows in read_scored(store, words))


def read_scored(store: Snapshot, words: Collection[str], *, by_sense: bool = True) -> Iterator[pa.Table]:
    """The same as rows of `SCORED`. Unless ``by_sense``, a word's senses are taken together as sense 0."""
    scoring = _scoring(store)
    yield SCORED.empty_table()
    yield from (scored(sums, scoring) for sums in _curated_sums(store, words, by_sense=by_sense))


def read_strongest(store: Snapshot, words: Collection[str], limit: int) -> pa.Table:
    """The `strongest` rows of ``words``, at most ``limit`` for each sense and relation."""
    curation, parts, unscored = Curation.of(store), [SCORED.empty_table()], set(words)
    if has_sketch(store):
        unscored &= {word for (word, _), into in curation.moves.items() if into is not None}
        [file] = store.result(CHOSEN_EXAMPLES).tables["strongest"]
        rows = curation.renumbered(store.folder.select(file, "word", {*words} - unscored))
        parts.append(rows.filter(pc.field("sense").is_valid()))
    if unscored:
        from wsd_spark.sketches.strongest import strongest  # slow to import

        scoring = _scoring(store)
        parts += [strongest(sums, scoring) for sums in _curated_sums(store, unscored)]
    return first_collocates(pa.concat_tables(parts), limit)


def read_sums(folder: Folder, collocates: DataFile, sums: DataFile, words: Collection[str]) -> CollocateSums:
    """Those of ``words`` in one shard."""
    found = CollocateSums.from_tables(folder.read_table(collocates), folder.select(sums, "word", words))
    return found.take(np.arange(len(found.cells)))


def read_examples(store: Snapshot, words: Collection[str] = ()) -> pa.Table:
    """The curated table `examples`, or its rows about ``words``; empty if none have been chosen."""
    if not is_current(store, CHOSEN_EXAMPLES):
        return EXAMPLES.empty_table()
    [file] = store.result(CHOSEN_EXAMPLES).tables["examples"]
    rows = store.folder.select(file, "word", words) if words else store.folder.read_table(file)
    return curate_examples(Curation.of(store), rows)


def curate_examples(curation: Curation, rows: pa.Table) -> pa.Table:
    """Merged senses take turns, so a rank may occur twice."""
    shown = curation.renumbered(rows).filter(pc.field("sense").is_valid())
    return shown.sort_by([(name, "ascending") for name in ("word", "sense", "rank")])


def has_sketch(store: Snapshot) -> bool:
    """Whether it is stored, so that reading it is quick."""
    return is_current(store, CHOSEN_EXAMPLES) and ("annotations" in store.manifest.results) == (
        "lemmas" in store.result(ALL_WORDS).tables
    )


def _scoring(store: Snapshot) -> Scoring:
    if reason := why_no_sketch(store):
        raise InputError(reason)
    counts = store.result(f"counts/{StoredSenses.open(store).count_set}")
    vocabulary = store.folder.read_table(store.manifest.source(counts, "tokens").tables["vocabulary"][0])
    return Scoring(vocabulary, _lemmas(store), counts.settings(CountSettings).min_count)


def _curated_sums(
    store: Snapshot, words: Collection[str], *, by_sense: bool = True
) -> Iterator[CollocateSums]:
    """Those of ``words``, or of all, for some words at a time."""
    curation = Curation.of(store)
    targets = sorted(words or set(StoredSenses.open(store).table(["word"])["word"].to_pylist()))

    def as_shown(sums: CollocateSums) -> CollocateSums:
        cells = sums.cells
        if not by_sense:
            return replace(
                sums, cells=cells.set_column(1, "sense", pc.subtract(cells["sense"], cells["sense"]))
            )
        cells = curation.renumbered(cells)
        return replace(sums, cells=cells).take(np.flatnonzero(cells["sense"].is_valid()))

    for start in range(0, len(targets), _WORDS_AT_A_TIME):
        yield add_up(map(as_shown, _sums(store, targets[start : start + _WORDS_AT_A_TIME])))


def _sums(store: Snapshot, words: list[str]) -> Iterator[CollocateSums]:
    if not has_sketch(store):
        from wsd_spark.sketches.stored_survey import StoredSurvey, surveyed_parts  # slow to import

        survey = StoredSurvey.of(store)
        yield from (sums for part in surveyed_parts(store) for sums in survey.read(part, words)[0])
        return
    changed = store.manifest.results.get(CHANGED_WORDS)
    own = sketched_words(store, changed).keys() & words if changed else set()
    for name, wanted in (ALL_WORDS, {*words} - own), (CHANGED_WORDS, own):
        if wanted:
            tables = store.result(name).tables
            for shard in np.unique(shards_of_words(pa.chunked_array([[*wanted]]), len(tables["sums"]))):
                yield read_sums(store.folder, tables["collocates"][shard], tables["sums"][shard], wanted)


def _lemmas(store: Snapshot) -> pa.Table | None:
    if "annotations" not in store.manifest.results:
        return None
    if has_sketch(store):
        return store.folder.read_table(store.result(ALL_WORDS).tables["lemmas"][0])
    from wsd_spark.sketches.stored_survey import count_lemmas

    return count_lemmas(store.folder, store.result("annotations").tables["annotations"])
