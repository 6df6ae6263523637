"""What the report says about one word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa

from wsd_spark.report.change import ShownChange

NO_SENSE = 0
N_COLLOCATIONS = 20
N_SKETCHED = 5  # collocates of a sense in each relation

# A concordance. ``document`` tells a reader where a line is from, and ``source`` may be its gold sense.
LINES = pa.schema(
    {
        "sense": pa.int32(),
        "confidence": pa.float32(),
        "left": pa.string(),
        "match": pa.string(),
        "right": pa.string(),
        "source": pa.string(),
        "date": pa.string(),
        "document": pa.string(),
    }
)
# Lines of the collocates that a random sample would miss. They are shown only to a reader who filters.
FURTHER_LINES = LINES.append(pa.field("collocate", pa.string()))


@dataclass(frozen=True)
class ShownSense:
    """``id`` is the number that users see. ``branch`` is the way to it from the root of a tree, as "2.1"."""

    id: int
    count: int
    markers: Sequence[str]
    name: str = ""
    branch: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)  # further lines about it, by their headings
    sketch: Mapping[str, Sequence[Mapping[str, Any]]] = field(default_factory=dict)  # collocates, by relation
    examples: Sequence[Mapping[str, Any]] = ()  # rows of the table `examples`

    @property
    def title(self) -> str:
        return self.name or ", ".join(self.markers[:3]) or "no marking words"


@dataclass(frozen=True)
class Word:
    """A word's page. Whatever is empty is left out. ``charts`` holds the data of each, by its name."""

    name: str
    count: int
    senses: Sequence[ShownSense] = ()
    lines: pa.Table = field(default_factory=LINES.empty_table)
    further: pa.Table = field(default_factory=FURTHER_LINES.empty_table)
    collocations: Sequence[Mapping[str, Any]] = ()
    charts: Mapping[str, Any] = field(default_factory=dict)
    change: ShownChange | None = None
    gold: Any = None  # a `scoring.evaluation.WordEvaluation`
    is_in_store: bool = False  # so that its lines can be corrected

    @property
    def n_senseless(self) -> int:
        return self.count - sum(sense.count for sense in self.senses)

    def share(self, sense: ShownSense) -> float:
        return sense.count / max(1, self.count)


class Fork(NamedTuple):
    """A node of the senses' tree: a sense, or the nodes that it divides into."""

    sense: ShownSense | None
    children: list["Fork"]


def sense_tree(senses: Sequence[ShownSense], depth: int = 0) -> Fork:
    """The tree that the senses' branches spell, without the forks that curation has left one-sided."""
    if len(senses) == 1:
        return Fork(senses[0], [])
    sides: dict[str, list[ShownSense]] = {}
    ended = []
    for sense in senses:
        steps = sense.branch.split(".") if sense.branch else []
        if depth < len(steps):
            sides.setdefault(steps[depth], []).append(sense)
        else:
            ended.append(Fork(sense, []))
    children = [sense_tree(side, depth + 1) for side in sides.values()] + ended
    return children[0] if len(children) == 1 else Fork(None, children)
