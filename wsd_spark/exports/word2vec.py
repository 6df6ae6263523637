"""Word vectors in the two formats of word2vec."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_WORDS_A_WRITE = 4096


def word2vec_blocks(parts: Iterable[pa.Table], *, binary: bool) -> Iterator[tuple[bytes, int]]:
    """A file's content, and the number of words in each block. Readers expect the commonest word first."""
    tables = list(parts)
    turns = np.concatenate([np.arange(len(table)) for table in tables])  # the files take turns by rank
    rows = pa.concat_tables(tables).take(np.argsort(turns, kind="stable")).combine_chunks()
    yield f"{len(rows)} {len(rows['vector'][0])}\n".encode(), 0
    for batch in rows.to_batches(_WORDS_A_WRITE):
        words = pc.replace_substring_regex(batch["word"], r"\s", "_").to_pylist()
        if binary:
            vectors = batch["vector"].flatten().to_numpy().astype("<f4").reshape(len(words), -1)
            values = [vector.tobytes() for vector in vectors]
        else:
            values = (
                pc.binary_join(batch["vector"].cast(pa.list_(pa.string())), " ").cast(pa.binary()).to_pylist()
            )
        lines = (b"%s %s\n" % (word.encode(), value) for word, value in zip(words, values, strict=True))
        yield b"".join(lines), len(words)
