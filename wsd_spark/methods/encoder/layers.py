"""BERT's layers in 8-bit integers, without torch.

ONNX Runtime multiplies the integers, and compiled loops do all that lies between two products in one pass
over a row. Each piece has a scale of its own, and nothing is padded, so passages do not affect each other.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime
from numba import njit
from scipy.special import ndtr

from wsd_spark.arrays import run_bounds

_INPUT_LEVELS, _INPUT_ZERO = 127, 128
_WEIGHT_LEVELS = 63  # without VNNI, the sum of two products has to fit in 16 bits
_ONNX_OPSET, _ONNX_FORMAT = 13, 7

# The normal distribution in GELU as an odd polynomial, which unlike erf compiles to vector instructions.
_GELU_RANGE = 4.0
_GELU_POINTS = _GELU_RANGE * np.cos(np.linspace(0, np.pi, 200))
_GELU_TERMS = tuple(
    np.polynomial.polynomial.polyfit(_GELU_POINTS, ndtr(_GELU_POINTS) - 0.5, range(1, 16, 2))[::-2].astype(
        "f"
    )
)


class Levels(NamedTuple):
    """Rows of ``(levels - 128) * scales``."""

    levels: np.ndarray
    scales: np.ndarray


class _Product(NamedTuple):
    """Rows of ``sums * row_scales * column_scales + bias``, where ``sums`` are still to lose ``zeros``."""

    sums: np.ndarray
    zeros: np.ndarray
    row_scales: np.ndarray
    column_scales: np.ndarray
    bias: np.ndarray


class Norm(NamedTuple):
    """The parameters of a layer normalisation."""

    gain: np.ndarray
    bias: np.ndarray
    epsilon: float

    def apply(self, rows: np.ndarray) -> np.ndarray:
        centred = rows - rows.mean(axis=1, keepdims=True)
        return centred / np.sqrt(centred.var(axis=1, keepdims=True) + self.epsilon) * self.gain + self.bias


class Linear:
    """From float32 ``weights`` (outputs, inputs)."""

    def __init__(self, weights: np.ndarray, bias: np.ndarray) -> None:
        self._scales, self._bias = np.abs(weights).max(axis=1).clip(1e-12) / _WEIGHT_LEVELS, bias
        levels = np.rint(weights / self._scales[:, None]).astype(np.int8)
        self._zeros = _INPUT_ZERO * levels.sum(axis=1, dtype=np.int32)
        self._session = _multiplier(levels.T)

    def __call__(self, rows: Levels) -> _Product:
        [sums] = self._session.run(None, {"rows": rows.levels})
        return _Product(sums, self._zeros, rows.scales, self._scales, self._bias)


@dataclass(frozen=True)
class Layer:
    """One layer of the transformer of Devlin and others (2019)."""

    n_heads: int
    query_key_value: Linear
    attended: Linear
    attended_norm: Norm
    widen: Linear
    narrow: Linear
    norm: Norm

    def apply(self, states: np.ndarray, lengths: np.ndarray, wanted: np.ndarray | slice) -> np.ndarray:
        """The next states of the ``wanted`` pieces. ``states`` are those of passages, end to end."""
        mixed = self._attend(_to_floats(self.query_key_value(_quantise(states))), lengths)[wanted]
        states = _add_and_normalise(self.attended(_quantise(mixed)), states[wanted], self.attended_norm)
        return _add_and_normalise(self.narrow(_gelu(self.widen(_quantise(states)))), states, self.norm)

    def _attend(self, projected: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Neighbouring passages of one length are taken together."""
        mixed = np.empty((len(projected), projected.shape[1] // 3), np.float32)
        starts, width = np.append(0, np.cumsum(lengths)), mixed.shape[1] // self.n_heads
        for first, end in pairwise(run_bounds(lengths)):
            rows, shape = slice(starts[first], starts[end]), (end - first, lengths[first])
            query, key, value = projected[rows].reshape(*shape, 3, -1, width).transpose(2, 0, 3, 1, 4)
            odds = key @ query.swapaxes(2, 3)
            odds -= odds.max(axis=2, keepdims=True)
            np.exp(odds * np.float32(width**-0.5), out=odds)
            odds /= odds.sum(axis=2, keepdims=True)
            np.matmul(odds.swapaxes(2, 3), value, out=mixed[rows].reshape(*shape, -1, width).swapaxes(1, 2))
        return mixed


@dataclass(frozen=True)
class Predictor:
    """The layers that turn a state into a logit for each word."""

    weights: np.ndarray
    bias: np.ndarray
    norm: Norm
    words: list[Linear]  # a stretch of the vocabulary each

    def apply(self, states: np.ndarray) -> np.ndarray:
        hidden = states @ self.weights.T + self.bias
        levels = _quantise(self.norm.apply(hidden * ndtr(hidden)))
        return np.hstack([_to_floats(stretch(levels)) for stretch in self.words])


def _multiplier(weights: np.ndarray) -> onnxruntime.InferenceSession:
    """Multiplies uint8 rows by int8 ``weights``, on one core: Spark gives each core a task."""
    helper, kinds = onnx.helper, onnx.TensorProto
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "weights"], ["sums"])],
        "product",
        [helper.make_tensor_value_info("rows", kinds.UINT8, [None, len(weights)])],
        [helper.make_tensor_value_info("sums", kinds.INT32, None)],
        [onnx.numpy_helper.from_array(weights, "weights")],
    )
    versions = [helper.make_opsetid("", _ONNX_OPSET)]
    model = helper.make_model(graph, opset_imports=versions, ir_version=_ONNX_FORMAT)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


@njit(cache=True, fastmath=True)
def _quantise(rows: np.ndarray) -> Levels:
    out = Levels(np.empty(rows.shape, np.uint8), np.empty(len(rows), np.float32))
    for row in range(len(rows)):
        out.scales[row] = _quantise_row(rows[row], out.levels[row])
    return out


@njit(cache=True, fastmath=True)
def _to_floats(product: _Product) -> np.ndarray:
    out = np.empty(product.sums.shape, np.float32)
    for row in range(len(out)):
        _fill_row(product, row, out[row])
    return out


@njit(cache=True, fastmath=True)
def _gelu(product: _Product) -> Levels:
    out = Levels(np.empty(product.sums.shape, np.uint8), np.empty(len(product.sums), np.float32))
    values, limit = np.empty(product.sums.shape[1], np.float32), np.float32(_GELU_RANGE)
    for row in range(len(out.scales)):
        _fill_row(product, row, values)
        for i in range(len(values)):
            within, total = min(max(values[i], -limit), limit), np.float32(0)
            for term in range(len(_GELU_TERMS)):
                total = total * (within * within) + _GELU_TERMS[term]
            values[i] = max(values[i], -limit) * (np.float32(0.5) + within * total)
        out.scales[row] = _quantise_row(values, out.levels[row])
    return out


@njit(cache=True, fastmath=True)
def _add_and_normalise(product: _Product, states: np.ndarray, norm: Norm) -> np.ndarray:
    out, width = np.empty_like(states), states.shape[1]
    for row in range(len(out)):
        values, total, squares = out[row], np.float32(0), np.float32(0)
        _fill_row(product, row, values)
        for i in range(width):
            values[i] += states[row, i]
            total += values[i]
        mean = np.float32(total / width)
        for i in range(width):
            squares += (values[i] - mean) * (values[i] - mean)
        factor = np.float32((squares / width + norm.epsilon) ** -0.5)
        for i in range(width):
            values[i] = (values[i] - mean) * factor * norm.gain[i] + norm.bias[i]
    return out


@njit(fastmath=True, forceinline=True)
def _fill_row(product: _Product, row: int, values: np.ndarray) -> None:
    sums, zeros, row_scales, column_scales, bias = product
    scale = row_scales[row]
    for i in range(len(values)):
        values[i] = np.float32(np.int32(sums[row, i] - zeros[i])) * scale * column_scales[i] + bias[i]


@njit(fastmath=True, forceinline=True)
def _quantise_row(values: np.ndarray, levels: np.ndarray) -> np.float32:
    """Returns the scale. Magnitudes are compared by their bits, since only that loop is vectorised."""
    bits, largest = values.view(np.uint32), np.uint32(0)
    for i in range(len(bits)):
        largest = max(largest, np.uint32(bits[i] & np.uint32(0x7FFFFFFF)))
    scale = np.float32(
        max(np.float64(np.uint32(largest).view(np.float32)), np.float64(1e-12)) / _INPUT_LEVELS
    )
    factor = np.float32(1) / scale
    for i in range(len(values)):
        levels[i] = np.int32(values[i] * factor + np.float32(_INPUT_ZERO + 0.5))
    return scale
