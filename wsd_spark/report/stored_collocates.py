"""Lines for the collocates of the sketch that are too rare to turn up in a random sample."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import hash_ranks
from wsd_spark.report.drawing import SenseDraw
from wsd_spark.report.rows_stage import Picked, with_text
from wsd_spark.report.word import N_SKETCHED
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.sketches.shown import shown_sketch
from wsd_spark.sketches.stored import read_scored
from wsd_spark.sketches.stored_survey import StoredSurvey, SurveyedPart
from wsd_spark.sketches.sums import PATTERN
from wsd_spark.store.store import Snapshot

_LINES_EXPECTED = 4  # of a collocate; one in fifty then has none
_SOUGHT = pa.schema(
    {
        "word": pa.string(),
        "sense": pa.int32(),
        "relation": pa.string(),
        "collocate": pa.string(),
        "chance": pa.float64(),
    }
)


def sought_collocates(store: Snapshot, draw: SenseDraw) -> pa.Table:
    """Each with the chance that a line of it is drawn. Sampled lines may all inflect a lemma."""
    sizes, are_lemmas = (
        dict(zip(draw.words.to_pylist(), draw.sizes.tolist(), strict=True)),
        "annotations" in store.manifest.results,
    )

    def rows() -> Iterator[dict]:
        for part in read_scored(store, list(sizes)):
            for (word, sense), relations in shown_sketch(part, N_SKETCHED).items():
                for relation in relations.keys() - {PATTERN}:
                    for row in relations[relation]:
                        sampled = sizes[word] / row["n1p"]
                        if are_lemmas or (sampled < 1 and row["count"] * sampled < _LINES_EXPECTED):
                            place = {"word": word, "sense": sense, "relation": relation}
                            yield row | place | {"chance": _LINES_EXPECTED / row["count"]}

    return pa.Table.from_pylist(list(rows()), _SOUGHT)


def draw_collocates(store: Snapshot, draw: SenseDraw, sought: pa.Table, parts: list[SurveyedPart]) -> Picked:
    """For each part, the lines that are drawn for the ``sought`` collocates."""
    survey, curation = StoredSurvey.of(store), Curation.of(store)
    for part in parts:
        tags = curation.renumbered(part.tags.read(store.folder, sought["word"].unique().to_pylist()))
        if not (tags := tags.filter(pc.field("sense").is_valid())):
            continue
        documents, annotations = survey.text_of(part, tags)
        tags, links = survey.kernel.link(documents, tags, annotations)
        keys = tags["doc_key"].to_numpy()
        ranks = hash_ranks(
            np.column_stack([keys >> 32, keys, tags["start"].to_numpy()]).astype(np.int32), draw.seed + 1
        )
        found, rows = _matches(
            tags, links.tags, {"relation": links.relations, "collocate": links.collocates}, sought
        )
        is_drawn = ranks[found] < sought["chance"].to_numpy()[rows]
        if is_drawn.any():
            drawn = tags.take(found[is_drawn]).append_column("rank", [ranks[found[is_drawn]]])
            drawn = drawn.set_column(3, "word", pc.index_in(drawn["word"], draw.words))
            yield "further", with_text(drawn, documents, collocate=sought["collocate"].take(rows[is_drawn]))


def _matches(
    tags: pa.Table, owners: np.ndarray, links: dict[str, pa.DictionaryArray], sought: pa.Table
) -> tuple[np.ndarray, np.ndarray]:
    """The tag of each link that is sought, and its row of ``sought``. Both become one number to compare."""
    keys, wanted = np.zeros(len(owners), np.int64), np.zeros(len(sought), np.int64)
    for name in "word", "sense", "relation", "collocate":
        values = sought[name].unique()
        column, places = (
            (links[name].dictionary, links[name].indices) if name in links else (tags[name], owners)
        )
        keys = (
            keys * (len(values) + 1) + pc.index_in(column, values).fill_null(len(values)).to_numpy()[places]
        )
        wanted = wanted * (len(values) + 1) + pc.index_in(sought[name], values).to_numpy()
    rows = pc.index_in(pa.array(keys), pa.array(wanted)).fill_null(-1).to_numpy()
    return owners[rows >= 0], rows[rows >= 0]
