"""One reading of some tagged documents gives both the sums of the sketch and the candidates for examples."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.sketches.collocates import CollocateLinks, by_grammar, by_side, in_patterns
from wsd_spark.sketches.examples import CANDIDATES, N_CANDIDATES
from wsd_spark.sketches.occurrences import TaggedTokens
from wsd_spark.sketches.sentences import judge_sentences
from wsd_spark.sketches.sums import CODED_SUMS, ITSELF, first_of_each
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
    ) -> tuple[pa.Table, pa.Table]:
        """Rows of `CODED_SUMS` and of `CANDIDATES`, for one or more tags that all have a sense."""
        tags, places = _in_order(documents, tags)
        tagged, stop = self._tokenised(documents, places)
        links = by_side(tagged, stop) if annotations is None else by_grammar(annotations, *places)

        words = tags["word"].combine_chunks().dictionary_encode()
        pairs = words.indices.to_numpy().astype(np.int64) << 32 | tags["sense"].to_numpy()
        senses = pa.array(pairs).dictionary_encode()
        itself = pa.DictionaryArray.from_arrays(np.zeros(len(tags), np.int32), [ITSELF])
        kinds = links, in_patterns(tagged, stop), CollocateLinks(np.arange(len(tags)), itself, itself)
        sums = pa.concat_tables(_counted(kind, senses, words.dictionary) for kind in kinds)

        common = np.array(pc.is_in(tagged.tokens.words, self.common.cast(tagged.tokens.words.type)))
        sentences = judge_sentences(tagged.tokens, tagged.marks, stop, common)
        homes = sentences.numbers[tagged.firsts]
        scores = sentences.scores[homes] + _CONFIDENCE_WEIGHT * tags["confidence"].to_numpy()
        scores = (scores - _NAME_COST * (tagged.marks[tagged.firsts] & CAPITAL)).astype(np.float32)
        best = _best(senses.indices.to_numpy(), scores)
        about = documents.select(["source", "date", "title", "doc_id"]).take(places[0][best])
        columns = [
            *tags.select(["word", "sense"]).take(best).columns,
            pc.replace_substring_regex(sentences.texts(homes[best]), r"\s\s+|\t", " "),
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
    tags = tags.take(order)
    return tags, (rows[order], tags["start"].to_numpy(), tags["end"].to_numpy())


def _counted(links: CollocateLinks, senses: pa.DictionaryArray, words: pa.Array) -> pa.Table:
    keys = senses.indices.to_numpy()[links.tags].astype(np.int64)
    for column in links.relations, links.collocates:
        keys = keys * len(column.dictionary) + column.indices.to_numpy()
    keys, counts = np.unique(keys, return_counts=True)
    keys, collocates = np.divmod(keys, max(1, len(links.collocates.dictionary)))
    keys, relations = np.divmod(keys, max(1, len(links.relations.dictionary)))
    pairs = senses.dictionary.to_numpy()[keys]

    def coded(ids: np.ndarray, names: pa.Array) -> pa.Array:
        return pa.DictionaryArray.from_arrays(ids.astype(np.int32), names)

    columns = [
        coded(pairs >> 32, words),
        pairs.astype(np.int32),
        coded(relations, links.relations.dictionary),
        coded(collocates, links.collocates.dictionary),
        counts,
    ]
    return pa.table(columns, schema=CODED_SUMS)


def _best(senses: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The tags, in rising order, that may be among their sense's candidates."""
    whole = np.flatnonzero(np.isfinite(scores))
    ranked = whole[np.lexsort([-scores[whole], senses[whole]])]
    return np.sort(ranked[first_of_each(senses[ranked], N_CANDIDATES)])


def _collocates_of(tags: np.ndarray, links: CollocateLinks, n_tags: int) -> pa.Array:
    is_wanted = np.zeros(n_tags, bool)
    is_wanted[tags] = True
    found = np.flatnonzero(is_wanted[links.tags])
    found = found[np.argsort(links.tags[found], kind="stable")]
    offsets = np.append(np.searchsorted(links.tags[found], tags), len(found)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, links.collocates.take(found).dictionary_decode())
