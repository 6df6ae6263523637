"""PCNMA behind the interface. It reads the store's annotated corpus."""

from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from typing import Self

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.stage import annotate
from wsd_spark.annotation.stored import AnnotatedText
from wsd_spark.counts.stored import CountSet, StopList
from wsd_spark.counts.stored_spelling import lemma_spelling
from wsd_spark.engine.job import Job, Site
from wsd_spark.methods.pcnma.counting_stage import Corpus
from wsd_spark.methods.pcnma.instances_stage import cluster_instances
from wsd_spark.methods.pcnma.lexicon import Chooser
from wsd_spark.methods.pcnma.listing import dimension_rows, sense_rows
from wsd_spark.methods.pcnma.senses_stage import find_senses
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.methods.pcnma.stored import read_model, write_model
from wsd_spark.methods.pcnma.training_stage import train
from wsd_spark.senses.request import Request
from wsd_spark.senses.stage import Clusterer, Discrimination, Plan, SenseMethod, stored_request, write_senses
from wsd_spark.senses.stored import SENSES, StoredSenses
from wsd_spark.senses.tags import SenseModel
from wsd_spark.settings.counting import DEFAULT_SET, TextSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.induction import InductionSettings, TaggingSettings
from wsd_spark.store.folder import part_name
from wsd_spark.store.manifest import Output
from wsd_spark.store.store import Snapshot
from wsd_spark.text.spelling import Spelling
from wsd_spark.text.stop_words import StopWords, load_stop_words
from wsd_spark.text.tokens import Tokenizer

_SENSES = SENSES.append(pa.field("dimension", pa.string()))
_DIMENSIONS = pa.schema(
    {"dimension": pa.string()}
    | dict.fromkeys(["words", "context_words", "dependencies"], pa.list_(pa.string()))
)


@dataclass(frozen=True)
class Pcnma(SenseMethod):
    settings: PcnmaSettings
    stop_words: StopWords | None = None  # those of the count set, unless earlier senses bring their own

    model = "pcnma"
    needs_parser = True
    reads_counts = False

    @classmethod
    def from_given(cls, given: Given) -> Self:
        return cls(Request.from_given(given), given.get(PcnmaSettings))

    @classmethod
    def from_stored(cls, senses: StoredSenses) -> Self:
        get = senses.result.settings
        return cls(stored_request(senses), get(PcnmaSettings), get(StopList).stop_list)

    def plan(self, job: Job) -> Plan:
        request, stop_words = self.request, self._stop_words(job.store)
        annotations = annotate(job, "corpus", request.annotating)
        documents = job.store.result("corpus").tables["documents"]
        text = AnnotatedText(job.store.folder, documents, annotations.tables["annotations"])
        stored = {
            **request.targets.stored(),
            **self.settings.stored(),
            **request.settings.model_dump(include={"sample_size", "min_sense_share"}),
            "stop_list": asdict(stop_words),
            "annotation": annotations.recipe.settings,
            "seed": request.seed,
        }
        chooser = Chooser(request.targets, self.settings, stop_words, Spelling.of(lemma_spelling(job.store)))
        return Plan(stored, ["annotations"], partial(_induce, text, chooser, request.settings, request.seed))

    @classmethod
    def read_model(cls, senses: StoredSenses, settings: TaggingSettings) -> SenseModel:
        return read_model(senses)

    def clusterer(self, work: Discrimination) -> Clusterer:
        return cluster_instances(work, self.request, self.settings)

    def _stop_words(self, store: Snapshot) -> StopWords:
        name = self.request.count_set
        if self.stop_words is not None:
            return self.stop_words
        if name != DEFAULT_SET or f"counts/{name}" in store.manifest.results:
            return CountSet.open(store, name).stop_words
        tokenizer = Tokenizer(rules=lemma_spelling(store).word_rules)
        return load_stop_words(TextSettings().stop_words, tokenizer=tokenizer)


def _induce(
    text: AnnotatedText, chooser: Chooser, sampling: InductionSettings, seed: int, site: Site
) -> Output:
    corpus = Corpus(site.engine, site.scratch, text.annotations)
    trained = train(corpus, chooser, seed=seed)
    lexicon, found = trained.lexicon, find_senses(corpus, trained, chooser.settings, sampling, seed=seed)

    rows = list(
        chain(*map(partial(sense_rows, lexicon), found.model.targets, found.candidates, found.usages))
    )
    dimensions = pa.Table.from_pylist(list(dimension_rows(lexicon, trained.models)), _DIMENSIONS)
    tables = {"dimensions": [(site.out / "dimensions").write_table(part_name(0), dimensions)]}
    return write_senses(
        site,
        rows,
        _SENSES,
        partial(_locate, text),
        tables=tables | write_model(site.out, found.model),
        n_rare=len(lexicon.rare),
        notices=lexicon.notices(chooser.targets.min_occurrences),
    )


def _locate(
    text: AnnotatedText, part: int, places: np.ndarray
) -> tuple[pa.ChunkedArray, np.ndarray, np.ndarray, np.ndarray]:
    (texts, annotations), tokens = text.read(part), places[:, 0]
    return texts, annotations.texts_of(tokens), annotations.starts[tokens], annotations.ends[tokens]
