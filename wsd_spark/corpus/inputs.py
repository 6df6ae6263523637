"""Turns the paths, folders, globs and URLs that a user names into a list of files."""

import os
import posixpath
import re
import stat
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import fsspec
from fsspec.implementations.local import LocalFileSystem

from wsd_spark import passwords
from wsd_spark.errors import InputError
from wsd_spark.files import STORE_MARKER, Opener

MAX_FILES = 2_000_000  # their list is on the driver and in the manifest

_NOT_DATA = re.compile(
    r"""\..* | .*~ | __MACOSX | __pycache__ | Thumbs\.db | desktop\.ini
    | (?:0*_?README|LICEN[CS]E|COPYING)(?:\.(?:txt|md|rst|html?|pdf|1st))? | (?-i:README|LICEN[CS]E)[-_.].*
    | _SUCCESS | _temporary | _(?:common_|spark_)?metadata | _delta_log | _(?:started|committed)_\w+
    | .*_\$folder\$ | .*\.(?:crc|md5|sha1|sha256|dtd) | (?:MD5|SHA\d+)SUMS?(?:\.txt)?""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_WILDCARD = re.compile(r"[*?[]")
_VERSION_KEYS = (
    "ETag",
    "etag",
    "generation",
    "mtime",
    "LastModified",
    "last_modified",
    "modified",
    "created",
)


class CutOffError(InputError):
    """A file ends too early: it is damaged, or still being written."""


class InputFile(NamedTuple):
    """``modified`` is a time or an entity tag: it means nothing, but changes when the file does."""

    url: str
    size: int
    modified: str


class Listing(NamedTuple):
    """The files to read, and the files and folders beside them that are not data. Both are sorted."""

    files: list[InputFile]
    ignored: list[str]


def find_inputs(paths: Sequence[str], opener: Opener) -> Listing:
    """Every file that ``paths`` name, once. A path that leads to no file raises InputError."""
    files: dict[str, InputFile] = {}
    ignored: set[str] = set()
    if not any(paths):
        raise InputError("no input was given")
    for url in map(passwords.set_aside, filter(None, paths)):
        fs, path = opener.locate(url)
        try:
            found = _list_local(path) if isinstance(fs, LocalFileSystem) else _list_remote(fs, path, url)
        except OSError as error:
            raise InputError(f"cannot list {error.filename or url}: {error.strerror or error}") from error
        if not found.files:
            raise InputError(f"{url} {_why_nothing(fs, path, found)}")
        files.update((file.url, file) for file in found.files)
        ignored.update(found.ignored)
    if len(files) > MAX_FILES:
        raise InputError(f"the input has {len(files):,} files; the limit is {MAX_FILES:,}")
    return Listing(sorted(files.values()), sorted(ignored - files.keys()))


def describe_file(url: str, opener: Opener) -> InputFile:
    """One listed file as it is now."""
    fs, path = opener.locate(url)
    if isinstance(fs, LocalFileSystem):
        return next(iter(_list_local(path).files), InputFile(url, 0, ""))
    fs.invalidate_cache()
    return _remote_file(url, fs.info(path) if fs.exists(path) else {})


def _why_nothing(fs: fsspec.AbstractFileSystem, path: str, found: Listing) -> str:
    if fs.exists(f"{path}/{STORE_MARKER}"):
        return "is a store, not input text"
    if found.ignored:
        return f"holds no input files, only {', '.join(map(posixpath.basename, sorted(found.ignored)[:5]))}"
    if fs.exists(path):
        return "holds no input files" if fs.isdir(path) else "is a pipe or device; save it to a file first"
    return "matches no file" if _WILDCARD.search(path) else "does not exist"


def _list_local(path: str) -> Listing:
    """Links are followed, and files go by their real paths, so that none is read twice."""
    listing = Listing([], [])
    todo = [os.path.realpath(path)] if os.path.lexists(path) else _glob_local(Path(path), listing.ignored)
    seen: set[str] = set()
    while todo:
        if (name := todo.pop()) in seen:
            continue
        seen.add(name)
        try:
            status = os.stat(name)  # noqa: PTH116 (a Path for each file would triple the time)
        except OSError:
            listing.files.append(InputFile(name, 0, ""))  # a broken link: reading it will say so
            continue
        if stat.S_ISREG(status.st_mode):
            listing.files.append(InputFile(name, status.st_size, str(status.st_mtime_ns)))
        elif stat.S_ISDIR(status.st_mode) and not Path(name, STORE_MARKER).exists():
            for entry in os.scandir(name):
                if _NOT_DATA.fullmatch(entry.name):
                    listing.ignored.append(entry.path)
                else:
                    todo.append(os.path.realpath(entry.path) if entry.is_symlink() else entry.path)
        elif name != path:
            listing.ignored.append(name)
    return listing


def _glob_local(pattern: Path, ignored: list[str]) -> list[str]:
    root = next(parent for parent in pattern.parents if parent.is_dir())
    parts = [part if part == "**" else re.sub(r"\*+", "*", part) for part in pattern.relative_to(root).parts]
    is_store = cache(lambda folder: Path(folder, STORE_MARKER).exists())
    real_folder = cache(os.path.realpath)
    matches = []
    for match in root.glob("/".join(parts)):
        if clutter := _clutter(str(match), str(root), is_store):
            ignored.append(clutter)
        else:
            folder, name = os.path.split(match)
            matches.append(os.path.realpath(match) if match.is_symlink() else f"{real_folder(folder)}/{name}")
    return matches


def _list_remote(fs: fsspec.AbstractFileSystem, path: str, url: str) -> Listing:
    if fs.isfile(path):
        return Listing([_remote_file(url, fs.info(path))], [])
    root = path.rstrip("/")
    found: dict[str, dict[str, Any]] = fs.find(path, detail=True)
    stores = {posixpath.dirname(name) for name in found if posixpath.basename(name) == STORE_MARKER}
    is_store: Callable[[str], bool] = stores.__contains__
    if not found and (wildcard := _WILDCARD.search(path)):
        root = posixpath.dirname(path[: wildcard.start()])
        is_store = cache(lambda folder: fs.exists(f"{folder}/{STORE_MARKER}"))
        for name, info in fs.glob(path, detail=True).items():
            found |= fs.find(name, detail=True) if info["type"] == "directory" else {name: info}

    url_of = _namer(url, path)
    listing = Listing([], [])
    for name, info in found.items():
        if clutter := _clutter(name, root, is_store):
            listing.ignored.append(url_of(clutter))
        elif not name.endswith("/"):  # an object store's mark for a folder
            listing.files.append(_remote_file(url_of(name), info))
    return listing


def _namer(url: str, path: str) -> Callable[[str], str]:
    """Gives the URL of a name that was listed under ``path``, which is what its file system made of ``url``.

    The two end alike, and differ in how they begin: abfs://CONTAINER@ACCOUNT/news is CONTAINER/news.
    """
    first, link, chained = url.partition("::")
    first, path = re.sub("(?<![:/])/+$", "", first), passwords.hide(path).rstrip("/")
    alike = len(os.path.commonprefix([first[::-1], path[::-1]]))  # noqa: RUF071 (characters are meant)
    url_start, path_start = first[: len(first) - alike], path[: len(path) - alike]
    return lambda name: f"{url_start}{passwords.hide(name).removeprefix(path_start)}{link}{chained}"


def _remote_file(url: str, info: dict[str, Any]) -> InputFile:
    version = next((str(info[key]) for key in _VERSION_KEYS if info.get(key)), "")
    return InputFile(url, info.get("size") or 0, version)


def _clutter(path: str, root: str, is_store: Callable[[str], bool]) -> str | None:
    """The outermost store, or name that is not data, on the way from ``root`` down to ``path``."""
    reached = root.rstrip("/")
    for name in path.removeprefix(reached).strip("/").split("/"):
        if is_store(reached):
            return reached
        reached = f"{reached}/{name}" if reached or path.startswith("/") else name
        if _NOT_DATA.fullmatch(name):
            return reached
    return None
