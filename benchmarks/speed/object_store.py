"""A folder on disk that behaves as an object store, and notes what each request would cost there."""

import os
import shutil
from dataclasses import astuple, dataclass
from pathlib import Path

import fsspec
from fsspec.implementations.local import LocalFileSystem
from fsspec.spec import AbstractBufferedFile

_KEYS_PER_REQUEST = 1000  # of a listing or a removal


@dataclass
class Traffic:
    requests: int = 0
    waits: float = 0  # requests that are made at once count as one
    bytes: int = 0
    reads: int = 0  # the requests for content
    writes: int = 0

    def __add__(self, other):
        return Traffic(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


class ObjectStore(fsspec.AbstractFileSystem):
    """metered://PATH is the local PATH. Requests are charged to whatever ``traffic`` is at the time."""

    protocol, root_marker = "metered", "/"
    traffic = Traffic()
    at_once = 1
    _disk = LocalFileSystem(auto_mkdir=True)

    @classmethod
    def charge(cls, *, size=0, keys=0, reads=0, writes=0):
        requests = 1 + keys // _KEYS_PER_REQUEST
        cls.traffic += Traffic(requests, requests / cls.at_once, size, reads, writes)

    def info(self, path, **_):
        self.charge()
        return self._disk.info(self._strip_protocol(path))

    def modified(self, path):
        self.charge()
        return self._disk.modified(self._strip_protocol(path))

    def ls(self, path, detail=True, **_):
        path = self._strip_protocol(path)
        self.charge(keys=len(os.listdir(path)) if Path(path).is_dir() else 0)  # noqa: PTH208
        return self._disk.ls(path, detail=detail)

    def find(self, path, **options):
        found = self._disk.find(self._strip_protocol(path), **options)
        self.charge(keys=len(found))
        return found

    def cat_file(self, path, start=None, end=None, **_):
        content = b""
        try:
            content = self._disk.cat_file(self._strip_protocol(path), start, end)
        finally:
            self.charge(size=len(content), reads=1)
        return content

    def pipe_file(self, path, value, mode="overwrite", **_):
        self.charge(size=len(value), writes=1)
        self._disk.pipe_file(self._strip_protocol(path), value, mode=mode)

    def cp_file(self, source, target, **_):
        self.charge(writes=1)
        self._disk.cp_file(self._strip_protocol(source), self._strip_protocol(target))

    def rm_file(self, path):
        self.charge()
        self._disk.rm_file(self._strip_protocol(path))

    def rm(self, path, **_):
        if names := self.find(path):
            self.charge(keys=len(names))
            shutil.rmtree(self._strip_protocol(path))

    def _open(self, path, mode="rb", **_):
        return _Object(self, path, mode, block_size=50 << 20)  # as s3fs reads ahead


class _Object(AbstractBufferedFile):
    def _fetch_range(self, start, end):
        return self.fs.cat_file(self.path, start, end)


fsspec.register_implementation(ObjectStore.protocol, ObjectStore, clobber=True)
