"""Stop lists: a language's function words, a user's list of words, or an NSP file of patterns."""

import hashlib
import json
import logging
import unicodedata
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.text.function_words import MORE_ENGLISH, NOT_ENGLISH, OWN_LISTS
from wsd_spark.text.languages import LANGUAGES
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.text.word_lists import WORD_HEADER, word_column

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 16 << 20

_PATTERN_LINE = regex.compile(r"/(.+)/")
_MODE_LINE = regex.compile(r"@stop\.mode\s*=\s*(or|and)", regex.IGNORECASE)
_COMMENT = regex.compile(r"(?:^|\s)(?:#|//).*")
_SEPARATOR = regex.compile(r"[\s,;|，、]+")
_PHRASE = regex.compile(r"\w:? +\w")
_QUOTES = "\"'“”‘’«»[](){}"


@dataclass(frozen=True)
class StopWords:
    """Words that keep their place in a text but are left out of pairs.

    A pair is dropped if either of its words is stopped (``mode`` "or"), or only if both are ("and").
    """

    words: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    mode: Literal["or", "and"] = "or"
    any_case: bool = False

    @property
    def digest(self) -> str:
        """A hash of the content, whatever the order and layout of the file that it came from."""
        return hashlib.sha256(json.dumps(astuple(self)).encode()).hexdigest()[:16]

    def mask(self, words: pa.Array, *, keep_case: bool) -> np.ndarray:
        """Which of ``words`` are stopped. They are in NFC and, unless ``keep_case``, case-folded."""
        listed = list(self.words)
        if self.any_case or not keep_case:
            listed += [unicodedata.normalize("NFC", word.casefold()) for word in self.words]
        spelled = pc.utf8_lower(words) if self.any_case and keep_case else words
        stopped = np.array(pc.is_in(spelled, pa.array(listed, words.type)), dtype=bool)
        if self.patterns:
            stopped |= _search(words, self.patterns, keep_case=keep_case)
        return stopped


def load_stop_words(
    spec: str,
    *,
    opener: Opener = Opener(),  # noqa: B008
    tokenizer: Tokenizer = Tokenizer(),  # noqa: B008
) -> StopWords:
    """The stop list that ``spec`` names: languages by code or English name, a file, or "none".

    Its words are spelled for the vocabulary of ``tokenizer``.
    """
    if spec.strip().lower() == "none":
        return StopWords()
    if languages := named_languages(spec):
        words = {word for language in languages for word in _language_list(language, tokenizer)}
        return StopWords(tuple(sorted(words)), any_case=True)
    lines = _read_lines(spec, opener)
    if any(_PATTERN_LINE.fullmatch(line) and not line.startswith("//") for line in lines):
        return _parse_patterns(lines, spec)
    return _parse_words(lines, spec, tokenizer)


def named_languages(spec: str) -> list[str]:
    """The English names of the languages in ``spec``, such as "zh,english"; none if it is a file."""
    names = [LANGUAGES.get(name.strip(), name.strip()) for name in spec.lower().split(",")]
    return names if set(names) <= set(LANGUAGES.values()) else []


@cache
def _language_list(language: str, tokenizer: Tokenizer) -> tuple[str, ...]:
    if language in OWN_LISTS and (tokenizer.rules > 1 or language != "chinese"):
        return tuple(OWN_LISTS[language].split())
    from bm25s import tokenization  # slow to import, and few commands need it

    words = tokenization.Tokenizer(stopwords="english_plus" if language == "english" else language).stopwords
    listed = set(_with_pieces([*words, *(MORE_ENGLISH.split() if language == "english" else ())]))
    if language == "english" and tokenizer.mends_negations:
        listed -= set(NOT_ENGLISH.split())
    return tuple(listed)


def _read_lines(url: str, opener: Opener) -> list[str]:
    fs, path = opener.locate(url)
    try:
        with fs.open(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"{url} is too large for a stop list: the limit is {MAX_FILE_BYTES >> 20} MiB")
        return [line.strip() for line in content.decode("utf-8-sig").splitlines()]
    except FileNotFoundError:
        raise InputError(
            f"the stop list {url!r} is not a file, 'none', or one of these languages: "
            + ", ".join(f"{name} ({code})" for code, name in LANGUAGES.items())
        ) from None
    except OSError as error:
        raise InputError(f"cannot read the stop list {url}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{url}, line {line}: a stop list must be saved as UTF-8") from error


def _parse_words(lines: list[str], url: str, tokenizer: Tokenizer) -> StopWords:
    if any(line.startswith("|") for line in lines):  # Snowball's lists mark their comments with a bar
        lines = [line.partition("|")[0] for line in lines]
    mode: Literal["or", "and"] = "or"
    rows: dict[int, str] = {}
    for number, line in enumerate(lines, 1):
        if line.lower().startswith("@stop"):
            mode = _parse_mode(line, f"{url}, line {number}")
        elif any(_SEPARATOR.split(uncommented := _COMMENT.sub("", line))):
            rows[number] = uncommented
    cells = word_column(list(rows.values()), url) or _below_header(rows, url)
    entries = [entry for cell in cells for entry in _SEPARATOR.split(cell) if entry]
    return StopWords(
        _with_pieces(entries) if tokenizer.rules == 1 else _with_tokens(entries, tokenizer), mode=mode
    )


def _below_header(rows: dict[int, str], url: str) -> list[str]:
    """The lines of a list that is no table, without a first one such as "stopwords"."""
    lines = list(rows.values())
    if len(lines) > 1 and WORD_HEADER.fullmatch(header := lines[0].strip(_QUOTES + ",; \t")):
        logger.warning(
            "note: in %s, %r is taken for a header; if it is a stop word, move it down", url, header
        )
        return lines[1:]
    _refuse_title(list(rows.items()), url)
    return lines


def _refuse_title(rows: list[tuple[int, str]], url: str) -> None:
    """A capitalised phrase above a list that has no phrases: its words should not be stopped unnoticed."""
    phrases = [number for number, line in rows if _PHRASE.search(line)]
    on_top = [number for number, _ in rows[: len(phrases)]]
    if phrases and phrases == on_top and len(rows) >= 2 * len(phrases) and rows[0][1][0].isupper():
        raise InputError(
            f"{url}, line {phrases[0]} looks like a title: begin it with #, or give each word its own line"
        )


def _parse_patterns(lines: list[str], url: str) -> StopWords:
    mode: Literal["or", "and"] = "and"
    patterns = set()
    for number, line in enumerate(lines, 1):
        place = f"{url}, line {number}"
        if line.lower().startswith("@stop"):
            mode = _parse_mode(line, place)
        elif match := _PATTERN_LINE.fullmatch(line):
            patterns.add(_checked_pattern(unicodedata.normalize("NFC", match[1]), place))
        elif line and not line.startswith("#"):
            raise InputError(f"{place}: expected a /pattern/, as on the other lines, not {line[:60]!r}")
    return StopWords(patterns=tuple(sorted(patterns)), mode=mode)


def _parse_mode(line: str, place: str) -> Literal["or", "and"]:
    if not (match := _MODE_LINE.fullmatch(line)):
        raise InputError(f"{place}: expected @stop.mode=OR or @stop.mode=AND, not {line[:60]!r}")
    return "or" if match[1].lower() == "or" else "and"


def _checked_pattern(pattern: str, place: str) -> str:
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise InputError(f"{place}: /{pattern[:60]}/ is not a regular expression: {error}") from error
    return pattern


def _with_quotes_alike(entries: Iterable[str]) -> tuple[str, ...]:
    """Without quotation marks around them, and with either apostrophe."""
    words = {unicodedata.normalize("NFC", entry).strip(_QUOTES) or entry for entry in entries}
    words |= {word.replace("'", "’") for word in words} | {word.replace("’", "'") for word in words}
    return tuple(sorted(words))


def _with_pieces(entries: Iterable[str]) -> tuple[str, ...]:
    """The entries and their runs of letters: "isn't" stands for "isn" and "t" as well."""
    words = _with_quotes_alike(entries)
    return tuple(sorted({*words, *regex.findall(r"\w+", " ".join(words))}))


def _with_tokens(entries: Iterable[str], tokenizer: Tokenizer) -> tuple[str, ...]:
    """The same as the vocabulary spells them. A word that the segmenter would cut does not stop its parts."""
    words = pa.array(_with_quotes_alike(entries), pa.large_string())
    plain = Tokenizer(
        keep_case=tokenizer.keep_case, dotless_i=tokenizer.dotless_i, negations=tokenizer.negations
    )
    return tuple(sorted({*plain.normalise(words).to_pylist(), *plain.tokenize(words).words.to_pylist()}))


def _search(words: pa.Array, patterns: tuple[str, ...], *, keep_case: bool) -> np.ndarray:
    """Which words hold a match of any pattern."""
    # /\bThe\b/ should find the folded word, but /^[A-Z]/ must not come to match every word.
    branches = [p if keep_case or "[" in p or r"\p" in p else f"(?i:{p})" for p in patterns]
    either = "|".join(branches)
    try:
        # Arrow's engine is far quicker, but its \b and \w know only ASCII, and it has no look-around.
        found = np.array(pc.match_substring_regex(words, either), dtype=bool)
        unsure = np.flatnonzero(pc.invert(pc.string_is_ascii(words)))
    except pa.ArrowInvalid:
        found, unsure = np.zeros(len(words), bool), np.arange(len(words))
    search = regex.compile(f"(?|{either})").search
    found[unsure] = [search(word) is not None for word in words.take(unsure).to_pylist()]
    return found
