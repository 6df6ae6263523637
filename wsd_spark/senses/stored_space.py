"""Where a word space lies in a store. It names all its own files, so it outlives updates of the counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from wsd_spark.counts.stored import Vocabulary, stored_stop_words, tokenizer_for
from wsd_spark.errors import InputError
from wsd_spark.senses.space import WordSpace
from wsd_spark.settings.counting import DEFAULT_SET, TokenSettings
from wsd_spark.settings.induction import ADJACENT_SET
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.vectors.stored import read_vectors, read_words

_VECTORS = ("topic", "first", "second")

_last_space: dict[tuple[str, ...], WordSpace] = {}


@dataclass(frozen=True)
class StoredSpace:
    """Small to send to a task, which loads it. A result keeps it by ``tables`` and, as "space", ``text``."""

    folder: Folder
    tables: Mapping[str, list[DataFile]]
    text: Mapping[str, Any]  # how its text became words, and how many there were

    @classmethod
    def open(cls, store: Snapshot, name: str = DEFAULT_SET) -> "StoredSpace":
        """The space whose topic vectors come from the count set ``name``."""
        topic, frames = store.result(f"vectors/{name}"), store.manifest.results.get(f"vectors/{ADJACENT_SET}")
        if frames is None or frames.recipe.settings["tokens"] != topic.recipe.settings["tokens"]:
            raise InputError(
                f"the default method needs the set {ADJACENT_SET!r} with the tokens of {name!r}; "
                f"`wsd-spark induce --set {name}` adds it"
            )
        files = topic.tables["vectors"], frames.tables["vectors"], frames.tables["second_vectors"]
        tables = {"words": topic.tables["words"], **dict(zip(_VECTORS, files, strict=True))}
        return cls(store.folder, tables, topic.recipe.settings["text"])

    @classmethod
    def kept_by(cls, folder: Folder, result: Result) -> "StoredSpace":
        tables = {table: result.tables[table] for table in ("words", *_VECTORS)}
        return cls(folder, tables, result.recipe.settings["space"])

    @property
    def tokenizer(self) -> Tokenizer:
        return tokenizer_for(TokenSettings.from_stored(self.text))

    @property
    def vocabulary(self) -> Vocabulary:
        """The words that have vectors."""
        return read_words(self.folder, self.tables["words"])

    @property
    def words(self) -> pa.Array:
        return self.vocabulary.words

    def load(self) -> WordSpace:
        """A worker keeps the space that it loaded last, for its next task."""
        key = self.folder.root, *(self.tables[table][0].path for table in _VECTORS)
        if key not in _last_space:
            _last_space.clear()
            _last_space[key] = self._read()
        return _last_space[key]

    def _read(self) -> WordSpace:
        vocabulary = self.vocabulary
        stop = stored_stop_words(self.text).mask(vocabulary.words, keep_case=self.text["keep_case"])
        vectors = {table: read_vectors(self.folder, self.tables[table]) for table in _VECTORS}
        return WordSpace.build(vocabulary.words, vocabulary.counts, self.text["n_tokens"], stop, vectors)
