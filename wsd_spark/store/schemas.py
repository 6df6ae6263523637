"""The columns of the tables that users read."""

import pyarrow as pa

DOCUMENTS = pa.schema(
    {
        "doc_key": pa.int64(),
        "doc_id": pa.string(),
        "date": pa.date32(),
        "source": pa.string(),
        "file": pa.string(),
        "text": pa.string(),
        "title": pa.string(),
        "language": pa.string(),
        "fingerprint": pa.string(),
        "conllu": pa.string(),
    }
)
SKIPPED = pa.schema(
    {"file": pa.string(), "reason": pa.string(), "count": pa.int64(), "file_number": pa.int64()}
)
FILES = pa.schema(
    {
        "file_number": pa.int64(),
        "file": pa.string(),
        "size": pa.int64(),
        "modified": pa.string(),
        "digest": pa.string(),
        "state": pa.string(),
    }
)
VOCABULARY = pa.schema({"word": pa.string(), "count": pa.int64()})
PAIRS = pa.schema(
    {
        "word1": pa.string(),
        "word2": pa.string(),
        "n11": pa.int64(),
        "n1p": pa.int64(),
        "np1": pa.int64(),
        "npp": pa.int64(),
        "g2": pa.float64(),
        "attracts": pa.bool_(),
    }
)
VECTORS = pa.schema({"word": pa.string(), "vector": pa.list_(pa.float32())})
SINGULAR_VALUES = pa.schema({"dimension": pa.int32(), "value": pa.float64()})
SENSES = pa.schema(
    {
        "word": pa.string(),
        "sense": pa.int32(),
        "count": pa.int64(),
        "label": pa.string(),
        "examples": pa.list_(pa.string()),
        "substitutes": pa.string(),
        "branch": pa.string(),
    }
)
TAGS = pa.schema(
    {
        "doc_key": pa.int64(),
        "start": pa.int32(),
        "end": pa.int32(),
        "word": pa.string(),
        "sense": pa.int32(),
        "confidence": pa.float32(),
    }
)
CONCORDANCE = pa.schema(
    [
        *TAGS,
        *[(name, pa.string()) for name in ("left", "match", "right")],
        *[DOCUMENTS.field(name) for name in ("date", "source", "doc_id")],
    ]
)
