"""The commands that run on Spark, as functions, with keyword arguments for flags."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from wsd_spark.api.store import Store, StrPath
from wsd_spark.corpus.stored_frames import save_pandas
from wsd_spark.errors import InputError
from wsd_spark.settings.given import Given
from wsd_spark.settings.reading import IngestSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.workflows import pipeline
from wsd_spark.workflows.commands import COMMANDS

if TYPE_CHECKING:
    from wsd_spark.corpus.dataframe_stage import DataFrame

Text: TypeAlias = "DataFrame | pd.DataFrame | pd.Series | StrPath | Iterable[StrPath]"


def run(text: Text, store: StrPath, **settings: Any) -> Store:
    """Count, embed, find senses and tag, as `wsd-spark run` does, and open the store.

    ``text`` is a DataFrame of Spark or pandas with a document a row, or paths as on the command line. The job
    runs on a Spark DataFrame's session, or else on the active one, or else on one of its own.

    ``settings`` are the command's flags, such as ``top=5000``, ``targets=["bank"]``, ``text_field="body"``,
    ``preset="pcnma"`` and ``config="news.toml"``.
    """
    return _call(pipeline.run, text, store, settings)


def update(text: Text, store: StrPath, **settings: Any) -> Store:
    """Add new text to a store's corpus, as `wsd-spark update` does. The arguments are as for `run`."""
    from wsd_spark.workflows.update import update

    return _call(update, text, store, settings)


def tag(text: Text, store: StrPath, **settings: Any) -> Store:
    """Tag new text without counting it, as `wsd-spark tag` does. ``store`` may be an exported model."""
    return _call(pipeline.tag, text, store, settings)


def _call(
    workflow: Callable[[Sequence[str], str, Given], None],
    text: Text,
    store: StrPath,
    settings: Mapping[str, Any],
) -> Store:
    url, given = os.fspath(store), Given(workflow.__name__, COMMANDS).with_keywords(settings)
    version = (Snapshot.open_or_new if given.command == "run" else Snapshot.open)(url, given.opener())
    reading = given.get(IngestSettings)
    if given.command == "update":  # it reads as the store's first run did
        reading = version.result("corpus").settings(IngestSettings)
    with _inputs(text, version, reading) as inputs:
        workflow(inputs, url, given)
    return Store(url, storage_options=given.opener().storage_options)


@contextmanager
def _inputs(text: Any, store: Snapshot, reading: IngestSettings) -> Iterator[tuple[str, ...]]:
    if hasattr(type(text), "sparkSession"):
        from wsd_spark.corpus.dataframe_stage import save_input
        from wsd_spark.engine.session import lending

        with lending(text.sparkSession):
            yield save_input(text, store, reading)
        return
    if isinstance(text, pd.DataFrame | pd.Series):
        yield save_pandas(text, store, reading)
        return
    if hasattr(text, "to_numpy") or hasattr(text, "column_names"):  # iterating would give names of columns
        raise InputError("text should be paths, or a DataFrame of Spark or pandas, which to_pandas() makes")
    paths = list(text) if isinstance(text, Iterable) and not isinstance(text, str) else [text]
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(f"text should be paths, or a DataFrame of Spark or pandas, not {text!r:.80}")
    yield tuple(map(os.fspath, paths))
