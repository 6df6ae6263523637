"""The command that clusters given instances."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.methods import METHOD_SETTINGS, other_method
from wsd_spark.cli.options import Given, with_settings
from wsd_spark.cli.presets import make_discriminator, names_a_method, with_preset
from wsd_spark.cli.report import cluster_reporter, report_options
from wsd_spark.errors import InputError
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.counting import TextSettings
from wsd_spark.settings.discrimination import (
    DiscriminationSettings,
    PresetChoice,
    SplitSettings,
)
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.instances import InstanceSettings
from wsd_spark.settings.running import SeedChoice, SetChoice, SparkSettings, is_submitted

if TYPE_CHECKING:
    from wsd_spark.files import Opener
    from wsd_spark.methods.senseclusters.discriminator import WordClusters
    from wsd_spark.methods.senseclusters.tasks import WordTask

logger = logging.getLogger(__name__)

_WORDS_SHOWN = 10


class _TrainTakesSeveral(click.Command):
    """Lets ``--train`` take every name up to the next flag, so that it can be given a shell pattern."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for argument in args:
            if spelled[-2:-1] == ["--train"] and not argument.startswith("-"):
                spelled.append("--train")
            spelled.append(argument)
        return super().parse_args(ctx, spelled)


@click.command(cls=_TrainTakesSeveral)
@click.argument("instances", nargs=-1, required=True)
@click.option("--key", required=True, metavar="OUT.key", help="Where to write each instance's cluster.")
@click.option("--train", multiple=True, metavar="FILE...", help="Instances or plain text to learn from.")
@click.option("--store", metavar="STORE", help="A store to learn from.")
@report_options
@with_settings(
    PresetChoice,
    DiscriminationSettings,
    SplitSettings,
    InductionSettings,
    *METHOD_SETTINGS,
    AnnotateSettings,
    TextSettings,
    InstanceSettings,
    SetChoice,
    SeedChoice,
    SparkSettings,
)
def discriminate(
    instances: tuple[str, ...],
    key: str,
    train: tuple[str, ...],
    store: str | None,
    report: bool,
    gold: tuple[str, ...],
    given: Given,
) -> None:
    """Cluster the given instances of words, or texts without a target.

    Beside OUT.key go OUT.clusters.txt, with each cluster's labels and instances, and OUT.newick if there is
    a dendrogram. The method is that of `run`, unless a preset or any setting of one is given.
    """
    from wsd_spark.instances import read_instances
    from wsd_spark.methods.senseclusters.tasks import word_tasks

    given, tally = with_preset(given), Counter[str]()
    spark = given.get(SparkSettings)
    opener = given.opener()
    _check_destination(key, [*instances, *train], opener)
    read = partial(read_instances, settings=given.get(InstanceSettings), tally=tally, opener=opener)
    tasks = word_tasks(
        read(instances),
        read(train, training=True) if train else [],
        train_share=given.get(SplitSettings).train_share,
        seed=given.get(SeedChoice).seed,
        tally=tally,
    )
    write_report = cluster_reporter(given, instances, key, store, report=report, gold=gold)
    if other := other_method(given):
        method = other.discriminator(given, tasks, store, tally)
    else:
        method = _choose_method(given, tasks, store, opener, tally)
    if spark.master or is_submitted():
        from wsd_spark.workflows import discriminate as stage

        results = stage.discriminate(method, tasks, spark)
    else:
        results = []
        for number, task in enumerate(tasks, start=1):
            results.append(method(*task))
            if number % 50 == 0:
                logger.info("%d of %d words", number, len(tasks))
    _print_summary(results, _write(results, key, opener) + write_report(results, tally), tally)


def _check_destination(key: str, inputs: Iterable[str], opener: "Opener") -> None:
    fs, path = opener.locate(key)
    if fs.isdir(path) or opener.absolute(key) in map(opener.absolute, inputs):
        raise InputError(f"--key {key} is a folder or an input; name a new file")
    if "://" not in key and not fs.isdir(path.rpartition("/")[0] or "/"):
        raise InputError(f"cannot write {key}: its folder does not exist")


def _choose_method(
    given: Given, tasks: Sequence["WordTask"], store: str | None, opener: "Opener", tally: Counter[str]
) -> Callable[..., "WordClusters"]:
    from wsd_spark.clustering import check_size
    from wsd_spark.methods.default.instances import form_to_harvest
    from wsd_spark.methods.default.stored import harvest
    from wsd_spark.methods.default.training import train_space
    from wsd_spark.methods.senseclusters.discriminator import DefaultDiscriminator
    from wsd_spark.methods.senseclusters.stored import StoreCounts
    from wsd_spark.senses.stored_space import StoredSpace
    from wsd_spark.store.store import Snapshot

    counts = StoreCounts(Snapshot.open(store, opener), given.get(SetChoice).set) if store else None
    discriminator = make_discriminator(
        given, given.get(DiscriminationSettings), counts, opener=opener, tally=tally
    )
    if names_a_method(given):
        if "preset" not in given:
            logger.info("method: SenseClusters' defaults with the given settings, not the default method")
        largest = max((task.instances for task in tasks), key=len)
        check_size(len(largest), discriminator.method.settings, what=f"instances of {largest[0].word}")
        return discriminator.discriminate
    settings, seed = given.get(InductionSettings), discriminator.method.seed
    if counts:
        tally["training instances not used, since the default method learns from the store"] += sum(
            len(task.training) for task in tasks
        )
        stored = StoredSpace.open(counts.store, counts.name)
        forms = [form_to_harvest(task.instances, discriminator.tokenizer) for task in tasks]
        harvested = harvest(counts.chosen.tokens, stored, forms, size=settings.sample_size, seed=seed)
        return DefaultDiscriminator(stored.load, settings, discriminator, harvested).discriminate
    texts = [instance.text for task in tasks for part in task for instance in part]
    space = train_space(texts, discriminator.tokenizer, discriminator.stop_words, seed=seed)
    return DefaultDiscriminator(space, settings, discriminator, {}).discriminate


def _write(results: Sequence["WordClusters"], key: str, opener: "Opener") -> list[str]:
    """Writes the key and the files beside it, and returns their names."""
    from wsd_spark.instances.keys import make_key, write_key
    from wsd_spark.methods.senseclusters.listing import cluster_lines, newick

    write_key(make_key(row for result in results for row in result.key_rows()), key, opener=opener)
    if key.startswith("/dev/"):
        return [key]
    beside = {
        ".clusters.txt": [line for result in results for line in cluster_lines(result)],
        ".newick": [
            newick(result, result.clustering.dendrogram) for result in results if result.clustering.dendrogram
        ],
    }
    fs, path = opener.locate(key.removesuffix(".key"))
    for suffix, lines in beside.items():
        if lines:
            fs.pipe_file(path + suffix, "".join(f"{line}\n" for line in lines).encode())
        elif fs.exists(path + suffix):
            fs.rm(path + suffix)  # an earlier run's tree would not match this key
    return [key, *(key.removesuffix(".key") + suffix for suffix, lines in beside.items() if lines)]


def _print_summary(results: Sequence["WordClusters"], files: list[str], tally: Counter[str]) -> None:
    from wsd_spark.methods.senseclusters.listing import summary_lines

    lines = [line for result in results[:_WORDS_SHOWN] for line in summary_lines(result)]
    total, unclustered = sum(len(r.instances) for r in results), sum(r.n_unclustered for r in results)
    if len(results) > 1:
        lines.append(f"in all: {len(results):,} words, {total:,} instances, {unclustered:,} unclustered")
    lines += [f"note: {count:,} {what}" for what, count in tally.items() if count]
    if unclustered > total / 2:
        lines.append(
            "note: most instances have no usable feature or fell into tiny clusters; "
            "add training text with --train or --store, or try --preset topics"
        )
    click.echo("\n".join([*lines, f"results: {', '.join(files)}"]), err=True)
