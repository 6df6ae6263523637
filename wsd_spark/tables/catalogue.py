"""The tables that users read: which results hold each, and how curation changes its rows.

A table's columns are declared beside the stage that writes it.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import pyarrow as pa

from wsd_spark.senses.stored import counted_senses, tagged_texts, tags_of
from wsd_spark.senses.stored_curation import CURATION, Curation
from wsd_spark.sketches.stored import CHOSEN_EXAMPLES, curate_examples, is_current, read_sketch
from wsd_spark.store.manifest import Result
from wsd_spark.store.store import Snapshot

ENTRIES = "entries"  # no table, but `export` offers it

_Holders = Callable[[Snapshot, str], list[Result]]


@dataclass(frozen=True)
class Table:
    """``holders`` gives the results that have its files, from a store and the name of a count set.

    A table without files has ``derive``, which also takes some words.
    """

    holders: _Holders = lambda *_: []
    curate: Callable[[Curation, pa.Table], pa.Table] | None = None
    lacking: str = "the store has no files of {table}; `wsd-spark export` makes that table"
    derive: Callable[[Snapshot, str, Collection[str]], Iterator[pa.Table]] | None = None


def _result(name: str) -> _Holders:
    return lambda store, count_set: [store.result(name.format(set=count_set))]


def _texts(store: Snapshot, _: str) -> list[Result]:
    return [store.result(text) for text in store.texts or ["corpus"]]


def counted_set(store: Snapshot, count_set: str) -> Result:
    """Its pairs, or else its trigrams."""
    results, pairs = store.manifest.results, f"counts/{count_set}"
    return results.get(pairs) or results.get(f"ngrams/{count_set}") or store.result(pairs)


def _tokens(store: Snapshot, count_set: str) -> list[Result]:
    return [store.manifest.source(counted_set(store, count_set), "tokens")]


def _trigrams(store: Snapshot, count_set: str) -> list[Result]:
    return list(filter(None, [store.manifest.results.get(f"ngrams/{count_set}")]))


def _phrases(store: Snapshot, count_set: str, words: Collection[str]) -> Iterator[pa.Table]:
    from wsd_spark.engine.in_process import InProcessEngine
    from wsd_spark.phrases.stage import find_phrases  # slow to import

    yield find_phrases(InProcessEngine(), store, count_set, words)


def _annotations(store: Snapshot, _: str) -> list[Result]:
    names = [name for name in store.manifest.results if name.partition("/")[0] == "annotations"]
    return [store.result(name) for name in names or ["annotations"]]


def _counted_senses(store: Snapshot, _: str) -> list[Result]:
    counted, chosen = counted_senses(store), store.manifest.results.get(CHOSEN_EXAMPLES)
    return [chosen if chosen and counted.fingerprint in chosen.recipe.sources.values() else counted]


def _examples(store: Snapshot, _: str) -> list[Result]:
    return [store.result(CHOSEN_EXAMPLES)] if is_current(store, CHOSEN_EXAMPLES) else []


def _tags(store: Snapshot, _: str) -> list[Result]:
    return [store.result(tags_of(text)) for text in tagged_texts(store) or ["corpus"]]


def _edits(store: Snapshot, _: str) -> list[Result]:
    return [store.result(CURATION)] if CURATION in store.manifest.results else []


def _curate_trends(curation: Curation, rows: pa.Table) -> pa.Table:
    from wsd_spark.trends.shares import merge_rows  # slow to import

    return merge_rows(curation.renumbered(rows)) if curation.moves else rows


TABLES = {
    "documents": Table(_texts),
    "vocabulary": Table(_tokens),
    "pairs": Table(_result("counts/{set}")),
    "ngrams": Table(
        _trigrams,
        lacking="the set has no trigrams; `wsd-spark count --out STORE --ngram 3 --set NAME` counts them",
    ),
    "phrases": Table(derive=_phrases),
    "vectors": Table(_result("vectors/{set}")),
    "senses": Table(_counted_senses, Curation.senses),
    "tags": Table(_tags, Curation.renumbered),
    "concordance": Table(_tags),
    "sketch": Table(derive=lambda store, _, words: read_sketch(store, words)),
    "examples": Table(
        _examples, curate_examples, lacking="the store has no examples yet; `wsd-spark tag` chooses them"
    ),
    "trends": Table(_result("trends"), _curate_trends),
    "sense_history": Table(
        _result("senses"), lacking="the senses have no history yet; `wsd-spark update --refresh` begins one"
    ),
    "annotations": Table(_annotations),
    "singular_values": Table(_result("vectors/{set}")),
    "dimensions": Table(
        _result("senses"), lacking="only PCNMA has latent dimensions; use `wsd-spark induce --preset pcnma`"
    ),
    "files": Table(_texts),
    "resent": Table(_texts),
    "skipped": Table(_texts),
    CURATION: Table(_edits),
}
