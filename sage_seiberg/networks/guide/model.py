"""The guide: a graph network that looks at one quiver, of any size and in any labels.

It estimates the quiver's height, which is its distance from a tidy seed, and which moves lead down. It sees the
arrows and which nodes are frozen, so one set of weights serves theories with and without ranks.
"""

import numpy as np
import torch
from torch import Tensor, nn

_CHANNELS = 16  # of the message along each relation
_RELATIONS, _FEATURES = 5, 12


def relations(logs: Tensor) -> tuple[Tensor, Tensor]:
    """Return weighted graphs to pass messages along, and node features, from log(1 + matrix).

    Message passing cannot count cycles, so the triangles and squares through each arrow come as relations.
    """
    with torch.autocast(logs.device.type, enabled=False):
        a = (logs / np.log(2)).clamp(max=6) * (1 - torch.eye(logs.shape[-1], device=logs.device))
        two = a @ a
        triangles, squares, shortcuts = a * two.mT, a * (two @ a).mT, a * two
        counts = [m.sum(axis) for m in (a, a * a, shortcuts, two) for axis in (1, 2)]
        counts += [triangles.sum(1), squares.sum(1), (triangles * two.mT).sum(1), counts[0] * counts[1]]
        triangles, squares = triangles.log1p(), squares.log1p()
        graphs = torch.stack([a, a.mT, triangles, triangles.mT, squares + squares.mT], 1)
        return graphs * (1 + graphs.sum(3, keepdim=True)).rsqrt(), torch.stack(counts, 2).log1p()


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.send = nn.Linear(width, _RELATIONS * _CHANNELS)
        self.mix = nn.Linear(width + _RELATIONS * _CHANNELS, width)
        self.broadcast = nn.Linear(width, width, bias=False)
        self.out = nn.Linear(width, width)

    def forward(self, x: Tensor, graphs: Tensor, shares: Tensor) -> Tensor:
        h = self.norm(x)
        sent = self.send(h).unflatten(2, (_RELATIONS, _CHANNELS)).transpose(1, 2)
        received = (graphs @ sent).transpose(1, 2).flatten(2)
        hidden = self.mix(torch.cat([h.to(received.dtype), received], 2)) + self.broadcast(shares @ h)
        return x + self.out(hidden.relu_())


class GuideNetwork(nn.Module):
    kind = "guide"
    shapes = (("batch", "nodes", "nodes"),)

    def __init__(self, width: int = 64, layers: int = 12, frozen: bool = False) -> None:
        """``frozen`` says that the weights learned with the frozen nodes marked."""
        super().__init__()
        self.config = {"width": int(width), "layers": int(layers)} | ({"frozen": True} if frozen else {})
        width = self.config["width"]
        self.embed = nn.Sequential(nn.Linear(_FEATURES, width), nn.ReLU(), nn.Linear(width, width))
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, 2)

    def forward(self, logs: Tensor) -> tuple[Tensor, Tensor]:
        """Return each quiver's height, and each move's log-odds of leading down. Isolated nodes do not count."""
        graphs, features = relations(logs)
        present = (features[..., 0] + features[..., 1] > 0).float()
        shares = (present / present.sum(1, keepdim=True).clamp(min=1))[:, None]
        frozen = (logs * torch.eye(logs.shape[-1], device=logs.device)).sum(2, keepdim=True) < 0
        x = self.embed(torch.where(frozen, -features, features))
        graphs, shares = graphs.to(x.dtype), shares.to(x.dtype)
        for layer in self.layers:
            x = layer(x, graphs, shares)
        with torch.autocast(logs.device.type, enabled=False):
            heights, odds = self.head(self.norm(x.float())).unbind(2)
        # A sum over the nodes carries over to quivers larger than any in training.
        return (heights * present).sum(1), odds
