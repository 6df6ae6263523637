"""The commands that run stages on Spark."""

import click

from wsd_spark.cli.options import Given, with_settings
from wsd_spark.cli.summary import print_summary
from wsd_spark.settings.counting import CountSettings
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.ingesting import IngestSettings
from wsd_spark.settings.running import SeedChoice, SetChoice, SparkSettings

_out = click.option("--out", required=True, metavar="STORE", help="Folder or URL of the store.")


@click.command()
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@_out
@with_settings(SetChoice, CountSettings, IngestSettings, SparkSettings)
def count(inputs: tuple[str, ...], out: str, given: Given) -> None:
    """Count words and pairs, and score the pairs. Without INPUT, add a set to the store's corpus."""
    from wsd_spark.stages import count, ingest, job
    from wsd_spark.text.stop_words import load_stop_words

    name, counting, reading = given.get(SetChoice).set, given.get(CountSettings), given.get(IngestSettings)
    with job.job_on(out, given.get(SparkSettings), create=bool(inputs)) as running:
        stop_words = load_stop_words(counting.stop_words, opener=running.store.folder.opener)
        if inputs:
            ingest.ingest(running, inputs, reading)
        count.count(running, name, counting, stop_words)
    print_summary(running)


@click.command()
@click.argument("store")
@with_settings(SetChoice, EmbedSettings, SeedChoice, SparkSettings)
def embed(store: str, given: Given) -> None:
    """Reduce a count set's word matrix to a vector for each word."""
    from wsd_spark.stages import embed, job

    with job.job_on(store, given.get(SparkSettings)) as running:
        embed.embed(
            running, given.get(SetChoice).set, given.get(EmbedSettings), seed=given.get(SeedChoice).seed
        )
    print_summary(running)
