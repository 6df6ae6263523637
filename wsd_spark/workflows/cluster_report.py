"""The report of `discriminate`."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from wsd_spark.errors import InputError
from wsd_spark.instances import read_answers
from wsd_spark.instances.keys import Key
from wsd_spark.methods import METHOD_SETTINGS, MethodChoice
from wsd_spark.methods.senseclusters.discriminator import WordClusters
from wsd_spark.settings.counting import SegmenterChoice, TextSettings
from wsd_spark.settings.discrimination import DiscriminationSettings, SplitSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.instances import InstanceSettings
from wsd_spark.settings.running import SeedChoice, SetChoice
from wsd_spark.store.store import Snapshot
from wsd_spark.tables.export import new_file
from wsd_spark.text.tokens import Tokenizer

if TYPE_CHECKING:
    from wsd_spark.report.likeness import LineComparer


def cluster_reporter(
    given: Given, instances: Sequence[str], key: str, store: str | None, *, report: bool, gold: Sequence[str]
) -> Callable[[Sequence[WordClusters], Counter[str]], list[str]]:
    """A function that writes the report on finished clusters, if one is wanted, and returns its name.

    Gold senses are read now, so that a mistake shows before any long work. Only that function sees them.
    """
    if not report:
        if gold:
            raise InputError("--gold has no effect without --report; `wsd-spark evaluate` scores a key")
        return lambda results, tally: []
    from wsd_spark.report.clusters import clusters_report, own_gold  # slow to import

    opener, url = given.opener(), key.removesuffix(".key") + ".html"
    if key.startswith("/dev/") or opener.absolute(url) in map(opener.absolute, [*instances, *gold]):
        raise InputError(f"--report cannot write {url}; give --key another name")
    answers = _answers(given, instances, gold)

    def write(results: Sequence[WordClusters], tally: Counter[str]) -> list[str]:
        own = own_gold(results, answers)
        if gold and not own:
            tally["files of --gold not used, since they name none of these instances"] += len(gold)
        seed, settings = given.get(SeedChoice).seed, _given_settings(given)
        page = clusters_report(
            results, own, _comparer(given, store), settings=settings, tally=tally, seed=seed
        )
        with new_file(url, opener) as file:
            file.write(page)
        return [url]

    return write


def _given_settings(given: Given) -> dict[str, object]:
    """What flags, a file or the preset have set; never storage options, which may be secret."""
    groups = (
        MethodChoice,
        DiscriminationSettings,
        SplitSettings,
        InductionSettings,
        TextSettings,
        InstanceSettings,
    )
    values = (given.get(group).model_dump(mode="json") for group in (*groups, *METHOD_SETTINGS))
    chosen = {name: value for group in values for name, value in group.items() if name in given}
    return chosen | {"seed": given.get(SeedChoice).seed}


def _answers(given: Given, instances: Sequence[str], gold: Sequence[str]) -> Key:
    settings, opener = given.get(InstanceSettings), given.opener()
    if gold:
        return read_answers(gold, settings, opener=opener)
    try:
        return read_answers(instances, settings, opener=opener)
    except InputError:  # they hold no answers; any other fault shows when they are read as instances
        return {}


def _comparer(given: Given, store: str | None) -> "LineComparer":
    from wsd_spark.report.likeness import LineComparer
    from wsd_spark.report.stored_words import ReportedStore

    if not store:
        return LineComparer(Tokenizer(segments=given.get(SegmenterChoice).segmenter != "none"))
    return ReportedStore(Snapshot.open(store, given.opener()), given.get(SetChoice).set).comparer()
