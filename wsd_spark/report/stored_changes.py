"""What the report takes from a store's dates: the periods to chart, and the words that changed."""

from collections.abc import Collection

import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.report.change import ChartedTime
from wsd_spark.settings.changes import ChangeSettings, TrendSettings
from wsd_spark.settings.targets import MAX_TARGETS
from wsd_spark.store.store import Snapshot
from wsd_spark.trends.findings import Changes, ShiftedWord, UnfitWord
from wsd_spark.trends.shares import words_by_period
from wsd_spark.trends.stored import documents_by_day, tallied_parts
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
    timeline = Timeline.of(documents_by_day(part.read_days() for part in parts))
    if len(timeline.documents) < 2:
        return None
    unit, chosen = timeline.chart_unit, store.result("trends").settings(TrendSettings).period
    if chosen in ("year", "decade") and len(periods_between(timeline.first, timeline.last, chosen)) > 1:
        unit = chosen
    volumes = words_by_period(pa.concat_tables(part.read_volumes() for part in parts), unit, by_source=False)
    return ChartedTime(
        unit, timeline.precision, periods_between(timeline.first, timeline.last, unit), volumes
    )


def all_changes(store: Snapshot) -> Changes | None:
    """Between the default periods, without evidence. It reads their tallies, so it is work for a task."""
    try:
        return find_changes(store, ChangeSettings(limit=MAX_TARGETS, examples=0))
    except InputError:  # there are no two periods to compare
        return None


def changed_words(changes: Changes | None) -> dict[str, ShiftedWord | UnfitWord]:
    """Of a word that is in both lists, the shift is told."""
    listed: list[ShiftedWord | UnfitWord] = [*changes.unfit, *changes.shifted] if changes else []
    return {found.word: found for found in listed}


def explained(
    store: Snapshot, changes: Changes | None, words: Collection[str]
) -> dict[str, ShiftedWord | UnfitWord]:
    """Those of ``words`` that changed, with the evidence."""
    own = [found for word, found in changed_words(changes).items() if word in words]
    own = with_evidence(Comparison.of(store, ChangeSettings()), own, _EXAMPLES) if own else []
    return {found.word: found for found in own}
