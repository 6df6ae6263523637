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
    """Gives an occurrence the sense with the nearest centre."""

    tokenizer: Tokenizer
    matcher: Matcher
    tagger: Tagger

    def tag(self, texts: pa.ChunkedArray, annotations: Annotations | None = None) -> Iterator[Tags]:
        tokens = self.tokenizer.tokenize(texts)
        ids = renumber(tokens.ids, tokens.words, self.matcher.index)
        matcher, marks = self.matcher, token_marks(tokens) if self.tagger.reads_marks else None
        found = matcher.find(ids) if annotations is None else matcher.find_annotated(ids, tokens, annotations)
        for targets, firsts, stops in found:
            senses, confidences = self.tagger.tag(ids, firsts, targets, ends=stops, marks=marks)
            yield Tags(*tokens.locate(firsts, stops - 1), targets, senses, confidences)


def read_centres(senses: StoredSenses) -> CentreModel:
    stored = StoredSpace.kept_by(senses)
    space = stored.load()
    table = pa.concat_tables(map(senses.folder.read_table, senses.result.tables["models"])).sort_by("word")
    words, forms, weights = (column.combine_chunks() for column in table.columns)
    targets = [Target(*pair) for pair in zip(words.to_pylist(), forms.to_pylist(), strict=True)]
    rows = weights.values.values.to_numpy().reshape(len(weights.values), -1)
    tagger = Tagger(rows, weights.offsets.to_numpy().astype(np.int64), space)
    return CentreModel(stored.tokenizer, Matcher(targets, space.words), tagger)


def model_row(target: Target, weights: np.ndarray) -> pa.Table:
    """A target's row of the table `models`, from its (senses, width) weights."""
    return pa.table([[target.name], [target.forms], [list(weights)]], schema=_MODELS)
