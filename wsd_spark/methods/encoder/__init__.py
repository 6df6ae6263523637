"""Senses from a masked language model, and a fast tagger taught by them. See docs/methods/encoder.md.

`network` needs torch, and `fast_network` ONNX Runtime; each is imported on first use.
A process holds one model.
"""

from typing import TYPE_CHECKING

from wsd_spark.methods.encoder.settings import EncoderSettings
from wsd_spark.senses.entry import MethodEntry
from wsd_spark.settings.induction import InductionSettings

if TYPE_CHECKING:
    from wsd_spark.senses.stage import SenseMethod


def _load() -> type["SenseMethod"]:
    from wsd_spark.methods.encoder.stage import Encoder

    return Encoder


METHOD = MethodEntry("encoder", _load, (EncoderSettings,), shared=InductionSettings.model_fields)
