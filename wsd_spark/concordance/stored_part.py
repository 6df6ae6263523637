"""What a task does with one part of the text: find a query's matches, choose among them, and make lines."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import hash_ranks
from wsd_spark.concordance.stored_query import Query
from wsd_spark.index.matching import Slot, find_phrase, is_near, side_keys, spelling
from wsd_spark.index.stored import PartReader, TextPart
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.senses.tags import TAGS
from wsd_spark.store.manifest import DataFile
from wsd_spark.tables.reading import with_surroundings
from wsd_spark.tagging.stored_tags import TaggedPart

_PLACE = ["doc_key", "start", "end"]


class SearchedPart(NamedTuple):
    number: int
    text: TextPart
    tagged: TaggedPart | None
    annotations: DataFile | None


class PartMatches(NamedTuple):
    """``counts`` has the matches that each step left. ``chosen`` has runs of tokens, with keys to sort by."""

    n_words: int
    counts: dict[str, int]
    chosen: pa.Table


@dataclass(frozen=True)
class Search:
    """A query with its filters, and which of its matches are wanted."""

    query: Query
    targets: list[str]  # whose tags may lie on a match
    curation: Curation
    documents: pc.Expression | None = None  # over their date and source
    near: Slot | None = None
    within: int = 0
    senses: pc.Expression | None = None  # over the word and sense of tags
    seed: int | None = None  # with one, matches are chosen at random
    sort: str | None = None
    most: int | None = None

    def matches(self, part: SearchedPart) -> PartMatches:
        reader = PartReader(part.text)
        (ids, words), (firsts, lasts) = reader.stream, self._find(part, reader)
        counts, n_words = {"query": len(firsts)}, reader.n_words
        kept = np.arange(len(firsts))
        if self.documents is not None:
            about = reader.columns(["date", "source"])
            is_chosen = _flags(about, self.documents)
            n_words = int(reader.sizes[is_chosen].sum()) if is_chosen.any() else 0
            kept = kept[is_chosen[reader.rows_of(firsts)]] if n_words else kept[:0]
            counts["documents"] = len(kept)
        if self.near:
            kept = kept[is_near(ids, self.near.admits(words), firsts[kept], lasts[kept], self.within)]
            counts["near"] = len(kept)
        if self.senses is not None:
            kept = kept[_flags(self._tags(part, reader, firsts[kept], lasts[kept]), self.senses)]
            counts["senses"] = len(kept)
        return PartMatches(n_words, counts, self._choose(part, reader, firsts[kept], lasts[kept]))

    def lines(self, work: tuple[SearchedPart, pa.Table]) -> pa.Table:
        """The rows of the table `concordance` for some of a part's chosen matches, in their order."""
        part, chosen = work
        tags = self._tags(
            part, PartReader(part.text), *(chosen[name].to_numpy() for name in ("first", "last"))
        )
        return self.curation.named(with_surroundings(part.text.folder, part.text.documents, tags))

    def all_lines(self, part: SearchedPart) -> pa.Table:
        return self.lines((part, self.matches(part).chosen))

    def _find(self, part: SearchedPart, reader: PartReader) -> tuple[np.ndarray, np.ndarray]:
        if not self.query.lemma:
            firsts = find_phrase(*reader.stream, self.query.slots)
            return firsts, firsts + len(self.query.slots) - 1
        if not part.annotations:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        from wsd_spark.annotation.stored import read_annotations
        from wsd_spark.senses.lemmas import LemmaMatcher

        annotations = read_annotations(part.text.folder, part.annotations)
        _, firsts, stops = LemmaMatcher([self.query.lemma]).find(reader.tokenised, annotations)
        return firsts, stops - 1

    def _choose(
        self, part: SearchedPart, reader: PartReader, firsts: np.ndarray, lasts: np.ndarray
    ) -> pa.Table:
        """The first ``most`` matches of the part, by rank in a sample and otherwise by key."""
        ranks, keys = np.zeros(len(firsts)), pa.repeat("", len(firsts))
        if self.seed is not None and len(firsts):
            rows = reader.rows_of(firsts)
            documents = reader.columns(["doc_key"])["doc_key"].to_numpy()[rows]
            places = np.column_stack([documents >> 32, documents, firsts - reader.bounds[rows]])
            ranks = hash_ranks(places.astype(np.int32), self.seed)
            drawn = np.sort(np.argsort(ranks)[: self.most])
            firsts, lasts, ranks = firsts[drawn], lasts[drawn], ranks[drawn]
        chosen = np.arange(len(firsts))[: self.most]
        if self.sort in ("left", "right"):
            edges, side = (firsts, -1) if self.sort == "left" else (lasts, 1)
            chosen, keys = side_keys(*reader.stream, edges, side, self.most)
        elif self.sort == "date" and len(firsts):
            dates = reader.columns(["date"])["date"].cast(pa.string()).fill_null("none")
            dates = dates.take(reader.rows_of(firsts))
            chosen = pc.sort_indices(dates).to_numpy()[: self.most]
            keys = dates.take(chosen)
        columns = {"first": firsts[chosen], "last": lasts[chosen], "rank": ranks[chosen]}
        return pa.table(columns | {"key": keys[: len(chosen)], "part": np.full(len(chosen), part.number)})

    def _tags(
        self, part: SearchedPart, reader: PartReader, firsts: np.ndarray, lasts: np.ndarray
    ) -> pa.Table:
        """A row of `TAGS` for each match. One that has no tag has its own words as its word."""
        if not len(firsts):
            return TAGS.empty_table()
        rows, starts, ends = reader.locate(firsts, lasts)
        keys = reader.columns(["doc_key"])["doc_key"].take(rows)
        places = pa.table([keys, starts, ends], schema=pa.schema(map(TAGS.field, _PLACE)))
        tags = part.tagged.tags.read(part.text.folder, self.targets) if part.tagged and self.targets else None
        found = _tags_at(places, self.curation.renumbered(tags or TAGS.empty_table()), self.query.name)
        own = self.query.lemma or spelling(*reader.stream, firsts, len(self.query.slots))
        return pa.table(
            [*places.columns, pc.coalesce(found["word"], own), found["sense"], found["confidence"]],
            schema=TAGS,
        )


def _tags_at(places: pa.Table, tags: pa.Table, preferred: str | None) -> pa.Table:
    """For each place the tag that covers just it, or nulls. Of two, that of the ``preferred`` word wins."""
    numbered = places.append_column("number", [np.arange(len(places))])
    pairs = numbered.join(tags, _PLACE, join_type="inner", use_threads=False)
    pairs = pairs.append_column("is_other", pc.not_equal(pairs["word"], preferred or ""))
    pairs = pairs.sort_by([("is_other", "ascending"), ("word", "ascending")])
    return pairs.take(pc.index_in(numbered["number"], pairs["number"]))


def _flags(rows: pa.Table, test: pc.Expression) -> np.ndarray:
    flags = np.zeros(len(rows), bool)
    flags[rows.append_column("row", [np.arange(len(rows))]).filter(test)["row"].to_numpy()] = True
    return flags
