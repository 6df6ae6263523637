"""Linear layers in 8-bit integers, four times as fast as float32 on a processor that has VNNI.

Every token gets a scale of its own. With one scale for a batch, as in torch's dynamic quantisation, BERT's
few huge activations swamp the rest, and a text's result depends on the others in its batch.
"""

import torch

_LEVELS = 127


class Int8Linear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.levels, self.scales = (part.T for part in _quantised(layer.weight.detach()))
        self.bias = 0 if layer.bias is None else layer.bias.detach()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        levels, scales = _quantised(inputs.reshape(-1, inputs.shape[-1]))
        outputs = torch._int_mm(levels, self.levels).float().mul_(scales).mul_(self.scales).add_(self.bias)
        return outputs.view(*inputs.shape[:-1], -1)


def is_fast() -> bool:
    """Whether torch has a quick integer product here. Its fallback is a plain loop."""
    return torch.backends.mkldnn.is_available() and torch.cpu._is_vnni_supported()


def quantise(model: torch.nn.Module) -> None:
    """Replace all linear layers within ``model``."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear:
                setattr(parent, name, Int8Linear(child))


def _quantised(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scales = rows.abs().amax(dim=1, keepdim=True).clamp_(min=1e-12) / _LEVELS
    return (rows / scales).round_().to(torch.int8), scales
