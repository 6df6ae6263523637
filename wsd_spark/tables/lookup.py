"""What a store says about one word."""

from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.index.stored import TextPart, text_parts
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.settings.counting import DEFAULT_SET, CountSettings
from wsd_spark.settings.viewing import ShowSettings
from wsd_spark.sketches.shown import shown_sketch
from wsd_spark.sketches.stored import has_sketch, read_examples, read_strongest
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import reasons, usage, words
from wsd_spark.tables.collocations import collocations
from wsd_spark.tables.reading import computed_senses

_COLLOCATES_SHOWN = 6  # in each relation


@dataclass(frozen=True)
class WordEntry:
    """A word's frequency, its rows of the senses table, and its strongest rows of the pairs table."""

    word: str
    count: int
    senses: list[dict[str, Any]]
    forms: dict[str, int] = field(default_factory=dict)  # if the store takes inflections together
    collocations: list[dict[str, Any]] = field(default_factory=list)  # "words" has the usual order
    lemma_targets: tuple[str, ...] = ()  # such as bank.n and bank.v, for the word bank
    notes: tuple[str, ...] = ()  # why it has no senses, or no collocations

    def share(self, sense: dict[str, Any]) -> float:
        return sense["count"] / max(1, self.count)


def look_up(store: Snapshot, typed: str, count_set: str, settings: ShowSettings) -> WordEntry:
    """Raises InputError, with near spellings, for a word that the store does not know."""
    word = known_word(store, typed, count_set)
    lemmas, has_counts = words.lemma_targets(store), words.has_counts(store, count_set)
    if words.is_target(store, word):
        entry = senses_of(store, word, count_set)
        notes = [] if entry.senses else [reasons.why_no_rows(store, typed, word, "senses", count_set)]
    else:
        entry = WordEntry(word, words.frequency(store, word, count_set), [])
        notes = [reasons.why_no_senses(store, word)]
    if has_counts and (forms := words.forms(store).get(word)):
        entry = replace(entry, forms=usage.count_forms(_corpus(store, words.searched_set(store)), forms))
    if settings.sense is not None:
        number = sense_number(store, word, settings.sense)
        entry = replace(entry, senses=[sense for sense in entry.senses if sense["sense"] == number])
    n_collocates = min(settings.collocations, _COLLOCATES_SHOWN) if has_sketch(store) else 0
    entry = replace(entry, senses=with_evidence(store, entry.senses, n_collocates))
    if has_counts and settings.collocations:
        ranked = ranked_collocations(store, word, count_set, settings)
        pairs = _in_usual_order(store, word[:-2] if word in lemmas else word, ranked, count_set)
        notes += [] if pairs else [why_no_collocations(store, word, count_set, settings)]
        entry = replace(entry, collocations=pairs)
    return replace(
        entry, lemma_targets=tuple(name for name in lemmas if name[:-2] == word), notes=tuple(notes)
    )


def senses_of(store: Snapshot, target: str, count_set: str = DEFAULT_SET) -> WordEntry:
    """A target's senses, in the order of their numbers."""
    computed = computed_senses(store, [target])
    # Senses count for a phrase or a lemma, hidden ones too; the vocabulary also has the uses without one.
    count = max(sum(computed["count"].to_pylist()), words.frequency(store, target, count_set))
    return WordEntry(target, count, Curation.of(store).senses(computed).to_pylist())


def sense_number(store: Snapshot, target: str, typed: str) -> int:
    """Of the sense that has this number or name."""
    senses = senses_of(store, known_target(store, target)).senses
    for sense in senses:
        if typed.strip().casefold() in (
            str(sense["sense"]),
            (sense["name"] or str(sense["sense"])).casefold(),
        ):
            return sense["sense"]
    others = ", ".join(f"{sense['sense']} {sense['name'] or ''}".strip() for sense in senses)
    raise InputError(f"{target!r} has no sense {typed!r}, only {others or 'hidden ones'}")


def ranked_collocations(store: Snapshot, word: str, count_set: str, settings: ShowSettings) -> pa.Table:
    sense = None if settings.sense is None else sense_number(store, word, settings.sense)
    return collocations(store, word, count_set, settings.collocations, settings.ranking, sense)


def why_no_collocations(store: Snapshot, word: str, count_set: str, settings: ShowSettings) -> str:
    if settings.sense is not None:
        return f"sense {settings.sense} of {word!r} is too rare to have collocations"
    return reasons.why_no_pairs(store, word[:-2] if word in words.lemma_targets(store) else word, count_set)


def with_evidence(store: Snapshot, senses: list[dict[str, Any]], n_collocates: int) -> list[dict[str, Any]]:
    """Rows of `senses`, each with its "sketch" by relation, and its examples' sources as "citations"."""
    targets, citations = sorted({sense["word"] for sense in senses}), {}
    sketch = shown_sketch(read_strongest(store, targets, n_collocates)) if targets and n_collocates else {}
    for row in read_examples(store, targets).to_pylist() if targets else []:
        citations[row.pop("word"), row.pop("sense"), row["text"]] = row
    return [
        sense
        | {
            "sketch": sketch.get((sense["word"], sense["sense"]), {}),
            "citations": [
                citations.get((sense["word"], sense["sense"], text), {"text": text})
                for text in sense["examples"]
            ],
        }
        for sense in senses
    ]


def known_word(store: Snapshot, typed: str, count_set: str) -> str:
    """The spelling of a target or of a word of the corpus; for any other, an error with near spellings."""
    if "senses" not in store.manifest.results:
        store.result(f"counts/{count_set}")
    [word], known = words.spellings(store, [typed], count_set), words.known_words(store, count_set)
    if words.is_among(word, known):
        return word
    if word and (not word.isalnum() or not words.has_counts(store, count_set)):
        raise InputError(words.with_near_spellings(reasons.why_no_senses(store, word), word, known))
    raise InputError(words.with_near_spellings(f"{typed!r} is not in the corpus", word, known))


def known_target(store: Snapshot, typed: str) -> str:
    """The same for targets alone."""
    known = words.targets(store)
    [word] = words.spellings(store, [typed], words.searched_set(store))
    if words.is_among(word, known):
        return word
    raise InputError(words.with_near_spellings(reasons.why_no_senses(store, word or typed), word, known))


def _corpus(store: Snapshot, count_set: str) -> list[TextPart]:
    return text_parts(store, "corpus", count_set, words.token_settings(store, count_set))


def _in_usual_order(store: Snapshot, word: str, pairs: pa.Table, count_set: str) -> list[dict[str, Any]]:
    """An unordered count set has its pairs in alphabetical order."""
    rows, settings = pairs.to_pylist(), store.result(f"counts/{count_set}").settings(CountSettings)
    if "relation" in pairs.column_names:
        return [row | {"words": f"{row['word2']} ({row['relation']})"} for row in rows]
    if settings.ordered or not rows:
        return [row | {"words": f"{row['word1']} {row['word2']}"} for row in rows]
    others = [row["word2" if row["word1"] == word else "word1"] for row in rows]
    leads = usage.comes_first(_corpus(store, count_set), word, others, settings.window)
    return [
        row | {"words": f"{other} {word}" if is_first else f"{word} {other}"}
        for row, other, is_first in zip(rows, others, leads, strict=True)
    ]
