"""Chooses the targets, and the rows and columns of the matrices, from the counts of terms and features.

Counts are tables of `TALLY`. A shortlist of disjoint shortlists is that of the whole, so tasks can share
the names out among them, and the lexicon's size follows from the settings alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.annotations import LETTER_OF_POS, LETTERS, Annotations
from wsd_spark.methods.pcnma import names
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.senses.lemmas import lemma_target
from wsd_spark.senses.targets import content_words, explain_rare, near_spellings, no_target_error
from wsd_spark.settings.targets import DEFAULT_TOP, TargetSettings
from wsd_spark.text.spelling import LATEST, Spelling
from wsd_spark.text.stop_words import StopWords

# A feature is counted for the part of speech of the word that has it.
TALLY = pa.schema({"is_term": pa.bool_(), "letter": pa.string(), "name": pa.string(), "count": pa.int64()})

_BY_FREQUENCY = [("count", "descending"), ("name", "ascending")]
_MIN_WORD_COUNT = 3  # to be clustered, unless it is a target
_MIN_COUNT = 2  # for a context word or a feature, since one occurrence links nothing


@dataclass(frozen=True)
class Lexicon:
    """A term's id is its place in ``terms``, where the context words come first.

    There is a model for each part of speech that has a target: the keys of the mappings.
    """

    terms: pa.Array
    counts: np.ndarray
    n_context_words: int
    targets: np.ndarray  # ids, in the order of their names
    words: dict[str, np.ndarray]  # ids of the rows of A, B and D, rising
    features: dict[str, pa.Array]
    feature_totals: dict[str, int]
    rare: dict[str, int]  # the wanted targets that were left out, and their counts

    def notices(self, least: int) -> list[str]:
        """What to tell the user about the targets that were left out."""
        return _explain(self.rare, self.terms, least)


def tally(text: Annotations) -> pa.Table:
    """How often each term and each feature occurs."""
    tables = []
    for is_term, named in (True, names.terms(text)), (False, names.features(text)):
        letters = LETTER_OF_POS[text.pos[named.positions]]
        for number, letter in enumerate(LETTERS):
            ids, counts = np.unique(named.ids[letters == number], return_counts=True)
            columns = [
                pa.repeat(is_term, len(ids)),
                pa.repeat(letter, len(ids)),
                named.names.take(ids),
                counts,
            ]
            tables.append(pa.table(columns, schema=TALLY))
    return pa.concat_tables(tables)


def add_up(tallies: Iterable[pa.Table]) -> pa.Table:
    grouped = pa.concat_tables([TALLY.empty_table(), *tallies]).group_by(TALLY.names[:3], use_threads=False)
    return grouped.aggregate([("count", "sum")]).rename_columns(TALLY.names)


@dataclass(frozen=True)
class Chooser:
    """What the user asked for. A target without a part of speech stands for each that its lemma has."""

    targets: TargetSettings
    settings: PcnmaSettings
    stop_words: StopWords
    spelling: Spelling = LATEST  # of the lemmas

    def shortlist(self, counts: pa.Table) -> pa.Table:
        """The rows that `choose` may need."""
        terms, features = counts.filter(pc.field("is_term")), counts.filter(~pc.field("is_term"))
        wanted = [term for spelt in self._wanted().values() for term in spelt]
        is_wanted = pc.field("name").isin(pa.array(wanted, pa.string()))
        tables, content = [terms.filter(is_wanted)], self._content(terms.filter(~is_wanted))
        for letter in LETTERS:
            most = max(self.settings.most_words(letter), self.settings.context_words, self._top)
            tables += [_most_frequent(content, most, letter)]
            tables += [_most_frequent(features, self.settings.dependency_features, letter, _MIN_COUNT)]
        return pa.concat_tables(tables)

    def choose(self, counts: pa.Table) -> Lexicon:
        """Raises InputError if no target is left."""
        terms, features = counts.filter(pc.field("is_term")), counts.filter(~pc.field("is_term"))
        content, frequency = (
            self._content(terms),
            dict(zip(_names(terms), terms["count"].to_pylist(), strict=True)),
        )
        targets, rare = self._targets(content, frequency)
        context_words = _names(_most_frequent(content, self.settings.context_words, least=_MIN_COUNT))
        words, columns = {}, {}
        for letter in sorted({target[-1] for target in targets}):
            frequent = _most_frequent(content, self.settings.most_words(letter), letter, _MIN_WORD_COUNT)
            words[letter] = {*_names(frequent), *(target for target in targets if target[-1] == letter)}
            columns[letter] = _most_frequent(features, self.settings.dependency_features, letter, _MIN_COUNT)
        listed = context_words + sorted(set().union(*words.values()) - set(context_words))
        ids = {term: number for number, term in enumerate(listed)}
        return Lexicon(
            pa.array(listed, pa.string()),
            np.array([frequency[term] for term in listed]),
            len(context_words),
            np.array([ids[target] for target in sorted(targets)]),
            {letter: np.sort([ids[word] for word in own]) for letter, own in words.items()},
            {letter: table["name"].combine_chunks() for letter, table in columns.items()},
            {letter: int(table["count"].to_numpy().sum()) for letter, table in columns.items()},
            rare,
        )

    @property
    def _top(self) -> int:
        return 0 if self.targets.targets else self.targets.top or DEFAULT_TOP

    def _wanted(self) -> dict[str, list[str]]:
        typed = pa.array([name.strip() for name in self.targets.targets or ()], pa.string())
        return {
            name: [name] if lemma_target(name) else [name, *(f"{name}.{letter}" for letter in LETTERS)]
            for name in self.spelling.words(typed).to_pylist()
        }

    def _content(self, terms: pa.Table) -> pa.Table:
        lemmas = pc.utf8_slice_codeunits(terms["name"].combine_chunks(), 0, -2)
        kept = content_words(lemmas, self.stop_words.mask(lemmas, keep_case=False))
        return terms.filter(pc.is_in(lemmas, pa.array(kept, pa.string())))

    def _targets(self, content: pa.Table, frequency: dict[str, int]) -> tuple[set[str], dict[str, int]]:
        least = self.targets.min_occurrences
        nouns_and_verbs = content.filter(pc.field("letter").isin(["n", "v"]))
        targets, rare = set(_names(_most_frequent(nouns_and_verbs, self._top, least=least))), {}
        for name, spelt in self._wanted().items():
            targets.update(term for term in spelt if frequency.get(term, 0) >= least)
            if targets.isdisjoint(spelt):
                rare[name] = max(frequency.get(term, 0) for term in spelt)
        if not targets:
            raise no_target_error(least, _explain(rare, content["name"].combine_chunks(), least))
        return targets, rare


def _names(table: pa.Table) -> list[str]:
    return table["name"].to_pylist()


def _most_frequent(table: pa.Table, most: int, letter: str | None = None, least: int = 1) -> pa.Table:
    own = table.filter(pc.field("letter") == letter) if letter else table
    return own.filter(pc.field("count") >= least).sort_by(_BY_FREQUENCY)[:most]


def _explain(rare: dict[str, int], terms: pa.Array, least: int) -> list[str]:
    return explain_rare(
        rare,
        least,
        lambda name: (
            "is a phrase, and PCNMA knows only words" if " " in name else "is no lemma of the corpus"
        ),
        lambda name: near_spellings(lemma_target(name) or f"{name}.n", terms),
    )
