"""The `wsd-spark` command. Each command is imported only when it runs, so that `--help` is quick."""

import logging
import sys
from collections import UserDict
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from wsd_spark import passwords
from wsd_spark.errors import WsdSparkError

# Each command's module, and its line in the help.
_SECTIONS = {
    "Everyday commands": {
        "run": ("pipeline", "Run all stages, from the text to the report."),
        "show": ("results", "Print a word's senses and collocations."),
        "concordance": ("concordance", "Print the uses of any word or phrase."),
        "curate": ("curate", "Name, merge, split, hide or teach senses."),
        "export": ("results", "Write a table to one file."),
        "changes": ("changes", "Rank the words whose senses shifted."),
        "neighbours": ("words", "Print the words most like a word."),
        "update": ("pipeline", "Take in an archive's new and corrected files."),
        "report": ("pipeline", "Write STORE/report.html, to explore in a browser."),
    },
    "The stages of run, one at a time": {
        "ingest": ("pipeline", "Read files, folders, globs or URLs into a store."),
        "count": ("pipeline", "Count words and pairs, and score the pairs."),
        "embed": ("pipeline", "Reduce a count set to a vector for each word."),
        "annotate": ("pipeline", "Keep lemmas, parts of speech and heads."),
        "induce": ("pipeline", "Find the senses of the targets."),
        "tag": ("pipeline", "Give every occurrence of every target a sense."),
    },
    "Looking after a store": {
        "status": ("operations", "Print a store's versions, inputs and runs."),
        "path": ("results", "Print the folder of a table."),
        "export-model": ("results", "Write the senses without their corpus."),
        "verify": ("operations", "Check that no file is missing or damaged."),
        "rollback": ("operations", "Return to the version before."),
        "vacuum": ("operations", "Remove old versions and unused files."),
    },
    "Experiments": {
        "discriminate": ("discriminate", "Cluster given instances or texts."),
        "evaluate": ("evaluate", "Score a key against gold senses."),
        "cluster-words": ("words", "Cluster given words, or the most frequent."),
        "score": ("results", "Score a count file of the Ngram Statistics Package."),
    },
}
_COMMANDS = {name: entry for section in _SECTIONS.values() for name, entry in section.items()}


class _ImportedOnUse(UserDict[str, Any]):
    def __getitem__(self, name: str) -> click.Command:
        module, _ = self.data[name]
        return getattr(import_module(f"wsd_spark.cli.{module}"), name.replace("-", "_"))


class _Root(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(13), summary) for name, (_, summary) in commands.items()])


@click.group(
    cls=_Root,
    commands=_ImportedOnUse(_COMMANDS),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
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
    arguments = [passwords.set_aside(word) for word in (sys.argv[1:] if arguments is None else arguments)]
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
