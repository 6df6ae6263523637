"""The tags of each file of documents, and how they are written so that one word's are quick to read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.senses.stored import tags_of
from wsd_spark.senses.tags import TAGS
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot

_FORMAT = {"use_dictionary": ["doc_key", "word", "sense"], "write_statistics": ["word"]}
_ROW_GROUP = 1 << 15


@dataclass(frozen=True)
class TaggedPart:
    """A file of documents, and its tags."""

    documents: DataFile
    tags: DataFile

    def read(
        self, folder: Folder, words: Collection[str] | None = None, columns: Sequence[str] | None = None
    ) -> pa.Table:
        """All the tags, or those of ``words``, before merges and hidden senses are applied."""
        return read_words(folder, self.tags, words, columns)


def tagged_parts(store: Snapshot, text: str) -> list[TaggedPart]:
    """The parts of one of `Snapshot.texts`. Raises InputError if it has not been tagged."""
    tags, documents = store.result(tags_of(text)).tables["tags"], store.result(text).tables["documents"]
    return [TaggedPart(*files) for files in zip(documents, tags, strict=True)]


def read_words(
    folder: Folder, file: DataFile, words: Collection[str] | None, columns: Sequence[str] | None = None
) -> pa.Table:
    """The rows of a file that are about ``words``, or all of them."""
    return folder.read_table(file, columns) if words is None else folder.select(file, "word", words, columns)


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
