"""Induce by PCNMA, from the store's annotated corpus."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_spark.annotation.stage import annotate
from wsd_spark.annotation.stored import AnnotatedText
from wsd_spark.arrays import groups
from wsd_spark.counts.stored import stored_stop_words
from wsd_spark.engine.engine import Engine
from wsd_spark.engine.job import Job, Site
from wsd_spark.methods.pcnma.counting_stage import Corpus
from wsd_spark.methods.pcnma.lexicon import Chooser
from wsd_spark.methods.pcnma.listing import dimension_rows, sense_rows
from wsd_spark.methods.pcnma.senses_stage import find_senses
from wsd_spark.methods.pcnma.stored import write_model
from wsd_spark.methods.pcnma.training_stage import train
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.induction import InductionSettings
from wsd_spark.settings.pcnma import PcnmaSettings
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store import schemas
from wsd_spark.store.folder import part_name
from wsd_spark.store.manifest import Output, Result
from wsd_spark.text.excerpts import surroundings

_SENSES = schemas.SENSES.append(pa.field("dimension", pa.string()))
_DIMENSIONS = pa.schema(
    {"dimension": pa.string()}
    | dict.fromkeys(["words", "context_words", "dependencies"], pa.list_(pa.string()))
)
_PARTS_PER_TASK = 8


def induce(
    job: Job, chooser: Chooser, sampling: InductionSettings, annotating: AnnotateSettings, *, seed: int
) -> Result:
    """Annotate the corpus if that is not done, and find the senses of the targets."""
    annotations = annotate(job, "corpus", annotating)
    text = AnnotatedText(
        job.store.folder, job.store.result("corpus").tables["documents"], annotations.tables["annotations"]
    )
    stored = {
        **chooser.targets.model_dump(mode="json"),
        **chooser.settings.model_dump(mode="json"),
        **sampling.model_dump(mode="json", include={"sample_size", "min_sense_share"}),
        "stop_list": asdict(chooser.stop_words),
        "annotation": annotations.recipe.settings,
        "seed": seed,
        "model": "pcnma",
    }
    return job.stage(
        "senses", partial(_induce, text, chooser, sampling, seed), settings=stored, sources=["annotations"]
    )


def induce_again(job: Job, stored: Mapping[str, Any]) -> Result:
    """Induce from the corpus as it is now, with the settings of an earlier result."""
    stop_words = stored_stop_words(stored)
    chooser = Chooser(TargetSettings.from_stored(stored), PcnmaSettings.from_stored(stored), stop_words)
    annotating = AnnotateSettings.from_stored(stored["annotation"])
    return induce(job, chooser, InductionSettings.from_stored(stored), annotating, seed=stored["seed"])


def _induce(
    text: AnnotatedText, chooser: Chooser, sampling: InductionSettings, seed: int, site: Site
) -> Output:
    corpus = Corpus(site.engine, site.scratch, text.annotations)
    trained = train(corpus, chooser, seed=seed)
    lexicon, found = trained.lexicon, find_senses(corpus, trained, chooser.settings, sampling, seed=seed)

    rows = list(
        chain(*map(partial(sense_rows, lexicon), found.model.targets, found.candidates, found.usages))
    )
    excerpts = iter(_fetch_excerpts(site.engine, text, np.vstack([row["examples"] for row in rows])))
    rows = [row | {"examples": list(islice(excerpts, len(row["examples"])))} for row in rows]
    tables = {
        "senses": pa.Table.from_pylist(rows, _SENSES),
        "dimensions": pa.Table.from_pylist(list(dimension_rows(lexicon, trained.models)), _DIMENSIONS),
    }
    files = {name: [(site.out / name).write_table(part_name(0), table)] for name, table in tables.items()}
    return Output(
        tables=files | write_model(site.out, found.model),
        counters={
            "targets": len(lexicon.targets),
            "senses": len(rows),
            "missing or too rare": len(lexicon.rare),
        },
        notices=lexicon.notices(chooser.targets.min_occurrences),
    )


def _fetch_excerpts(engine: Engine, text: AnnotatedText, places: np.ndarray) -> list[str]:
    """An excerpt for each row of ``places``: a part's number, and a token's position in it."""
    wanted = [(part, places[members, 1]) for part, members in groups(places[:, 0])]
    batches = engine.share_out(wanted, [0] * len(wanted), _PARTS_PER_TASK)
    excerpts = np.empty(len(places), object)
    excerpts[np.argsort(places[:, 0], kind="stable")] = list(
        chain(*engine.map("examples", partial(_excerpts, text), batches))
    )
    return excerpts.tolist()


def _excerpts(text: AnnotatedText, parts: list[tuple[int, np.ndarray]]) -> list[str]:
    excerpts = []
    for part, positions in parts:
        column, annotations = text.read(part)
        numbers = annotations.texts_of(positions)
        texts = {number: column[number].as_py() for number in np.unique(numbers)}
        for number, start, end in zip(
            numbers, annotations.starts[positions].tolist(), annotations.ends[positions].tolist(), strict=True
        ):
            left, right = surroundings(texts[number], start, end)
            excerpts.append(left + texts[number][start:end] + right)
    return excerpts
