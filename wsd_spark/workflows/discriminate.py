"""Discriminate: clusters the instances of each word in some files, many words to a task."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

from wsd_spark.counts.stored import read_text_settings, tokenizer_for
from wsd_spark.engine.starting import engine_for
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.instances import read_instances
from wsd_spark.instances.keys import make_key, write_key
from wsd_spark.instances.tasks import WordTask, word_tasks
from wsd_spark.methods import LABELLING, choose_method
from wsd_spark.methods.senseclusters.discriminator import Discriminator, WordClusters
from wsd_spark.methods.senseclusters.listing import cluster_lines, newick, summary_lines
from wsd_spark.methods.senseclusters.stored import StoreCounts
from wsd_spark.presets import with_preset
from wsd_spark.senses.stage import Clusterer, Discrimination
from wsd_spark.settings.counting import TextSettings, TokenSettings
from wsd_spark.settings.discrimination import DiscriminationSettings, SplitSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.instances import InstanceSettings
from wsd_spark.settings.running import SeedChoice, SetChoice, SparkSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.workflows.cluster_report import cluster_reporter
from wsd_spark.workflows.summary import say

_TASK_CONTEXTS = 5000
_WORDS_SHOWN = 10
_SAMPLED = 100  # instances of each word, which show what language they are in


def discriminate(
    instances: Sequence[str],
    key: str,
    given: Given,
    *,
    train: Sequence[str],
    store: str | None,
    report: bool,
    gold: Sequence[str],
) -> None:
    """Write the clusters of the files ``instances`` to ``key`` and the files beside it."""
    given, tally, opener = with_preset(given), Counter[str](), given.opener()
    start = engine_for(given.get(SparkSettings), needs_spark=False)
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
    method = choose_method(given, also_read=LABELLING)
    opened = Snapshot.open(store, opener) if store else None
    counts = StoreCounts(opened, given.get(SetChoice).set) if opened and method.reads_counts else None
    labelling = given.get(DiscriminationSettings).model_copy(update={"glosses": False})
    describer = make_discriminator(given, labelling, counts, tally)
    sample = describer.tokenizer.tokenize([each.text for task in tasks for each in task.instances[:_SAMPLED]])
    say(*(f"note: {warning}" for warning in describer.tokenizer.warnings(sample.words, sample.word_counts())))
    with start(None, None) as engine:
        work = Discrimination(tasks, given, opened, describer.tokenizer, describer.stop_words, engine, tally)
        cluster = partial(_cluster_words, method.clusterer(work), describer)
        batches = engine.share_out(
            tasks, [len(task.instances) + len(task.training) for task in tasks], _TASK_CONTEXTS
        )
        results = list(chain.from_iterable(engine.map("discriminate", cluster, batches)))
    _print_summary(results, _write(results, key, opener) + write_report(results, tally), tally)


def make_discriminator(
    given: Given,
    settings: DiscriminationSettings,
    counts: StoreCounts | None,
    tally: Counter[str],
) -> Discriminator:
    """With a store's ``counts``, text is read with their tokens and stop words."""
    kept = dict(counts.chosen.tokens.result.settings(TokenSettings)) if counts else {}
    text, stop_words = read_text_settings(given, TextSettings, kept)
    tokenizer, opener = tokenizer_for(text), given.opener()
    if counts:
        if given.among(kept) and tokenizer != counts.chosen.tokens.tokenizer:
            flags = " and ".join(map(given.origin, given.among(kept)))
            raise InputError(f"{flags} must be those of the store's set {counts.name!r}")
        if "stop_words" in given and stop_words != counts.chosen.stop_words:
            raise InputError(f"--stop-words must be those of the store's set {counts.name!r}")
        tokenizer, stop_words = counts.chosen.tokens.tokenizer, counts.chosen.stop_words
    seed = given.get(SeedChoice).seed
    return Discriminator.load(
        settings, tokenizer, stop_words, corpus=counts, seed=seed, opener=opener, tally=tally
    )


def _cluster_words(cluster: Clusterer, describer: Discriminator, tasks: list[WordTask]) -> list[WordClusters]:
    return [describer.describe(task.instances, cluster(task)) for task in tasks]


def _check_destination(key: str, inputs: Iterable[str], opener: Opener) -> None:
    fs, path = opener.locate(key)
    if fs.isdir(path) or opener.absolute(key) in map(opener.absolute, inputs):
        raise InputError(f"--key {key} is a folder or an input; name a new file")
    if "://" not in key and not fs.isdir(path.rpartition("/")[0] or "/"):
        raise InputError(f"cannot write {key}: its folder does not exist")


def _write(results: Sequence[WordClusters], key: str, opener: Opener) -> list[str]:
    """Writes the key and the files beside it, and returns their names."""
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


def _print_summary(results: Sequence[WordClusters], files: list[str], tally: Counter[str]) -> None:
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
    say(*lines, f"results: {', '.join(files)}")
