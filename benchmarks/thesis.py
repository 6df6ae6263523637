"""Repeats the four experiments of Purandare (2004) and prints our results beside the published ones.

    python benchmarks/thesis.py DATA [--store STORE] [--only local --only svd] [--scores FILE.tsv]

Global training needs a store with two count sets of window 2: one that --set names, and an ordered twin.
"""

import csv
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

import click
import thesis_trials as trials
from thesis_bench import Bench, Row, majority, score_clusters

from wsd_spark.evaluation.comparison import paired_t_test
from wsd_spark.files import Opener
from wsd_spark.methods.senseclusters.stored import StoreCounts
from wsd_spark.store.store import Snapshot

PRESETS = ("pb1", "sc1", "pb2", "sc2", "pb3", "sc3")


def features(bench: Bench) -> Iterator[Row]:
    """Experiment 1: precision / recall of features and similarity measures (published in brackets)."""
    words = [trial.top_senses(5) for trial in trials.senseval2(bench.data).values()]
    groups = {name: [t for t in words if t.word[-1] == name[0]] for name in ("noun", "verb", "adj")}
    groups["line"] = [trials.balanced_line(bench.data)]
    theirs = {
        (r["words"], r["feature"], r["similarity"]): r for r in trials.published(bench.data, "features")
    }
    kinds = {"unigram": "unigrams", "bigram": "bigrams", "second-order": "kth-order", "mix": "mix"}
    yield "features", "similarity", *groups
    for name, kind in kinds.items():
        for measure in ("cosine", "match"):
            changes: dict[str, Any] = {"features": kind, "similarity": measure, "binary": True}
            changes |= {"similarity_cutoff": 0, "min_cluster_share": 0}
            cells = []
            for group, members in groups.items():
                scores = [
                    bench.score(t, "pb3", clusters=6 if group == "line" else 5, **changes) for t in members
                ]
                ours, row = (
                    (mean(s.precision for s in scores), mean(s.recall for s in scores)),
                    theirs[group, name, measure],
                )
                cells.append(f"{ours[0]:.2f} / {ours[1]:.2f} ({row['precision']} / {row['recall']})")
            yield name, measure, *cells
    majorities = (
        f"{mean(map(majority, ts)) / 100:.2f} ({theirs[g, 'mix', 'match']['majority']})"
        for g, ts in groups.items()
    )
    yield "majority", "", *majorities
    yield (
        "instances",
        "",
        f"{sum(len(t.training) for t in words):,} training",
        f"{sum(len(t.test) for t in words):,} test",
        "",
        "",
    )


def local(bench: Bench) -> Iterator[Row]:
    """Experiment 2: F of the six presets with local training (published in brackets)."""
    rows = trials.published(bench.data, "local-training")
    groups = {"24 SENSEVAL-2 words": rows[:24], **{row["word.pos"]: [row] for row in rows[24:27]}}
    yield from _preset_table(bench, groups | {"5 pooled pairs": rows[27:], "all 32": rows}, globally=False)
    theirs = replace(bench, stop_words=str(bench.data / "nsp/stoplist-nsp.regex"), log=[])
    yield [*_preset_table(theirs, {"all 32, SenseClusters' stop list": rows}, globally=False)][-1]


def sparsity(bench: Bench) -> Iterator[Row]:
    """Why first-order presets can fall short: means over the words of experiment 2 or 3."""
    runs: list[tuple[str, str, dict[str, Any]]] = [
        (f"local, stop mode {mode}", "local-training", {"stop_mode": mode}) for mode in ("or", "and")
    ]
    runs += [("global", "global-training", {"globally": True})] if bench.corpus else []
    yield "training", "preset", "unclustered", "F", "F, unclustered as a cluster", "adjusted Rand index"
    for (name, table, changes), preset in product(runs, ("pb1", "pb2", "pb3")):
        words = [trials.named(bench.data, row["word.pos"]) for row in trials.published(bench.data, table)]
        found = [bench.clusters(trial, preset, **changes) for trial in words]
        scores = list(map(score_clusters, found, words))
        lumped = (
            score_clusters({i.instance_id: "rest" for i, _ in t.test} | c, t)
            for c, t in zip(found, words, strict=True)
        )
        figures = mean(s.f for s in scores), mean(s.f for s in lumped), mean(s.adjusted_rand for s in scores)
        unclustered = f"{mean(s.unclustered / s.instances for s in scores):.0%}"
        yield name, preset.upper(), unclustered, *(f"{100 * figure:.1f}" for figure in figures)


def global_(bench: Bench) -> Iterator[Row]:
    """Experiment 3: F of the six presets with global training (published in brackets, X if none)."""
    rows = trials.published(bench.data, "global-training")
    groups = {"22 SENSEVAL-2 words": [row for row in rows if row["SC1"] != "X"]}
    return _preset_table(
        bench, groups | {row["word.pos"]: [row] for row in rows if row["SC1"] == "X"}, globally=True
    )


def glosses(bench: Bench) -> Iterator[Row]:
    """Experiment 4: F without and with WordNet's glosses (published in brackets)."""
    rows = trials.published(bench.data, "glosses")
    sets = {"senseval2": trials.senseval2(bench.data), "line-hard-serve": trials.line_hard_serve(bench.data)}
    yield "words", "without", "with", "words that gain", "p"
    for name, group in {"72 SENSEVAL-2 words": rows[:-3], **{r["word.pos"]: [r] for r in rows[-3:]}}.items():
        words = [sets[row["set"]][row["word.pos"]].filtered(percent=5) for row in group]
        ours = [[bench.f(trial, "gloss", glosses=used) for trial in words] for used in (False, True)]
        theirs = [[float(row[column]) for row in group] for column in ("without_glosses", "with_glosses")]
        means = (f"{mean(a):.1f} ({mean(b):.1f})" for a, b in zip(ours, theirs, strict=True))
        our, their = paired_t_test(ours[1], ours[0]), paired_t_test(theirs[1], theirs[0])
        yield name, *means, f"{our.wins} ({their.wins})", f"{our.p:.2g} ({their.p:.2g})" if our.p else ""


def svd(bench: Bench) -> Iterator[Row]:
    """How far the SVD should reduce: mean F / adjusted Rand index with local training."""
    words = [trials.named(bench.data, r["word.pos"]) for r in trials.published(bench.data, "local-training")]
    groups = {"24 SENSEVAL-2 words": words[:24], "line, hard, serve": words[24:27]}
    yield "rank", *(f"{preset.upper()}, {name}" for name in groups for preset in ("sc1", "sc2"))
    for rank in (2, 5, 10, 20, 50, 100, 300, None):
        changes = {"svd_rank": rank, "svd_reduction": 1} if rank else {"svd": False}
        runs = (
            [bench.score(t, preset, **changes) for t in group]
            for group in groups.values()
            for preset in ("sc1", "sc2")
        )
        yield (
            rank or "no SVD",
            *(
                f"{100 * mean(s.f for s in run):.1f} / {100 * mean(s.adjusted_rand for s in run):.1f}"
                for run in runs
            ),
        )


def beyond(bench: Bench) -> Iterator[Row]:
    """Names and topics: F / adjusted Rand index, given the true number of clusters and no training data."""
    sets = [*trials.names(bench.data), trials.reuters_topics(bench.data)]
    methods: dict[str, tuple[str, dict[str, Any]]] = {name: (name, {}) for name in ("sc1", "sc2", "pb3")}
    methods |= {"topics": ("topics", {}), "topics, average link": ("topics", {"clustering": "agglomerative"})}
    sizes = [len({sense for _, sense in trial.test}) for trial in sets]
    yield (
        "method",
        *(f"{t.word} ({len(t.test):,} texts, {k} classes)" for t, k in zip(sets, sizes, strict=True)),
    )
    for name, (preset, changes) in methods.items():
        scores = (
            bench.score(t, preset, clusters=k, min_cluster_share=0, min_cluster_size=1, **changes)
            for t, k in zip(sets, sizes, strict=True)
        )
        yield name, *(f"{100 * s.f:.1f} / {100 * s.adjusted_rand:.1f}" for s in scores)
    yield "one cluster", *(f"{majority(trial):.1f} / 0.0" for trial in sets)


EXPERIMENTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    experiment.__name__.rstrip("_"): experiment
    for experiment in (features, local, sparsity, global_, glosses, svd, beyond)
}


def _preset_table(bench: Bench, groups: dict[str, list[dict[str, str]]], *, globally: bool) -> Iterator[Row]:
    ours: dict[str, dict[str, float]] = {}
    yield "words", *map(str.upper, PRESETS), "majority"
    for name, rows in groups.items():
        for word in (row["word.pos"] for row in rows if row["word.pos"] not in ours):
            trial = trials.named(bench.data, word)
            ours[word] = {p.upper(): bench.f(trial, p, globally=globally) for p in PRESETS} | {
                "MAJ": majority(trial)
            }
        cells = []
        for column in ours[rows[0]["word.pos"]]:
            theirs = "X" if rows[0][column] == "X" else f"{mean(float(row[column]) for row in rows):.1f}"
            cells.append(f"{mean(ours[row['word.pos']][column] for row in rows):.1f} ({theirs})")
        yield name, *cells


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--store", help="A store for global training; without one that experiment is left out.")
@click.option("--set", "count_set", default="adjacent", help="Its unordered count set.")
@click.option("--only", type=click.Choice(list(EXPERIMENTS)), multiple=True, help="Run just these.")
@click.option("--stop-words", default="english", help="A language or a file.")
@click.option("--seed", default=0)
@click.option("--scores", type=click.File("w"), help="Write each word's scores to this TSV file.")
def main(
    data: Path,
    store: str | None,
    count_set: str,
    only: tuple[str, ...],
    stop_words: str,
    seed: int,
    scores: Any,
) -> None:
    corpus = StoreCounts(Snapshot.open(store, Opener()), count_set) if store else None
    bench = Bench(data, corpus, seed, stop_words)
    for name in only or EXPERIMENTS:
        if name == "global" and not store:
            click.echo("\nGlobal training is left out: it needs --store.")
            continue
        click.echo(f"\n{EXPERIMENTS[name].__doc__}\n")
        start = time.perf_counter()
        for number, row in enumerate(EXPERIMENTS[name](bench)):
            click.echo(
                f"| {' | '.join(map(str, row))} |" + (f"\n|{'---|' * len(row)}" if number == 0 else "")
            )
        click.echo(f"\n{time.perf_counter() - start:.0f} s")
    if scores:
        header = "word", "preset", "global", "changes", "precision", "recall", "f"
        csv.writer(scores, delimiter="\t", lineterminator="\n").writerows([header, *bench.log])


if __name__ == "__main__":
    main()
