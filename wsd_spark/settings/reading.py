"""How input files are read, and which of their documents are kept."""

import codecs
import datetime
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from wsd_spark.settings.base import Settings

# The modules of corpus/formats/. With "auto", the first of them that recognises a file reads it.
Format = Literal[
    "auto",
    "parquet",
    "wet",
    "jsonl",
    "wikiextractor",
    "trec",
    "gigaword",
    "reuters",
    "newsml",
    "nitf",
    "conllu",
    "text",
]
DOCUMENT_TYPES = ("story", "multi", "advis", "other", "all")


class ReadSettings(Settings):
    """The format of the input, the names of its fields and the selection of documents."""

    heading = "How the input is read"

    format: Format = Field("auto", description="Format of the input; auto tells it from each file's content.")
    encoding: str = Field("utf-8", description="Encoding of files that do not declare their own.")
    paragraphs: bool = Field(
        False, description="In plain text and text fields, end a context at a blank line, not at every line."
    )

    since: datetime.date | None = Field(None, description="Keep documents from this day on (YYYY-MM-DD).")
    until: datetime.date | None = Field(None, description="Keep documents up to and including this day.")
    sources: tuple[str, ...] = Field((), description="Keep documents from these sources, such as apw,nyt.")
    languages: tuple[str, ...] = Field(
        (), description="Leave out documents that are marked with a language other than these, such as en."
    )
    document_types: tuple[str, ...] = Field(
        ("story",), description="Gigaword types to keep: story, multi, advis, other, or all."
    )

    text_field: str | None = Field(None, description="JSON Lines or Parquet field that holds the text.")
    id_field: str | None = Field(None, description="Field that holds a document's id.")
    date_field: str | None = Field(None, description="Field that holds a document's date.")
    source_field: str | None = Field(None, description="Field that holds a document's source.")
    language_field: str | None = Field(None, description="Field that holds a document's language.")
    date_order: Literal["dmy", "mdy"] | None = Field(
        None, description="Whether the day or the month comes first in a date field's 01/02/2024."
    )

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
