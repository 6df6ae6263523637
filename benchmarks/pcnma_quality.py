"""PCNMA's quality, with and without D and the PCA: the tables of docs/benchmarks.md.

    python benchmarks/pcnma_quality.py DATA CACHE development
    python benchmarks/pcnma_quality.py DATA CACHE semeval [--slices N]

CACHE keeps the parsed text (see parsed.py). The steps are those of `discriminate --preset pcnma --train`.
"""

import argparse
import logging
import resource
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path

import gold
import parsed
from gold import GoldSet

from wsd_spark.evaluation.evaluation import Evaluation, evaluate
from wsd_spark.evaluation.scores import summarise
from wsd_spark.instances import read_answers
from wsd_spark.methods.pcnma.instances import Parsed, name_targets
from wsd_spark.methods.pcnma.instances_stage import assign_instances, chooser_of, corpus_of
from wsd_spark.methods.pcnma.senses_stage import find_senses
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.methods.pcnma.training_stage import train
from wsd_spark.presets import preset_file
from wsd_spark.settings.evaluation import EvaluationSettings
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.text.stop_words import load_stop_words


def preset(name: str, **changes: object) -> PcnmaSettings:
    return PcnmaSettings.from_stored(tomllib.loads(preset_file(name).read_text("utf-8")) | changes)


# The variants in a group share the factors of its first, since D and the PCA have no effect on L, M and O.
GROUPS = [
    {
        "pcnma": preset("pcnma"),
        "without D": preset("pcnma", topic_weight=1),
        "without the PCA": preset("pcnma", pca_variance=1, sense_cosine=preset("nmf-lib").sense_cosine),
        "nmf-lib": preset("nmf-lib"),
        "nmf-con": preset("nmf-con"),
        "pcnma, refined": preset("pcnma", refine_rounds=3),
    },
    {"pcnma-wide": preset("pcnma-wide")},
]


def development(data: Path, cache: Path) -> tuple[list[Parsed], dict[str, tuple[GoldSet, Parsed]]]:
    """Learn from the untagged instances of all three sets, and score their nouns and verbs."""
    sets = {
        "SENSEVAL-2, training part": gold.senseval2(data, training=True),
        "SENSEVAL-2, test part": gold.senseval2(data),
        "line and serve": gold.line_hard_serve(data),
    }
    parts = {name: (own.instances, parsed.annotated(own.instances, cache)) for name, own in sets.items()}
    words = {word for own in sets.values() for word in own.answers if word[-1] in "nv"}
    return list(parts.values()), {name: (sets[name].only(words), parts[name]) for name in sets}


def semeval(data: Path, cache: Path, slices: int) -> tuple[list[Parsed], dict[str, tuple[GoldSet, Parsed]]]:
    """Learn from the training text alone, and score the words that have some."""
    words, tagged = parsed.trainable_words(data), gold.semeval2010(data)
    training = [parsed.semeval2010_training(data, word, cache, slices=slices) for word in words]
    test = tagged.instances, parsed.annotated(tagged.instances, cache)
    return training, {"SemEval-2010": (tagged.only(set(words)), test)}


def trials(
    training: list[Parsed], tests: dict[str, tuple[GoldSet, Parsed]]
) -> Iterator[tuple[str, Evaluation]]:
    scored = {word for tagged, _ in tests.values() for word in tagged.answers}
    terms = {word: term for word, term in name_targets(training).items() if word in scored}
    with corpus_of(training, terms) as corpus:
        print(f"{sum(len(text.pos) for _, text in training):,} tokens of training text")
        training.clear()
        for variants in GROUPS:
            start = time.process_time()
            trained = train(
                corpus, chooser_of(terms, next(iter(variants.values())), load_stop_words("english")), seed=0
            )
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
            print(f"trained in {time.process_time() - start:.0f} s of CPU; {peak:.1f} GB at most so far")
            for variant, settings in variants.items():
                model = find_senses(corpus, trained, settings, InductionSettings(), seed=0).model
                for name, (tagged, part) in tests.items():
                    senses = assign_instances(model, [part], terms)
                    yield f"{name}: {variant}", tagged.score([senses.get(i, -1) for i in tagged.instances])


def submitted(data: Path, tagged: GoldSet) -> Iterator[tuple[str, Evaluation]]:
    for path in sorted(data.glob("gold/semeval2010/keys/systems/*.key")):
        yield (
            path.stem,
            evaluate(read_answers([path]), tagged.answers, EvaluationSettings(), splits=tagged.splits),
        )


def row(name: str, evaluation: Evaluation) -> str:
    """For all words, nouns and verbs: V-measure, paired F, their mean, supervised recall and clusters."""
    cells = [name]
    for letters in "nv", "n", "v":
        s = summarise([own.scores for word, own in evaluation.words.items() if word[-1] in letters])
        figures = s.v_measure, s.paired_f, (s.v_measure * s.paired_f) ** 0.5, s.supervised_recall
        cells += [*(f"{100 * figure:.1f}" for figure in figures), f"{s.clusters:.1f}"]
    gain = evaluation.scores.supervised_recall - evaluation.baseline.supervised_recall
    return f"| {' | '.join(cells)} | {100 * gain:+.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("sets", choices=["development", "semeval"])
    parser.add_argument(
        "--slices", type=int, default=parsed.SLICES, help="quarters of the training text to use"
    )
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    print(row.__doc__, "Last, recall above one cluster.")
    if arguments.sets == "development":
        training, tests = development(arguments.data, arguments.cache)
    else:
        training, tests = semeval(arguments.data, arguments.cache, arguments.slices)
        for name, evaluation in submitted(arguments.data, tests["SemEval-2010"][0]):
            print(row(name, evaluation), flush=True)
    for name, evaluation in trials(training, tests):
        print(row(name, evaluation), flush=True)


if __name__ == "__main__":
    main()
