"""The encoder on `run`, `induce` and `discriminate`."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from wsd_spark.cli.options import Given
from wsd_spark.cli.presets import make_discriminator, sense_request
from wsd_spark.errors import InputError
from wsd_spark.settings.discrimination import DiscriminationSettings
from wsd_spark.settings.encoder import EncoderSettings
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.targets import TargetSettings

if TYPE_CHECKING:
    from wsd_spark.engine.job import Job
    from wsd_spark.methods.senseclusters.discriminator import WordClusters
    from wsd_spark.methods.senseclusters.tasks import WordTask
    from wsd_spark.store.manifest import Result

logger = logging.getLogger(__name__)

SETTINGS = [EncoderSettings]


def inducer(given: Given, targets: TargetSettings) -> Callable[["Job"], "Result"]:
    from wsd_spark.methods.encoder.stage import induce

    return partial(induce, request=sense_request(given, targets), model=_loaded_model(given))


def discriminator(
    given: Given, tasks: Sequence["WordTask"], store: str | None, tally: Counter[str]
) -> Callable[..., "WordClusters"]:
    from wsd_spark.methods.encoder.instances import EncoderDiscriminator

    heads = [instance.head for task in tasks for instance in task.instances]
    if not any(heads):
        raise InputError("the encoder needs a target in the texts: mark it, or name it with --instance-word")
    if store:
        logger.info("the encoder reads only the instances, so it does not learn from %s", store)
    tally["instances without a target, which the encoder leaves unclustered"] += heads.count(None)
    tally["training instances not used, since the encoder is trained already"] += sum(
        len(task.training) for task in tasks
    )
    settings = given.get(InductionSettings)
    describer = make_discriminator(
        given, given.get(DiscriminationSettings), None, opener=given.opener(), tally=tally
    )
    return EncoderDiscriminator(_loaded_model(given), settings, describer).discriminate


def _loaded_model(given: Given) -> str:
    """Loading it here finds any fault before Spark starts, and downloads it once for all local tasks."""
    from wsd_spark.methods.encoder.loading import load_reader, model_name

    name = model_name(given.get(EncoderSettings).encoder_model)
    logger.info("encoder: %s, in %s", name, load_reader(name).network.runs_in)
    return name
