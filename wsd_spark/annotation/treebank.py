"""Takes a document's annotations from the CoNLL-U lines that it came with."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import CONTEXT, NOTHING, TOKEN_COLUMNS, group_tokens
from wsd_spark.text.spelling import LATEST, Spelling

_UNSTATED = "_"
_MAX_SKIPPED = 16  # characters of the sentence's text that may stand between two of its tokens


class _Line(NamedTuple):
    id: str
    form: str
    lemma: str
    pos: str
    own_pos: str
    features: str
    head: str
    relation: str


def own_annotations(text: str, conllu: str, spelling: Spelling = LATEST) -> pa.Table:
    """The document's row of annotations. Each sentence of ``conllu`` is a line of ``text``.

    Raises ValueError for a head that is not a word of its sentence.
    """
    rows, origin = [], 0
    for sentence, block in zip(text.split("\n"), conllu.split("\n\n"), strict=True):
        lines = [_Line(*map(str.strip, line.lstrip().split("\t")[:8])) for line in block.split("\n")]
        words = [line for line in lines if line.id.isdecimal()]
        positions = {word.id: position for position, word in enumerate(words)}
        for position, (word, (start, end)) in enumerate(zip(words, _spans(sentence, lines), strict=True)):
            if word.head not in positions and word.head not in ("0", _UNSTATED):
                raise ValueError(
                    f"the head of {word.form!r} is {word.head!r}, which is no word of {sentence!r}"
                )
            lemma = word.form if word.lemma == _UNSTATED else word.lemma
            head, opens = positions.get(word.head, position) - position, NOTHING if position else CONTEXT
            rows.append((origin + start, origin + end, lemma, word.pos.upper(), head, word.relation, opens))
        origin += len(sentence) + 1
    tokens = pa.table(list(zip(*rows, strict=True)), schema=TOKEN_COLUMNS)
    lemmas = spelling.words(tokens["lemma"].combine_chunks())
    return group_tokens(tokens.set_column(2, "lemma", lemmas), np.array([0, len(tokens)]))


def _spans(sentence: str, lines: list[_Line]) -> Iterator[tuple[int, int]]:
    """The characters of each word: none if the text lacks it, and all of *del* for both *de* and *el*."""
    end, covered, shared = 0, 0, (0, 0)
    for number, line in enumerate(lines):
        first, _, last = line.id.partition("-")
        if not first.isdecimal():  # an empty node
            continue
        if int(first) <= covered:
            yield shared
            continue
        if last and line.form == "".join(
            part.form for part in lines[number + 1 :][: int(last) - int(first) + 1]
        ):
            continue  # as in "don't", each part has characters of its own
        start = sentence.find(line.form, end, end + _MAX_SKIPPED + len(line.form))
        start, end = (start, start + len(line.form)) if start >= 0 else (end, end)
        if last:
            covered, shared = int(last), (start, end)
        else:
            yield start, end
