"""The tables of example sentences."""

import pyarrow as pa

_SENTENCE = {
    "word": pa.string(),
    "sense": pa.int32(),
    "text": pa.string(),
    "source": pa.string(),
    "date": pa.date32(),
    "title": pa.string(),
    "doc_id": pa.string(),
    "doc_key": pa.int64(),
    "start": pa.int32(),
    "end": pa.int32(),
}
CANDIDATES = pa.schema(_SENTENCE | {"score": pa.float32(), "collocates": pa.list_(pa.string())})
EXAMPLES = pa.schema(_SENTENCE | {"collocate": pa.string(), "rank": pa.int32()})
