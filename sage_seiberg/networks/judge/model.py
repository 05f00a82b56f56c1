"""The judge: a small network on the facts of one guess, which ``search.evidence`` lists."""

import torch
from torch import Tensor, nn

from sage_seiberg.core.integers import integer
from sage_seiberg.search.evidence import FACTS

_DROPOUT = 0.15


class JudgeNetwork(nn.Module):
    kind = "judge"
    shapes = (("batch", FACTS),)
    centre: Tensor
    scale: Tensor

    def __init__(self, width: int = 64, layers: int = 2) -> None:
        super().__init__()
        width, layers = integer(width, "width"), integer(layers, "layers")
        if min(width, layers) < 1:
            raise ValueError(f"the width and the layers must be at least 1, got {width} and {layers}")
        self.config = {"width": width, "layers": layers}
        self.register_buffer("centre", torch.zeros(FACTS))
        self.register_buffer("scale", torch.ones(FACTS))
        self.layers = nn.Sequential()
        for inputs in [FACTS] + [width] * (layers - 1):
            self.layers.extend([nn.Linear(inputs, width), nn.ReLU(), nn.Dropout(_DROPOUT)])
        self.layers.append(nn.Linear(width, 2))

    def forward(self, facts: Tensor) -> tuple[Tensor, Tensor]:
        """Return two logarithms for each guess: of its chance against the steps it risks, and of the nodes it fixes."""
        odds, gains = self.layers((facts - self.centre) * self.scale).float().unbind(1)
        return odds, gains
