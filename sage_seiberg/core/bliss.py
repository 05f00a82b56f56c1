"""Canonical orders of the quivers that are too symmetric for the compiled search, by igraph's BLISS."""

from collections.abc import Callable

import numpy as np

from sage_seiberg.core.graphs import spanning_trees

_PRIME = 2_097_143  # below 2^21, so that a product of 512 by 512 matrices is exact in floats
_SQUARINGS = 4  # closed walks of up to 16 steps are counted
_BACKWARD = 1_000_003  # the weight of a step against an arrow


def hard_order(
    a: np.ndarray, cells: np.ndarray, order_of: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> np.ndarray:
    """Return the nodes in a canonical order that keeps the order of ``cells``.

    BLISS takes exponential time on a union of parts that look alike and are not. So each part is ordered
    by itself, with ``order_of(matrix, colours)``.
    """
    a = _without_uniform_arrows(a, cells)
    parts = [np.array(list(tree)) for tree in spanning_trees(a)]
    if len(parts) == 1:
        order = _bliss_order(a, cells)
    else:
        parts = [part[order_of(a[np.ix_(part, part)], cells[part] + 1)] for part in parts]
        parts.sort(key=lambda part: (cells[part].tolist(), a[np.ix_(part, part)].tolist()))
        order = np.concatenate(parts)
    return order[cells[order].argsort(kind="stable")]


def _without_uniform_arrows(a: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Take away the arrows that every node of a cell has to every node of a cell: they tell no nodes apart."""
    apart = ~np.eye(len(a), dtype=bool)
    blocks = cells[:, None] * len(a) + cells
    least = np.full(a.size, a.max())
    np.minimum.at(least, blocks[apart], a[apart])
    return np.where(apart, a - least[blocks], a)


def _closed_walks(a: np.ndarray) -> np.ndarray:
    """Return a weighted count of the closed walks at each node, which tells apart more than refinement does."""
    steps = a % _PRIME
    walks = (steps + _BACKWARD * steps.T + np.eye(len(a), dtype=int)) % _PRIME
    for _ in range(_SQUARINGS):
        floats = walks.astype(float)
        walks = (floats @ floats).astype(np.int64) % _PRIME
    return walks.diagonal()


def _bliss_order(a: np.ndarray, cells: np.ndarray) -> np.ndarray:
    # BLISS colours only vertices. So the entries are numbered, each bit of those numbers gets a copy of the
    # nodes with the arrows that have this bit, and the copies of a node are joined in a chain.
    from igraph import Graph

    size = len(a)
    tails, heads = np.nonzero(a - np.diag(a.diagonal()))
    numbers = np.unique(a[tails, heads], return_inverse=True)[1] + 1
    layers = int(numbers.max()).bit_length()
    layer, entry = np.nonzero(numbers >> np.arange(layers)[:, None] & 1)
    chain = np.arange(size * (layers - 1))
    starts = np.concatenate([tails[entry] + size * layer, chain]).tolist()
    ends = np.concatenate([heads[entry] + size * layer, chain + size]).tolist()
    graph = Graph(size * layers, list(zip(starts, ends, strict=True)), directed=True)
    graph.vs["node"] = range(size * layers)
    marks = np.column_stack([cells, a.diagonal(), _closed_walks(a)])
    kinds = np.unique(marks, axis=0, return_inverse=True)[1].ravel()
    colours = (kinds + size * np.arange(layers)[:, None]).ravel().tolist()
    # Releases of igraph differ on which way the permutation goes, but each applies its own correctly.
    canonical = graph.permute_vertices(graph.canonical_permutation("fsm", colours))
    return np.array([node for node in canonical.vs["node"] if node < size])
