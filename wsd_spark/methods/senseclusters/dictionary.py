"""Definitions of words, from WordNet's database files or from a table. Either is read whole."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import xxhash

from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.instances.columns import MAX_TITLE_LINES, find_header
from wsd_spark.instances.source import read_sources
from wsd_spark.instances.table import read_table
from wsd_spark.settings.instances import InstanceSettings

_WORDNET_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_DEFINITION_COLUMNS = ("definition", "gloss")
_SYNTACTIC_MARKER = re.compile(r"\(\w+\)$")


class Definition(NamedTuple):
    """One sense of a word. Only WordNet gives a part of speech (n, v, a or r) and synonyms."""

    name: str
    gloss: str
    part_of_speech: str = ""
    synonyms: str = ""


@dataclass(frozen=True)
class Dictionary:
    """The definitions of each word, in the dictionary's order."""

    entries: dict[str, list[Definition]]

    @property
    def digest(self) -> str:
        """Changes with any definition, and not with the way that the file was saved."""
        return xxhash.xxh3_64_hexdigest(json.dumps(self.entries, sort_keys=True).encode())

    def define(self, word: str) -> list[Definition]:
        return self.entries.get(_headword(word), [])


def load_dictionary(url: str, *, opener: Opener, tally: Counter[str]) -> Dictionary:
    """The dictionary in a folder of WordNet's ``index.*`` and ``data.*`` files, or in a CSV or TSV file."""
    fs, path = opener.locate(url)
    if fs.isfile(path):
        definitions = _read_table(url, opener, tally)
    elif fs.isfile(f"{path}/data.noun"):
        definitions = _read_wordnet(url, opener)
    else:
        raise InputError(
            f"--dictionary {url} is neither a table nor a folder with WordNet's data.noun; "
            "Debian's wordnet-base package installs one"
        )
    entries = defaultdict(list)
    for word, definition in definitions:
        entries[_headword(word)].append(definition)
    if not entries:
        raise InputError(f"{url} holds no definition")
    return Dictionary(dict(entries))


def _headword(word: str) -> str:
    return "_".join(unicodedata.normalize("NFKC", word).casefold().split())


def _read_wordnet(folder: str, opener: Opener) -> Iterator[tuple[str, Definition]]:
    def records(name: str) -> Iterator[str]:
        fs, path = opener.locate(f"{folder}/{name}")
        # The licence at the top of each file is indented.
        return (line for line in fs.read_text(path, encoding="utf-8").splitlines() if line[:1].strip())

    for tag, part in _WORDNET_FILES.items():
        try:
            synsets = dict(map(_parse_synset, records(f"data.{part}")))
            for word, _, n_senses, *fields in map(str.split, records(f"index.{part}")):
                for number, offset in enumerate(fields[-int(n_senses) :], start=1):
                    gloss, synonyms = synsets[offset]
                    yield word, Definition(f"{word}.{tag}.{number}", gloss, tag, synonyms)
        except (OSError, ValueError, LookupError) as error:
            raise InputError(f"{folder}: data.{part} or index.{part} is missing or damaged") from error


def _parse_synset(line: str) -> tuple[str, tuple[str, str]]:
    head, _, gloss = line.partition("|")
    offset, _, _, n_words, *fields = head.split()
    synonyms = (_SYNTACTIC_MARKER.sub("", word) for word in fields[: 2 * int(n_words, 16) : 2])
    return offset, (gloss.strip(), ", ".join(synonyms).replace("_", " "))


def _read_table(url: str, opener: Opener, tally: Counter[str]) -> Iterator[tuple[str, Definition]]:
    (source,) = read_sources([url], encoding="utf-8", opener=opener, tally=tally)
    opening = source.text.split("\n", MAX_TITLE_LINES)[:MAX_TITLE_LINES]
    for column in _DEFINITION_COLUMNS:
        settings = InstanceSettings(context_column=column)
        if (header := find_header(opening, settings, name=url)) and "word" in header.columns:
            break
    else:
        raise InputError(f"{url}: a dictionary needs a header row with the columns word and definition")
    senses: Counter[str] = Counter()
    for row in read_table(source, settings, tally, first_number=1, heads=False):
        word, gloss = _headword(row.word), " ".join(row.text.split())
        if not gloss:
            tally["dictionary rows without a definition skipped"] += 1
            continue
        senses[word] += 1
        yield word, Definition(row.answers[0] if row.answers else f"{word}.{senses[word]}", gloss)
