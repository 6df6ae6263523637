"""The sense-tagged sets that the benchmarks use, each as instances and, apart from them, gold senses.

Every loader takes the data folder, which holds ``gold/``. To score labels for a set's instances::

    gold = semeval2010(data)
    gold.score(labels).scores.v_measure
"""

import csv
import json
import tarfile
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wsd_spark.evaluation.alignment import align
from wsd_spark.evaluation.evaluation import Evaluation, evaluate
from wsd_spark.instances import Instance, read_answers, read_instances
from wsd_spark.instances.keys import Key, make_key
from wsd_spark.settings.evaluation import EvaluationSettings
from wsd_spark.settings.instances import InstanceSettings


@dataclass(frozen=True)
class GoldSet:
    """Instances in a seeded random order, since some files are sorted by sense, and their gold senses."""

    instances: list[Instance]
    answers: Key
    splits: tuple[Key, ...] = ()

    def by_word(self) -> dict[str, list[Instance]]:
        """The instances of each word."""
        words: dict[str, list[Instance]] = {word: [] for word in sorted({i.word for i in self.instances})}
        for instance in self.instances:
            words[instance.word].append(instance)
        return words

    def only(self, words: Collection[str]) -> "GoldSet":
        def kept(key: Key) -> Key:
            return {word: own for word, own in key.items() if word in words}

        instances = [instance for instance in self.instances if instance.word in words]
        return GoldSet(instances, kept(self.answers), tuple(map(kept, self.splits)))

    def score(self, labels: Sequence[int] | np.ndarray, **settings: float) -> Evaluation:
        """Score a cluster number for each instance, negative if unclustered, under EvaluationSettings."""
        rows = zip(self.instances, labels, strict=True)
        key = make_key((i.word, i.instance_id, label) for i, label in rows if label >= 0)
        return evaluate(key, self.answers, EvaluationSettings.model_validate(settings), splits=self.splits)


def line_hard_serve(data: Path) -> GoldSet:
    """``line-n``, ``hard-a`` and ``serve-v`` (Leacock, Towell, Voorhees, Chodorow and Miller)."""
    return _tagged(sorted((data / "gold/line-hard-serve").glob("*.pos.gz")))


def senseval2(data: Path, *, training: bool = False) -> GoldSet:
    """The test or training part of SENSEVAL-2's English lexical sample."""
    folder = data / "gold/senseval2"
    if training:
        return _tagged([folder / "eng-lex-sample.training.xml.gz"])
    instances = read_instances([folder / "eng-lex-sample.evaluation.xml.gz"])
    spelled = make_key((instance.word, instance.instance_id, "") for instance in instances)
    return _shuffled(instances, align(read_answers([folder / "Senseval2.key"]), spelled, tally=Counter()))


def semeval2010(data: Path) -> GoldSet:
    """The test set of SemEval-2010 task 14, with its five official splits."""
    folder = data / "gold/semeval2010"
    gold = _shuffled(read_instances([folder / "test"]), read_answers([folder / "keys/all.key"]))
    return replace(
        gold, splits=tuple(read_answers([p]) for p in sorted(folder.glob("keys/80_20/test.*.key")))
    )


def semeval2010_training(data: Path, word: str) -> list[Instance]:
    """The untagged training instances of a word such as ``owe.v``; none for a word that has no file."""
    path = data / f"gold/semeval2010/train/{word}.xml.xz"
    return read_instances([path], training=True) if path.exists() else []


def coarsewsd(data: Path, *, training: bool = False) -> GoldSet:
    """The test or training part of CoarseWSD (Loureiro et al.)."""
    part = "train" if training else "test"
    instances, answers = [], []
    for path in sorted((data / "gold/coarsewsd").glob(f"*/{part}.data.txt")):
        word, names = path.parent.name, json.loads(path.with_name("classes_map.txt").read_bytes())
        senses = path.with_name(f"{part}.gold.txt").read_text("utf-8").split()
        lines = path.read_text("utf-8").rstrip("\n").split("\n")
        for number, (line, sense) in enumerate(zip(lines, senses, strict=True), start=1):
            index, text = line.split("\t")
            *before, target = text.split(" ")[: int(index) + 1]
            start = sum(len(token) + 1 for token in before)
            instances.append(Instance(word, f"{word}.{part}.{number}", text, (start, start + len(target))))
            answers.append((word, instances[-1].instance_id, names[sense]))
    return _shuffled(instances, make_key(answers))


def semcor_wsi(data: Path) -> GoldSet:
    """SemCor at its natural sense frequencies (Mosolova et al.); a word is a lemma and part of speech."""
    path = data / "gold/semcor-wsi/dev.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    letters = {"NN": "n", "VB": "v", "JJ": "a"}
    pairs = list(zip(read_instances([path]), rows, strict=True))
    instances = [replace(i, word=f"{i.word}.{letters[row['pos']]}") for i, row in pairs]
    senses = (row["lexsn"] for row in rows)
    return _shuffled(
        instances, make_key((i.word, i.instance_id, s) for i, s in zip(instances, senses, strict=True))
    )


def russe(data: Path, *, part: str = "bts-rnc") -> GoldSet:
    """A Russian training set of RUSSE 2018 (Panchenko et al.): ``bts-rnc`` or ``wiki-wiki``."""
    return _tagged([data / f"gold/russe/{part}.csv"], InstanceSettings(inflection_language="ru"))


def clinton_blair(data: Path) -> GoldSet:
    """Short contexts in which two names are conflated."""
    return _tagged([data / "gold/names/clinton-blair.sval2"])


def john_smith(data: Path) -> GoldSet:
    """Articles about 35 John Smiths (Bagga and Baldwin 1998), each with the first *Smith* as its head."""
    with tempfile.TemporaryDirectory() as folder, tarfile.open(data / "gold/names/john-smith.tar.gz") as tar:
        tar.extractall(folder, filter="data")
        gold = _tagged([Path(folder, "john-smith")], InstanceSettings(instance_word="Smith"))
    # An id starts with its folder, which is the answer.
    senses = (gold.answers[i.word][i.instance_id] for i in gold.instances)
    answers = {"Smith": {str(number): sense for number, sense in enumerate(senses)}}
    return GoldSet([replace(i, instance_id=str(number)) for number, i in enumerate(gold.instances)], answers)


SETS: dict[str, Callable[[Path], GoldSet]] = {
    "line-hard-serve": line_hard_serve,
    "senseval2": senseval2,
    "semeval2010": semeval2010,
    "coarsewsd": coarsewsd,
    "semcor-wsi": semcor_wsi,
    "russe": russe,
    "clinton-blair": clinton_blair,
    "john-smith": john_smith,
}


def _tagged(paths: list[Path], settings: InstanceSettings | None = None) -> GoldSet:
    settings = settings or InstanceSettings()
    return _shuffled(read_instances(paths, settings), read_answers(paths, settings))


def _shuffled(instances: Iterable[Instance], answers: Key) -> GoldSet:
    listed = list(instances)
    return GoldSet([listed[n] for n in np.random.default_rng(0).permutation(len(listed))], answers)
