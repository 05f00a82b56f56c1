"""Triangulated surfaces for SL_k with k > 2: reading the triangles off a quiver, and flipping them.

A *lattice* names the node at each point (x, y, z) of one triangle, where x + y + z = k, or ``None`` on the boundary.
It is seen from the side x = 0, which starts at the corner y = k. Fock and Goncharov (arXiv:math/0311149) give the
quiver, and the mutations of a flip.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from sage_seiberg.catalogue.triangulations import small_triangles
from sage_seiberg.core.theory import Theory
from sage_seiberg.methods.flips import CutSurface
from sage_seiberg.proofs.surfaces import Triangle

Lattice = dict[tuple[int, ...], int | None]
Rows = list[Counter[int]]  # the signed arrows from each node
Strip = dict[int, Counter[int]]  # the nodes of a side, each with its two arrows into one triangle
ON_A_SIDE, INSIDE = 4, 6  # the most arrows at a node


class _Left(dict[int, Counter[int]]):
    """The arrows that no triangle has accounted for. Most readings fail at once, so a row is copied when needed."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def __missing__(self, node: int) -> Counter[int]:
        return self.setdefault(node, self.rows[node].copy())


def _views(lattice: Lattice) -> list[Lattice]:
    """Return the lattice as each of the three sides sees it."""
    return [{point[i:] + point[:i]: node for point, node in lattice.items()} for i in range(3)]


def _side(lattice: Lattice) -> tuple[int | None, ...]:
    return tuple(lattice[point] for point in sorted(lattice) if not point[0])


def _lattice(rows: _Left, strip: Strip) -> Lattice | None:
    """Read a triangle layer by layer from one side, and take its arrows out of ``rows``."""
    k = len(strip) + 1
    lattice: Lattice = {(0, y, k - y): node for y, node in enumerate(strip, 1)}
    for cycle in small_triangles(k):
        if (node := lattice[cycle[0]]) is None:
            return None
        row = strip.get(node, rows[node])
        for point, arrows in (cycle[1], +row), (cycle[2], -row):
            other = next(iter(arrows), None)
            if arrows.total() > 1 or lattice.setdefault(point, other) != other:
                return None
        nodes = [lattice[point] for point in cycle]
        for tail, head in zip(nodes, nodes[1:] + nodes[:1], strict=True):
            if tail is not None and head is not None:
                rows[tail][head] -= 1
                rows[head][tail] += 1
    return lattice


def _lattices(rows: _Left, strip: Strip) -> list[Lattice] | None:
    """Read the triangle at ``strip``, and then the one across each side that has only one."""
    found: list[Lattice] = []
    seen: Counter[int | None] = Counter(strip.keys())
    waiting: set[tuple[int | None, ...]] = {tuple(strip)[::-1]}
    while lattice := _lattice(rows, strip):
        found.append(lattice)
        seen.update(node for point, node in lattice.items() if 0 not in point)
        for side in map(_side, _views(lattice)[1:]):
            if side in waiting:
                waiting.remove(side)
            elif set(side) != {None}:
                seen.update(side)
                waiting.add(side[::-1])
        if None in seen or seen.total() > len(seen):
            break
        if not waiting:
            return None if any(any(row.values()) for row in rows.values()) else found
        strip = {node: rows[node] for node in waiting.pop() if node is not None}
    return None


def _strips(rows: Rows, degrees: list[int], strip: Strip, node: int, head: int) -> Iterator[Strip]:
    """Yield the ways to go on along a side, from ``node`` with an arrow to ``head``.

    It starts at a corner with another arc, and ends at an arc or at the boundary. Of the nodes between those of a
    side, only the first and the last can lack an arrow. No arrow joins two nodes of one side.
    """
    if node in strip or degrees[node] > ON_A_SIDE or (not strip and degrees[head] > ON_A_SIDE):
        return
    if not rows[node].keys().isdisjoint(strip):
        return
    if strip and degrees[head] < INSIDE:
        yield strip | {node: Counter({head: 1})}
    for tail in -rows[node]:
        if rows[head][tail] > 0:
            longer = strip | {node: Counter({head: 1, tail: -1})}
            if strip and degrees[tail] <= ON_A_SIDE:
                yield longer
            if len(strip) < 2 or degrees[head] == INSIDE:
                for following in -rows[tail]:
                    yield from _strips(rows, degrees, longer, following, tail)


def sparse(theory: Theory) -> bool:
    """Return whether the gauge nodes have as few arrows as those of a triangulation."""
    if theory.large or not theory.has_gauge:
        return False
    a = theory.matrix.take(theory.gauge, 0).take(theory.gauge, 1)
    np.fill_diagonal(a, 0)
    return bool(max(a.sum(0).max(), a.sum(1).max()) <= INSIDE // 2)


def triangulation_of(quiver: Theory) -> list[Lattice] | None:
    """Return the triangles of a connected quiver of gauge nodes, for some k > 2. One of them must have two arcs."""
    if not sparse(quiver) or np.ptp(quiver.weights):
        return None
    a = quiver.matrix
    rows = [Counter({j: int(row[j]) for j in np.flatnonzero(row).tolist()}) for row in a - a.T]
    degrees = (a + a.T).sum(0).tolist()
    strips = (s for node, head in np.argwhere(a).tolist() for s in _strips(rows, degrees, {}, node, head))
    return next(filter(None, (_lattices(_Left(rows), strip) for strip in strips)), None)


def triangles_of(lattices: Sequence[Lattice]) -> list[Triangle]:
    """Return the triangulation alone, with the least node of each arc as its name."""

    def arc(view: Lattice) -> tuple[int, ...]:
        return tuple(sorted(node for node in _side(view) if node is not None)[:1])

    return [(arc(x), arc(y), arc(z)) for x, y, z in map(_views, lattices)]


def places(lattices: Sequence[Lattice]) -> list[list[tuple[frozenset[int], frozenset[int]]]]:
    """Return for each side the heads and the tails of its nodes, if it is on the boundary."""

    def at(node: int | None) -> frozenset[int]:
        return frozenset(() if node is None else [node])

    return [
        [(at(view[1, y - 1, z]), at(view[1, y, z - 1])) for x, y, z in sorted(view) if not x]
        if None in _side(view)
        else []
        for lattice in lattices
        for view in _views(lattice)
    ]


class LatticeSurface(CutSurface):
    """A triangulation whose flips are the mutations of the octahedron recurrence."""

    def __init__(
        self, lattices: Sequence[Lattice], marks: Sequence[Hashable], numbers: dict[Hashable, int]
    ) -> None:
        self.views = [view for lattice in lattices for view in _views(lattice)]
        self.k = sum(next(iter(lattices[0])))
        super().__init__(triangles_of(lattices), [], marks, numbers)

    def _mutations(self, side: int) -> list[int]:
        """The old diagonal joins the corners p and q of a tetrahedron, and the new one r and s."""
        other, word = self.across[side], []
        at = {(p, q, r, 0): node for (r, p, q), node in self.views[side].items()}
        at |= {(p, q, 0, s): node for (s, q, p), node in self.views[other].items()}
        for layer in range(self.k - 1):
            for p, q, r, s in [point for point in at if point[0] and point[1] and sum(point[2:]) == layer]:
                node = at[p - 1, q - 1, r + 1, s + 1] = at.pop((p, q, r, s))
                assert node is not None
                word.append(node)
        a, c = self.after[side], self.after[other]
        first: Lattice = {(p, s, r): node for (p, q, r, s), node in at.items() if not q}
        second: Lattice = {(q, r, s): node for (p, q, r, s), node in at.items() if not p}
        sides = side, self.after[a], c, other, self.after[c], a
        for place, view in zip(sides, _views(first) + _views(second), strict=True):
            self.views[place] = view
        return word
