"""The one way to reach a path or URL, on the driver and in tasks."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakSet

import fsspec
from fsspec.implementations.local import LocalFileSystem

from wsd_spark import passwords
from wsd_spark.errors import CredentialsError, InputError, WsdSparkError

STORE_MARKER = "wsd-spark-store.json"
REQUESTS_AT_ONCE = 10  # the connections that an S3 client keeps

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

# Object stores have no folders, and would answer a request for one by creating a misspelt bucket.
_WITH_FOLDERS = {"file", "ftp", "hdfs", "sftp", "smb"}
_ABOUT_CREDENTIALS = re.compile("Credential|Authentication|Profile")  # in the names of the clients' errors
_WRAPPER = re.compile(r"(zip|tar|libarchive|\w*cached?)(://|$)")  # protocols that read through another
_ESCAPED_BYTE = re.compile(r"\\x([89a-f][0-9a-f])")

_reached: WeakSet[fsspec.AbstractFileSystem] = WeakSet()


@dataclass(frozen=True)
class Opener:
    """Finds the file system of a URL. The user's storage options go to every remote one."""

    storage_options: Mapping[str, Any] = field(
        default_factory=dict, hash=False, repr=False
    )  # may hold secrets

    def locate(self, url: str) -> tuple[fsspec.AbstractFileSystem, str]:
        """The file system of ``url``, and the path within it."""
        _, link, _ = split_chain(url)
        if not link and ("://" not in url or url.partition("://")[0] in LocalFileSystem.protocol):
            return LocalFileSystem(), _as_spelt(LocalFileSystem(), LocalFileSystem._strip_protocol(url))
        url = passwords.set_aside(url)
        try:
            complete = _with_password(url)
            if link or "::" not in complete:
                fs, path = fsspec.core.url_to_fs(complete, **self.storage_options)
            else:  # fsspec would take the name for a chain
                fs, _ = fsspec.core.url_to_fs(complete.partition("::")[0], **self.storage_options)
                path = fs._strip_protocol(complete)
            _reach(fs, path)
        except (ImportError, ValueError) as error:
            raise InputError(f"cannot open {url}: {error}") from error
        except (FileNotFoundError, WsdSparkError):
            raise
        except Exception as error:  # each protocol's client has errors of its own
            raise _explain(url, error) from error
        return fs, _as_spelt(fs, path)

    def absolute(self, url: str) -> str:
        """``url`` in a form that means the same in a task, whatever its working folder."""
        fs, path = self.locate(url)
        return path if isinstance(fs, LocalFileSystem) else passwords.set_aside(url).rstrip("/")

    def resolved(self, url: str) -> str:
        """As `absolute`, with links followed: the name by which an input file goes."""
        absolute = self.absolute(url)
        return legible(absolute if "://" in absolute else os.path.realpath(absolute))

    def at_once(
        self, url: str, request: Callable[[_Item], _Answer], items: Sequence[_Item]
    ) -> Iterator[_Answer]:
        """``map(request, items)``. If ``url`` is on an object store, several run at a time."""
        # Only the object stores' clients, which are asynchronous, can be shared between threads.
        if len(items) < 2 or not self.locate(url)[0].async_impl:
            yield from map(request, items)
            return
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
            pending: deque[Future[_Answer]] = deque()
            for item in items:
                pending.append(threads.submit(request, item))
                if len(pending) == REQUESTS_AT_ONCE:
                    yield pending.popleft().result()
            yield from (answer.result() for answer in pending)

    def __reduce__(self) -> tuple[Any, ...]:
        """A task gets the passwords along with the storage options."""
        return _opener_in_task, (self.storage_options, passwords.known)


def split_chain(url: str) -> tuple[str, str, str]:
    """Partitions zip://NAME::ARCHIVE and the like. Any other "::" is part of a name."""
    first, link, rest = url.partition("::")
    return (first, link, rest) if _WRAPPER.match(first) or "://" in rest else (url, "", "")


def legible(name: str) -> str:
    r"""``name`` fit for tables and messages: a byte that is not UTF-8 is spelt out, as in caf\xe9.txt."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def protocols(fs: fsspec.AbstractFileSystem) -> set[str]:
    return {fs.protocol} if isinstance(fs.protocol, str) else set(fs.protocol)


def make_folder(fs: fsspec.AbstractFileSystem, path: str) -> None:
    """Make ``path`` and its parents, on a file system that has folders."""
    if protocols(fs).isdisjoint(_WITH_FOLDERS):
        return
    for _ in range(path.count("/")):
        # SFTP fails if another task makes one of the folders first, which can happen once for each.
        with suppress(OSError):
            fs.makedirs(path, exist_ok=True)
            return
    fs.makedirs(path, exist_ok=True)


def _as_spelt(fs: fsspec.AbstractFileSystem, path: str) -> str:
    """The way back from `legible`."""
    raw = _ESCAPED_BYTE.sub(lambda byte: chr(0xDC00 + int(byte[1], 16)), path)
    return raw if raw != path and not fs.exists(path) and fs.exists(raw) else path


def _with_password(url: str) -> str:
    complete = passwords.restore(url)
    if any(complete.count(sign) > url.count(sign) for sign in "/?#"):
        raise InputError(
            f"the password in {url} has /, ? or #, which a URL cannot hold; give it as a storage option"
        )
    return complete


def _reach(fs: fsspec.AbstractFileSystem, path: str) -> None:
    """Clients connect at their first request, and some of fsspec's calls take any failure for "no file"."""
    if fs not in _reached:
        with suppress(OSError):  # the server has answered
            fs.info(path)
        _reached.add(fs)


def _explain(url: str, error: Exception) -> WsdSparkError:
    if not _ABOUT_CREDENTIALS.search(type(error).__name__):
        return WsdSparkError(f"cannot reach {url}: {error}")
    return CredentialsError(
        f"cannot log in to {url}: {str(error).rstrip('.')}. Give credentials in the service's usual "
        "variables or files, on every machine, or with --storage-option (anon=true for a public bucket)"
    )


def _opener_in_task(storage_options: Mapping[str, Any], known_passwords: dict[str, str]) -> Opener:
    passwords.known.update(known_passwords)
    return Opener(storage_options)
