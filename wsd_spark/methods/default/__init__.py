"""The default method: usages from the graph of neighbouring contexts, merged into senses.

Memory is 1.2 kB for each word with a vector, and 6 kB for each context of the word at hand.
"""

from typing import TYPE_CHECKING

from wsd_spark.senses.entry import MethodEntry
from wsd_spark.settings.induction import InductionSettings

if TYPE_CHECKING:
    from wsd_spark.senses.stage import SenseMethod


def _load() -> type["SenseMethod"]:
    from wsd_spark.methods.default.stage import DefaultMethod

    return DefaultMethod


METHOD = MethodEntry("default", _load, shared=InductionSettings.model_fields)
