"""Measures `curate teach` on CoarseWSD, with five random training sentences for each sense.

    python benchmarks/teaching.py examples DATA STORE
    python benchmarks/teaching.py questions DATA STORE

STORE is a copy of what `wsd-spark run` made of DATA/wikipedia. `examples` teaches it, and so changes it.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import pandas as pd
import pyarrow as pa
from gold import coarsewsd

import wsd_spark
from wsd_spark.arrays import membership
from wsd_spark.files import Opener
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.store.store import Snapshot
from wsd_spark.teaching.asking import most_telling
from wsd_spark.teaching.classifier import Classifier
from wsd_spark.teaching.lessons import SAMPLE_SIZE
from wsd_spark.teaching.neighbours import Neighbourhood
from wsd_spark.teaching.passages import PASSAGES
from wsd_spark.teaching.stored import reader_of

EXAMPLES, ASKED, ROUNDS = 5, 5, 2


class Parts(NamedTuple):
    training: pd.DataFrame
    test: pd.DataFrame


def sentences(data: Path) -> Parts:
    def rows(*, training: bool) -> Iterator[dict[str, object]]:
        gold = coarsewsd(data, training=training)
        for use in gold.instances:
            assert use.head
            (start, end), [sense] = use.head, gold.answers[use.word][use.instance_id]
            passage = {"left": use.text[:start], "match": use.text[start:end], "right": use.text[end:]}
            yield {"word": use.word, "sense": sense, "context": use.text, "start": start, **passage}

    return Parts(pd.DataFrame(rows(training=True)), pd.DataFrame(rows(training=False)))


def balanced_accuracy(test: pd.DataFrame, is_right: np.ndarray) -> pd.Series:
    """For each word, the mean over its senses."""
    return test.assign(right=is_right).groupby(["word", "sense"])["right"].mean().groupby("word").mean()


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("data", type=Path)
@click.argument("path", metavar="STORE")
@click.option("--draws", default=10)
def examples(data: Path, path: str, draws: int) -> None:
    """Through the public calls. The file does not mark the word, and a line without a sense is an error."""
    (training, test), store, scores, n_senseless = sentences(data), wsd_spark.Store(path), [], 0
    for seed in range(draws):
        drawn = training.groupby(["word", "sense"]).sample(EXAMPLES, random_state=seed)
        store.teach(drawn[["word", "sense", "context"]], replace=True, ask=0)
        tags = store.tag(test["context"]).astype({"start": int})
        names = test.reset_index(names="text").merge(tags, "left", on=["text", "word", "start"])["name"]
        scores.append(balanced_accuracy(test, (names == test["sense"]).to_numpy()))
        n_senseless += names.isna().sum()
        click.echo(f"draw {seed}: {scores[-1].mean():.1%}")
    table = 100 * pd.DataFrame(scores)
    click.echo(table.mean().round(1).to_string())
    click.echo(f"balanced accuracy {table.mean(axis=1).mean():.1f} ± {table.mean(axis=1).sem():.1f}")
    click.echo(f"without a sense: {n_senseless / draws / len(test):.1%}")


@main.command()
@click.argument("data", type=Path)
@click.argument("path", metavar="STORE")
@click.option("--draws", default=10)
def questions(data: Path, path: str, draws: int) -> None:
    """Only the training sentences have senses to answer with, so they stand in for the corpus's lines."""
    training, test = sentences(data)
    reader = reader_of(StoredSpace.kept_by(StoredSenses.open(Snapshot.open(path, Opener()))))
    scores = []
    for word, own in training.groupby("word"):
        pool, tested = own[:SAMPLE_SIZE], test[test["word"] == word]
        around = Neighbourhood(reader.contexts(pa.Table.from_pandas(pool, PASSAGES), word))
        contexts, (labels, names) = (
            reader.contexts(pa.Table.from_pandas(tested, PASSAGES), word),
            pd.factorize(pool["sense"]),
        )
        for seed, way in ((seed, way) for seed in range(draws) for way in ("none", "random", "asked")):
            random = np.random.default_rng(seed)
            rows = np.concatenate(
                [random.choice(np.flatnonzero(labels == n), EXAMPLES, False) for n in range(len(names))]
            )
            fitted = Classifier.fit(around.contexts.select(rows), membership(labels[rows]), around)
            for _ in range(0 if way == "none" else ROUNDS):
                is_open, guesses = ~np.isin(np.arange(len(pool)), rows), fitted.scores(around.contexts)
                if way == "asked":
                    more = most_telling(
                        around, guesses, is_open & (fitted.misfits(around.contexts, guesses) <= 0), ASKED
                    )
                else:
                    more = random.choice(np.flatnonzero(is_open), ASKED, False)
                rows = np.append(rows, more)
                fitted = Classifier.fit(around.contexts.select(rows), membership(labels[rows]), around)
            found = fitted.scores(contexts)
            is_right = (names[found.argmax(axis=1)] == tested["sense"].to_numpy()) & (
                fitted.misfits(contexts, found) <= 0
            )
            scores.append((way, seed, 100 * balanced_accuracy(tested, is_right).item()))
    means = (
        pd.DataFrame(scores, columns=["lines", "seed", "score"]).groupby(["lines", "seed"])["score"].mean()
    )
    click.echo(means.groupby("lines").agg(["mean", "sem"]).round(1).to_string())


if __name__ == "__main__":
    main()
