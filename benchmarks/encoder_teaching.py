"""Measures the taught tagger against the encoder that taught it.

    python benchmarks/encoder_teaching.py DATA STORE

STORE is what `wsd-spark run` made of DATA/wikipedia, and gives the word vectors. The senses of CoarseWSD's
words are found in its training part, and both taggers then tag sentences of its test part, from their text.
"""

import time
from pathlib import Path

import click
import gold
import numpy as np
from encoder_quality import SETTINGS

from wsd_spark.files import Opener
from wsd_spark.instances import Instance
from wsd_spark.methods.default.instances import InstanceClusterer
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.passages import Passage
from wsd_spark.methods.encoder.senses import find_senses
from wsd_spark.methods.encoder.settings import DEFAULT_ENCODER
from wsd_spark.methods.encoder.teaching import agreement, teach
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.senses.tagger import Tagger
from wsd_spark.store.store import Snapshot

HELD_OUT = 100  # sentences of each word


def passages(instances: list[Instance]) -> list[Passage]:
    return [Passage.around(each.text, *each.head) for each in instances]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("store")
def main(data: Path, store: str) -> None:
    reader, stored = load_reader(DEFAULT_ENCODER), StoredSpace.open(Snapshot.open(store, Opener()))
    space, test = stored.load(), gold.coarsewsd(data).by_word()
    windows = InstanceClusterer(space, stored.tokenizer, SETTINGS).windows

    def tag_fast(tagger: Tagger, instances: list[Instance]) -> np.ndarray:
        return tagger.tag_contexts(
            Contexts.of(windows(instances), space), np.zeros(len(instances), np.int32)
        )[0]

    print("word | senses | % agreement | % that the store would record | ms an occurrence: encoder | taught")
    rows = []
    for word, training in gold.coarsewsd(data, training=True).by_word().items():
        sample, unseen = training[: SETTINGS.sample_size], test[word][:HELD_OUT]
        found, vectors = (
            find_senses(reader, passages(sample), SETTINGS),
            Contexts.of(windows(sample), space).vectors,
        )
        tagger = Tagger(teach(vectors, found.labels), np.array([0, len(found.branches)]), space)
        tag_fast(tagger, sample)  # compiles
        start = time.process_time()
        slow = found.tagger.tag(reader, passages(unseen))[0]
        middle = time.process_time()
        fast = tag_fast(tagger, unseen)
        times = 1e3 * np.diff([start, middle, time.process_time()]) / len(unseen)
        rows.append(
            [len(found.branches), 100 * np.mean(slow == fast), 100 * agreement(vectors, found.labels), *times]
        )
        print(word, *(f"{figure:.3g}" for figure in rows[-1]), sep=" | ", flush=True)
    means = np.mean(rows, axis=0)
    print("mean", *(f"{figure:.3g}" for figure in means), sep=" | ")
    print(f"the taught tagger is {means[-2] / means[-1]:,.0f} times as fast")


if __name__ == "__main__":
    main()
