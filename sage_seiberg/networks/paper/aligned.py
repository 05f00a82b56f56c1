"""The shipped DGNN and AGNN: one graph network on a quiver and its aligned goal, laid over each other.

The paper's networks encode the two quivers apart, and compare the encodings. This one compares arrow with arrow
from its first layer on, which it learns from far fewer pairs.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sage_seiberg.core.integers import integer
from sage_seiberg.networks.paper.features import CROWD, NODE_FEATURES, TOLERANCE, pair_shapes

_CEILING = 35.0  # on log(1 + arrows), so that sums of products of two counts fit a float
_OWN, _SHARED, _RELATIONS = NODE_FEATURES + 26, 4, 7


def _close(x: Tensor, y: Tensor) -> Tensor:
    return ((x - y).abs() < TOLERANCE).float()


def _squash(x: Tensor) -> Tensor:
    return x.sign() * x.abs().log1p()


def _rank_features(nodes: Tensor) -> list[Tensor]:
    """Each node's rank, and the rank that equation (2.2) would give it, against those of the other quiver."""
    rank, flavours = nodes[..., 0].abs(), nodes[..., 3]
    dual = flavours + (1 - (rank - flavours).clamp(max=0).exp() + (-flavours.clamp(max=60)).exp()).log()
    other, other_dual = rank.flip(0), dual.flip(0)
    rise, gap = _squash(dual - rank), _squash(other - rank)
    both = torch.stack([rank, dual], -1)[..., None]
    here, there = (_close(both, ranks[:, :, None, None]).sum(-1) for ranks in (rank, other))
    return [
        *(rise, (20 * rise).tanh(), gap, (20 * gap).tanh(), _squash(rank - rank.amin(2, keepdim=True))),
        *(_close(rank, other), _close(dual, other), _close(dual, other_dual)),
        *_squash(there - here).unbind(-1),
        *there.clamp(max=1).unbind(-1),
    ]


def _arrow_features(counts: Tensor) -> list[Tensor]:
    """How the arrows at each node differ in the other quiver, and where the mesons of its duality would fall."""
    other, back = counts.flip(0), counts.transpose(2, 3)
    present, net = counts.clamp(max=1), counts - back
    joined, change = net.abs().clamp(max=1), (other - other.transpose(2, 3) - net)
    at_node = [joined * _close(net, sign * net.flip(0)) for sign in (1, -1)]
    at_node += [joined, joined * joined.flip(0), change.abs().clamp(max=1)]
    # For each node k, the sum over the paths i -> k -> j of one of these matrices at (i, j).
    places = torch.stack([present.transpose(2, 3), present, change.sign(), change.abs().clamp(max=1)])
    weighted = ((back @ torch.stack([places[0], places[2]])) * counts).sum(-1)
    plain = ((places[0] @ torch.cat([places, torch.stack([back, change])])) * present).sum(-1)
    mesons = counts.sum(2) * counts.sum(3)
    return list(_squash(torch.cat([torch.stack(at_node).sum(-1), weighted, plain, mesons[None]])).unbind(0))


def _shares(differences: Tensor) -> Tensor:
    """Each node's weight in sums over the nodes: 1, or in a larger quiver so much that they add up to ``CROWD``.

    The nodes whose arrows differ are served first. So a large quiver looks like a small one with its differences.
    """
    differs = (differences > 0).float()
    count, rest = differs.sum(1, keepdim=True), (1 - differs).sum(1, keepdim=True)
    left = ((CROWD - count) / rest.clamp(min=1)).clamp(0, 1)
    return differs * CROWD / count.clamp(min=CROWD) + (1 - differs) * left


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.send = nn.Linear(width, width // 4, bias=False)
        self.mix = nn.Linear(width + _RELATIONS * (width // 4), width)
        self.out = nn.Linear(width, width)

    def forward(self, x: Tensor, graphs: Tensor) -> Tensor:
        h = self.norm(x)
        received = (graphs @ self.send(h)).reshape(x.shape[0], x.shape[1], -1)
        return x + self.out(self.mix(torch.cat([h.to(received.dtype), received], 2)).relu())


class AlignedNetwork(nn.Module):
    """Both the distance and the advice. A DGNN and an AGNN differ in which their training stressed."""

    kind: str
    shapes = pair_shapes(0)

    def __init__(self, width: int = 96, layers: int = 6) -> None:
        super().__init__()
        width, layers = integer(width, "width"), integer(layers, "layers")
        if width < 4 or layers < 1:
            raise ValueError(f"the width must be at least 4 and the layers 1, got {width} and {layers}")
        self.config = {"architecture": "aligned", "width": width, "layers": layers}
        self.embed = nn.Sequential(nn.Linear(2 * _OWN + _SHARED, width), nn.ReLU(), nn.Linear(width, width))
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.moves = nn.Linear(width, 2)
        self.distance = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, nodes: Tensor, arrows: Tensor, hints: Tensor) -> tuple[Tensor, Tensor]:
        """Return each pair's distance, and the logits of the moves from the quiver and from the goal."""
        with torch.autocast(nodes.device.type, enabled=False):
            columns = _rank_features(nodes) + _arrow_features(arrows.clamp(max=_CEILING).expm1().round())
            own = torch.cat([_squash(nodes), torch.stack(columns, -1)], -1)
            changed = arrows[1] - arrows[0]
            spread = changed.abs()
            shared = torch.stack([spread.sum(1), spread.sum(2)], 2).log1p()
            features = torch.cat([own[0], own[1], shared, hints[:, None].expand_as(shared)], 2)
            relations = [*arrows, *arrows.transpose(2, 3), changed, changed.transpose(1, 2)]
            graphs = torch.stack(relations, 2)
            graphs = graphs * (1 + graphs.square().sum(3, keepdim=True)).rsqrt()
            shares = _shares(shared.sum(2))[:, None]
            total = shares.sum(2, keepdim=True)
            everyone = (shares * (16 + total).rsqrt()).expand_as(changed)
            graphs = torch.cat([graphs, everyone[:, :, None]], 2).flatten(1, 2)
        x = self.embed(features)
        graphs = graphs.to(x.dtype)
        for layer in self.layers:
            x = layer(x, graphs)
        with torch.autocast(nodes.device.type, enabled=False):  # bfloat16 has too few digits for a distance
            x = self.norm(x.float())
            pooled = shares @ x
            distance = self.distance(torch.cat([pooled / total, pooled / 8], 2)[:, 0])
            return functional.softplus(distance[:, 0]), self.moves(x).permute(2, 0, 1)


class AlignedDistanceNetwork(AlignedNetwork):
    kind = "dgnn"


class AlignedAdviserNetwork(AlignedNetwork):
    kind = "agnn"
