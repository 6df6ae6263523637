"""The words that go with each tag: by side and distance, by grammatical relation, and in patterns."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from wsd_spark.annotation.annotations import LETTER_OF_POS, Annotations
from wsd_spark.annotation.dependencies import dependencies
from wsd_spark.arrays import ranges
from wsd_spark.sketches.occurrences import TaggedTokens
from wsd_spark.sketches.sums import PATTERN, SIDES
from wsd_spark.text.marks import AFTER_PAUSE, AFTER_STOP
from wsd_spark.text.tokens import BREAK, Tokens

REACH = 5  # words to either side, as in the default window of pairs

# What a dependent is to its head, and the head to the dependent. A passive's subject is the verb's object.
_RELATIONS = {
    **dict.fromkeys(["obj", "nsubjpass"], ("object", "object of")),
    **dict.fromkeys(["amod", "advmod", "compound", "nmod"], ("modifier", "modifies")),
    **dict.fromkeys(["xcomp", "ccomp", "acomp"], ("complement", "complement of")),
    "nsubj": ("subject", "subject of"),
    "iobj": ("indirect object", "indirect object of"),
    "poss": ("possessor", "possessor of"),
    "conj": ("and/or", "and/or"),
    "prt": ("particle", None),
}


class CollocateLinks(NamedTuple):
    """The tag ``tags[i]`` has the collocate ``collocates[i]`` in the relation ``relations[i]``."""

    tags: np.ndarray
    relations: pa.DictionaryArray
    collocates: pa.DictionaryArray


def by_side(tagged: TaggedTokens, stop: np.ndarray) -> CollocateLinks:
    """The words within `REACH` in the tag's context, except stop words."""
    tags, sides, words = _within_reach(tagged.tokens.ids, tagged.firsts, tagged.lasts, ~stop)
    return CollocateLinks(tags, _coded(sides, pa.array(SIDES)), _coded(words, tagged.tokens.words))


@njit(cache=True)
def _within_reach(
    ids: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, is_listed: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every word is written and only listed ones are kept, which is faster than a branch."""
    tags, sides, words = np.empty((3, 2 * REACH * len(firsts)), np.int32)
    size = np.uint64(0)
    for tag in range(len(firsts)):
        for side in range(2):
            at, step = (lasts[tag], 1) if side else (firsts[tag], -1)
            for distance in range(1, REACH + 1):
                at += step
                word = ids[np.uint64(at)] if 0 <= at < len(ids) else np.int32(BREAK)
                if word == BREAK:
                    break
                tags[size], sides[size], words[size] = tag, side + 2 * (distance > 1), word
                size += np.uint64(is_listed[np.uint32(word)])
    return tags[:size], sides[:size], words[:size]


def in_patterns(tagged: TaggedTokens, stop: np.ndarray) -> CollocateLinks:
    """The stop word before a tag, the one after it, and both, where no punctuation comes between."""
    ids, marks, is_stop = tagged.tokens.ids, tagged.marks, np.append(stop, False)
    nothing, following = len(stop), np.minimum(tagged.lasts + 1, len(ids) - 1)

    def joined(neighbours: np.ndarray, later: np.ndarray) -> np.ndarray:
        is_joined = is_stop[ids[neighbours]] & (marks[later] & (AFTER_PAUSE | AFTER_STOP) == 0)
        is_joined[is_joined] = ~_follows_apostrophe(tagged.tokens, neighbours[is_joined])
        return np.where(is_joined, ids[neighbours], nothing).astype(np.int64)

    before, after = joined(tagged.firsts - 1, tagged.firsts), joined(following, following)
    kinds = [
        (before != nothing, before << 32 | nothing),
        (after != nothing, nothing << 32 | after),
        ((before != nothing) & (after != nothing), before << 32 | after),
    ]
    patterns = pa.array(np.concatenate([keys[is_found] for is_found, keys in kinds])).dictionary_encode()
    words = pa.concat_arrays([tagged.tokens.words.cast(pa.string()), pa.array([""])])
    lefts, rights = np.divmod(patterns.dictionary.to_numpy(), 1 << 32)
    return CollocateLinks(
        np.concatenate([np.flatnonzero(is_found) for is_found, _ in kinds]),
        _coded(np.zeros(len(patterns), np.int32), pa.array([PATTERN])),
        _coded(
            patterns.indices.to_numpy(),
            pc.binary_join_element_wise(words.take(lefts), words.take(rights), "\t"),
        ),
    )


def by_grammar(
    annotations: Annotations, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> CollocateLinks:
    """The lemmas of the nouns, verbs, adjectives, adverbs and particles that are linked with each tag."""
    firsts, lasts = annotations.find(rows, starts), annotations.find(rows, ends - 1)
    links = dependencies(annotations)
    names = [_names(relation) for relation in links.relations.to_pylist()]
    relations = pa.array([name for pair in names for name in pair], pa.string()).dictionary_encode()
    owners, others = np.append(links.heads, links.dependents), np.append(links.dependents, links.heads)
    kinds = relations.indices.fill_null(-1).to_numpy()[
        np.append(2 * links.relation_ids, 2 * links.relation_ids + 1)
    ]
    is_particle = kinds == (relations.dictionary.index("particle").as_py())
    listed = np.flatnonzero((kinds >= 0) & (is_particle | (LETTER_OF_POS[annotations.pos[others]] >= 0)))
    listed = listed[np.argsort(owners[listed], kind="stable")]

    lowest, beyond = np.searchsorted(owners[listed], firsts), np.searchsorted(owners[listed], lasts + 1)
    sizes = (beyond - lowest) * ((firsts >= 0) & (lasts >= 0))
    tags, found = np.repeat(np.arange(len(firsts)), sizes), listed[ranges(lowest, sizes)]
    is_outside = (others[found] < firsts[tags]) | (others[found] > lasts[tags])
    tags, found = tags[is_outside], found[is_outside]
    return CollocateLinks(
        tags,
        _coded(kinds[found], relations.dictionary),
        _coded(annotations.lemma_ids[others[found]], annotations.lemmas),
    )


def _follows_apostrophe(tokens: Tokens, positions: np.ndarray) -> np.ndarray:
    """As the s of "Brazil's" does. The last two bytes of ’ are 80 99."""
    last, previous = (tokens.data[tokens.starts[positions].astype(np.int64) - back] for back in (1, 2))
    return (last == ord("'")) | ((last == 0x99) & (previous == 0x80))


def _names(relation: str) -> tuple[str | None, str | None]:
    if relation.startswith("prep:"):
        return f"preposition {relation[5:]}", f"after preposition {relation[5:]}"
    return _RELATIONS.get(relation, (None, None))


def _coded(ids: np.ndarray, names: pa.Array) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(
        ids.astype(np.int32, copy=False), names.cast(pa.string()), safe=False
    )
