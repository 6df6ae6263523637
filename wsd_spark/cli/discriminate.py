"""The command that clusters given instances."""

from typing import Any

import click

from wsd_spark.cli.options import Command, command
from wsd_spark.settings.given import Given


class _TrainTakesSeveral(Command):
    """Lets ``--train`` take every name up to the next flag, so that it can be given a shell pattern."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for argument in args:
            if spelled[-2:-1] == ["--train"] and not argument.startswith("-"):
                spelled.append("--train")
            spelled.append(argument)
        return super().parse_args(ctx, spelled)


@command("discriminate", cls=_TrainTakesSeveral)
@click.argument("instances", nargs=-1, required=True)
@click.option("--key", required=True, metavar="OUT.key", help="Where to write each instance's cluster.")
@click.option("--train", multiple=True, metavar="FILE...", help="Instances or plain text to learn from.")
@click.option("--store", metavar="STORE", help="A store to learn from.")
@click.option("--report", is_flag=True, help="Also write OUT.html, to explore in a browser.")
@click.option(
    "--gold",
    multiple=True,
    metavar="GOLD.key",
    help="For the report: gold senses, where the instance files hold none.",
)
def discriminate(instances: tuple[str, ...], key: str, given: Given, **options: Any) -> None:
    """Cluster the given instances of words, or texts without a target.

    Beside OUT.key go OUT.clusters.txt, with each cluster's labels and instances, and OUT.newick if there is
    a dendrogram. The method is chosen as for `run`.
    """
    from wsd_spark.workflows.discriminate import discriminate

    discriminate(instances, key, given, **options)
