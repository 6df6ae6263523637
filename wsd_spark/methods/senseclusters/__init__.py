"""Word sense discrimination by clustering similar contexts (Purandare 2004, and SenseClusters).

Training text gives features, features give each context a vector, and the vectors are clustered. One word's
contexts, training text and matrices are held in memory.
"""

from typing import TYPE_CHECKING

from wsd_spark.senses.entry import MethodEntry
from wsd_spark.settings.discrimination import InduceMethodSettings, LabelSettings

if TYPE_CHECKING:
    from wsd_spark.senses.stage import SenseMethod


def _load() -> type["SenseMethod"]:
    from wsd_spark.methods.senseclusters.stage import SenseClusters

    return SenseClusters


METHOD = MethodEntry(
    "senseclusters",
    _load,
    shared={*InduceMethodSettings.model_fields, "sample_size"} - {*LabelSettings.model_fields},
)
