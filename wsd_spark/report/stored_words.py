"""Which words the report of a store is about, and what its small tables say of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa

from wsd_spark.counts.stored import CountSet, tokenizer_for
from wsd_spark.report.drawing import SenseDraw
from wsd_spark.report.likeness import LineComparer
from wsd_spark.report.pages import Listed
from wsd_spark.report.word import N_SKETCHED, ShownSense, Word
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.targets import content_words
from wsd_spark.settings.counting import DEFAULT_SET, TokenSettings
from wsd_spark.settings.induction import TOPIC_DIMENSIONS, is_frames
from wsd_spark.settings.targets import DEFAULT_TOP
from wsd_spark.sketches.stored import has_sketch
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.lookup import with_evidence
from wsd_spark.tables.reading import read_rows
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.vectors.stored import read_vectors, read_words

_EXAMPLES_SHOWN = 3


@dataclass(frozen=True)
class ReportedStore:
    """A store, and the count set whose pairs and vectors its report uses, if it has any."""

    store: Snapshot
    count_set: str | None

    @classmethod
    def of(cls, store: Snapshot) -> Self:
        results = store.manifest.results
        sets = sorted(name.removeprefix("counts/") for name in results if name.startswith("counts/"))
        preferred = [StoredSenses.open(store).count_set] if "senses" in results else []
        usable = (name for name in [*preferred, DEFAULT_SET, *sets] if name in sets and not is_frames(name))
        return cls(store, next(usable, None))

    def has(self, result: str) -> bool:
        return result in self.store.manifest.results

    @property
    def counts(self) -> CountSet | None:
        return CountSet.open(self.store, self.count_set) if self.count_set else None

    def senses(self, words: Sequence[str] = ()) -> pa.Table:
        """The curated table of senses, or its rows about ``words``."""
        return pa.concat_tables(read_rows(self.store, "senses", DEFAULT_SET, words))

    def listed(self) -> list[Listed]:
        """The targets; or, before there are any, the words that `induce` would choose."""
        if self.has("senses"):
            totals = self.senses().group_by("word").aggregate([("count", "sum"), ("sense", "count")])
            return sorted(
                Listed(row["word"], row["count_sum"], row["sense_count"]) for row in totals.to_pylist()
            )
        if not (counts := self.counts):
            return []
        frequent = counts.tokens.most_frequent(10 * DEFAULT_TOP)
        stop = counts.stop_words.mask(frequent.words, keep_case=counts.tokens.tokenizer.keep_case)
        count_of = dict(zip(frequent.words.to_pylist(), frequent.counts.tolist(), strict=True))
        return sorted(
            Listed(word, count_of[word], 0) for word in content_words(frequent.words, stop)[:DEFAULT_TOP]
        )

    def words(self, listed: Sequence[Listed]) -> list[Word]:
        """Each with its senses. Until the corpus is tagged, an example stands in for the concordance."""
        rows: dict[str, list[dict[str, Any]]] = {word.name: [] for word in listed}
        senses = self.senses(list(rows)).to_pylist() if rows and self.has("senses") else []
        for row in with_evidence(self.store, senses, N_SKETCHED if has_sketch(self.store) else 0):
            rows[row["word"]].append(row)
        return [
            Word(word.name, word.occurrences, [self._sense(row) for row in rows[word.name]], is_in_store=True)
            for word in listed
        ]

    def _sense(self, row: dict[str, Any]) -> ShownSense:
        notes = {"mostly part of a": row.get("kind"), "similar to": row["substitutes"]}
        if not self.has("tags"):
            notes["example"] = next(iter(row["examples"]), "")
        markers = row["label"].split(", ") if row["label"] else []
        examples = [example for example in row["citations"] if "doc_key" in example][:_EXAMPLES_SHOWN]
        about = row["name"] or "", row["branch"] or "", notes, row["sketch"], examples
        return ShownSense(row["sense"], row["count"], markers, *about)

    def draw(self, words: pa.Array) -> SenseDraw | None:
        """How lines are drawn, if there are tags: by the seed that found the senses."""
        if not len(words) or not self.has("tags"):
            return None
        return SenseDraw.of(words, self.senses(), StoredSenses.open(self.store).seed)

    def comparer(self) -> LineComparer:
        """With the store's word vectors, if it has any."""
        if not (vectors := self.store.manifest.results.get(f"vectors/{self.count_set}")):
            return LineComparer(Tokenizer())
        folder, tokens = self.store.folder, vectors.settings(TokenSettings, "text")
        words = read_words(folder, vectors.tables["words"]).words
        topics = read_vectors(folder, vectors.tables["vectors"])[:, :TOPIC_DIMENSIONS]  # as senses read them
        return LineComparer(tokenizer_for(tokens), words, topics)
