"""Merges groups of contexts into a tree, by any affinity that sums over their pairs can give."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Clusters(NamedTuple):
    """A cluster for each context, from 0, or -1, and the tree that they are cut from."""

    labels: np.ndarray
    branches: list[str]  # the way to each: "2.1" is the first branch of the second, and "" the root itself
    affinities: dict[int, float]  # that of the closest two, by the number of groups; none for forced merges


@dataclass
class Sums(ABC):
    """For two groups, sums over all pairs of contexts, one from each."""

    sizes: np.ndarray
    tables: np.ndarray  # (kinds of sum, groups, groups)

    @abstractmethod
    def affinities(self) -> np.ndarray:
        """(groups, groups); the diagonal is ignored."""

    def merge(self, kept: int, gone: int) -> None:
        self.sizes[kept] += self.sizes[gone]
        self.tables[:, kept] += self.tables[:, gone]
        self.tables[:, :, kept] += self.tables[:, :, gone]
        rest = np.flatnonzero(np.arange(len(self.sizes)) != gone)
        self.sizes, self.tables = self.sizes[rest], self.tables.take(rest, axis=1).take(rest, axis=2)


def agglomerate(sums: Sums, labels: np.ndarray, *, cut: float, min_size: float) -> Clusters:
    """Merge the closest groups until no affinity reaches the cut; those under the least size go first.

    The order of merges does not depend on the cut, so a higher one only divides the groups of a lower.
    """
    closest: dict[int, float] = {}
    while len(sums.sizes) > 1:
        affinities = _between(sums)
        if (is_small := sums.sizes < min_size).any():
            affinities[~is_small] = -np.inf
        elif closest.setdefault(len(sums.sizes), float(affinities.max())) < cut:
            break
        kept, gone = _closest(affinities)
        sums.merge(kept, gone)
        labels = np.where(labels == gone, kept, labels - (labels > gone))
    branches, above = _tree(sums)
    return Clusters(labels, branches, closest | above)


def _between(sums: Sums) -> np.ndarray:
    affinities = sums.affinities()
    np.fill_diagonal(affinities, -np.inf)
    return affinities


def _closest(affinities: np.ndarray) -> list[int]:
    return sorted(divmod(int(affinities.argmax()), len(affinities)))


def _tree(sums: Sums) -> tuple[list[str], dict[int, float]]:
    """Merge on to the root, for the rest of `Clusters`. The larger side of a fork is 1."""
    ways: list[list[str]] = [[] for _ in sums.sizes]
    leaves = [[group] for group in range(len(ways))]
    closest = {}
    while len(leaves) > 1:
        affinities = _between(sums)
        closest[len(leaves)] = float(affinities.max())
        kept, gone = _closest(affinities)
        for side, group in zip("12", sorted((kept, gone), key=lambda g: -sums.sizes[g]), strict=True):
            for leaf in leaves[group]:
                ways[leaf].insert(0, side)
        leaves[kept] += leaves.pop(gone)
        sums.merge(kept, gone)
    return [".".join(way) for way in ways], closest
