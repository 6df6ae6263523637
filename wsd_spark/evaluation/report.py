"""An evaluation as text for people and as JSON for programs."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from wsd_spark.evaluation.comparison import PairedTest
from wsd_spark.evaluation.confusion import Confusion
from wsd_spark.evaluation.evaluation import Evaluation
from wsd_spark.evaluation.scores import MEASURES

_TITLES = {
    "v_measure": "V-measure",
    "paired_f": "paired F",
    "supervised_recall": "supervised recall",
    "adjusted_rand": "adjusted Rand",
    "b_cubed_precision": "B-cubed precision",
    "b_cubed_recall": "B-cubed recall",
    "b_cubed_f": "B-cubed F",
    "b_cubed_f_weighted": "B-cubed F, weighted",
    "precision": "mapped precision",
    "recall": "mapped recall",
    "f": "mapped F",
    "purity": "purity",
    "entropy": "entropy",
}
_FOR_EACH_WORD = ("v_measure", "paired_f", "adjusted_rand", "f")


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    """The overall scores at the top level, then the baseline's, each word's and the notes."""
    words = {}
    for name, word in evaluation.words.items():
        table = word.confusion
        mapping = {table.clusters[r]: table.senses[c] for r, c in zip(*table.mapping, strict=True)}
        words[name] = asdict(word.scores) | {"baseline": asdict(word.baseline), "mapping": mapping}
    rest = {"baseline": asdict(evaluation.baseline), "words": words, "notes": dict(evaluation.notes)}
    return asdict(evaluation.scores) | rest


def overall_report(evaluation: Evaluation) -> str:
    """Every measure in percent, beside that of one cluster a word."""
    scores, baseline = evaluation.scores, evaluation.baseline
    rows = [["", "key", "one cluster"], ["clusters a word", f"{scores.clusters:.2f}", "1.00"]]
    rows += [[_TITLES[m], _percent(getattr(scores, m)), _percent(getattr(baseline, m))] for m in MEASURES]
    return (
        f"words: {len(evaluation.words):,}   instances: {scores.instances:,}   "
        f"unclustered: {scores.unclustered:,}   senses a word: {scores.senses:.2f}\n\n{_columns(rows)}"
    )


def word_report(evaluation: Evaluation) -> str:
    """A line for each word, with the score of one cluster in brackets."""
    rows = [["word", "instances", "senses", "clusters", *(_TITLES[m] for m in _FOR_EACH_WORD)]]
    for name, word in evaluation.words.items():
        counts = word.scores.instances, word.scores.senses, word.scores.clusters
        pairs = ((getattr(word.scores, m), getattr(word.baseline, m)) for m in _FOR_EACH_WORD)
        rows.append([name, *map(str, counts), *(f"{_percent(a)} ({_percent(b)})" for a, b in pairs)])
    return _columns(rows)


def confusion_report(confusion: Confusion) -> str:
    """The table with the mapping on its diagonal; ``*`` marks unmapped clusters and ``#`` unmapped senses.

    Totals and percentages are of the clustered instances.
    """
    mapped_rows, mapped_columns = confusion.mapping
    mapped = len(mapped_rows)
    order = [*mapped_rows, *np.setdiff1d(range(len(confusion.clusters)), mapped_rows)]
    across = [*mapped_columns, *np.setdiff1d(range(len(confusion.senses)), mapped_columns)]
    counts = confusion.counts[np.ix_(order, across)]
    total = counts.sum()

    def share(count: int) -> str:
        return _percent(count / total if total else 0)

    rows = [["", *(confusion.senses[c] + "#" * (n >= mapped) for n, c in enumerate(across)), "total", "%"]]
    for n, (row, cells) in enumerate(zip(order, counts, strict=True)):
        name = confusion.clusters[row] + "*" * (n >= mapped)
        rows.append([name, *map(str, cells), str(cells.sum()), share(cells.sum())])
    rows.append(["total", *map(str, counts.sum(axis=0)), str(total), ""])
    rows.append(["%", *map(share, counts.sum(axis=0)), "", ""])
    if missing := confusion.unclustered.sum():
        rows.append(["unclustered", *map(str, confusion.unclustered[across]), str(missing), ""])
    agreeing = counts.trace()
    return (
        f"{_columns(rows)}\n"
        f"precision {agreeing}/{counts[:mapped].sum()}, recall {agreeing}/{confusion.instances}"
    )


def comparison_report(tests: Mapping[str, PairedTest]) -> str:
    """For each measure, the mean difference over words in points, and whether chance explains it."""
    rows = [["", "difference", "higher", "lower", "t", "p"]]
    for measure, test in tests.items():
        verdict = ["-", "-"] if test.t is None else [f"{test.t:.2f}", f"{test.p:.2g}"]
        rows.append([_TITLES[measure], _percent(test.difference), str(test.wins), str(test.losses), *verdict])
    return _columns(rows)


def _percent(share: float) -> str:
    return f"{100 * share:z.2f}"


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return "\n".join("  ".join(line).rstrip() for line in lines)
