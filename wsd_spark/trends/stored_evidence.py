"""The evidence for a change: the words that now stand beside a word, and examples from both sides."""

from collections.abc import Mapping, Sequence
from typing import TypeVar, cast

import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.counts.stored import StopList, tokenizer_for
from wsd_spark.tables.words import searched_set
from wsd_spark.text.excerpts import surroundings
from wsd_spark.text.tokens import Tokenizer
from wsd_spark.trends.evidence import contrast, usual_words
from wsd_spark.trends.findings import ChangeEvidence, ShiftedWord, UnfitWord, Use
from wsd_spark.trends.stored_sides import Comparison
from wsd_spark.trends.stored_uses import ANY, UNFIT, USES, by_word, sample_text, sample_uses

_USES, _BACKGROUND = 300, 2000
_NEAR = 100  # characters on each side, as many as an example shows
_WORDS_AT_A_TIME = 500

_Found = TypeVar("_Found", bound=ShiftedWord | UnfitWord)


def with_evidence(comparison: Comparison, words: Sequence[_Found], n_examples: int) -> list[_Found]:
    """Each with what sets its new uses apart from all its earlier ones. Without examples, no text is read.

    New uses are those of the sense that grew most, or those that fit none. Earlier examples are of the sense
    that shrank most, if the sample has any.
    """
    kinds = {
        found.word: (found.senses[-1].sense or 0, found.senses[0].sense or UNFIT)
        if isinstance(found, ShiftedWord)
        else (ANY, UNFIT)
        for found in words
    }
    evidence = _find_evidence(comparison, kinds, n_examples)
    return [cast(_Found, found.model_copy(update=dict(evidence[found.word]))) for found in words]


def _find_evidence(
    comparison: Comparison, kinds: Mapping[str, tuple[int, int]], n_examples: int
) -> dict[str, ChangeEvidence]:
    evidence = dict.fromkeys(kinds, ChangeEvidence())
    tokenizer, words = tokenizer_for(comparison.later.parts[0].tokens.settings), list(kinds)
    if not (words and n_examples):
        return evidence
    usual = _usual_words(comparison, tokenizer)
    for first in range(0, len(words), _WORDS_AT_A_TIME):
        grown = {word: kinds[word][1] for word in words[first : first + _WORDS_AT_A_TIME]}
        earlier = by_word(sample_uses(comparison, comparison.earlier, dict.fromkeys(grown, ANY), _USES))
        for word, uses in by_word(sample_uses(comparison, comparison.later, grown, _USES)).items():
            all_old = earlier.get(word, USES.empty_table())
            old = all_old.filter(pc.field("sense") == kinds[word][0]) or all_old
            new_uses, old_uses = _distinct(uses), _distinct(old)
            texts, old_texts = list(new_uses), list(old_uses)
            markers, chosen = contrast(texts, list(_distinct(all_old)), tokenizer, n_examples, usual)
            _, old_chosen = contrast(old_texts, texts, tokenizer, n_examples)
            evidence[word] = ChangeEvidence(
                markers=markers,
                examples=[_use(uses, new_uses[texts[number]]) for number in chosen],
                earlier_examples=[_use(old, old_uses[old_texts[number]]) for number in old_chosen],
            )
    return evidence


def _usual_words(comparison: Comparison, tokenizer: Tokenizer) -> dict[str, float]:
    """On the later side. Stop words are taken to stand everywhere, so that they mark nothing."""
    usual = usual_words(list(_distinct(sample_text(comparison, comparison.later, _BACKGROUND))), tokenizer)
    counts = comparison.store.manifest.results.get(f"counts/{searched_set(comparison.store)}")
    if not counts:
        return usual
    words = pa.array(list(usual), pa.string())
    is_stopped = counts.settings(StopList).stop_list.mask(words, keep_case=tokenizer.keep_case)
    return usual | dict.fromkeys(words.filter(is_stopped).to_pylist(), 1)


def _distinct(uses: pa.Table) -> dict[str, int]:
    """Each text once, so that boilerplate does not decide, with its row."""
    sides = pc.utf8_slice_codeunits(uses["left"], -_NEAR), pc.utf8_slice_codeunits(uses["right"], 0, _NEAR)
    left = pc.replace_substring_regex(sides[0], r"^\S{1,25} ", "", max_replacements=1)  # may be half a word
    right = pc.replace_substring_regex(sides[1], r" \S{1,25}$", "")
    texts = pc.binary_join_element_wise(left, uses["match"], right, "").to_pylist()
    return {text: row for row, text in enumerate(texts)}


def _use(uses: pa.Table, row: int) -> Use:
    [use] = uses[row : row + 1].to_pylist()
    start = len(use["left"])
    left, right = surroundings(use["left"] + use["match"] + use["right"], start, start + len(use["match"]))
    return Use(text=left + use["match"] + right, start=len(left), end=len(left + use["match"]), **use)
