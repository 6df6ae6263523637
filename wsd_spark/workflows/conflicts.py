"""A store keeps the settings that it was made with. Given again, they must be the same."""

from collections.abc import Iterator

from wsd_spark.counts.stored import CountSet, read_text_settings
from wsd_spark.errors import InputError
from wsd_spark.senses.request import read_target_settings
from wsd_spark.settings.base import ADDED, Settings
from wsd_spark.settings.counting import DEFAULT_SET, CountSettings, TokenSettings
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.given import Given, flag
from wsd_spark.settings.induction import InductionSettings, TaggingSettings
from wsd_spark.settings.reading import IngestSettings
from wsd_spark.settings.running import SeedChoice
from wsd_spark.store.store import Snapshot

_LONGEST_VALUE = 60


def refuse_conflicts(given: Given, store: Snapshot) -> None:
    for name, command, settings in _settings_by_result(given, store):
        result = store.result(name)
        # A recipe leaves out an added setting at its default, and any setting that its stage does not read.
        held = {key for key, field in type(settings).model_fields.items() if ADDED in field.metadata}
        stored = result.settings(type(settings)).model_dump(
            mode="json", include=held | result.recipe.settings.keys()
        )
        free = {"skip_bad_files", "segmenter"} if name == "corpus" else set()  # the counts have the segmenter
        values = settings.model_dump(mode="json", exclude=free)
        implied = settings.model_dump(exclude_defaults=True)  # such as the words of a --targets-file
        for key in values:
            if (key in given or key in implied) and key in stored and values[key] != stored[key]:
                was, wanted = (f"{value!r:.{_LONGEST_VALUE}}" for value in (stored[key], values[key]))
                raise _conflict(f"{flag(key)} is {wanted}, but the store has {was}", command)


def _settings_by_result(given: Given, store: Snapshot) -> Iterator[tuple[str, str, Settings]]:
    """Each result, the command that makes it, and its settings as they were given."""
    results = store.manifest.results
    yield "corpus", "run", given.get(IngestSettings)
    if f"counts/{DEFAULT_SET}" in results:
        held = CountSet.open(store, DEFAULT_SET)
        kept = dict(held.tokens.result.settings(TokenSettings))
        counting, stop_words = read_text_settings(given, CountSettings, kept)
        if "stop_words" in given and stop_words != held.stop_words:
            raise _conflict(f"--stop-words {counting.stop_words} is not the store's stop list", "count")
        yield f"counts/{DEFAULT_SET}", "count", counting
    if f"vectors/{DEFAULT_SET}" in results:
        yield f"vectors/{DEFAULT_SET}", "embed", given.get(EmbedSettings)
    if "senses" in results:
        for settings in read_target_settings(given), given.get(InductionSettings), given.get(SeedChoice):
            yield "senses", "induce", settings
    if "tags" in results:
        yield "tags", "tag", given.get(TaggingSettings)


def _conflict(difference: str, command: str) -> InputError:
    return InputError(
        f"{difference}. An update keeps the store's settings, so that old and new text agree; leave this one "
        f"out, or change it for all the text with `wsd-spark {command}`"
    )
