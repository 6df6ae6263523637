"""One code for each language, however a user or a corpus spells it."""

from functools import lru_cache

# The languages that have a stop list; these may also be given by name.
LANGUAGES = {
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "ja": "japanese",
    "ko": "korean",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
    "th": "thai",
    "tr": "turkish",
    "zh": "chinese",
}
_CODES = {spelling: code for code, name in LANGUAGES.items() for spelling in (code, name)}


@lru_cache(maxsize=1024)
def language_code(spelling: str) -> str:
    """The shortest ISO 639 code: "en" for "English", "eng" or "en-GB". Other names are only lower-cased."""
    name = spelling.strip().lower()
    if name in _CODES:
        return _CODES[name]
    import langcodes

    try:
        return langcodes.standardize_tag(name, macro=True).partition("-")[0]
    except ValueError:
        return name


def lemma_language(spelling: str) -> str:
    """The code under which the language's lemmas are listed. Norwegian is taken for Bokmål."""
    code = language_code(spelling)
    return "nb" if code == "no" else code
