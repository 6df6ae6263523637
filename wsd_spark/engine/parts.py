"""Tables with a file for each file of another, such as the tags of each part of the documents.

Such a file names the one that it came from, so after an update only the new parts are computed.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from wsd_spark.engine.job import Site
from wsd_spark.store.manifest import DataFile

NumberedParts = list[tuple[int, DataFile]]
Derived = dict[str, DataFile]  # a part's file in each table


class Growth(NamedTuple):
    """How a table's files differ from those that it had."""

    added: list[DataFile]
    gone: list[DataFile]


def growth(before: Sequence[DataFile], now: Sequence[DataFile]) -> Growth | None:
    """None where so much is gone that adding up afresh is less work than taking it back."""
    had, has = set(before), set(now)
    gone = [part for part in before if part not in has]
    if 2 * sum(part.rows for part in gone) >= sum(part.rows for part in before):
        return None
    return Growth([part for part in now if part not in had], gone)


def map_parts(
    site: Site,
    label: str,
    work: Callable[[NumberedParts], Iterable[Derived]],
    parts: Sequence[DataFile],
    *,
    task_bytes: float,
) -> dict[str, list[DataFile]]:
    """Tables whose file i is about ``parts[i]``. ``work`` yields the files of each part that it is given."""
    derived: dict[str, Derived] = {}
    for table, files in site.earlier.tables.items() if site.earlier else ():
        for file in files:
            derived.setdefault(file.source, {})[table] = file
    todo = [(number, part) for number, part in enumerate(parts) if part.path not in derived]
    batches = site.engine.share_out(todo, [part.size for _, part in todo], task_bytes)
    for batch in site.engine.map(label, partial(_derive, work), batches):
        derived |= batch
    return {table: [derived[part.path][table] for part in parts] for table in derived[parts[0].path]}


def _derive(work: Callable[[NumberedParts], Iterable[Derived]], parts: NumberedParts) -> dict[str, Derived]:
    return {
        part.path: {table: file.model_copy(update={"source": part.path}) for table, file in files.items()}
        for (_, part), files in zip(parts, work(parts), strict=True)
    }
