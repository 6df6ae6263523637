"""Lines for the collocates of the sketch that are too rare to turn up in a random sample."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from wsd_spark.report.drawing import SenseDraw, place_ranks
from wsd_spark.report.rows_stage import Picked, with_text
from wsd_spark.report.word import N_SKETCHED
from wsd_spark.selection import lowest
from wsd_spark.senses.stored_curation import Curation
from wsd_spark.sketches.collocates import CollocateLinks
from wsd_spark.sketches.stored import read_strongest
from wsd_spark.sketches.stored_survey import StoredSurvey, SurveyedPart
from wsd_spark.sketches.sums import PATTERN, number_senses
from wsd_spark.store.store import Snapshot

_SURE = 4  # where so many lines of a collocate are expected, one in fifty has none


def draw_collocates(store: Snapshot, draw: SenseDraw, parts: list[SurveyedPart]) -> Picked:
    """For each part, the lines that may be drawn for the collocates. ``sought`` numbers those."""
    survey, curation, sought = StoredSurvey.of(store), Curation.of(store), _sought(store, draw)
    words, sizes, chances = (
        sought["word"].unique().to_pylist(),
        sought["size"].to_numpy(),
        sought["chance"].to_numpy(),
    )
    for part in parts if sought else ():
        tags = curation.renumbered(part.tags.read(store.folder, words))
        if not (tags := tags.filter(pc.field("sense").is_valid())):
            continue
        documents, annotations = survey.text_of(part, tags)
        tags, links = survey.kernel.link(documents, tags, annotations)
        found, rows = _matches(tags, links, sought)
        ranks = place_ranks(tags.select(["doc_key", "start"]).take(found), draw.seed + 1)
        hopeful = np.flatnonzero(ranks < chances[rows])
        if len(kept := np.sort(hopeful[lowest(rows[hopeful], ranks[hopeful], sizes)])):
            drawn = tags.take(found[kept]).append_column("rank", [ranks[kept]])
            drawn = drawn.set_column(3, "word", pc.index_in(drawn["word"], draw.words))
            lines = with_text(drawn, documents).append_column("sought", [rows[kept]])
            yield "further", lines.append_column("collocate", sought["collocate"].take(rows[kept]))


def _sought(store: Snapshot, draw: SenseDraw) -> pa.Table:
    """Each with its number of lines, and the chance that a line is looked at."""
    rows = read_strongest(store, draw.words.to_pylist(), N_SKETCHED).filter(pc.field("relation") != PATTERN)
    numbers, counts = pc.index_in(rows["word"], draw.words).to_numpy(), rows["count"].to_numpy()
    sampled, sizes = draw.sizes[numbers] / rows["n1p"].to_numpy(), draw.further_sizes[numbers]
    rows = rows.append_column("size", [sizes]).append_column("chance", [(sizes + _SURE - 1) / counts])
    if "annotations" in store.manifest.results:  # the sampled lines may all inflect a lemma
        return rows
    return rows.filter((sampled < 1) & (counts * sampled < _SURE))


def _matches(tags: pa.Table, links: CollocateLinks, sought: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """The tag of each link that is sought, and its row of ``sought``."""
    words, relations = tags["word"].combine_chunks(), sought["relation"].unique()
    wanted = {"word": pc.index_in(sought["word"], words.dictionary).fill_null(-1), "sense": sought["sense"]}
    present = {"word": words.indices, "sense": tags["sense"]}
    senses = number_senses(pa.concat_tables([pa.table(wanted), pa.table(present)])).astype(np.int64)
    cells, origins = np.split(senses * (len(relations) + 1), [len(sought)])
    cells += pc.index_in(sought["relation"], relations).to_numpy()
    kinds = pc.index_in(links.relations.dictionary, relations).fill_null(len(relations)).to_numpy()
    ids = pc.index_in(sought["collocate"], links.collocates.dictionary).fill_null(-1).to_numpy()
    order = np.argsort(cells, kind="stable")
    bounds = np.append(0, np.cumsum(np.bincount(cells, minlength=(senses.max() + 1) * (len(relations) + 1))))
    columns = links.tags, links.relations.indices.to_numpy(), links.collocates.indices.to_numpy()
    found, rows = _find(*columns, origins, kinds, bounds, ids[order])
    return found, order[rows]


@njit(cache=True)
def _find(
    tags: np.ndarray,
    relations: np.ndarray,
    collocates: np.ndarray,
    origins: np.ndarray,
    kinds: np.ndarray,
    bounds: np.ndarray,
    wanted: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """A link's cell is its tag's origin plus its kind, and has a few collocates that are ``wanted``."""
    found, size = np.empty((2, len(tags)), np.int32), 0
    for link in range(len(tags)):
        cell = origins[tags[link]] + kinds[relations[link]]
        for row in range(bounds[cell], bounds[cell + 1]):
            if wanted[row] == collocates[link]:
                found[0, size], found[1, size], size = tags[link], row, size + 1
    return found[0, :size], found[1, :size]
