"""The table `sense_history`: the senses that began or ended at each refresh. It also guards their ids."""

import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Snapshot

SENSE_HISTORY = "sense_history"

SCHEMA = pa.schema(
    {
        "refresh": pa.int32(),
        "word": pa.string(),
        "sense": pa.int32(),
        "event": pa.string(),
        "other_sense": pa.int32(),
        "overlap": pa.float64(),
        "count": pa.int64(),
        "label": pa.string(),
    }
)


def read_history(folder: Folder, senses: Result) -> pa.Table:
    """Empty for senses that were never refreshed."""
    files = senses.tables.get(SENSE_HISTORY, [])
    return pa.concat_tables([SCHEMA.empty_table(), *map(folder.read_table, files)])


def history_files(store: Snapshot) -> list[DataFile]:
    if files := store.result("senses").tables.get(SENSE_HISTORY):
        return files
    raise InputError("the senses have no history yet; `wsd-spark update --refresh` begins one")
