"""Any masked language model, run by torch. It reads each passage twice, for a state and substitutes.

It runs in float16 on a GPU, and on an x86 processor in int8. BERT-base then takes 0.6 GB.
"""

import hashlib
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
import transformers

from wsd_spark.methods.encoder import int8
from wsd_spark.methods.encoder.cards import Card, take_seat
from wsd_spark.methods.encoder.passages import (
    Cutter,
    ModelInput,
    Passage,
    Readings,
    batches_by_length,
    word_begun,
)

_SUBSTITUTES = 200
# Amrami and Goldberg's (2019) pattern. With the target in plain view, a model mostly predicts its forms.
_ASKING, _ASKED = " (or even", ")"
_BATCH = {"cpu": 10, "cuda": 256}  # on a processor, larger batches fall out of the cache
_GPU_OVERHEAD = 1 << 30  # bytes beside the weights, for CUDA itself and a batch


class Network:
    """The model of a hub id or folder. Raises ValueError if it cannot predict words."""

    def __init__(self, name: str, *, quantise: bool = True) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._model, loading = transformers.AutoModelForMaskedLM.from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        if loading["missing_keys"]:
            raise ValueError("it is not a masked language model: the layers that predict words are missing")
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if len(self._tokenizer) <= len(self._tokenizer.all_special_ids):
            raise ValueError("it has no vocabulary")
        if not self._tokenizer.is_fast:
            raise ValueError("its tokenizer does not tell where in the text each piece lies")
        self.fingerprint = _fingerprint(self._model)
        self._seat = take_seat(_cards(), 2 * self._model.num_parameters() + _GPU_OVERHEAD)
        self._device = torch.device("cuda", self._seat.card) if self._seat else torch.device("cpu")
        if self._seat:
            self.runs_in = "float16 on a GPU"
            self._model.to(self._device, torch.float16)
        elif quantise and int8.is_supported():
            self.runs_in = "int8"
            int8.quantise(self._model.base_model)
        else:
            self.runs_in = "float32"

    @cached_property
    def words(self) -> list[str]:
        pieces = self._tokenizer.convert_ids_to_tokens(list(range(len(self._tokenizer))))
        pieces = [piece or self._tokenizer.unk_token for piece in pieces]
        return [word_begun(self._tokenizer.convert_tokens_to_string([piece, piece])) for piece in pieces]

    def read(self, passages: Sequence[Passage], reach: int) -> Readings:
        batches, rows = batches_by_length(self._inputs(passages, reach), _BATCH[self._device.type])
        return Readings.joined([self._read_batch(batch) for batch in batches]).take(rows)

    def _inputs(self, passages: Sequence[Passage], reach: int) -> list[ModelInput]:
        encoded = self._tokenizer(
            ["".join(passage) for passage in passages],
            add_special_tokens=False,
            split_special_tokens=True,  # "[MASK]" in a user's text is only text
            return_offsets_mapping=True,
        )
        opening, closing = self._tokenizer("")["input_ids"]
        cutter = Cutter(opening, closing, stand_in=self._tokenizer.mask_token_id)
        return list(
            map(partial(cutter.cut, reach), passages, encoded["input_ids"], encoded["offset_mapping"])
        )

    def _asking(self, plain: ModelInput) -> ModelInput:
        """The same with the pattern after the target, and its mask as the place to predict."""
        asking, asked = self._pattern
        before = plain.pieces[: plain.end] + asking
        pieces = [*before, self._tokenizer.mask_token_id, *asked, *plain.pieces[plain.end :]]
        return ModelInput(pieces, len(before), len(before) + 1)

    @cached_property
    def _pattern(self) -> list[list[int]]:
        return self._tokenizer([_ASKING, _ASKED], add_special_tokens=False)["input_ids"]

    @torch.inference_mode()
    def _read_batch(self, batch: list[ModelInput]) -> Readings:
        states, moments, in_place = self._predict(batch)
        *_, beside = self._predict([self._asking(each) for each in batch])
        scores, substitutes = ((in_place + beside) / 2 + self._word_offsets).topk(_SUBSTITUTES)
        return Readings(*(tensor.cpu().numpy() for tensor in (states, moments, substitutes, scores)))

    def _predict(self, batch: list[ModelInput]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The states and moments of `Readings`, and the logits at the target."""
        padded = self._tokenizer.pad({"input_ids": [each.pieces for each in batch]}, padding_side="right")
        pieces, attended = (
            torch.tensor(padded[name], device=self._device) for name in ("input_ids", "attention_mask")
        )
        bounds = [(each.start, each.end, len(each.pieces) - 1) for each in batch]
        start, end, last = torch.tensor(bounds, device=self._device).T[..., None]
        places = torch.arange(pieces.shape[1], device=self._device)
        target, text = (start <= places) & (places < end), (places > 0) & (places < last)

        def keep_only_target(_module: Any, _inputs: Any, output: Any) -> None:
            # To predict a word at every place would add a quarter to the work.
            hidden = output.last_hidden_state
            output.last_hidden_state = _mean(hidden, target)[:, None].to(hidden.dtype)

        with self._model.base_model.register_forward_hook(keep_only_target):
            output = self._model(input_ids=pieces, attention_mask=attended, output_hidden_states=True)
        hidden = output.hidden_states[-2].float()
        moments = torch.stack([_mean(hidden, text), _mean(hidden**2, text)], 1)
        return _mean(hidden, target), moments, output.logits[:, 0].float()

    @cached_property
    def _word_offsets(self) -> torch.Tensor:
        """Added to the logits, they rule out all but words, and take back the leaning to frequent ones."""
        bias = self._model.get_output_embeddings().bias
        offsets = torch.full((self._model.config.vocab_size,), -torch.inf, device=self._device)
        offsets[np.flatnonzero(np.array(self.words[: len(offsets)]) != "")] = 0
        return offsets if bias is None else offsets - bias.detach()


def _cards() -> list[Card]:
    described = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
    return [
        Card(str(card.uuid), card.total_memory, partial(_free_memory, number))
        for number, card in enumerate(described)
    ]


def _free_memory(card: int) -> int:
    try:
        return torch.cuda.mem_get_info(card)[0]
    except RuntimeError:  # there is no room even to ask
        return 0


def _mean(states: torch.Tensor, chosen: torch.Tensor) -> torch.Tensor:
    return (states.float() * chosen[..., None]).sum(dim=1) / chosen.sum(dim=1, keepdim=True)


def _fingerprint(model: torch.nn.Module) -> str:
    """Of the biases and norms, which are small and which any further training changes."""
    vectors = [parameter.detach() for parameter in model.parameters() if parameter.dim() == 1]
    return hashlib.sha256(torch.cat(vectors).sort().values.numpy().tobytes()).hexdigest()[:16]
