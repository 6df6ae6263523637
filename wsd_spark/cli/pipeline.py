"""The commands that run stages. The work is that of `wsd_spark.workflows`."""

import click

from wsd_spark import SAMPLE
from wsd_spark.cli.options import command
from wsd_spark.methods import METHOD_SETTINGS
from wsd_spark.settings.discrimination import InduceMethodSettings
from wsd_spark.settings.given import Given
from wsd_spark.workflows import pipeline
from wsd_spark.workflows.commands import KEPT_SETTINGS

_store = click.argument("store")
_inputs = click.argument("inputs", nargs=-1, metavar="[INPUT]...")
_out = click.option("--out", required=True, metavar="STORE", help="Folder or URL of the store.")
_OTHER_METHODS = (InduceMethodSettings, *METHOD_SETTINGS)
_SEE_DISCRIMINATE = "`wsd-spark discriminate --help` lists the flags of the other methods."


@command("run", hidden=_OTHER_METHODS, but={"global_training"}, epilog=_SEE_DISCRIMINATE)
@_inputs
@_out
@click.option("--sample", is_flag=True, help="Read the bundled sample of model-written newswire.")
def run(inputs: tuple[str, ...], out: str, sample: bool, given: Given) -> None:
    """Run all stages: ingest, count, embed, induce, tag and report."""
    pipeline.run((*inputs, str(SAMPLE)) if sample else inputs, out, given)


@command("ingest")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--out", metavar="STORE", help="Folder or URL of the store; required, except for a dry run.")
@click.option("--dry-run", is_flag=True, help="Show how each kind of file would be read, and store nothing.")
def ingest(inputs: tuple[str, ...], out: str | None, dry_run: bool, given: Given) -> None:
    """Read files, folders, archives, globs or URLs into a store, as its corpus."""
    if dry_run:
        from wsd_spark.workflows.preview import describe_input

        for line in describe_input(inputs, given):
            click.echo(line)
    elif out is None:
        raise click.UsageError("Missing option '--out'.")
    else:
        pipeline.ingest(inputs, out, given)


@command("count")
@_inputs
@_out
def count(inputs: tuple[str, ...], out: str, given: Given) -> None:
    """Count words and pairs, and score the pairs. Without INPUT, add a set to the store's corpus."""
    pipeline.count(inputs, out, given)


@command("embed")
@_store
def embed(store: str, given: Given) -> None:
    """Reduce a count set's word matrix to a vector for each word."""
    pipeline.embed(store, given)


@command("annotate")
@_store
def annotate(store: str, given: Given) -> None:
    """Keep a lemma, a part of speech and a head for every token.

    They come from CoNLL-U input, or from spaCy, which takes a minute or two of a core for a million words.
    """
    pipeline.annotate(store, given)


@command("induce", hidden=_OTHER_METHODS, but={"global_training"}, epilog=_SEE_DISCRIMINATE)
@_store
def induce(store: str, given: Given) -> None:
    """Find the senses of the targets."""
    pipeline.induce(store, given)


@command("tag")
@_store
@_inputs
def tag(store: str, inputs: tuple[str, ...], given: Given) -> None:
    """Give every occurrence of every target a sense, in the corpus or in the new text INPUT.

    New text joins the tables documents, tags and concordance. It changes no count and no sense.
    """
    pipeline.tag(inputs, store, given)


@command("report")
@_store
def report(store: str, given: Given) -> None:
    """Write STORE/report.html, to explore in a browser. Spark runs only if --master is given."""
    pipeline.report(store, given)


@command("update", hidden=KEPT_SETTINGS, but={"skip_bad_files"})
@_store
@_inputs
@click.option("--dry-run", is_flag=True, help="Print the plan, and change nothing.")
def update(store: str, inputs: tuple[str, ...], dry_run: bool, given: Given) -> None:
    """Take in the new and corrected files of the archive INPUT, count them and tag them.

    The store's own settings apply. Those of `run` may be given again, but must be the same.
    """
    from wsd_spark.workflows.update import describe_update, update

    if dry_run:
        click.echo("\n".join(describe_update(inputs, store, given)))
    else:
        update(inputs, store, given)
