"""Reads what lies behind the trends table: the tallies of tags, and the amount of text of each day."""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.errors import InputError
from wsd_spark.index.stored import PartReader, TextPart, text_parts
from wsd_spark.senses.stored import tagged_texts, tags_of
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.words import searched_set, token_settings
from wsd_spark.tagging.stored_tags import Layers, by_source, tagged_parts, taught_layer
from wsd_spark.trends.tallies import add_up

ADDED_TALLIES = "added_tallies"

_VOLUMES = pa.schema({"date": pa.date32(), "source": pa.string(), "words": pa.int64()})


@dataclass(frozen=True)
class TalliedPart:
    """A file of documents, and the files that were made from it. The first releases wrote no ``volumes``."""

    text: str
    tokens: TextPart
    tags: Layers
    tallies: Layers
    days: DataFile
    volumes: DataFile | None

    @property
    def documents(self) -> DataFile:
        return self.tokens.documents

    def read_days(self) -> pa.Table:
        """The number of ``documents`` of each date and source."""
        names = ["date", "source", "documents"]
        dates, sources, documents = self.tokens.folder.read_arrays(self.days, names)
        return pa.table([pa.array(dates).cast(pa.date32()), sources, documents], names)

    def read_volumes(self) -> pa.Table:
        """The number of ``words`` of each date and source."""
        return self.tokens.folder.read_table(self.volumes) if self.volumes else count_volumes(self.tokens)


def tallies_of(text: str) -> str:
    """The name of the result that adds up the tags of one of `Snapshot.texts`."""
    return tags_of(text).replace("tags", "tallies", 1)


def volumes_of(text: str) -> str:
    """The name of the result that adds up its words."""
    return tags_of(text).replace("tags", "volumes", 1)


def tokenised_parts(store: Snapshot, text: str) -> list[TextPart]:
    """With the tokens from which the senses came."""
    count_set = searched_set(store)
    return text_parts(store, text, count_set, token_settings(store, count_set))


def tallied_parts(store: Snapshot) -> list[TalliedPart]:
    """The parts of all tagged text."""
    texts, results = tagged_texts(store), store.manifest.results
    if not texts or any(tallies_of(text) not in results for text in texts):
        raise InputError(f"the store {store.folder.url} has no trends; `wsd-spark tag` makes them")
    return [part for text in texts for part in _tallied_parts(store, text)]


def _tallied_parts(store: Snapshot, text: str) -> Iterator[TalliedPart]:
    tables, counted = store.result(tallies_of(text)).tables, store.manifest.results.get(volumes_of(text))
    added = by_source(tables.get(ADDED_TALLIES, []))
    volumes = by_source(counted.tables["volumes"] if counted else [])
    taught, words = taught_layer(store, text, "tallies")
    columns = tagged_parts(store, text), tokenised_parts(store, text), tables["tallies"], tables["days"]
    for (documents, tags), tokens, tallies, days in zip(*columns, strict=True):
        computed = tallies, *(added[file.path] for file in tags.computed[1:])
        layers = Layers(computed, taught.get(documents.path), words)
        yield TalliedPart(text, tokens, tags, layers, days, volumes.get(documents.path))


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


def count_volumes(part: TextPart) -> pa.Table:
    """Of the dated documents only, so that a corpus without dates is not tokenised for nothing."""
    reader = PartReader(part)
    documents = reader.columns(["date", "source"])
    if documents["date"].null_count == len(documents):
        return _VOLUMES.empty_table()
    dated = documents.append_column("words", [reader.sizes]).filter(pc.field("date").is_valid())
    return add_up(dated, ["date", "source"]).cast(_VOLUMES)


def documents_by_day(days: Iterable[pa.Table]) -> dict[datetime.date, int]:
    """The sums of tables that have a date and a number of ``documents``."""
    sums: Counter[datetime.date] = Counter()
    for table in days:
        rows = add_up(table.select(["date", "documents"]).drop_null(), ["date"])
        sums.update(dict(zip(*rows.to_pydict().values(), strict=True)))
    return sums
