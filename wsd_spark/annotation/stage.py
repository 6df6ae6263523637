"""Annotate: a lemma, a part of speech and a head for every token, kept so that they are paid for once.

A part of the documents takes minutes to parse. So tasks work on slices of parts, which keeps every slot busy
even on a corpus of one part, and a run that was stopped goes on from the slices that it finished.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from wsd_spark.annotation.annotating import GIVEN, PARSED, annotate_documents, needs_parser
from wsd_spark.annotation.parser import model_version, require_model
from wsd_spark.annotation.stored import Parser, annotations_of
from wsd_spark.corpus.archives import find_corpus
from wsd_spark.corpus.reading import read_documents
from wsd_spark.counts.stored_spelling import lemma_spelling
from wsd_spark.engine.job import Job, Site
from wsd_spark.engine.parts import Derived, NumberedParts, map_parts
from wsd_spark.errors import InputError
from wsd_spark.files import Opener
from wsd_spark.settings.annotating import DEFAULT_MODEL, AnnotateSettings
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile, Output, Result
from wsd_spark.store.store import Snapshot
from wsd_spark.text.spelling import Spelling

logger = logging.getLogger(__name__)

# Of compressed text. A slice takes some 5 s to parse, and a task a minute.
_SLICE_BYTES = 128 << 10
_TASK_BYTES = 12 * _SLICE_BYTES
_JOINING_BYTES = 64 << 20


class _Slice(NamedTuple):
    part: DataFile
    number: int
    out_of: int

    @property
    def name(self) -> str:
        return f"{_digest(self.part.path)}-{self.number}-of-{self.out_of}.parquet"


def annotate(job: Job, text: str, settings: AnnotateSettings, *, renew: bool = True) -> Result:
    """Annotate the corpus, or one of the store's new texts.

    Another version of the model annotates all of it again. Without ``renew``, that waits for new documents.
    """
    name, model = annotations_of(text), model_for(job.before, settings)
    documents, known = job.store.result(text).tables["documents"], job.store.manifest.results.get(name)
    spelling = lemma_spelling(job.before if "annotations" in job.before.manifest.results else job.store)
    parser = Parser(parser_model=model, parser_version=model_version(model), **dict(spelling))
    earlier = known or job.before.manifest.results.get(name)
    if earlier and (was := earlier.settings(Parser)).parser_model == model:
        if None in (was.parser_version, parser.parser_version) or not (renew or _lacking(documents, known)):
            parser = was
        elif was != parser:
            logger.info("%s has changed from %s to %s", model, was.parser_version, parser.parser_version)
    fresh = _lacking(documents, known if known and known.settings(Parser) == parser else None)
    # Before Spark starts. Where only a later document needs the parser, its task gives the same message.
    if fresh and needs_parser(job.store.folder.read_head(fresh[0], 1)).any():
        require_model(model)
    slices = job.store.folder / "work" / f"annotating-{_digest(model + (parser.parser_version or ''))}"
    return job.stage(
        name, partial(_annotate, documents, parser, slices), settings=parser.stored(), growing=[text]
    )


def model_for(store: Snapshot, settings: AnnotateSettings) -> str:
    """The model that was named, or else the one that annotated the store's corpus."""
    annotated = store.manifest.results.get("annotations")
    return settings.parser_model or (annotated.settings(Parser).parser_model if annotated else DEFAULT_MODEL)


def _annotate(documents: list[DataFile], parser: Parser, slices: Folder, site: Site) -> Output:
    finished = set(slices.names())
    wanted = (piece for part in _lacking(documents, site.earlier) for piece in _slices(part))
    todo = [piece for piece in wanted if piece.name not in finished]
    batches = site.engine.share_out(todo, [piece.part.size // piece.out_of for piece in todo], _TASK_BYTES)
    tally = sum(
        site.engine.map("annotate", partial(_annotate_slices, slices, parser), batches), Counter[str]()
    )

    join = partial(_join_slices, slices, site.out / "annotations")
    tables = map_parts(site, "join annotations", join, documents, task_bytes=_JOINING_BYTES)
    slices.remove()
    tokens = {kind: tally.pop(kind) for kind in (PARSED, GIVEN) if kind in tally}
    return Output(
        tables=tables,
        counters=tokens | {"documents": sum(part.rows for part in documents)},
        notices=[f"{fault}: {count:,}" for fault, count in sorted(tally.items())],
    )


def _lacking(parts: Sequence[DataFile], known: Result | None) -> list[DataFile]:
    done = {file.source for file in known.tables["annotations"]} if known else set()
    return [part for part in parts if part.path not in done]


def _slices(part: DataFile) -> list[_Slice]:
    count = max(1, min(part.rows, -(-part.size // _SLICE_BYTES)))
    return [_Slice(part, number, count) for number in range(count)]


def _annotate_slices(folder: Folder, parser: Parser, slices: list[_Slice]) -> Counter[str]:
    tally: Counter[str] = Counter()
    for part, pieces in groupby(slices, key=lambda piece: piece.part):
        documents = folder.read_table(part)
        sizes = pc.binary_length(documents["text"]).to_numpy().astype(np.int64)
        offsets = np.cumsum(sizes) - sizes
        for piece in pieces:
            own = documents.filter(offsets * piece.out_of // (sizes.sum() + 1) == piece.number)
            annotations = annotate_documents(own, parser.parser_model, tally, Spelling.of(parser))
            folder.write_table(piece.name, annotations)
    return tally


def _join_slices(folder: Folder, out: Folder, parts: NumberedParts) -> Iterator[Derived]:
    for number, part in parts:
        table = pa.concat_tables(folder.read_table(folder.file(piece.name)) for piece in _slices(part))
        yield {"annotations": out.write_table(part_name(number), table)}


def _digest(name: str) -> str:
    return xxhash.xxh3_64_hexdigest(name.encode(errors="replace"))


def require_parser(model: str, inputs: Sequence[str], reading: ReadSettings, opener: Opener) -> None:
    """Refuse a missing spaCy or model before any text is read, unless the text brings its own annotations."""
    try:
        require_model(model)
    except InputError:
        files, unselective = find_corpus(inputs, opener).files, reading.unselective()
        documents = (d for file in files for d in read_documents(file.url, unselective, opener, Counter()))
        if getattr(next(documents, None), "conllu", None) is None:
            raise
