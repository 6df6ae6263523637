"""PCNMA (Gaur and Jain, after Van de Cruys and Apidianaki 2011): one sense inventory for all words."""

from typing import TYPE_CHECKING

from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.senses.entry import MethodEntry

if TYPE_CHECKING:
    from wsd_spark.senses.stage import SenseMethod


def _load() -> type["SenseMethod"]:
    from wsd_spark.methods.pcnma.stage import Pcnma

    return Pcnma


METHOD = MethodEntry("pcnma", _load, (PcnmaSettings,), shared=("sample_size", "min_sense_share"))
