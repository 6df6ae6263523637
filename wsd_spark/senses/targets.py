"""Chooses targets from a vocabulary, and finds their occurrences in a stream of word ids."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.errors import InputError
from wsd_spark.senses.lemmas import LemmaMatcher, lemma_target
from wsd_spark.text.languages import lemma_language
from wsd_spark.text.spelling import LATEST, Spelling
from wsd_spark.text.tokens import BREAK, Tokenizer, Tokens
from wsd_spark.text.word_index import WordIndex

_SPELLINGS_SEARCHED = 200_000  # the most frequent words; rarer ones are mostly misspellings themselves
_RARE_TARGETS_EXPLAINED = 50
_STRETCH = 1 << 19  # tokens searched at a time
_LEMMA_BATCH = 1 << 16  # occurrences at a time; their contexts take some 30 MB


class Target(NamedTuple):
    """A word or phrase, and the forms that count as it: words of the vocabulary with spaces between them.

    A lemma target such as ``bank.n`` has no forms; annotations tell where it occurs.
    """

    name: str
    forms: tuple[str, ...]


class NoNewTargetError(InputError):
    """Every word that was to be added is a target already."""

    def __init__(self, message: str = "nothing to add: those words are targets already") -> None:
        super().__init__(message)


class Occurrences(NamedTuple):
    """``ids[start:end]`` is a form of the target with that number."""

    targets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def spell(phrases: Sequence[str], tokenizer: Tokenizer) -> list[str]:
    """Each phrase as the vocabulary spells it, or as a lemma target is named; empty if it holds no token."""
    tokens = tokenizer.tokenize(phrases)
    words, folding = tokens.words.to_pylist(), replace(tokenizer.spelling, keep_case=False)
    spans = np.split(tokens.ids, tokens.text_bounds[1:-1])
    spelt = [" ".join(words[i] for i in span if i != BREAK) for span in spans]
    return [
        name if tokenizer.keep_case and name == typed else lemma_target(typed, folding) or name
        for typed, name in zip(phrases, spelt, strict=True)
    ]


def content_words(words: pa.Array, stop: np.ndarray) -> list[str]:
    """Those of ``words`` that are not stopped, begin with a letter and are more than one Latin letter."""
    looks_like_one = pc.match_substring_regex(words, r"^(\pL.|\p{Lo})").to_numpy(zero_copy_only=False)
    return words.filter(looks_like_one & ~stop).to_pylist()


def check_language(language: str) -> None:
    """Raises InputError unless the language's lemmas are known."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if lemma_language(language) not in SUPPORTED_LANGUAGES:
        raise InputError(f"--inflections: there are no lemmas for the language {language!r}")


class Inflector:
    """The forms that each lemma has among the frequent ``words``."""

    def __init__(self, words: pa.Array, language: str, spelling: Spelling = LATEST) -> None:
        from simplemma import Lemmatizer  # slow to import, and seldom needed

        check_language(language)
        self._lemmatize = partial(Lemmatizer(cache_max_size=0).lemmatize, lang=lemma_language(language))
        self._folded = replace(spelling, keep_case=False).word
        self._forms: dict[str, list[str]] = {}
        for word in words[:_SPELLINGS_SEARCHED].to_pylist():
            self._forms.setdefault(self.lemma(word), []).append(word)

    def lemma(self, word: str) -> str:
        found = self._lemmatize(word) if word else word
        return self._folded(found) if found != word and word == self._folded(word) else found

    def forms(self, word: str) -> list[str]:
        return sorted({word, *self._forms.get(self.lemma(word), [])})

    def targets(self, names: Sequence[str], stop_words: Container[str] = ()) -> list[Target]:
        """One target for the lemma of each name.

        A phrase inflects at its last word, and at its first if that is a lemma or the last is a stop word. So
        "carried out" becomes "carry out", while "operating system" does not find "operate system".
        """
        targets: dict[str, set[str]] = {}
        for name in names:
            typed = name.split(" ")
            lemmas, choices = list(typed), [[word] for word in typed]
            opens_with_head = self.lemma(typed[0]) == typed[0] or typed[-1] in stop_words
            for place in {len(typed) - 1} | ({0} if opens_with_head else set()):
                lemmas[place], choices[place] = self.lemma(typed[place]), self.forms(typed[place])
            targets.setdefault(" ".join(lemmas), set()).update(map(" ".join, product(*choices)))
        return [Target(name, tuple(sorted(found))) for name, found in targets.items()]


def with_inflections(names: Sequence[str], words: pa.Array, language: str) -> list[Target]:
    return Inflector(words, language).targets(names)


def near_spellings(name: str, words: pa.Array) -> list[str]:
    """Up to three of the frequent ``words`` that ``name`` may be a slip for."""
    choices = words[:_SPELLINGS_SEARCHED].to_numpy(zero_copy_only=False)
    matches = process.extract(name, choices, scorer=OSA.distance, score_cutoff=1 + (len(name) > 4), limit=4)
    return [word for word, distance, _ in matches if distance][:3]


def explain_rare(
    counts: Mapping[str, int],
    least: int,
    absence: Callable[[str], str],
    spellings: Callable[[str], list[str]],
) -> list[str]:
    """What to tell the user about targets that were left out. ``absence`` says why one was not found."""
    explained, others = list(counts)[:_RARE_TARGETS_EXPLAINED], list(counts)[_RARE_TARGETS_EXPLAINED:]
    notices = []
    for name in explained:
        fault = f"is too rare ({counts[name]} of {least} occurrences)" if counts[name] else absence(name)
        near = ", ".join(spellings(name))
        notices.append(f"the target {name!r} {fault}" + (f"; near spellings: {near}" if near else ""))
    return notices + ([f"also missing or too rare: {', '.join(others)}"] if others else [])


def no_target_error(least: int, notices: list[str]) -> InputError:
    return InputError("; ".join([f"no target occurs {least} times or more (--min-occurrences)", *notices]))


class Matcher:
    """Finds targets in text. ``known`` words keep their ids, and the targets' other words come next."""

    def __init__(self, targets: Sequence[Target], known: pa.Array) -> None:
        self.index = WordIndex(known)
        self._lemmas = LemmaMatcher([None if target.forms else target.name for target in targets])
        forms = {form: number for number, target in enumerate(targets) for form in target.forms}
        words = [form.split(" ") for form in forms]
        ids = iter(self.index.add(pa.array([word for form in words for word in form], pa.string())).tolist())

        # A trie. The node after one word is that word's id; deeper nodes are numbered on from there.
        self._width = len(self.index) + 2  # room for an unknown word and for BREAK
        edges: dict[int, int] = {}
        ending = {}
        for form, number in zip(words, forms.values(), strict=True):
            node = next(ids)
            for _ in form[1:]:
                node = edges.setdefault(node * self._width + next(ids), self._width + len(edges))
            ending[node] = number
        self._edges = np.array(sorted(edges), np.int64)
        self._children = np.array([edges[edge] for edge in sorted(edges)], np.int64)
        self._target_at = np.full(self._width + len(edges), -1, np.int32)
        self._target_at[list(ending)] = list(ending.values())
        self._target_at_word = self._target_at[: self._width]
        self._begins_phrase = np.isin(np.arange(self._width), self._edges // self._width)

    def find(self, ids: np.ndarray) -> Iterator[Occurrences]:
        """Every form, overlapping ones too, in batches. ``ids`` are from `index` and end in BREAK."""
        for offset in range(0, len(ids), _STRETCH):
            stretch = ids[offset : offset + _STRETCH]
            starts = np.flatnonzero(self._target_at_word[stretch] >= 0) + offset
            yield Occurrences(self._target_at[ids[starts]], starts, starts + 1)
            if len(self._edges):
                yield from self._find_phrases(ids, np.flatnonzero(self._begins_phrase[stretch]) + offset)

    def find_annotated(
        self, ids: np.ndarray, tokens: Tokens, annotations: Annotations
    ) -> Iterator[Occurrences]:
        """As `find`, with lemma targets too. All three arguments are about the same texts."""
        yield from self.find(ids)
        found = self._lemmas.find(tokens, annotations)
        for offset in range(0, len(found[0]), _LEMMA_BATCH):
            yield Occurrences(*(column[offset : offset + _LEMMA_BATCH] for column in found))

    def _find_phrases(self, ids: np.ndarray, starts: np.ndarray) -> Iterator[Occurrences]:
        nodes, length = ids[starts].astype(np.int64), 1
        while len(starts):
            wanted = nodes * self._width + ids[starts + length] % self._width
            places = np.searchsorted(self._edges, wanted).clip(max=len(self._edges) - 1)
            goes_on = self._edges[places] == wanted
            starts, nodes, length = starts[goes_on], self._children[places[goes_on]], length + 1
            ends_here = self._target_at[nodes] >= 0
            yield Occurrences(
                self._target_at[nodes[ends_here]], starts[ends_here], starts[ends_here] + length
            )
