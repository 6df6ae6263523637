"""Small networks that turn cues into log-odds. benchmarks/judges.py fits them, and writes judges.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

JUDGES_FILE = Path(__file__).with_name("judges.json")


@dataclass(frozen=True)
class Judge:
    """One hidden layer of tanh units."""

    cue_weights: Mapping[str, list[float]]  # a weight for each unit
    unit_biases: list[float]
    unit_weights: list[float]
    bias: float

    def log_odds(self, cues: Mapping[str, Any]) -> np.ndarray:
        """The cues are arrays of one shape, which the answer has too."""
        values = np.stack([cues[name] for name in self.cue_weights], axis=-1, dtype=np.float32)
        weights = np.array(list(self.cue_weights.values()), np.float32)
        units = np.tanh(values.reshape(-1, len(weights)) @ weights + np.array(self.unit_biases, np.float32))
        return np.reshape(units @ self.unit_weights + self.bias, values.shape[:-1])


class Judges(NamedTuple):
    pairs: Judge  # whether two usages share a sense, from `PairCues`
    word: Judge  # whether a word has several meanings at all, from `WordCues`


@cache
def fitted_judges() -> Judges:
    return Judges(**{name: Judge(**own) for name, own in json.loads(JUDGES_FILE.read_bytes()).items()})
