"""Tells the senses that are a name, or one fixed phrase, from those of the common word."""

import numpy as np

from wsd_spark.methods.default.cues import capital_shares
from wsd_spark.senses.contexts import FRAME_REACH, REACH
from wsd_spark.senses.groups import Groups
from wsd_spark.text.marks import AFTER_PAUSE, AFTER_STOP, CAPITAL

NAME, PHRASE = "name", "phrase"

_NAME_CAPITALS = 0.75
_LOWER_CASE_USES = 0.02
_CAPITAL_NEIGHBOURS = 0.5
_PHRASE_SHARE = 0.6


def sense_kinds(senses: Groups) -> list[str | None]:
    """For each sense NAME, PHRASE or None.

    A capital alone makes no name, since German gives one to every noun. The word must also occur in lower
    case, or mostly stand beside another capital.
    """
    contexts, sizes = senses.contexts, senses.sizes
    own, before, after = (contexts.marks[:, FRAME_REACH + step] for step in (0, -1, 1))
    gap = AFTER_PAUSE | AFTER_STOP
    is_joined = np.column_stack([own & gap == 0, after & gap == 0])
    has_capital_beside = (is_joined & (np.column_stack([before, after]) & CAPITAL > 0)).any(axis=1)
    is_name = (capital_shares(senses) >= _NAME_CAPITALS) & (
        (np.mean(contexts.cases < 0) >= _LOWER_CASE_USES)
        | (senses.totals(has_capital_beside) >= _CAPITAL_NEIGHBOURS * sizes)
    )
    neighbours = contexts.words[:, [REACH - 1, REACH + 1]]
    neighbours = np.where(is_joined & (contexts.space.weights[neighbours] > 0), neighbours, -1)
    is_phrase = [
        max(_commonest_count(side) for side in neighbours[senses.labels == sense].T) >= _PHRASE_SHARE * size
        for sense, size in enumerate(sizes)
    ]
    kinds = zip(is_name, is_phrase, strict=True)
    return [NAME if name else PHRASE if phrase else None for name, phrase in kinds]


def _commonest_count(words: np.ndarray) -> int:
    return int(np.unique(words[words >= 0], return_counts=True)[1].max(initial=0))
