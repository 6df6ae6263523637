"""Finding a target that is not marked and may be inflected, such as *lay* for ``lie.v``."""

import re
from collections.abc import Collection
from functools import cached_property
from unicodedata import normalize

import regex

from wsd_spark.errors import InputError
from wsd_spark.instances.instance import Span
from wsd_spark.instances.keys import lemma_of
from wsd_spark.text.languages import lemma_language
from wsd_spark.text.scripts import SPACED_LETTER

MAX_WORD = 500
# What may stand between the parts of a compound: take_place, take place, take-place.
_JOINT = r"[\s_-]+"
# In a script without spaces, a word may end anywhere.
_EDGE = rf"(?!(?<={SPACED_LETTER}\xad?)\xad?{SPACED_LETTER})"


class TargetFinder:
    """Finds the forms of some target words. The dictionaries load when first needed, once for all words."""

    def __init__(self, words: Collection[str], *, language: str) -> None:
        if len(longest := max(words, key=len, default="")) > MAX_WORD:
            raise InputError(
                f"the word {longest[:40]!r}... is longer than the limit of {MAX_WORD} characters"
            )
        self._words = words
        self._language = language
        self._patterns: dict[str, tuple[regex.Pattern[str], ...]] = {}

    def find(self, word: str, text: str, within: Span) -> Span | None:
        """The first form of ``word`` within a span; failing that, the first word with its stem."""
        if word not in self._patterns:
            forms = _JOINT.join(self._any_form(part) for part in _parts(word))
            start = _JOINT.join(
                rf"{_as_written(_stem(part))}(?:\xad?{SPACED_LETTER})*+" for part in _parts(word)
            )
            self._patterns[word] = tuple(
                regex.compile(rf"{_EDGE}{pattern}{_EDGE}", regex.IGNORECASE) for pattern in (forms, start)
            )
        for pattern in self._patterns[word]:
            if match := pattern.search(text, *within):
                return match.span()
        return None

    def is_at(self, word: str, text: str, span: Span) -> bool:
        """Whether a span that is said to hold ``word`` seems to, in whatever language."""
        if text[slice(*span)].lower().startswith(lemma_of(word)[:3]):
            return True
        found = self.find(word, text, span)
        return found is not None and found[0] == span[0]

    def _any_form(self, lemma: str) -> str:
        longest_first = sorted(self._forms[lemma], key=lambda form: (-len(form), form))
        return f"(?:{'|'.join(map(_as_written, longest_first))})"

    @cached_property
    def _forms(self) -> dict[str, set[str]]:
        from simplemma.strategies import DefaultDictionaryFactory

        forms = {part: {part} for word in self._words for part in _parts(word)}
        try:
            lemmas = DefaultDictionaryFactory().get_dictionary(lemma_language(self._language))
        except ValueError as error:
            raise InputError(
                f"--inflection-language: no dictionary for {self._language!r}; give a code such as en or ru"
            ) from error
        for form, lemma in lemmas.items():
            if (known := forms.get(lemma.lower())) is not None:
                known.add(form)
        if self._language == "en":
            # simplemma gives a form one lemma only, and so misses rose, bore and left as verbs.
            from lemminflect import getAllInflections

            for lemma, known in forms.items():
                known.update(*getAllInflections(lemma).values())
        return forms


def _as_written(form: str) -> str:
    """A pattern for ``form``, composed or not, and with any soft hyphens."""
    spellings = dict.fromkeys([form, normalize("NFD", form)])
    return "(?:" + "|".join("\xad?".join(map(regex.escape, each)) for each in spellings) + ")"


def _parts(word: str) -> list[str]:
    return [part for part in re.split(_JOINT, lemma_of(word)) if part] or [word]


def _stem(lemma: str) -> str:
    # In many languages an ending takes the place of the last letter; a short word needs all it has.
    return lemma[:-1] if len(lemma) > 4 else lemma
