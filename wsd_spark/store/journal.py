"""The journal: a numbered entry for each run that wrote to a store. The newest says who has the lock."""

import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from wsd_spark.errors import StoreBusyError
from wsd_spark.store.folder import Folder, numbered_name
from wsd_spark.store.pulse import has_pulse, this_machine

JOURNAL = "journal"
PULSE_SUFFIX = ".pulse"
LEASE = timedelta(minutes=5)  # far above the drift between clocks, and below a scheduler's usual retry delay

# These change no count and no tag, so they do not hide the failure of the run before them.
_UPKEEP = ("curate", "report", "rollback", "vacuum")


class StageRecord(BaseModel, frozen=True):
    seconds: float | None  # None if it was done already
    counters: dict[str, int]


class RunRecord(BaseModel, frozen=True):
    """How a run went. One that is killed leaves "running"; `read_runs` finds out that it is not."""

    number: int
    command: str
    state: Literal["running", "succeeded", "failed", "killed"] = "running"
    error: str | None = None
    started: AwareDatetime
    last_seen: AwareDatetime
    stage: str | None = None  # the one that it has not finished
    stages: dict[str, StageRecord] = {}
    version: int | None = None  # the one that it published
    host: str
    pid: int


class JournalEntry(RunRecord, frozen=True):
    """With what it takes to tell whether the run is alive."""

    kernel: str
    pulse: str


def newest_number(folder: Folder) -> int:
    """Of the journal of the store at ``folder``; 0 if it is empty."""
    return max((folder / JOURNAL).numbers(), default=0)


def read_runs(folder: Folder) -> Iterator[RunRecord]:
    """The entries, newest first, with their true states."""
    for age, number in enumerate(reversed((folder / JOURNAL).numbers())):
        if run := _read(folder, number):
            is_killed = run.state == "running" and (age > 0 or not _is_alive(folder, run))
            yield run.model_copy(update={"state": "killed"}) if is_killed else run


def last_run(folder: Folder) -> RunRecord | None:
    """The last to end, upkeep aside."""
    ended = (run for run in read_runs(folder) if run.state != "running")
    return next((run for run in ended if run.command not in _UPKEEP), None)


def refuse_if_busy(folder: Folder) -> int:
    """Returns the newest number, which the next run has to follow. Writes nothing."""
    number = newest_number(folder)
    run = _read(folder, number) if number else None
    if run and run.state == "running" and _is_alive(folder, run):
        message = (
            f"the store {folder.root} is busy: `{run.command}` has been writing to it since "
            f"{show_time(run.started)} (process {run.pid} on {run.host}); try again later"
        )
        if _pulse(folder, run) is None:
            message += (
                f". If that run has died, its lock ends by itself at {show_time(run.last_seen + LEASE)}"
            )
        raise StoreBusyError(message)
    return number


def check_lock(folder: Folder, number: int) -> None:
    """Raises StoreBusyError if the run ``number`` has been given up for dead."""
    if newest_number(folder) > number:
        raise StoreBusyError(
            f"another run took over {folder.root} while this one gave no sign of life; "
            "nothing was published, so try again later"
        )


def new_pulse(folder: Folder, name: str) -> str:
    """In the store if that is on disk, since containers that share it may share nothing else."""
    place = JOURNAL if folder.is_on_disk else tempfile.gettempdir()
    return f"{place}/wsd-spark-{name}{PULSE_SUFFIX}"


def pulse_path(folder: Folder, run: JournalEntry) -> Path:
    return Path(folder.root, run.pulse) if folder.is_on_disk else Path(run.pulse)


def show_time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _read(folder: Folder, number: int) -> JournalEntry | None:
    """A damaged entry must not lock the store for ever, so it counts as none."""
    try:
        return JournalEntry.model_validate_json(
            folder.read_bytes((folder / JOURNAL).file(numbered_name(number)))
        )
    except (FileNotFoundError, ValidationError):
        return None


def _is_alive(folder: Folder, run: JournalEntry) -> bool:
    pulse = _pulse(folder, run)
    return datetime.now(UTC) < run.last_seen + LEASE if pulse is None else pulse


def _pulse(folder: Folder, run: JournalEntry) -> bool | None:
    """Some shared file systems keep locks apart by machine, so another machine's pulse says nothing."""
    host, kernel = this_machine()
    return has_pulse(pulse_path(folder, run)) if host == run.host or kernel == run.kernel else None
