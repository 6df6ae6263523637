"""The confusion table of one word, and the one-to-one mapping of its clusters to senses."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from wsd_spark.errors import InputError

MAX_CELLS = 25_000_000


@dataclass(frozen=True)
class Confusion:
    """``counts`` (clusters, senses) of clustered instances, and ``unclustered`` (senses,) of the others."""

    counts: np.ndarray
    unclustered: np.ndarray
    clusters: tuple[str, ...]
    senses: tuple[str, ...]

    @classmethod
    def of(cls, clusters: Mapping[str, str], senses: Mapping[str, str]) -> "Confusion":
        """From the cluster and the sense of each instance id. The instances are those of ``senses``."""
        cluster_names = sorted({clusters[instance] for instance in senses if instance in clusters})
        sense_names = sorted(set(senses.values()))
        if len(cluster_names) * len(sense_names) > MAX_CELLS:
            raise InputError(
                f"one word has {len(cluster_names):,} clusters and {len(sense_names):,} senses; "
                f"the limit for their product is {MAX_CELLS:,}"
            )
        row = {name: index for index, name in enumerate(cluster_names)}
        column = {name: index for index, name in enumerate(sense_names)}
        table = np.zeros((len(row) + 1, len(column)), dtype=np.int64)
        rows = [row[clusters[instance]] if instance in clusters else -1 for instance in senses]
        np.add.at(table, (rows, [column[sense] for sense in senses.values()]), 1)
        return cls(table[:-1], table[-1], tuple(cluster_names), tuple(sense_names))

    @property
    def instances(self) -> int:
        """How many there are, clustered or not."""
        return int(self.counts.sum() + self.unclustered.sum())

    @property
    def complete(self) -> np.ndarray:
        """``counts`` with the unclustered instances, if any, as one more cluster."""
        return np.vstack([self.counts, self.unclustered]) if self.unclustered.any() else self.counts

    @cached_property
    def mapping(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns of the mapping under which most instances agree.

        Among such mappings it takes the largest clusters, so that precision does not hang on their names.
        """
        sizes = self.counts.sum(axis=1, keepdims=True)
        return linear_sum_assignment(self.counts * (sizes.sum() + 1) + sizes, maximize=True)
