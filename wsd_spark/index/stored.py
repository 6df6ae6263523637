"""A part of a text as tokens, with the way back from a token to its document and characters.

Whatever the store lacks, tokens or their index, is computed from the text when it is first needed. Only
that loads the tokenizer, for which a look-up otherwise has no time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.counts.stored_tokens import read_tokens
from wsd_spark.index.matching import Slot, find_phrase
from wsd_spark.settings.counting import TokenSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot

if TYPE_CHECKING:
    from wsd_spark.text.tokens import Tokens


@dataclass(frozen=True)
class TextPart:
    """A file of documents and the files about its tokens. Small to send to a task, which opens it."""

    folder: Folder
    settings: TokenSettings
    documents: DataFile
    tokens: DataFile | None = None
    places: DataFile | None = None
    bounds: DataFile | None = None


class TextLines(NamedTuple):
    """Some lines of a part, in order."""

    rows: np.ndarray  # the document that each is in
    offsets: np.ndarray  # where in its text the line starts
    texts: pa.Array


class PartReader:
    """Keeps what it has read of one part."""

    def __init__(self, part: TextPart) -> None:
        self._part, self._folder = part, part.folder

    @cached_property
    def stream(self) -> tuple[np.ndarray, pa.Array]:
        """The tokens as positions in the part's own words, and those words. A negative id ends a context."""
        if not self._part.tokens:
            return self.tokenised.ids, self.tokenised.words
        return read_tokens(self._folder, self._part.tokens)

    @cached_property
    def bounds(self) -> np.ndarray:
        """Document i has the tokens from ``bounds[i]`` to ``bounds[i + 1]``."""
        return self._about_documents("bounds") if self._part.bounds else self.tokenised.text_bounds

    @property
    def sizes(self) -> np.ndarray:
        """The number of words in each document."""
        if self._part.bounds:
            return self._about_documents("sizes")
        return words_in_documents(self.stream[0], self.bounds)

    @property
    def n_words(self) -> int:
        return self._part.tokens.rows if self._part.tokens else int(self.sizes.sum())

    def rows_of(self, positions: np.ndarray) -> np.ndarray:
        """The document that each token is in."""
        return np.searchsorted(self.bounds, positions, side="right") - 1

    def locate(self, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For runs of tokens: the document's row, and the range of characters in its text."""
        if not self._part.places:
            return self.tokenised.locate(firsts, lasts)
        places = self._folder.take_rows(self._part.places, np.append(firsts, lasts))
        rows, (starts, last_starts) = self.rows_of(firsts), np.split(places["start"].to_numpy(), 2)
        origins = self._about_documents("origins")[rows]
        return rows, starts - origins, last_starts + places["length"].to_numpy()[len(firsts) :] - origins

    def lines_with(self, forms: Sequence[str]) -> TextLines:
        """All lines that hold one of these words or phrases, and for a phrase some that hold only a part."""
        rarest = Slot(tuple(max(form.split(" "), key=len) for form in forms))  # as long words tend to be
        positions = find_phrase(*self.stream, [rarest])
        if not len(positions):
            return TextLines(positions, positions, pa.array([], pa.string()))
        if self._part.tokens and not self._part.places and (counted := self._count_lines(positions)):
            return counted
        rows, starts, _ = self.locate(positions, positions)
        rows, numbers = np.unique(rows, return_inverse=True)
        texts = self._folder.take_rows(self._part.documents, rows, ["text"])["text"].combine_chunks()
        lines, line_starts, origins = _all_lines(texts)
        chosen = np.unique(np.searchsorted(line_starts, origins[numbers] + starts, side="right") - 1)
        return TextLines(rows[lines.rows[chosen]], lines.offsets[chosen], lines.texts.take(chosen))

    def _count_lines(self, positions: np.ndarray) -> TextLines | None:
        """Without an index, the ends of contexts before a token tell its line, if every line is a context."""
        lines = _all_lines(self._folder.read_table(self._part.documents, ["text"])["text"].combine_chunks())[
            0
        ]
        ends = np.flatnonzero(self.stream[0] < 0)
        if len(ends) != len(lines.rows):
            return None
        chosen = np.unique(np.searchsorted(ends, positions))
        return TextLines(lines.rows[chosen], lines.offsets[chosen], lines.texts.take(chosen))

    def columns(self, names: Sequence[str]) -> pa.Table:
        """Small columns of all the documents."""
        return self._folder.peek(self._part.documents, names)

    def _about_documents(self, name: str) -> np.ndarray:
        assert self._part.bounds
        return self._folder.read_arrays(self._part.bounds, [name])[0]

    @cached_property
    def tokenised(self) -> "Tokens":
        from wsd_spark.counts.stored import tokenizer_for

        texts = self._folder.read_table(self._part.documents, ["text"])["text"]
        return tokenizer_for(self._part.settings).tokenize(texts)


def _all_lines(texts: pa.Array) -> tuple[TextLines, np.ndarray, np.ndarray]:
    """And where each line and each text starts, counted in characters through all the texts."""
    lines = pc.split_pattern(texts, "\n")
    lengths = pc.utf8_length(lines.values).to_numpy() + 1
    line_starts = np.cumsum(lengths) - lengths
    origins, owners = line_starts[lines.offsets.to_numpy()[:-1]], pc.list_parent_indices(lines).to_numpy()
    return TextLines(owners, line_starts - origins[owners], lines.values), line_starts, origins


def index_of(tokens: str) -> str:
    """The name of the result that indexes a result of tokens."""
    return tokens.replace("tokens", "index", 1)


def tokens_name(store: Snapshot, count_set: str) -> str | None:
    """The name of the result that has the tokens of a count set, if there is such a set."""
    counts = store.manifest.results.get(f"counts/{count_set}")
    return next(name for name in counts.recipe.sources if name.startswith("tokens")) if counts else None


def text_parts(store: Snapshot, text: str, count_set: str, settings: TokenSettings) -> list[TextPart]:
    """The parts of one of `Snapshot.texts`. ``settings`` are those of the count set's tokens."""
    results, columns = store.manifest.results, [store.result(text).tables["documents"]]
    if text == "corpus" and (name := tokens_name(store, count_set)):
        columns.append(results[name].tables["tokens"])
        if index := results.get(index_of(name)):
            columns += index.tables["places"], index.tables["bounds"]
    return [TextPart(store.folder, settings, *files) for files in zip(*columns, strict=True)]


def words_in_documents(ids: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.diff(bounds - np.searchsorted(np.flatnonzero(ids < 0), bounds))
