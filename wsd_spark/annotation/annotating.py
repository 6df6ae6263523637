"""Annotates documents: those that came as CoNLL-U by their own lines, and the others by the parser."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.parser import language_of, parse
from wsd_spark.annotation.treebank import own_annotations
from wsd_spark.errors import InputError
from wsd_spark.text.languages import language_code
from wsd_spark.text.spelling import LATEST, Spelling

MAX_ANNOTATED_BYTES = 32 << 20  # one task annotates a document, and holds some 20 times its size

PARSED, GIVEN = "tokens parsed", "tokens from CoNLL-U"


def needs_parser(documents: pa.Table) -> np.ndarray:
    """Which rows of the documents table brought no annotations."""
    if "conllu" not in documents.column_names:
        return np.ones(len(documents), bool)
    return documents["conllu"].is_null().to_numpy(zero_copy_only=False)


def annotate_documents(
    documents: pa.Table, model: str, tally: Counter[str], spelling: Spelling = LATEST
) -> pa.Table:
    """A row of annotations for each row of ``documents``. ``tally`` counts tokens, and what is amiss."""
    for large in documents.filter(pc.binary_length(pc.field("text")) > MAX_ANNOTATED_BYTES)[:1].to_pylist():
        raise _error(large, f"the limit for annotating a document is {MAX_ANNOTATED_BYTES:,} bytes")
    is_raw = needs_parser(documents)
    tables = [_parsed(documents.filter(is_raw), model, spelling, tally)]
    tables += [_given(document, spelling, tally) for document in documents.filter(~is_raw).to_pylist()]
    order = np.argsort(np.argsort(~is_raw, kind="stable"))
    return pa.concat_tables(tables).take(order).add_column(0, "doc_key", documents["doc_key"])


def _parsed(documents: pa.Table, model: str, spelling: Spelling, tally: Counter[str]) -> pa.Table:
    annotations = parse(documents["text"].to_pylist(), model, spelling)
    tally[PARSED] += len(annotations.starts)
    for language, count in Counter(documents["language"].drop_null().to_pylist()).items():
        if language_code(language) != language_of(model):
            tally[f"documents in the language {language} that {model} parsed (see --parser-model)"] += count
    return annotations.to_table()


def _given(document: dict, spelling: Spelling, tally: Counter[str]) -> pa.Table:
    try:
        row = own_annotations(document["text"], document["conllu"], spelling)
    except ValueError as error:
        raise _error(document, str(error)) from error
    starts, ends = (row[name][0].values.to_numpy() for name in ("start", "end"))
    tally[GIVEN] += len(starts)
    tally["CoNLL-U words that their sentence's text lacks, and that get no tag"] += int(
        (starts == ends).sum()
    )
    return row


def _error(document: dict, problem: str) -> InputError:
    return InputError(f"{document['file']}, document {document['doc_id']}: {problem}")
