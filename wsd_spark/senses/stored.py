"""The result "senses", whichever method made it. It needs no other result, so it can be exported."""

from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa

from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.base import Settings
from wsd_spark.settings.running import SeedChoice, SetChoice
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import Result
from wsd_spark.store.store import Snapshot

SENSES = pa.schema(
    {
        "word": pa.string(),
        "sense": pa.int32(),
        "count": pa.int64(),
        "label": pa.string(),
        "examples": pa.list_(pa.string()),
        "substitutes": pa.string(),
        "branch": pa.string(),
    }
)
SENSE_HISTORY = pa.schema(
    {
        "refresh": pa.int32(),
        "word": pa.string(),
        "sense": pa.int32(),
        "event": pa.string(),
        "other_sense": pa.int32(),
        "overlap": pa.float64(),
        "count": pa.int64(),
        "label": pa.string(),
    }
)
KNOWN_FILES = "input files known"
LESSONS = "lessons"  # the result that holds the taggers of taught and split words


class Lineage(Settings):
    """What a refresh, or `--add`, adds to the recipe of the senses."""

    inventory: str  # names a line of sense ids: the same after a refresh, and new after `induce`
    refresh: int = 0  # how many there have been
    induced: str  # the fingerprint of the same senses under their own numbers
    follows: str = ""  # the fingerprint of the tags that the ids were matched with


@dataclass(frozen=True)
class StoredSenses:
    """Small to send to a task. The rows of its table `senses` are sorted by word, and then by size."""

    folder: Folder
    result: Result

    @classmethod
    def open(cls, store: Snapshot) -> Self:
        """Raises InputError if the store has none."""
        return cls(store.folder, store.result("senses"))

    @classmethod
    def find(cls, store: Snapshot) -> Self | None:
        return cls.open(store) if "senses" in store.manifest.results else None

    @property
    def method(self) -> str:
        """The name of the method that found them. Two methods share the model "centres"."""
        if self._settings["model"] != "centres":
            return self._settings["model"]
        return "senseclusters" if "method" in self._settings else "default"

    @property
    def count_set(self) -> str:
        return self.result.settings(SetChoice).set

    @property
    def seed(self) -> int:
        return self.result.settings(SeedChoice).seed

    @property
    def annotating(self) -> AnnotateSettings | None:
        """How text must be annotated before it is tagged, if at all."""
        return (
            self.result.settings(AnnotateSettings, "annotation") if "annotation" in self._settings else None
        )

    @property
    def lineage(self) -> Lineage:
        own = dict.fromkeys(["inventory", "induced"], self.result.fingerprint)
        return Lineage.from_stored(own | self._settings)

    @property
    def basis(self) -> str:
        """Stays the same while every target's senses do, through updates, added words and an export."""
        return f"{self.lineage.inventory}/{self.lineage.refresh}"

    @property
    def n_known_files(self) -> int | None:
        """How many input files the senses came from, once the corpus has more."""
        return (self.result.counters | self.result.state).get(KNOWN_FILES)  # released stores have a counter

    def table(self, columns: list[str] | None = None) -> pa.Table:
        return self.folder.read_table(self.result.tables["senses"][0], columns)

    def forms(self) -> dict[str, list[str]]:
        """The spellings that count as each target. Lemma targets have none, and are left out."""
        files = self.result.tables.get("models")
        rows = self.folder.read_tables(files, ["word", "forms"]).to_pylist() if files else []
        return {row["word"]: row["forms"] for row in rows if row["forms"]}

    def history(self) -> pa.Table:
        """The senses that began or ended at each refresh. It also keeps their ids from being used again."""
        files = self.result.tables.get("sense_history", [])
        return pa.concat_tables([SENSE_HISTORY.empty_table(), *map(self.folder.read_table, files)])

    @property
    def _settings(self) -> dict[str, Any]:
        return self.result.recipe.settings


def current_inventory(store: Snapshot) -> str | None:
    senses = StoredSenses.find(store)
    return senses.lineage.inventory if senses else None


def tags_of(text: str) -> str:
    """The name of the result that tags one of `Snapshot.texts`."""
    return "tags" if text == "corpus" else text.replace("texts/", "tags/")


def taught_of(text: str) -> str:
    """The name of the result that has the taught words' tags in one of `Snapshot.texts`."""
    return tags_of(text).replace("tags", "taught", 1)


def taught_words(result: Result) -> dict[str, str]:
    """The sorted words of `LESSONS` or of a result of `taught_of`, each with the digest of its tagger."""
    return dict(sorted(result.recipe.settings["words"].items()))


def tagged_texts(store: Snapshot) -> list[str]:
    return [text for text in store.texts if tags_of(text) in store.manifest.results]


def counted_senses(store: Snapshot) -> Result:
    """The result whose table `senses` is the latest: tagging makes counts true, and lessons replace rows."""
    held = (store.manifest.results.get(name) for name in (taught_of("corpus"), LESSONS, "tags"))
    return next(filter(None, held), None) or store.result("senses")
