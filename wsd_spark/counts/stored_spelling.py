"""How a store spells its words. This loads nothing slow, since every look-up needs it."""

from wsd_spark.settings.counting import DEFAULT_SET, SpellingSettings
from wsd_spark.store.store import Snapshot


def spelling_of(store: Snapshot, count_set: str = DEFAULT_SET) -> SpellingSettings:
    """That of a count set, or else of whatever holds words. A store that has none takes the latest rules."""
    return _of_counts(store, count_set) or _of_lemmas(store) or SpellingSettings()


def lemma_spelling(store: Snapshot) -> SpellingSettings:
    """Annotations keep the spelling that they began with, since a new one would mean parsing again."""
    return _of_lemmas(store) or spelling_of(store)


def _of_counts(store: Snapshot, count_set: str) -> SpellingSettings | None:
    results = store.manifest.results
    others = sorted(name for name in results if name.startswith("counts/"))
    for name in f"counts/{count_set}", f"counts/{DEFAULT_SET}", *others:
        if name in results:
            return results[name].settings(SpellingSettings)
    return _of_senses(store, "space")


def _of_lemmas(store: Snapshot) -> SpellingSettings | None:
    annotations = store.manifest.results.get("annotations")
    return annotations.settings(SpellingSettings) if annotations else _of_senses(store, "annotation")


def _of_senses(store: Snapshot, under: str) -> SpellingSettings | None:
    """An exported model has nothing else."""
    senses = store.manifest.results.get("senses")
    return senses.settings(SpellingSettings, under) if senses and senses.recipe.settings.get(under) else None
