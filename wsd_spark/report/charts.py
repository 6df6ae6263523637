"""The data of the charts, as plain lists. templates/charts.js draws them."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_spark.clustering import StoppingCurve
from wsd_spark.report.change import ChartedTime
from wsd_spark.report.word import NO_SENSE
from wsd_spark.trends.timeline import period_name


def time_charts(trends: pa.Table, time: ChartedTime) -> dict[str, Any]:
    """The shares and the frequencies, from one word's rows of the trends. None is a gap in a line."""
    trends, columns = time.places(trends)
    if not trends:
        return {}
    senses = trends["sense"].fill_null(NO_SENSE).to_numpy()
    ids, firsts, rows = np.unique(senses, return_index=True, return_inverse=True)
    totals, has_text = np.zeros(len(time.periods), np.int64), np.zeros(len(time.periods), bool)
    totals[columns], has_text[time.places(time.volumes)[1]] = trends["total"].to_numpy(), True
    figures = np.full((4, len(ids), len(totals)), np.nan)
    figures[3][:, has_text] = 0
    figures[:, rows, columns] = [trends[name].to_numpy() for name in ("share", "low", "high", "per_million")]
    periods = [period_name(day, time.unit) for day in time.periods.tolist()]
    seen = trends.take(firsts).to_pylist()
    frequencies = {
        "caption": f"Each sense's occurrences per million words of text, by {time.unit}.",
        "periods": periods,
        "senses": [
            {"id": sense, "rate": _plain(rates, 2)}
            | {"first": time.date(row["first_seen"]), "last": time.date(row["last_seen"])}
            for sense, rates, row in zip(ids.tolist(), figures[3], seen, strict=True)
        ],
    }
    shares = {
        "caption": f"Each sense's share of the word's occurrences, by {time.unit}, with its 95% interval.",
        "periods": periods,
        "totals": totals.tolist(),
        "senses": [
            {"id": sense, "share": _plain(share), "low": _plain(low), "high": _plain(high)}
            for sense, share, low, high in zip(ids.tolist(), *figures[:3], strict=True)
        ],
    }
    return {"frequencies": frequencies} | ({"shares": shares} if len(ids) > 1 else {})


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
