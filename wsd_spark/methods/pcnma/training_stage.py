"""From annotations to the factors of each part of speech."""

import logging
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from wsd_spark.engine.engine import Engine
from wsd_spark.linalg.nmf import normalised
from wsd_spark.methods.pcnma.counting_stage import Corpus, choose_lexicon, fill_matrices
from wsd_spark.methods.pcnma.factors import LatentModel, interleaved_nmf
from wsd_spark.methods.pcnma.graphs import FIGURES, Links, summed_figures
from wsd_spark.methods.pcnma.lexicon import Chooser, Lexicon

logger = logging.getLogger(__name__)

_GRAPHS_PER_TASK = 2000  # fixed, so that sums keep their order
_WORDS_PER_DIMENSION = 4  # at least
_LOSSES_SHOWN = 5
_PLURALS = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


@dataclass(frozen=True)
class Trained:
    """All that precedes the clustering."""

    lexicon: Lexicon
    edges: sparse.csr_array
    models: dict[str, LatentModel]


def train(corpus: Corpus, chooser: Chooser, *, seed: int) -> Trained:
    settings, lexicon = chooser.settings, choose_lexicon(corpus, chooser)
    matrices, links = fill_matrices(corpus, lexicon, settings)
    figures, models = _sum_local_graphs(corpus.engine, links), {}
    for letter, words in lexicon.words.items():
        a, b, c = (matrices[name + letter] for name in "ABC")
        dimensions = max(2, min(settings.latent_dimensions, len(words) // _WORDS_PER_DIMENSION))
        sizes = f"{len(words):,} × {a.shape[1]:,} features × {b.shape[0]:,} context words"
        logger.info("  %s: %s, %d dimensions", _PLURALS[letter], sizes, dimensions)
        report = partial(_report, settings.nmf_rounds, lexicon.feature_totals[letter])
        factors = interleaved_nmf(
            a,
            b,
            c,
            figures[words],
            dimensions=dimensions,
            rounds=settings.nmf_rounds,
            seed=seed,
            on_round=report,
        )
        models[letter] = LatentModel(factors, a.times(normalised(factors.features, axis=1)), figures[words])
    return Trained(lexicon, links.edges, models)


def _sum_local_graphs(engine: Engine, links: Links) -> np.ndarray:
    """D, for all terms."""
    words = np.flatnonzero(np.diff(links.neighbours.indptr))
    batches = [words[start : start + _GRAPHS_PER_TASK] for start in range(0, len(words), _GRAPHS_PER_TASK)]
    sums = engine.map("local graphs", partial(summed_figures, links), batches) if batches else []
    return sum(sums, np.zeros((links.edges.shape[0], len(FIGURES))))


def _report(rounds: int, total: int, number: int, loss: float) -> None:
    shown = number % max(1, rounds // _LOSSES_SHOWN) == 0 or number == rounds
    level = logging.INFO if shown else logging.DEBUG
    logger.log(level, "    NMF round %d of %d: loss %.4f a count", number, rounds, loss / max(1, total))
