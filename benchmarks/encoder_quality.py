"""Measures the encoder on gold sets, beside one cluster a word: a table of docs/benchmarks.md.

python benchmarks/encoder_quality.py DATA semeval2010 coarsewsd semcor-wsi [--model NAME]
"""

import time
import tomllib
from pathlib import Path

import click
import gold

from wsd_spark.methods.encoder.instances import cluster_instances
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.methods.encoder.settings import DEFAULT_ENCODER
from wsd_spark.presets import preset_file
from wsd_spark.settings.induction import InductionSettings

SETTINGS = InductionSettings.from_stored(tomllib.loads(preset_file("encoder").read_text("utf-8")))


def row(name: str, tagged: gold.GoldSet, reader: Reader) -> str:
    labels, start = {}, time.perf_counter()
    for instances in tagged.by_word().values():
        labels.update(zip(instances, cluster_instances(reader, instances, SETTINGS, seed=0), strict=True))
    rate = len(labels) / (time.perf_counter() - start)
    found = tagged.score([labels[instance] for instance in tagged.instances])
    ours, one = found.scores, found.baseline
    shares = (
        *(ours.adjusted_rand, ours.v_measure, ours.paired_f, (ours.v_measure * ours.paired_f) ** 0.5),
        *(
            ours.supervised_recall,
            ours.b_cubed_f,
            one.b_cubed_f,
            ours.b_cubed_f_weighted,
            one.b_cubed_f_weighted,
        ),
    )
    return " | ".join(
        [name, f"{ours.clusters:.1f}", *(f"{100 * share:.1f}" for share in shares), f"{rate:.0f}"]
    )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("sets", nargs=-1, required=True, type=click.Choice(list(gold.SETS)))
@click.option("--model", default=DEFAULT_ENCODER, help="For russe, take a multilingual one.")
@click.option("--every", default=1, help="Take only every Nth word, to save time.")
def main(data: Path, sets: tuple[str, ...], model: str, every: int) -> None:
    reader = load_reader(model)
    print(f"{model}, in {reader.network.runs_in}")
    print(
        "set | clusters | ARI | V | paired F | VF | recall | B-cubed F | that of one cluster"
        " | B-cubed F weighted by instances | that of one cluster | instances a second"
    )
    for name in sets:
        tagged = gold.SETS[name](data)
        print(row(name, tagged.only(set(sorted(tagged.answers)[::every])), reader), flush=True)


if __name__ == "__main__":
    main()
