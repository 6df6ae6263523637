"""From flags and a preset to a method."""

from collections import Counter
from typing import TYPE_CHECKING

from wsd_spark.cli.options import Given
from wsd_spark.errors import InputError
from wsd_spark.presets import preset_file
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.counting import TextSettings, TokenSettings
from wsd_spark.settings.discrimination import (
    DiscriminationSettings,
    InduceMethodSettings,
    LabelSettings,
    PresetChoice,
)
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.running import SeedChoice, SetChoice
from wsd_spark.settings.targets import TargetSettings

if TYPE_CHECKING:
    from wsd_spark.files import Opener
    from wsd_spark.methods.senseclusters.discriminator import Discriminator
    from wsd_spark.methods.senseclusters.stored import StoreCounts
    from wsd_spark.senses.sampling_stage import Request

# Labels, and the dictionary that names them, serve the default method too.
_METHOD_KEYS = InduceMethodSettings.model_fields.keys() - {
    *LabelSettings.model_fields,
    "dictionary",
    "matching_language",
}


def with_preset(given: Given, default: str | None = None) -> Given:
    """``given`` laid over the settings of its preset."""
    name = given.get(PresetChoice).preset or default
    return given.over_file(str(preset_file(name))) if name else given


def names_a_method(given: Given) -> bool:
    """Whether the user chose a preset or any setting of one, rather than the default method."""
    return any(key in given for key in ("preset", *_METHOD_KEYS))


def induce_method(given: Given) -> InduceMethodSettings | None:
    """The method that `induce` is to use in place of the default one, if any."""
    return with_preset(given).get(InduceMethodSettings) if names_a_method(given) else None


def sense_request(given: Given, targets: TargetSettings) -> "Request":
    from wsd_spark.senses.sampling_stage import Request

    count_set, seed = given.get(SetChoice).set, given.get(SeedChoice).seed
    return Request(count_set, targets, given.get(InductionSettings), seed, given.get(AnnotateSettings))


def make_discriminator(
    given: Given,
    settings: DiscriminationSettings,
    counts: "StoreCounts | None",
    *,
    opener: "Opener",
    tally: Counter[str],
) -> "Discriminator":
    """With a store's ``counts``, text is read with their tokens and stop words."""
    from wsd_spark.counts.nsp_patterns import with_patterns_read
    from wsd_spark.counts.stored import tokenizer_for
    from wsd_spark.methods.senseclusters.discriminator import Discriminator
    from wsd_spark.text.stop_words import load_stop_words

    text = with_patterns_read(given.get(TextSettings), opener=opener)
    if counts:
        tokenizer, stop_words = counts.chosen.tokens.tokenizer, counts.chosen.stop_words
        if any(key in given for key in TokenSettings.model_fields) and tokenizer_for(text) != tokenizer:
            raise InputError(
                f"--token-pattern and --keep-case must be those of the store's set {counts.name!r}"
            )
        if "stop_words" in given and load_stop_words(text.stop_words, opener=opener) != stop_words:
            raise InputError(f"--stop-words must be those of the store's set {counts.name!r}")
    else:
        tokenizer, stop_words = tokenizer_for(text), load_stop_words(text.stop_words, opener=opener)
    seed = given.get(SeedChoice).seed
    return Discriminator.load(
        settings, tokenizer, stop_words, corpus=counts, seed=seed, opener=opener, tally=tally
    )
