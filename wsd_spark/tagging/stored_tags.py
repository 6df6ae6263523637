"""The tags of each file of documents, and how they are written so that one word's are quick to read.

A part's tags lie in layers, so that a change to one word writes only that word's rows: the file that `tag`
wrote, a file for the words that were added since, and one that replaces the rows of taught words.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.senses.stored import tags_of, taught_of, taught_words
from wsd_spark.senses.tags import TAGS
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot

ADDED_TAGS = "added_tags"

_FORMAT = {
    "use_dictionary": ["word", "sense"],
    "column_encoding": dict.fromkeys(["start", "end"], "DELTA_BINARY_PACKED"),
    "write_statistics": ["word"],
}
_ROW_GROUP = 1 << 15


@dataclass(frozen=True)
class Layers:
    """One part's rows of a table that has the column word."""

    computed: tuple[DataFile, ...]
    taught: DataFile | None = None
    taught_words: frozenset[str] = frozenset()

    @property
    def files(self) -> list[DataFile]:
        return [*self.computed, *filter(None, [self.taught])]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def untaught(self) -> "Layers":
        return Layers(self.computed)

    def read(self, folder: Folder, words: Collection[str] | None = None) -> pa.Table:
        """All the rows, or those of ``words``, before merges and hiding are applied."""
        rows = pa.concat_tables(_rows(folder, file, words) for file in self.computed)
        return self.overlaid(folder, rows, words)

    def overlaid(self, folder: Folder, rows: pa.Table, words: Collection[str] | None) -> pa.Table:
        """Computed rows about ``words``, with the taught ones in their place."""
        if not self.taught:
            return rows
        others = rows.filter(~pc.field("word").isin(pa.array(self.taught_words, pa.string())))
        return pa.concat_tables([others, _rows(folder, self.taught, words)])


def _rows(folder: Folder, file: DataFile, words: Collection[str] | None) -> pa.Table:
    return folder.read_table(file) if words is None else folder.select(file, "word", words)


class TaggedPart(NamedTuple):
    documents: DataFile
    tags: Layers


def tagged_parts(store: Snapshot, text: str) -> list[TaggedPart]:
    """The parts of one of `Snapshot.texts`. Raises InputError if it has not been tagged."""
    tables = store.result(tags_of(text)).tables
    added = by_source(tables.get(ADDED_TAGS, []))
    taught, words = taught_layer(store, text, "tags")
    return [
        TaggedPart(
            documents,
            Layers(tuple(filter(None, [tags, added.get(documents.path)])), taught.get(documents.path), words),
        )
        for documents, tags in zip(store.result(text).tables["documents"], tables["tags"], strict=True)
    ]


def taught_layer(store: Snapshot, text: str, table: str) -> tuple[dict[str, DataFile], frozenset[str]]:
    """The taught words' files of "tags" or "tallies", by the path of their documents, and those words."""
    result = store.manifest.results.get(taught_of(text))
    return (by_source(result.tables[table]), frozenset(taught_words(result))) if result else ({}, frozenset())


def by_source(files: Iterable[DataFile]) -> dict[str, DataFile]:
    """By the path of the file that each was computed from."""
    return {file.source: file for file in files}


def tagged_documents(
    folder: Folder, documents: DataFile, tags: pa.Table, columns: Sequence[str]
) -> tuple[pa.Table, np.ndarray]:
    """Only those of a file's documents that ``tags`` lie in, and each tag's row among them."""
    keys = folder.peek(documents, ["doc_key"])["doc_key"]
    rows, numbers = np.unique(pc.index_in(tags["doc_key"], keys).to_numpy(), return_inverse=True)
    return folder.take_rows(documents, rows, columns), numbers


def write_tags(folder: Folder, name: str, tags: pa.Table) -> DataFile:
    """Sorted by word, so that a reader can pass over most row groups."""
    words = tags["word"].combine_chunks().dictionary_encode()
    ranks = np.argsort(pc.sort_indices(words.dictionary).to_numpy())
    narrow = ranks.astype(np.min_scalar_type(len(ranks)))  # up to 16 bits NumPy sorts by radix
    order = np.argsort(narrow[words.indices.to_numpy()], kind="stable")
    return folder.write_table(name, tags.take(order).cast(TAGS), row_group_size=_ROW_GROUP, **_FORMAT)
