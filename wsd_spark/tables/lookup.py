"""What a store says about one word. Only a word that is not found as typed needs the slow imports."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.settings.counting import DEFAULT_SET, TokenSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reading import read_rows, table_files


@dataclass(frozen=True)
class WordEntry:
    """A word's frequency, its rows of the senses table, and its strongest rows of the pairs table."""

    word: str
    count: int
    senses: list[dict[str, Any]]
    collocations: list[dict[str, Any]]
    lemma_targets: tuple[str, ...] = ()  # such as bank.n and bank.v, for the word bank

    def share(self, sense: dict[str, Any]) -> float:
        return sense["count"] / max(1, self.count)


def look_up(store: Snapshot, typed: str, count_set: str, *, n_collocations: int) -> WordEntry:
    """Raises InputError, with near spellings, for a word that the store does not know."""
    word = known_word(store, typed, count_set)
    has_senses, has_counts = "senses" in store.manifest.results, _has_counts(store, count_set)
    # Senses count for a phrase or a lemma, hidden ones too; the vocabulary also has the uses without one.
    counted = [table for table, has in (("senses", has_senses), ("vocabulary", has_counts)) if has]
    return WordEntry(
        word,
        max(_frequency(store, table, count_set, word) for table in counted),
        _rows(store, "senses", count_set, word).to_pylist() if has_senses else [],
        collocations(store, word, count_set, n_collocations).to_pylist()
        if has_counts and n_collocations
        else [],
        tuple(name for name in _lemma_targets(store) if name[:-2] == word),
    )


def collocations(store: Snapshot, word: str, count_set: str, limit: int) -> pa.Table:
    """The rows of the pairs table in which ``word`` attracts another, by falling G².

    Pairs are of words as they were written, so a lemma target has those of its base form.
    """
    word = word[:-2] if word in _lemma_targets(store) else word
    pairs = _rows(store, "pairs", count_set, word)
    order = [("g2", "descending"), ("word1", "ascending"), ("word2", "ascending")]
    return pairs.filter(pairs["attracts"]).sort_by(order)[:limit]


def targets(store: Snapshot) -> pa.Array:
    """The words whose senses were induced, sorted."""
    return pc.unique(_words(store, "senses", DEFAULT_SET))


def known_word(store: Snapshot, typed: str, count_set: str) -> str:
    """The spelling of a target or of a word of the corpus; for any other, an error with near spellings."""
    known = _known_words(store, count_set)
    [word] = _spellings(store, [typed], count_set, known)
    if _is_among(word, known):
        return word
    fault = "is not in the corpus" if word.isalnum() and _has_counts(store, count_set) else "is not a target"
    raise _unknown(f"{typed!r} {fault}", word, known)


def known_target(store: Snapshot, typed: str) -> str:
    """The same for targets alone."""
    known = targets(store)
    [word] = _spellings(store, [typed], StoredSenses.open(store).count_set, known)
    if _is_among(word, known):
        return word
    raise _unknown(f"{typed!r} is not a target, so it has no senses", word, known)


def spellings(store: Snapshot, typed: Sequence[str], count_set: str) -> list[str]:
    """Each word or phrase as the store's tables would spell it."""
    return _spellings(store, typed, count_set, _known_words(store, count_set)) if typed else []


def _spellings(store: Snapshot, typed: Sequence[str], count_set: str, known: pa.Array) -> list[str]:
    counts = store.manifest.results.get(f"counts/{count_set}")
    words = [" ".join(word.encode(errors="replace").decode().split()) for word in typed]
    if counts:
        guesses = words if counts.settings(TokenSettings).keep_case else list(map(_folded, words))
    else:
        guesses = [word if _is_among(word, known) else _folded(word) for word in words]
    if not counts or set(guesses) == set(known.filter(pc.is_in(known, pa.array(guesses))).to_pylist()):
        return guesses
    from wsd_spark.counts.stored import CountSet
    from wsd_spark.senses.targets import spell

    return spell(words, CountSet.open(store, count_set).tokens.tokenizer)


def _lemma_targets(store: Snapshot) -> list[str]:
    senses = StoredSenses.find(store)
    if not (senses and senses.annotating):
        return []
    return [name for name in targets(store).to_pylist() if name[-2:-1] == "."]


def _folded(word: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).casefold())


def _has_counts(store: Snapshot, count_set: str) -> bool:
    """An exported model has none, and serves for its senses. Any other set that is named has to be there."""
    results = store.manifest.results
    return f"counts/{count_set}" in results or count_set != DEFAULT_SET or "senses" not in results


def _known_words(store: Snapshot, count_set: str) -> pa.Array:
    """The targets, and then the vocabulary."""
    lists = [targets(store)] if "senses" in store.manifest.results else []
    lists += [_words(store, "vocabulary", count_set)] if _has_counts(store, count_set) else []
    return pa.concat_arrays(lists)


def _words(store: Snapshot, table: str, count_set: str) -> pa.Array:
    parts = (store.folder.read_table(file, ["word"]) for file in table_files(store, table, count_set))
    return pa.concat_tables(parts)["word"].combine_chunks()


def _frequency(store: Snapshot, table: str, count_set: str, word: str) -> int:
    parts = (
        store.folder.read_table(file, ["word", "count"]) for file in table_files(store, table, count_set)
    )
    return sum(sum(part["count"].filter(pc.equal(part["word"], word)).to_pylist()) for part in parts)


def _rows(store: Snapshot, table: str, count_set: str, word: str) -> pa.Table:
    return pa.concat_tables(read_rows(store, table, count_set, [word]))


def _is_among(word: str, words: pa.Array) -> bool:
    return words.index(word).as_py() >= 0


def _unknown(fault: str, word: str, known: pa.Array) -> InputError:
    from wsd_spark.senses.targets import near_spellings

    near = near_spellings(word, pc.unique(known))
    near = known.filter(pc.starts_with(known, f"{word}."))[:3].to_pylist() or near  # such as bank.n for bank
    return InputError(fault + (f"; near spellings: {', '.join(near)}" if near and word else ""))
