"""The first step of induce: which targets there are, how often each occurs, and which are too rare."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.annotation.stored import AnnotatedText
from wsd_spark.counts.stored import CountSet, TokenisedCorpus
from wsd_spark.engine.engine import Engine
from wsd_spark.senses.lemmas import lemma_target
from wsd_spark.senses.targets import (
    Inflector,
    Matcher,
    NoNewTargetError,
    Occurrences,
    Target,
    content_words,
    explain_rare,
    near_spellings,
    no_target_error,
    spell,
)
from wsd_spark.settings.targets import TargetSettings
from wsd_spark.store.store import Snapshot
from wsd_spark.text.scripts import without_spaces
from wsd_spark.text.tokens import renumber

_TASK_TOKENS = 1 << 25


@dataclass(frozen=True)
class Chosen:
    """The targets that occur often enough, with their counts, and what to say about the others."""

    targets: list[Target]
    counts: np.ndarray
    n_rare: int
    notices: list[str]


def wants_annotations(store: Snapshot, counts: CountSet, settings: TargetSettings) -> bool:
    """Whether a target is a lemma. A token such as ``bank.n`` is a word until the corpus is annotated."""
    names = [typed for typed in settings.named if lemma_target(typed)]
    if not names or "annotations" in store.manifest.results:
        return bool(names)
    whole = set(map(lemma_target, counts.tokens.tokenizer.tokenize(names).words.to_pylist()))
    return not whole.issuperset(map(lemma_target, names))


def part_batches(engine: Engine, tokens: TokenisedCorpus) -> list[list[int]]:
    """The numbers of the parts that each task is to search."""
    return engine.share_out(range(len(tokens.parts)), [part.rows for part in tokens.parts], _TASK_TOKENS)


def find_in_part(
    tokens: TokenisedCorpus, annotated: AnnotatedText | None, matcher: Matcher, number: int
) -> tuple[np.ndarray, Iterator[Occurrences]]:
    """A part's tokens, numbered by the matcher's index, and the occurrences among them."""
    if annotated is None:
        ids = tokens.stream(tokens.parts[number], matcher.index)
        return ids, matcher.find(ids)
    texts, annotations = annotated.read(number)
    placed = tokens.tokenizer.tokenize(texts)  # the stored ids lack their characters' places
    ids = renumber(placed.ids, placed.words, matcher.index)
    return ids, matcher.find_annotated(ids, placed, annotations)


def choose_targets(
    engine: Engine, counts: CountSet, settings: TargetSettings, annotated: AnnotatedText | None = None
) -> Chosen:
    """Resolve ``settings`` against the vocabulary, which only tasks read. Lemmas need ``annotated``."""
    resolve = partial(_resolve, counts, lemmas=annotated is not None)
    [(targets, found)] = engine.map("targets", resolve, [settings])
    if settings.known and not targets:
        raise NoNewTargetError
    if annotated or any(" " in form for target in targets for form in target.forms):
        count = partial(_count_occurrences, counts.tokens, annotated, targets)
        [found] = engine.shuffle("count targets", count, part_batches(engine, counts.tokens), _add_up, 1)
    frequent = found >= np.array([settings.least(target.name) for target in targets], np.int64)
    rare = [(targets[i], int(found[i])) for i in np.flatnonzero(~frequent)]
    [notices] = engine.map("spellings", partial(_explain, counts.tokens, settings), [rare]) if rare else [[]]
    if not frequent.any():
        raise no_target_error(settings.min_occurrences, notices)
    return Chosen([targets[i] for i in np.flatnonzero(frequent)], found[frequent], len(rare), notices)


def _resolve(counts: CountSet, settings: TargetSettings, *, lemmas: bool) -> tuple[list[Target], np.ndarray]:
    vocabulary, tokenizer = counts.tokens.vocabulary, counts.tokens.tokenizer
    spelling = replace(tokenizer.spelling, keep_case=False)
    by_lemma = {typed: name for typed in settings.named if lemmas and (name := lemma_target(typed, spelling))}
    plain = [typed for typed in settings.named if typed not in by_lemma]
    named = (
        [name or typed for name, typed in zip(spell(plain, tokenizer), plain, strict=True)] if plain else []
    )
    frequent = _frequent_words(counts, settings) if settings.n_frequent else []
    if settings.inflections:
        endings = pa.array([name.rpartition(" ")[2] for name in named], pa.string())
        stopped = endings.filter(counts.stop_words.mask(endings, keep_case=tokenizer.keep_case))
        inflector = Inflector(vocabulary.words, settings.inflections, spelling)
        lists = [inflector.targets(names, set(stopped.to_pylist())) for names in (frequent, named)]
    else:
        lists = [[Target(name, (name,)) for name in names] for names in (frequent, named)]
    chosen = [*lists[0][: settings.n_frequent], *lists[1], *(Target(name, ()) for name in by_lemma.values())]
    if tokenizer.segments:
        chosen = [Target(without_spaces(name), forms) for name, forms in chosen]
    targets = list({target.name: target for target in chosen if target.name not in settings.known}.values())

    forms = pa.array([form for target in targets for form in target.forms], vocabulary.words.type)
    rows = np.flatnonzero(pc.is_in(vocabulary.words, forms))  # the vocabulary is too large to be hashed
    ids = pc.index_in(forms, vocabulary.words.take(rows)).fill_null(len(rows)).to_numpy()
    found = np.zeros(len(targets), np.int64)
    owners = np.repeat(np.arange(len(targets)), [len(target.forms) for target in targets]) if targets else ids
    np.add.at(found, owners, np.append(vocabulary.counts[rows], 0)[ids])
    return targets, found


def _frequent_words(counts: CountSet, settings: TargetSettings) -> list[str]:
    """More than are wanted, since several may be forms of one lemma."""
    vocabulary = counts.tokens.vocabulary
    words = vocabulary.words[: np.count_nonzero(vocabulary.counts >= settings.min_occurrences)]
    stop = counts.stop_words.mask(words, keep_case=counts.tokens.tokenizer.keep_case)
    return content_words(words, stop)[: 4 * settings.n_frequent]


def _count_occurrences(
    tokens: TokenisedCorpus, annotated: AnnotatedText | None, targets: list[Target], parts: list[int]
) -> Iterator[tuple[int, bytes]]:
    matcher, found = Matcher(targets, pa.array([], pa.string())), np.zeros(len(targets), np.int64)
    for number in parts:
        for occurrences in find_in_part(tokens, annotated, matcher, number)[1]:
            found += np.bincount(occurrences.targets, minlength=len(targets))
    yield 0, np.append(found, 0).tobytes()  # an empty block would not arrive


def _add_up(_: int, blocks: Iterator[bytes]) -> np.ndarray:
    return reduce(np.add, (np.frombuffer(block, np.int64) for block in blocks))[:-1]


def _explain(tokens: TokenisedCorpus, settings: TargetSettings, rare: list[tuple[Target, int]]) -> list[str]:
    lemmas = {target.name for target, _ in rare if not target.forms}

    def absence(name: str) -> str:
        is_mistaken = lemma_target(name) and name not in lemmas
        return "is not in the corpus" + (
            " as a word, and this method takes no lemma targets" if is_mistaken else ""
        )

    def spellings(name: str) -> list[str]:
        word = name.rpartition(".")[0] if name in lemmas else name
        return [near + name.removeprefix(word) for near in near_spellings(word, tokens.vocabulary.words)]

    counts = {target.name: count for target, count in rare}
    return explain_rare(counts, settings.min_occurrences, absence, spellings)
