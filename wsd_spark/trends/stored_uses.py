"""Samples of words' uses on one side of a comparison, with their text, chosen by a hash of their places."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import groups, hash_ranks, ranges
from wsd_spark.teaching.passages import PASSAGES, cut_passages
from wsd_spark.trends.stored import TalliedPart
from wsd_spark.trends.stored_sides import Comparison, Side
from wsd_spark.trends.tallies import is_unfit

UNFIT = -1
ANY = -2

_ABOUT = pa.schema({"date": pa.date32(), "source": pa.string(), "doc_id": pa.string()})
USES = pa.schema([("word", pa.string()), ("sense", pa.int32()), ("doc_key", pa.int64()), *_ABOUT, *PASSAGES])

_WORD = re.compile(r"\b\w{1,30}")
_POOL = 4  # times as many uses are drawn as are needed, so that they can be spread over documents
_MOST_BYTES = 1 << 30  # of compressed text; of a larger side, only evenly spaced parts are read


def sample_uses(comparison: Comparison, side: Side, kinds: Mapping[str, int], size: int) -> pa.Table:
    """Up to ``size`` `USES` of each word, of its kind: a sense's id, UNFIT or ANY. They are sorted by word.

    No document gives a second use before all have given one. Memory holds the sample and one part.
    """
    if not kinds:
        return USES.empty_table()
    parts, pool = _parts_read(side), pd.DataFrame()
    for number, part in enumerate(parts):
        found = _places(comparison, side, part, kinds, _POOL * size).assign(part=number)
        pool = pd.concat([pool, found]).sort_values("rank").groupby("word").head(_POOL * size)
    pool["turn"] = pool.groupby(["word", "doc_key"]).cumcount()
    places = pool.sort_values(["word", "turn", "rank"]).groupby("word").head(size)
    if places.empty:
        return USES.empty_table()
    members = list(groups(places["part"].to_numpy()))
    uses = pa.concat_tables(_with_text(parts[number], places.iloc[rows], kinds) for number, rows in members)
    return uses.take(np.argsort(np.concatenate([rows for _, rows in members])))


def sample_text(comparison: Comparison, side: Side, size: int) -> pa.Table:
    """About ``size`` `USES` of whatever words stand at random places, equally many in each document."""
    chance, uses = size / side.n_documents * len(side.parts) / len(_parts_read(side)), [USES.empty_table()]
    for part in _parts_read(side):
        documents = comparison.documents(side, part)
        keys = documents["doc_key"].to_numpy()[:, None]
        times = np.floor(chance + hash_ranks(np.array(keys).view(np.int32), seed=1)).astype(np.int64)
        if not times.any():
            continue
        rows = documents["part_row"].to_numpy()[times > 0]
        chosen = comparison.store.folder.take_rows(part.documents, rows, ["doc_key", "text", *_ABOUT.names])
        numbers, texts = np.repeat(np.arange(len(rows)), times[times > 0]), chosen["text"].to_pylist()
        turns = ranges(0 * rows, times[times > 0])
        places = hash_ranks(np.column_stack([keys[times > 0][numbers], turns]).view(np.int32), seed=2)
        spans = [_word_near(texts[number], place) for number, place in zip(numbers, places, strict=True)]
        passages = cut_passages(texts, numbers.tolist(), *zip(*spans, strict=True))
        about = chosen.drop_columns("text").take(numbers)
        unnamed = pa.repeat("", len(numbers)), np.zeros(len(numbers), np.int32)
        uses.append(pa.table([*unnamed, *about.columns, *passages.columns], schema=USES))
    return pa.concat_tables(uses).filter(pc.field("match") != "")


def by_word(uses: pa.Table) -> dict[str, pa.Table]:
    """The rows that `sample_uses` gave for each word."""
    words = uses["word"].combine_chunks().dictionary_encode()
    names = words.dictionary.to_pylist()
    return {names[word]: uses[rows[0] : rows[-1] + 1] for word, rows in groups(words.indices.to_numpy())}


def _parts_read(side: Side) -> list[TalliedPart]:
    return side.parts[:: -(-sum(part.documents.size for part in side.parts) // _MOST_BYTES)]


def _word_near(text: str, place: float) -> tuple[int, int]:
    found = _WORD.search(text, int(place * len(text))) or _WORD.search(text)
    return found.span() if found else (0, 0)


def _places(
    comparison: Comparison, side: Side, part: TalliedPart, kinds: Mapping[str, int], size: int
) -> pd.DataFrame:
    """Among them the ``size`` of lowest rank for each word, which is given by its number in ``kinds``."""
    documents = comparison.documents(side, part)
    # No confidence at all says only that the context has no known word.
    is_wanted = (pc.field("confidence") > 0) & pc.field("doc_key").isin(documents["doc_key"])
    tags = comparison.curated(part.tags.read(comparison.store.folder, kinds).filter(is_wanted))
    words = pc.index_in(tags["word"], pa.array(list(kinds))).to_numpy()
    senses, wanted = tags["sense"].fill_null(0).to_numpy(), np.array(list(kinds.values()))[words]
    is_of_kind = (wanted == ANY) | (wanted == np.where(is_unfit(tags).to_numpy(), UNFIT, senses))
    columns = {name: tags[name].to_numpy() for name in ("doc_key", "start", "end")}
    ranks = hash_ranks(np.column_stack([columns["doc_key"], columns["start"]]).view(np.int32), seed=0)
    # Ranks are uniform, so those above twice the share that is needed can go without a sort.
    is_kept = is_of_kind & (ranks * np.bincount(words, is_of_kind)[words] < 2 * size + 100)
    columns |= {"word": words, "sense": senses, "rank": ranks}
    places = pd.DataFrame({name: column[is_kept] for name, column in columns.items()})
    rows = documents["part_row"].take(pc.index_in(places["doc_key"].to_numpy(), documents["doc_key"]))
    return places.assign(row=rows.to_numpy())


def _with_text(part: TalliedPart, places: pd.DataFrame, kinds: Mapping[str, int]) -> pa.Table:
    rows, numbers = np.unique(places["row"], return_inverse=True)
    documents = part.tokens.folder.take_rows(part.documents, rows, ["text", *_ABOUT.names])
    passages = cut_passages(
        documents["text"].to_pylist(), numbers.tolist(), places["start"].tolist(), places["end"].tolist()
    )
    words = pa.array(list(kinds)).take(places["word"].to_numpy())
    about = documents.select(_ABOUT.names).take(numbers)
    columns = [words, places["sense"].to_numpy(), places["doc_key"].to_numpy()]
    return pa.table([*columns, *about.columns, *passages.columns], schema=USES)
