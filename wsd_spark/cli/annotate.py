"""The command that annotates a corpus, and the checks that other commands make before they read text."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.options import Given, with_settings
from wsd_spark.cli.presets import with_preset
from wsd_spark.cli.summary import print_summary
from wsd_spark.errors import InputError
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.discrimination import PresetChoice
from wsd_spark.settings.reading import ReadSettings
from wsd_spark.settings.running import SparkSettings
from wsd_spark.settings.targets import TargetSettings

if TYPE_CHECKING:
    from wsd_spark.files import Opener
    from wsd_spark.store.store import Snapshot


@click.command()
@click.argument("store")
@with_settings(AnnotateSettings, SparkSettings)
def annotate(store: str, given: Given) -> None:
    """Keep a lemma, a part of speech and a head for every token.

    They come from CoNLL-U input, or from spaCy, which takes a minute or two of a core for a million words.
    """
    from wsd_spark.annotation import stage as annotate
    from wsd_spark.engine import job

    settings = given.get(AnnotateSettings)
    with job.open_job(store, given.get(SparkSettings), command="annotate") as running:
        annotate.annotate(running, "corpus", settings)
    print_summary(running)


def require_parser_to_run(
    store: "Snapshot", inputs: Sequence[str], reading: ReadSettings, targets: TargetSettings, given: Given
) -> None:
    """Refuse a missing spaCy or model now, if the method or the targets will need them."""
    from wsd_spark.annotation.stage import model_for
    from wsd_spark.senses.lemmas import lemma_target

    # With a pattern of the user's, "bank.n" may be a word; induce will know.
    has_lemmas = "token_pattern" not in given and any(map(lemma_target, targets.targets or ()))
    if has_lemmas or with_preset(given).get(PresetChoice).method == "pcnma":
        _require_parser(model_for(store, given.get(AnnotateSettings)), inputs, reading, store.folder.opener)


def require_parser_to_tag(store: "Snapshot", inputs: Sequence[str], reading: ReadSettings) -> None:
    """Refuse a missing spaCy or model now, if the store's senses will need them for this text."""
    senses = store.manifest.results.get("senses")
    if inputs and senses and (annotating := senses.recipe.settings.get("annotation")):
        _require_parser(annotating["parser_model"], inputs, reading, store.folder.opener)


def require_parser_to_update(store: "Snapshot", inputs: Sequence[str], reading: ReadSettings) -> None:
    """Refuse a missing spaCy or model now, if the corpus is annotated and this text will need them."""
    if inputs and (annotated := store.manifest.results.get("annotations")):
        _require_parser(annotated.recipe.settings["parser_model"], inputs, reading, store.folder.opener)


def _require_parser(model: str, inputs: Sequence[str], reading: ReadSettings, opener: "Opener") -> None:
    from wsd_spark.annotation.parser import require_model

    try:
        require_model(model)
    except InputError:
        if not _begins_annotated(inputs, reading, opener):
            raise


def _begins_annotated(inputs: Sequence[str], reading: ReadSettings, opener: "Opener") -> bool:
    from wsd_spark.corpus.inputs import find_inputs
    from wsd_spark.corpus.reading import read_documents

    # Without the selection, so that the driver reads no more than the first document.
    unselective = reading.model_copy(update={"since": None, "until": None, "sources": (), "languages": ()})
    files = find_inputs(inputs, opener).files
    documents = (d for file in files for d in read_documents(file.url, unselective, opener, Counter()))
    first = next(documents, None)
    return first is not None and first.conllu is not None
