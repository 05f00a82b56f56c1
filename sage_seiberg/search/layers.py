"""The levels of a product of two trees, which give the order in which to sweep it, and a way to its square product.

The square product, the triangle products and all that lies between them are the grid X x Y with a *level* at each
node. The level rises by 1 along an arrow of X, and falls by 1 along an arrow of Y. Where two opposite corners of
a square differ by 2, a *diagonal* joins the other two. A mutation at a lowest node raises it by 2, and gives
another such quiver. Nothing here is trusted: the levels of any other quiver only make a walk fail.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, product

import numpy as np

from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.core.theory import ForbiddenMove, Theory
from sage_seiberg.search.goals import End, GaveUp, first
from sage_seiberg.search.trails import Trail, joined


def _inferred(linked: np.ndarray, doubtful: np.ndarray) -> np.ndarray:
    """Return the graph without the diagonals that show. Each triangle has one, so two known sides show it."""
    grid = linked - doubtful
    while (diagonals := doubtful * (grid @ grid > 0)).any():
        sides = doubtful * (diagonals @ linked + linked @ diagonals > 0)
        doubtful = doubtful * (diagonals + sides == 0)
        grid += sides
    return grid + doubtful


def _from_corners(linked: np.ndarray, doubtful: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the grids that grow from a product of two leaves: first its two borders, and then square by square."""
    near, plain = ([set(np.flatnonzero(row).tolist()) for row in m] for m in (linked, linked - doubtful))

    def opposite(node: int, one: int, other: int) -> int:
        (fourth,) = near[one] & near[other] - {node}
        return fourth

    def border(corner: int, inward: int) -> dict[int, int]:
        parents, queue = dict[int, int](), [(corner, inward)]
        for node, inner in queue:
            for child in plain[node] - {inner, corner} - parents.keys():
                parents[child] = node
                queue.append((child, opposite(node, child, inner)))
        return parents

    def grown(corner: int) -> np.ndarray:
        xs, ys = (border(corner, inward) for inward in plain[corner])
        at = {(x, corner): x for x in (corner, *xs)} | {(corner, y): y for y in ys}
        grid = np.zeros_like(linked)
        for (x, left), (y, below) in product(xs.items(), ys.items()):
            sides = [at[left, y], at[x, below]]
            at[x, y] = opposite(at[left, below], *sides)
            grid[at[x, y], sides] = grid[at[left, below], sides] = 1
        return np.maximum(grid, grid.T)

    for corner in range(len(near)):
        if len(plain[corner]) == 2 and len(near[corner]) <= 3:
            with suppress(ValueError):  # some square has no fourth node, or several
                if (grid := grown(corner)).any(0).all():
                    yield grid


def levels(a: np.ndarray) -> np.ndarray | None:
    """Return the level of each node, or ``None`` if the quiver is plainly no product."""
    linked = (a + a.T > 0).astype(np.float32)
    doubtful = linked * (linked @ linked == 2)  # a diagonal lies in just two triangles
    grids = chain([_inferred(linked, doubtful)], _from_corners(linked, doubtful))
    return next((level for grid in grids if (level := _levels_on(grid, a)) is not None), None)


def _levels_on(grid: np.ndarray, a: np.ndarray) -> np.ndarray | None:
    level = np.zeros(len(a), int)
    squares = grid @ grid > 1
    for tree in spanning_trees(grid):
        # One neighbour of each node, and 1 if their arrow is of X, else -1.
        known: dict[int, tuple[int, int]] = {}
        for node, parent in list(tree.items())[1:]:
            other, factor = known.setdefault(parent, (node, 1))
            if other != node and squares[other, node]:
                factor = -factor
            known[node] = parent, factor
            level[node] = level[parent] + (factor if a[parent, node] else -factor)
    return level if (abs(level[:, None] - level) == grid)[a > 0].all() else None


def _flattened(theory: Theory, side: int, level: np.ndarray) -> tuple[Trail, list[int]] | None:
    """Return the way to a quiver with two levels, and the nodes of one. Of the two extremes, the smaller moves."""
    trail = Trail(theory, side)
    while np.ptp(level) > 1:
        step = min((2, level == level.min()), (-2, level == level.max()), key=lambda step: step[1].sum())
        try:
            trail, level = trail.then(np.flatnonzero(step[1]).tolist()), level + step[0] * step[1]
        except ForbiddenMove:
            return None
        if trail.theory.large or trail.theory.arrows.max() > int(theory.arrows.max()) ** 2:
            return None
    return trail, np.flatnonzero(level == level.min()).tolist()


def product_route(source: Theory, target: Theory, labelled: int) -> End:
    """Return the whole word, if both quivers flatten to one square product or to its two phases."""
    if (ours := levels(source.arrows)) is None or (theirs := levels(target.arrows)) is None:
        return GaveUp()
    if not (start := _flattened(source, 0, ours)) or not (end := _flattened(target, 1, theirs)):
        return GaveUp()
    return first(joined(start[0], bridge, end[0], labelled) for bridge in ([], start[1]))
