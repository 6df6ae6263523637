"""The one way to reach a path or URL, on the driver and in tasks."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import fsspec
from fsspec.implementations.local import LocalFileSystem

from wsd_spark.errors import InputError

STORE_MARKER = "wsd-spark-store.json"


@dataclass(frozen=True)
class Opener:
    """Finds the file system of a URL. The user's storage options go to every remote one."""

    storage_options: Mapping[str, Any] = field(
        default_factory=dict, hash=False, repr=False
    )  # may hold secrets

    def locate(self, url: str) -> tuple[fsspec.AbstractFileSystem, str]:
        """The file system of ``url``, and the path within it."""
        protocol = fsspec.utils.get_protocol(url)
        if protocol in LocalFileSystem.protocol:
            return LocalFileSystem(), LocalFileSystem._strip_protocol(url)
        try:
            return fsspec.core.url_to_fs(url, **self.storage_options)
        except (ImportError, ValueError) as error:
            raise InputError(f"cannot open {url}: {error}") from error

    def absolute(self, url: str) -> str:
        """``url`` in a form that means the same in a task, whatever its working folder."""
        fs, path = self.locate(url)
        return path if isinstance(fs, LocalFileSystem) else url.rstrip("/")

    def resolved(self, url: str) -> str:
        """As `absolute`, with links followed: the name by which an input file goes."""
        return self.absolute(url) if "://" in self.absolute(url) else os.path.realpath(self.absolute(url))


def make_folder(fs: fsspec.AbstractFileSystem, path: str) -> None:
    """Only a disk needs folders made. An object store would answer by creating a misspelt bucket."""
    if isinstance(fs, LocalFileSystem):
        fs.makedirs(path, exist_ok=True)
