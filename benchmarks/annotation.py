"""The parser's speed beside plain spaCy, and how well it finds lemma targets.

python benchmarks/annotation.py DATA
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import spacy

from wsd_spark.annotation.annotations import LETTER_OF_POS, LETTERS, PARTS_OF_SPEECH, Annotations
from wsd_spark.annotation.parser import parse
from wsd_spark.annotation.treebank import own_annotations
from wsd_spark.corpus.reading import Document, read_documents
from wsd_spark.files import Opener
from wsd_spark.settings.annotating import DEFAULT_MODEL
from wsd_spark.settings.reading import ReadSettings

STORIES = 600


def speed(texts: list[str]) -> None:
    """Both get the same lines, in alternate turns, after loading. Neither looks for named entities."""
    lines = [line.strip() for text in texts for line in text.split("\n") if line.strip()]
    nlp, seconds, n_tokens, n_equal = spacy.load(DEFAULT_MODEL, exclude=["ner"]), Counter[str](), 0, 0
    parse(["Loaded."])
    for first in range(0, len(lines), 512):
        turn, began = lines[first : first + 512], time.process_time()
        ours = parse(turn)
        between = time.process_time()
        docs = list(nlp.pipe(turn))
        seconds.update(ours=between - began, plain=time.process_time() - between)
        plain = [(t.lemma_.casefold(), t.pos_, t.dep_, t.head.idx) for d in docs for t in d if not t.is_space]
        columns = [
            ours.lemmas.take(ours.lemma_ids).to_pylist(),
            [PARTS_OF_SPEECH[pos] for pos in ours.pos],
            ours.relations.take(ours.relation_ids).to_pylist(),
            ours.starts[ours.heads],
        ]
        n_tokens += len(plain)
        n_equal += sum(a == b for a, b in zip(plain, zip(*columns, strict=True), strict=True))
    print(f"{n_tokens:,} tokens, {n_equal:,} of them annotated alike")
    print(
        *(f"{name}: {n_tokens / spent:,.0f} tokens a CPU second" for name, spent in seconds.items()), sep="\n"
    )
    print(f"ratio: {seconds['plain'] / seconds['ours']:.2f}")


def accuracy(treebank: list[Document]) -> None:
    """An occurrence is right if the treebank has the same characters, lemma and letter."""
    rows = pa.concat_tables(own_annotations(document.text, document.conllu) for document in treebank)
    gold, found = _occurrences(Annotations.from_table(rows)), _occurrences(parse(d.text for d in treebank))
    for letter, right, ours in zip(LETTERS, gold, found, strict=True):
        precision, recall = (len(right & ours) / len(whole) for whole in (ours, right))
        print(f".{letter}: {len(right):,} tokens, precision {precision:.1%}, recall {recall:.1%}")


def _occurrences(text: Annotations) -> Iterator[set[tuple]]:
    for letter in range(len(LETTERS)):
        [at] = (LETTER_OF_POS[text.pos] == letter).nonzero()
        lemmas = text.lemmas.take(text.lemma_ids[at]).to_pylist()
        yield set(zip(text.texts_of(at), text.starts[at], text.ends[at], lemmas, strict=True))


def _read(path: Path) -> Iterator[Document]:
    return read_documents(str(path), ReadSettings(), Opener(), Counter())


if __name__ == "__main__":
    data = Path(sys.argv[1])
    speed([story.text for story in islice(_read(min(data.glob("reuters21578/*.gz"))), STORIES)])
    accuracy(list(_read(data / "formats/en_pud-ud-test.conllu")))
