"""Triangulated surfaces, and their quivers for SL_k (Fock and Goncharov, arXiv:math/0311149).

A triangulation is a list of triangles, each the list of its three sides in anticlockwise order. A side is an
integer e, and is glued to the side ``~e`` if there is one. None of these triangles is glued to itself.
"""

from collections.abc import Iterable, Sequence
from itertools import count, product

import numpy as np

from sage_seiberg.catalogue.families import at_least
from sage_seiberg.core.integers import brief
from sage_seiberg.core.theory import MAX_NODES, Theory

Triangulation = list[list[int]]
FLIPS_PER_TRIANGLE = 60  # tried for a random triangulation


def fan(polygon: Sequence[int]) -> Triangulation:
    """Triangulate the polygon with these sides from its first corner."""
    fresh = max(max(side, ~side) for side in polygon) + 1
    diagonals = range(fresh, fresh + len(polygon) - 3)
    before, after = [polygon[0], *diagonals], [*(~side for side in diagonals), polygon[-1]]
    return [list(sides) for sides in zip(before, polygon[1:-1], after, strict=True)]


def _cone(polygon: Sequence[int], fresh: int) -> Triangulation:
    """Triangulate a polygon from a new puncture inside it, with new sides from ``fresh`` on."""
    return [[side, fresh + (i + 1) % len(polygon), ~(fresh + i)] for i, side in enumerate(polygon)]


def triangulation(genus: int, punctures: int, boundaries: Sequence[int]) -> Triangulation:
    """Cut the surface open into a polygon, triangulate that, and put each further puncture into a triangle."""
    names, polygon = count(), []
    for _ in range(genus):
        a, b = next(names), next(names)
        polygon += [a, b, ~a, ~b]
    for place, points in enumerate(boundaries):
        circle, bridge = [next(names) for _ in range(points)], next(names)
        polygon += [bridge, *circle, ~bridge] if place else circle
    left = punctures - (not boundaries)
    if len(polygon) < 2:  # a sphere or a monogon is slit up to a puncture
        polygon, left = [*polygon, slit := next(names), ~slit], left - 1
    coned = genus == 0 and len(boundaries) < 2 and sum(boundaries) < 3
    if left < coned:
        raise ValueError(
            "this surface has too few marked points: a sphere needs three punctures, a disc with one or two "
            "boundary points needs three marked points in all, and any other closed surface needs a puncture"
        )
    triangles = _cone(polygon, next(names)) if coned else fan(polygon)
    fresh = max(map(max, triangles)) + 1
    for step in range(left - coned):
        triangles += _cone(triangles.pop(0), fresh + 3 * step)
    return triangles


def shuffled(triangles: Triangulation, rng: np.random.Generator) -> Triangulation:
    """Return the triangulation after many random flips, none of which folds a triangle onto itself."""
    triangles = list(triangles)
    place = {side: t for t, sides in enumerate(triangles) for side in sides}
    arcs = [side for side in place if ~side in place]
    for e in rng.choice(arcs, FLIPS_PER_TRIANGLE * len(triangles)).tolist() if arcs else []:
        s, t = place[e], place[~e]
        i, j = triangles[s].index(e), triangles[t].index(~e)
        a, b, c, d = triangles[s][i - 2], triangles[s][i - 1], triangles[t][j - 2], triangles[t][j - 1]
        if b != ~c and d != ~a:
            triangles[s], triangles[t], place[c], place[a] = [e, b, c], [~e, d, a], s, t
    return triangles


def small_triangles(k: int) -> list[list[tuple[int, ...]]]:
    """Return the cycles of arrows in one triangle, as points with the sum k, from the side x = 0 inwards."""
    corners = ((x, y, k - 2 - x - y) for x in range(k - 1) for y in range(k - 1 - x))
    return [[(x, y + 1, z + 1), (x + 1, y, z + 1), (x + 1, y + 1, z)] for x, y, z in corners]


def quiver_of(triangles: Triangulation, k: int = 2, frozen: bool = False) -> Theory:
    """Return the quiver with k - 1 nodes on each side and a triangular grid in each triangle.

    The nodes on the boundary are frozen and come last, or are left out.
    """
    glued = {~side for sides in triangles for side in sides}

    def name(t: int, point: tuple[int, ...]) -> tuple[int, ...]:
        if 0 not in point:
            return 1, t, *point
        i = point.index(0)
        side, step = triangles[t][i], point[i - 1]
        return 0 if side in glued else 2, *max((side, step), (~side, k - step))

    arrows = []
    for t, points in product(range(len(triangles)), small_triangles(k)):
        cycle = [name(t, point) for point in points]
        arrows += [(cycle[i - 1], cycle[i]) for i in range(3)]
    names = sorted({tail for tail, _ in arrows if frozen or tail[0] < 2})
    index = {node: i for i, node in enumerate(names)}
    b = np.zeros((len(names),) * 2, np.int64)
    for tail, head in arrows:
        if tail in index and head in index:
            b[index[tail], index[head]] += 1
    return Theory.from_exchange((b - b.T)[:, : sum(node[0] < 2 for node in names)])


def surface(
    genus: int = 0,
    punctures: int = 0,
    boundaries: Iterable[int] = (),
    k: int = 2,
    frozen: bool = False,
    seed: int | None = None,
) -> Theory:
    """Return the SL_k quiver of a triangulation: a fixed one, or with a ``seed`` a random one.

    ``boundaries`` lists the number of marked points on each boundary circle.
    """
    genus, punctures = at_least(genus, 0, "the genus"), at_least(punctures, 0, "the number of punctures")
    if not isinstance(boundaries, Iterable):
        raise ValueError("boundaries is a list: the number of marked points on each boundary circle")
    circles = [at_least(points, 1, "the number of marked points on a boundary") for points in boundaries]
    k = at_least(k, 2, "k")
    faces = 4 * genus - 4 + 2 * punctures + 2 * len(circles) + sum(circles)
    sides = (3 * faces + (sum(circles) if frozen else -sum(circles))) // 2
    size = sides * (k - 1) + faces * (k - 1) * (k - 2) // 2
    if size > MAX_NODES:
        raise ValueError(f"this quiver would have {brief(size)} nodes, and the limit is {MAX_NODES}")
    triangles = triangulation(genus, punctures, circles)
    if len(triangles) == 1 and k == 2:
        raise ValueError("a triangle has no arcs, so its quiver for k = 2 has no mutable node")
    if seed is not None:
        triangles = shuffled(triangles, np.random.default_rng(at_least(seed, 0, "the seed")))
    return quiver_of(triangles, k, frozen)
