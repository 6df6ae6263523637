"""Reads the sketch and the examples, with the user's curation.

The result `ALL_WORDS` has the words that were targets when it was first made, as the method tagged them.
`CHANGED_WORDS` has those that were added or taught since, so that such a change leaves the large one alone.
Sums are kept unpruned, since senses may be merged. A store that has neither is surveyed on request.
"""

from collections.abc import Collection, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.settings.counting import CountSettings
from wsd_spark.sketches.examples import EXAMPLES
from wsd_spark.sketches.sums import SCORED, SKETCH, SUMS, add_up, scored
from wsd_spark.store.manifest import Result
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
    if reason := why_no_sketch(store):
        raise InputError(reason)
    senses, curation = StoredSenses.open(store), Curation.of(store)
    counts = store.result(f"counts/{senses.count_set}")
    vocabulary = store.folder.read_table(store.manifest.source(counts, "tokens").tables["vocabulary"][0])
    targets = sorted(words or set(senses.table(["word"])["word"].to_pylist()))
    lemmas = _lemmas(store)

    def as_shown(rows: pa.Table) -> pa.Table:
        if by_sense:
            return curation.renumbered(rows).filter(pc.field("sense").is_valid())
        return rows.set_column(1, "sense", pc.subtract(rows["sense"], rows["sense"]))

    yield SCORED.empty_table()
    for start in range(0, len(targets), _WORDS_AT_A_TIME):
        sums = add_up(map(as_shown, _sums(store, targets[start : start + _WORDS_AT_A_TIME])))
        yield scored(sums, vocabulary, lemmas, min_count=counts.settings(CountSettings).min_count)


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


def _sums(store: Snapshot, words: list[str]) -> Iterator[pa.Table]:
    if not has_sketch(store):
        from wsd_spark.sketches.stored_survey import StoredSurvey, surveyed_parts  # slow to import

        survey = StoredSurvey.of(store)
        yield from (survey.read(part, words)[0].cast(SUMS) for part in surveyed_parts(store))
        return
    changed = store.manifest.results.get(CHANGED_WORDS)
    own = sketched_words(store, changed).keys() & words if changed else set()
    for name, wanted in (ALL_WORDS, {*words} - own), (CHANGED_WORDS, own):
        if wanted:
            yield from (
                store.folder.select(file, "word", wanted) for file in store.result(name).tables["sums"]
            )


def _lemmas(store: Snapshot) -> pa.Table | None:
    if "annotations" not in store.manifest.results:
        return None
    if has_sketch(store):
        return store.folder.read_table(store.result(ALL_WORDS).tables["lemmas"][0])
    from wsd_spark.sketches.stored_survey import count_lemmas

    return count_lemmas(store.folder, store.result("annotations").tables["annotations"])
