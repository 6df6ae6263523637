"""Why a store has nothing to say about a word, and how to get it."""

import shlex
from collections.abc import Sequence

import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.senses.stored import StoredSenses, tagged_texts
from wsd_spark.settings.counting import CountSettings
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.tables import words as known

_SOURCES_NAMED = 10


def why_no_senses(store: Snapshot, word: str) -> str:
    """For a word or phrase, in the store's spelling, that is no target."""
    senses, count_set = StoredSenses.find(store), known.searched_set(store)
    if owners := [target for target, forms in known.forms(store).items() if word in forms]:
        return f"{word!r} is a form of the target {owners[0]!r}, which has its senses"
    if lemmas := [name for name in known.lemma_targets(store) if name[:-2] == word]:
        return f"{word!r} is not a target, but {' and '.join(lemmas)} {'are' if lemmas[1:] else 'is'}"
    fault = f"{word!r} is {'a stop word, and ' if is_stop_word(store, word, count_set) else ''}not a target"
    if store.is_model:
        return f"{fault} of this model, so it has no senses"
    if not senses:
        first = _command("induce", store, "--targets", word)
        return f"{fault}: the store has no senses yet; `{first}` finds some"
    add = ["--add", "--targets", word]
    if (
        0
        < (count := known.frequency(store, word, count_set))
        < senses.result.settings(TargetSettings).min_occurrences
    ):
        add += ["--min-occurrences", str(count)]
    return f"{fault}, so it has no senses; `{_command('induce', store, *add)}` finds them"


def why_untagged(store: Snapshot, word: str) -> str:
    if not known.is_target(store, word):
        return why_no_senses(store, word)
    return f"the text has no tags of {word!r}" + (
        "" if tagged_texts(store) else "; `wsd-spark tag` makes them"
    )


def why_no_pairs(store: Snapshot, word: str, count_set: str) -> str:
    if " " in word or " " in known.forms(store).get(word, [""])[0]:  # the segmenter may cut a target
        return f"{word!r} is a phrase, and only single words have collocations"
    if is_stop_word(store, word, count_set):
        recount = shlex.join(
            ["wsd-spark", "count", "--out", store.folder.url, "--set", "all", "--stop-words", "none"]
        )
        return f"{word!r} is a stop word, so it has no collocations; `{recount}` counts them, for `--set all`"
    least = store.result(f"counts/{count_set}").settings(CountSettings).min_count
    return f"{word!r} has no collocations: no word is with it {least} times, and more often than by chance"


def why_not_found(store: Snapshot, typed: str, words: Sequence[str], count_set: str) -> str:
    """For a query without a match. ``words`` are those of its words that have no wildcard."""
    if not known.has_counts(store, count_set):
        return f"{typed!r} is not in the text"
    vocabulary = known.vocabulary(store, count_set)
    absent = [word for word in words if not known.is_among(word, vocabulary)]
    if not absent:
        return f"{typed!r} is not in the corpus" + (", although each of its words is" if words[1:] else "")
    subject = typed if len(words) == 1 and "*" not in typed else absent[0]
    return known.with_near_spellings(f"{subject!r} is not in the corpus", absent[0], vocabulary)


def why_no_rows(store: Snapshot, typed: str, word: str, table: str, count_set: str) -> str:
    """For a word that a table has no row about."""
    if not word:
        return f"{typed!r} holds no word, as the store divides text into words"
    is_absent = known.has_counts(store, count_set) and not known.frequency(store, word, count_set)
    if not known.is_target(store, word) and (table == "concordance" or (is_absent and word.isalnum())):
        return why_not_found(store, typed, word.split(), count_set)
    if table == "pairs":
        return why_no_pairs(store, word, count_set)
    if table == "vectors":
        return f"{word!r} has no vector, since only the most frequent single words get one (`embed --rows`)"
    if table in ("senses", "tags", "trends", "sketch", "examples") and not known.is_target(store, word):
        return why_no_senses(store, word)
    if table == "senses":
        return f"all senses of {word!r} are hidden; `wsd-spark curate undo` brings them back"
    return f"the table {table} has no row about {word!r}"


def sources_as_stored(typed: Sequence[str], sources: set[str], kind: str) -> set[str]:
    """The ``sources`` that were named, in whatever letter case. ``kind`` says which documents have them."""
    names = {name.casefold() for name in typed}
    if unknown := names - {source.casefold() for source in sources}:
        listed = ", ".join(sorted(sources)[:_SOURCES_NAMED]) + (
            ", …" if len(sources) > _SOURCES_NAMED else ""
        )
        raise InputError(
            f"--sources: no {kind} is from {min(unknown)!r}" + (f"; there are: {listed}" if listed else "")
        )
    return {source for source in sources if source.casefold() in names}


def is_stop_word(store: Snapshot, word: str, count_set: str) -> bool:
    from wsd_spark.text.stop_words import StopWords  # loads Numba, for which a look-up has no time

    if not (counts := store.manifest.results.get(f"counts/{count_set}")):
        return False
    stop_words, keep_case = (
        StopWords(**counts.recipe.settings["stop_list"]),
        counts.settings(CountSettings).keep_case,
    )
    return bool(stop_words.mask(pa.array([word]), keep_case=keep_case)[0])


def _command(name: str, store: Snapshot, *arguments: str) -> str:
    return shlex.join(["wsd-spark", name, store.folder.url, *arguments])
