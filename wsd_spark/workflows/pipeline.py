"""The commands that run stages, as functions. Each checks all its settings before the first stage starts.

A stage is imported only if it is to run, since some take a second to load.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from wsd_spark.engine.job import Job, open_job
from wsd_spark.errors import InputError
from wsd_spark.methods import choose_method, method_name
from wsd_spark.presets import with_preset
from wsd_spark.senses.stored import LESSONS, StoredSenses
from wsd_spark.senses.stored_curation import passage_files
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.changes import TrendSettings
from wsd_spark.settings.counting import DEFAULT_SET, CountSettings
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.given import Given
from wsd_spark.settings.induction import TaggingSettings, is_frames
from wsd_spark.settings.ngrams import NgramChoice
from wsd_spark.settings.reading import IngestSettings
from wsd_spark.settings.running import SeedChoice, SetChoice, SparkSettings
from wsd_spark.settings.targets import AddChoice
from wsd_spark.store.report_page import restore_report_page
from wsd_spark.store.store import Snapshot
from wsd_spark.workflows.summary import print_summary, say

if TYPE_CHECKING:
    from wsd_spark.senses.stage import SenseMethod

Step = Callable[[Job], object] | None

_TARGETS_NAMED = 8
# The settings that decide which text a corpus holds.
_SELECTION = (
    "since",
    "until",
    "sources",
    "languages",
    "document_types",
    "keep_duplicates",
    "paragraphs",
    "join_hyphenated",
)


@dataclass(frozen=True)
class Steps:
    """What a job is to do. This is the order of the stages, for every command."""

    check: Step = None
    ingest: Step = None
    count: Step = None
    index: Step = None
    annotate: Step = None
    embed: Step = None
    induce: Step = None
    tag: Step = None
    lessons: Step = None
    trends: Step = None
    sketch: Step = None
    report: Step = None

    def carry_out(self, job: Job) -> None:
        for step in filter(None, vars(self).values()):
            step(job)


def run(inputs: Sequence[str], url: str, given: Given) -> None:
    from wsd_spark.annotation.stage import model_for, require_parser
    from wsd_spark.senses.lemmas import lemma_target

    reading, tagger, given = given.get(IngestSettings), given.get(TaggingSettings).tagger, with_preset(given)
    counting = _counting(DEFAULT_SET, url, given, new_corpus=True)
    embedding = _embedding(DEFAULT_SET, given)
    method = choose_method(given)
    if tagger not in ("fast", method_name(given)):
        raise InputError(f"--tagger {tagger} needs --preset {tagger}")

    def check(job: Job) -> None:
        # With a pattern of the user's, "bank.n" may be a word; induce will know.
        has_lemmas = "token_pattern" not in given and any(map(lemma_target, method.request.targets.named))
        if has_lemmas or method.needs_parser:
            require_parser(model_for(job.store, method.request.annotating), inputs, reading, given.opener())

    steps = Steps(
        check=check,
        ingest=_reading(inputs, given),
        count=counting,
        index=_indexing,
        embed=embedding,
        induce=_inducing(method),
        tag=_tagging(given, lambda job: job.store.texts),
        lessons=teaching,
        trends=trending(given.get(TrendSettings)),
        sketch=sketching,
        report=reporting,
    )
    _carry_out(steps, url, given, create=True)


def ingest(inputs: Sequence[str], url: str, given: Given) -> None:
    _carry_out(Steps(ingest=_reading(inputs, given)), url, given, create=True)


def count(inputs: Sequence[str], url: str, given: Given) -> None:
    counting = _counting(
        _own_set(given), url, given, new_corpus=bool(inputs), ngram=given.get(NgramChoice).ngram
    )
    if inputs:
        _carry_out(Steps(ingest=_reading(inputs, given), count=counting), url, given, create=True)
    else:
        _carry_out(Steps(check=partial(_refuse_selection, given), count=counting), url, given)


def embed(url: str, given: Given) -> None:
    _carry_out(Steps(embed=_embedding(_own_set(given), given, with_frames=True)), url, given)


def annotate(url: str, given: Given) -> None:
    from wsd_spark.annotation.stage import annotate

    annotating = partial(annotate, text="corpus", settings=given.get(AnnotateSettings))
    _carry_out(Steps(annotate=annotating, sketch=keeping_sketch), url, given)


def induce(url: str, given: Given) -> None:
    _own_set(given)
    if given.get(AddChoice).add:
        from wsd_spark.workflows.adding import adding

        _carry_out(
            Steps(induce=partial(adding, given), lessons=teaching, trends=trending(), sketch=keeping_sketch),
            url,
            given,
            needs_spark=False,
        )
    else:
        _carry_out(Steps(induce=_inducing(choose_method(with_preset(given))), lessons=teaching), url, given)


def tag(inputs: Sequence[str], url: str, given: Given) -> None:
    from wsd_spark.annotation.stage import model_for, require_parser
    from wsd_spark.corpus.stage import ingest_new_text

    reading = given.get(IngestSettings)
    if "keep_duplicates" not in given:  # nothing is counted here, so a resent story does no harm
        reading = reading.model_copy(update={"keep_duplicates": True})

    def texts(job: Job) -> list[str]:
        annotating = StoredSenses.open(job.store).annotating
        if not inputs:
            _note_unused_reading(given)
            return job.store.texts or ["corpus"]
        if annotating:
            require_parser(model_for(job.store, annotating), inputs, reading, given.opener())
        return ingest_new_text(job, inputs, reading)

    steps = Steps(
        index=_indexing,
        tag=_tagging(given, texts),
        lessons=teaching,
        trends=trending(given.get(TrendSettings)),
        sketch=sketching,
    )
    _carry_out(replace(steps, index=None, sketch=keeping_sketch) if inputs else steps, url, given)


def index(url: str, given: Given) -> None:
    count_set = given.get(SetChoice).set
    steps = Steps(
        check=lambda job: job.store.result(f"counts/{count_set}"),
        index=partial(_indexing, count_set=count_set if "set" in given else None),
    )
    _carry_out(steps, url, given, needs_spark=False)


def report(url: str, given: Given) -> None:
    job = _carry_out(Steps(sketch=sketching, report=reporting), url, given, needs_spark=False)
    restore_report_page(job.store.folder, job.store.manifest)


def teaching(job: Job) -> None:
    if LESSONS in job.store.manifest.results or passage_files(job.store):
        from wsd_spark.teaching.stage import follow_lessons

        follow_lessons(job)


def trending(settings: TrendSettings | None = None) -> Step:
    from wsd_spark.trends.stage import trends

    return partial(trends, given=settings)


def sketching(job: Job) -> None:
    from wsd_spark.sketches.stage import sketch

    sketch(job)


def keeping_sketch(job: Job) -> None:
    """For quick commands, which have no time to make a store's first sketch."""
    if "sketch" in job.before.manifest.results:
        sketching(job)


def reporting(job: Job) -> None:
    from wsd_spark.report.stage import report

    report(job)


def _carry_out(
    steps: Steps, url: str, given: Given, *, create: bool = False, needs_spark: bool = True
) -> Job:
    with open_job(
        url, given.get(SparkSettings), command=given.command, create=create, needs_spark=needs_spark
    ) as job:
        try:
            steps.carry_out(job)
        except InputError:  # an earlier stage may have noticed the cause, such as text without spaces
            say(*(f"note: {notice}" for result in job.results.values() for notice in result.notices))
            raise
    print_summary(job)
    return job


def _reading(inputs: Sequence[str], given: Given) -> Step:
    from wsd_spark.corpus.stage import ingest

    return partial(ingest, paths=inputs, settings=given.get(IngestSettings))


def _counting(name: str, url: str, given: Given, *, new_corpus: bool, ngram: int = 2) -> Step:
    from wsd_spark.counts.stage import count
    from wsd_spark.counts.stored import read_count_settings
    from wsd_spark.ngrams.stage import count_trigrams

    store = (Snapshot.open_or_new if new_corpus else Snapshot.open)(url, given.opener())
    settings, stop_words = read_count_settings(given, store, name, new_corpus=new_corpus)
    if ngram == 3 and "window" in given and settings.window > 3:
        raise InputError(f"--ngram 3 counts adjacent words, so leave out {given.origin('window')}")
    return partial(
        count_trigrams if ngram == 3 else count, name=name, settings=settings, stop_words=stop_words
    )


def _indexing(job: Job, count_set: str | None = None) -> None:
    from wsd_spark.index.stage import index
    from wsd_spark.index.stored import tokens_name
    from wsd_spark.tables.words import searched_set

    if tokens := tokens_name(job.store, count_set or searched_set(job.store)):
        index(job, tokens)


def _embedding(name: str, given: Given, *, with_frames: bool = False) -> Step:
    from wsd_spark.senses.stored_space import frames_for
    from wsd_spark.vectors.stage import embed, embed_frames

    settings, seed = given.get(EmbedSettings), given.get(SeedChoice).seed

    def step(job: Job) -> None:
        embed(job, name, settings, seed=seed)
        if with_frames and name == DEFAULT_SET and settings.weighting == "ppmi":
            embed_frames(job, name, frames_for(job.store, name))  # then `discriminate --store` needs no more

    return step


def _inducing(method: "SenseMethod") -> Step:
    from wsd_spark.senses.stage import induce
    from wsd_spark.workflows.carrying import carry_by_occurrences

    def step(job: Job) -> None:
        induce(job, method)
        carry_by_occurrences(job)
        _note_dropped_targets(job)

    return step


def _note_dropped_targets(job: Job) -> None:
    before, now = (StoredSenses.find(store) for store in (job.before, job.store))
    if before and now and before.result != now.result:
        had, has = (set(senses.table(["word"])["word"].to_pylist()) for senses in (before, now))
        if dropped := sorted(had - has):
            listed = ", ".join(dropped[:_TARGETS_NAMED]) + (", …" if dropped[_TARGETS_NAMED:] else "")
            say(
                f"note: words that are no longer targets: {len(dropped):,} ({listed}). `induce --add` "
                "keeps the others when it adds a word, and `wsd-spark rollback` brings these back"
            )


def _tagging(given: Given, texts: Callable[[Job], list[str]]) -> Step:
    from wsd_spark.tagging.stage import tag

    settings = given.get(TaggingSettings)
    return lambda job: [tag(job, text, settings) for text in texts(job)]


def _own_set(given: Given) -> str:
    if is_frames(name := given.get(SetChoice).set):
        raise InputError(
            f"the set {name!r} is made by the default method, for its own use; choose another name"
        )
    return name


def _refuse_selection(given: Given, job: Job) -> None:
    """A count set covers the store's whole corpus, whatever its name suggests."""
    wanted, held = given.get(IngestSettings), job.store.result("corpus").settings(IngestSettings)
    if differing := [key for key in given.among(_SELECTION) if getattr(wanted, key) != getattr(held, key)]:
        raise InputError(
            f"{', '.join(map(given.origin, differing))} cannot select from a store's corpus: every count set "
            "covers all of it. To count a part, read it into a store of its own: "
            "wsd-spark count INPUT --out NEW_STORE"
        )
    _note_unused_reading(given)


def _note_unused_reading(given: Given) -> None:
    if given.among(IngestSettings.model_fields.keys() - CountSettings.model_fields.keys()):
        say("note: without INPUT, the settings for reading files have no effect")
