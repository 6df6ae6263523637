"""The default method's model in a store: the forms of each target, and the weights of its senses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.senses.tagger import Tagger
from wsd_spark.senses.tags import Tags
from wsd_spark.senses.targets import Matcher, Target
from wsd_spark.text.marks import token_marks
from wsd_spark.text.tokens import Tokenizer, renumber

_MODELS = pa.schema(
    {"word": pa.string(), "forms": pa.list_(pa.string()), "weights": pa.list_(pa.list_(pa.float32()))}
)


@dataclass(frozen=True)
class CentreModel:
    """Gives an occurrence the sense with the nearest centre.

    Words that were added to a store of the first releases have wider weights, and so a tagger of their own.
    """

    tokenizer: Tokenizer
    matcher: Matcher
    taggers: list[Tagger]  # each has no senses for the others' targets

    def tag(self, texts: pa.ChunkedArray, annotations: Annotations | None = None) -> Iterator[Tags]:
        tokens, matcher = self.tokenizer.tokenize(texts), self.matcher
        ids = renumber(tokens.ids, tokens.words, matcher.index)
        marks = [token_marks(tokens) if tagger.reads_marks else None for tagger in self.taggers]
        found = matcher.find(ids) if annotations is None else matcher.find_annotated(ids, tokens, annotations)
        for occurrences in found:
            for tagger, own_marks in zip(self.taggers, marks, strict=True):
                is_own = np.diff(tagger.offsets)[occurrences.targets] > 0
                targets, firsts, stops = (column[is_own] for column in occurrences)
                senses, confidences = tagger.tag(ids, firsts, targets, ends=stops, marks=own_marks)
                yield Tags(*tokens.locate(firsts, stops - 1), targets, senses, confidences)


def read_centres(senses: StoredSenses) -> CentreModel:
    stored = StoredSpace.kept_by(senses)
    space = stored.load()
    table = senses.folder.read_tables(senses.result.tables["models"]).sort_by("word")
    words, forms, weights = (column.combine_chunks() for column in table.columns)
    targets = [Target(*pair) for pair in zip(words.to_pylist(), forms.to_pylist(), strict=True)]
    n_senses = np.diff(weights.offsets)
    widths = np.diff(weights.values.offsets)[weights.offsets.to_numpy()[:-1]]
    taggers = [
        Tagger(
            weights.filter(widths == width).flatten().flatten().to_numpy().reshape(-1, width),
            np.append(0, np.cumsum(n_senses * (widths == width))),
            space,
        )
        for width in np.unique(widths)
    ]
    return CentreModel(stored.tokenizer, Matcher(targets, space.words), taggers)


def model_row(target: Target, weights: np.ndarray) -> pa.Table:
    """A target's row of the table `models`, from its (senses, width) weights."""
    return pa.table([[target.name], [target.forms], [list(weights)]], schema=_MODELS)
