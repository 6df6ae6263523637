"""Scores the encoder's senses of a corpus, by the tagger that it taught and by the encoder itself.

    python benchmarks/encoder_teaching.py targets DATA > targets.txt
    wsd-spark induce STORE --preset encoder-fast --targets-file targets.txt --seed 0
    python benchmarks/encoder_teaching.py score DATA STORE...

Each STORE is a copy of what `wsd-spark run` made of DATA/wikipedia, with a seed of its own. Of Oxford's words
only every fourth is taken: the encoder's settings were chosen on others.
"""

from collections import defaultdict
from pathlib import Path

import click
import numpy as np
import pyarrow as pa
from corpus_senses import Sentence, mean_ari, one_meaning_words, tagged_sentences
from encoder_quality import mean_and_range

from wsd_spark.files import Opener
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.settings.induction import TaggingSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tagging.stored import StoredTagger


def gold_sets(data: Path) -> dict[str, dict[str, list[Sentence]]]:
    oxford = sorted(tagged_sentences(data, "oxford-senses").items())
    return {"homonyms": tagged_sentences(data, "wikipedia-homonyms"), "Oxford": dict(oxford[::4])}


def tag(tagger: StoredTagger, word: str, sentences: list[Sentence]) -> np.ndarray:
    """Sentences that get no sense share the label 0."""
    documents = pa.table({"doc_key": range(len(sentences)), "text": [each.text for each in sentences]})
    tags = tagger.tag(documents)[0].to_pylist()
    found = {(tag["doc_key"], tag["start"]): tag["sense"] for tag in tags if tag["word"] == word}
    return np.array([found.get((number, each.start)) or 0 for number, each in enumerate(sentences)])


def figures(data: Path, store: str, by_encoder: tuple[str, ...]) -> dict[str, list[float]]:
    """For each measure, a value for each word."""
    senses = StoredSenses.open(Snapshot.open(store, Opener()))
    n_senses, found = senses.table(["word"]).to_pandas()["word"].value_counts(), defaultdict(list)
    taught = StoredTagger.read(senses, TaggingSettings())
    encoder = StoredTagger.read(senses, TaggingSettings(tagger="encoder"))
    for name, words in gold_sets(data).items():
        for word in filter(n_senses.__contains__, words):
            fast = tag(taught, word, words[word])
            found[f"{name}, senses a word"].append(n_senses[word])
            found[f"{name}, ARI by the fast tagger"].append(100 * mean_ari(words[word], fast))
            if name in by_encoder:
                slow = tag(encoder, word, words[word])
                found[f"{name}, ARI by the encoder"].append(100 * mean_ari(words[word], slow))
                found[f"{name}, % on which the two agree"].append(100 * np.mean(fast == slow))
    for word in filter(n_senses.__contains__, one_meaning_words(data)):
        found["one meaning, % left whole"].append(100 * (n_senses[word] == 1))
    return found


main = click.Group(help=__doc__)
_data = click.argument("data", type=click.Path(exists=True, path_type=Path))


@main.command(help="Print the gold words, one a line.")
@_data
def targets(data: Path) -> None:
    print(*(word for words in gold_sets(data).values() for word in words), *one_meaning_words(data), sep="\n")


@main.command(help="Print the mean and the range over the stores.")
@_data
@click.argument("stores", nargs=-1, required=True)
@click.option("--by-encoder", multiple=True, default=["homonyms"], type=click.Choice(["homonyms", "Oxford"]))
def score(data: Path, stores: tuple[str, ...], by_encoder: tuple[str, ...]) -> None:
    scored = [figures(data, store, by_encoder) for store in stores]
    for measure, words in scored[0].items():
        print(f"{measure}, {len(words)} words: {mean_and_range(np.mean(own[measure]) for own in scored)}")


if __name__ == "__main__":
    main()
