"""Measures the processor time and memory that each of the encoder's presets takes for a word.

    python benchmarks/encoder_cost.py STORE WORK [--words 1000] [--careful-words 10]

STORE is what `wsd-spark run` made of DATA/wikipedia. The words are drawn from its 10,000 commonest, and the
careful preset gets the first of the same. Each preset runs in one process, without Spark, on a copy in WORK.
"""

import os
import resource
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np

import wsd_spark
from wsd_spark.counts.stored import CountSet
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.files import Opener
from wsd_spark.methods.encoder.survey import Surveyor
from wsd_spark.senses.targets_stage import choose_targets
from wsd_spark.settings.counting import DEFAULT_SET
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store.store import Snapshot


def timed(work: Callable, seconds: list[float]) -> Callable:
    def run(*arguments: object) -> object:
        start = time.process_time()
        outcome = work(*arguments)
        seconds.append(time.process_time() - start)
        return outcome

    return run


def induce(store: Path, preset: str, words: list[str]) -> tuple[float, list[float], float]:
    """All the seconds, those that each word's survey took, and the peak of memory in GB."""
    start, surveys = time.process_time(), []
    with (
        patch("wsd_spark.engine.starting.start_spark", lambda *_: nullcontext(InProcessEngine())),
        patch.object(Surveyor, "survey", timed(Surveyor.survey, surveys)),
    ):
        if wsd_spark.main(["induce", str(store), "--preset", preset, "--targets", ",".join(words)]):
            raise click.Abort
    return time.process_time() - start, surveys, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


@click.command(help=__doc__)
@click.argument("store", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--words", default=1000)
@click.option("--careful-words", default=10)
def main(store: Path, work: Path, words: int, careful_words: int) -> None:
    counts = CountSet.open(Snapshot.open(str(store), Opener()), DEFAULT_SET)
    commonest = choose_targets(InProcessEngine(), counts, TargetSettings(top=10_000)).targets
    drawn = np.random.default_rng(0).permutation([target.name for target in commonest]).tolist()
    for preset, count in ("encoder-fast", words), ("encoder", careful_words):
        copy = shutil.copytree(store, work / preset, copy_function=os.link)
        with ProcessPoolExecutor(1) as process:
            seconds, surveys, memory = process.submit(induce, copy, preset, drawn[:count]).result()
        print(f"{preset}, {count} words: {seconds / count:.2f} s a word, and {memory:.2f} GB")
        print(f"  without loading the model and sampling: {np.mean(surveys):.2f} s", flush=True)


if __name__ == "__main__":
    main()
