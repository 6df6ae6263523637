"""Joins the small parts that updates leave, so that a store's files grow with its text and not its age.

To the later stages a joined part is new text, and its pieces are gone.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby

import pyarrow as pa

from wsd_spark.corpus.resent_stage import write_documents
from wsd_spark.corpus.stored import with_all_columns
from wsd_spark.engine.job import Site
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile

_JOINED = 8  # neighbours that become one part
_MEMORY_PER_BYTE = 1024  # of a small part as it is stored: the joined one stays within the usual size


def join_small_parts(
    site: Site, table: str, parts: list[DataFile], held: Collection[DataFile], fields: Sequence[str]
) -> list[DataFile]:
    """``parts`` in their order, with each run of small ones that the store ``held`` already as one."""
    limit, is_held = site.engine.memory // _MEMORY_PER_BYTE, set(held)
    bunches = list(_bunches(parts, {part for part in parts if part.size < limit and part in is_held}))
    todo = [(number, bunch) for number, bunch in enumerate(bunches) if len(bunch) > 1]
    if not todo:
        return parts
    joined = iter(site.engine.map("join small parts", partial(_join, site.out / table, fields), todo))
    return [next(joined) if len(bunch) > 1 else bunch[0] for bunch in bunches]


def _bunches(parts: list[DataFile], small: set[DataFile]) -> Iterator[list[DataFile]]:
    for is_small, neighbours in groupby(parts, small.__contains__):
        run = list(neighbours)
        n_joined = len(run) // _JOINED * _JOINED * is_small
        yield from (run[start : start + _JOINED] for start in range(0, n_joined, _JOINED))
        yield from ([part] for part in run[n_joined:])


def _join(out: Folder, fields: Sequence[str], bunch: tuple[int, list[DataFile]]) -> DataFile:
    number, parts = bunch
    documents = pa.concat_tables(with_all_columns(own, fields) for own in out.at_once(out.read_table, parts))
    return write_documents(out, f"joined-{number:05}.parquet", documents.sort_by("doc_key"))
