"""Loads a model once a process, or says why it cannot be had."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from wsd_spark.errors import InputError
from wsd_spark.methods.encoder.reader import Reader


def model_name(typed: str) -> str:
    """A hub id as it is, and a folder as its full path, which tasks and later commands find too."""
    folder = Path(typed).expanduser()
    if folder.is_dir():
        return str(folder.resolve())
    if typed.startswith(("/", ".", "~")) or folder.exists():
        raise InputError(f"--encoder-model {typed} is not a folder")
    return typed


def load_reader(name: str, fingerprint: str | None = None) -> Reader:
    """The model, downloaded on first use. With a ``fingerprint``, it must be that very model."""
    reader = _load(name)
    if fingerprint not in (None, reader.network.fingerprint):
        raise InputError(
            f"the model {name} is not the one that found these senses; restore that, or run "
            "`wsd-spark induce --preset encoder` again"
        )
    return reader


@lru_cache(maxsize=1)
def _load(name: str) -> Reader:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError("the encoder needs torch and transformers: pip install 'wsd-spark[encoder]'")
    from wsd_spark.methods.encoder.network import Network

    try:
        return Reader(Network(name))
    except Exception as error:  # the hub, the weights and the tokenizer each have errors of their own
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(
            f"cannot load the model {name}: {reason.rstrip('.')}. --encoder-model takes a masked language "
            "model, by its Hugging Face id or, without a network, by its folder"
        ) from None
