"""Linear layers in 8-bit integers, by oneDNN.

Every token gets a scale of its own. With one scale for a batch, as in torch's dynamic quantisation, BERT's
few huge activations swamp the rest, and a text's result depends on the others in its batch.
"""

import torch

_INPUT_LEVELS, _INPUT_ZERO = 127, 128
_WEIGHT_LEVELS = 63  # without VNNI, the sum of two products has to fit in 16 bits


class Int8Linear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        weights = layer.weight.detach()
        scales = _scales(weights, _WEIGHT_LEVELS)
        packed = torch.ops.onednn.qlinear_prepack((weights / scales).round_().to(torch.int8), None)
        self.weights = packed, scales.ravel(), torch.zeros(len(scales), dtype=torch.int64)
        self.bias = 0 if layer.bias is None else layer.bias.detach()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        scales = _scales(inputs, _INPUT_LEVELS)
        levels = (inputs / scales).add_(_INPUT_ZERO + 0.5).to(torch.uint8)
        as_they_are: tuple = None, 1.0, 0, torch.float32, "none", [], ""
        outputs = torch.ops.onednn.qlinear_pointwise(levels, 1.0, _INPUT_ZERO, *self.weights, *as_they_are)
        return outputs.mul_(scales).add_(self.bias)


def is_supported() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def quantise(model: torch.nn.Module) -> None:
    """Replace all linear layers within ``model``."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear:
                setattr(parent, name, Int8Linear(child))


def _scales(rows: torch.Tensor, levels: int) -> torch.Tensor:
    return rows.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-12) / levels
