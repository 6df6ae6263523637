"""The status of a store, in words."""

import textwrap
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from wsd_spark.store.journal import RunRecord, show_time
from wsd_spark.workflows.status import Status, Version
from wsd_spark.workflows.summary import describe_stage, spell_size

_ROWS = 10
_ITEMS = 5
_WIDTH = 110


def describe_status(status: Status, flags: Collection[str]) -> Iterator[str]:
    """Of a result's settings, only those that come from ``flags`` are shown; the rest is bookkeeping."""
    version = f"version {status.version}" if status.version else "no results yet"
    yield f"{status.store}: {version} (format {status.format})"
    yield f"running: {_describe_run(status.running) if status.running else 'nothing'}"
    yield f"last run: {_describe_run(status.last_run) if status.last_run else 'none on record'}"
    if status.last_run:
        yield from _describe_work(status.last_run)
    total = spell_size(sum(file.size for file in status.inputs))
    inputs = [
        f"{file.file} ({spell_size(file.size)}{', skipped' * (file.state == 'bad')})"
        for file in status.inputs
    ]
    yield from _section("versions, in the order of rollbacks", list(map(_describe_version, status.versions)))
    yield from _section(f"inputs, {len(inputs):,} of {total} in all, the latest first", inputs[::-1])
    yield from _section("recent runs", list(map(_describe_run, status.runs)))
    if status.settings:
        yield "\nsettings:"
    for name, settings in status.settings.items():
        chosen = {key: value for key, value in settings.items() if _is_from_a_flag(key, value, flags)}
        if line := _spell_settings(chosen):
            yield from textwrap.wrap(
                f"  {name}: {line}", _WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False
            )


def _section(title: str, rows: list[str]) -> Iterator[str]:
    if rows:
        yield f"\n{title}:"
    yield from (f"  {row}" for row in rows[:_ROWS])
    if len(rows) > _ROWS:
        yield f"  and {len(rows) - _ROWS:,} more, which --json lists"


def _describe_run(run: RunRecord) -> str:
    what = f"{run.command} of {show_time(run.started)}"
    stage = f" in the stage {run.stage}" if run.stage else ""
    if going := {"running": "is going", "stalled": "has stalled"}.get(run.state):
        return f"{what} {going}{stage} (process {run.pid} on {run.host})"
    seconds = (run.last_seen - run.started).total_seconds()
    outcome = "was killed" if run.state == "killed" else f"{run.state} after {seconds:,.0f} s"
    return f"{what} {outcome}{stage}" + (f", and published version {run.version}" if run.version else "")


def _describe_work(run: RunRecord) -> Iterator[str]:
    if run.error:
        yield f"  error: {run.error}"
    width = max(map(len, run.stages), default=0)
    for name, stage in run.stages.items():
        yield f"  {describe_stage(name.ljust(width), stage.seconds, stage.counters)}"


def _describe_version(version: Version) -> str:
    if not version.published:
        return f"{version.version}: its manifest is damaged"
    facts = [show_time(version.published)]
    facts += [f"{version.documents:,} documents"] if version.documents is not None else []
    facts += [f"restores version {version.restores}"] if version.restores else []
    return f"{version.version}: {', '.join(facts)}"


def _is_from_a_flag(key: str, value: Any, flags: Collection[str]) -> bool:
    return key in ("stop_list", "model") or (key in flags and not isinstance(value, dict))


def _spell_settings(settings: Mapping[str, Any]) -> str:
    """Leaves out what is not set, and shortens what is long."""
    given = {name: value for name, value in settings.items() if value not in (None, "", [], {})}
    return " ".join(f"{name.replace('_', '-')}={_spell(value)}" for name, value in given.items())


def _spell(value: Any) -> str:
    if isinstance(value, dict):
        return f"({_spell_settings(value)})"
    if isinstance(value, list):
        return ",".join(map(_spell, value[:_ITEMS])) + (f",…({len(value):,})" if len(value) > _ITEMS else "")
    return str(value).lower() if isinstance(value, bool) else str(value)
