"""Brane tilings: the toric theories, each as two permutations of its fields.

Every field lies in one positive (white) term of W and one negative (black) term. ``white[e]`` and ``black[e]``
follow the field e in those terms. A *zig-zag* is a closed path that follows the two permutations in turn.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from math import gcd
from typing import NamedTuple

import numpy as np

from sage_seiberg.core import polygons
from sage_seiberg.core.polygons import Point, Polygon


def cycles(permutation: Sequence[int]) -> tuple[list[list[int]], list[int]]:
    """Return the cycles, and the number of the cycle through each point."""
    found: list[list[int]] = []
    number = [-1] * len(permutation)
    for point in range(len(permutation)):
        if number[point] < 0:
            cycle = []
            while number[point] < 0:
                number[point] = len(found)
                cycle.append(point)
                point = permutation[point]
            found.append(cycle)
    return found, number


def inverse(permutation: Sequence[int]) -> list[int]:
    return sorted(range(len(permutation)), key=permutation.__getitem__)


def _spanning_tree(
    count: int, ends: Sequence[tuple[int, int]], edges: Sequence[int]
) -> list[tuple[int, int]] | None:
    """Return each point but 0 with the edge that reaches it, nearest first; ``None`` if some are not reached."""
    touching: list[list[int]] = [[] for _ in range(count)]
    for edge in edges:
        touching[ends[edge][0]].append(edge)
        touching[ends[edge][1]].append(edge)
    tree, reached = [(0, -1)], {0}
    for point, _ in tree:
        for edge in touching[point]:
            other = ends[edge][0] + ends[edge][1] - point
            if other not in reached:
                reached.add(other)
                tree.append((other, edge))
    return tree[1:] if len(tree) == count else None


class Geometry(NamedTuple):
    """What the zig-zags of a consistent tiling say.

    ``counts[s]`` zig-zags have the class ``sides[s]``, and these turn anticlockwise. The zig-zag that leaves
    field e by its white term has the side ``side[e]``. ``views`` shows the polygon from the start of each side.
    """

    sides: list[Point]
    counts: list[int]
    side: list[int]
    views: list[Polygon]
    polygon: Polygon  # the toric diagram, in its normal form under GL(2,Z)
    symmetric: bool  # whether it is its own mirror image, up to SL(2,Z)

    @property
    def isolated(self) -> bool:
        """Whether the cone is smooth away from its tip."""
        return max(self.counts) == 1


class Tiling:
    """An immutable tiling. The field e leaves node ``tails[e]``; by default the faces are numbered in order."""

    def __init__(
        self, white: Sequence[int], black: Sequence[int], tails: Sequence[int] | None = None
    ) -> None:
        self.white, self.black = list(white), list(black)
        self.tails = self._faces if tails is None else list(tails)
        self.size = max(self.tails) + 1

    @cached_property
    def _faces(self) -> list[int]:
        return cycles([self.white[e] for e in inverse(self.black)])[1]

    @cached_property
    def ends(self) -> list[tuple[int, int]]:
        """The tail and head of each field."""
        return [(tail, self.tails[after]) for tail, after in zip(self.tails, self.white, strict=True)]

    @cached_property
    def array(self) -> np.ndarray:
        """The rows ``white``, ``black`` and ``tails`` as the kernels take them, filled up with -1."""
        array = np.full((3, max(3 * self.size, len(self.white))), -1, np.int16)
        array[:, : len(self.white)] = self.white, self.black, self.tails
        return array

    @staticmethod
    def from_array(array: np.ndarray) -> Tiling:
        return Tiling(*array[:, array[0] >= 0].tolist())

    def adjacency(self) -> np.ndarray:
        """Return the number of fields from each node to each, with the adjoints on the diagonal."""
        counts = np.zeros((self.size, self.size), np.int64)
        np.add.at(counts, tuple(np.array(self.ends).T), 1)
        return counts

    def terms(self) -> list[tuple[int, list[int]]]:
        """Return the sign and the fields of each term."""
        return [(sign, term) for sign, p in ((1, self.white), (-1, self.black)) for term in cycles(p)[0]]

    @cached_property
    def negated(self) -> Tiling:
        """The tiling of -W. It is the same theory, and has the mirror image of the polygon."""
        return Tiling(self.black, self.white, self.tails)

    def squares(self) -> list[int]:
        """Return the nodes with two fields in, two out and no adjoint: those whose dual is again a tiling."""
        adjoint = {tail for tail, head in self.ends if tail == head}
        return sorted(k for k, count in Counter(self.tails).items() if count == 2 and k not in adjoint)

    def dualize(self, node: int) -> Tiling:
        """Return a consistent tiling after the square move at one of its ``squares``. Nodes keep their numbers."""
        from sage_seiberg.core.squares import square_move

        if node not in self.squares():
            raise ValueError(f"node {node} is not a square without adjoints")
        return Tiling.from_array(square_move(self.array, node))

    def code(self, negate: bool = True) -> bytes:
        """Return what is equal exactly for connected tilings that differ by relabelling, or by W -> -W too."""
        from sage_seiberg.core.squares import codes

        return codes(self.array[None], 0, 1 + negate, False).tobytes()

    def canonical_orders(self) -> Iterator[list[int]]:
        """Yield the nodes in the order of the canonical form, once for each symmetry. W -> -W is one."""
        code = np.frombuffer(self.code(), np.int16).tolist()
        for steps, start in product(
            ((self.white, self.black), (self.black, self.white)), range(len(self.white))
        ):
            fields = [start]
            for place, number in enumerate(code[: 2 * len(self.white)]):
                field = steps[place % 2][fields[place // 2]]
                if number == len(fields):
                    fields.append(field)
                elif fields[number] != field:
                    break
            else:
                yield list(dict.fromkeys(self.tails[field] for field in fields))

    @cached_property
    def _tree(self) -> list[tuple[int, int]] | None:
        return _spanning_tree(self.size, self.ends, range(len(self.ends)))

    @cached_property
    def windings(self) -> list[Point] | None:
        """How each field winds round the torus, or ``None`` unless the nodes are the faces of a torus."""
        whites, white_term = cycles(self.white)
        blacks, black_term = cycles(self.black)
        terms, count = whites + blacks, len(self.white)
        if self._tree is None or max(self._faces) + 1 != self.size or self.size + len(terms) != count:
            return None
        rest = set(range(count)).difference(edge for _, edge in self._tree)
        joined = [(i, len(whites) + j) for i, j in zip(white_term, black_term, strict=True)]
        cotree = _spanning_tree(len(terms), joined, sorted(rest))
        if cotree is None:
            return None
        # Two fields lie in neither tree. They are the basis, and each term adds up to zero.
        first, second = sorted(rest.difference(edge for _, edge in cotree))
        xs, ys = [0] * count, [0] * count
        xs[first] = ys[second] = 1
        for term, edge in reversed(cotree):
            xs[edge] = -sum(map(xs.__getitem__, terms[term]))
            ys[edge] = -sum(map(ys.__getitem__, terms[term]))
        return list(zip(xs, ys, strict=True))

    @cached_property
    def geometry(self) -> Geometry | None:
        """The zig-zags, or ``None`` if the tiling is not consistent.

        It is consistent if their classes are primitive, and turn exactly once round every term (Gulotta).
        """
        if (windings := self.windings) is None:
            return None
        zigzags, zigzag = cycles([self.black[e] for e in self.white])
        classes = []
        for path in zigzags:
            xs, ys = zip(*[windings[f] for e in path for f in (e, self.white[e])], strict=True)
            classes.append((sum(xs), sum(ys)))
        if any(gcd(*vector) != 1 for vector in classes) or len(set(classes)) < 3:
            return None
        sides = polygons.anticlockwise(set(classes))
        for _ in "as found", "in the mirrored basis":
            numbers = [sides.index(vector) for vector in classes]
            side = [numbers[z] for z in zigzag]
            if self._turns_once(side, len(sides)):
                counts = [numbers.count(s) for s in range(len(sides))]
                corners = polygons.from_sides(sides, counts)
                views = polygons.views(corners)
                ours, mirror = min(views), min(polygons.views(polygons.mirrored(corners)))
                return Geometry(sides, counts, side, views, min(ours, mirror), ours == mirror)
            classes, sides = [(x, -y) for x, y in classes], [(x, -y) for x, y in reversed(sides)]
        return None

    def _turns_once(self, side: list[int], count: int) -> bool:
        """Each term turns by a positive multiple of a full turn, so it is enough to add up all the turns."""
        turns = [(side[f] - s) % count for s, f in zip(side, self.white, strict=True)]
        turns += [(s - side[f]) % count for s, f in zip(side, self.black, strict=True)]
        return all(turns) and sum(turns) == count * (len(side) - self.size)

    def consistent_geometry(self) -> Geometry:
        if self.geometry is None:
            raise ValueError("the tiling is not consistent: its zig-zag paths are not properly ordered")
        return self.geometry

    @cached_property
    def heights(self) -> np.ndarray:
        """For each node, the signed number of zig-zags of each side between it and node 0.

        A loop round the torus adds ``counts[s] * cross(sides[s], loop)``, so they are fixed only up to that.
        """
        geometry = self.consistent_geometry()
        heights = [[0] * len(geometry.sides)] * self.size
        for node, field in self._tree or ():
            tail, head = self.ends[field]
            sign = 1 if node == head else -1
            heights[node] = row = heights[tail + head - node].copy()
            row[geometry.side[field]] += sign
            row[geometry.side[self.black[field]]] -= sign
        return np.array(heights, np.int64)

    def matchings(self) -> np.ndarray:
        """Return a column for each corner of the polygon, with a 1 at each field of its perfect matching."""
        geometry = self.consistent_geometry()
        count, last = len(geometry.sides), np.array(geometry.side)[:, None]
        first = last[self.black]
        return ((np.arange(count) - first) % count < (last - first) % count).astype(np.int64)
