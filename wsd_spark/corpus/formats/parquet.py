"""Parquet: a document a row. Only the columns that are used are read."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from wsd_spark.corpus.compression import CHUNK_BYTES
from wsd_spark.corpus.document import Document
from wsd_spark.corpus.inputs import CutOffError
from wsd_spark.corpus.records import find_columns, to_documents
from wsd_spark.corpus.stream import Stream

_BATCH_ROWS = 256


def recognises(stream: Stream) -> bool:
    return stream.head.startswith((b"PAR1\x15", b"PAR1\x19"))


def read(stream: Stream) -> Iterator[Document]:
    with stream.seekable() as file:
        yield from to_documents(stream, enumerate(_rows(stream, file), stream.n_before + 1), unit="row")


def _rows(stream: Stream, file: IO[bytes]) -> Iterator[dict[str, Any]]:
    try:
        table = pq.ParquetFile(
            file, buffer_size=CHUNK_BYTES, pre_buffer=False, page_checksum_verification=True
        )
        columns = sorted(find_columns(stream, table.schema_arrow.names))
        groups = stream.section and range(stream.section.start, stream.section.end)
        for batch in table.iter_batches(_BATCH_ROWS, row_groups=groups, columns=columns, use_threads=False):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        if getattr(error, "errno", None):  # the storage failed, which says nothing about the file
            raise
        raise CutOffError(f"{stream.url}: the Parquet file is truncated or damaged ({error})") from error
