"""Reads the files of a model of BERT's family, as Hugging Face publishes them."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import safetensors
import tokenizers
from huggingface_hub import hf_hub_download

from wsd_spark.methods.encoder.layers import Layer, Linear, Norm, Predictor

# Whether the kind of model numbers its positions from after the padding piece.
_KINDS = {"bert": False, "distilbert": False, "roberta": True, "xlm-roberta": True, "camembert": True}
# The kinds, and their releases, have different names for the same things.
_SYNONYMS = {
    r"^(bert|distilbert|roberta)\.": "",
    r"^transformer": "encoder",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
    r"^(cls.predictions.transform|lm_head)\.dense|^vocab_transform": "head.dense",
    r"^cls.predictions.transform.LayerNorm|^lm_head.layer_norm|^vocab_layer_norm": "head.LayerNorm",
    r"^(cls.predictions|lm_head)\.decoder|^vocab_projector": "head.words",
    "gamma$": "weight",
    "beta$": "bias",
    "^n_layers$": "num_hidden_layers",
    "^n_heads$": "num_attention_heads",
    "^activation$": "hidden_act",
}
_ASSUMED = {"hidden_act": "gelu", "position_embedding_type": "absolute"}
_PIECES, _WORDS = "embeddings.word_embeddings.weight", "head.words.weight"
_ROWS_AT_ONCE = 8192


class Checkpoint:
    """The model of a hub id or folder. Raises ValueError if it is of another family."""

    def __init__(self, name: str) -> None:
        config = json.loads(Path(_file(name, "config.json")).read_text("utf-8"))
        self._config = config = {_usual(key): value for key, value in config.items()}
        kind = config.get("model_type")
        if kind not in _KINDS:
            raise ValueError(f"its kind is {kind}, and --preset encoder-fast runs {', '.join(_KINDS)}")
        if any(config.get(key, usual) != usual for key, usual in _ASSUMED.items()):
            raise ValueError("--preset encoder-fast runs only models with GELU and absolute positions")
        self.n_layers: int = config["num_hidden_layers"]
        self._first_position = config.get("pad_token_id", 1) + 1 if _KINDS[kind] else 0
        self.tokenizer = tokenizers.Tokenizer.from_file(_file(name, "tokenizer.json"))
        # The file is mapped anew for each tensor, so that its pages do not pile up in a worker.
        self._open = partial(safetensors.safe_open, _file(name, "model.safetensors"), "numpy")
        with self._open() as file:
            self._keys = {_usual(key): key for key in file.keys()}  # noqa: SIM118 (it is no dict)

    def pieces(self) -> np.ndarray:
        """Each word piece's embedding, in float16: a multilingual model has a quarter of a million."""
        with self._open() as file:
            table = np.empty(file.get_slice(self._key(_PIECES)).get_shape(), np.float16)
        for first, rows in self._stretches(_PIECES):
            table[first : first + len(rows)] = rows
        return table

    def positions(self) -> np.ndarray:
        """What is added to the embedding of the piece at each place."""
        table = self._tensor("embeddings.position_embeddings.weight")[self._first_position :]
        segments = "embeddings.token_type_embeddings.weight"
        return table + self._tensor(segments)[0] if segments in self._keys else table

    def norm(self, name: str) -> Norm:
        gain, bias = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return Norm(gain, bias, self._config.get("layer_norm_eps", 1e-12))

    def layer(self, number: int) -> Layer:
        name = f"encoder.layer.{number}"
        return Layer(
            n_heads=self._config["num_attention_heads"],
            query_key_value=self._linear(*(f"{name}.attention.self.{x}" for x in ("query", "key", "value"))),
            attended=self._linear(f"{name}.attention.output.dense"),
            attended_norm=self.norm(f"{name}.attention.output"),
            widen=self._linear(f"{name}.intermediate.dense"),
            narrow=self._linear(f"{name}.output.dense"),
            norm=self.norm(f"{name}.output"),
        )

    def predictor(self, pieces: np.ndarray) -> Predictor:
        """For these pieces, in rising order. It leaves out their bias, a leaning to frequent words."""
        if "head.dense.weight" not in self._keys:
            raise ValueError("it is not a masked language model: the layers that predict words are missing")
        words = []
        for first, rows in self._stretches(_WORDS if _WORDS in self._keys else _PIECES):
            if len(chosen := rows[np.isin(first + np.arange(len(rows)), pieces)]):
                words.append(Linear(chosen, np.zeros(len(chosen), np.float32)))
        weights, bias = (self._tensor(f"head.dense.{part}") for part in ("weight", "bias"))
        return Predictor(weights, bias, self.norm("head"), words)

    def _linear(self, *names: str) -> Linear:
        parts = ([self._tensor(f"{name}.{part}") for name in names] for part in ("weight", "bias"))
        return Linear(*map(np.concatenate, parts))

    def _tensor(self, name: str) -> np.ndarray:
        with self._open() as file:
            return file.get_tensor(self._key(name)).astype(np.float32)

    def _stretches(self, name: str) -> Iterator[tuple[int, np.ndarray]]:
        """The rows of a large table, some at a time, with the number of the first."""
        with self._open() as file:
            size = file.get_slice(self._key(name)).get_shape()[0]
        for first in range(0, size, _ROWS_AT_ONCE):
            with self._open() as file:
                rows = file.get_slice(self._key(name))[first : min(first + _ROWS_AT_ONCE, size)]
            yield first, rows.astype(np.float32)

    def _key(self, name: str) -> str:
        if name not in self._keys:
            raise ValueError(f"its weights lack {name}")
        return self._keys[name]


def _file(model: str, name: str) -> str:
    if not Path(model).is_dir():
        return hf_hub_download(model, name)
    if not Path(model, name).is_file():
        raise ValueError(f"it has no file {name}")
    return str(Path(model, name))


def _usual(name: str) -> str:
    for pattern, usual in _SYNONYMS.items():
        name = re.sub(pattern, usual, name)
    return name
