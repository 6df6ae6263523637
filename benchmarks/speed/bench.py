"""What the benchmarks share: the data, a work folder, and ways to run and compare programs."""

import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path

import duckdb

from benchmarks.speed import corpora
from benchmarks.speed.measure import Measurement, measure
from wsd_spark.files import Opener
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.reading import table_folder

COPIES, MOST_COPIES = 10, 31
FIRST_RELEASE = "e7b3c96"


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path

    @cached_property
    def wikipedia(self) -> list[Path]:
        return sorted((self.data / "wikipedia").iterdir())

    def months(self, copies: int) -> list[Path]:
        """Folders of synthetic newswire, each with as much text as the Wikipedia files."""
        folders = []
        for own in [
            range(first, end) for first, end in pairwise([0, 4, COPIES, MOST_COPIES]) if first < copies
        ]:
            folder = self.made(
                f"months-{own.stop}", partial(corpora.write_months, self.wikipedia, copies=own)
            )
            folders += [folder / str(copy) for copy in own]
        return folders[:copies]

    def made(self, name: str, write) -> Path:
        """A generated input, which is kept in the work folder for later runs."""
        if not (self.work / name).exists():
            write(self.work / f"{name}.draft")
            (self.work / f"{name}.draft").rename(self.work / name)
        return self.work / name

    def new_store(self, name: str = "store") -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        return self.work / name

    def ours(self, *arguments) -> Measurement:
        return measure("wsd_spark", "--verbose", *arguments, log=self.work / "log")

    def first_release(self, *arguments) -> Measurement:
        """The same command by the code of that commit, which this clone must have."""

        def check_out(folder):
            clone = Path(__file__).parents[2]
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", clone, folder], check=True)
            subprocess.run(["git", "-C", folder, "checkout", "--quiet", FIRST_RELEASE], check=True)

        return measure(
            "wsd_spark", *arguments, log=self.work / "log", source=self.made(FIRST_RELEASE, check_out)
        )

    def other(self, program: str, *arguments, **options) -> Measurement:
        return measure(f"benchmarks.speed.{program}", *arguments, log=self.work / "log", **options)


def opened(store: Path) -> Snapshot:
    return Snapshot.open(str(store), Opener())


def folder_of(store: Path, table: str) -> str:
    return table_folder(opened(store), table, "default")


def counters(store: Path, result: str) -> dict[str, int]:
    return opened(store).result(result).counters


def differing_pairs(ours: str, theirs: str) -> int:
    """The pairs that only one side has, or whose counts differ."""
    query = """SELECT count(*) FROM read_parquet($ours) a FULL JOIN read_parquet($theirs) b
               USING (word1, word2) WHERE a.n11 IS DISTINCT FROM b.n11"""
    with duckdb.connect() as database:
        return database.execute(query, {"ours": ours, "theirs": theirs}).fetchone()[0]


def require(condition: bool, complaint: str):
    if not condition:
        raise SystemExit(f"results disagree: {complaint}")
