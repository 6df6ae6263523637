"""Loads a model once a process, or says why it cannot be had."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from wsd_spark.errors import InputError
from wsd_spark.methods.encoder.manners import MANNERS
from wsd_spark.methods.encoder.passages import LanguageModel, Passage
from wsd_spark.methods.encoder.reader import Reader
from wsd_spark.methods.encoder.settings import EncoderSettings

# For each reading: its preset, which is also the name of its extra, and the modules that it needs.
_NEEDS = {
    "careful": ("encoder", ["torch", "transformers"]),
    "fast": ("encoder-fast", ["huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"]),
}
_TRIAL = [Passage("They sat on the ", "bank", " of the river."), Passage("", "Banks", " lend.")]


def model_name(typed: str) -> str:
    """A hub id as it is, and a folder as its full path, which tasks and later commands find too."""
    folder = Path(typed).expanduser()
    if folder.is_dir():
        return str(folder.resolve())
    if typed.startswith(("/", ".", "~")) or folder.exists():
        raise InputError(f"--encoder-model {typed} is not a folder")
    return typed


def load_reader(settings: EncoderSettings, fingerprint: str | None = None) -> Reader:
    """The model, downloaded on first use. With a ``fingerprint``, it must be that very model."""
    reader = _load(settings.encoder_model, settings.encoder_reading)
    if fingerprint not in (None, reader.network.fingerprint):
        raise InputError(
            f"the model {settings.encoder_model} is not the one that found these senses; restore that, or "
            f"run `wsd-spark induce --preset {_NEEDS[settings.encoder_reading][0]}` again"
        )
    return reader


@lru_cache(maxsize=1)
def _load(name: str, reading: str) -> Reader:
    extra, modules = _NEEDS[reading]
    if missing := [module for module in modules if not find_spec(module)]:
        raise InputError(f"the encoder needs {', '.join(missing)}: pip install 'wsd-spark[{extra}]'")
    try:
        reader = Reader(_network(name, reading), MANNERS[reading])
    except Exception as error:  # the hub, the weights and the tokenizer each have errors of their own
        raise InputError(
            f"cannot load the model {name}: {_reason(error)}. --encoder-model takes a masked language "
            "model, by its Hugging Face id or, without a network, by its folder"
        ) from None
    try:
        if not all(np.isfinite(column).all() for column in reader.read(_TRIAL)):
            raise ValueError("it gives numbers that are not finite, or knows too few words")
    except Exception as error:  # and so has each kind of model
        raise InputError(
            f"the model {name} loads, but cannot read a passage as the encoder needs: {_reason(error)}. "
            "Take one of BERT's family, such as BERT, DistilBERT, RoBERTa or XLM-RoBERTa"
        ) from None
    return reader


def _network(name: str, reading: str) -> LanguageModel:
    if reading == "fast":
        from wsd_spark.methods.encoder.fast_network import FastNetwork

        return FastNetwork(name)
    from wsd_spark.methods.encoder.network import Network

    return Network(name)


def _reason(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
