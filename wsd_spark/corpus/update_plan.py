"""Works out what an update has to do, from the store's ledger and a listing of the archive.

It reads an input file only to learn whether one that looks new has the content of one that is missing.
"""

import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wsd_spark.corpus.archives import overlap
from wsd_spark.corpus.arrivals import (
    BY_BLOCKS,
    ask_about,
    digest,
    digest_by_blocks,
    final_name,
    why_unfinished,
)
from wsd_spark.corpus.inputs import InputFile, Listing, split_selection
from wsd_spark.errors import InputError
from wsd_spark.files import Opener, legible
from wsd_spark.settings.operations import UpdateSettings

# A "refused" file is a bad one that was to replace a good one, which has stayed.
FileState = Literal["read", "bad", "refused", "replaced", "forgotten"]


class HeldFile(NamedTuple):
    """A row of the ledger: an input file as it was last seen. Its number is never given to another."""

    file_number: int
    file: str
    size: int
    modified: str
    digest: str
    state: FileState

    @property
    def as_listed(self) -> InputFile:
        return InputFile(self.file, self.size, self.modified)

    @property
    def is_current(self) -> bool:
        return self.state in ("read", "bad")

    @property
    def is_bad(self) -> bool:
        """Earlier releases also called a file bad that was there but unreadable, and so has no digest."""
        return self.state in ("bad", "refused") and bool(self.digest or not self.modified)


@dataclass
class UpdatePlan:
    """Every file of the archive and of the store is in one of these, or else unchanged."""

    new: list[InputFile] = field(default_factory=list)
    replaced: list[tuple[HeldFile, InputFile]] = field(default_factory=list)
    moved: list[tuple[HeldFile, InputFile]] = field(default_factory=list)  # or only touched
    unfinished: dict[str, str] = field(default_factory=dict)  # a file, and the sign that it is arriving
    forgotten: list[HeldFile] = field(default_factory=list)
    missing: list[HeldFile] = field(default_factory=list)  # not in the input, and kept
    bad: list[str] = field(default_factory=list)  # skipped by an earlier run, and unchanged since
    ignored: list[str] = field(default_factory=list)

    @property
    def to_read(self) -> list[InputFile]:
        return sorted([*self.new, *(file for _, file in self.replaced)])

    @property
    def changes_text(self) -> bool:
        return bool(self.new or self.replaced or self.forgotten)


def plan_update(
    ledger: Sequence[HeldFile], archive: Listing | None, settings: UpdateSettings, opener: Opener
) -> UpdatePlan:
    """Without an ``archive``, files can only be forgotten."""
    listing, held = archive or Listing([], []), [file for file in ledger if file.is_current]
    to_forget = {file for pattern in settings.forget for file in _named(pattern, held, opener)}
    known = {file.as_listed: file for file in ledger if file.state == "read" or file.is_bad}
    changed = [file for file in listing.files if file not in known]
    plan = UpdatePlan(
        unfinished=why_unfinished(changed, opener, min_age=settings.min_age),
        bad=[file.url for file in listing.files if file in known and known[file].is_bad],
        ignored=listing.ignored,
    )
    staying = {file.url for file in listing.files if file in known} | plan.unfinished.keys()
    absent = {file.file: file for file in held if file.file not in staying}

    arrived = [file for file in changed if file.url not in plan.unfinished]
    plan.moved = _match_contents(absent, arrived, opener)
    moved = {file for _, file in plan.moved}
    # An upload that was read before its end is replaced by the file that it has become.
    names = {final_name(name): name for name in absent} | {name: name for name in absent}
    for file in (file for file in arrived if file not in moved):
        if before := absent.pop(names.get(file.url, ""), None):
            plan.replaced.append((before, file))
        else:
            plan.new.append(file)

    if still_there := [file.file for file in to_forget if absent.get(file.file) != file]:
        raise InputError(
            f"--forget: {still_there[0]} is still among the input, so the next update would take it in "
            "again; move it out of the archive first"
        )
    # An archive's members were selected in another way before, or an earlier release listed each as a file.
    selections: dict[str, list[str]] = {}
    for selection, home in (split_selection(file.url) for file in plan.new):
        selections.setdefault(home, []).append(selection)
    for missing in absent.values():
        selection, home = split_selection(missing.file)
        anew = selections.get(opener.resolved(home) if selection else home, ())
        is_read_again = any(overlap(selection, other) for other in anew)
        if settings.forget_missing or missing in to_forget or is_read_again:
            plan.forgotten.append(missing)
        elif archive:
            plan.missing.append(missing)
    return plan


def _match_contents(
    absent: dict[str, HeldFile], arrived: list[InputFile], opener: Opener
) -> list[tuple[HeldFile, InputFile]]:
    """Pairs with equal content, which are taken out of ``absent``. A file that kept its name goes first."""
    by_content: dict[str, dict[str, HeldFile]] = {}
    urls = {file.url for file in arrived}
    for held in absent.values():
        if held.state == "read" or held.file not in urls:  # touching a bad file has it tried again
            by_content.setdefault(held.digest, {})[held.file] = held
    ways = {
        held.size: digest_by_blocks if held.digest.startswith(BY_BLOCKS) else digest
        for held in absent.values()
    }
    digests: dict[InputFile, str] = {}
    for way in digest, digest_by_blocks:
        digests |= ask_about([file for file in arrived if ways.get(file.size) is way], way, opener)
    pairs = []
    for file in sorted(digests, key=lambda file: file.url not in by_content.get(digests[file], ())):
        if digests[file] and (equals := by_content.get(digests[file])):
            held = equals.pop(file.url if file.url in equals else next(iter(equals)))
            pairs.append((absent.pop(held.file), file))
    return pairs


def _named(typed: str, files: list[HeldFile], opener: Opener) -> list[HeldFile]:
    """The files that a value of --forget stands for. Commas separate patterns unless the whole is one."""
    for patterns in [typed], [part.strip() for part in typed.split(",")]:
        matches = [_matching(pattern, files, opener) for pattern in patterns if pattern]
        if matches and all(matches):
            return [file for match in matches for file in match]
    raise InputError(f"--forget: the store holds no file {typed}; `wsd-spark status` lists its files")


def _matching(pattern: str, files: list[HeldFile], opener: Opener) -> list[HeldFile]:
    """By path, folder or bare name, and only failing those as a glob. No file has to exist."""
    path, name = legible(opener.resolved(pattern)), legible(pattern)
    return (
        [held for held in files if f"{held.file}/".startswith(f"{path}/")]
        or [held for held in files if held.file.rpartition("/")[2] == name]
        or [held for held in files if fnmatch.fnmatchcase(held.file, path)]
        or [held for held in files if fnmatch.fnmatchcase(held.file.rpartition("/")[2], name)]
    )
