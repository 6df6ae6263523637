"""What a store has learnt: the word space, and the sense models that tag text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.senses.induction import Tagger, WordSpace
from wsd_spark.senses.targets import Matcher, Target
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.induction import ADJACENT_SET
from wsd_spark.store.counts import CountSet
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Store
from wsd_spark.store.vectors import read_vectors

_MODELS = pa.schema(
    {"word": pa.string(), "forms": pa.list_(pa.string()), "weights": pa.list_(pa.list_(pa.float32()))}
)

_last_space: dict[tuple[str, ...], WordSpace] = {}


@dataclass(frozen=True)
class StoredSpace:
    """Where a word space lies. It is small to send to a task, which loads it."""

    counts: CountSet
    topic: Result
    frames: Result

    @classmethod
    def open(cls, store: Store, name: str = DEFAULT_SET) -> "StoredSpace":
        """The space whose topic vectors come from the count set ``name``."""
        counts, topic = CountSet.open(store, name), store.result(f"vectors/{name}")
        frames = store.manifest.results.get(f"vectors/{ADJACENT_SET}")
        if frames is None or CountSet.open(store, ADJACENT_SET).tokens != counts.tokens:
            raise InputError(
                f"the default method needs the set {ADJACENT_SET!r} with the tokens of {name!r}; "
                f"`wsd-spark induce --set {name}` adds it"
            )
        return cls(counts, topic, frames)

    @property
    def words(self) -> pa.Array:
        return self.counts.tokens.most_frequent(self.topic.rows("vectors")).words

    def load(self) -> WordSpace:
        """A worker keeps the space that it loaded last, for its next task."""
        key = (
            self.counts.tokens.folder.root,
            *(result.tables["vectors"][0].path for result in (self.topic, self.frames)),
        )
        if key not in _last_space:
            _last_space.clear()
            _last_space[key] = self._read()
        return _last_space[key]

    def _read(self) -> WordSpace:
        tokens = self.counts.tokens
        vocabulary = tokens.most_frequent(self.topic.rows("vectors"))
        stop = self.counts.stop_words.mask(vocabulary.words, keep_case=tokens.tokenizer.keep_case)
        vectors = {
            "topic": read_vectors(tokens.folder, self.topic),
            "first": read_vectors(tokens.folder, self.frames),
            "second": read_vectors(tokens.folder, self.frames, "second_vectors"),
        }
        return WordSpace.build(
            vocabulary.words, vocabulary.counts, tokens.result.rows("tokens"), stop, vectors
        )


@dataclass(frozen=True)
class SenseModel:
    """All that tagging needs. A target's number is its place in ``words``, sorted as the senses table is."""

    words: pa.Array
    matcher: Matcher
    tagger: Tagger

    @classmethod
    def read(
        cls, folder: Folder, senses: Result, space: WordSpace, *, min_confidence: float = 0
    ) -> "SenseModel":
        table = pa.concat_tables(folder.read_table(file) for file in senses.tables["models"]).sort_by("word")
        words, forms, weights = (column.combine_chunks() for column in table.columns)
        targets = [Target(*pair) for pair in zip(words.to_pylist(), forms.to_pylist(), strict=True)]
        rows = weights.values.values.to_numpy().reshape(len(weights.values), -1)
        tagger = Tagger(rows, weights.offsets.to_numpy().astype(np.int64), space, min_confidence)
        return cls(words, Matcher(targets, space.words), tagger)


def write_models(
    folder: Folder, name: str, targets: Sequence[Target], weights: Sequence[np.ndarray]
) -> DataFile:
    """A row for each target, with its (senses, width) weights."""
    columns = [
        [target.name for target in targets],
        [target.forms for target in targets],
        list(map(list, weights)),
    ]
    return folder.write_table(name, pa.table(columns, schema=_MODELS), use_dictionary=False)
