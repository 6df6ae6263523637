"""Keys: which sense or cluster each instance has.

A line is ``word instance-id label``, or has several labels, each perhaps ``label/weight``. A table with
a header is read by the names of its columns.
"""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from os import PathLike
from typing import TypeAlias
from unicodedata import normalize

from wsd_spark.corpus.whole_file import read_text
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.instances.cells import read_records, whole_numbers
from wsd_spark.instances.columns import Header, find_key_header
from wsd_spark.instances.instance import as_field
from wsd_spark.settings.instances import InstanceSettings

# word -> instance id -> label -> weight
Key: TypeAlias = dict[str, dict[str, dict[str, float]]]
# The word of an instance whose key does not name one.
UNNAMED = "*"

_Row: TypeAlias = tuple[int, list[str]]  # a line's number and fields

_LOCAL = Opener()
_TITLE_LINES = 3  # at most
_PART_OF_SPEECH = re.compile(r"(?<=.)(?:[.-][nvajr]|[._-](?:noun|verb|adj|adv|nn|vb|jj|rb))$")
_WEIGHTED = re.compile(r"(.+)/(\d+\.?\d{0,30}(?:[eE][-+]?\d{1,2})?|\.\d{1,30})")
_NO_LABEL = ("", "NA", "#N/A", "NaN", "nan")  # as R, spreadsheets and pandas write a gap
_MARKUP_ID = re.compile(r"""<(?:instance|sense)\s+id=["']([^"'<>]+)["']""")
_HEADER = re.compile(
    r"(?i)\W?(?:word|lemma|target)\W+(?:instance|context)?[\W_]?(?:id)?\W+\w*(?:label|sense|cluster)\w*\W*"
)


def lemma_of(word: str) -> str:
    """``art`` for ``art.n``, ``Art-N``, ``art_nn`` or ``art``."""
    return _PART_OF_SPEECH.sub("", normalize("NFC", word).replace("İ", "i").lower())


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


def parse_key(
    document: str,
    *,
    name: str,
    tally: Counter[str],
    gold: InstanceSettings | None = None,
    word: str = UNNAMED,
) -> Key:
    """The key in the file ``name``. ``gold`` may name its columns; ``word`` is for a table without one."""
    key: Key = {}
    lines = list(io.StringIO(document))
    header = find_key_header(lines, gold, name=name)
    if header and not _is_plain(header):
        rows = _table_rows(lines, header, name=name, word=word, tally=tally)
    else:
        numbered = _without_title(list(_rows(document, tally)), tally)
        rows = [(f"{name}, line {number}", fields) for number, fields in numbered]
    for place, fields in rows:
        if len(fields) < 2:
            raise InputError(
                f"{place}: expected 'word instance-id label', divided by spaces or tabs, "
                f"but found {' '.join(fields)[:60]!r}"
            )
        word, instance_id, *labels = fields
        if not labels:
            tally["lines without a label skipped"] += 1
            continue
        weights = dict(map(_label_and_weight, labels))
        known = key.setdefault(word, {}).setdefault(instance_id, weights)
        if known != weights:
            raise InputError(f"{place}: {word} {instance_id} has other labels further up")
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


def with_labels_alike(key: Key, *, tally: Counter[str]) -> Key:
    """Gold senses in which a word's labels that differ only in case or form have their commonest spelling."""
    merged: Key = {}
    for word, instances in key.items():
        spellings: dict[str, str] = {}
        counts = Counter(label for weights in instances.values() for label in weights)
        same = {
            label: spellings.setdefault(normalize("NFC", label).casefold(), label)
            for label in sorted(counts, key=lambda label: (-counts[label], label))
        }
        if n_merged := len(same) - len(spellings):
            tally["gold labels taken for another that differs only in case or form"] += n_merged
        merged[word] = {
            instance: {same[label]: weight for label, weight in weights.items()}
            for instance, weights in instances.items()
        }
    return merged


def _is_plain(header: Header) -> bool:
    """Whether it only names the usual three fields, divided by spaces, so that there may be more labels."""
    roles = [header.columns.get(role) for role in ("word", "id", "answer")]
    return header.separator == " " and header.width == 3 and roles == [0, 1, 2]


def _table_rows(
    lines: list[str], header: Header, *, name: str, word: str, tally: Counter[str]
) -> list[tuple[str, list[str]]]:
    """Each row's place, and its fields as a line of a key would have them."""
    columns = header.columns
    if "answer" not in columns:
        if header.width != 3:
            raise InputError(
                f"{name}, line {header.line + 1}: no column is named sense, label or cluster; "
                "rename one, or for gold senses give --answer-column"
            )
        columns = columns | {"answer": 3 - sum(columns.values())}
        tally["tables with no column named sense or cluster, whose one other column was taken for it"] += 1
    records = read_records(lines, header, name=name)
    title = _fields(lines[header.line].strip())
    records = [(place, cells) for place, cells in records if _fields(" ".join(cells)) != title]

    def column(role: str) -> list[str]:
        return ["".join(cells[columns[role] :][:1]).strip() for _, cells in records]

    words = column("word") if "word" in columns else [word] * len(records)
    rows = []
    for (place, _), own, instance_id, label in zip(
        records, words, whole_numbers(column("id")), whole_numbers(column("answer")), strict=True
    ):
        if not (own and instance_id):
            raise InputError(f"{place}: the {'id' if own else 'word'} is empty")
        is_weighted = all(_WEIGHTED.fullmatch(part[-200:]) for part in label.split())
        labels = [] if label in _NO_LABEL else label.split() if is_weighted else [as_field(label)]
        rows.append((place, [as_field(own), as_field(instance_id), *labels]))
    if n_titles := sum(bool(line.strip(",; \t\n")) for line in lines[: header.line]):
        tally["title lines skipped"] += n_titles
    return rows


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
