"""The report of `discriminate`: one file, made from finished clusters and any gold senses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.cluster.hierarchy import linkage

from wsd_spark.evaluation.alignment import align, with_words
from wsd_spark.evaluation.evaluation import evaluate
from wsd_spark.evaluation.gold import single_senses
from wsd_spark.instances import Instance
from wsd_spark.instances.keys import Key, make_key
from wsd_spark.methods.senseclusters.discriminator import WordClusters
from wsd_spark.report import pages
from wsd_spark.report.charts import curve_chart, dendrogram_chart
from wsd_spark.report.context_map import ContextMap, most_ambiguous
from wsd_spark.report.likeness import LineComparer
from wsd_spark.report.word import LINES, ShownSense, Word
from wsd_spark.selection import lowest
from wsd_spark.text.excerpts import surroundings

_LINES_PER_WORD = 1200
_LEAST_LINES = 5  # of a cluster
_BRANCHES = 24
_OPENING = 250  # the characters shown of a text without a target
_COMPARED_CHARACTERS = 2000  # each side of the target


def clusters_report(
    results: Sequence[WordClusters],
    gold: Key,
    comparer: LineComparer,
    *,
    settings: Mapping[str, Any],
    tally: Counter[str],
    seed: int,
) -> bytes:
    """``gold`` is that of `own_gold`, and may be empty."""
    key = make_key(
        (result.word, instance.instance_id, str(label + 1))
        for result in results
        for instance, label in zip(result.instances, result.clustering.labels.tolist(), strict=True)
        if label >= 0 and instance.instance_id in gold.get(result.word, ())
    )
    scored = evaluate(key, gold) if key else None
    words, ambiguities = [], []
    for result in results:
        word, ambiguity = _word(result, single_senses(gold.get(result.word, {})), comparer, seed)
        words.append(replace(word, gold=scored and scored.words.get(word.name)))
        ambiguities.append(ambiguity)
    start = pages.StartPage(
        facts={
            "words": len(words),
            "instances": sum(word.count for word in words),
            "clusters": sum(len(word.senses) for word in words),
            "unclustered": sum(result.n_unclustered for result in results),
        },
        words=[pages.Listed(word.name, word.count, len(word.senses)) for word in words],
        settings={"discriminate": settings},
        ambiguous=[words[number] for number in most_ambiguous(ambiguities)],
        skipped=+tally,
        gold=scored,
    )
    firsts = range(0, len(words), pages.WORDS_PER_SCRIPT)
    scripts = [pages.words_script(n, words[i : i + pages.WORDS_PER_SCRIPT]) for n, i in enumerate(firsts)]
    return pages.start_page(start, inlined=[*scripts, pages.plotting_script()])


def own_gold(results: Sequence[WordClusters], gold: Key) -> Key:
    """The gold senses of the instances in ``results``, under the words as those spell them."""
    # Each instance is labelled with its own word, which `align` then files under the gold key's.
    key = make_key((r.word, instance.instance_id, r.word) for r in results for instance in r.instances)
    gold = with_words(gold, key)
    own: Key = {}
    for word, instances in align(key, gold, tally=Counter()).items():
        for instance, (spelling,) in instances.items():
            own.setdefault(spelling, {})[instance] = gold[word][instance]
    return own


def _word(
    result: WordClusters, gold: Mapping[str, str], comparer: LineComparer, seed: int
) -> tuple[Word, float]:
    senses, labels = _senses(result), result.clustering.labels + 1
    ranks = np.random.default_rng(seed).random(len(labels))
    rows = lowest(labels, ranks, _lines_per_cluster(np.bincount(labels))).tolist()
    instances = [result.instances[row] for row in rows]
    lines = pa.Table.from_pylist(
        [
            _line(instance) | {"sense": label, "source": gold.get(instance.instance_id)}
            for instance, label in zip(instances, labels[rows].tolist(), strict=True)
        ],
        LINES,
    )
    contexts = pa.Table.from_pylist([_whole_line(instance) for instance in instances], LINES)
    context_map = ContextMap.of(next(comparer.likenesses([contexts])), lines, senses)
    lines = lines.set_column(1, LINES.field("confidence"), [context_map.fits().astype(np.float32)])

    charts = (
        {"dendrogram": _dendrogram(result, context_map)}
        if len(senses) > 1 or result.clustering.dendrogram
        else {}
    )
    if result.clustering.curve:
        charts["curve"] = curve_chart(result.clustering.curve, len(senses))
    word = Word(result.word, len(labels), senses, context_map.placed(lines), charts=charts)
    return word, context_map.ambiguity(result.clustering.sizes / len(labels))


def _lines_per_cluster(sizes: np.ndarray) -> int:
    """The highest limit under which the clusters' lines fit on a page."""
    limits = np.arange(_LEAST_LINES, _LINES_PER_WORD + 1)
    return int(
        limits[np.minimum.outer(limits, sizes).sum(axis=1) <= _LINES_PER_WORD].max(initial=_LEAST_LINES)
    )


def _senses(result: WordClusters) -> list[ShownSense]:
    about = zip(result.clustering.sizes.tolist(), result.labels, result.senses, strict=True)
    return [
        ShownSense(
            number,
            size,
            label.words,
            notes={
                "collocations": ", ".join(label.discriminating or label.descriptive),
                "dictionary": f"{defined.name}: {defined.gloss}" if defined else "",
            },
        )
        for number, (size, label, defined) in enumerate(about, start=1)
    ]


def _line(instance: Instance) -> dict[str, Any]:
    start, end = instance.head or (0, 0)
    left, right = surroundings(instance.text, start, end)
    if not instance.head:
        right = instance.text[:_OPENING] + " …" * (len(instance.text) > _OPENING)
    return {"left": left, "match": instance.text[start:end], "right": right, "document": instance.instance_id}


def _whole_line(instance: Instance) -> dict[str, str]:
    text, (start, end) = instance.text, instance.head or (0, 0)
    left, right = text[:start][-_COMPARED_CHARACTERS:], text[end:][:_COMPARED_CHARACTERS]
    return {"left": left, "match": text[start:end], "right": right}


def _dendrogram(result: WordClusters, context_map: ContextMap) -> dict[str, Any]:
    """The method's own, or else one over its clusters."""
    if tree := result.clustering.dendrogram:
        senses = result.clustering.labels[tree.leaves] + 1
        chart = dendrogram_chart(
            tree.children, tree.similarities, senses, np.ones(len(senses)), n_branches=_BRANCHES
        )
        return chart | {"caption": "The method's last merges.", "measure": "level of the merge"}
    sizes = result.clustering.sizes
    merges = linkage(1 - context_map.cosines()[np.triu_indices(len(sizes), k=1)], "average")
    chart = dendrogram_chart(
        merges[:, :2].astype(int), 1 - merges[:, 2], np.arange(len(sizes)) + 1, sizes, n_branches=_BRANCHES
    )
    return chart | {
        "caption": "The clusters, joined by average link on their lines' words.",
        "measure": "cosine",
    }
