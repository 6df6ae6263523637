"""Between the user's DataFrames and a store. Spark itself writes and reads the Parquet, also over Connect."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import reduce

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import TimestampType

from wsd_spark.corpus.records import find_fields
from wsd_spark.corpus.stored_frames import save_once, used_columns
from wsd_spark.errors import InputError
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.store.folder import Folder
from wsd_spark.store.store import Snapshot

__all__ = ["DataFrame", "SparkSession", "read_table", "save_input"]


def read_table(
    sources: Mapping[frozenset[str], Sequence[str]],
    moves: Mapping[tuple[str, int], int | None],
    spark: SparkSession | None,
) -> DataFrame:
    """Files where they lie, less the words that they stand under, and with the senses' new ids."""
    if not (spark := spark or SparkSession.getActiveSession()):
        raise InputError("there is no active Spark session: pass one, or use table(), which needs none")
    frames = [
        _read(spark, *urls).filter(~F.col("word").isin(sorted(words))) if words else _read(spark, *urls)
        for words, urls in sources.items()
    ]
    frame = reduce(lambda one, other: one.unionByName(other), frames)
    if not moves:
        return frame
    rows = [(word, sense, into, True) for (word, sense), into in moves.items()]
    moved = spark.createDataFrame(rows, "word string, sense int, new_sense int, is_moved boolean")
    sense = F.when(F.col("is_moved"), F.col("new_sense")).otherwise(F.col("sense"))
    joined = frame.join(moved.hint("broadcast"), ["word", "sense"], "left")
    return joined.withColumn("sense", sense).select(frame.columns)


def _read(spark: SparkSession, *urls: str) -> DataFrame:
    """Earlier releases wrote fewer columns, so files from several folders may differ."""
    globs = [re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", _for_spark(url)) for url in urls]
    return spark.read.parquet(*globs, mergeSchema=len({url.rpartition("/")[0] for url in urls}) > 1)


def save_input(frame: DataFrame, store: Snapshot, settings: ReadSettings) -> tuple[str, ...]:
    """Write the columns that documents are read from into the store, and return their files.

    The same rows get the same files, however they are partitioned, so that a rerun finds its work done.
    """
    columns = _columns(frame, settings)

    def write(folder: Folder) -> str:
        frame.select(columns).write.parquet(_for_spark(folder.url))
        return _digest(_read(frame.sparkSession, folder.url))

    return save_once(store, write)


def _columns(frame: DataFrame, settings: ReadSettings) -> list[Column]:
    fields = find_fields(tuple(frame.columns), settings)
    columns = []
    for name in used_columns(frame.columns, settings):
        column = F.col(f"`{name.replace('`', '``')}`")
        # The day is that of the session's time zone, as the user sees it.
        is_time = fields.get("date") == (name,) and isinstance(frame.schema[name].dataType, TimestampType)
        columns.append(F.to_date(column).alias(name) if is_time else column)
    return columns


def _digest(frame: DataFrame) -> str:
    hashes = F.xxhash64(F.to_json(F.struct("*"))).cast("decimal(38)")
    [(n_rows, total)] = frame.select(F.count("*"), F.sum(hashes)).collect()
    if not n_rows:
        raise InputError("the DataFrame has no rows")
    return hashlib.sha256(f"{n_rows} {total}".encode()).hexdigest()[:24]


def _for_spark(url: str) -> str:
    """To Spark a bare path is on the cluster's default file system."""
    return url if re.match(r"\w{2,}:", url) else f"file:{url}"
