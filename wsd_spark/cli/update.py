"""The command that a scheduler runs: it takes in what is new in an archive."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.annotate import require_parser_to_update
from wsd_spark.cli.conflicts import KEPT_SETTINGS, refuse_conflicts
from wsd_spark.cli.methods import hide_flags
from wsd_spark.cli.options import Given, with_settings
from wsd_spark.cli.summary import print_summary
from wsd_spark.errors import InputError
from wsd_spark.settings.ingesting import IngestSettings
from wsd_spark.settings.running import SparkSettings
from wsd_spark.settings.updating import UpdateSettings

if TYPE_CHECKING:
    from wsd_spark.corpus.update_plan import UpdatePlan
    from wsd_spark.store.store import Snapshot

_FILES_NAMED = 20


@hide_flags(*KEPT_SETTINGS, but={"skip_bad_files"})
@click.command()
@click.argument("store")
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@click.option("--dry-run", is_flag=True, help="Print the plan, and change nothing.")
@with_settings(UpdateSettings, *KEPT_SETTINGS, SparkSettings)
def update(store: str, inputs: tuple[str, ...], dry_run: bool, given: Given) -> None:
    """Take in the new and corrected files of the archive INPUT, count them and tag them.

    The store's own settings apply. Those of `run` may be given again, but must be the same.
    """
    from wsd_spark.engine import job
    from wsd_spark.store.store import Snapshot
    from wsd_spark.workflows import update

    settings = given.get(UpdateSettings)
    if not inputs and settings.forget_missing:
        raise InputError("--forget-missing needs INPUT, the archive whose files are to stay")
    if not (inputs or settings.refresh or settings.forget):
        raise InputError("give the archive as INPUT, or else --refresh or --forget")
    if dry_run:
        plan = _plan(Snapshot.open(store, given.opener()), inputs, settings, given)
        click.echo("\n".join(_describe(plan, settings, most=None)))
        return
    skip_bad_files = given.get(IngestSettings).skip_bad_files if "skip_bad_files" in given else None
    with job.open_job(store, given.get(SparkSettings), command="update") as running:
        plan = _plan(running.store, inputs, settings, given)
        click.echo("\n".join(_describe(plan, settings, most=_FILES_NAMED)), err=True)
        reading = IngestSettings.from_stored(running.store.result("corpus").recipe.settings)
        require_parser_to_update(running.store, [file.url for file in plan.to_read[:1]], reading)
        update.update(running, plan, refresh_senses=settings.refresh, skip_bad_files=skip_bad_files)
    if any(running.seconds.values()):
        print_summary(running)


def _plan(store: "Snapshot", inputs: Sequence[str], settings: UpdateSettings, given: Given) -> "UpdatePlan":
    from wsd_spark.corpus.inputs import find_inputs
    from wsd_spark.corpus.stored import read_ledger
    from wsd_spark.corpus.update_plan import plan_update

    refuse_conflicts(given, store)
    if settings.refresh:
        store.result("senses")
    ledger, opener = read_ledger(store.folder, store.result("corpus")), store.folder.opener
    return plan_update(ledger, find_inputs(inputs, opener) if inputs else None, settings, opener)


def _describe(plan: "UpdatePlan", settings: UpdateSettings, *, most: int | None) -> Iterator[str]:
    from wsd_spark.corpus.arrivals import describe_unfinished

    kinds = {
        "new": [f"{file.url} ({file.size:,} bytes)" for file in plan.new],
        "replaced": [f"{file.url} ({file.size:,} bytes)" for _, file in plan.replaced],
        "only touched": [file.url for held, file in plan.moved if held.file == file.url],
        "only moved": [f"{held.file} to {file.url}" for held, file in plan.moved if held.file != file.url],
        "forgotten": [held.file for held in plan.forgotten],
        "not in the input, and kept": [held.file for held in plan.missing],
        "skipped as bad, until it changes": plan.bad,
        "note": describe_unfinished(plan.unfinished),
    }
    for kind, lines in kinds.items():
        yield from (f"{kind}: {line}" for line in lines[:most])
        if most and len(lines) > most:
            yield f"{kind}: {len(lines) - most:,} more files"
    if plan.missing:
        yield "note: --forget FILE or --forget-missing takes out files that are gone for good"
    if settings.refresh:
        yield "refresh: vectors and senses are computed from all the text, unless they have been"
    elif not plan.changes_text:
        yield "nothing new: the store is up to date"
