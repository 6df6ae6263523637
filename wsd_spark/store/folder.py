"""Reads and writes a store's files, on the driver and in tasks.

A task's files have fixed names and fixed content, and appear whole or not at all. A retried or
speculative task therefore replaces a file by its equal, and a table's folder never holds a row twice.
Reading checks a file against its checksum, so that damage never passes into a new file that looks whole.
"""

import posixpath
import re
import uuid
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xxhash
from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from wsd_spark.errors import DamagedStoreError
from wsd_spark.files import Opener
from wsd_spark.store.manifest import DataFile
from wsd_spark.store.writing import Write, copy_remote, naming_a_full_disk, sync_folder, upload, write_on_disk

WORK = "work"
SCRATCH = "run"  # work/run-ID holds what no later run reads, so it is not synced

_BLOCK = 8 << 20
_ROW_GROUP = 1 << 20

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Folder:
    """A folder of a store. New files go into it; any file of the store can be read through it."""

    opener: Opener
    root: str
    path: str = ""

    def __truediv__(self, name: str) -> "Folder":
        return replace(self, path=self._relative(name))

    @property
    def parent(self) -> "Folder":
        return replace(self, path=posixpath.dirname(self.path))

    @property
    def url(self) -> str:
        return f"{self.root}/{self.path}".rstrip("/")

    @property
    def is_on_disk(self) -> bool:
        return isinstance(self.locate("")[0], LocalFileSystem)

    def file(self, name: str) -> DataFile:
        """A file that an earlier step wrote here, named without asking the file system."""
        return DataFile(path=self._relative(name), rows=0, size=0)

    def locate(self, path: str) -> tuple[AbstractFileSystem, str]:
        """The file system and full path for a path relative to the store."""
        fs, root = self.opener.locate(self.root)
        return fs, f"{root}/{path}".rstrip("/")

    def names(self) -> list[str]:
        fs, path = self.locate(self.path)
        fs.invalidate_cache()
        try:
            found = [entry.rstrip("/") for entry in fs.ls(path, detail=False)]
        except FileNotFoundError:
            return []
        return [entry.rpartition("/")[2] for entry in found if entry != path]

    def numbers(self) -> list[int]:
        """Those of the files here that have a `numbered_name`, in order."""
        return sorted(int(name[:8]) for name in self.names() if re.fullmatch(r"[0-9]{8}\.json", name))

    def remove(self) -> None:
        fs, path = self.locate(self.path)
        fs.invalidate_cache()
        with _unless_missing(fs, path):
            fs.rm(path, recursive=True)

    def remove_files(self, paths: Sequence[str]) -> None:
        """Paths are relative to the store. Unlike fsspec's `rm`, this takes none of them for a pattern."""
        fs, root = self.locate("")

        def remove(path: str) -> None:
            with _unless_missing(fs, f"{root}/{path}"):
                fs.rm_file(f"{root}/{path}")

        list(self.at_once(remove, paths))

    def at_once(self, request: Callable[[_Item], _Answer], items: Sequence[_Item]) -> Iterator[_Answer]:
        """`Opener.at_once`, for requests to this store."""
        return self.opener.at_once(self.root, request, items)

    def write_bytes(self, name: str, content: bytes, *, rows: int = 0, exclusive: bool = False) -> DataFile:
        """With ``exclusive``, raises FileExistsError unless this call is the one that creates the file."""
        return self._create(name, lambda file: file.write(content), rows, exclusive=exclusive)

    def read_bytes(self, file: DataFile) -> bytes:
        fs, path = self.locate(file.path)
        with self._naming_damage(file):
            content = fs.cat_file(path)
            _check(file, content)
        return content

    def link(self, file: DataFile, name: str) -> DataFile:
        """Give a file a second name here: a hard link on disk, and elsewhere a copy."""
        (fs, source), (_, target) = self.locate(file.path), self.locate(self._relative(name))
        if isinstance(fs, LocalFileSystem):
            with naming_a_full_disk(self.root):
                Path(target).parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileExistsError):  # from an earlier attempt, with the same content
                    Path(target).hardlink_to(source)
        else:
            copy_remote(fs, source, target, self._new_draft())
        return file.model_copy(update={"path": self._relative(name)})

    def write_table(self, name: str, table: pa.Table, **options: Any) -> DataFile:
        """Write Parquet; ``options`` are those of `pyarrow.parquet.write_table`."""
        defaults = {"compression": "zstd", "row_group_size": _ROW_GROUP, "write_statistics": False}
        return self._create(
            name, lambda file: pq.write_table(table, file, **(defaults | options)), len(table)
        )

    def read_table(self, file: DataFile, columns: Sequence[str] | None = None) -> pa.Table:
        return pq.ParquetFile(self._open(file)).read(columns, use_threads=False)

    def read_tables(self, files: Sequence[DataFile], columns: Sequence[str] | None = None) -> pa.Table:
        """The rows of one or more files, in order."""
        return pa.concat_tables(self.at_once(lambda file: self.read_table(file, columns), files))

    def take_rows(self, file: DataFile, rows: np.ndarray, columns: Sequence[str] | None = None) -> pa.Table:
        """The rows with these numbers. Only the row groups that hold them are unpacked."""
        parquet = pq.ParquetFile(self._open(file))
        sizes = np.array([parquet.metadata.row_group(i).num_rows for i in range(parquet.num_row_groups)])
        homes = np.searchsorted(np.cumsum(sizes), rows, side="right")
        is_read = np.bincount(homes, minlength=len(sizes)) > 0
        table = parquet.read_row_groups(np.flatnonzero(is_read).tolist(), columns, use_threads=False)
        return table.take(rows - np.cumsum(sizes * ~is_read)[homes])

    def select(
        self, file: DataFile, column: str, values: Collection[str], columns: Sequence[str] | None = None
    ) -> pa.Table:
        """The rows with one of ``values`` in ``column``. Statistics, if there are any, spare row groups."""
        parquet, wanted = pq.ParquetFile(self._open(file)), sorted(values)
        place = parquet.schema.names.index(column)

        def may_hold(group: int) -> bool:
            known = parquet.metadata.row_group(group).column(place).statistics
            if known is None or not known.has_min_max:
                return True
            first = bisect_left(wanted, known.min)
            return first < len(wanted) and wanted[first] <= known.max

        groups = list(filter(may_hold, range(parquet.num_row_groups)))
        table = parquet.read_row_groups(groups, columns, use_threads=False)
        return table.filter(pc.is_in(table[column], pa.array(wanted, pa.string())))

    def peek(self, file: DataFile, columns: Sequence[str]) -> pa.Table:
        """Small columns of a large Parquet file. The rest is not read, so only their pages are checked."""
        fs, path = self.locate(file.path)
        with self._naming_damage(file), fs.open(path, "rb") as source:
            return pq.ParquetFile(source, page_checksum_verification=True).read(columns, use_threads=False)

    def read_head(self, file: DataFile, n_rows: int) -> pa.Table:
        """Up to ``n_rows`` first rows of a Parquet file that has some."""
        return pa.table(next(self.read_batches(file, n_rows)))

    def read_batches(
        self, file: DataFile, n_rows: int, columns: Sequence[str] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """A Parquet file, unpacked ``n_rows`` at a time."""
        return pq.ParquetFile(self._open(file)).iter_batches(n_rows, columns=columns, use_threads=False)

    def write_arrays(
        self, name: str, arrays: Mapping[str, np.ndarray | pa.Array], *, rows: int = 0, compress: bool = False
    ) -> DataFile:
        """Write flat arrays of any lengths, as an Arrow file of one row with a list for each."""
        lists = {key: pa.LargeListArray.from_arrays([0, len(array)], array) for key, array in arrays.items()}
        batch = pa.record_batch(lists)
        options = pa.ipc.IpcWriteOptions(compression="lz4" if compress else None, use_threads=False)

        def write(file: IO[bytes]) -> None:
            with pa.ipc.new_file(file, batch.schema, options=options) as writer:
                writer.write(batch)

        return self._create(name, write, rows)

    def read_arrays(self, file: DataFile, names: Sequence[str]) -> list[Any]:
        """Read-only NumPy arrays, or Arrow arrays for strings. On disk they are mapped, not copied."""
        with self._open(file) as source:
            schema = pa.ipc.open_file(source).schema
            fields = [schema.get_field_index(name) for name in names]
            options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
            batch = pa.ipc.open_file(source, options=options).get_batch(0)
        arrays = [batch[name].values for name in names]
        return [array.to_numpy() if pa.types.is_primitive(array.type) else array for array in arrays]

    def fault(self, file: DataFile, *, size_only: bool = False) -> str | None:
        """How a file differs from what was written, such as "is missing"."""
        fs, path = self.locate(file.path)
        fs.invalidate_cache()
        try:
            if (size := fs.size(path)) != file.size:
                return f"is damaged: it has {size:,} bytes, not {file.size:,}"
            if size_only or not file.checksum:
                return None
            checksum = xxhash.xxh3_64()
            with fs.open(path, "rb") as source:
                while block := source.read(_BLOCK):
                    checksum.update(block)
        except FileNotFoundError:
            return "is missing"
        except OSError as error:
            return f"cannot be read: {error.strerror or error}"
        return None if checksum.hexdigest() == file.checksum else "is damaged: its checksum has changed"

    def sync_names(self, paths: Iterable[str]) -> None:
        """A file's content outlasts a power cut once it is written. This does the same for the way to it."""
        if self.is_on_disk:
            with naming_a_full_disk(self.root):
                for folder in {folder for path in paths for folder in Path(path).parents}:
                    sync_folder(self.root / folder)

    def _open(self, file: DataFile) -> pa.BufferReader:
        """The whole content, checked. On disk it is mapped."""
        fs, path = self.locate(file.path)
        if not isinstance(fs, LocalFileSystem):
            return pa.BufferReader(self.read_bytes(file))
        with self._naming_damage(file), pa.memory_map(path) as mapped:
            content = mapped.read_buffer()
            _check(file, content)
        return pa.BufferReader(content)

    @contextmanager
    def _naming_damage(self, file: DataFile) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, pa.ArrowException) as error:
            if file.checksum and (fault := self.fault(file)):
                raise DamagedStoreError(
                    f"{self.root}/{file.path} {fault}; `wsd-spark verify` says how to mend the store"
                ) from error
            raise

    def _relative(self, name: str) -> str:
        return f"{self.path}/{name}".lstrip("/")

    def _new_draft(self) -> str:
        return self.locate(f"{WORK}/drafts/{uuid.uuid4().hex}")[1]

    def _create(self, name: str, write: Write, rows: int, *, exclusive: bool = False) -> DataFile:
        relative = self._relative(name)
        fs, path = self.locate(relative)
        if not isinstance(fs, LocalFileSystem):
            size, checksum = upload(fs, path, self._new_draft(), write, exclusive=exclusive)
            return DataFile(path=relative, rows=rows, size=size, checksum=checksum)
        draft, durable = Path(self._new_draft()), not relative.startswith(f"{WORK}/{SCRATCH}-")
        with naming_a_full_disk(self.root):
            size, checksum = write_on_disk(Path(path), draft, write, exclusive=exclusive, durable=durable)
        return DataFile(path=relative, rows=rows, size=size, checksum=checksum)


def numbered_name(number: int) -> str:
    return f"{number:08}.json"


def part_name(number: int, suffix: str = "parquet") -> str:
    return f"part-{number:05}.{suffix}"


def _check(file: DataFile, content: bytes | pa.Buffer) -> None:
    """Scratch files are exempt: they live for minutes, and some are read at every step of an iteration."""
    is_scratch = file.path.startswith(f"{WORK}/")
    if file.checksum and not is_scratch and xxhash.xxh3_64_hexdigest(content) != file.checksum:
        raise OSError(f"{file.path} was not read as it was written")


@contextmanager
def _unless_missing(fs: AbstractFileSystem, path: str) -> Iterator[None]:
    """Lets the removal of a missing path pass, which HDFS reports as an input/output error."""
    with suppress(FileNotFoundError):
        try:
            yield
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                fs.info(path)
            raise
