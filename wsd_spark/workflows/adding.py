"""`induce --add`: further words get senses and tags, and all else stays as it is."""

from collections.abc import Iterator

from wsd_spark.engine.job import Job
from wsd_spark.errors import InputError
from wsd_spark.methods import METHODS, MethodChoice, method_name
from wsd_spark.presets import with_preset
from wsd_spark.senses.adding_stage import add_senses
from wsd_spark.senses.request import read_target_settings
from wsd_spark.senses.stored import StoredSenses, tagged_texts, tags_of
from wsd_spark.senses.targets import NoNewTargetError
from wsd_spark.settings.given import Given, fields_of
from wsd_spark.settings.running import SparkSettings
from wsd_spark.settings.targets import AddChoice, TargetSettings
from wsd_spark.tagging.adding_stage import tag_added
from wsd_spark.workflows.summary import say

_CHOOSING = {"targets", "targets_file", "top", "min_occurrences"}


def adding(given: Given, job: Job) -> None:
    job.store.result("corpus")
    senses, wanted = StoredSenses.open(job.store), read_target_settings(given)
    if not (wanted.targets or wanted.top):
        raise InputError("--add needs --targets, --targets-file or --top")
    if conflicts := list(_conflicts(with_preset(given), senses)):
        raise InputError(
            f"--add finds senses as the store's were found, so leave out {', '.join(conflicts)}; "
            "without --add, `induce` changes a setting for all the words"
        )
    chosen = {"targets", "top"} | ({"min_occurrences"} if "min_occurrences" in given else set())
    add_words(job, **wanted.model_dump(include=chosen))


def add_words(job: Job, **choice: object) -> None:
    """``choice`` has fields of `TargetSettings`; the others are the store's. This makes no trends."""
    method = METHODS[StoredSenses.open(job.store).method].load().from_stored(StoredSenses.open(job.store))
    wanted = method.request.targets.model_copy(update={"targets": None, "top": None, "added": ()} | choice)
    tagged = {text: job.store.result(tags_of(text)) for text in tagged_texts(job.store)}
    try:
        new = add_senses(job, method, wanted)
    except NoNewTargetError as error:
        say(f"note: {error}")
        return
    for text, tags in tagged.items():
        tag_added(job, text, tags, new)


def _conflicts(given: Given, senses: StoredSenses) -> Iterator[str]:
    """The given settings of a method that differ from the store's."""
    naming = given.among(MethodChoice.model_fields)
    if naming and method_name(given) != senses.method:
        yield given.origin("preset" if "preset" in naming else "method")
        return
    recipe = senses.result.recipe.settings
    stored = recipe | recipe.get("method", {}) | recipe.get("annotation", {})
    free = _CHOOSING | fields_of([MethodChoice, AddChoice, SparkSettings]).keys()
    for group in given.commands[given.command]:
        for key in given.among(group.model_fields.keys() - free):
            value = read_target_settings(given) if group is TargetSettings else given.get(group)
            if value.model_dump(mode="json")[key] != stored.get(key, group.model_fields[key].default):
                yield given.origin(key)
