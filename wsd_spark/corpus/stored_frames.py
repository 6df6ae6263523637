"""The copies of users' DataFrames in a store, which are then read as Parquet files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import xxhash

from wsd_spark.corpus.records import find_fields, required_parts
from wsd_spark.errors import InputError
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.store import Snapshot

_INPUTS = "inputs"
_HASHED_ROWS = 1024


def used_columns(names: Sequence[str], settings: ReadSettings) -> list[str]:
    """The columns that documents are read from. One that is needed and missing is an error."""
    fields = find_fields(tuple(names), settings)
    for part in sorted(required_parts(settings) - fields.keys()):
        raise InputError(f"name the column that holds the {part}: give {part}_field one of {list(names)}")
    for name in sorted(set(settings.further_fields) - fields.keys()):
        raise InputError(f"there is no column {name!r}: give keep_fields some of {list(names)}")
    return sorted({path[0] for path in fields.values()})


def save_once(store: Snapshot, write: Callable[[Folder], str]) -> tuple[str, ...]:
    """The files that ``write`` leaves in a folder. It returns a digest of their content.

    The same content gets the same files, so that a rerun finds its work done.
    """
    store.create()
    folder = store.new_folder(_INPUTS, "dataframe")
    try:
        kept = _first_with_content(folder, write(folder))
    except BaseException:
        folder.remove()
        raise
    if kept != folder:
        folder.remove()
    return tuple(f"{kept.url}/{name}" for name in sorted(kept.names()) if name.endswith(".parquet"))


def save_pandas(frame: pd.DataFrame | pd.Series, store: Snapshot, settings: ReadSettings) -> tuple[str, ...]:
    """A Series is the text column. An index with a name is a column too."""
    if isinstance(frame, pd.Series):
        frame = frame.to_frame(settings.text_field or "text")
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    frame = (frame.reset_index(levels) if levels else frame).rename(columns=str)
    names = used_columns(list(frame.columns), settings)
    for name in set(names).intersection(frame.columns[frame.columns.duplicated()]):
        raise InputError(f"the DataFrame has two columns that are named {name!r}")
    if frame.empty:
        raise InputError("the DataFrame has no rows")
    table = pa.table({name: _to_arrow(frame[name]) for name in names})

    def write(folder: Folder) -> str:
        folder.write_table(part_name(0), table)
        digest = xxhash.xxh3_128()
        for start in range(0, len(table), _HASHED_ROWS):
            digest.update(repr(table.slice(start, _HASHED_ROWS).to_pylist()).encode())
        return digest.hexdigest()

    return save_once(store, write)


def _to_arrow(column: pd.Series) -> pa.Array:
    """Periods, and values of mixed types, go as they are printed."""
    if not isinstance(column.dtype, pd.PeriodDtype):
        with suppress(pa.ArrowException, UnicodeError, OverflowError):
            return pa.array(column, from_pandas=True)
    printed = [str(value).encode(errors="replace") for value in column]
    return pa.array(printed, pa.string(), mask=column.isna().to_numpy())


def _first_with_content(folder: Folder, digest: str) -> Folder:
    """A file named by the digest says which folder had that content first."""
    parent, _, name = folder.path.rpartition("/")
    inputs = replace(folder, path=parent)
    with suppress(FileNotFoundError):
        earlier = inputs / inputs.read_bytes(inputs.file(digest)).decode()
        if earlier.names():
            return earlier
    inputs.write_bytes(digest, name.encode())
    return folder
