"""Parquet: a document a row. Only the columns that are used are read."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from wsd_spark.corpus.compression import CHUNK_BYTES
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.inputs import CutOffError
from wsd_spark.corpus.records import find_fields, missing_field, required_parts, to_documents
from wsd_spark.corpus.stream import Stream

_BATCH_ROWS = 256


def recognises(stream: Stream) -> bool:
    return stream.head.startswith((b"PAR1\x15", b"PAR1\x19"))


def read(stream: Stream) -> Iterator[Document]:
    with ExitStack() as stack:
        file: IO[bytes] = stream.file
        if stream.codec:  # Parquet is read from its end
            file = stack.enter_context(tempfile.TemporaryFile())
            file.writelines(stream.chunks)
        yield from to_documents(stream, enumerate(_rows(stream, file), 1), unit="row")


def _rows(stream: Stream, file: IO[bytes]) -> Iterator[dict[str, Any]]:
    try:
        table = pq.ParquetFile(
            file, buffer_size=CHUNK_BYTES, pre_buffer=False, page_checksum_verification=True
        )
        names = tuple(table.schema_arrow.names)
        fields = find_fields(names, stream.settings)
        if missing := required_parts(stream.settings) - fields.keys():
            raise missing_field(stream, min(missing), names)
        columns = sorted({path[0] for path in fields.values()})
        for batch in table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        if getattr(error, "errno", None):  # the storage failed, which says nothing about the file
            raise
        raise CutOffError(f"{stream.url}: the Parquet file is truncated or damaged ({error})") from error
