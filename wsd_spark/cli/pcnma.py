"""PCNMA on `run`, `induce` and `discriminate`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from wsd_spark.cli.options import Given
from wsd_spark.cli.presets import make_discriminator
from wsd_spark.errors import InputError
from wsd_spark.settings.annotating import DEFAULT_MODEL, AnnotateSettings
from wsd_spark.settings.counting import DEFAULT_SET, TextSettings
from wsd_spark.settings.discrimination import DiscriminationSettings
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.pcnma import PcnmaSettings
from wsd_spark.settings.running import SeedChoice, SetChoice, SparkSettings
from wsd_spark.settings.targets import TargetSettings

if TYPE_CHECKING:
    from wsd_spark.engine.job import Job
    from wsd_spark.instances import Instance
    from wsd_spark.methods.pcnma.model import PcnmaModel
    from wsd_spark.methods.senseclusters.discriminator import Discriminator, WordClusters
    from wsd_spark.methods.senseclusters.tasks import WordTask
    from wsd_spark.store.manifest import Result

SETTINGS = [PcnmaSettings]


def inducer(given: Given, targets: TargetSettings) -> Callable[["Job"], "Result"]:
    """The stop list is that of the count set, or the default one in a store without counts."""
    from wsd_spark.counts.stored import CountSet
    from wsd_spark.methods.pcnma.lexicon import Chooser
    from wsd_spark.methods.pcnma.stage import induce
    from wsd_spark.text.stop_words import load_stop_words

    settings, sampling, annotating = (
        given.get(PcnmaSettings),
        given.get(InductionSettings),
        given.get(AnnotateSettings),
    )
    name, seed = given.get(SetChoice).set, given.get(SeedChoice).seed

    def find_senses(job: "Job") -> "Result":
        if name != DEFAULT_SET or f"counts/{name}" in job.store.manifest.results:
            stop_words = CountSet.open(job.store, name).stop_words
        else:
            stop_words = load_stop_words(TextSettings().stop_words)
        return induce(job, Chooser(targets, settings, stop_words), sampling, annotating, seed=seed)

    return find_senses


def discriminator(
    given: Given, tasks: Sequence["WordTask"], store: str | None, tally: Counter[str]
) -> Callable[..., "WordClusters"]:
    """One model for all the words: the store's, or else one from all their training text."""
    from wsd_spark.annotation.parser import require_model
    from wsd_spark.engine.starting import engine_for
    from wsd_spark.methods.pcnma.instances import name_targets
    from wsd_spark.methods.pcnma.instances_stage import assign_instances, learn, parse_instances

    settings, sampling, seed = (
        given.get(PcnmaSettings),
        given.get(InductionSettings),
        given.get(SeedChoice).seed,
    )
    describer = make_discriminator(
        given, given.get(DiscriminationSettings), None, opener=given.opener(), tally=tally
    )
    if not any(instance.head for task in tasks for instance in task.instances):
        raise InputError("PCNMA needs a target in the texts: mark it, or name it with --instance-word")
    model, parser = _stored_model(given, store) if store else (None, DEFAULT_MODEL)
    require_model(parser := given.get(AnnotateSettings).parser_model or parser)

    learnt, only_assigned = _sort_instances(tasks, learn=model is None)
    with engine_for(given.get(SparkSettings), needs_spark=False)(None, None) as engine:
        training, others = (
            parse_instances(engine, instances, parser) for instances in (learnt, only_assigned)
        )
    terms = name_targets(training + others)
    if model is None:
        model = learn(training, terms, settings, sampling, describer.stop_words, seed=seed)
    else:
        tally["training instances not used, since the store has the senses"] += sum(
            len(t.training) for t in tasks
        )
    wanted = {instance for task in tasks for instance in task.instances}
    senses = assign_instances(
        model, [part for part in training + others if not wanted.isdisjoint(part[0])], terms
    )
    known, words = set(model.names), {instance.word for instance in senses.keys() & wanted}
    tally["words that the model lacks, whose instances form one cluster"] += sum(
        terms[w] not in known for w in words
    )
    return partial(_describe, describer, {instance: senses[instance] for instance in wanted & senses.keys()})


def _stored_model(given: Given, url: str) -> tuple["PcnmaModel", str]:
    from wsd_spark.methods.pcnma.stored import read_model
    from wsd_spark.store.store import Snapshot

    store = Snapshot.open(url, given.opener())
    senses = store.manifest.results.get("senses")
    if senses is None or senses.recipe.settings.get("model") != "pcnma":
        raise InputError(f"{url} has no senses by PCNMA; `wsd-spark induce STORE --preset pcnma` finds them")
    return read_model(store.folder, senses), senses.recipe.settings["annotation"]["parser_model"]


def _sort_instances(tasks: Sequence["WordTask"], *, learn: bool) -> tuple[list["Instance"], list["Instance"]]:
    """Those to learn from, and those only to assign. A word without training learns from its instances."""
    from wsd_spark.methods.senseclusters.discriminator import by_content

    own = {instance for task in tasks for instance in task.instances}
    learnt = {instance for task in tasks for instance in task.training or task.instances} if learn else set()
    return sorted(learnt, key=by_content), sorted(own - learnt, key=by_content)


def _describe(
    describer: "Discriminator",
    senses: Mapping["Instance", int],
    instances: Sequence["Instance"],
    _: object = (),
) -> "WordClusters":
    import numpy as np

    from wsd_spark.clustering.result import UNCLUSTERED, Clustering, number_by_size
    from wsd_spark.methods.senseclusters.discriminator import by_content

    ordered = sorted(instances, key=by_content)
    labels = np.array([senses.get(instance, UNCLUSTERED) for instance in ordered])
    return describer.describe(ordered, Clustering(number_by_size(labels)))
