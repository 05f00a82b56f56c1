"""What the networks see of a quiver. All of it comes from logarithms, so any rank gives finite numbers."""

import math

import numpy as np

from sage_seiberg.core.jit import compiled

NODE_FEATURES = 5
SLOPE = 0.2  # of the tokenizer's LeakyReLU, equation (4.3)
CROWD = 13  # the most nodes in the shipped training data
TOLERANCE = 1e-3  # logarithms of ranks this close count as equal
_LINEAR = 300.0  # above this, the product of two counts may overflow a float


@compiled
def _log_total(arrows: np.ndarray, counts: np.ndarray, ranks: np.ndarray, sizes: np.ndarray) -> float:
    """log(1 + sum of count * size). Each comes as log(1 + x), and as x capped at exp(_LINEAR)."""
    total = top = 0.0
    huge = False
    for j in range(len(arrows)):
        if arrows[j] > 0:
            total += counts[j] * sizes[j]
            top = max(top, arrows[j] + ranks[j])
            huge |= max(arrows[j], ranks[j]) > _LINEAR
    return top if huge else math.log1p(total)


@compiled
def features(logs: np.ndarray, eigenvectors: int) -> tuple[np.ndarray, np.ndarray]:
    """Node features, equation (4.11) and then the Laplacian eigenvectors; and arrow weights, (4.1).

    ``logs`` is a batch of log(1 + matrix), with the ranks on the diagonal. Where there are no ranks,
    a node's arrow count stands in, negated in the first feature so that a network can tell.
    """
    count, n, _ = logs.shape
    nodes = np.zeros((count, n, NODE_FEATURES + eigenvectors), np.float32)
    arrows = logs.copy()
    counts, laplacian = np.empty((n, n)), np.empty((n, n))
    ranks, sizes, zeros, ones = np.empty(n), np.empty(n), np.zeros(n), np.ones(n)
    for b in range(count):
        w, y = arrows[b], nodes[b]
        for i in range(n):
            w[i, i] = 0
            for j in range(n):
                counts[i, j] = math.expm1(min(w[i, j], _LINEAR)) if w[i, j] > 0 else 0.0
        for i in range(n):
            y[i, 1] = _log_total(w[:, i], counts[:, i], zeros, ones)
            y[i, 2] = _log_total(w.T[:, i], counts.T[:, i], zeros, ones)
            y[i, 0] = logs[b, i, i] if logs[b, i, i] > 0 else -(y[i, 1] + y[i, 2]) / 2
            ranks[i] = abs(y[i, 0])
            sizes[i] = math.expm1(min(ranks[i], _LINEAR))
        for i in range(n):
            y[i, 3] = _log_total(w[:, i], counts[:, i], ranks, sizes)
            y[i, 4] = _log_total(w.T[:, i], counts.T[:, i], ranks, sizes)
        if eigenvectors:
            for i in range(n):
                degree = 0.0
                for j in range(n):
                    laplacian[i, j] = -w[i, j] - w[j, i]
                    degree -= laplacian[i, j]
                laplacian[i, i] = degree
            vectors = np.linalg.eigh(laplacian)[1]
            for k in range(1, min(n, eigenvectors + 1)):
                skew = 0.0  # fixes the sign in a way that does not depend on the labels
                for i in range(n):
                    skew += vectors[i, k] ** 3
                for i in range(n):
                    y[i, NODE_FEATURES + k - 1] = vectors[i, k] if skew >= 0 else -vectors[i, k]
    return nodes, arrows


def pair_shapes(eigenvectors: int) -> list[tuple[int | str, ...]]:
    """The shapes of what a network of a pair takes: node features, arrows and hints."""
    return [(2, "batch", "nodes", NODE_FEATURES + eigenvectors), (2, "batch", "nodes", "nodes"), ("batch", 2)]


def action_mask(nodes: np.ndarray) -> np.ndarray:
    """The mask of equation (4.17): the nodes with more flavours than colours. All, without ranks."""
    return np.maximum(nodes[..., 3], nodes[..., 4]) >= nodes[..., 0] + np.float32(1e-5)
