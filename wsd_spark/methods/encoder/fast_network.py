"""A masked language model that reads a short passage once, and stops a layer early.

In most models the layers that predict words make good sense of the last layer but one, so the same state
gives the substitutes. Where they do not, as in multilingual DistilBERT, the last layer runs too.
"""

import hashlib
from collections.abc import Sequence

import numpy as np

from wsd_spark.arrays import membership, ranges
from wsd_spark.methods.encoder.checkpoint import Checkpoint
from wsd_spark.methods.encoder.passages import (
    Cutter,
    ModelInput,
    Passage,
    Readings,
    batches_by_length,
    word_begun,
)

_PIECE_LENGTH = 10  # characters, well above the mean; to tokenise more text is wasted
_SUBSTITUTES = 100
_BATCH = 40
_TRIAL_WORDS = 16
_OTHER_PIECES = 6  # beside the target, only every sixth piece goes through the last layer, for the moments


class FastNetwork:
    """The model of a hub id or folder. Raises ValueError if it is not one of BERT's family."""

    runs_in = "int8, without torch"

    def __init__(self, name: str) -> None:
        checkpoint = Checkpoint(name)
        self._tokenizer = tokenizer = checkpoint.tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[MASK]" in a user's text is only text
        opening, closing = tokenizer.encode("").ids
        self._cutter = Cutter(opening, closing, stand_in=closing)
        self._pieces, self._positions = checkpoint.pieces(), checkpoint.positions()
        self.words = [word_begun(tokenizer.decode([piece, piece])) for piece in range(len(self._pieces))]
        self._word_pieces = np.flatnonzero(list(map(bool, self.words)))
        self._norm = checkpoint.norm("embeddings")
        self._layers = [checkpoint.layer(number) for number in range(max(1, checkpoint.n_layers - 1))]
        self._predictor = checkpoint.predictor(self._word_pieces)
        if len(self._layers) < checkpoint.n_layers and not self._predicts_what_it_sees():
            self._layers.append(checkpoint.layer(len(self._layers)))
        # Any further training changes the norms.
        norms = np.concatenate([layer.norm.gain for layer in self._layers])
        self.fingerprint = hashlib.sha256(norms.tobytes()).hexdigest()[:16]

    def read(self, passages: Sequence[Passage], reach: int) -> Readings:
        side = _PIECE_LENGTH * reach
        near = [Passage(left[-side:], word, right[:side]) for left, word, right in passages]
        encoded = (self._tokenizer.encode("".join(each), add_special_tokens=False) for each in near)
        inputs = [
            self._cutter.cut(reach, each, own.ids, own.offsets)
            for each, own in zip(near, encoded, strict=True)
        ]
        batches, rows = batches_by_length(inputs, _BATCH)
        return Readings.joined([self._read_batch(batch) for batch in batches]).take(rows)

    def _predicts_what_it_sees(self) -> bool:
        """Whether most words of a made-up passage are among their own substitutes."""
        words = self._word_pieces[:: -(-len(self._word_pieces) // _TRIAL_WORDS)]
        pieces = [self._cutter.opening, *words.tolist(), self._cutter.closing]
        readings = self._read_batch([ModelInput(pieces, place + 1, place + 2) for place in range(len(words))])
        return bool((readings.substitutes == words[:, None]).any(axis=1).mean() > 0.5)

    def _read_batch(self, batch: list[ModelInput]) -> Readings:
        lengths, starts, ends = np.array([(len(each.pieces), each.start, each.end) for each in batch]).T
        owners, places = np.repeat(np.arange(len(batch)), lengths), ranges(0 * lengths, lengths)
        is_target = (starts[owners] <= places) & (places < ends[owners])
        is_text = (places > 0) & (places < lengths[owners] - 1)
        wanted = np.flatnonzero(is_target | (is_text & ((places - starts[owners]) % _OTHER_PIECES == 3)))

        pieces = np.concatenate([each.pieces for each in batch])
        hidden = self._norm.apply(self._pieces[pieces] + self._positions[places])
        for layer in self._layers:
            hidden = layer.apply(hidden, lengths, wanted if layer is self._layers[-1] else slice(None))

        own = membership(owners[wanted]).T
        target = own * is_target[wanted]
        # A passage that is only its target has no other pieces.
        others = own * ~is_target[wanted] + 1e-6 * target
        states = _means(target, hidden)
        moments = np.stack([_means(others, hidden), _means(others, hidden**2)], axis=1)
        return Readings(states, moments, *self._substitutes(states))

    def _substitutes(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits = self._predictor.apply(states)
        count = min(_SUBSTITUTES, logits.shape[1])
        best = np.argpartition(logits, -count, axis=1)[:, -count:]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(logits, best, 1), axis=1), 1)
        return self._word_pieces[best], np.take_along_axis(logits, best, 1)


def _means(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32) @ rows
