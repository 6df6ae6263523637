"""The lock that every writer takes, alike on disk and on an object store.

A run takes it by creating the journal's next entry, which only one can do, and keeps it by renewing that
entry. Nothing is ever deleted to break a lock, so two runs cannot both break it. A run that was wrongly given
up for dead finds a later entry before it publishes, and stops.
"""

import logging
import os
import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Self

from wsd_spark.errors import DiskFullError, InputError, StoreBusyError, WsdSparkError
from wsd_spark.files import STORE_MARKER
from wsd_spark.store import journal
from wsd_spark.store.folder import WORK, Folder, numbered_name
from wsd_spark.store.pulse import start_pulse, this_machine
from wsd_spark.store.store import FINISHED, Snapshot
from wsd_spark.store.versions import version_numbers

logger = logging.getLogger(__name__)

SPARE = "spare"
_SPARE_BYTES = 64 << 10  # enough for an entry, its draft and their folders
_RENEWALS_PER_LEASE = 10


class Lock:
    """Held while open; entering raises StoreBusyError at once if another run has it."""

    def __init__(self, folder: Folder, command: str) -> None:
        self._folder, self._command = folder, command
        self._writing, self._ended = threading.Lock(), threading.Event()
        self._renewer = threading.Thread(target=self._renew, daemon=True)
        self.number = 0

    def __enter__(self) -> Self:
        self._run = _new_run(self._folder, self._command)
        with ExitStack() as undo:
            self._pulse = start_pulse(journal.pulse_path(self._folder, self._run))
            undo.callback(self._stop_pulse, remove=True)
            self._claim()
            undo.pop_all()
        self.number = self._run.number
        self._renewer.start()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._ended.set()
        self._renewer.join()
        loss = self._loss() if isinstance(error, Exception) else None
        is_noted = (
            self.note(state="failed", error=_reason(loss or error)) if error else self.note(state="succeeded")
        )
        self._stop_pulse(remove=is_noted)  # a pulse that has stopped says what the entry could not
        _keep_spare_room(self._folder)
        if loss:
            raise loss from error

    @property
    def pulse(self) -> str:
        return self._run.pulse

    def note(self, **progress: Any) -> bool:
        """Renew the entry, with new values for some fields. No run fails for want of a note."""
        with self._writing:
            self._run = self._run.model_copy(update=progress | {"last_seen": datetime.now(UTC)})
            try:
                self._write()
            except Exception as error:  # the clients of object stores have errors of their own
                logger.debug("the journal could not be written: %s", error)
                return False
        return True

    def _loss(self) -> StoreBusyError | None:
        """A run that takes the lock over clears this one's scratch files, which makes it fail in odd ways."""
        try:
            with suppress(OSError):
                journal.check_lock(self._folder, self.number)
        except StoreBusyError as loss:
            return loss
        return None

    def _claim(self) -> None:
        try:
            self._write(exclusive=True)
            # A vacuum may have freed this number while this run was held up.
            journal.check_lock(self._folder, self._run.number)
        except (FileExistsError, StoreBusyError):
            journal.refuse_if_busy(self._folder)
            raise StoreBusyError(f"another run has just used {self._folder.root}; try again") from None
        except OSError as error:
            raise InputError(f"cannot write to {self._folder.root}: {error.strerror or error}") from error

    def _write(self, *, exclusive: bool = False) -> None:
        name, content = numbered_name(self._run.number), self._run.model_dump_json(indent=1).encode()
        (self._folder / journal.JOURNAL).write_bytes(name, content, exclusive=exclusive)

    def _renew(self) -> None:
        while not self._ended.wait(journal.LEASE.total_seconds() / _RENEWALS_PER_LEASE):
            self.note()

    def _stop_pulse(self, *, remove: bool) -> None:
        if self._pulse:
            with self._pulse, suppress(OSError):
                if remove:
                    journal.pulse_path(self._folder, self._run).unlink()


@contextmanager
def locked(store: Snapshot, command: str) -> Iterator[Snapshot]:
    """The store's current version, which may be later than ``store``, for a short change that publishes."""
    with Lock(store.folder, command) as lock:
        current = Snapshot.current(store.folder)
        yield replace(current, run=lock.number)
        if (version := max(version_numbers(store.folder))) > current.manifest.version:
            lock.note(version=version)


@contextmanager
def locked_or_new(store: Snapshot, command: str) -> Iterator[Lock]:
    """Makes the store if need be, and removes it again if its first run fails without finishing a stage."""
    folder, lock = store.folder, Lock(store.folder, command)
    fs, path = folder.locate("")
    was_absent, was_store = not fs.exists(path), store.exists
    try:
        store.create()
        with lock:
            yield lock
    except BaseException:
        if not was_store and _is_unused(store, lock.number):
            parts = [folder / name for name in ("data", WORK, journal.JOURNAL, STORE_MARKER)]
            for part in [*parts, folder] if was_absent else parts:
                part.remove()
        raise


def _is_unused(store: Snapshot, run: int) -> bool:
    folder = store.folder
    if not store.exists or journal.newest_number(folder) != run:  # another run is at work
        return False
    return not (folder / FINISHED).names() and not version_numbers(folder)


def _new_run(folder: Folder, command: str) -> journal.JournalEntry:
    now, (host, kernel) = datetime.now(UTC), this_machine()
    return journal.JournalEntry(
        number=journal.refuse_if_busy(folder) + 1,
        command=command,
        started=now,
        last_seen=now,
        host=host,
        pid=os.getpid(),
        kernel=kernel,
        pulse=journal.new_pulse(folder, uuid.uuid4().hex),
    )


def _reason(error: BaseException) -> str:
    if isinstance(error, WsdSparkError | OSError):
        return str(error)
    return "interrupted" if isinstance(error, KeyboardInterrupt) else f"{type(error).__name__}: {error}"


def _keep_spare_room(folder: Folder) -> None:
    """On a full disk, `vacuum` gives up this file to have room for taking the lock."""
    with suppress(OSError, DiskFullError):
        if folder.is_on_disk and SPARE not in (folder / journal.JOURNAL).names():
            (folder / journal.JOURNAL).write_bytes(SPARE, os.urandom(_SPARE_BYTES))  # not compressible
