"""The journal: a numbered entry for each run that wrote to a store. The newest says who has the lock."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from wsd_spark.errors import StoreBusyError, WsdSparkError
from wsd_spark.store.folder import WORK, Folder, numbered_name
from wsd_spark.store.pulse import has_pulse, this_machine

JOURNAL = "journal"
PULSE_SUFFIX = ".pulse"
LEASE = timedelta(minutes=5)  # far above the drift between clocks, and below a scheduler's usual retry delay
PATIENCE = timedelta(hours=6)  # far above the longest task, and below the day between nightly runs
_PROGRESS = "progress"

# These change no count and no tag, so they do not hide the failure of the run before them.
_UPKEEP = ("curate", "report", "rollback", "vacuum", "verify")


class StageRecord(BaseModel, frozen=True):
    seconds: float | None  # None if it was done already
    counters: dict[str, int]


class RunRecord(BaseModel, frozen=True):
    """How a run went. One that is killed or stalls leaves "running"; `read_runs` finds out the truth."""

    number: int
    command: str
    state: Literal["running", "stalled", "succeeded", "failed", "killed"] = "running"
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
            state = "killed" if age and run.state == "running" else _true_state(folder, run)
            yield run.model_copy(update={"state": state})


def last_run(folder: Folder) -> RunRecord | None:
    """The last to end, upkeep aside, or one that has stalled."""
    ended = (run for run in read_runs(folder) if run.state != "running")
    return next((run for run in ended if run.command not in _UPKEEP or run.state == "stalled"), None)


def refuse_if_busy(folder: Folder) -> int:
    """Returns the newest number, which the next run has to follow. Writes nothing."""
    number = newest_number(folder)
    run = _read(folder, number) if number else None
    if not run or (state := _true_state(folder, run)) not in ("running", "stalled"):
        return number
    since = f"since {show_time(run.started)} (process {run.pid} on {run.host})"
    if state == "stalled":  # not StoreBusyError, which schedulers pass over
        raise WsdSparkError(
            f"`{run.command}` has held the lock of {folder.root} {since}, and is stopped or hangs; "
            "end that process, and run this again"
        )
    message = (
        f"the store {folder.root} is busy: `{run.command}` has been writing to it {since}; try again later"
    )
    if _pulse(folder, run) is None:
        message += f". If that run has died, its lock ends by itself at {show_time(run.last_seen + LEASE)}"
    raise StoreBusyError(message)


def note_progress(scratch: Folder) -> None:
    """Record that a run's work has advanced. A run that hangs goes on renewing its lease, but not this."""
    with suppress(Exception):  # no run fails for want of a note, whatever the storage's client raises
        scratch.write_bytes(_PROGRESS, datetime.now(UTC).isoformat().encode())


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


def _true_state(folder: Folder, run: JournalEntry) -> str:
    """Of the newest entry."""
    if run.state != "running":
        return run.state
    pulse, now = _pulse(folder, run), datetime.now(UTC)
    has_lease = now < run.last_seen + LEASE
    if not (has_lease if pulse is None else pulse):
        return "killed"
    return "running" if has_lease and now < _last_progress(folder, run) + PATIENCE else "stalled"


def _last_progress(folder: Folder, run: JournalEntry) -> datetime:
    times, work = [run.started], folder / WORK
    for name in work.names():
        with suppress(OSError, ValueError):
            times.append(datetime.fromisoformat(work.read_bytes((work / name).file(_PROGRESS)).decode()))
    return max(times)


def _pulse(folder: Folder, run: JournalEntry) -> bool | None:
    """Some shared file systems keep locks apart by machine, so another machine's pulse says nothing."""
    host, kernel = this_machine()
    return has_pulse(pulse_path(folder, run)) if host == run.host or kernel == run.kernel else None
