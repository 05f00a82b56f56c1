"""The Distance and Adviser networks of arXiv:2607.28628, section 4, on dense batches of one size.

Every network of a pair takes the node features, the arrows and the hints of ``alignment.align``. The first two have a
first axis of length 2, for the quivers and their goals.
"""

import warnings
from inspect import signature
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sage_seiberg.core.integers import integer
from sage_seiberg.networks.paper.aligned import AlignedAdviserNetwork, AlignedDistanceNetwork
from sage_seiberg.networks.paper.features import NODE_FEATURES, SLOPE, pair_shapes

with warnings.catch_warnings(action="ignore"):  # it calls torch.jit.script, which is deprecated
    from torch_geometric.nn import DenseGraphConv


def _shape(width: int, heads: int, **counts: int) -> dict[str, Any]:
    shape = {name: integer(n, name) for name, n in {"width": width, "heads": heads, **counts}.items()}
    if min(shape.values()) < 1 or shape["width"] % shape["heads"]:
        raise ValueError(f"sizes must be positive, and the width a multiple of the heads: {shape}")
    return shape


class Attention(nn.Module):
    """One Transformer layer, equation (4.5). On a dozen nodes, plain products beat the fused kernels."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.first_norm = nn.LayerNorm(width)
        self.widen = nn.Linear(width, 2 * width)
        self.narrow = nn.Linear(2 * width, width)
        self.second_norm = nn.LayerNorm(width)

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.project(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # Keys come first in the scores, as a softmax over a short last axis does not vectorize.
        scores = (key @ query.mT * query.shape[-1] ** -0.5).permute(2, 0, 1, 3).softmax(0)
        mixed = scores.permute(1, 2, 3, 0) @ value
        x = self.first_norm(x + self.merge(mixed.transpose(1, 2).flatten(2)))
        return self.second_norm(x + self.narrow(self.widen(x).relu()))


class Encoder(nn.Module):
    """The message-passing tokenizer, equations (4.2) to (4.4), and then the Transformer."""

    def __init__(self, inputs: int, width: int, convolutions: int, layers: int, heads: int) -> None:
        super().__init__()
        sizes = [inputs] + [width] * (convolutions - 1)
        self.convolutions = nn.ModuleList(DenseGraphConv(size, width) for size in sizes)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in sizes)
        self.layers = nn.ModuleList(Attention(width, heads) for _ in range(layers))

    def forward(self, x: Tensor, arrows: Tensor) -> Tensor:
        x, arrows = x.flatten(0, 1), arrows.flatten(0, 1)
        for depth, (convolution, norm) in enumerate(zip(self.convolutions, self.norms, strict=True)):
            update = functional.leaky_relu(norm(convolution(x, arrows.mT)), SLOPE)
            x = x + update if depth else update
        for layer in self.layers:
            x = layer(x)
        return x.unflatten(0, (2, -1))


def _head(inputs: int, width: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, width),
        nn.LayerNorm(width),
        nn.ReLU(),
        nn.Linear(width, width),
        nn.ReLU(),
        nn.Dropout(dropout),
        nn.Linear(width, 1),
    )


class DistanceNetwork(nn.Module):
    """The DGNN of section 4.1: how many dualities lie between two quivers."""

    kind, shapes = "dgnn", pair_shapes(0)

    def __init__(
        self, width: int = 64, convolutions: int = 3, layers: int = 2, heads: int = 4, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.config = _shape(width, heads, convolutions=convolutions, layers=layers)
        self.encoder = Encoder(1, **self.config)
        self.head = _head(3 * self.config["width"], self.config["width"], float(dropout))
        self.config["dropout"] = float(dropout)

    def forward(self, nodes: Tensor, arrows: Tensor, hints: Tensor) -> tuple[Tensor, None]:
        """Each pair's distance, equations (4.6) to (4.8), and no advice."""
        here, there = self.encoder(nodes[..., :1], arrows)
        pooled = torch.cat([here.mean(1), there.mean(1), (here - there).abs().mean(1)], -1)
        with torch.autocast(pooled.device.type, enabled=False):  # bfloat16 has too few digits for a distance
            return functional.softplus(self.head(pooled.float())).squeeze(-1), None


class AdviserNetwork(nn.Module):
    """The AGNN of section 4.2: which node to dualize first."""

    kind = "agnn"

    def __init__(
        self,
        width: int = 128,
        convolutions: int = 3,
        layers: int = 2,
        heads: int = 4,
        eigenvectors: int = 8,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.config = _shape(width, heads, convolutions=convolutions, layers=layers)
        width, eigenvectors = self.config["width"], integer(eigenvectors, "eigenvectors")
        if eigenvectors < 0:
            raise ValueError(f"eigenvectors must not be negative, got {eigenvectors}")
        self.shapes = pair_shapes(eigenvectors)
        self.embed = nn.Linear(NODE_FEATURES + eigenvectors, width)
        # Eigenvectors jump under a duality, so the network starts without them and takes what helps.
        nn.init.zeros_(self.embed.weight[:, NODE_FEATURES:])
        self.norm = nn.LayerNorm(width)
        self.encoder = Encoder(width, **self.config)
        self.head = _head(4 * width + NODE_FEATURES + 1, width, float(dropout))
        self.config.update(eigenvectors=eigenvectors, dropout=float(dropout))

    def forward(self, nodes: Tensor, arrows: Tensor, hints: Tensor) -> tuple[None, Tensor]:
        """No distance, and the logits from the quiver and from the goal: equations (4.13) to (4.16)."""
        raw = self.norm(self.embed(nodes))
        deep = self.encoder(raw, arrows)
        there = deep.flip(0)
        changed = (arrows.flip(0) - arrows).abs().sum(-1, keepdim=True)
        parts = [deep, there, there - deep, raw.flip(0) - raw, nodes[..., :NODE_FEATURES], changed]
        return None, self.head(torch.cat([part.to(deep.dtype) for part in parts], -1)).squeeze(-1).float()


ARCHITECTURES: dict[str, dict[str, Any]] = {
    "aligned": {"dgnn": AlignedDistanceNetwork, "agnn": AlignedAdviserNetwork},
    "paper": {"dgnn": DistanceNetwork, "agnn": AdviserNetwork},
}


def pair_network(kind: str, architecture: str | None = None, **sizes: Any) -> Any:
    """A new DGNN or AGNN. A size that only the paper's architecture has asks for that one."""
    architecture = architecture or ("aligned" if sizes.keys() <= {"width", "layers"} else "paper")
    if architecture not in ARCHITECTURES:
        raise ValueError(f"the architectures are {', '.join(ARCHITECTURES)}, not {architecture!r}")
    module = ARCHITECTURES[architecture][kind]
    if unknown := sizes.keys() - signature(module).parameters.keys():
        raise ValueError(f"the {kind} of the {architecture} architecture has no size {min(unknown)!r}")
    return module(**sizes)
