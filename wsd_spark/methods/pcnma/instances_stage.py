"""PCNMA for `discriminate`. Spark can share out the parsing, most of the work; the rest runs here."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np

from wsd_spark.annotation.parser import parse, require_model
from wsd_spark.clustering.result import UNCLUSTERED, Clustering, number_by_size
from wsd_spark.counts.stored_spelling import lemma_spelling
from wsd_spark.engine.engine import Engine
from wsd_spark.engine.in_process import InProcessEngine
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.instances import Instance
from wsd_spark.instances.tasks import WordTask, by_content
from wsd_spark.methods.pcnma.counting_stage import Corpus
from wsd_spark.methods.pcnma.instances import Parsed, heads, name_targets, with_heads
from wsd_spark.methods.pcnma.lexicon import Chooser
from wsd_spark.methods.pcnma.model import PcnmaModel
from wsd_spark.methods.pcnma.senses_stage import find_senses
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.methods.pcnma.stored import read_model
from wsd_spark.methods.pcnma.training_stage import train
from wsd_spark.senses.request import Request
from wsd_spark.senses.stage import Clusterer, Discrimination
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.settings.annotating import DEFAULT_MODEL
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.text.spelling import LATEST, Spelling
from wsd_spark.text.stop_words import StopWords

_TASK_CHARACTERS = 4 << 20  # a minute of parsing


def cluster_instances(work: Discrimination, request: Request, settings: PcnmaSettings) -> Clusterer:
    """One model for all the words: the store's, or else one from all their training text."""
    wanted = {instance for task in work.tasks for instance in task.instances}
    if not any(instance.head for instance in wanted):
        raise InputError("PCNMA needs a target in the texts: mark it, or name it with --instance-word")
    stored = StoredSenses.find(work.store) if work.store else None
    if work.store and not (stored and stored.method == "pcnma"):
        url = work.store.folder.url
        raise InputError(f"{url} has no senses by PCNMA; `wsd-spark induce STORE --preset pcnma` finds them")
    stored_parser = stored.annotating.parser_model if stored and stored.annotating else None
    require_model(parser := request.annotating.parser_model or stored_parser or DEFAULT_MODEL)
    spelling = Spelling.of(lemma_spelling(work.store)) if work.store else LATEST

    # A word without training learns from its instances.
    learnt = set() if stored else {each for task in work.tasks for each in task.training or task.instances}
    training, others = (
        parse_instances(work.engine, sorted(instances, key=by_content), parser, spelling)
        for instances in (learnt, wanted - learnt)
    )
    terms = name_targets(training + others, spelling)
    if stored:
        work.pass_over_training("the store has the senses")
        model = read_model(stored)
    else:
        model = learn(training, terms, settings, request.settings, work.stop_words, seed=request.seed)
    parts = [part for part in training + others if not wanted.isdisjoint(part[0])]
    senses = {each: sense for each, sense in assign_instances(model, parts, terms).items() if each in wanted}
    known, words = set(model.names), {instance.word for instance in senses}
    work.tally["words that the model lacks, whose instances form one cluster"] += sum(
        terms[word] not in known for word in words
    )
    return partial(_look_up, senses)


def _look_up(senses: Mapping[Instance, int], task: WordTask) -> Clustering:
    return Clustering(number_by_size(np.array([senses.get(each, UNCLUSTERED) for each in task.instances])))


def parse_instances(
    engine: Engine, instances: Sequence[Instance], model: str, spelling: Spelling = LATEST
) -> list[Parsed]:
    batches = engine.share_out(instances, [len(instance.text) for instance in instances], _TASK_CHARACTERS)
    texts = [[instance.text for instance in batch] for batch in batches]
    return list(
        zip(
            batches,
            engine.map("annotate", partial(parse, model=model, spelling=spelling), texts),
            strict=True,
        )
    )


@contextmanager
def corpus_of(parts: Iterable[Parsed], terms: Mapping[str, str]) -> Iterator[Corpus]:
    """The instances, with ``terms`` at their heads, in a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="wsd-spark-") as path:
        folder = Folder(Opener(), path)
        tables = (with_heads(*part, terms).to_table() for part in parts)
        files = [folder.write_table(part_name(number), table) for number, table in enumerate(tables)]
        yield Corpus(InProcessEngine(), folder, files)


def learn(
    parts: Iterable[Parsed],
    terms: Mapping[str, str],
    settings: PcnmaSettings,
    sampling: InductionSettings,
    stop_words: StopWords,
    *,
    seed: int,
) -> PcnmaModel:
    """The model of those of ``terms`` that occur in the parts."""
    with corpus_of(parts, terms) as corpus:
        trained = train(corpus, chooser_of(terms, settings, stop_words), seed=seed)
        return find_senses(corpus, trained, settings, sampling, seed=seed).model


def chooser_of(terms: Mapping[str, str], settings: PcnmaSettings, stop_words: StopWords) -> Chooser:
    return Chooser(
        TargetSettings(targets=tuple(sorted(terms.values())), min_occurrences=1), settings, stop_words
    )


def assign_instances(
    model: PcnmaModel, parts: Iterable[Parsed], terms: Mapping[str, str]
) -> dict[Instance, int]:
    """The sense of each instance that has a head. Those of a word that the model lacks all get the first."""
    senses: dict[Instance, int] = {}
    for instances, text in parts:
        positions = heads(instances, text)
        headed = np.flatnonzero(positions >= 0)
        _, found, _ = model.assign(with_heads(instances, text, terms), positions[headed])
        senses |= {instances[row]: int(sense) for row, sense in zip(headed.tolist(), found, strict=True)}
    return senses
