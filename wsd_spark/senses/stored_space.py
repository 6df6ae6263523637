"""Where a word space lies in a store. It names all its own files, so it outlives updates of the counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from wsd_spark.counts.stored import Vocabulary, tokenizer_for
from wsd_spark.errors import InputError
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.settings.base import Settings
from wsd_spark.settings.counting import DEFAULT_SET, TokenSettings
from wsd_spark.settings.induction import ADJACENT_SET, is_frames
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.vectors.stored import CountedText, VectorOrigin, read_vectors, read_words

_VECTORS = ("topic", "first", "second")

_last_space: dict[tuple[str, ...], WordSpace] = {}


class _KeptSpace(Settings):
    space: dict[str, Any]


@dataclass(frozen=True)
class StoredSpace:
    """Small to send to a task, which loads it. A result keeps it by ``tables`` and, as "space", ``text``."""

    folder: Folder
    tables: dict[str, list[DataFile]]
    text: Mapping[str, Any]  # how its text became words, and how many there were

    @classmethod
    def open(cls, store: Snapshot, name: str = DEFAULT_SET, frames_set: str | None = None) -> "StoredSpace":
        """The space whose topic vectors come from the count set ``name``."""
        topic, results = store.result(f"vectors/{name}"), store.manifest.results
        origin, own = topic.settings(VectorOrigin), f"vectors/{frames_set or frames_for(store, name)}"
        for other in [own, *(other for other in results if is_frames(other.removeprefix("vectors/")))]:
            if (frames := results.get(other)) and frames.settings(VectorOrigin).tokens == origin.tokens:
                files = topic.tables["vectors"], frames.tables["vectors"], frames.tables["second_vectors"]
                tables = {"words": topic.tables["words"], **dict(zip(_VECTORS, files, strict=True))}
                return cls(store.folder, tables, origin.text)
        raise InputError(
            f"the default method needs the set {ADJACENT_SET!r} with the tokens of {name!r}; "
            f"`wsd-spark induce --set {name}` adds it"
        )

    @classmethod
    def kept_by(cls, senses: StoredSenses) -> "StoredSpace":
        return cls.kept_in(senses.folder, senses.result)

    @classmethod
    def kept_in(cls, folder: Folder, result: Result) -> "StoredSpace":
        tables = {table: result.tables[table] for table in ("words", *_VECTORS)}
        return cls(folder, tables, result.settings(_KeptSpace).space)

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
        vocabulary, text = self.vocabulary, CountedText.from_stored(self.text)
        stop = text.stop_list.mask(vocabulary.words, keep_case=text.keep_case)
        vectors = {table: read_vectors(self.folder, self.tables[table]) for table in _VECTORS}
        return WordSpace.build(vocabulary.words, vocabulary.counts, text.n_tokens, stop, vectors)


def frames_for(store: Snapshot, name: str) -> str:
    """The count set of adjacent words that goes with the set ``name``.

    Each set has its own, so that work on one never drops the senses of another. In the first release all sets
    shared one, which stays with the senses that came from it.
    """
    senses = StoredSenses.find(store)
    sources = [source.removeprefix("vectors/") for source in senses.result.recipe.sources] if senses else []
    in_use = next(filter(is_frames, sources), None)
    if senses and in_use and senses.count_set == name:
        return in_use
    return ADJACENT_SET if name == DEFAULT_SET and in_use != ADJACENT_SET else f"{ADJACENT_SET}:{name}"
