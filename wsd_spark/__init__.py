"""Count word pairs, induce word senses from raw text and tag every occurrence, on Spark.

    store = wsd_spark.run(articles, "news.store", top=5000)  # a Spark DataFrame, or paths
    store.dataframe("tags")

    store = wsd_spark.Store("news.store")  # from here on without Spark
    store.senses("bank")
    store.tag("The bank cut its rates.")

The public interface is the command line and the names in ``__all__``. Every submodule is internal.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_spark.errors import InputError, StoreBusyError, WsdSparkError
from wsd_spark.temporary import give_numba_a_cache

__all__ = [
    "SAMPLE",
    "InputError",
    "LessonReport",
    "Sense",
    "Senses",
    "Store",
    "StoreBusyError",
    "WsdSparkError",
    "main",
    "run",
    "tag",
    "update",
]

SAMPLE = Path(__file__).parent / "sample"
"""A folder with six months of model-written newswire, to try things on."""

give_numba_a_cache()

# Every task and every command imports this package, so the rest is loaded on first use.
if TYPE_CHECKING:
    from wsd_spark.api.lesson import LessonReport
    from wsd_spark.api.pipeline import run, tag, update
    from wsd_spark.api.senses import Sense, Senses
    from wsd_spark.api.store import Store
else:
    _MODULES = {
        "run": "pipeline",
        "tag": "pipeline",
        "update": "pipeline",
        "LessonReport": "lesson",
        "Sense": "senses",
        "Senses": "senses",
        "Store": "store",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"wsd_spark.api.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a `wsd-spark` command, such as ``["count", "news/", "--out", "news.store"]``.

    Returns its exit status. An active Spark session is used, and left running.
    """
    from wsd_spark.cli.main import run_command

    return run_command(arguments)
