"""Zip and tar archives. An archive is one input file, whose members are read in one pass, as they lie."""

import fnmatch
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Self

from wsd_spark.corpus.compression import ChunkFile
from wsd_spark.corpus.foreign import refuse_zipped_document
from wsd_spark.corpus.inputs import NOT_DATA, CutOffError, Listing, find_inputs, split_selection
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError
from wsd_spark.files import Opener, legible

MAX_NESTING = 3  # archives within archives, the outermost included

_TAR = re.compile(rb".{257}ustar[\0 ]|[^\0].{99}[ 0-7]{6,7}[ \0]{1,2}.{40}[ 0-7]{6}\0 ", re.DOTALL)
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)

_Members = Iterator[tuple[str, Callable[[], IO[bytes] | None]]]  # a name, and what opens it


def find_corpus(paths: Sequence[str], opener: Opener) -> Listing:
    """As `find_inputs`, but zip://PATTERN::ARCHIVE is one file, with the archive's size and time."""
    selections = [split_selection(path) for path in paths]
    whole = [archive for start, archive in selections if not start]
    listings = [find_inputs(whole, opener)] if whole or not paths else []
    for start, archive in selections:
        if start:
            found = find_inputs([archive], opener)
            listings.append(found._replace(files=[f._replace(url=start + f.url) for f in found.files]))
    files = {file for listing in listings for file in listing.files}
    urls = {file.url for file in files}
    return Listing(
        sorted(file for file in files if not (split := split_selection(file.url))[0] or split[1] not in urls),
        sorted({url for listing in listings for url in listing.ignored}),
    )


def _kind_of_archive(stream: Stream) -> str | None:
    if stream.head.startswith(_ZIP):
        return "zip"
    return "tar" if _TAR.match(stream.head) else None


@contextmanager
def unpacked(
    stream: Stream, selection: str, on_bad: Callable[[InputError], None]
) -> Iterator[Iterator[Stream]]:
    """The file itself, or those in it if it is an archive. Each is valid until the next is asked for.

    ``selection`` is the start of a URL such as zip://PATTERN::. ``on_bad`` gets the error of a member that
    cannot be opened. Damage to the archive itself raises InputError, also while a member is being read.
    """
    try:
        yield _streams(stream, _pattern(selection), on_bad, depth=0)
    except _DAMAGE as error:
        raise CutOffError(f"{stream.url}: the archive is truncated or damaged ({error})") from error


def overlap(one: str, other: str) -> bool:
    """Whether one of two selections from an archive takes in the other. An empty one takes in all."""
    one, other = _pattern(one), _pattern(other)
    return not one or not other or _is_selected(one, other) or _is_selected(other, one)


def _pattern(selection: str) -> str:
    return selection.partition("://")[2].removesuffix("::").strip("/")


def _streams(
    stream: Stream, pattern: str, on_bad: Callable[[InputError], None], depth: int
) -> Iterator[Stream]:
    if not (kind := _kind_of_archive(stream)):
        yield stream
        return
    if depth == MAX_NESTING:
        raise InputError(f"{stream.url}: archives are nested deeper than the limit of {MAX_NESTING}")
    is_empty = True
    for path, open_member in _zip_members(stream) if kind == "zip" else _tar_members(stream):
        steps = [step for step in re.split(r"[/\\]", legible(path)) if step not in ("", ".", "..")]
        name = "/".join(steps)
        if pattern and not _is_selected(name, pattern):
            continue
        is_empty = False
        if name != pattern and any(map(NOT_DATA.fullmatch, steps)):
            stream.note("files that are not data", f"such as {name}")
            continue
        try:
            if not (file := open_member()):
                stream.note("links and devices in archives", f"such as {name}")
                continue
            member = Stream(file, f"{stream.url}/{name}", stream.settings, stream.tally, archive=stream)
            yield from _streams(member, "", on_bad, depth + 1)
        except InputError as error:
            on_bad(error)
    if is_empty and pattern:
        raise InputError(f"{stream.url} holds no file that matches {pattern}")
    if is_empty:
        stream.tally["empty files"] += 1


def _is_selected(name: str, pattern: str) -> bool:
    """By its name or folder, or by a glob in which * stays within a folder and ** does not."""
    if f"{name}/".startswith(f"{pattern}/"):
        return True
    return _matches(name.split("/"), pattern.split("/"))


def _matches(steps: list[str], globs: list[str]) -> bool:
    if not globs or not steps:
        return not globs  # what lies in a matching folder matches too
    if globs[0] == "**":
        return _matches(steps, globs[1:]) or _matches(steps[1:], globs)
    return fnmatch.fnmatchcase(steps[0], globs[0]) and _matches(steps[1:], globs[1:])


def _zip_members(stream: Stream) -> _Members:
    def open_member() -> IO[bytes]:
        try:
            return archive.open(member)
        except RuntimeError as error:
            why = "it needs a password" if member.flag_bits & 1 else str(error).lower()
            raise InputError(f"{stream.url}/{member.filename} cannot be read ({why}); unpack it") from error

    refuse_zipped_document(stream)  # by its start and its name, even if it is damaged
    with stream.seekable() as file, zipfile.ZipFile(file) as archive:
        refuse_zipped_document(stream, archive.namelist())
        for member in sorted(archive.infolist(), key=lambda member: member.header_offset):
            if not member.filename.endswith(("/", "\\")):
                yield member.filename, open_member


class _CheckedHeader(tarfile.TarInfo):
    """The library takes a header that is cut off or damaged for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from error


def _tar_members(stream: Stream) -> _Members:
    content = ChunkFile(stream.chunks)
    with tarfile.open(fileobj=content, mode="r|", tarinfo=_CheckedHeader) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it would hold millions
            if not member.isdir():
                yield member.name, lambda: archive.extractfile(member) if member.isfile() else None
        # Reading to the end also has the compression check its sum.
        while rest := archive.fileobj.read(tarfile.RECORDSIZE):
            if rest.strip(b"\0"):
                raise tarfile.ReadError("data follows its end")
