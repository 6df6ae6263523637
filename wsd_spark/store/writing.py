"""Writes a file so that it appears whole or not at all, even after a power cut."""

import errno
import os
import posixpath
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import pyarrow as pa
import xxhash
from fsspec import AbstractFileSystem

from wsd_spark.errors import DiskFullError
from wsd_spark.files import make_folder, protocols

Write = Callable[[IO[bytes]], object]
SizeAndChecksum = tuple[int, str]

_RENAMING = {"hdfs", "sftp"}  # they show a file while it grows, and can rename one over another


def write_on_disk(
    target: Path, draft: Path, write: Write, *, exclusive: bool, durable: bool
) -> SizeAndChecksum:
    """By way of ``draft``, which is on the same file system."""
    for folder in target.parent, draft.parent:
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with pa.OSFile(str(draft), "wb") as file:
            write(file)
        if durable:
            with draft.open("r+b") as file:  # before pyarrow 25, its file has no descriptor to offer
                os.fsync(file.fileno())
        with pa.memory_map(str(draft)) as file:
            written = _describe(file.read_buffer())
        if exclusive:
            target.hardlink_to(draft)  # unlike a rename, a link fails if the name is taken
        else:
            draft.replace(target)
        return written
    finally:
        draft.unlink(missing_ok=True)


def upload(
    fs: AbstractFileSystem, path: str, draft: str, write: Write, *, exclusive: bool
) -> SizeAndChecksum:
    """An object store shows an upload only once it is complete and safe. HDFS and SFTP need ``draft``."""
    sink = pa.BufferOutputStream()
    write(sink)
    content = sink.getvalue().to_pybytes()
    make_folder(fs, posixpath.dirname(path))
    try:
        if protocols(fs) & _RENAMING:
            _upload_and_rename(fs, path, draft, content, exclusive=exclusive)
        else:
            fs.pipe_file(path, content, mode="create" if exclusive else "overwrite")
    except OSError as error:
        # Servers word a lost race in several ways, and a retried request may have lost it to itself.
        fs.invalidate_cache()
        if not exclusive or not fs.exists(path):
            raise
        if fs.cat_file(path) != content:
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path) from error
    return _describe(content)


def copy_remote(fs: AbstractFileSystem, source: str, target: str, draft: str) -> None:
    """By the server, or where it makes no copies, as on SFTP, through this process."""
    make_folder(fs, posixpath.dirname(target))
    try:
        fs.cp_file(source, target)
    except NotImplementedError:
        upload(fs, target, draft, lambda file: file.write(fs.cat_file(source)), exclusive=False)


def sync_folder(path: Path) -> None:
    """Make the names in a folder outlast a power cut, where the file system offers that."""
    if sys.platform == "win32":
        return
    with suppress(PermissionError):  # above a store there may be a folder that can only be passed through
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):
                raise
        finally:
            os.close(descriptor)


@contextmanager
def naming_a_full_disk(store: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise DiskFullError(
            f"cannot write to {store}: {os.strerror(error.errno)}. Make room, as `wsd-spark vacuum` does, "
            "and run this again"
        ) from error


def _upload_and_rename(
    fs: AbstractFileSystem, path: str, draft: str, content: bytes, *, exclusive: bool
) -> None:
    make_folder(fs, posixpath.dirname(draft))
    fs.pipe_file(draft, content)
    if exclusive and fs.exists(path):
        fs.rm_file(draft)
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)
    fs.mv(draft, path)


def _describe(content: pa.Buffer | bytes) -> SizeAndChecksum:
    return len(content), xxhash.xxh3_64_hexdigest(content)
