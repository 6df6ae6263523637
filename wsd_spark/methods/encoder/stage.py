"""The encoder behind the interface: samples travel with their text, and a model in each worker reads them."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from wsd_spark.clustering.result import Clustering, number_by_size
from wsd_spark.engine.job import Job
from wsd_spark.errors import InputError
from wsd_spark.instances.tasks import WordTask
from wsd_spark.methods.encoder.excerpts import cut_excerpts, excerpt_type
from wsd_spark.methods.encoder.instances import cluster_instances
from wsd_spark.methods.encoder.loading import load_reader, model_name
from wsd_spark.methods.encoder.manners import MANNERS, Manner
from wsd_spark.methods.encoder.settings import EncoderSettings
from wsd_spark.methods.encoder.stored import EncoderIdentity, centres_row, read_encoder_model
from wsd_spark.methods.encoder.survey import Surveyor
from wsd_spark.senses.contexts import Contexts
from wsd_spark.senses.request import Request
from wsd_spark.senses.sampling import CONTEXT
from wsd_spark.senses.space import WordSpace
from wsd_spark.senses.space_stage import Finder, Finding, Population, SpaceMethod
from wsd_spark.senses.stage import Clusterer, Discrimination, Plan, stored_request
from wsd_spark.senses.stored import SENSES, StoredSenses
from wsd_spark.senses.stored_centres import read_centres
from wsd_spark.senses.tags import SenseModel
from wsd_spark.senses.targets import Target
from wsd_spark.settings.given import Given
from wsd_spark.settings.induction import InductionSettings, TaggingSettings

logger = logging.getLogger(__name__)

_RECORDS_AT_ONCE = 1 << 16  # for a whole vocabulary a part has a million
_POOR_AGREEMENT, _POOR_WORDS_NAMED = 0.75, 10


@dataclass(frozen=True)
class Encoder(SpaceMethod):
    settings: EncoderSettings

    model = "encoder"
    revision = 2
    reads_counts = False

    @classmethod
    def from_given(cls, given: Given) -> Self:
        """Loading the model finds any fault before Spark starts, and downloads it for all local tasks."""
        request, settings = Request.from_given(given), given.get(EncoderSettings)
        settings = settings.model_copy(update={"encoder_model": model_name(settings.encoder_model)})
        logger.info("encoder: %s, in %s", settings.encoder_model, load_reader(settings).network.runs_in)
        return cls(request, settings)

    @classmethod
    def from_stored(cls, senses: StoredSenses) -> Self:
        return cls(stored_request(senses), senses.result.settings(EncoderSettings))

    def plan(self, job: Job) -> Plan:
        fingerprint = load_reader(self.settings).network.fingerprint
        identity = EncoderIdentity(**dict(self.settings), encoder_fingerprint=fingerprint)
        finder = _Finder(identity, self.request.settings)
        return Population.prepare(job, self.request).plan(finder, **identity.stored())

    @classmethod
    def read_model(cls, senses: StoredSenses, settings: TaggingSettings) -> SenseModel:
        """The taught tagger has the form of the default method's."""
        return read_encoder_model(senses) if settings.tagger == "encoder" else read_centres(senses)

    def clusterer(self, work: Discrimination) -> Clusterer:
        heads = [instance.head for task in work.tasks for instance in task.instances]
        if not any(heads):
            raise InputError(
                "the encoder needs a target in the texts: mark it, or name it with --instance-word"
            )
        if work.store:
            logger.info(
                "the encoder reads only the instances, so it does not learn from %s", work.store.folder.url
            )
        work.tally["instances without a target, which the encoder leaves unclustered"] += heads.count(None)
        work.pass_over_training("the encoder is trained already")
        return self._cluster

    def _cluster(self, task: WordTask) -> Clustering:
        reader, request = load_reader(self.settings), self.request
        labels = cluster_instances(reader, task.instances, request.settings, seed=request.seed)
        return Clustering(number_by_size(labels))


@dataclass(frozen=True)
class _Finder(Finder):
    identity: EncoderIdentity
    settings: InductionSettings

    schema = SENSES.append(pa.field("agreement", pa.float64()))

    @property
    def record(self) -> np.dtype:
        return np.dtype([*CONTEXT.descr, ("excerpt", excerpt_type(self._manner.side_bytes))])

    @property
    def task_words(self) -> int:
        return self._manner.task_words

    @property
    def _manner(self) -> Manner:
        return MANNERS[self.identity.encoder_reading]

    def extend(self, population: Population, part: int, contexts: np.ndarray) -> Iterator[np.ndarray]:
        if not len(contexts):
            return
        excerpts = cut_excerpts(population.texts(part), contexts["place"], self._manner.side_bytes)
        for first in range(0, len(contexts), _RECORDS_AT_ONCE):
            batch = slice(first, first + _RECORDS_AT_ONCE)
            records = np.empty(len(contexts[batch]), self.record)
            records[list(CONTEXT.fields or ())], records["excerpt"] = contexts[batch], excerpts[batch]
            yield records

    def find(self, sample: np.ndarray, target: Target, space: WordSpace) -> Finding:
        surveyor = Surveyor(self.identity.load(), self.settings, self.identity.encoder_contexts)
        found = surveyor.survey(Contexts.of_sample(sample, space), sample["excerpt"], target.forms)
        columns: dict[str, list] = {
            "substitutes": [", ".join(words) for words in found.substitutes],
            "agreement": [found.agreement] * len(found.senses),
        }
        return Finding(found.senses, columns, {"encoder_centres": centres_row(target.name, found.tagger)})

    def notices(self, rows: list[dict[str, Any]]) -> list[str]:
        return list(_agreement_notices(rows))


def _agreement_notices(rows: list[dict]) -> Iterator[str]:
    divided = {row["word"]: row["agreement"] for row in rows if row["sense"] == 2}
    if divided:
        yield (
            f"where a word has several senses, the fast tagger agrees with the encoder on "
            f"{np.mean(list(divided.values())):.0%} of held-out contexts"
        )
    if poor := sorted(
        (word for word in sorted(divided) if divided[word] < _POOR_AGREEMENT), key=divided.__getitem__
    ):
        more = f" and {len(poor) - _POOR_WORDS_NAMED:,} more" if len(poor) > _POOR_WORDS_NAMED else ""
        yield (
            f"it agrees on under {_POOR_AGREEMENT:.0%} for {', '.join(poor[:_POOR_WORDS_NAMED])}{more}; "
            "`wsd-spark tag --tagger encoder` tags with the encoder itself"
        )
