"""The table "files" of a result that holds documents: every input file that it has ever taken in."""

from collections.abc import Iterable

import pyarrow as pa

from wsd_spark.corpus.update_plan import HeldFile
from wsd_spark.store import schemas
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Result
from wsd_spark.store.store import Snapshot

DOCUMENT_BITS = 40  # a doc_key is its file's number above its own number within the file


def read_ledger(folder: Folder, text: Result) -> list[HeldFile]:
    return [HeldFile(**row) for row in folder.read_table(text.tables["files"][0]).to_pylist()]


def held_files(folder: Folder, text: Result) -> list[HeldFile]:
    """The files that ``text`` stands for now."""
    return [held for held in read_ledger(folder, text) if held.is_current]


def write_ledger(out: Folder, files: Iterable[HeldFile]) -> DataFile:
    table = pa.Table.from_pylist([held._asdict() for held in files], schemas.FILES)
    return (out / "files").write_table(part_name(0), table)


def next_file(store: Snapshot) -> int:
    """The number that the next input file gets."""
    recipes = (store.result(text).recipe for text in store.texts)
    return max((recipe.settings.get("first_file", 0) + len(recipe.inputs) for recipe in recipes), default=0)
