"""The words of a written date in many languages, from the Unicode CLDR."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from wsd_spark.text.languages import language_code

# Tried after English. Any other language of the CLDR is tried if the user or the document names it.
_LANGUAGES = (
    "af ar be bg ca cs cy da de de_AT el es et eu fi fr ga gl he hi hr hu id is it lt lv mk ms nb nl pl pt "
    "ro ru sk sl sq sr sr_Latn sv sw tr uk"
)
# What stands around days and times, beside the words of a language's own patterns.
_FILLERS = "st nd rd th of the at on tues thur thurs er le de a las den am um uhr o del kl года"
_UNLISTED = {"sept": 9, "mrz": 3, "maerz": 3}  # as newspapers and Excel write them
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii".split()  # noqa: SIM905
_WORD = re.compile(r"[^\W\d_]+")


class _Names(NamedTuple):
    months: dict[str, int]
    others: set[str]  # days of the week, and words such as "de" in "14 de marzo"


def words_of(text: str) -> tuple[str, ...]:
    """Without case and accents, so that "FEVRIER" is "février"."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return tuple(_WORD.findall("".join(c for c in letters if not unicodedata.category(c).startswith("M"))))


@lru_cache(maxsize=4096)
def named_months(words: tuple[str, ...], preferred: tuple[str, ...]) -> set[int]:
    """The month that all the ``words`` of a date name. There are several if languages disagree."""
    if len(words) == 1 and words[0] in _ROMAN:
        return {_ROMAN.index(words[0]) + 1}
    for languages in map(language_code, preferred), ["en"], _LANGUAGES.split():
        if months := set(filter(None, (_month(words, _names(language)) for language in languages))):
            return months
    return set()


def _month(words: Sequence[str], names: _Names) -> int | None:
    """Of two words that may be months, the first is a day of the week: "mar, 9 mar 2021" in Spanish."""
    for place in reversed(range(len(words))):
        if words[place] in names.months and names.others.issuperset([*words[:place], *words[place + 1 :]]):
            return names.months[words[place]]
    return None


@cache
def _names(language: str) -> _Names:
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(language)
    except (ValueError, UnknownLocaleError):
        return _Names({}, set())
    literals = (re.sub(r"%\(\w+\)s", " ", pattern.format) for pattern in locale.date_formats.values())
    others = {word for _, word in _spellings(locale.days)} | set(words_of(" ".join([*literals, _FILLERS])))
    months = {word: number for number, word in _spellings(locale.months) if word not in ("d", "de")}
    return _Names(_UNLISTED | months, others)


def _spellings(names: Mapping) -> Iterable[tuple[int, str]]:
    """Full and short, alone and as inflected within a date."""
    for context in "format", "stand-alone":
        for width in "wide", "abbreviated":
            for number, name in names[context][width].items():
                yield from ((number, word) for word in words_of(name))
