"""Reports how far a Spark job has got.

A session without ``sparkContext`` cannot be asked, so each task leaves a mark in the store's scratch
folder and the driver counts them.
"""

import logging
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Self

from wsd_spark.store.folder import Folder
from wsd_spark.store.journal import note_progress

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 10
_ADVANCES_REMEMBERED = 20


class Step:
    """While open, logs every few seconds the tasks done, their rate and the time left.

    Of a shuffle's tasks the first ``n_senders`` are counted apart, since they take another time.
    """

    def __init__(
        self, label: str, n_tasks: int, scratch: Folder | None = None, *, n_senders: int = 0
    ) -> None:
        self._label, self._n_tasks, self._n_senders = label, n_tasks, n_senders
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
        noted, pace = 0, Pace(self._start, 0)
        while not self._ended.wait(_SECONDS_BETWEEN_REPORTS):
            n_marks = len(self._marks.names()) if self._marks else self._done_here
            done, now = min(n_marks, self._n_tasks), time.monotonic()  # a retried task leaves a second mark
            if self._marks and done > noted:
                note_progress(self._marks.parent)
            if noted < self._n_senders <= done:
                pace = Pace(now, done - self._n_senders)
            noted = done
            if done < self._n_senders:
                logger.info("  %s, sending: %s", self._label, pace.describe(now, done, self._n_senders))
            else:
                tasks = done - self._n_senders, self._n_tasks - self._n_senders
                logger.info("  %s: %s", self._label, pace.describe(now, *tasks))


class Pace:
    """The recent rate of tasks. A resumed run is quick at first, so the whole run's rate would mislead."""

    def __init__(self, now: float, done: int) -> None:
        self._advances = deque([(now, done)], maxlen=_ADVANCES_REMEMBERED)

    def describe(self, now: float, done: int, n_tasks: int) -> str:
        if done > self._advances[-1][1]:
            self._advances.append((now, done))
        (then, done_then), (last, _) = self._advances[0], self._advances[-1]
        if done == done_then:
            return f"{done} of {n_tasks} tasks, {now - then:.0f} s so far"
        # The task in hand counts only once it is overdue, or the estimate would rise until it ends.
        rate = min((done - done_then) / (last - then), (done - done_then + 1) / (now - then))
        return f"{done} of {n_tasks} tasks, {60 * rate:.1f} a minute, {_about((n_tasks - done) / rate)} left"


def _about(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return f"about {hours} h {minutes} min"
    return f"about {minutes} min" if seconds >= 60 else "under a minute"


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
