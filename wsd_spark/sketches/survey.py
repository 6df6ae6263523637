"""One reading of some tagged documents gives both the sums of the sketch and the candidates for examples."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.selection import lowest
from wsd_spark.sketches.collocates import CollocateLinks, by_grammar, by_side, in_patterns
from wsd_spark.sketches.examples import N_CANDIDATES
from wsd_spark.sketches.occurrences import TaggedTokens
from wsd_spark.sketches.schemas import CANDIDATES
from wsd_spark.sketches.sentences import judge_sentences
from wsd_spark.sketches.sums import CELLS, ITSELF, CollocateSums, number_senses
from wsd_spark.text.marks import CAPITAL
from wsd_spark.text.stop_words import StopWords
from wsd_spark.text.tokens import Tokenizer

DOCUMENT_COLUMNS = ["doc_key", "text", "source", "date", "title", "doc_id"]

_Places = tuple[np.ndarray, np.ndarray, np.ndarray]  # of tags: the document's row, the start and the end

_CONFIDENCE_WEIGHT = 2.0
_NAME_COST = 1.0  # a word with a capital is mostly part of a name


@dataclass(frozen=True)
class SketchSurvey:
    """``common`` are the words that any reader of the corpus knows."""

    tokenizer: Tokenizer
    stop_words: StopWords
    common: pa.Array

    def read(
        self, documents: pa.Table, tags: pa.Table, annotations: Annotations | None
    ) -> tuple[list[CollocateSums], pa.Table]:
        """CollocateSums, and rows of `CANDIDATES`, for one or more tags that all have a sense."""
        tags, places = _in_order(documents, tags)
        tagged, stop = self._tokenised(documents, places)
        links = by_side(tagged, stop) if annotations is None else by_grammar(annotations, *places)

        numbers = number_senses(tags)
        senses = tags.select(["word", "sense"]).take(lowest(numbers, numbers, 1))
        itself = pa.DictionaryArray.from_arrays(np.zeros(len(tags), np.int32), [ITSELF])
        kinds = links, in_patterns(tagged, stop), CollocateLinks(np.arange(len(tags)), itself, itself)
        sums = [_counted(kind, numbers, senses) for kind in kinds]

        common = np.array(pc.is_in(tagged.tokens.words, self.common.cast(tagged.tokens.words.type)))
        sentences = judge_sentences(tagged.tokens, tagged.marks, stop, common)
        homes = sentences.numbers[tagged.firsts]
        scores = sentences.scores[homes] + _CONFIDENCE_WEIGHT * tags["confidence"].to_numpy()
        scores = (scores - _NAME_COST * (tagged.marks[tagged.firsts] & CAPITAL)).astype(np.float32)
        whole = np.flatnonzero(np.isfinite(scores))
        best = np.sort(whole[lowest(numbers[whole], -scores[whole], N_CANDIDATES)])
        about = documents.select(["source", "date", "title", "doc_id"]).take(places[0][best])
        columns = [
            *tags.select(["word", "sense"]).take(best).columns,
            sentences.texts(homes[best]),
            *about.columns,
            *tags.select(["doc_key", "start", "end"]).take(best).columns,
            scores[best],
            _collocates_of(best, links, len(tags)),
        ]
        return sums, pa.table(columns, schema=CANDIDATES)

    def link(
        self, documents: pa.Table, tags: pa.Table, annotations: Annotations | None
    ) -> tuple[pa.Table, CollocateLinks]:
        """The tags in the order of the text, and their collocates other than patterns."""
        tags, places = _in_order(documents, tags)
        if annotations is None:
            return tags, by_side(*self._tokenised(documents, places))
        return tags, by_grammar(annotations, *places)

    def _tokenised(self, documents: pa.Table, places: _Places) -> tuple[TaggedTokens, np.ndarray]:
        """And which of the tokens' words are stop words."""
        tagged = TaggedTokens.of(documents["text"].combine_chunks(), *places, self.tokenizer)
        return tagged, self.stop_words.mask(tagged.tokens.words, keep_case=self.tokenizer.keep_case)


def _in_order(documents: pa.Table, tags: pa.Table) -> tuple[pa.Table, _Places]:
    rows = pc.index_in(tags["doc_key"], documents["doc_key"]).to_numpy()
    order = np.argsort(rows.astype(np.int64) << 32 | tags["start"].to_numpy())
    words = tags["word"].combine_chunks().dictionary_encode()
    tags = tags.set_column(tags.column_names.index("word"), "word", words).take(order)
    return tags, (rows[order], tags["start"].to_numpy(), tags["end"].to_numpy())


def _counted(links: CollocateLinks, numbers: np.ndarray, senses: pa.Table) -> CollocateSums:
    """Tag i has the word and sense in row ``numbers[i]`` of ``senses``."""
    relations, collocates = links.relations, links.collocates
    n_relations = max(1, len(relations.dictionary))
    cells = (numbers * np.int32(n_relations)).take(links.tags)
    cells += relations.indices.to_numpy()
    sizes, ids, counts = _count_in_cells(
        cells, collocates.indices.to_numpy(), len(senses) * n_relations, len(collocates.dictionary)
    )
    filled = np.flatnonzero(sizes)
    rows, kinds = np.divmod(filled, n_relations)
    named = pa.table([*senses.take(rows).columns, relations.dictionary.take(kinds)], schema=CELLS)
    return CollocateSums.of(named, collocates.dictionary, np.append(0, np.cumsum(sizes[filled])), ids, counts)


@njit(cache=True)
def _count_in_cells(
    cells: np.ndarray, words: np.ndarray, n_cells: int, n_words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many distinct words each cell has, and cell by cell those words and their counts."""
    ends = np.zeros(n_cells + 1, np.uint32)
    for cell in cells:
        ends[np.uint32(cell + 1)] += 1
    ends, ids = np.cumsum(ends), np.empty(len(words), np.int32)
    for link, cell in enumerate(cells):
        ids[ends[np.uint32(cell)]] = words[link]
        ends[np.uint32(cell)] += 1

    sizes, counts, tally = np.empty(n_cells, np.int32), np.empty_like(ids), np.zeros(n_words, np.int32)
    start = size = np.uint64(0)
    for cell in range(n_cells):
        first = size
        for at in range(start, ends[cell]):
            ids[size] = word = np.uint32(ids[at])
            size += np.uint64(tally[word] == 0)
            tally[word] += 1
        for at in range(first, size):
            counts[at], tally[np.uint32(ids[at])] = tally[np.uint32(ids[at])], 0
        sizes[cell], start = size - first, ends[cell]
    return sizes, ids[:size], counts[:size]


def _collocates_of(tags: np.ndarray, links: CollocateLinks, n_tags: int) -> pa.Array:
    """A list for each of ``tags``. Both they and the links are in order."""
    is_wanted = np.zeros(n_tags, bool)
    is_wanted[tags] = True
    found = np.flatnonzero(is_wanted[links.tags])
    offsets = np.append(np.searchsorted(links.tags[found], tags), len(found)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, links.collocates.take(found).dictionary_decode())
