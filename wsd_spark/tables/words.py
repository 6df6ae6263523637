"""The words that a store knows, and how it spells them. Only a word not found as typed needs slow imports."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.counts.stored_spelling import spelling_of
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.settings.counting import DEFAULT_SET, TokenSettings
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.catalogue import counted_set
from wsd_spark.tables.reading import table_files
from wsd_spark.text.scripts import without_spaces
from wsd_spark.text.spelling import Spelling


def targets(store: Snapshot) -> pa.Array:
    """The words whose senses were induced, sorted."""
    return pc.unique(_read_words(store.folder, store.result("senses").tables["senses"][0])["word"])


def is_target(store: Snapshot, word: str) -> bool:
    return "senses" in store.manifest.results and is_among(word, targets(store))


def lemma_targets(store: Snapshot) -> list[str]:
    """The targets such as bank.n."""
    senses = StoredSenses.find(store)
    if not (senses and senses.annotating):
        return []
    return [name for name in targets(store).to_pylist() if name[-2:-1] == "."]


def is_lemma(store: Snapshot, name: str, count_set: str) -> bool:
    """Whether a spelling is that of a lemma with its part of speech, and of no token."""
    return bool(re.fullmatch(r"[^.]+\.[nvar]", name)) and not frequency(store, name, count_set)


def forms(store: Snapshot) -> dict[str, list[str]]:
    """The forms of each target that has others than its name: inflections, or the segmenter's words."""
    if not (senses := StoredSenses.find(store)):
        return {}
    if senses.result.settings(TargetSettings).inflections:
        return senses.forms()
    if token_settings(store, searched_set(store)).segmenter == "none":
        return {}
    return {name: own for name, own in senses.forms().items() if own != [name]}


def vocabulary(store: Snapshot, count_set: str) -> pa.Array:
    """The words of the corpus, the most frequent first."""
    return _vocabulary(store, count_set)["word"].combine_chunks()


def frequency(store: Snapshot, word: str, count_set: str) -> int:
    """Of a single word in the corpus; 0 in a store without counts."""
    if f"counts/{count_set}" not in store.manifest.results:
        return 0
    rows = _vocabulary(store, count_set)
    return sum(rows["count"].filter(pc.equal(rows["word"], word)).to_pylist())


def frequencies(store: Snapshot, words: pa.ChunkedArray, count_set: str) -> np.ndarray:
    """Of words that the corpus has."""
    rows = _vocabulary(store, count_set)
    return rows["count"].take(pc.index_in(words, rows["word"])).to_numpy()


def corpus_size(store: Snapshot, count_set: str) -> int:
    """In words."""
    return pc.sum(_vocabulary(store, count_set)["count"]).as_py()


def has_counts(store: Snapshot, count_set: str) -> bool:
    """An exported model has none, and serves for its senses. Any other set that is named has to be there."""
    return f"counts/{count_set}" in store.manifest.results or count_set != DEFAULT_SET


def searched_set(store: Snapshot) -> str:
    """The count set whose tokens a search reads, unless the user names one: that of the senses."""
    senses = StoredSenses.find(store)
    return senses.count_set if senses and not store.is_model else DEFAULT_SET


def token_settings(store: Snapshot, count_set: str) -> TokenSettings:
    """Those of the count set; in a store without one, those of its senses or the usual ones."""
    if has_counts(store, count_set):
        return store.manifest.source(counted_set(store, count_set), "tokens").settings(TokenSettings)
    senses = store.manifest.results.get("senses")
    has_space = senses is not None and "space" in senses.recipe.settings
    return senses.settings(TokenSettings, "space") if senses and has_space else TokenSettings()


def known_words(store: Snapshot, count_set: str) -> pa.Array:
    """The targets, and then the vocabulary."""
    lists = [targets(store)] if "senses" in store.manifest.results else []
    lists += [vocabulary(store, count_set)] if has_counts(store, count_set) else []
    return pa.concat_arrays([pa.array([], pa.string()), *lists])


def spellings(store: Snapshot, typed: Sequence[str], count_set: str) -> list[str]:
    """Each word or phrase as the store's tables would spell it."""
    if not typed:
        return []
    known, settings = known_words(store, count_set), token_settings(store, count_set)
    words = [" ".join(word.encode(errors="replace").decode().split()) for word in typed]
    guesses = list(map(spelling(store, count_set).word, words))
    if settings.segmenter != "none":
        guesses = [whole if is_target(store, whole := without_spaces(guess)) else guess for guess in guesses]
    pieces = {piece for guess in guesses for piece in [guess, *guess.split()]}
    found = set(known.filter(pc.is_in(known, pa.array(pieces, pa.string()))).to_pylist())
    if all(guess in found or found.issuperset(guess.split()) for guess in guesses):
        return guesses
    from wsd_spark.counts.stored import tokenizer_for
    from wsd_spark.senses.targets import spell

    spelt = spell(words, tokenizer_for(settings))
    return [guess if guess in found else name for guess, name in zip(guesses, spelt, strict=True)]


def with_near_spellings(fault: str, word: str, known: pa.Array) -> str:
    from wsd_spark.senses.targets import near_spellings

    near = near_spellings(word, pc.unique(known))
    near = known.filter(pc.starts_with(known, f"{word}."))[:3].to_pylist() or near  # such as bank.n for bank
    return fault + (f"; near spellings: {', '.join(near)}" if near and word else "")


def spelling(store: Snapshot, count_set: str) -> Spelling:
    """How the store spells a single word."""
    return Spelling.of(spelling_of(store, count_set), keep_case=token_settings(store, count_set).keep_case)


def is_among(word: str, words: pa.Array) -> bool:
    return words.index(word).as_py() >= 0


def _vocabulary(store: Snapshot, count_set: str) -> pa.Table:
    return _read_words(store.folder, table_files(store, "vocabulary", count_set)[0])


@lru_cache(maxsize=2)  # the targets and the vocabulary, which one look-up asks for several times
def _read_words(folder: Folder, file: DataFile) -> pa.Table:
    return folder.read_table(file, ["word", "count"]).combine_chunks()
