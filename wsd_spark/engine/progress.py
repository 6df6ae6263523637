"""Reports how far a Spark job has got.

A session without ``sparkContext`` cannot be asked, so each task leaves a mark in the store's scratch
folder and the driver counts them.
"""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Self

from wsd_spark.store.folder import Folder
from wsd_spark.store.journal import note_progress

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 10


class Step:
    """While open, logs the tasks done and their rate every few seconds."""

    def __init__(self, label: str, n_tasks: int, scratch: Folder | None = None) -> None:
        self._label, self._n_tasks = label, n_tasks
        self._marks = scratch / f"progress-{uuid.uuid4().hex}" if scratch else None
        self._ended = threading.Event()
        self._done_here = 0
        self._start = time.monotonic()

    def __enter__(self) -> Self:
        if self._marks:
            note_progress(self._marks.parent)
        threading.Thread(target=self._report, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        logger.debug("  %s: %d tasks in %.2f s", self._label, self._n_tasks, time.monotonic() - self._start)

    def marking(self, work: Callable[..., Any]) -> Callable[..., Any]:
        """``work``, leaving a mark when it returns."""
        return partial(_call_and_mark, self._marks, work)

    def marking_end(self, generate: Callable[..., Iterable[Any]]) -> Callable[..., Iterator[Any]]:
        """``generate``, leaving a mark when it is exhausted."""
        return partial(_exhaust_and_mark, self._marks, generate)

    def counting(self, items: Iterable[Any]) -> Iterator[Any]:
        """``items``, each counted as done when the next is asked for. Tasks in this process need no marks."""
        for item in items:
            yield item
            self._done_here += 1

    def _report(self) -> None:
        noted = 0
        while not self._ended.wait(_SECONDS_BETWEEN_REPORTS):
            seconds = time.monotonic() - self._start
            if self._marks or self._done_here:
                n_marks = len(self._marks.names()) if self._marks else self._done_here
                done = min(n_marks, self._n_tasks)  # a retried task leaves a second mark
                if self._marks and done > noted:
                    note_progress(self._marks.parent)
                    noted = done
                logger.info(
                    "  %s: %d of %d tasks, %.1f a minute",
                    self._label,
                    done,
                    self._n_tasks,
                    60 * done / seconds,
                )
            else:
                logger.info("  %s: %d tasks, %.0f s so far", self._label, self._n_tasks, seconds)


def _call_and_mark(marks: Folder | None, work: Callable[..., Any], *arguments: Any) -> Any:
    outcome = work(*arguments)
    _mark(marks)
    return outcome


def _exhaust_and_mark(
    marks: Folder | None, generate: Callable[..., Iterable[Any]], *arguments: Any
) -> Iterator[Any]:
    yield from generate(*arguments)
    _mark(marks)


def _mark(marks: Folder | None) -> None:
    if marks:
        marks.write_bytes(uuid.uuid4().hex, b"")
