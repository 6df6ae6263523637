"""Index: the characters of every token, so that a look-up need not tokenise the text again.

File i of each table is about file i of the documents. It takes about a byte for each token.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from wsd_spark.counts.stored import TokenisedCorpus
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, NumberedParts, map_parts
from wsd_spark.index.stored import index_of, words_in_documents
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.text.tokens import Tokenizer

_TASK_BYTES = 64 << 20  # of compressed text
_PLACE_FORMAT = {
    "row_group_size": 1 << 14,  # a look-up unpacks only the groups that hold its tokens
    "use_dictionary": ["length"],
    "column_encoding": {"start": "DELTA_BINARY_PACKED"},
}


def index(job: Job, tokens: str) -> Result:
    """Index the result called ``tokens``."""
    corpus = TokenisedCorpus(job.store.folder, job.store.result(tokens))
    recipe = corpus.result.recipe
    compute = partial(_index, job.store.result("corpus").tables["documents"], corpus.tokenizer)
    return job.stage(
        index_of(tokens), compute, settings=recipe.settings, growing=[tokens], revision=recipe.revision
    )


def _index(documents: list[DataFile], tokenizer: Tokenizer, site: Site) -> Output:
    work = partial(_index_parts, site.out, tokenizer)
    tables = map_parts(site, "index", work, documents, task_bytes=_TASK_BYTES)
    return Output(tables=tables, counters={"words": sum(file.rows for file in tables["bounds"])})


def _index_parts(out: Folder, tokenizer: Tokenizer, parts: NumberedParts) -> Iterator[Derived]:
    for number, part in parts:
        tokens = tokenizer.tokenize(out.read_table(part, ["text"])["text"])
        # Counted through the whole part, starts only rise, and their differences take a few bits each.
        origins, starts, ends = map(
            tokens.characters_before, (tokens.text_offsets[:-1], tokens.starts, tokens.ends)
        )
        places = {"start": starts, "length": (ends - starts).astype(np.int32)}
        sizes = words_in_documents(tokens.ids, tokens.text_bounds)
        bounds = {"bounds": tokens.text_bounds, "origins": origins, "sizes": sizes}
        yield {
            "places": (out / "places").write_table(part_name(number), pa.table(places), **_PLACE_FORMAT),
            "bounds": (out / "bounds").write_arrays(
                part_name(number, "arrow"), bounds, rows=int(sizes.sum()), compress=True
            ),
        }
