"""Reads what the writers of entries and of vertical files need from a store, a little at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from xml.etree.ElementTree import Element

import langcodes
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import SCHEMA, Annotations
from wsd_spark.annotation.stored import annotations_of
from wsd_spark.counts.stored import tokenizer_for
from wsd_spark.exports.tei import tei_blocks, tei_entry
from wsd_spark.exports.vertical import METADATA, vertical_text
from wsd_spark.senses.stored import tagged_texts
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.senses.tags import TAGS
from wsd_spark.sketches.stored import why_no_sketch
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import words
from wsd_spark.tables.lookup import with_evidence
from wsd_spark.tagging.stored_tags import tagged_parts

_COLLOCATES = 10  # in each relation
_WORDS_AT_A_TIME = 250
_DOCUMENTS_AT_A_TIME = 1000


def entry_blocks(store: Snapshot, senses: pa.Table, language: str | None) -> Iterator[tuple[bytes, int]]:
    """The TEI file of these rows of the table `senses`."""
    return tei_blocks(_entries(store, senses), language or _language(store))


def _entries(store: Snapshot, senses: pa.Table) -> Iterator[Element]:
    targets, lemmas, forms = senses["word"].unique(), set(words.lemma_targets(store)), words.forms(store)
    for start in range(0, len(targets), _WORDS_AT_A_TIME):
        rows = senses.filter(pc.is_in(senses["word"], targets[start : start + _WORDS_AT_A_TIME])).to_pylist()
        complete = with_evidence(store, rows, 0 if why_no_sketch(store) else _COLLOCATES)
        for word, own in groupby(complete, itemgetter("word")):
            yield tei_entry(word, list(own), forms.get(word, []), is_lemma=word in lemmas)


def _language(store: Snapshot) -> str:
    """The commonest that the first documents declare, or "und" for undetermined."""
    files: Sequence = (
        store.result("corpus").tables["documents"][:1] if "corpus" in store.manifest.results else []
    )
    declared = Counter(
        name for file in files for name in store.folder.peek(file, ["language"])[0].to_pylist()
    )
    valid = (name for name, _ in declared.most_common() if name and langcodes.tag_is_valid(name))
    return langcodes.standardize_tag(next(valid, "und"))


def vertical_blocks(store: Snapshot) -> Iterator[tuple[bytes, int]]:
    """All the store's text, and the number of documents in each block."""
    tokenizer = tokenizer_for(words.token_settings(store, words.searched_set(store)))
    curation, texts, results = Curation.of(store), store.texts or ["corpus"], store.manifest.results
    is_annotated = all(annotations_of(text) in results for text in texts)
    for text in texts:
        tagged = tagged_parts(store, text) if text in tagged_texts(store) else None
        for number, file in enumerate(store.result(text).tables["documents"]):
            documents = store.folder.read_table(file, ["doc_key", "text", *METADATA])
            tags = tagged[number].tags.read(store.folder) if tagged else TAGS.empty_table()
            tags = curation.named(curation.renumbered(tags))
            annotated = (
                store.folder.read_table(
                    results[annotations_of(text)].tables["annotations"][number], SCHEMA.names
                )
                if is_annotated
                else None
            )
            for start in range(0, len(documents), _DOCUMENTS_AT_A_TIME):
                rows = slice(start, start + _DOCUMENTS_AT_A_TIME)
                own = tags.filter(pc.is_in(tags["doc_key"], documents["doc_key"][rows]))
                annotations = None if annotated is None else Annotations.from_table(annotated[rows])
                block = vertical_text(documents[rows], own, tokenizer, annotations)
                yield block, block.count(b"</text>\n")
