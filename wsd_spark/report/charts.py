"""The data of the charts, as plain lists. templates/charts.js draws them."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_spark.clustering import StoppingCurve
from wsd_spark.report.word import NO_SENSE

_DATE_TYPES = {"day": "datetime64[D]", "month": "datetime64[M]", "year": "datetime64[Y]"}


def shares_chart(shares: pa.Table, period: str) -> dict[str, Any]:
    """From one word's rows of shares, one for each dated period and sense."""
    dates, columns = np.unique(shares["period"].to_numpy(), return_inverse=True)
    ids, rows = np.unique(shares["sense"].fill_null(NO_SENSE).to_numpy(), return_inverse=True)
    totals = np.zeros(len(dates), np.int64)
    totals[columns] = shares["total"].to_numpy()
    figures = np.full((3, len(ids), len(dates)), np.nan)
    figures[:, rows, columns] = [shares[name].to_numpy() for name in ("share", "low", "high")]
    return {
        "caption": f"Each sense's share of the word's occurrences, by {period}, with its 95% interval.",
        "periods": np.datetime_as_string(dates.astype(_DATE_TYPES[period])).tolist(),
        "totals": totals.tolist(),
        "senses": [
            {"id": sense, "share": _plain(share), "low": _plain(low), "high": _plain(high)}
            for sense, share, low, high in zip(ids.tolist(), *figures, strict=True)
        ],
    }


def curve_chart(curve: StoppingCurve, n_clusters: int) -> dict[str, Any]:
    caption = f"The {curve.measure} for each number of clusters. The stopping rule chose {curve.chosen}."
    if n_clusters < curve.chosen:
        caption += f" Of those, {n_clusters} kept enough instances."
    if curve.threshold is not None:
        caption += f" The level line is the threshold, {curve.threshold:g}."
    return {
        "caption": caption,
        "measure": curve.measure,
        "values": _plain(curve.values, digits=5),
        "chosen": int(curve.chosen),
        "threshold": curve.threshold,
    }


def dendrogram_chart(
    children: np.ndarray, levels: np.ndarray, senses: np.ndarray, sizes: np.ndarray, *, n_branches: int
) -> dict[str, Any]:
    """The top of a tree whose merge i, at ``levels[i]``, joins two nodes into node n + i.

    Each of the n leaves stands for ``sizes`` instances of one of ``senses``. A branch of the chart is named
    after its commonest sense.
    """
    n = len(senses)
    first_shown = max(n, 2 * n - n_branches)
    levels = np.concatenate([np.full(n, np.nan), levels])
    spread = np.ptp(levels[first_shown:]) or 0.1
    # Similarities fall toward the root, and some criteria rise.
    toward_leaves = 1 if levels[n] >= levels[-1] else -1
    floor = toward_leaves * (toward_leaves * levels[first_shown:]).max() + toward_leaves * 0.15 * spread

    branch_of = np.arange(2 * n - 1)
    for node in range(first_shown - 1, n - 1, -1):
        branch_of[children[node - n]] = branch_of[node]
    leaves: list[dict[str, Any]] = []
    forks: list[dict[str, Any]] = []

    def place(node: int, parent: float) -> tuple[float, float]:
        if node < first_shown:
            members = branch_of[:n] == node
            counts = np.bincount(senses[members], sizes[members])
            about = {"sense": int(counts.argmax()), "pure": bool(counts.max() == counts.sum())}
            leaves.append(about | {"size": int(counts.sum()), "level": float(floor), "parent": parent})
            return float(floor), len(leaves) - 1
        level = float(f"{levels[node]:.5g}")
        ends = [place(child, level) for child in children[node - n].tolist()]
        forks.append({"level": level, "ends": ends})
        return level, (ends[0][1] + ends[1][1]) / 2

    place(2 * n - 2, np.nan)
    return {"leaves": leaves, "forks": forks, "rising": toward_leaves > 0}


def _plain(values: np.ndarray, digits: int = 3) -> list[float | None]:
    rounded = np.asarray(values, np.float64).round(digits)
    return [value if math.isfinite(value) else None for value in rounded.tolist()]
