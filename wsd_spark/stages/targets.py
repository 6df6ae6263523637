"""The first step of induce: which targets there are, how often each occurs, and which are too rare."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from wsd_spark.errors import InputError
from wsd_spark.senses.targets import Matcher, Target, content_words, near_spellings, spell, with_inflections
from wsd_spark.settings.targets import DEFAULT_TOP, TargetSettings
from wsd_spark.stages.engine import Engine
from wsd_spark.store.counts import CountSet, TokenisedCorpus
from wsd_spark.store.manifest import DataFile
from wsd_spark.text.word_index import MISSING

TASK_TOKENS = 1 << 25

_RARE_TARGETS_EXPLAINED = 50


@dataclass(frozen=True)
class Chosen:
    """The targets that occur often enough, with their counts, and what to say about the others."""

    targets: list[Target]
    counts: np.ndarray
    n_rare: int
    notices: list[str]


def choose_targets(engine: Engine, counts: CountSet, settings: TargetSettings) -> Chosen:
    """Resolve ``settings`` against the vocabulary, which only tasks read."""
    [(targets, found)] = engine.map("targets", partial(_resolve, counts), [settings])
    if any(" " in target.name for target in targets):
        parts = counts.tokens.parts
        batches = engine.share_out(parts, [part.rows for part in parts], TASK_TOKENS)
        found = np.sum(
            engine.map("count phrases", partial(_count_occurrences, counts.tokens, targets), batches), axis=0
        )
    frequent = found >= settings.min_occurrences
    rare = [(targets[i].name, int(found[i])) for i in np.flatnonzero(~frequent)]
    [notices] = engine.map("spellings", partial(_explain, counts.tokens, settings), [rare]) if rare else [[]]
    if not frequent.any():
        least = f"occurs {settings.min_occurrences} times or more (--min-occurrences)"
        raise InputError("; ".join([f"no target {least}", *notices]))
    return Chosen([targets[i] for i in np.flatnonzero(frequent)], found[frequent], len(rare), notices)


def _resolve(counts: CountSet, settings: TargetSettings) -> tuple[list[Target], np.ndarray]:
    vocabulary, tokenizer = counts.tokens.vocabulary, counts.tokens.tokenizer
    if settings.targets:
        spelt = zip(spell(settings.targets, tokenizer), settings.targets, strict=True)
        names, most = list(dict.fromkeys(name or typed for name, typed in spelt)), len(settings.targets)
    else:
        most = settings.top or DEFAULT_TOP
        words = vocabulary.words[: np.count_nonzero(vocabulary.counts >= settings.min_occurrences)]
        names = content_words(words, counts.stop_words.mask(words, keep_case=tokenizer.keep_case))[: 4 * most]
    if settings.inflections:
        targets = with_inflections(names, vocabulary.words, settings.inflections)[:most]
    else:
        targets = [Target(name, (name,)) for name in names[:most]]

    ids = vocabulary.index.find(pa.array([form for target in targets for form in target.forms], pa.string()))
    found = np.zeros(len(targets), np.int64)
    owners = np.repeat(np.arange(len(targets)), [len(target.forms) for target in targets]) if targets else ids
    np.add.at(found, owners, np.where(ids == MISSING, 0, vocabulary.counts[ids]))
    return targets, found


def _count_occurrences(tokens: TokenisedCorpus, targets: list[Target], parts: list[DataFile]) -> np.ndarray:
    matcher, found = Matcher(targets, pa.array([], pa.string())), np.zeros(len(targets), np.int64)
    for part in parts:
        for occurrences in matcher.find(tokens.stream(part, matcher.index)):
            found += np.bincount(occurrences.targets, minlength=len(targets))
    return found


def _explain(tokens: TokenisedCorpus, settings: TargetSettings, rare: list[tuple[str, int]]) -> list[str]:
    explained, others = rare[:_RARE_TARGETS_EXPLAINED], rare[_RARE_TARGETS_EXPLAINED:]
    spellings = near_spellings([name for name, _ in explained], tokens.vocabulary.words)
    notices = []
    for (name, count), near in zip(explained, spellings, strict=True):
        fault = (
            f"is too rare ({count} of {settings.min_occurrences} occurrences)"
            if count
            else "is not in the corpus"
        )
        notices.append(
            f"the target {name!r} {fault}" + (f"; near spellings: {', '.join(near)}" if near else "")
        )
    if others:
        notices.append(f"also missing or too rare: {', '.join(name for name, _ in others)}")
    return notices
