"""Works out what an update has to do, from the store's ledger and a listing of the archive.

It reads an input file only to learn whether one that looks new has the content of one that is missing.
"""

import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass, field

from wsd_spark.corpus.arrivals import digest, why_unfinished
from wsd_spark.corpus.inputs import InputFile, Listing
from wsd_spark.corpus.stored import HeldFile, held_files
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.updating import UpdateSettings
from wsd_spark.store.store import Snapshot


@dataclass
class UpdatePlan:
    """Every file of the archive and of the store is in one of these, or else unchanged."""

    new: list[InputFile] = field(default_factory=list)
    replaced: list[tuple[HeldFile, InputFile]] = field(default_factory=list)
    moved: list[tuple[HeldFile, InputFile]] = field(default_factory=list)  # or only touched
    unfinished: dict[str, str] = field(default_factory=dict)  # a file, and the sign that it is arriving
    forgotten: list[HeldFile] = field(default_factory=list)
    missing: list[HeldFile] = field(default_factory=list)  # not in the input, and kept
    ignored: list[str] = field(default_factory=list)

    @property
    def to_read(self) -> list[InputFile]:
        return sorted([*self.new, *(file for _, file in self.replaced)])

    @property
    def changes_text(self) -> bool:
        return bool(self.new or self.replaced or self.forgotten)


def plan_update(store: Snapshot, archive: Listing | None, settings: UpdateSettings) -> UpdatePlan:
    """Without an ``archive``, files can only be forgotten."""
    listing, opener = archive or Listing([], []), store.folder.opener
    plan = UpdatePlan(ignored=listing.ignored)
    held = {file.as_listed: file for file in held_files(store.folder, store.result("corpus"))}
    to_forget = _named(settings.forget, list(held.values()), opener)
    changed = [file for file in listing.files if not held.pop(file, None)]
    plan.unfinished = why_unfinished(changed, opener, min_age=settings.min_age)
    absent = {file.file: file for file in held.values() if file.file not in plan.unfinished}

    arrived = [file for file in changed if file.url not in plan.unfinished]
    plan.moved = _match_contents(absent, arrived, opener)
    known = {file for _, file in plan.moved}
    for file in arrived:
        if file in known:
            continue
        if file.url in absent:
            plan.replaced.append((absent.pop(file.url), file))
        else:
            plan.new.append(file)

    if still_there := [file.file for file in to_forget if absent.get(file.file) != file]:
        raise InputError(
            f"--forget: {still_there[0]} is still among the input, so the next update would take it in "
            "again; move it out of the archive first"
        )
    for missing in absent.values():
        if settings.forget_missing or missing in to_forget:
            plan.forgotten.append(missing)
        elif archive:
            plan.missing.append(missing)
    return plan


def _match_contents(
    absent: dict[str, HeldFile], arrived: list[InputFile], opener: Opener
) -> list[tuple[HeldFile, InputFile]]:
    """Pairs with equal content, which are taken out of ``absent``. A file that kept its name goes first."""
    by_content: dict[str, dict[str, HeldFile]] = {}
    for held in absent.values():
        by_content.setdefault(held.digest, {})[held.file] = held
    sizes = {held.size for held in absent.values()}
    digests = {file: digest(file.url, opener) for file in arrived if file.size in sizes}
    pairs = []
    for file in sorted(digests, key=lambda file: file.url not in by_content.get(digests[file], ())):
        if digests[file] and (equals := by_content.get(digests[file])):
            held = equals.pop(file.url if file.url in equals else next(iter(equals)))
            pairs.append((absent.pop(held.file), file))
    return pairs


def _named(patterns: Sequence[str], files: list[HeldFile], opener: Opener) -> set[HeldFile]:
    """The files that paths, folders, globs or bare file names stand for. None of them has to exist."""
    named = set()
    for pattern in patterns:
        path = opener.resolved(pattern)
        matches = {
            held
            for held in files
            if f"{held.file}/".startswith(f"{path}/") or fnmatch.fnmatchcase(held.file, path)
        } or {held for held in files if fnmatch.fnmatchcase(held.file.rpartition("/")[2], pattern)}
        if not matches:
            raise InputError(
                f"--forget: the store holds no file {pattern}; `wsd-spark status` lists its files"
            )
        named |= matches
    return named
