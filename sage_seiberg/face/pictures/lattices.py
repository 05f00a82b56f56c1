"""Exact drawings of the graphs that have one: pieces of a lattice, trees with short branches, and their products.

Each drawing takes the boolean matrix of a connected graph, and returns ``None`` if it is not of its kind.
"""

from itertools import permutations

import numpy as np

from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.face.pictures.geometry import Points, closest

LONGEST_ROW = 14  # nodes; a longer tree winds back and forth
_APART = 0.3  # nodes that are closer than this overlap
_BRANCHES = 0.5 + 0.25j, 0.25 + 0.5j  # the step off the longest path of each factor


def distances_in(joined: np.ndarray) -> np.ndarray:
    distances = np.where(joined, 1, len(joined)).astype(np.int16)
    np.fill_diagonal(distances, 0)
    for node in range(len(joined)):
        np.minimum(distances, distances[node, :, None] + distances[node], out=distances)
    return distances


def on_lattice(joined: np.ndarray, sketch: Points, symmetry: int) -> Points | None:
    """Round each edge of ``sketch`` to a step of the square (4) or triangular (6) lattice."""
    tails, heads = np.nonzero(joined)
    order = np.exp(1j * symmetry * np.angle(sketch[tails] - sketch[heads])).mean()
    turns = (symmetry * np.angle(sketch[:, None] - sketch) - np.angle(order)) / (2 * np.pi)
    steps, grid = np.exp(2j * np.pi * turns.round() / symmetry), np.zeros(len(joined), complex)
    for node, parent in list(spanning_trees(joined)[0].items())[1:]:
        grid[node] = grid[parent] + steps[node, parent]
    fits = np.abs(grid[tails] - grid[heads] - steps[tails, heads]).max() < 1e-6
    return grid if fits and closest(grid) > _APART else None


def without_diagonals(joined: np.ndarray) -> np.ndarray:
    """Pair the triangles off into squares, each time one that has a single partner left, and drop the diagonals."""
    near = [set(np.flatnonzero(row).tolist()) for row in joined]
    partners: dict[frozenset[int], list[frozenset[int]]] = {}
    for u, v in np.argwhere(np.triu(joined)).tolist():
        triangles = [frozenset((u, v, w)) for w in near[u] & near[v]]
        for one, other in permutations(triangles) if len(triangles) == 2 else ():
            partners.setdefault(one, []).append(other)
    squares, queue, paired = joined.copy(), list(partners), set()
    for triangle in queue:
        left = [other for other in partners[triangle] if other not in paired]
        if triangle not in paired and len(left) == 1:
            u, v = triangle & left[0]
            squares[u, v] = squares[v, u] = False
            paired |= {triangle, left[0]}
            queue += partners[left[0]]
    return squares


def product_of_trees(joined: np.ndarray) -> Points | None:
    """Draw the longest path of one factor across and that of the other down, with the branches aslant.

    An edge of a factor cuts the product in two, and each edge across that cut is drawn as the same step.
    """
    distances = distances_in(joined)
    root = int(distances.max(1).argmax())
    tails, heads = np.nonzero(joined & (distances[root, :, None] <= distances[root]))
    if (distances[root, tails] == distances[root, heads]).any():
        return None
    beyond = np.array(list({cut.tobytes(): cut for cut in distances[heads] < distances[tails]}.values()))
    beyond = beyond[np.argsort(-beyond.sum(1), kind="stable")]
    first = beyond[0]
    down = (beyond & first).any(1) & (beyond & ~first).any(1) & (~beyond & first).any(1)
    if (down.sum() + 1) * ((~down).sum() + 1) != len(joined):
        return None
    spine = beyond[:, distances[root].argmax()]
    if (down & spine).sum() > (~down & spine).sum():
        down = ~down
    if down.any():
        options = [np.where(spine, np.where(down, -1j, 1), np.where(down, _BRANCHES[1], _BRANCHES[0]))]
    else:
        width = max(LONGEST_ROW, round(np.sqrt(2 * len(joined))))
        row, column = np.divmod(spine.cumsum() - 1, width)
        along = np.where(column == width - 1, -1j, (-1) ** row)
        options = [np.where(spine, along, step) for step in (1j, -1j, 0.7 + 0.5j)]
    return next((places for steps in options if closest(places := steps @ beyond) > _APART), None)
