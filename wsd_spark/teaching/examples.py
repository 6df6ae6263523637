"""Reads the file that `teach` takes: a table of example sentences, of definitions, or a concordance."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from wsd_spark.errors import InputError
from wsd_spark.instances.cells import read_records, whole_numbers
from wsd_spark.instances.columns import CONCORDANCE, Header, column_name, find_header
from wsd_spark.instances.forms import TargetFinder
from wsd_spark.instances.keys import lemma_of
from wsd_spark.instances.source import Source
from wsd_spark.instances.table import FORMULA_GUARD, concordance_cells, read_table
from wsd_spark.methods.senseclusters.dictionary import Definition, Dictionary
from wsd_spark.settings.instances import InstanceSettings
from wsd_spark.teaching.passages import cut_passages

MAX_ROWS = 1_000_000

_OWN_COLUMNS = {
    "name": ("name", "sense_name"),
    "confidence": ("confidence",),
    "was": ("was",),
    "definition": ("definition", "gloss"),
    "entry": ("entry",),
}
_MISSING = {"NA", "NaN", "nan", "#N/A", "<NA>"}  # as R, pandas and spreadsheets write an empty cell
_MARKED = re.compile(r"<head>(.+?)</head>")
_ELLIPSES = re.compile(r"^\s*…\s?|\s?…\s*$")


class Example(NamedTuple):
    """A row of the file. A definition is all ``right``, and has no ``match``."""

    place: str
    word: str
    label: str  # a sense's name or number
    left: str
    match: str
    right: str
    name: str = ""  # in an exported concordance, the name beside the number
    confidence: float | None = None  # which shows that the row came from an export


@dataclass(frozen=True)
class Examples:
    """``numbers_senses`` says that a label such as 2 is the number of a sense, as in an exported file."""

    rows: list[Example]
    is_concordance: bool
    numbers_senses: bool
    corrects: bool  # whether the report saved it


def read_examples(
    source: Source, dictionary: Callable[[], Dictionary], *, language: str, tally: Counter[str]
) -> Examples:
    """The rows that have a sense. ``dictionary`` is called only if a row has neither text nor definition."""
    header, rows = _read_rows(source, tally)
    is_concordance = header.columns.keys() >= {*CONCORDANCE}
    if "word" not in header.columns and not is_concordance:
        raise InputError(f"{source.name}, line {header.line + 1}: no column is named word")
    if header.columns.keys() & {"position", "start"} and "context" in header.columns and not is_concordance:
        settings = InstanceSettings(inflection_language=language)
        for row, entry in zip(
            rows, read_table(source, settings, Counter(), first_number=1, heads=True), strict=True
        ):
            if entry.head:
                text, (start, end) = entry.text, entry.head
                row["context"] = f"{text[:start]}<head>{text[start:end]}</head>{text[end:]}"
    words = {row["word"].strip() for row in rows if row.get("word", "").strip()}
    reader = _RowReader(TargetFinder(words, language=language), cache(dictionary), tally)
    examples = [example for row in rows for example in reader.examples(row, is_concordance)]
    if not examples:
        raise InputError(f"{source.name}: no row has a sense and a context or definition")
    numbers_senses = is_concordance and bool(header.columns.keys() & {"name", "confidence", "was"})
    return Examples(examples, is_concordance, numbers_senses, corrects="was" in header.columns)


def _read_rows(source: Source, tally: Counter[str]) -> tuple[Header, list[dict[str, str]]]:
    lines = list(io.StringIO(source.text))
    header = _header(lines, source.name)
    records = read_records(lines, header, name=source.name)
    if len(records) > MAX_ROWS:
        raise InputError(f"{source.name} has {len(records):,} rows, and the limit is {MAX_ROWS:,}")
    titles, rows = _cells(lines[header.line], header), []
    for place, cells in records:
        if cells[: header.width] == titles:
            tally["repeated header rows skipped"] += 1
        else:
            cells += [""] * (header.width - len(cells))
            rows.append({role: cells[index] for role, index in header.columns.items()} | {"place": place})
    for role in header.columns.keys() & {"answer", "name"}:
        for row, cell in zip(rows, whole_numbers([row[role] for row in rows]), strict=True):
            label = unicodedata.normalize("NFC", " ".join(FORMULA_GUARD.sub("", cell).split()))
            row[role] = "" if label in _MISSING else label
    return header, rows


def _header(lines: list[str], name: str) -> Header:
    header = find_header(lines, InstanceSettings(), name=name)
    if not header or not header.columns.keys() & {"word", "answer", "match"}:  # definitions have no context
        header = find_header(lines, InstanceSettings(context_column="word"), name=name)
        if not header:
            raise InputError(
                f"{name}: no header row has the columns word, sense and context, or those of a concordance"
            )
        header = replace(
            header, columns={role: at for role, at in header.columns.items() if role != "context"}
        )
    titles = list(map(column_name, _cells(lines[header.line], header)))
    own = {
        role: titles.index(title)
        for role, names in _OWN_COLUMNS.items()
        for title in names
        if title in titles
    }
    return replace(header, columns=header.columns | own)


def _cells(line: str, header: Header) -> list[str]:
    return next(csv.reader([line], delimiter=header.separator, skipinitialspace=header.separator != "\t"))


@dataclass(frozen=True)
class _RowReader:
    finder: TargetFinder
    dictionary: Callable[[], Dictionary]
    tally: Counter[str]

    def examples(self, row: Mapping[str, str], is_concordance: bool) -> Iterator[Example]:
        cell = {
            role: " ".join(row.get(role, "").split())
            for role in ("word", "context", "definition", "entry", "match")
        }
        word, name = cell["word"] or cell["match"], row.get("name", "")
        label = row.get("answer", "") or name
        has_text = any(cell[role] for role in ("context", "definition", "match"))
        if not word and (label or cell["entry"]):
            raise InputError(f"{row['place']}: the word is empty")
        if (
            not has_text
            and not cell["entry"]
            and row.keys() & {"context", "match"}
            and not self._is_entry(row, label)
        ):
            self.tally["rows without a context skipped"] += 1
        elif word and (cell["entry"] or not has_text):
            for entry in self._entries(row["place"], word, cell["entry"] or label):
                text = f"{entry.synonyms} {entry.gloss}".strip()
                yield Example(row["place"], word, label or entry.name, "", "", text)
        if not has_text:
            return
        if not label:
            self.tally["rows without a sense skipped"] += 1
            return
        if cell["definition"]:
            yield Example(row["place"], word, label, "", "", cell["definition"])
        if is_concordance and cell["match"]:
            left, match, right = concordance_cells(row)
            left, right = (_ELLIPSES.sub("", side) for side in (left, right))
            yield Example(
                row["place"], word, label, left, match, right, name, _number(row.get("confidence", ""))
            )
        elif cell["context"]:
            yield Example(row["place"], word, label, *self._passage(word, cell["context"]))

    def _passage(self, word: str, text: str) -> tuple[str, str, str]:
        """Around the marked word, or else its first form. Loading the inflections is the last resort."""
        if marked := _MARKED.search(text):
            text, span = _MARKED.sub(r"\1", text), (marked.start(), marked.start() + len(marked[1]))
        elif exact := re.search(rf"(?<![^\W_]){re.escape(lemma_of(word))}(?![^\W_])", text, re.IGNORECASE):
            span = exact.span()
        elif found := self.finder.find(word, text, (0, len(text))):
            span = found
        elif not word.isascii() and (start := text.find(lemma_of(word))) >= 0:  # a script without spaces
            span = start, start + len(lemma_of(word))
        else:
            self.tally["contexts without their word, read as definitions"] += 1
            return "", "", text
        [passage] = cut_passages([text], [0], [span[0]], [span[1]]).to_pylist()
        return passage["left"], passage["match"], passage["right"]

    def _is_entry(self, row: Mapping[str, str], label: str) -> bool:
        try:
            return bool(label and self._entries(row["place"], row.get("word", "").strip(), label))
        except InputError:
            return False

    def _entries(self, place: str, word: str, wanted: str) -> Sequence[Definition]:
        """The dictionary's entry of that name, or without a name all those of the word."""
        try:
            entries = self.dictionary().define(lemma_of(word))
        except InputError as error:
            raise InputError(f"{place}: the row has no context or definition, and {error}") from error
        if letter := word.lower().removeprefix(lemma_of(word)).lstrip("."):
            entries = [entry for entry in entries if entry.part_of_speech in ("", letter)]
        names = wanted.casefold(), re.sub(r"\.0(\d)$", r".\1", wanted.casefold())
        if found := [entry for entry in entries if not wanted or entry.name.casefold() in names]:
            return found
        listed = ", ".join(entry.name for entry in entries)
        raise InputError(
            f"{place}: the row has no context or definition, and the dictionary has "
            + (f"no entry {wanted!r}, only: {listed:.300}" if entries else f"no word {word!r}")
        )


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None
