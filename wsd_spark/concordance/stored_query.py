"""A query as typed, read against a store: its words in the store's spelling, and the targets it may meet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.index.matching import WILDCARDS, Slot
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.settings.viewing import ConcordanceSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import words as known

MAX_WORDS = 20
MAX_CHARACTERS = 1000

# Letters that stand in for wildcards while a word is tokenised.
_DISGUISES = {"*": "qzxq", "?": "qxzq"}


@dataclass(frozen=True)
class Query:
    """Either ``slots``, one for each token, or a ``lemma`` such as bank.n."""

    slots: tuple[Slot, ...] = ()
    lemma: str | None = None
    name: str | None = None  # the target that the query names, if it does

    @classmethod
    def read(cls, store: Snapshot, typed: str, count_set: str, settings: ConcordanceSettings) -> Self:
        slots = read_slots(store, typed, count_set)
        if any(slot.patterns or len(slot.words) > 1 for slot in slots):
            return cls(_inflected(store, slots, count_set, settings.inflections))
        name = " ".join(slot.words[0] for slot in slots)
        if known.is_lemma(store, name, count_set):
            return cls(lemma=name, name=name)
        forms = known.forms(store).get(name)
        if forms and len(slots) < len(forms[0].split()):  # a target that the segmenter cuts
            return cls(Slot.of_forms(forms), name=name)
        if settings.exact or settings.inflections or not forms:
            return cls(_inflected(store, slots, count_set, settings.inflections), name=name)
        return cls(Slot.of_forms(forms), name=name)

    def targets(self, store: Snapshot) -> list[str]:
        """The targets whose tags may lie on a match."""
        if not (senses := StoredSenses.find(store)):
            return []
        names = known.targets(store)
        if self.lemma:
            return [name for name in (self.lemma, self.lemma[:-2]) if names.index(name).as_py() >= 0]
        inflected = known.forms(store)
        owners = pa.array([name for name in inflected for _ in inflected[name]], pa.string())
        forms = pa.array([form for name in inflected for form in inflected[name]], pa.string())
        found = {
            *names.filter(self._matches(names)).to_pylist(),
            *owners.filter(self._matches(forms)).to_pylist(),
        }
        if senses.annotating and len(self.slots) == 1:  # only a lemma's tags tell which forms it has
            found.update(known.lemma_targets(store))
        return sorted(found)

    def _matches(self, phrases: pa.Array) -> pa.Array:
        words = pc.split_pattern(phrases, " ")
        fits = pc.equal(pc.list_value_length(words), len(self.slots)).to_numpy(zero_copy_only=False).copy()
        for offset, slot in enumerate(self.slots):
            fits[fits] = slot.admits(pc.list_element(words.filter(fits), offset))[:-1]
        return pa.array(fits)


def read_slots(store: Snapshot, typed: str, count_set: str) -> tuple[Slot, ...]:
    """Spaces divide words, and a bar divides the alternatives for one."""
    if len(typed) > MAX_CHARACTERS:
        raise InputError(f"a query may have up to {MAX_CHARACTERS:,} characters, not {len(typed):,}")
    pieces = [list(filter(None, piece.split("|"))) for piece in re.sub(r"\s*\|\s*", "|", typed).split()]
    spelt = iter(_spellings(store, [option for piece in pieces for option in piece], count_set))
    slots = [slot for piece in pieces for slot in _slots(piece, [next(spelt) for _ in piece])]
    if not slots:
        raise InputError(f"the query {typed!r} holds no word, as the store divides text into words")
    if len(slots) > MAX_WORDS:
        raise InputError(f"a query may have up to {MAX_WORDS} words, not {len(slots):,}")
    return tuple(slots)


def _spellings(store: Snapshot, options: list[str], count_set: str) -> list[str]:
    """A run of letters with wildcards is taken for one word, and needs no tokenizer."""
    spelling = known.spelling(store, count_set)
    spelt = {
        option: spelling.word(option)
        for option in options
        if _has_wildcard(option) and re.fullmatch(r"[\w*?]+", option)
    }
    others = [option for option in options if option not in spelt]
    disguised = [option.translate(str.maketrans(_DISGUISES)) for option in others]
    for option, words in zip(others, known.spellings(store, disguised, count_set), strict=True):
        spelt[option] = words
        for wildcard, disguise in _DISGUISES.items():
            spelt[option] = spelt[option].replace(disguise, wildcard)
    return [spelt[option] for option in options]


def _slots(typed: list[str], spelt: list[str]) -> Iterator[Slot]:
    """One word as typed can be several in the store, as "long-term" is by default."""
    if len(spelt) == 1:
        yield from (_slot([word]) for word in spelt[0].split())
    elif any(len(words.split()) != 1 for words in spelt):
        raise InputError(f"in {'|'.join(typed)!r}, each alternative has to be one word of the store")
    elif spelt:
        yield _slot(spelt)


def _slot(options: list[str]) -> Slot:
    patterns = tuple(filter(_has_wildcard, options))
    return Slot(tuple(option for option in options if option not in patterns), patterns)


def _has_wildcard(option: str) -> bool:
    return not WILDCARDS.keys().isdisjoint(option)


def _inflected(
    store: Snapshot, slots: tuple[Slot, ...], count_set: str, language: str | None
) -> tuple[Slot, ...]:
    if not language:
        return slots
    from wsd_spark.senses.targets import Inflector  # slow to import

    inflector = Inflector(known.vocabulary(store, count_set), language, known.spelling(store, count_set))
    return tuple(
        slot._replace(words=tuple(form for word in slot.words for form in inflector.forms(word)))
        for slot in slots
    )
