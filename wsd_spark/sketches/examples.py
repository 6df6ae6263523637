"""Chooses each sense's examples among its best sentences."""

import heapq
import re
from functools import cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_spark.arrays import first_of_each, run_bounds
from wsd_spark.selection import among_lowest
from wsd_spark.sketches.schemas import EXAMPLES
from wsd_spark.sketches.sums import PATTERN, number_senses

N_CANDIDATES, N_EXAMPLES = 24, 5  # of a sense
_STRONG_COLLOCATES, _LEAST_COUNT = 30, 2
_COLLOCATE_BONUS = 1.5  # for the strongest, and half as much for the last of the strong
_LIKENESS_COST = 3.0
_TOO_ALIKE = 0.6  # as a share of the shorter sentence's words
_WORD = re.compile(r"\w+")


def hopeful(candidates: pa.Table) -> pa.Table:
    """Those that may be among the `best_candidates`, which is quicker to tell."""
    scores = candidates["score"].to_numpy()
    return candidates.filter(among_lowest(number_senses(candidates), -scores, N_CANDIDATES))


def best_candidates(candidates: pa.Table) -> pa.Table:
    """Sorted by sense, the best first. Ties go by place, so the result is that of any partitioning."""
    order = [
        (name, "descending" if name == "score" else "ascending")
        for name in ("word", "sense", "score", "doc_key", "start")
    ]
    ranked = hopeful(candidates).sort_by(order)
    return ranked.filter(first_of_each(number_senses(ranked), N_CANDIDATES))


def choose_examples(candidates: pa.Table, sketch: pa.Table) -> pa.Table:
    """Rows of `EXAMPLES`, from the results of `best_candidates` and `strongest`."""
    sketch = sketch.filter((pc.field("relation") != PATTERN) & (pc.field("count") >= _LEAST_COUNT))
    sketch = sketch.take(np.lexsort([-sketch["log_dice"].to_numpy(), number_senses(sketch)]))
    strong = sketch.filter(first_of_each(number_senses(sketch), _STRONG_COLLOCATES))
    bonuses: dict[tuple[str, int], dict[str, float]] = {}
    for word, sense, collocate in zip(
        *strong.select(["word", "sense", "collocate"]).to_pydict().values(), strict=True
    ):
        own = bonuses.setdefault((word, sense), {})
        own.setdefault(collocate, _COLLOCATE_BONUS * (1 - len(own) / _STRONG_COLLOCATES / 2))

    rows, shown, ranks = [], [], []
    for start, end in pairwise(run_bounds(number_senses(candidates)).tolist()):
        group = candidates[start:end].select(["word", "sense", "text", "score", "collocates"]).to_pydict()
        own = bonuses.get((group["word"][0], group["sense"][0]), {})
        for rank, (row, collocate) in enumerate(_choose(group, own), start=1):
            rows.append(start + row)
            shown.append(collocate)
            ranks.append(rank)
    chosen = candidates.take(np.array(rows, np.int64)).select(EXAMPLES.names[:-2])
    chosen = chosen.set_column(2, "text", pc.replace_substring_regex(chosen["text"], r"\s\s+|\t", " "))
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
    words_of = cache(lambda text: set(_WORD.findall(text)))
    while queue and len(chosen) < N_EXAMPLES:
        row = heapq.heappop(queue)[1]
        text = texts[row].casefold()
        words = words_of(text)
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
