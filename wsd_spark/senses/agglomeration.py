"""Merges groups of contexts into a tree, by any affinity that sums over their pairs can give."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Clusters(NamedTuple):
    """A cluster for each context, from 0, or -1, and the tree that they are cut from."""

    labels: np.ndarray
    branches: list[str]  # the way to each: "2.1" is the first branch of the second, and "" the root itself
    affinities: dict[int, float]  # that of the closest two, by the number of groups; none for forced merges


class Merge(NamedTuple):
    """The groups are numbered anew after each merge, without the one that has gone."""

    kept: int
    gone: int
    affinity: float  # NaN for a merge that the least size has forced


@dataclass
class Sums(ABC):
    """For two groups, sums over all pairs of contexts, one from each."""

    sizes: np.ndarray
    tables: np.ndarray  # (kinds of sum, groups, groups)

    @abstractmethod
    def affinities(self) -> np.ndarray:
        """(groups, groups); the diagonal is ignored."""

    def merges(self, min_size: float) -> Iterable[Merge]:
        """Of the closest groups, up to the root. Those under the least size go first."""
        while len(self.sizes) > 1:
            affinities, is_small = self.affinities(), self.sizes < min_size
            np.fill_diagonal(affinities, -np.inf)
            affinities[~is_small & is_small.any()] = -np.inf
            kept, gone = sorted(divmod(int(affinities.argmax()), len(affinities)))
            yield Merge(kept, gone, np.nan if is_small.any() else float(affinities.max()))
            self.merge(kept, gone)

    def merge(self, kept: int, gone: int) -> None:
        self.sizes[kept] += self.sizes[gone]
        self.tables[:, kept] += self.tables[:, gone]
        self.tables[:, :, kept] += self.tables[:, :, gone]
        rest = np.flatnonzero(np.arange(len(self.sizes)) != gone)
        self.sizes, self.tables = self.sizes[rest], self.tables.take(rest, axis=1).take(rest, axis=2)


def agglomerate(sums: Sums, labels: np.ndarray, *, cut: float, min_size: float) -> Clusters:
    """Merge until no affinity reaches the cut, and then on to the root for the rest of `Clusters`.

    The order of merges does not depend on the cut, so a higher one only divides the groups of a lower.
    """
    sizes, members = sums.sizes.tolist(), [[group] for group in range(len(sums.sizes))]
    merges = list(sums.merges(min_size))
    closest = {
        len(sizes) - step: own.affinity for step, own in enumerate(merges) if not math.isnan(own.affinity)
    }
    n_made = next((step for step, own in enumerate(merges) if own.affinity < cut), len(merges))
    for kept, gone, _ in merges[:n_made]:
        sizes[kept] += sizes.pop(gone)
        members[kept] += members.pop(gone)
    clusters = np.full(len(merges) + 2, -1)
    for cluster, own_groups in enumerate(members):
        clusters[own_groups] = cluster
    return Clusters(clusters[labels], _branches(sizes, merges[n_made:]), closest)


def _branches(sizes: list[float], merges: list[Merge]) -> list[str]:
    """The larger side of a fork is 1."""
    ways: list[list[str]] = [[] for _ in sizes]
    leaves = [[group] for group in range(len(ways))]
    for kept, gone, _ in merges:
        for side, group in zip("12", sorted((kept, gone), key=lambda g: -sizes[g]), strict=True):
            for leaf in leaves[group]:
                ways[leaf].insert(0, side)
        leaves[kept] += leaves.pop(gone)
        sizes[kept] += sizes.pop(gone)
    return [".".join(way) for way in ways]
