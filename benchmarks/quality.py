"""Measures the default sense method on every gold set, beside one cluster a word and the thesis's presets.

    python benchmarks/quality.py DATA STORE [--only sets --only corpus]

STORE is what `wsd-spark run` made of DATA/wikipedia. No Spark is started: `induce` and `tag` are
represented by their own kernels, run over the store's tokens.
"""

import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np
from gold import GoldSet
from quality_bench import Bench, label, tag_sample
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from wsd_spark.evaluation.scores import Scores
from wsd_spark.instances import Instance
from wsd_spark.instances.tasks import WordTask, by_content
from wsd_spark.methods.default import focus_merging
from wsd_spark.methods.default.training import train_space
from wsd_spark.methods.senseclusters.discriminator import Discriminator
from wsd_spark.methods.senseclusters.method import Method
from wsd_spark.presets import preset_file
from wsd_spark.senses.contexts import REACH
from wsd_spark.senses.targets import content_words
from wsd_spark.settings.discrimination import DiscriminationSettings
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.text.stop_words import load_stop_words
from wsd_spark.text.tokens import Tokenizer

PRESETS = ("pb1", "pb2", "pb3", "sc1", "sc2", "sc3")
DEVELOPMENT = ("coarsewsd", "line-hard-serve", "senseval2")
SCORE_COLUMNS = ("set", "method", "clusters", "ARI", "V", "paired F", "mean of both", "supervised recall")
Row = Sequence[object]


def sets(bench: Bench) -> Iterator[Row]:
    """The default method, as `discriminate` runs it with the store and with the instances alone."""
    yield SCORE_COLUMNS
    for name, tagged in bench.sets.items():
        texts = [instance.text for instance in tagged.instances]
        own = train_space(texts, Tokenizer(), load_stop_words(_language(name)))
        alone = tagged.score(label(tagged, bench.changed(space=own, harvested={}).clusterer.cluster)[0])
        yield name, "one cluster", *_figures(alone.baseline)
        yield name, "instances alone", *_figures(alone.scores)
        if _language(name) == "english":
            yield name, "store", *_figures(tagged.score(label(tagged, bench.clusterer.cluster)[0]).scores)


def presets(bench: Bench) -> Iterator[Row]:
    """The thesis's preset with the best ARI on each set, with features from the instances."""
    yield SCORE_COLUMNS
    for name, tagged in bench.sets.items():
        scores = {preset: _score_preset(tagged, preset, _language(name)) for preset in PRESETS}
        best = max(scores, key=lambda preset: scores[preset].adjusted_rand)
        yield name, best, *_figures(scores[best])


def corpus(bench: Bench) -> Iterator[Row]:
    """`induce` on the store, then `tag`."""
    yield "check", "figure"
    frequent = content_words(bench.space.words, bench.space.weights[:-1] == 0)[:10_000]
    words = np.random.default_rng(0).choice(frequent, 300, replace=False).tolist()
    *drawn, unseen = (bench.samples(words, seed=seed) for seed in range(3))
    start = time.process_time()
    runs = [bench.induce(samples) for samples in drawn]
    yield "milliseconds to induce a word", 1e3 * (time.process_time() - start) / (2 * len(words))
    agreement = np.array(
        [adjusted_rand_score(*(tag_sample(unseen[w], run[w], bench.space)[0] for run in runs)) for w in words]
    )
    sizes = np.array([[len(run[word]) for word in words] for run in runs])
    yield "ARI of two seeds, 300 of the 10,000 most frequent words", 100 * agreement.mean()
    yield "the same, words that either seed divides", 100 * agreement[sizes.max(axis=0) > 1].mean()
    yield "senses of those words, on average", sizes.mean()

    lemmas = bench.inflected_samples(words)
    found = {name: tag_sample(lemmas[name], s, bench.space)[0] for name, s in bench.induce(lemmas).items()}
    by_form = [
        adjusted_mutual_info_score(t, lemmas[name]["window"][:, REACH])
        for name, t in found.items()
        if t.any()
    ]
    yield f"AMI of sense and form, {len(by_form)} of their lemmas that are divided", 100 * np.mean(by_form)
    yield "% of those over 30", 100 * np.mean(np.array(by_form) > 0.3)


def confidence(bench: Bench) -> Iterator[Row]:
    """Errors in percent, where a cluster stands for its commonest gold sense."""
    yield "set", "most confident half", "the rest", "all", "100 - mean confidence"
    for name in DEVELOPMENT:
        tagged = bench.sets[name]
        labels, confidences = label(tagged, bench.clusterer.cluster)
        found = [(i.word, cluster) for i, cluster in zip(tagged.instances, labels, strict=True)]
        answers = [tagged.answers[i.word].get(i.instance_id, {}) for i in tagged.instances]
        votes = Counter((key, sense) for key, senses in zip(found, answers, strict=True) for sense in senses)
        meaning = dict(pair for pair, _ in reversed(votes.most_common()))
        order = [row for row in np.argsort(-confidences, kind="stable") if answers[row]]
        errors = np.array([100 * (meaning[found[row]] not in answers[row]) for row in order])
        halves = (half.mean() for half in np.array_split(errors, 2))
        yield name, *halves, errors.mean(), 100 - 100 * float(confidences[order].mean())


def parts(bench: Bench) -> Iterator[Row]:
    """ARI of `discriminate` on the development sets with one part taken out."""

    def figures(changed: Bench) -> Row:
        tagged = (bench.sets[name] for name in DEVELOPMENT)
        return [100 * _ari(each, label(each, changed.clusterer.cluster)[0]) for each in tagged]

    yield "change", *DEVELOPMENT
    yield "none", *figures(bench)
    yield "no harvested contexts", *figures(bench.changed(harvested={}))
    frameless = replace(bench.space, first=0 * bench.space.first, second=0 * bench.space.second)
    yield "no frames", *figures(bench.changed(space=frameless))
    for cue in focus_merging._Cues._fields:
        with patch.object(focus_merging, "_WEIGHTS", focus_merging._WEIGHTS._replace(**{cue: 0})):
            yield f"no cue {cue}", *figures(bench)
    with patch.object(focus_merging, "_REASSIGNMENTS", 0):
        yield "no reassignment", *figures(bench)
    for granularity in 0.4, 0.8:
        settings = InductionSettings(granularity=granularity)
        yield f"--granularity {granularity}", *figures(bench.changed(settings=settings))


def _language(name: str) -> str:
    return "russian" if name.startswith("russe") else "english"


def _score_preset(tagged: GoldSet, preset: str, language: str) -> Scores:
    settings = DiscriminationSettings(**tomllib.loads(preset_file(preset).read_text("utf-8")))
    discriminator = Discriminator(Method(settings), Tokenizer(), load_stop_words(language))
    labels: dict[Instance, int] = {}
    for instances in tagged.by_word().values():
        task = WordTask(sorted(instances, key=by_content), [])
        labels.update(zip(task.instances, discriminator.cluster(task).labels, strict=True))
    return tagged.score([labels[instance] for instance in tagged.instances]).scores


def _ari(tagged: GoldSet, labels: np.ndarray) -> float:
    return tagged.score(labels).scores.adjusted_rand


def _figures(scores: Scores) -> Row:
    mean = (scores.v_measure * scores.paired_f) ** 0.5
    shares = scores.adjusted_rand, scores.v_measure, scores.paired_f, mean, scores.supervised_recall
    return scores.clusters, *(100 * share for share in shares)


TABLES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    table.__name__: table for table in (sets, presets, corpus, confidence, parts)
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("store")
@click.option("--only", multiple=True, type=click.Choice(list(TABLES)), help="Print only these tables.")
@click.option("--development", is_flag=True, help="Leave out SemEval-2010, the test set, as when tuning.")
def main(data: Path, store: str, only: tuple[str, ...], development: bool) -> None:
    bench = Bench.open(data, store, without={"semeval2010"} if development else set())
    for name in only or TABLES:
        print(f"\n{TABLES[name].__doc__}\n")
        for number, row in enumerate(TABLES[name](bench)):
            cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
            print(
                "| " + " | ".join(cells) + " |" + ("" if number else "\n" + "|---" * len(row) + "|"),
                flush=True,
            )


if __name__ == "__main__":
    main()
