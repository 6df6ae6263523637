"""Tells input files apart by content, and those that are complete from those that are still arriving."""

import io
import math
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import IO, TypeVar

import xxhash

from wsd_spark.corpus.compression import CHUNK_BYTES
from wsd_spark.corpus.inputs import InputFile, describe_file, open_input, split_selection
from wsd_spark.errors import InputError
from wsd_spark.files import Opener

# A file that is empty or cut off is taken for an upload this long after its last change, and then for bad.
UPLOAD_SECONDS = 24 * 3600
BLOCK_BYTES = 64 << 20  # of a file that many tasks read; its digest depends on this
BY_BLOCKS = "blocks:"

_Answer = TypeVar("_Answer")

_WATCHED_SECONDS = 1.0
_UPLOAD_ENDING = re.compile(
    r"\.(part|partial|filepart|crdownload|download|tmp|temp|uploading|incomplete|_COPYING_)\Z", re.IGNORECASE
)


class DigestingFile(io.RawIOBase):
    """An input file that hashes its bytes as they are read, so that its digest needs no second pass."""

    def __init__(self, file: IO[bytes], url: str) -> None:
        self._file, self._n_hashed = file, 0
        selection = split_selection(url)[0]  # other members are no move
        self._hash = xxhash.xxh3_128(selection.encode(errors="replace"))

    def read(self, size: int = -1) -> bytes:
        start, data = self._file.tell(), self._file.read(size)
        if start <= self._n_hashed < start + len(data):
            self._hash.update(memoryview(data)[self._n_hashed - start :])
            self._n_hashed = start + len(data)
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._file.tell()

    def digest(self) -> str:
        """A 128-bit hash of the whole file. This reads on from the first byte that was passed over."""
        if self.tell() != self._n_hashed:
            self.seek(self._n_hashed)
        while self.read(CHUNK_BYTES):
            pass
        return self._hash.hexdigest()


def digest(url: str, opener: Opener) -> str:
    """It is empty if the file is not there, which reading will report."""
    with suppress(InputError), open_input(url, opener) as file:
        return DigestingFile(file, url).digest()
    return ""


def block_digest(block: bytes | memoryview) -> bytes:
    return xxhash.xxh3_128_digest(block)


def joined(digests: Iterable[bytes]) -> str:
    """The digest of a file that was hashed in blocks."""
    return BY_BLOCKS + xxhash.xxh3_128_hexdigest(b"".join(digests))


def digest_by_blocks(url: str, opener: Opener) -> str:
    """As `digest`."""
    with suppress(InputError), open_input(url, opener) as file:
        return joined(map(block_digest, iter(lambda: file.read(BLOCK_BYTES), b"")))
    return ""


def final_name(url: str) -> str:
    """The name that a file will have once it is uploaded: two.txt for two.txt.part."""
    return _UPLOAD_ENDING.sub("", url)


def named_as_uploads(files: Sequence[InputFile]) -> dict[str, str]:
    """The part of `why_unfinished` that needs no look at the files."""
    urls = (file.url for file in files)
    return {url: "it has the name of an unfinished upload" for url in urls if final_name(url) != url}


def age(url: str, opener: Opener) -> float:
    """Seconds since a file changed; infinite where that cannot be learnt."""
    fs, path = opener.locate(split_selection(url)[1])
    try:
        return time.time() - fs.modified(path).timestamp()
    except (OSError, NotImplementedError):
        return math.inf


def has_changed(file: InputFile, opener: Opener) -> bool:
    """Since it was listed."""
    return describe_file(file.url, opener) != file


def ask_about(
    files: Sequence[InputFile], ask: Callable[[str, Opener], _Answer], opener: Opener
) -> dict[InputFile, _Answer]:
    """``ask(url, opener)`` for each file, and on an object store for several at a time."""
    answers: dict[InputFile, _Answer] = {}
    for _, alike in groupby(files, lambda file: split_selection(file.url)[1].rpartition("://")[0]):
        own = list(alike)
        found = opener.at_once(split_selection(own[0].url)[1], lambda file: ask(file.url, opener), own)
        answers.update(zip(own, found, strict=True))
    return answers


def why_unfinished(files: Sequence[InputFile], opener: Opener, *, min_age: float) -> dict[str, str]:
    """The files that seem to be still arriving, with the reason. Fresh ones are watched for a moment."""
    reasons, fresh, youngest = named_as_uploads(files), [], _WATCHED_SECONDS
    others = [file for file in files if file.url not in reasons]
    ages = ask_about(others, age, opener)
    for file, seconds in ((file, max(seconds, 0)) for file, seconds in ages.items()):
        if seconds < 60 * min_age:
            reasons[file.url] = f"it changed {seconds / 60:.0f} minutes ago, within --min-age"
        elif not file.size and seconds < UPLOAD_SECONDS:
            reasons[file.url] = "it is still empty"
        elif seconds < _WATCHED_SECONDS:
            fresh.append(file)
            youngest = min(youngest, seconds)
    time.sleep(_WATCHED_SECONDS - youngest)
    return reasons | {file.url: "it is still growing" for file in fresh if has_changed(file, opener)}


def describe_unfinished(reasons: Mapping[str, str]) -> list[str]:
    return [
        f"{url} seems to be still uploading, and is left for the next run: {why}"
        for url, why in reasons.items()
    ]
