"""What the report takes from a store's dates: the periods to chart, and the words that changed."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.engine.engine import Engine
from wsd_spark.errors import InputError
from wsd_spark.report.change import ChartedTime
from wsd_spark.settings.changes import ChangeSettings, TrendSettings
from wsd_spark.settings.targets import MAX_TARGETS
from wsd_spark.store.store import Snapshot
from wsd_spark.trends.findings import ChangeEvidence, Changes, ShiftedWord, UnfitWord
from wsd_spark.trends.shares import words_by_period
from wsd_spark.trends.stored import TalliedPart, documents_by_day, tallied_parts
from wsd_spark.trends.stored_changes import find_changes
from wsd_spark.trends.stored_evidence import with_evidence
from wsd_spark.trends.stored_sides import Comparison
from wsd_spark.trends.timeline import Timeline, periods_between

_EXAMPLES = 3


def charted_time(store: Snapshot) -> ChartedTime | None:
    """None unless tagged documents have different dates. Years or decades that the user chose are kept."""
    if "trends" not in store.manifest.results:
        return None
    parts = tallied_parts(store)
    timeline = Timeline.of(documents_by_day(store.folder.at_once(TalliedPart.read_days, parts)))
    if len(timeline.documents) < 2:
        return None
    unit, chosen = timeline.chart_unit, store.result("trends").settings(TrendSettings).period
    if chosen in ("year", "decade") and len(periods_between(timeline.first, timeline.last, chosen)) > 1:
        unit = chosen
    volumes = words_by_period(
        pa.concat_tables(store.folder.at_once(TalliedPart.read_volumes, parts)), unit, by_source=False
    )
    return ChartedTime(
        unit, timeline.precision, periods_between(timeline.first, timeline.last, unit), volumes
    )


def all_changes(engine: Engine, store: Snapshot) -> Changes | None:
    """Between the default periods, without evidence."""
    try:
        return find_changes(store, ChangeSettings(limit=MAX_TARGETS, examples=0), engine)
    except InputError:  # there are no two periods to compare
        return None


def changed_words(changes: Changes | None) -> dict[str, ShiftedWord | UnfitWord]:
    """Of a word that is in both lists, the shift is told."""
    listed: list[ShiftedWord | UnfitWord] = [*changes.unfit, *changes.shifted] if changes else []
    return {found.word: found for found in listed}


def explain(
    store: Snapshot, words: pa.Array, changed: list[ShiftedWord | UnfitWord]
) -> Iterator[tuple[str, pa.Table]]:
    """The evidence for each change, as JSON, beside the word's number among ``words``."""
    explained = with_evidence(Comparison.of(store, ChangeSettings()), changed, _EXAMPLES)
    numbers = pc.index_in(pa.array([found.word for found in explained]), words)
    evidence = [found.model_dump_json(include=set(ChangeEvidence.model_fields)) for found in explained]
    yield "evidence", pa.table({"word": numbers, "evidence": evidence})
