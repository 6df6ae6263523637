"""Tiny models with random weights stand for the kinds that users may name."""

import numpy as np
import pytest

from wsd_spark.errors import InputError
from wsd_spark.methods.encoder.loading import load_reader
from wsd_spark.methods.encoder.passages import Passage
from wsd_spark.methods.encoder.settings import EncoderSettings
from wsd_spark.senses.space import unit

SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "initializer_range": 0.2}


@pytest.fixture
def saved(model, tmp_path):
    import torch
    import transformers

    def save(kind, maker=transformers.AutoModelForMaskedLM, dtype=torch.float32, **more):
        tokenizer = transformers.AutoTokenizer.from_pretrained(model)
        config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **SIZES | more)
        torch.manual_seed(0)
        network = maker.from_config(config).eval()
        for parameter in network.parameters():  # biases and norms start out as zeros and ones
            parameter.data += 0.1 * torch.randn_like(parameter)
        network.to(dtype).save_pretrained(tmp_path)
        tokenizer.save_pretrained(tmp_path)
        return network.float(), tokenizer

    return save


def load(folder, reading):
    return load_reader(EncoderSettings(encoder_model=str(folder), encoder_reading=reading))


@pytest.mark.parametrize(
    ("kind", "dtype", "more"),
    [
        ("bert", "float32", {"intermediate_size": 64}),
        ("bert", "bfloat16", {"intermediate_size": 64, "tie_word_embeddings": False}),
        ("distilbert", "float16", {"hidden_dim": 64}),
        ("xlm-roberta", "float32", {"intermediate_size": 64}),
    ],
)
def test_the_fast_reading_computes_what_torch_does(saved, tmp_path, kind, dtype, more):
    import torch

    network, tokenizer = saved(kind, dtype=getattr(torch, dtype), **more)
    passages = [Passage("We sat on the ", "bank", " of it."), Passage("A ", "bank", " lends.")]
    reader = load(tmp_path, "fast")
    readings = reader.read(passages)
    head = getattr(network, "cls", None) or getattr(network, "lm_head", None)
    for row, (passage, place) in enumerate(zip(passages, (5, 2), strict=True)):
        pieces = tokenizer("".join(passage), return_tensors="pt")["input_ids"]
        # Random weights predict nothing from the last layer but one, so all layers run.
        state = network(pieces, output_hidden_states=True).hidden_states[-1][0, place].detach()
        assert np.vdot(unit(state.numpy()), unit(readings.states[row])) > 0.995
        if head:
            logits = (head(state) - network.get_output_embeddings().bias).detach().numpy()
            assert readings.scores[row] == pytest.approx(logits[readings.substitutes[row]], abs=0.5)


@pytest.mark.parametrize(
    ("kind", "more"),
    [
        ("bart", {"decoder_layers": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8}),
        ("deberta-v2", {"intermediate_size": 8, "legacy": False}),
    ],
)
def test_a_model_that_cannot_serve_is_refused_at_once(saved, tmp_path, reading, kind, more):
    saved(kind, **more)
    with pytest.raises(InputError, match=f"its kind is {kind}" if reading == "fast" else "cannot read a"):
        load(tmp_path, reading)


def test_a_model_that_predicts_no_words_is_refused(saved, tmp_path, reading):
    import transformers

    saved("bert", transformers.AutoModel, intermediate_size=8)
    with pytest.raises(InputError, match="not a masked language model"):
        load(tmp_path, reading)


def test_a_tokenizer_without_offsets_is_refused(saved, tmp_path, reading):
    import transformers

    saved("bert", intermediate_size=8)
    (tmp_path / "tokenizer.json").unlink()
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="no file tokenizer" if reading == "fast" else "where in the text"):
        load(tmp_path, reading)
