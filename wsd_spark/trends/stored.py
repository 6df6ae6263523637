"""Reads the tallies behind the trends table, with the sense ids that curation gives."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.senses.stored import tagged_texts, tags_of
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot
from wsd_spark.tagging.stored_tags import Layers, by_source, tagged_parts, taught_layer

ADDED_TALLIES = "added_tallies"


@dataclass(frozen=True)
class TalliedPart:
    """A file of documents, and the files that were made from it."""

    documents: DataFile
    tags: Layers
    tallies: Layers
    days: DataFile


def tallies_of(text: str) -> str:
    """The name of the result that adds up the tags of one of `Snapshot.texts`."""
    return tags_of(text).replace("tags", "tallies", 1)


def tallied_parts(store: Snapshot) -> list[TalliedPart]:
    """The parts of all tagged text."""
    texts, results = tagged_texts(store), store.manifest.results
    if not texts or any(tallies_of(text) not in results for text in texts):
        raise InputError(f"the store {store.folder.url} has no trends; `wsd-spark tag` makes them")
    return [part for text in texts for part in _tallied_parts(store, text)]


def _tallied_parts(store: Snapshot, text: str) -> Iterator[TalliedPart]:
    tables = store.result(tallies_of(text)).tables
    added = by_source(tables.get(ADDED_TALLIES, []))
    taught, words = taught_layer(store, text, "tallies")
    for part, tallies, days in zip(tagged_parts(store, text), tables["tallies"], tables["days"], strict=True):
        computed = tallies, *(added[file.path] for file in part.tags.computed[1:])
        yield TalliedPart(*part, Layers(computed, taught.get(part.documents.path), words), days)


def write_days(folder: Folder, name: str, documents: pa.Table) -> DataFile:
    """How many documents each day and source has. The file's ``rows`` are the dated documents."""
    dated = documents.filter(pc.field("date").is_valid())
    days = dated.group_by(["date", "source"], use_threads=False).aggregate([([], "count_all")])
    columns = {
        "date": days["date"].cast(pa.int32()),
        "source": days["source"],
        "documents": days["count_all"],
    }
    arrays = {key: column.combine_chunks() for key, column in columns.items()}
    return folder.write_arrays(name, arrays, rows=len(dated))


def read_days(folder: Folder, file: DataFile) -> Iterator[tuple[datetime.date, str | None, int]]:
    dates, sources, documents = folder.read_arrays(file, ["date", "source", "documents"])
    return zip(dates.astype("datetime64[D]").tolist(), sources.to_pylist(), documents.tolist(), strict=True)
