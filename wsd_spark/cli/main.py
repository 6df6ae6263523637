"""The `wsd-spark` command. Commands import what they need when they run, so that `--help` is quick."""

import logging
import sys
from collections.abc import Sequence

import click

from wsd_spark.cli import (
    annotate,
    changes,
    curate,
    discriminate,
    evaluate,
    operations,
    pipeline,
    report,
    results,
    update,
    words,
)
from wsd_spark.errors import WsdSparkError

COMMANDS = [
    pipeline.run,
    pipeline.ingest,
    pipeline.count,
    pipeline.embed,
    pipeline.induce,
    pipeline.tag,
    update.update,
    operations.status,
    operations.verify,
    operations.rollback,
    operations.vacuum,
    annotate.annotate,
    report.report,
    results.show,
    changes.changes,
    results.export,
    results.export_model,
    results.score,
    results.path,
    curate.curate,
    discriminate.discriminate,
    evaluate.evaluate,
    words.cluster_words,
    words.neighbours,
]


@click.group(
    commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="wsd-spark")
@click.option("--verbose", is_flag=True, help="Also report the time of every Spark job.")
def cli(verbose: bool) -> None:
    """Count word pairs, find the senses of words in raw text, and tag every occurrence."""
    logging.getLogger("wsd_spark").setLevel(logging.DEBUG if verbose else logging.INFO)


def run_command(arguments: Sequence[str] | None) -> int:
    """Run a command, given as on the command line, and return its exit status."""
    logger, handler = logging.getLogger("wsd_spark"), logging.StreamHandler(sys.stderr)
    logger.addHandler(handler)
    try:
        return cli.main(arguments, prog_name="wsd-spark", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except WsdSparkError as error:
        click.echo(f"wsd-spark: {error}", err=True)
        return error.exit_status
    except click.Abort:
        click.echo("wsd-spark: interrupted; the same command resumes", err=True)
        return 1
    except OSError as error:
        click.echo(f"wsd-spark: {error}", err=True)
        return 1
    finally:
        logger.removeHandler(handler)
