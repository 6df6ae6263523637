"""Sense-tagged text as a vertical file: a token a line, within <text>, <p> and <s>."""

from dataclasses import replace
from html import escape
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import CONTEXT, NOTHING, PARTS_OF_SPEECH, SENTENCE, Annotations
from wsd_spark.arrays import ranges
from wsd_spark.sketches.sentences import sentence_openings
from wsd_spark.text.characters import byte_offsets
from wsd_spark.text.marks import token_marks
from wsd_spark.text.tokens import BREAK, Tokenizer
from wsd_spark.text.word_index import padded_bytes

METADATA = "doc_id", "date", "source", "title"

_NONE = "_"
_BEFORE = pa.array(["", "</s>\n<s>\n", "</s>\n</p>\n<p>\n<s>\n", "<p>\n<s>\n"])  # by what a token opens
_TEXT = 3
_LONGEST_TOKEN = 1000  # characters; the Corpus Workbench takes 4,095 bytes


class _Stream(NamedTuple):
    """Token i is ``texts[rows[i]][starts[i]:ends[i]]``."""

    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    opens: np.ndarray


def vertical_text(
    documents: pa.Table, tags: pa.Table, tokenizer: Tokenizer, annotations: Annotations | None
) -> bytes:
    """The columns are word, lemma and pos if there are ``annotations``, and target, sense and name."""
    texts = documents["text"].combine_chunks()
    if annotations is None:
        stream, columns = _with_punctuation(texts, tokenizer), []
    else:
        rows = annotations.texts_of(np.arange(len(annotations.starts)))
        stream = _Stream(rows, annotations.starts, annotations.ends, annotations.opens.copy())
        columns = [
            annotations.lemmas.take(annotations.lemma_ids),
            pa.array(PARTS_OF_SPEECH).take(annotations.pos),
        ]
    lengths = pc.utf8_length(texts).to_numpy().astype(np.int64)
    origins = np.cumsum(lengths) - lengths
    starts, ends = origins[stream.rows] + stream.starts, origins[stream.rows] + stream.ends
    tag_origins = origins[pc.index_in(tags["doc_key"], documents["doc_key"]).to_numpy()]
    owners = _owners(
        starts, ends, tag_origins + tags["start"].to_numpy(), tag_origins + tags["end"].to_numpy()
    )
    cells = [_escaped(column) for column in (_cut(texts, starts, ends), *columns)]
    cells += [
        _escaped(tags[name].combine_chunks()).take(owners).fill_null(_NONE)
        for name in ("word", "sense", "name")
    ]

    bounds = np.searchsorted(stream.rows, np.arange(len(texts) + 1))
    stream.opens[bounds[:-1][np.diff(bounds) > 0]] = _TEXT
    lines = pc.binary_join_element_wise(
        _BEFORE.take(stream.opens), pc.binary_join_element_wise(*cells, "\t"), ""
    )
    bodies = pc.binary_join(pa.ListArray.from_arrays(bounds.astype(np.int32), lines), "\n").to_pylist()
    about = documents.select(["doc_key", *METADATA]).to_pylist()
    return "".join(
        f"{_opening(row)}\n{body}\n</s>\n</p>\n</text>\n"
        for row, body in zip(about, bodies, strict=True)
        if body
    ).encode()


def _with_punctuation(texts: pa.Array, tokenizer: Tokenizer) -> _Stream:
    words = tokenizer.tokenize(texts)
    is_within_line = (words.ids != BREAK) & np.roll(words.ids != BREAK, 1)
    sentences = words.starts[sentence_openings(words, token_marks(words)) & is_within_line]
    tokens = replace(tokenizer, pattern=rf"(?:{tokenizer.pattern})|[^\p{{C}}\p{{Z}}]").tokenize(texts)
    firsts = np.searchsorted(tokens.ends, sentences, side="right")
    firsts -= np.isin(tokens.data[tokens.starts[firsts] - np.int64(1)], list(b'"(')) & (firsts > 0)
    opens = np.full(len(tokens.ids), NOTHING, np.int8)
    opens[firsts] = SENTENCE
    after_break = np.flatnonzero(tokens.ids[:-1] == BREAK) + 1
    opens[after_break] = CONTEXT
    kept = np.flatnonzero(tokens.ids != BREAK)
    return _Stream(*tokens.locate(kept), opens[kept])


def _owners(starts: np.ndarray, ends: np.ndarray, tag_starts: np.ndarray, tag_ends: np.ndarray) -> pa.Array:
    """The tag of each token, or null. Where a word's tag lies within a phrase's, the word's wins."""
    order = np.argsort(tag_ends - tag_starts, kind="stable")
    firsts = np.searchsorted(ends, tag_starts[order], side="right")
    sizes = np.maximum(np.searchsorted(starts, tag_ends[order]) - firsts, 0)
    ranks = np.full(len(starts), len(order))
    np.minimum.at(ranks, ranges(firsts, sizes), np.repeat(np.arange(len(order)), sizes))
    return pa.array(np.append(order, 0)[ranks], mask=ranks == len(order))


def _cut(texts: pa.Array, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """These ranges of characters of all the texts, end to end."""
    data = padded_bytes(texts)[0]
    starts, ends = byte_offsets(data, starts, np.minimum(ends, starts + _LONGEST_TOKEN))
    offsets, content = np.append(0, np.cumsum(ends - starts)), data[ranges(starts, ends - starts)]
    return pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(content))


def _escaped(column: pa.Array) -> pa.Array:
    coded = column.cast(pa.string()).fill_null("").dictionary_encode()
    cells = [escape(" ".join(cell.split()), quote=False) or _NONE for cell in coded.dictionary.to_pylist()]
    return pa.array(cells, pa.string()).take(coded.indices)


def _opening(document: dict) -> str:
    """CQPweb wants an id of letters, digits and underscores, which the input's need not be."""
    values = {"id": f"t{document['doc_key']}"} | {name: document[name] or "" for name in METADATA}
    cells = (
        escape(" ".join(str(value).split())[:_LONGEST_TOKEN], quote=False).replace('"', "&quot;")
        for value in values.values()
    )
    return "<text " + " ".join(f'{name}="{cell}"' for name, cell in zip(values, cells, strict=True)) + ">"
