"""The tables of a result that holds documents. That of "files" has every input that it has ever taken in."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.corpus.update_plan import HeldFile
from wsd_spark.settings.base import Settings
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Snapshot

DOCUMENTS = pa.schema(
    {
        "doc_key": pa.int64(),
        "doc_id": pa.string(),
        "date": pa.date32(),
        "source": pa.string(),
        "file": pa.string(),
        "text": pa.string(),
        "title": pa.string(),
        "language": pa.string(),
        "fingerprint": pa.string(),
        "conllu": pa.string(),
        "date_precision": pa.string(),
    }
)
SKIPPED = pa.schema(
    {"file": pa.string(), "reason": pa.string(), "count": pa.int64(), "file_number": pa.int64()}
)
FILES = pa.schema(
    {
        "file_number": pa.int64(),
        "file": pa.string(),
        "size": pa.int64(),
        "modified": pa.string(),
        "digest": pa.string(),
        "state": pa.string(),
    }
)

DOCUMENT_BITS = 40  # a doc_key is its file's number above its own number within the file


class Numbering(Settings):
    """The number of the first input file in a recipe."""

    first_file: int = 0


def further_fields(texts: Iterable[Result]) -> list[str]:
    """The columns that these texts' documents have after those of `DOCUMENTS`."""
    return list(dict.fromkeys(name for text in texts for name in text.settings(ReadSettings).further_fields))


def with_all_columns(documents: pa.Table, fields: Iterable[str]) -> pa.Table:
    """Parts differ: earlier releases wrote fewer columns, and each text has its own further ``fields``."""
    if "date_precision" not in documents.column_names:
        precision = pc.if_else(documents["date"].is_valid(), "day", pa.scalar(None, pa.string()))
        documents = documents.append_column("date_precision", precision)
    absent = pa.nulls(len(documents), pa.string())
    names = [*DOCUMENTS.names, *fields]
    return pa.table({name: documents[name] if name in documents.column_names else absent for name in names})


def read_ledger(folder: Folder, text: Result) -> list[HeldFile]:
    return [HeldFile(**row) for row in folder.read_table(text.tables["files"][0]).to_pylist()]


def held_files(folder: Folder, text: Result) -> list[HeldFile]:
    """The files that ``text`` stands for now."""
    return [held for held in read_ledger(folder, text) if held.is_current]


def write_ledger(out: Folder, files: Iterable[HeldFile]) -> DataFile:
    table = pa.Table.from_pylist([held._asdict() for held in files], FILES)
    return (out / "files").write_table(part_name(0), table)


def next_file(store: Snapshot) -> int:
    """The number that the next input file gets."""
    texts = map(store.result, store.texts)
    return max((text.settings(Numbering).first_file + len(text.recipe.inputs) for text in texts), default=0)
