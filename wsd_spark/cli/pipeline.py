"""The commands that run stages on Spark. Each checks all its settings before the first stage starts."""

import importlib.resources
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.annotate import require_parser_to_run, require_parser_to_tag
from wsd_spark.cli.methods import METHOD_SETTINGS, hide_flags, inducer
from wsd_spark.cli.options import Given, with_settings
from wsd_spark.cli.presets import with_preset
from wsd_spark.cli.summary import print_summary
from wsd_spark.errors import InputError
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.changes import TrendSettings
from wsd_spark.settings.counting import DEFAULT_SET, CountSettings
from wsd_spark.settings.discrimination import DiscriminationSettings, InduceMethodSettings, PresetChoice
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.induction import ADJACENT_SET, InductionSettings, TaggingSettings
from wsd_spark.settings.ingesting import IngestSettings
from wsd_spark.settings.running import SeedChoice, SetChoice, SparkSettings
from wsd_spark.settings.targets import TargetSettings

if TYPE_CHECKING:
    from wsd_spark.text.stop_words import StopWords

_inputs = click.argument("inputs", nargs=-1, metavar="[INPUT]...")
_out = click.option("--out", required=True, metavar="STORE", help="Folder or URL of the store.")


@hide_flags(DiscriminationSettings, *METHOD_SETTINGS)
@click.command()
@_inputs
@_out
@click.option("--sample", is_flag=True, help="Read the bundled sample of model-written newswire.")
@with_settings(
    TargetSettings,
    AnnotateSettings,
    IngestSettings,
    CountSettings,
    EmbedSettings,
    InductionSettings,
    PresetChoice,
    InduceMethodSettings,
    *METHOD_SETTINGS,
    TaggingSettings,
    TrendSettings,
    SeedChoice,
    SparkSettings,
)
def run(inputs: tuple[str, ...], out: str, sample: bool, given: Given) -> None:
    """Run all stages: ingest, count, embed, induce, tag and report."""
    from wsd_spark.corpus import stage as ingest
    from wsd_spark.counts import stage as count
    from wsd_spark.engine import job
    from wsd_spark.report import stage as report
    from wsd_spark.tagging import stage as tag
    from wsd_spark.trends import stage as trends
    from wsd_spark.vectors import stage as embed

    if sample:
        inputs += (str(importlib.resources.files("wsd_spark") / "sample"),)
    reading, embedding = given.get(IngestSettings), given.get(EmbedSettings)
    counting, stop_words = counting_settings(given)
    targets = target_settings(given)
    find_senses = inducer(given, targets)
    tagging, trending, seed = given.get(TaggingSettings), given.get(TrendSettings), given.get(SeedChoice).seed
    if tagging.tagger == "encoder" and with_preset(given).get(PresetChoice).method != "encoder":
        raise InputError("--tagger encoder needs --preset encoder")
    with job.open_job(out, given.get(SparkSettings), command="run", create=True) as running:
        require_parser_to_run(running.store, inputs, reading, targets, given)
        ingest.ingest(running, inputs, reading)
        count.count(running, DEFAULT_SET, counting, stop_words)
        embed.embed(running, DEFAULT_SET, embedding, seed=seed)
        find_senses(running)
        for text in running.store.texts:
            tag.tag(running, text, tagging)
        trends.trends(running, trending)
        report.report(running)
    print_summary(running)


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@_out
@with_settings(IngestSettings, SparkSettings)
def ingest(inputs: tuple[str, ...], out: str, given: Given) -> None:
    """Read files, folders, globs or URLs into a store, as its corpus."""
    from wsd_spark.corpus import stage as ingest
    from wsd_spark.engine import job

    with job.open_job(out, given.get(SparkSettings), command="ingest", create=True) as running:
        ingest.ingest(running, inputs, given.get(IngestSettings))
    print_summary(running)


@click.command()
@_inputs
@_out
@with_settings(SetChoice, CountSettings, IngestSettings, SparkSettings)
def count(inputs: tuple[str, ...], out: str, given: Given) -> None:
    """Count words and pairs, and score the pairs. Without INPUT, add a set to the store's corpus."""
    from wsd_spark.corpus import stage as ingest
    from wsd_spark.counts import stage as count
    from wsd_spark.engine import job

    name, reading = _own_set(given), given.get(IngestSettings)
    counting, stop_words = counting_settings(given)
    with job.open_job(out, given.get(SparkSettings), command="count", create=bool(inputs)) as running:
        if inputs:
            ingest.ingest(running, inputs, reading)
        elif any(setting in given for setting in IngestSettings.model_fields):
            click.echo("note: without INPUT, the settings for reading files have no effect", err=True)
        count.count(running, name, counting, stop_words)
    print_summary(running)


@click.command()
@click.argument("store")
@with_settings(SetChoice, EmbedSettings, SeedChoice, SparkSettings)
def embed(store: str, given: Given) -> None:
    """Reduce a count set's word matrix to a vector for each word."""
    from wsd_spark.engine import job
    from wsd_spark.vectors import frames_stage as frames
    from wsd_spark.vectors import stage as embed

    name, settings = _own_set(given), given.get(EmbedSettings)
    with job.open_job(store, given.get(SparkSettings), command="embed") as running:
        embed.embed(running, name, settings, seed=given.get(SeedChoice).seed)
        if name == DEFAULT_SET and settings.weighting == "ppmi":  # then `discriminate --store` needs no more
            frames.embed_frames(running, name)
    print_summary(running)


@hide_flags(DiscriminationSettings, *METHOD_SETTINGS)
@click.command()
@click.argument("store")
@with_settings(
    TargetSettings,
    AnnotateSettings,
    InductionSettings,
    PresetChoice,
    InduceMethodSettings,
    *METHOD_SETTINGS,
    SetChoice,
    SeedChoice,
    SparkSettings,
)
def induce(store: str, given: Given) -> None:
    """Find the senses of the targets."""
    from wsd_spark.engine import job

    _own_set(given)
    find_senses = inducer(given, target_settings(given))
    with job.open_job(store, given.get(SparkSettings), command="induce") as running:
        find_senses(running)
    print_summary(running)


@click.command()
@click.argument("store")
@_inputs
@with_settings(TaggingSettings, TrendSettings, IngestSettings, SparkSettings)
def tag(store: str, inputs: tuple[str, ...], given: Given) -> None:
    """Give every occurrence of every target a sense, in the corpus or in the new text INPUT.

    New text joins the tables documents, tags and concordance. It changes no count and no sense.
    """
    from wsd_spark.corpus import stage as ingest
    from wsd_spark.engine import job
    from wsd_spark.tagging import stage as tag
    from wsd_spark.trends import stage as trends

    settings, trending, reading = (
        given.get(TaggingSettings),
        given.get(TrendSettings),
        given.get(IngestSettings),
    )
    if "keep_duplicates" not in given:  # nothing is counted here, so a resent story does no harm
        reading = reading.model_copy(update={"keep_duplicates": True})
    with job.open_job(store, given.get(SparkSettings), command="tag") as running:
        running.store.result("senses")
        require_parser_to_tag(running.store, inputs, reading)
        for text in (
            ingest.ingest_new_text(running, inputs, reading) if inputs else running.store.texts or ["corpus"]
        ):
            tag.tag(running, text, settings)
        trends.trends(running, trending)
    print_summary(running)


def _own_set(given: Given) -> str:
    name = given.get(SetChoice).set
    if name == ADJACENT_SET:
        raise InputError(
            f"the set {name!r} is made by the default method, for its own use; choose another name"
        )
    return name


def counting_settings(given: Given) -> tuple[CountSettings, "StopWords"]:
    """With the content of the files that they name, so that a rerun notices when it changes."""
    from wsd_spark.counts.nsp_patterns import with_patterns_read
    from wsd_spark.text.stop_words import load_stop_words

    settings, opener = given.get(CountSettings), given.opener()
    return with_patterns_read(settings, opener=opener), load_stop_words(settings.stop_words, opener=opener)


def target_settings(given: Given) -> TargetSettings:
    """With a file's words in place of its name, so that a rerun notices when they change."""
    from wsd_spark.senses.target_list import read_targets
    from wsd_spark.senses.targets import has_lemmas

    settings = given.one_of("targets", "targets_file", "top").get(TargetSettings)
    if settings.inflections and not has_lemmas(settings.inflections):
        raise InputError(f"--inflections: there are no lemmas for the language {settings.inflections!r}")
    if settings.targets_file is None:
        return settings
    listed = read_targets(settings.targets_file, given.opener())
    return settings.model_copy(update={"targets": tuple(listed), "targets_file": None})
