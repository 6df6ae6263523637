"""Scores the senses that a user gets: `induce` on a corpus, and then the store's tagger on gold sentences.

    python benchmarks/corpus_senses.py targets DATA > targets.txt
    wsd-spark induce STORE --targets-file targets.txt
    python benchmarks/corpus_senses.py score DATA STORE

STORE is what `wsd-spark run` made of DATA/wikipedia. Gold words that are not its targets are left out.
"""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import adjusted_rand_score

import wsd_spark

TAGGED_SETS = ("wikipedia-homonyms", "oxford-senses")


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int
    end: int
    senses: list[str]  # one for each person who labelled it


def tagged_sentences(data: Path, name: str) -> dict[str, list[Sentence]]:
    words: dict[str, list[Sentence]] = {}
    with gzip.open(data / f"gold/corpus-senses/{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            sentence = Sentence(row["text"], row["start"], row["end"], row["senses"])
            words.setdefault(row["word"], []).append(sentence)
    return words


def one_meaning_words(data: Path) -> list[str]:
    return (data / "gold/corpus-senses/one-meaning.txt").read_text("utf-8").split()


def mean_ari(sentences: list[Sentence], labels: list[int] | np.ndarray) -> float:
    """Over the people who labelled the sentences."""
    people = zip(*(sentence.senses for sentence in sentences), strict=True)
    return float(np.mean([adjusted_rand_score(senses, labels) for senses in people]))


def _tag(store: wsd_spark.Store, word: str, sentences: list[Sentence]) -> list[int]:
    """Sentences that get no sense share the label 0."""
    tags = store.tag([sentence.text for sentence in sentences]).query("word == @word")
    found = dict(zip(zip(tags["text"], tags["start"], strict=True), tags["sense"].fillna(0), strict=True))
    return [found.get((number, sentence.start), 0) for number, sentence in enumerate(sentences)]


def _figures(data: Path, store: wsd_spark.Store, *, by_word: bool) -> Iterator[str]:
    n_senses = store.table("senses")["word"].value_counts()
    for name in TAGGED_SETS:
        words = {word: own for word, own in tagged_sentences(data, name).items() if word in n_senses}
        scores = {word: 100 * mean_ari(own, _tag(store, word, own)) for word, own in words.items()}
        if by_word:
            yield from (f"  {word}: ARI {ari:.1f}, {n_senses[word]} senses" for word, ari in scores.items())
        if scores:
            ari, senses = np.mean(list(scores.values())), n_senses[list(scores)].mean()
            yield f"{name}, {len(scores)} words: ARI {ari:.1f}, {senses:.1f} senses a word"
    if single := [word for word in one_meaning_words(data) if word in n_senses]:
        yield f"one-meaning, {len(single)} words: {(n_senses[single] == 1).mean():.0%} left whole"


main = click.Group(help=__doc__)
_data = click.argument("data", type=click.Path(exists=True, path_type=Path))


@main.command(help="Print the gold words, one a line.")
@_data
def targets(data: Path) -> None:
    words = [word for name in TAGGED_SETS for word in tagged_sentences(data, name)]
    print(*words, *one_meaning_words(data), sep="\n")


@main.command(help="Score the store's senses.")
@_data
@click.argument("store")
@click.option("--by-word", is_flag=True, help="Print each word's score too.")
def score(data: Path, store: str, by_word: bool) -> None:
    print(*_figures(data, wsd_spark.Store(store), by_word=by_word), sep="\n")


if __name__ == "__main__":
    main()
