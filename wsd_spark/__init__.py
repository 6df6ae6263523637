"""Count word pairs, induce word senses from raw text and tag every occurrence, on Spark.

The public interface is the command line and the names in ``__all__``. Every submodule is internal.
"""

from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a `wsd-spark` command, such as ``["count", "news/", "--out", "news.store"]``.

    Returns its exit status. An active Spark session is used, and left running.
    """
    from wsd_spark.cli.main import run_command  # not at the top: every task imports this package

    return run_command(arguments)
