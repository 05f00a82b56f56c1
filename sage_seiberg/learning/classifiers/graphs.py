"""The permutation-invariant network, and the description of a quiver that it reads."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sage_seiberg.core.theory import Theory

with warnings.catch_warnings(action="ignore"):  # it calls torch.jit.script, which is deprecated
    from torch_geometric.data import Batch, Data
    from torch_geometric.nn import global_add_pool, global_max_pool
    from torch_geometric.utils import scatter

MODULI = (2, 3, 4, 5)
NODE_FEATURES = 9
EDGE_FEATURES = 18 + len(MODULI)


def _logs(values: np.ndarray) -> np.ndarray:
    """Return log(1 + x) of non-negative integers of any size."""
    return np.array([math.log(x + 1) for x in values.ravel().tolist()]).reshape(values.shape)


def describe(theory: Theory) -> Data:
    """Return local features of the nodes and arrows. None of them is a mutation invariant.

    Each joined pair of nodes gives two edges, so that messages run both ways.
    """
    arrows = theory.arrows
    out = (arrows > 0).astype(float)
    joined = np.maximum(out, out.T)
    i, j = ends = np.array(np.nonzero(joined))
    count = np.maximum(arrows[i, j], arrows[j, i])
    size = np.log1p(_logs(count))  # entries grow doubly exponentially with depth

    # Message passing cannot count short cycles, which is what tells the Dynkin types apart.
    two = out @ out
    three = two @ out
    shapes = [two, two.T, out @ out.T, out.T @ out, three, three.T]
    squares = (joined @ joined @ joined)[i, j] - joined.sum(0)[i] - joined.sum(0)[j] + 1
    triangles = (joined @ joined)[i, j]
    edges = [out[i, j], out[j, i], size, size - size.max(initial=0), count == 1, count == 2, count == 3]
    edges += [count % modulus == 0 for modulus in MODULI]
    edges += [np.log1p(shape[i, j]) for shape in shapes]
    edges += [triangles == 0, triangles == 1, triangles == 2, squares == 0, np.log1p(squares)]

    signs = out - out.T
    overlap = signs @ signs.T
    degree = overlap.diagonal()
    same_neighbours = (degree[:, None] == degree) & ~np.eye(theory.size, dtype=bool)
    nodes = [
        np.log1p(out.sum(0)),
        np.log1p(out.sum(1)),
        degree == 1,
        np.log1p((same_neighbours & (overlap == degree)).sum(1)),
        np.log1p((same_neighbours & (overlap == -degree)).sum(1)),
        np.log1p(np.diagonal(three)),
        np.log1p(_logs(theory.matrix.diagonal())),
        theory.weights == 0,
        _logs(theory.weights),
    ]
    x, edge_attr = (torch.from_numpy(np.array(rows, dtype=np.float32).T) for rows in (nodes, edges))
    return Data(x, torch.from_numpy(ends), edge_attr)


def _mlp(inputs: int, width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, outputs))


class _Layer(nn.Module):
    """One round of messages along the arrows and against them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.send = nn.Linear(width, 2 * width)
        self.edge = nn.Linear(EDGE_FEATURES, width)
        self.update = _mlp(2 * width, width, width)

    def forward(self, state: Tensor, edges: Tensor, ends: Tensor) -> Tensor:
        normal = self.norm(state)
        own, other = self.send(normal).chunk(2, dim=1)
        messages = (own.index_select(0, ends[0]) + other.index_select(0, ends[1]) + self.edge(edges)).relu()
        received = scatter(messages, ends[0], dim_size=len(state))
        return state + self.update(torch.cat([normal, received], dim=1))


class GraphNetwork(nn.Module):
    """Map quivers of any sizes to vectors that do not depend on the order of the nodes."""

    def __init__(self, width: int, layers: int, outputs: int) -> None:
        super().__init__()
        self.embed = nn.Linear(NODE_FEATURES, width)
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layers))
        self.evidence = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU())
        self.head = _mlp(2 * width, 2 * width, outputs)

    def forward(self, graphs: Sequence[Data]) -> Tensor:
        batch = Batch.from_data_list(graphs)
        state = self.embed(batch.x)
        for layer in self.layers:
            state = layer(state, batch.edge_attr, batch.edge_index)
        # Sums count motifs and maxima detect them. A mean would dilute them on a larger quiver.
        counted, detected = self.evidence(state).chunk(2, dim=1)
        total, peak = global_add_pool(counted, batch.batch), global_max_pool(detected, batch.batch)
        return self.head(torch.cat([total / 4, peak], dim=1))
