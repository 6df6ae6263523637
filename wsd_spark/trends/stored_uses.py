"""Samples of words' uses in a period, with their text: one from a story, chosen by a hash of its place."""

import datetime
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel

from wsd_spark.text.excerpts import surroundings
from wsd_spark.trends.stored import TalliedPart
from wsd_spark.trends.stored_periods import Comparison, Side
from wsd_spark.trends.tallies import is_unfit

UNFIT = -1
ANY = -2

Kind = tuple[str, int]  # a word, and a sense's id, UNFIT or ANY

_USES = 300
_MOST_PARTS = 32  # of a longer period, only evenly spaced parts are read


class Use(BaseModel, frozen=True):
    """An occurrence in its context."""

    text: str
    date: datetime.date
    source: str | None
    doc_id: str | None


def sample_uses(comparison: Comparison, side: Side, kinds: Collection[Kind]) -> dict[Kind, list[Use]]:
    """Some hundreds of uses of each kind, each text once. Memory holds them and one part."""
    if not kinds:
        return {}
    parts = side.parts[:: -(-len(side.parts) // _MOST_PARTS)]
    found = (_places(comparison, side, part, kinds).assign(part=number) for number, part in enumerate(parts))
    places = _lowest_ranks(pd.concat(found, ignore_index=True))
    texts: dict[int, Use] = {}
    for number, members in places.groupby("part"):
        documents = comparison.store.folder.read_table(parts[number].documents, list(Use.model_fields))
        texts |= {
            place.Index: _use(documents, place.row, place.start, place.end) for place in members.itertuples()
        }
    uses: dict[Kind, dict[str, Use]] = {kind: {} for kind in kinds}
    for index, word, kind in places[["word", "kind"]].itertuples():
        uses[word, kind].setdefault(texts[index].text, texts[index])
    return {kind: list(by_text.values()) for kind, by_text in uses.items()}


def _places(comparison: Comparison, side: Side, part: TalliedPart, kinds: Collection[Kind]) -> pd.DataFrame:
    folder = comparison.store.folder
    documents = folder.read_table(part.documents, ["doc_key", "date", "source"])
    in_period = pc.field("doc_key").isin(documents.filter(side.chosen)["doc_key"])
    # No confidence at all says only that the context has no known word.
    tags = part.tags.read(folder, {word for word, _ in kinds})
    tags = comparison.curated(tags.filter((pc.field("confidence") > 0) & in_period))
    places = tags.select(["word", "doc_key", "start", "end"]).to_pandas()
    places["row"] = pc.index_in(tags["doc_key"], documents["doc_key"]).to_numpy()
    places["kind"] = np.where(is_unfit(tags).to_numpy(), UNFIT, tags["sense"].fill_null(0).to_numpy())
    places["rank"] = pd.util.hash_pandas_object(places[["doc_key", "start"]], index=False)
    places = pd.concat([places, places.assign(kind=ANY)])
    return _lowest_ranks(places.merge(pd.DataFrame(list(kinds), columns=["word", "kind"]), how="inner"))


def _lowest_ranks(places: pd.DataFrame) -> pd.DataFrame:
    stories = places.sort_values("rank").drop_duplicates(["word", "kind", "doc_key"])
    return stories.groupby(["word", "kind"]).head(_USES)


def _use(documents: pa.Table, row: int, start: int, end: int) -> Use:
    document = {name: documents[name][row].as_py() for name in documents.column_names}
    left, right = surroundings(document["text"], start, end)
    return Use(**document | {"text": left + document["text"][start:end] + right})
