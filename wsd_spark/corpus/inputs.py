"""Turns the paths, folders, globs and URLs that a user names into a list of files."""

import fnmatch
import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import fsspec
from fsspec.implementations.local import LocalFileSystem

from wsd_spark import passwords
from wsd_spark.errors import InputError, WsdSparkError
from wsd_spark.files import STORE_MARKER, Opener, legible, split_chain

MAX_FILES = 2_000_000  # their list is on the driver and in the manifest

NOT_DATA = re.compile(
    r"""\..* | .*~ | __MACOSX | __pycache__ | lost\+found | Thumbs\.db | desktop\.ini
    | (?:0*_?README|LICEN[CS]E|COPYING)(?:\.(?:txt|md|rst|html?|pdf|1st))? | (?-i:README|LICEN[CS]E)[-_.].*
    | _SUCCESS | _temporary | _(?:common_|spark_)?metadata | _(?:started|committed)_\w+
    | .*_\$folder\$ | .*\.(?:crc|md5|sha1|sha256|dtd) | (?:MD5|SHA\d+)SUMS?(?:\.txt)?""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_SELECTION = re.compile(r"((?:zip|tar)(?:://.*?)?::)(.+)", re.DOTALL)
_WILDCARD = re.compile(r"[*?[]")
_PARTITIONS = re.compile(r"(/(\w+=[^/]*|\d+))*/[^/]*\.parquet\Z")
# For each kind of table, the folder of its log, and how the name of some file there ends.
_TABLE_LOGS = {
    "Delta": ("_delta_log", ""),
    "Hudi": (".hoodie", ""),
    "Iceberg": ("metadata", ".metadata.json"),
}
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
            raise _failure(f"cannot list {error.filename or url}", error) from error
        if not found.files:
            raise InputError(f"{url} {_why_nothing(fs, path, found)}")
        files.update((name := legible(file.url), InputFile(name, *file[1:])) for file in found.files)
        ignored.update(map(legible, found.ignored))
    if len(files) > MAX_FILES:
        raise InputError(f"the input has {len(files):,} files; the limit is {MAX_FILES:,}")
    _refuse_managed_tables(list(files), opener)
    return Listing(sorted(files.values()), sorted(ignored - files.keys()))


def split_selection(url: str) -> tuple[str, str]:
    """The start of zip://PATTERN::ARCHIVE, which is empty if it leaves out no member, and the archive."""
    if not (match := _SELECTION.fullmatch(url)):
        return "", url
    return "" if re.fullmatch(r"\w+(://[/*]*)?::", match[1]) else match[1], match[2]


def describe_file(url: str, opener: Opener) -> InputFile:
    """One listed file as it is now."""
    fs, path = opener.locate(split_selection(url)[1])
    if isinstance(fs, LocalFileSystem):
        return next(iter(_list_local(path).files), InputFile(url, 0, ""))._replace(url=url)
    fs.invalidate_cache()
    return _remote_file(url, fs.info(path) if fs.exists(path) else {})


@contextmanager
def open_input(url: str, opener: Opener) -> Iterator[BinaryIO]:
    """An absent file raises InputError. Other failures of the storage may pass, and have status 1."""
    fs, path = opener.locate(split_selection(url)[1])
    try:
        with fs.open(path, "rb") as file:
            yield file
    except OSError as error:
        raise _failure(f"cannot read {url}", error) from error


def _failure(what: str, error: OSError) -> WsdSparkError:
    message = legible(f"{what}: {error.strerror or repr(error)}")
    if isinstance(error, FileNotFoundError | IsADirectoryError):
        return InputError(message)
    return WsdSparkError(f"{message}. Nothing was skipped; the next run tries again")


def _refuse_managed_tables(urls: list[str], opener: Opener) -> None:
    """Such a table keeps the Parquet files of deleted and replaced rows, which only its log tells apart."""
    homes = {_PARTITIONS.sub("", url) for url in urls if url.endswith(".parquet")}
    folders = {home[: end.end()] for home in homes for end in re.finditer(r"[^:/](?=/|\Z)", home)}
    for folder, (kind, (log, ending)) in product(sorted(folders), _TABLE_LOGS.items()):
        with suppress(OSError):
            fs, path = opener.locate(f"{folder}/{log}")
            if any(name.endswith(ending) for name in fs.ls(path, detail=False)):
                raise InputError(
                    f"{folder} is a table of {kind}, whose files also hold deleted rows. Read it with "
                    f'spark.read.format("{kind.lower()}"), and give that DataFrame to wsd_spark.run() '
                    "or wsd_spark.update()"
                )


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
                if NOT_DATA.fullmatch(entry.name):
                    listing.ignored.append(entry.path)
                else:
                    todo.append(_real_path(entry))
        elif name != path:
            listing.ignored.append(name)
    return listing


def _glob_local(pattern: Path, ignored: list[str]) -> list[str]:
    """The standard library's globs pass over unreadable folders, and over links or else round their loops."""
    root = next(parent for parent in pattern.parents if parent.is_dir())
    matches, seen = [], set()
    todo = [(os.path.realpath(root), pattern.relative_to(root).parts)]
    while todo:
        if (step := todo.pop()) in seen:
            continue
        seen.add(step)
        place, parts = step
        if not parts:
            matches.append(place)
        elif Path(place, STORE_MARKER).exists():
            ignored.append(place)
        else:
            is_deep = parts[0] == "**"  # any number of folders, or none
            todo += [(place, parts[1:])] if is_deep else []
            rest = parts if is_deep else parts[1:]
            for entry in os.scandir(place):
                if fnmatch.fnmatchcase(entry.name, parts[0]) and (not rest or entry.is_dir()):
                    if NOT_DATA.fullmatch(entry.name):
                        ignored.append(entry.path)
                    else:
                        todo.append((_real_path(entry), rest))
    return matches


def _real_path(entry: os.DirEntry[str]) -> str:
    return os.path.realpath(entry.path) if entry.is_symlink() else entry.path


def _list_remote(fs: fsspec.AbstractFileSystem, path: str, url: str) -> Listing:
    fs.invalidate_cache()  # the client outlives a call, and would repeat its last listing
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
    first, link, chained = split_chain(url)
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
        if NOT_DATA.fullmatch(name):
            return reached
    return None
