"""Annotates texts with a spaCy pipeline, which is imported and loaded once a process, on first use.

Memory is the model, some 100 MB for a batch, and the result, however long the texts are.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import CONTEXT, SENTENCE, TOKEN_COLUMNS, Annotations, group_tokens
from wsd_spark.errors import InputError
from wsd_spark.settings.annotating import DEFAULT_MODEL
from wsd_spark.text.spelling import LATEST, Spelling

if TYPE_CHECKING:
    from spacy.language import Language

    from wsd_spark.annotation.word_rules import WordRules

MAX_PIECE_CHARACTERS = 10_000
# Speed is level from 8,000 to 32,000 characters, while memory grows with them.
_BATCH_CHARACTERS = 16_000
# spaCy keeps every form that it has seen, at some 500 bytes; loading it again takes half a second.
_MAX_REMEMBERED_FORMS = 500_000

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_CUTS = (re.compile(r".*(?:[.!?]['\"’”)]*\s|[。！？])", re.DOTALL), re.compile(r".*\s", re.DOTALL))
# spaCy's tokeniser takes minutes on some kilobytes of code or data without a space.
_UNBROKEN_RUN = re.compile(r"[^\s。！？]{300}(?=\S)")
_ATTRIBUTES = ["IDX", "LENGTH", "HEAD", "SENT_START", "IS_SPACE", "ORTH", "TAG", "DEP", "LEMMA", "POS"]


class _Piece(NamedTuple):
    """A line, or part of a long one: what the parser sees at once."""

    text_number: int
    start: int
    opens: int
    text: str


def parse(texts: Iterable[str], model: str = DEFAULT_MODEL, spelling: Spelling = LATEST) -> Annotations:
    """Annotate each line of each text by itself."""
    texts = list(texts)
    pieces = chain.from_iterable(_pieces(number, text) for number, text in enumerate(texts))
    batches = [_parse_batch(batch, model, spelling) for batch in _batches(pieces)]
    tokens = pa.concat_tables([TOKEN_COLUMNS.empty_table(), *(tokens for tokens, _ in batches)])
    text_numbers = np.concatenate([np.empty(0, np.int32), *(numbers for _, numbers in batches)])
    return Annotations.from_table(
        group_tokens(tokens, np.searchsorted(text_numbers, np.arange(len(texts) + 1)))
    )


def model_version(model: str) -> str | None:
    """What the pipeline's meta.json says, or None if it is not installed. Imports nothing."""
    package = find_spec(model) if model.isidentifier() and not Path(model).is_dir() else None
    meta = (Path(package.origin).parent if package and package.origin else Path(model)) / "meta.json"
    return json.loads(meta.read_bytes()).get("version") if meta.is_file() else None


def require_model(model: str | None) -> None:
    """Raise InputError, with the commands to run, unless spaCy and the model are there. Imports neither."""
    model = model or DEFAULT_MODEL
    missing = {} if find_spec("spacy") else {"spaCy": "pip install 'wsd-spark[parse]'"}
    if not model.isidentifier() and not Path(model).is_dir():
        raise InputError(f"--parser-model {model} is neither a folder nor the name of a spaCy pipeline")
    if not Path(model).is_dir() and not find_spec(model):
        missing[f"the model {model}"] = f"python -m spacy download {model}"
    if missing:
        raise InputError(
            f"annotating this text needs {' and '.join(missing)}, not found by {sys.executable}; "
            f"install with: {' && '.join(missing.values())}"
        )


def language_of(model: str) -> str:
    """The code of the language that the model was trained on."""
    return str(_load(model)[0].lang)


@lru_cache(maxsize=1)
def _load(model: str) -> tuple["Language", "WordRules | None"]:
    require_model(model)
    import spacy
    from thinc.api import use_ops

    from wsd_spark.annotation.word_rules import WordRules

    # NumPy's BLAS multiplies these matrices faster than the one that spaCy brings.
    with use_ops("numpy", use_blis=False):
        try:
            nlp = spacy.load(model, exclude=["ner"])
        except (OSError, ValueError, ImportError, AttributeError, TypeError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"spaCy cannot load the model {model}: {reason}") from error
    if not nlp("a word").has_annotation("POS"):
        raise InputError(f"the model {model} gives no parts of speech")
    return nlp, WordRules(nlp) if WordRules.suit(nlp) else None


def _pieces(number: int, text: str) -> Iterator[_Piece]:
    for line in _LINE.finditer(text):
        start, opens = line.start(), CONTEXT
        while start < line.end():
            end = _piece_end(text, start, line.end())
            yield _Piece(number, start, opens, text[start:end])
            start, opens = end, SENTENCE


def _piece_end(text: str, start: int, line_end: int) -> int:
    """A long line is cut after a full stop, failing that at a space, failing that anywhere."""
    limit = min(line_end, start + MAX_PIECE_CHARACTERS)
    if run := _UNBROKEN_RUN.search(text, start, limit):
        return run.end()
    if limit == line_end:
        return limit
    cuts = (cut.match(text, start + MAX_PIECE_CHARACTERS // 2, limit) for cut in _CUTS)
    return next((cut.end() for cut in cuts if cut), limit)


def _batches(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece.text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _parse_batch(pieces: list[_Piece], model: str, spelling: Spelling) -> tuple[pa.Table, np.ndarray]:
    """A row for each token, and the number of its text."""
    nlp, rules = _load(model)
    if len(nlp.vocab) > _MAX_REMEMBERED_FORMS:
        _load.cache_clear()
    text_numbers, origins, piece_opens, texts = zip(*pieces, strict=True)
    arrays = [doc.to_array(_ATTRIBUTES) for doc in nlp.pipe(texts, batch_size=len(texts))]
    columns = dict(zip(_ATTRIBUTES, np.concatenate(arrays).T, strict=True))
    is_word = columns["IS_SPACE"] == 0
    piece = np.repeat(np.arange(len(pieces)), [len(array) for array in arrays])[is_word]
    sentence = np.cumsum(columns["SENT_START"] == 1)[is_word]
    head_offsets = _without_spaces(columns["HEAD"].view(np.int64), is_word)
    words = {name: column[is_word] for name, column in columns.items()}
    if rules:
        words |= rules.complete(words)

    opens = np.where(np.diff(sentence, prepend=-1), SENTENCE, 0)
    opens = np.where(np.diff(piece, prepend=-1), np.array(piece_opens)[piece], opens)
    starts = words["IDX"].view(np.int64) + np.array(origins)[piece]
    lemmas = _spelled(np.where(words["LEMMA"], words["LEMMA"], words["ORTH"]), nlp)
    tokens = {
        "start": starts,
        "end": starts + words["LENGTH"].view(np.int64),
        "lemma": spelling.words(lemmas.dictionary).take(lemmas.indices),
        "pos": _spelled(words["POS"], nlp),
        "head": head_offsets,
        "relation": _spelled(words["DEP"], nlp),
        "opens": opens,
    }
    return pa.table(tokens).cast(TOKEN_COLUMNS), np.array(text_numbers, np.int32)[piece]


def _without_spaces(head_offsets: np.ndarray, is_word: np.ndarray) -> np.ndarray:
    """The words' offsets once spaces are gone. A word that hangs on a space becomes a root."""
    positions = np.cumsum(is_word)
    heads = np.arange(len(is_word)) + head_offsets
    return np.where(is_word[heads], positions[heads] - positions, 0)[is_word]


def _spelled(hashes: np.ndarray, nlp: "Language") -> pa.DictionaryArray:
    distinct, ids = np.unique(hashes, return_inverse=True)
    strings = pa.array([nlp.vocab.strings[key] for key in distinct.tolist()], pa.string())
    return pa.DictionaryArray.from_arrays(ids, strings)
