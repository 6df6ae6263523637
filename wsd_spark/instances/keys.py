"""Keys: which sense or cluster each instance has.

A line is ``word instance-id label``, or has several labels, each perhaps ``label/weight``.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from os import PathLike
from typing import TypeAlias

from wsd_spark.corpus.whole_file import read_text
from wsd_spark.errors import InputError
from wsd_spark.files import Opener

# word -> instance id -> label -> weight
Key: TypeAlias = dict[str, dict[str, dict[str, float]]]
# The word of an instance whose key does not name one.
UNNAMED = "*"

_Row: TypeAlias = tuple[int, list[str]]  # a line's number and fields

_LOCAL = Opener()
_TITLE_LINES = 3  # at most
_PART_OF_SPEECH = re.compile(r"(?<=.)[.-](?:[nvajr]|noun|verb|adj|adv)$")
_WEIGHTED = re.compile(r"(.+)/(\d+\.?\d{0,30}(?:[eE][-+]?\d{1,2})?|\.\d{1,30})")
_MARKUP_ID = re.compile(r"""<(?:instance|sense)\s+id=["']([^"'<>]+)["']""")
_HEADER = re.compile(
    r"(?i)\W?(?:word|lemma|target)\W+(?:instance|context)?[\W_]?(?:id)?\W+\w*(?:label|sense|cluster)\w*\W*"
)


def lemma_of(word: str) -> str:
    """``art`` for ``art.n``, ``Art-N`` or ``art``."""
    return _PART_OF_SPEECH.sub("", word.lower())


def make_key(rows: Iterable[tuple[str, str, object]]) -> Key:
    """A key from ``(word, instance id, label)`` rows. An instance may have several rows."""
    key: Key = {}
    for word, instance_id, label in rows:
        key.setdefault(word, {}).setdefault(instance_id, {})[str(label)] = 1.0
    return key


def read_key(url: str | PathLike[str], *, tally: Counter[str] | None = None, opener: Opener = _LOCAL) -> Key:
    """The key in a file. ``tally`` receives a count of the lines that were skipped."""
    tally = Counter() if tally is None else tally
    return parse_key(read_text(str(url), opener=opener, tally=tally), name=str(url), tally=tally)


def parse_key(document: str, *, name: str, tally: Counter[str]) -> Key:
    """The key in the text of the file ``name``."""
    key: Key = {}
    for number, fields in _without_title(list(_rows(document, tally)), tally):
        if len(fields) < 2:
            raise InputError(
                f"{name}, line {number}: expected 'word instance-id label', divided by spaces or tabs, "
                f"but found {' '.join(fields)[:60]!r}"
            )
        word, instance_id, *labels = fields
        if not labels:
            tally["lines without a label skipped"] += 1
            continue
        weights = dict(map(_label_and_weight, labels))
        known = key.setdefault(word, {}).setdefault(instance_id, weights)
        if known != weights:
            raise InputError(f"{name}, line {number}: {word} {instance_id} has other labels further up")
        if known is not weights:
            tally["repeated lines skipped"] += 1
    return key


def key_lines(key: Key) -> Iterator[str]:
    """The lines of a key file, with weights only where one differs from 1."""
    for word, instances in key.items():
        for instance_id, weights in instances.items():
            yield f"{word} {instance_id} {_spell(weights)}\n"


def write_key(key: Key, url: str | PathLike[str], *, opener: Opener = _LOCAL) -> None:
    """Write a key file."""
    fs, path = opener.locate(str(url))
    try:
        with fs.open(path, "w", encoding="utf-8", newline="\n") as file:
            file.writelines(key_lines(key))
    except OSError as error:
        raise InputError(f"cannot write {url}: {error.strerror or error}") from error


def without_non_senses(key: Key, *, tally: Counter[str]) -> Key:
    """Gold senses without Senseval's marks P (proper name) and U (unassignable).

    Where all senses are named by single letters, P and U are senses like the rest.
    """
    if all(len(label) == 1 for word in key.values() for labels in word.values() for label in labels):
        return key
    kept: Key = {}
    for word, instances in key.items():
        for instance_id, weights in instances.items():
            if senses := {label: weight for label, weight in weights.items() if label not in ("P", "U")}:
                kept.setdefault(word, {})[instance_id] = senses
            else:
                tally["gold instances left out for having no tag but P or U"] += 1
    return kept


def _rows(document: str, tally: Counter[str]) -> Iterator[_Row]:
    for number, line in enumerate(document.split("\n"), start=1):
        # Senseval's comments start with !!.
        line = line.partition("!!")[0].strip()
        if line.startswith("# ") or _HEADER.fullmatch(line[:100]):
            tally["comment or header lines skipped"] += 1
        elif line.startswith("<instance"):
            yield number, [UNNAMED, *_MARKUP_ID.findall(line)]
        elif line.strip(",;"):
            yield number, _fields(line)


def _without_title(rows: list[_Row], tally: Counter[str]) -> list[_Row]:
    """Any three words read as a line of a key, so a title is known by being unlike all the lines below."""
    opening, body = rows[:_TITLE_LINES], rows[_TITLE_LINES:]
    words = Counter(word for _, fields in rows for word in fields[:1])

    def is_title(fields: list[str]) -> bool:
        shape = _shape(fields)
        return all(words[word] == 1 for word in fields[:1]) and all(
            _shape(other) != shape for _, other in body
        )

    title = list(takewhile(lambda row: is_title(row[1]), opening)) if body else []
    if title:
        tally["title lines skipped"] += len(title)
    return rows[len(title) :]


def _shape(fields: list[str]) -> list[str]:
    """Of the id and the first label: ``a.0`` for ``art.40001``."""
    return [re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", field)) for field in fields[1:3]]


def _fields(line: str) -> list[str]:
    """A key that went through a spreadsheet has quotation marks, or commas or semicolons for spaces."""
    fields = line.split()
    if len(fields) == 1 or fields[0].endswith((",", ";")):
        fields = re.split(r"[\s,;]+", line)
    return list(filter(None, (field.strip('"') for field in fields)))


def _label_and_weight(field: str) -> tuple[str, float]:
    weighted = _WEIGHTED.fullmatch(field) if "/" in field[-40:] else None
    return (weighted[1], float(weighted[2])) if weighted else (field, 1.0)


def _spell(weights: Mapping[str, float]) -> str:
    if all(weight == 1 and "/" not in label for label, weight in weights.items()):
        return " ".join(weights)
    return " ".join(f"{label}/{weight:.12g}" for label, weight in weights.items())
