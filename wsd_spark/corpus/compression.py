"""A file's content in chunks of bounded size, decompressed if its first bytes call for it.

The standard library's file classes take a damaged second member for trailing garbage and end without a
word, so the decompressors, which share one interface, are driven here.
"""

import io
import re
import sys
from collections.abc import Callable, Iterator
from typing import IO, Any

from wsd_spark.corpus.inputs import CutOffError
from wsd_spark.errors import InputError

CHUNK_BYTES = 1 << 18  # the passes over a chunk stay in the processor's cache

_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b|\x1f\Z)"
    rb"|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90|.{0,5}\Z))"
    rb"|(?P<xz>\xfd7zXZ|\xfd7z?X?\Z)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|\x28\xb5\x2f?\Z|[\x50-\x5f]\x2a\x4d\x18)",
    re.DOTALL,
)


class ChunkFile(io.RawIOBase):
    """Chunks as a file again, for a library that wants one. A read may return less than was asked for."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._chunk = io.BytesIO()
        self._position = 0

    def read(self, size: int = -1) -> bytes:
        if not (data := self._chunk.read(size)):
            self._chunk = io.BytesIO(next(self._chunks, b""))
            data = self._chunk.read(size)
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position


def read_chunks(file: IO[bytes], url: str) -> tuple[Iterator[bytes], str | None]:
    """The content of ``file`` in chunks, none empty, and its codec. Damage raises InputError."""
    data = file.read(CHUNK_BYTES)
    magic = _MAGIC.match(data)
    codec = magic.lastgroup if magic else None
    return (_decompress(file, data, codec, url) if codec else _copy(file, data)), codec


def _copy(file: IO[bytes], data: bytes) -> Iterator[bytes]:
    while data:
        yield data
        data = file.read(CHUNK_BYTES)


def _decompress(file: IO[bytes], data: bytes, codec: str, url: str) -> Iterator[bytes]:
    new_decompressor, damage = _codec(codec)
    size = 0
    while data:
        member = new_decompressor()
        while not member.eof:
            starved = not data and member.needs_input and not (data := file.read(CHUNK_BYTES))
            try:
                chunk = member.decompress(data, CHUNK_BYTES)
            except damage as error:
                raise InputError(
                    f"{url}: the {codec} data is damaged after {size:,} bytes of content ({error})"
                ) from error
            data = b""
            if chunk:
                size += len(chunk)
                yield chunk
            elif starved and not member.eof:
                raise CutOffError(f"{url}: the {codec} file is truncated after {size:,} bytes of content")
        data = member.unused_data.lstrip(b"\0")  # zeros may pad a member
        while not data and (more := file.read(CHUNK_BYTES)):
            data = more.lstrip(b"\0")


def _codec(name: str) -> tuple[Callable[[], Any], Any]:
    """What makes a decompressor for one member, and the error that it raises."""
    if name == "gzip":
        from isal import igzip_lib

        return lambda: igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_GZIP), igzip_lib.IsalError
    if name == "bzip2":
        import bz2

        return bz2.BZ2Decompressor, OSError
    if name == "xz":
        import lzma

        return lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ), lzma.LZMAError
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    long_windows = {int(zstd.DecompressionParameter.window_log_max): 31}  # as written by zstd --long
    return lambda: zstd.ZstdDecompressor(options=long_windows), zstd.ZstdError
