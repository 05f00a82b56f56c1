"""The order in which to sweep a product of two trees.

The square product, the triangle products and all that lies between them are the grid X x Y with a *level* at each
node. The level rises by 1 along an arrow of X, and falls by 1 along an arrow of Y. Where two opposite corners of
a square differ by 2, a *diagonal* joins the other two. A mutation at a lowest node raises it by 2, and gives
another such quiver. Nothing here is trusted: the levels of any other quiver only make a walk fail.
"""

from __future__ import annotations

import numpy as np

from sage_seiberg.core.graphs import spanning_trees


def _grid(a: np.ndarray) -> np.ndarray:
    """Return the graph without its diagonals. Each triangle has one diagonal, which lies in just two triangles."""
    joined = (a + a.T > 0).astype(np.float32)
    doubtful = joined * (joined @ joined == 2)
    grid = joined - doubtful
    while (diagonals := doubtful * (grid @ grid > 0)).any():
        sides = doubtful * (diagonals @ joined + joined @ diagonals > 0)
        doubtful *= diagonals + sides == 0
        grid += sides
    return grid + doubtful


def levels(a: np.ndarray) -> np.ndarray | None:
    """Return the level of each node, or ``None`` if the quiver is plainly no product."""
    grid, level = _grid(a), np.zeros(len(a), int)
    squares = grid @ grid > 1
    for tree in spanning_trees(grid):
        known: dict[
            int, tuple[int, int]
        ] = {}  # one neighbour of each node, and 1 if their arrow is of X, else -1
        for node, parent in list(tree.items())[1:]:
            other, factor = known.setdefault(parent, (node, 1))
            if other != node and squares[other, node]:
                factor = -factor
            known[node] = parent, factor
            level[node] = level[parent] + (factor if a[parent, node] else -factor)
    return level if (abs(level[:, None] - level) == grid)[a > 0].all() else None
