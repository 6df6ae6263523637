"""Annotations in a store: a file for each file of documents, with a row for each of its documents."""

from dataclasses import dataclass
from typing import Annotated

import pyarrow as pa

from wsd_spark.annotation.annotations import SCHEMA, Annotations
from wsd_spark.settings.base import ADDED
from wsd_spark.settings.counting import SpellingSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile


class Parser(SpellingSettings):
    """The model that made some annotations, and how lemmas are spelled. The first release had no version."""

    parser_model: str
    parser_version: Annotated[str | None, ADDED] = None


@dataclass(frozen=True)
class AnnotatedText:
    """The parts of an annotated corpus. File i of either list is about the same documents."""

    folder: Folder
    documents: list[DataFile]
    annotations: list[DataFile]

    def read(self, number: int) -> tuple[pa.ChunkedArray, Annotations]:
        texts = self.folder.read_table(self.documents[number], ["text"])["text"]
        return texts, read_annotations(self.folder, self.annotations[number])


def annotations_of(text: str) -> str:
    """The name of the result that annotates one of `Snapshot.texts`."""
    return "annotations" if text == "corpus" else text.replace("texts/", "annotations/")


def read_annotations(folder: Folder, file: DataFile) -> Annotations:
    """Text i is document i of the part. Memory peaks at about 18 times the part's text."""
    return Annotations.from_table(folder.read_table(file, SCHEMA.names))
