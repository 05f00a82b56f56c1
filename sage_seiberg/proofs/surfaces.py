"""Recognise the quivers of triangulated surfaces and orbifolds, by block decomposition.

Every block is a triangle, with arrows from each side to the next. A side is a tuple of nodes: none for a
piece of the boundary, one for an arc, and two twins for a self-folded triangle. An ordinary arc lies in two
triangles; twins, and a pending arc that ends at an orbifold point, lie in one.

An arc that has one triangle left gets all its remaining arrows from it, so its row spells that triangle out.
In a connected quiver the first triangle therefore forces all the others, and only the first is guessed.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.core.theory import Theory

Side = tuple[int, ...]
Triangle = tuple[Side, Side, Side]
Rows = list[dict[int, int]]
_MOST_NEIGHBOURS = 8  # two triangles, each with two more sides, each of two twins


class Surface(NamedTuple):
    """A marked surface. Orbifold points are counted by the end, of B_n or of C_n, that their arc would be."""

    genus: int
    punctures: int
    boundaries: tuple[int, ...]  # marked points on each boundary circle, sorted
    b_points: int = 0
    c_points: int = 0

    @property
    def is_orbifold(self) -> bool:
        return self.b_points + self.c_points > 0

    @property
    def arcs(self) -> int:
        points = 3 * self.punctures + 2 * (self.b_points + self.c_points) + sum(self.boundaries)
        return 6 * self.genus + 3 * len(self.boundaries) + points - 6

    def named(self) -> Type | None:
        """Return the finite or affine type of this surface, if it has one."""
        inside = "B" * self.b_points + "C" * self.c_points + "D" * self.punctures
        if self.genus == 0 and len(self.boundaries) == 2 and not inside:
            return Type("A", self.boundaries, 1)
        if self.genus > 0 or len(self.boundaries) != 1 or len(inside) > 2:
            return None
        if len(inside) < 2:
            return Type(inside or "A", self.arcs)
        return Type("D" if inside == "DD" else inside, self.arcs - 1, 1)

    def __str__(self) -> str:
        parts = [f"genus {self.genus}", f"{self.punctures} puncture{'s' * (self.punctures != 1)}"]
        parts.append(f"boundary points {list(self.boundaries)}" if self.boundaries else "no boundary")
        if self.is_orbifold:
            parts.append(f"orbifold points {'B' * self.b_points}{'C' * self.c_points}")
        return f"{'orbifold' if self.is_orbifold else 'surface'} ({', '.join(parts)})"


# Surfaces that share their mutation class with another.
_SAME = {
    Surface(0, 1, (3,)): Surface(0, 0, (6,)),
    Surface(0, 2, (1,)): Surface(0, 0, (2, 2)),
    Surface(0, 1, (1,), 1, 0): Surface(0, 0, (2,), 0, 2),
    Surface(0, 1, (1,), 0, 1): Surface(0, 0, (2,), 2, 0),
    Surface(0, 2, (), 0, 2): Surface(0, 2, (), 2, 0),
}


def surface(theory: Theory) -> Surface | None:
    """Return the surface of a connected quiver on three or more gauge nodes, or ``None`` if there is none."""
    return next((_SAME.get(found, found) for found, _ in decompositions(theory)), None)


def peripheral_arcs(theory: Theory) -> set[int]:
    """Return the nodes whose arcs cut off a plain polygon, found by clipping ears along the boundary."""
    triangles: list[Triangle] = next((triangles for _, triangles in decompositions(theory)), [])
    uses = Counter(side for triangle in triangles for side in triangle)
    clipped: set[Side] = {()}
    while True:
        inner = ([side for side in triangle if side not in clipped] for triangle in triangles)
        ears = {sides[0] for sides in inner if len(sides) == 1 and uses[sides[0]] == 2}
        if not ears:
            return {node for side in clipped for node in side}
        clipped |= ears


def may_be_surface(theory: Theory) -> bool:
    """Return ``False`` at once for most quivers whose gauge nodes come from no surface or orbifold.

    It looks round one node. An arc lies in two triangles, so it has at most two arrows in and two out, twins
    aside, and the third side of each triangle leads from a head back to a tail.
    """
    if theory.large or not theory.has_gauge:
        return False
    a = theory.matrix != 0
    if theory.has_frozen:
        a = a.take(theory.gauge, 0).take(theory.gauge, 1)
    if theory.ranked:
        np.fill_diagonal(a, False)
    hub = int((a.sum(0) * a.sum(1)).argmax())
    heads, tails = a[hub].nonzero()[0], a[:, hub].nonzero()[0]
    if len(heads) + len(tails) > _MOST_NEIGHBOURS:
        return False
    near = [(a[node].tobytes(), a[:, node].tobytes()) for node in (*heads, *tails)]
    if len(set(near)) < len(near):
        return True
    if (len(heads), len(tails)) != (2, 2):
        return max(len(heads), len(tails)) <= 2
    # The third side cancels only at a puncture with two arcs, and then a head has no other arrow in.
    return bool(a[heads][:, tails].any() or (a[:, heads].sum(0) < 2).any())


def decompositions(theory: Theory) -> Iterator[tuple[Surface, list[Triangle]]]:
    """Yield the surface and the triangles of each block decomposition."""
    weights = theory.weights.tolist()
    least, most = min(weights), max(weights)
    b = theory.matrix - theory.matrix.T
    if b.max() > 4 * most or np.count_nonzero(b, axis=1).max() > _MOST_NEIGHBOURS:
        return
    entries = [(i, j, int(b[i, j])) for i, j in np.argwhere(b).tolist()]
    # The symmetrizer of a pending arc is half or twice that of an ordinary one.
    for ordinary in sorted({least, min(2 * least, most)}):
        if not all(2 * weight in (ordinary, 2 * ordinary, 4 * ordinary) for weight in set(weights)):
            continue
        rows: Rows = [{} for _ in weights]
        for i, j, entry in entries:
            rows[i][j], rest = divmod(entry * ordinary, max(weights[i], ordinary) * max(weights[j], ordinary))
            if rest:
                break
        else:
            room = [2 if weight == ordinary else 1 for weight in weights]
            ends = sum(weight < ordinary for weight in weights), sum(weight > ordinary for weight in weights)
            for first in _first_triangles(rows):
                if triangles := _forced(first, rows, room):
                    yield glued(triangles, len(room), ends), triangles


def _first_triangles(rows: Rows) -> Iterator[Triangle]:
    """Yield every triangle that could hold one chosen arrow."""

    def sides(node: int) -> list[Side]:
        twins = [
            other for other in rows[next(iter(rows[node]))] if other != node and rows[other] == rows[node]
        ]
        return [(node,), *((node, twin) for twin in twins)]

    u = min(range(len(rows)), key=lambda node: len(rows[node]))
    v = next(iter(rows[u]))
    if rows[u][v] < 0:
        u, v = v, u
    # Were both arrows of the third side cancelled, one mirror triangle would cancel u -> v as well.
    thirds = [(), *(side for w in {*rows[u], *rows[v]} - {u, v} for side in sides(w) if w == min(side))]
    return product(sides(u), sides(v), thirds)


def _forced(first: Triangle, given: Rows, slots: list[int]) -> list[Triangle] | None:
    """Take away ``first`` and every triangle that it forces. Return them all if no arrow is left."""
    rows: dict[int, dict[int, int]] = {}  # what is left of each row that a triangle has touched
    room = slots.copy()
    triangles, open_arcs = [first], []
    for triangle in triangles:
        nodes = [node for side in triangle for node in side]
        if len(set(nodes)) < len(nodes) or max(map(len, triangle)) > 2:
            return None
        for side, after, before in zip(
            triangle, triangle[1:] + triangle[:1], triangle[2:] + triangle[:2], strict=True
        ):
            for node in side:
                row = rows.setdefault(node, given[node].copy())
                for other in (*after, *before):
                    row[other] = row.get(other, 0) - (1 if other in after else -1)
                room[node] -= len(side)
                if room[node] < 0 or (room[node] == 0 and any(row.values())):
                    return None
                open_arcs.append(node)
        while open_arcs and not room[open_arcs[-1]]:
            open_arcs.pop()
        if open_arcs:
            node = open_arcs.pop()
            heads = tuple(other for other, entry in rows[node].items() if entry > 0)
            tails = tuple(other for other, entry in rows[node].items() if entry < 0)
            triangles.append(((node,), heads, tails))
    return None if any(room) else triangles


def glued(triangles: list[Triangle], arcs: int, ends: tuple[int, int] = (0, 0)) -> Surface:
    """Glue the triangles, and count the marked points by walking around them."""
    sides = [side for triangle in triangles for side in triangle]
    across = list(range(len(sides)))  # twins and pending arcs are folded onto themselves
    seen: dict[Side, int] = {}
    for place, side in enumerate(sides):
        if len(side) == 1:
            other = seen.setdefault(side, place)
            across[place], across[other] = other, place
    # Folding the boundary too makes each boundary circle one cycle, which meets each of its pieces once.
    pieces, unvisited = [], set(range(len(sides)))
    while unvisited:
        place, count = next(iter(unvisited)), 0
        while place in unvisited:
            unvisited.remove(place)
            count += not sides[place]
            place = across[place] - across[place] % 3 + (across[place] + 1) % 3
        pieces.append(count)
    punctures = pieces.count(0) + sum(len(side) == 2 for side in sides)
    sphere = Surface(0, punctures, tuple(sorted(filter(None, pieces))), *ends)
    return sphere._replace(genus=(arcs - sphere.arcs) // 6)
