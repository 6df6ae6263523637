"""The settings that every sense method takes."""

from dataclasses import dataclass
from typing import Self

from wsd_spark.senses.targets import check_language
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.running import SeedChoice, SetChoice
from wsd_spark.settings.targets import TargetSettings


@dataclass(frozen=True)
class Request:
    """The words whose senses are wanted, and the count set that they are seen in."""

    count_set: str
    targets: TargetSettings
    settings: InductionSettings
    seed: int
    annotating: AnnotateSettings

    @classmethod
    def from_given(cls, given: Given) -> Self:
        count_set, seed = given.get(SetChoice).set, given.get(SeedChoice).seed
        targets = read_target_settings(given)
        return cls(count_set, targets, given.get(InductionSettings), seed, given.get(AnnotateSettings))


def read_target_settings(given: Given) -> TargetSettings:
    """With a file's words in place of its name, so that a rerun notices when they change."""
    settings = given.one_of("targets", "targets_file", "top").get(TargetSettings)
    if settings.inflections:
        check_language(settings.inflections)
    if settings.targets_file is None:
        return settings
    from wsd_spark.senses.target_list import read_targets  # tasks import this module, and need none of that

    listed = read_targets(settings.targets_file, given.opener())
    return settings.model_copy(update={"targets": tuple(listed), "targets_file": None})
