"""Measures the encoder on gold instances, as `discriminate` clusters them: the mean and range of three seeds.

python benchmarks/encoder_quality.py DATA semeval2010 coarsewsd [--preset encoder] [--model NAME]
"""

import time
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import click
import gold
import numpy as np

from wsd_spark.instances import Instance
from wsd_spark.methods.encoder.instances import cluster_instances
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.passages import LanguageModel, Passage, Readings
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.methods.encoder.settings import EncoderSettings
from wsd_spark.presets import preset_file
from wsd_spark.settings.induction import InductionSettings

SEEDS = range(3)
HEADER = (
    "set | clusters | ARI | V | paired F | VF | recall | B-cubed F | that of one cluster | ms an instance"
)


class ReadOnce:
    """A model that spares the later seeds their reading."""

    def __init__(self, network: LanguageModel) -> None:
        self._network, self.words = network, network.words

    def learn(self, instances: list[Instance], reach: int) -> None:
        passages = sorted({Passage.around(each.text, *each.head) for each in instances if each.head})
        self._rows = {passage: row for row, passage in enumerate(passages)}
        self._readings = self._network.read(passages, reach)

    def read(self, passages: Sequence[Passage], reach: int) -> Readings:
        return self._readings.take(np.array([self._rows[passage] for passage in passages]))


def mean_and_range(values: Iterable[float]) -> str:
    listed = list(values)
    mean, least, most = (f"{figure:.1f}" for figure in (np.mean(listed), min(listed), max(listed)))
    return mean if least == most else f"{mean} ({least} to {most})"


def figures(tagged: gold.GoldSet, labels: dict[Instance, int]) -> list[float]:
    found = tagged.score([labels[instance] for instance in tagged.instances])
    ours = found.scores
    shares = ours.adjusted_rand, ours.v_measure, ours.paired_f, (ours.v_measure * ours.paired_f) ** 0.5
    shares += ours.supervised_recall, ours.b_cubed_f, found.baseline.b_cubed_f
    return [ours.clusters, *(100 * share for share in shares)]


def row(name: str, tagged: gold.GoldSet, reader: Reader, settings: InductionSettings) -> str:
    network, seconds = ReadOnce(reader.network), 0.0
    reader, labels = replace(reader, network=network), [{} for _ in SEEDS]
    for instances in tagged.by_word().values():
        start = time.process_time()
        network.learn(instances, reader.manner.for_instances().reach)
        seconds += time.process_time() - start
        for seed, own in zip(SEEDS, labels, strict=True):
            own.update(zip(instances, cluster_instances(reader, instances, settings, seed=seed), strict=True))
    columns = zip(*(figures(tagged, own) for own in labels), strict=True)
    return " | ".join([name, *map(mean_and_range, columns), f"{1e3 * seconds / len(tagged.instances):.1f}"])


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("sets", nargs=-1, required=True, type=click.Choice(list(gold.SETS)))
@click.option("--preset", default="encoder-fast")
@click.option("--model", help="For russe, take a multilingual one.")
@click.option("--every", default=1, help="Take only every Nth word, to save time.")
def main(data: Path, sets: tuple[str, ...], preset: str, model: str | None, every: int) -> None:
    given = tomllib.loads(preset_file(preset).read_text("utf-8")) | (
        {"encoder_model": model} if model else {}
    )
    reader = load_reader(EncoderSettings.from_given(given))
    print(f"{given['encoder_model']}, in {reader.network.runs_in}", HEADER, sep="\n")
    for name in sets:
        tagged = gold.SETS[name](data)
        tagged = tagged.only(set(sorted(tagged.answers)[::every]))
        print(row(name, tagged, reader, InductionSettings.from_given(given)), flush=True)


if __name__ == "__main__":
    main()
