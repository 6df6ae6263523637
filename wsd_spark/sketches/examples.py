"""Chooses each sense's examples among its best sentences."""

import heapq
import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import run_bounds
from wsd_spark.sketches.sums import PATTERN, first_of_each, sense_numbers

_SENTENCE = {
    "word": pa.string(),
    "sense": pa.int32(),
    "text": pa.string(),
    "source": pa.string(),
    "date": pa.date32(),
    "title": pa.string(),
    "doc_id": pa.string(),
    "doc_key": pa.int64(),
    "start": pa.int32(),
    "end": pa.int32(),
}
CANDIDATES = pa.schema(_SENTENCE | {"score": pa.float32(), "collocates": pa.list_(pa.string())})
EXAMPLES = pa.schema(_SENTENCE | {"collocate": pa.string(), "rank": pa.int32()})

N_CANDIDATES, N_EXAMPLES = 40, 5  # of a sense
_STRONG_COLLOCATES = 30
_COLLOCATE_BONUS = 1.5  # for the strongest, and half as much for the last of the strong
_LIKENESS_COST = 3.0
_TOO_ALIKE = 0.6  # as a share of the shorter sentence's words
_WORD = re.compile(r"\w+")


def best_candidates(candidates: pa.Table) -> pa.Table:
    """Sorted by sense, the best first. Ties go by place, so the result is that of any partitioning."""
    order = [
        (name, "descending" if name == "score" else "ascending")
        for name in ("word", "sense", "score", "doc_key", "start")
    ]
    ranked = candidates.sort_by(order)
    return ranked.filter(first_of_each(sense_numbers(ranked), N_CANDIDATES))


def choose_examples(candidates: pa.Table, sketch: pa.Table) -> pa.Table:
    """Rows of `EXAMPLES`, from the results of `best_candidates` and `scored`."""
    is_word = pc.match_substring_regex(sketch["collocate"], r"\pL")
    sketch = sketch.filter(pc.and_(is_word, pc.not_equal(sketch["relation"], PATTERN)))
    strong = sketch.filter(first_of_each(sense_numbers(sketch), _STRONG_COLLOCATES))
    bonuses: dict[tuple[str, int], dict[str, float]] = {}
    for word, sense, collocate in zip(
        *strong.select(["word", "sense", "collocate"]).to_pydict().values(), strict=True
    ):
        own = bonuses.setdefault((word, sense), {})
        own.setdefault(collocate, _COLLOCATE_BONUS * (1 - len(own) / _STRONG_COLLOCATES / 2))

    rows, shown, ranks = [], [], []
    for start, end in pairwise(run_bounds(sense_numbers(candidates)).tolist()):
        group = candidates[start:end].select(["word", "sense", "text", "score", "collocates"]).to_pydict()
        own = bonuses.get((group["word"][0], group["sense"][0]), {})
        for rank, (row, collocate) in enumerate(_choose(group, own), start=1):
            rows.append(start + row)
            shown.append(collocate)
            ranks.append(rank)
    chosen = candidates.take(np.array(rows, np.int64)).select(list(_SENTENCE))
    return pa.table([*chosen.columns, shown, ranks], schema=EXAMPLES)


def _choose(candidates: dict[str, list], bonuses: dict[str, float]) -> list[tuple[int, str | None]]:
    """Greedily: a collocate earns its bonus once, and likeness to a chosen sentence costs.

    A merit can only fall, so a sentence is judged again only when it heads the queue.
    """
    texts, scores, collocates = candidates["text"], candidates["score"], candidates["collocates"]
    queue = [(-score - _COLLOCATE_BONUS, row) for row, score in enumerate(scores)]
    chosen: list[tuple[int, str | None]] = []
    earlier: list[set[str]] = []
    used: set[str] = set()
    while queue and len(chosen) < N_EXAMPLES:
        row = heapq.heappop(queue)[1]
        text = texts[row].casefold()
        words = set(_WORD.findall(text))
        likeness = max(
            (len(words & other) / (min(len(words), len(other)) or 1) for other in earlier), default=0
        )
        if likeness > _TOO_ALIKE:
            continue
        # The reach of a collocate may pass the sentence's end.
        held = [word for word in bonuses.keys() & collocates[row] if word.casefold() in text]
        best = max(held, key=lambda word: (word not in used, bonuses[word]), default=None)
        bonus = 0 if best is None else _COLLOCATE_BONUS / 4 if best in used else bonuses[best]
        entry = -scores[row] - bonus + _LIKENESS_COST * likeness, row
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
            continue
        chosen.append((row, best))
        earlier.append(words)
        used.update(held)
    return chosen
