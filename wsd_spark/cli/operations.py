"""The commands that look after a store. Only a repair starts Spark."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.options import command
from wsd_spark.cli.results import print_lines
from wsd_spark.errors import DamagedStoreError
from wsd_spark.settings.given import Given
from wsd_spark.settings.operations import VacuumSettings, VerifySettings
from wsd_spark.settings.running import SparkSettings
from wsd_spark.workflows.summary import print_summary, spell_size

if TYPE_CHECKING:
    from wsd_spark.store.folder import Folder
    from wsd_spark.store.vacuum import Garbage
    from wsd_spark.store.verify import Verification

_store = click.argument("store")
_VERSIONS_NAMED = 8


@command("status")
@_store
@click.option("--json", "as_json", is_flag=True, help="Print everything, as JSON.")
def status(store: str, as_json: bool, given: Given) -> None:
    """Print a store's versions, inputs and settings, and how its runs went."""
    from wsd_spark.cli.status import describe_status
    from wsd_spark.workflows.status import read_status

    found = read_status(_folder(store, given))
    if as_json:
        click.echo(found.model_dump_json(indent=1))
    else:
        print_lines(describe_status(found, _flags()))


@command("verify")
@_store
def verify(store: str, given: Given) -> None:
    """Check that no file is missing or damaged. The exit status is 1 if one is, and is not repaired."""
    from wsd_spark.store.verify import verify

    folder, settings = _folder(store, given), given.get(VerifySettings)
    versions, files, faults = found = verify(folder, size_only=settings.quick)
    if not faults:
        what = f"{len(files):,} files ({spell_size(sum(file.size for file in files))})"
        checked = "sizes" if settings.quick else "checksums"
        click.echo(f"ok: the {what} of {_versions(versions)} have the right {checked}")
        return
    print_lines(f"{fault.path} {fault.problem} ({_versions(fault.versions)})" for fault in faults)
    if not found.is_repairable(folder):
        remedy = _remedy(versions, {number for fault in faults for number in fault.versions})
    elif not settings.repair:
        remedy = "Copy them back from a backup, or compute them again from the stored text: verify --repair"
    else:
        _repair(store, found, given.get(SparkSettings))
        return
    raise DamagedStoreError(f"{store} has missing or damaged files: {len(faults):,}. {remedy}")


@command("rollback")
@_store
def rollback(store: str, given: Given) -> None:
    """Return to the version before. A second rollback goes further back."""
    from wsd_spark.store.rollback import roll_back

    undone, published = roll_back(_folder(store, given))
    click.echo(
        f"undid version {undone}: the store is as it was in version {published.restores}, "
        f"and this is version {published.version}",
        err=True,
    )


@command("vacuum")
@_store
@click.option("--dry-run", is_flag=True, help="Print what would go, and remove nothing.")
def vacuum(store: str, dry_run: bool, given: Given) -> None:
    """Remove old versions, and whatever no kept version uses."""
    from wsd_spark.store.vacuum import find_garbage, vacuum
    from wsd_spark.tables.reading import view_names

    keep = given.get(VacuumSettings).keep
    garbage = (find_garbage if dry_run else vacuum)(_folder(store, given), keep, view_names)
    print_lines(_describe_garbage(garbage, "would remove" if dry_run else "removed"), err=not dry_run)


def _folder(url: str, given: Given) -> "Folder":
    from wsd_spark.store.store import store_folder

    return store_folder(url, given.opener())


def _repair(url: str, found: "Verification", settings: SparkSettings) -> None:
    from wsd_spark.engine.job import open_job
    from wsd_spark.workflows.update import repair

    with open_job(url, settings, command="verify") as job:
        repair(job, found)
    print_summary(job)
    click.echo("the new version is whole; `wsd-spark vacuum --keep 1` gives up the damaged ones", err=True)


def _flags() -> set[str]:
    root = click.get_current_context().find_root().command
    commands = root.commands.values() if isinstance(root, click.Group) else ()
    return {str(parameter.name) for command in commands for parameter in command.params}


def _remedy(versions: list[int], hit: set[int]) -> str:
    """``versions`` are in the order of rollbacks, and those of ``hit`` lack a file."""
    whole = [number not in hit for number in versions]
    restore = "Copy them back from a backup"
    if not hit.issubset(versions):
        return f"{restore}, or run the command that published version {max(hit)} again"
    if not any(whole):
        return f"{restore}, or make a new store from the input"
    if whole[0]:
        advice = f"vacuum --keep {whole.index(False)}"
        return f"The current version is whole. {restore}, or give up the damaged versions: {advice}"
    first = whole.index(True)
    times = f" {first} times" if first > 1 else ""
    return f"{restore}, or return to version {versions[first]}: rollback{times}, then vacuum"


def _describe_garbage(garbage: "Garbage", verb: str) -> Iterator[str]:
    if not garbage:
        yield "nothing to remove"
    if garbage.dropped:
        yield f"{verb} {_versions(garbage.dropped)}"
    for place, sizes in garbage.files.items():
        if sizes:
            files = "1 file" if len(sizes) == 1 else f"{len(sizes):,} files"
            yield f"{verb} from {place}/: {files}, {spell_size(sum(sizes.values()))}"
    if garbage.kept:
        yield f"keeping {_versions(garbage.kept)}"


def _versions(numbers: Iterable[int]) -> str:
    first, *rest = sorted(numbers)
    if len(rest) >= _VERSIONS_NAMED:
        return f"{len(rest) + 1:,} versions from {first} to {rest[-1]}"
    return f"versions {', '.join(map(str, [first, *rest]))}" if rest else f"version {first}"
