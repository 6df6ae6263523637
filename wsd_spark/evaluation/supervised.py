"""Supervised recall: clusters are mapped to senses on 80% of the instances and judged on the other 20%.

The mapping is that of Agirre et al. (2006), which SemEval-2010 task 14 used.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

FOLDS = 5


def seeded_folds(instances: Iterable[str], *, seed: int) -> list[set[str]]:
    """Five parts of near equal size, whatever the order of the instance ids."""
    shuffled = sorted(instances, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest())
    return [set(shuffled[fold::FOLDS]) for fold in range(FOLDS)]


def supervised_hits(
    clusters: Mapping[str, Mapping[str, float]], senses: Mapping[str, str], tests: Sequence[Collection[str]]
) -> tuple[int, int]:
    """Right answers and instances asked about, summed over the splits of one word.

    ``clusters`` has the weight of each cluster for each instance id. Each of ``tests`` is the part that one
    split holds out. An instance whose clusters the mapping never saw gets no answer.
    """
    hits = asked = 0
    for held_out in tests:
        shares = _sense_shares(clusters, {i: sense for i, sense in senses.items() if i not in held_out})
        for instance in senses.keys() & held_out:
            scores: dict[str, float] = defaultdict(float)
            for cluster, weight in sorted(clusters.get(instance, {}).items()):
                for sense, share in shares.get(cluster, {}).items():
                    scores[sense] += weight * share
            hits += min(scores, key=lambda sense: (-scores[sense], sense), default=None) == senses[instance]
            asked += 1
    return hits, asked


def _sense_shares(
    clusters: Mapping[str, Mapping[str, float]], senses: Mapping[str, str]
) -> dict[str, dict[str, float]]:
    """P(sense | cluster)."""
    mass: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for instance, sense in senses.items():
        weights = clusters.get(instance, {})
        total = sum(weights.values())
        for cluster, weight in weights.items():
            if weight:
                mass[cluster][sense] += weight / total
    totals = {cluster: sum(row.values()) for cluster, row in mass.items()}
    return {
        cluster: {sense: m / totals[cluster] for sense, m in row.items()} for cluster, row in mass.items()
    }
