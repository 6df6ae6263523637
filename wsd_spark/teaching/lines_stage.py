"""Fetches the lines that a lesson is made from: a sample of a word and of each sense, and the user's own.

A line's rank is a seeded hash of its place. The driver holds little more than the lines of lowest rank.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import hash_ranks
from wsd_spark.engine.job import Job
from wsd_spark.senses.sampling import rank_limits
from wsd_spark.senses.stored import StoredSenses, tagged_texts
from wsd_spark.store.folder import Folder
from wsd_spark.tables.reading import computed_senses
from wsd_spark.tagging.stored_tags import TaggedPart, tagged_documents, tagged_parts
from wsd_spark.teaching.lessons import KEPT_SIZE, LINES, SAMPLE_SIZE
from wsd_spark.teaching.passages import cut_passages, identities
from wsd_spark.teaching.rules import NONE

_TASK_BYTES = 64 << 20  # of compressed text
_IN_ORDER = [(column, "ascending") for column in ("word", "doc_key", "start", "end")]


@dataclass(frozen=True)
class _Draw:
    limits: dict[tuple[str, int], float]  # the rank under which a line of a sense, or of none, is drawn
    sought: Mapping[str, np.ndarray]
    seed: int


def fetch_lines(job: Job, sought: Mapping[str, np.ndarray], *, divided: tuple[int, ...] = ()) -> pa.Table:
    """Rows of `LINES` by rank, for the words of ``sought``, among them those with these `identities`.

    The senses ``divided`` get a full sample of their own.
    """
    senses, limits = (
        computed_senses(job.store, list(sought)).select(["word", "sense", "count"]).to_pylist(),
        {},
    )
    for word in sought:
        counts = {NONE: np.inf} | {row["sense"]: row["count"] for row in senses if row["word"] == word}
        total = sum(row["count"] for row in senses if row["word"] == word)
        for sense, count in counts.items():
            sizes = [SAMPLE_SIZE, SAMPLE_SIZE if sense in divided else KEPT_SIZE]
            limits[word, sense] = float(rank_limits(np.array([total, count]), np.array(sizes)).max())
    parts = [part for text in tagged_texts(job.store) for part in tagged_parts(job.store, text)]
    batches = job.engine().share_out(parts, [part.documents.size for part in parts], _TASK_BYTES)
    fetch = partial(_fetch, job.store.folder, _Draw(limits, sought, StoredSenses.open(job.store).seed))
    return pa.concat_tables(job.engine().map("read lines", fetch, batches)).sort_by("rank")


def _fetch(folder: Folder, draw: _Draw, parts: list[TaggedPart]) -> pa.Table:
    return pa.concat_tables(
        [LINES.empty_table(), *filter(None, (_lines(folder, draw, part) for part in parts))]
    )


def _lines(folder: Folder, draw: _Draw, part: TaggedPart) -> pa.Table | None:
    computed = part.tags.untaught.read(folder, draw.sought).sort_by(_IN_ORDER)
    tags = part.tags.overlaid(folder, computed, draw.sought).sort_by(_IN_ORDER)
    keys, senses = tags["doc_key"].to_numpy(), tags["sense"].fill_null(NONE).to_numpy()
    ranks = hash_ranks(
        np.column_stack([keys >> 32, keys, tags["start"].to_numpy()]).astype(np.int32), draw.seed
    )
    is_drawn, is_searched = np.zeros((2, len(tags)), bool)
    for (word, sense), limit in draw.limits.items():
        is_own = pc.equal(tags["word"], word).to_numpy()
        is_drawn |= is_own & (senses == sense) & (ranks < limit)
        is_searched |= is_own & bool(len(draw.sought[word]))
    if not len(rows := np.flatnonzero(is_drawn | is_searched)):
        return None
    tags = tags.take(rows)
    documents, numbers = tagged_documents(folder, part.documents, tags, ["text"])
    passages = cut_passages(
        documents["text"].to_pylist(), numbers.tolist(), tags["start"].to_pylist(), tags["end"].to_pylist()
    )
    known, was = identities(passages), computed["sense"].fill_null(NONE).take(rows)
    columns = [
        *passages.columns,
        known,
        senses[rows],
        was,
        tags["confidence"],
        tags["word"],
        ranks[rows],
        is_drawn[rows],
    ]
    is_sought = np.isin(known, np.concatenate(list(draw.sought.values())))
    return pa.table(columns, schema=LINES).filter(is_drawn[rows] | is_sought)
