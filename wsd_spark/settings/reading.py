"""How input files are read, and which of their documents are kept."""

import calendar
import codecs
import datetime
import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from wsd_spark.settings.base import ADDED
from wsd_spark.settings.counting import SegmenterChoice

# The modules of corpus/formats/. With "auto", the first of them that recognises a file reads it.
Format = Literal[
    "auto",
    "parquet",
    "wet",
    "json",
    "jsonl",
    "tei",
    "conllu",
    "vertical",
    "wikiextractor",
    "trec",
    "gigaword",
    "reuters",
    "newsml",
    "nitf",
    "lexisnexis",
    "csv",
    "leipzig",
    "text",
]
DOCUMENT_TYPES = ("story", "multi", "advis", "other", "all")
CLOCKS = ("unix", "unix-ms", "unix-us", "unix-ns", "excel")

# Names that no further field can have: the parts of every document, and the table's own columns.
_PARTS = ("id", "doc_id", "date", "source", "language", "title", "text")
_OWN_COLUMNS = ("doc_key", "file", "fingerprint", "conllu", "date_precision")


class ReadSettings(SegmenterChoice):
    """The format of the input, the names of its fields and the selection of documents."""

    heading = "How the input is read"

    format: Format = Field("auto", description="Format of the input; auto tells it from each file's content.")
    encoding: str = Field("utf-8", description="Encoding of files that do not declare their own.")
    paragraphs: bool = Field(
        False, description="In plain text and text fields, end a context at a blank line, not at every line."
    )
    join_hyphenated: Annotated[bool, ADDED] = Field(
        False, description="Join words that a hyphen divides at the end of a line."
    )
    text_unit: Annotated[Literal["line", "file"], ADDED] = Field(
        "line", description="What a document is in plain text."
    )
    name_pattern: Annotated[str | None, ADDED] = Field(
        None,
        description="Regular expression for file names, whose named groups give the date, source and further "
        r"fields, such as '(?P<country>[A-Z]+)_(?P<date>\d{4})'.",
    )
    vertical_columns: Annotated[tuple[str, ...], ADDED] = Field(
        (), description="Columns of a vertical file, such as word,tag,lemma; by default told from the tokens."
    )

    since: datetime.date | None = Field(None, description="Keep documents from this day, month or year on.")
    until: datetime.date | None = Field(None, description="Keep documents up to and including this one.")
    sources: tuple[str, ...] = Field((), description="Keep documents from these sources, such as apw,nyt.")
    languages: tuple[str, ...] = Field(
        (), description="Leave out documents that are marked with a language other than these, such as en."
    )
    document_types: tuple[str, ...] = Field(
        ("story",), description="Gigaword types to keep: story, multi, advis, other, or all."
    )

    text_field: str | None = Field(None, description="Field or column that holds the text.")
    id_field: str | None = Field(None, description="Field that holds a document's id.")
    date_field: str | None = Field(None, description="Field that holds a document's date.")
    source_field: str | None = Field(None, description="Field that holds a document's source.")
    language_field: str | None = Field(None, description="Field that holds a document's language.")
    keep_fields: Annotated[tuple[str, ...], ADDED] = Field(
        (), description="Further fields to keep as columns of the documents, such as party,genre."
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        None, description="The order of day, month and year in a date such as 01/02/2024."
    )
    date_format: Annotated[str | None, ADDED] = Field(
        None, description=f"How dates are written: a pattern such as %d%m%Y, or {', '.join(CLOCKS)}."
    )

    @property
    def further_fields(self) -> tuple[str, ...]:
        """The columns that the documents get beside the usual ones."""
        groups = re.compile(self.name_pattern).groupindex if self.name_pattern else {}
        names = {name.casefold(): name for name in (*groups, *self.keep_fields)}
        return tuple(name for folded, name in sorted(names.items()) if folded not in _PARTS)

    def unselective(self) -> Self:
        """For a look at the first documents, which a selection might put at the very end."""
        return self.model_copy(update={"since": None, "until": None, "sources": (), "languages": ()})

    @field_validator("since", "until", mode="before")
    @classmethod
    def _whole_period(cls, value: Any, info: ValidationInfo) -> Any:
        if not (period := re.fullmatch(r"(\d{4})(?:-(\d\d?))?", str(value))):
            return value
        year, is_start = int(period[1]), info.field_name == "since"
        month = int(period[2] or (1 if is_start else 12))
        return datetime.date(year, month, 1 if is_start else calendar.monthrange(year, month)[1])

    @field_validator("name_pattern")
    @classmethod
    def _has_named_groups(cls, pattern: str | None) -> str | None:
        if pattern is None:
            return None
        pattern = re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", pattern)  # as R, Java and JavaScript name a group
        try:
            groups = tuple(re.compile(pattern).groupindex)
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from None
        if not groups:
            raise ValueError(r"it has no named group, such as (?P<date>\d{4})")
        cls._free_names(groups)
        return pattern

    @field_validator("keep_fields")
    @classmethod
    def _free_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if taken := [name for name in names if name.casefold() in _OWN_COLUMNS]:
            raise ValueError(f"the documents have a column {taken[0]!r} of their own")
        return tuple(sorted(set(names)))

    @field_validator("vertical_columns")
    @classmethod
    def _has_a_word(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(name.casefold() for name in names)
        if names and "word" not in names:
            raise ValueError("one of the columns must be word; lemma, lempos and tag are read too")
        return names

    @field_validator("date_format")
    @classmethod
    def _names_a_year(cls, form: str | None) -> str | None:
        if form and form not in CLOCKS:
            try:
                day = datetime.datetime(2001, 2, 3, tzinfo=datetime.UTC)
                is_usable = datetime.datetime.strptime(day.strftime(form), form).year == day.year
            except (ValueError, re.error):
                is_usable = False
            if not is_usable:
                raise ValueError(f"give a pattern with a year, such as %d.%m.%Y, or {', '.join(CLOCKS)}")
        return form

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "a".encode(name)
        except (LookupError, UnicodeError):
            raise ValueError(f"{name!r} is not an encoding; examples are utf-8, latin-1, cp1251") from None
        return codecs.lookup(name).name

    @field_validator("sources", "languages", "document_types")
    @classmethod
    def _one_spelling(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        """Order and letter case must not make a rerun look like a new selection."""
        return tuple(sorted({name.strip().casefold() for name in names} - {""}))

    @field_validator("document_types")
    @classmethod
    def _known_types(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not names or not set(names) <= set(DOCUMENT_TYPES):
            raise ValueError(f"choose from {', '.join(DOCUMENT_TYPES)}")
        return names

    @model_validator(mode="after")
    def _dates_in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError(f"--since {self.since} is later than --until {self.until}")
        return self


class IngestSettings(ReadSettings):
    """How files are read, and what becomes of resent stories and bad files."""

    keep_duplicates: bool = Field(default=False, description="Count a story each time that it was sent.")
    skip_bad_files: bool = Field(default=False, description="Record a file that cannot be read, and go on.")
