"""A quiver for each of Sage's irreducible mutation types, built without Sage."""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import NamedTuple

from sage_seiberg.catalogue.families import at_least, zeros
from sage_seiberg.core.integers import to_text
from sage_seiberg.core.theory import Theory

Edge = tuple[int, int, int, int]  # i, j, b_ij, -b_ji
Numbers = int | tuple[int, ...]
Diagram = tuple[int, Iterable[Edge]]


class Type(NamedTuple):
    """An irreducible mutation type, as the arguments of Sage's ``QuiverMutationType``."""

    letter: str
    rank: Numbers
    twist: Numbers | None = None

    def __str__(self) -> str:
        """Return the name that the catalogue accepts."""
        letter, rank, twist = self
        name = ("Gr" if letter == "GR" else letter) + _text(rank)
        if isinstance(twist, tuple):
            return f"elliptic {name}" + ("" if letter == "E" else _text(twist))
        return {None: "", 1: "affine ", -1: "twisted "}[twist] + name

    def quiver(self) -> Theory:
        """Return a member of the class, without ranks."""
        size, edges = _diagram(self)
        rows = zeros(size)
        for i, j, forward, backward in edges:
            rows[i][j] += forward
            rows[j][i] -= backward
        return Theory.from_exchange(rows)


def _text(numbers: Numbers) -> str:
    return f"({','.join(map(to_text, numbers))})" if isinstance(numbers, tuple) else to_text(numbers)


def _path(start: int, stop: int, root: int | None = None) -> Iterator[Edge]:
    """Yield root -> start -> ... -> stop - 1."""
    if root is not None and start < stop:
        yield root, start, 1, 1
    yield from ((i, i + 1, 1, 1) for i in range(start, stop - 1))


def _end(letter: str, inner: int, end: int) -> list[Edge]:
    return [(inner, end, 1, 2) if letter == "B" else (inner, end, 2, 1)]


def _branched(size: int, fork: int) -> Diagram:
    return size, chain(_path(0, size - 1), [(fork, size - 1, 1, 1)])


def _line(*labels: tuple[int, int]) -> Diagram:
    return len(labels) + 1, [(i, i + 1, *label) for i, label in enumerate(labels)]


def _annulus(p: int, q: int) -> Iterator[Edge]:
    for i in range(p + q):
        j = (i + 1) % (p + q)
        yield (i, j, 1, 1) if i < q else (j, i, 1, 1)


def _elliptic(*arms: tuple[int, int, int]) -> Diagram:
    """Close the double arrow 0 => 1 into a triangle with the first node of each arm (length, b_1x, -b_x1)."""
    size, edges = 2, [(0, 1, 2, 2)]
    for length, forward, backward in arms:
        edges += [(1, size, forward, backward), (size, 0, backward, forward), *_path(size, size + length)]
        size += length
    return size, edges


def _grid(rows: int, columns: int) -> Iterator[Edge]:
    for i, j in product(range(rows), range(columns)):
        node, sign = i * columns + j, (-1) ** (i + j)
        if i + 1 < rows:
            yield node, node + columns, sign, sign
        if j + 1 < columns:
            yield node + 1, node, sign, sign


def _triangles(side: int) -> Iterator[Edge]:
    start = 0
    for length in range(side, 1, -1):
        for i in range(start, start + length - 1):
            yield from [(i, i + 1, 1, 1), (i + 1, i + length, 1, 1), (i + length, i, 1, 1)]
        start += length


_X6 = [(0, 1, 2, 2), (1, 2, 1, 1), (2, 0, 1, 1), (2, 3, 1, 1), (3, 4, 2, 2), (4, 2, 1, 1), (2, 5, 1, 1)]

# The mutation-finite classes on three or more nodes that come from no surface or orbifold.
EXCEPTIONAL: dict[Type, Diagram] = {
    **{Type("E", n): (n, [*_branched(n, 2)[1]]) for n in (6, 7, 8)},
    Type("E", 6, 1): (7, [*_path(0, 5), *_path(5, 7, 2)]),
    Type("E", 7, 1): (8, [*_branched(8, 3)[1]]),
    Type("E", 8, 1): (9, [*_branched(9, 2)[1]]),
    Type("E", 6, (1, 1)): _elliptic((2, 1, 1), (2, 1, 1), (2, 1, 1)),
    Type("E", 7, (1, 1)): _elliptic((1, 1, 1), (3, 1, 1), (3, 1, 1)),
    Type("E", 8, (1, 1)): _elliptic((1, 1, 1), (2, 1, 1), (5, 1, 1)),
    Type("X", 6): (6, _X6),
    Type("X", 7): (7, [*_X6, (5, 6, 2, 2), (6, 2, 1, 1)]),
    Type("F", 4): _line((1, 1), (1, 2), (1, 1)),
    Type("F", 4, 1): _line((1, 1), (1, 1), (1, 2), (1, 1)),
    Type("F", 4, -1): _line((1, 1), (1, 1), (2, 1), (1, 1)),
    Type("F", 4, (1, 1)): _elliptic((2, 1, 1), (2, 2, 1)),
    Type("F", 4, (2, 2)): _elliptic((2, 1, 1), (2, 1, 2)),
    Type("F", 4, (1, 2)): _elliptic((1, 1, 1), (3, 1, 2)),
    Type("G", 2, 1): _line((1, 1), (1, 3)),
    Type("G", 2, -1): _line((1, 1), (3, 1)),
    Type("G", 2, (1, 1)): _elliptic((1, 1, 1), (1, 3, 1)),
    Type("G", 2, (3, 3)): _elliptic((1, 1, 1), (1, 1, 3)),
    Type("G", 2, (1, 3)): _elliptic((2, 1, 3)),
}


def _diagram(kind: Type) -> Diagram:
    """Return the node count and the edges; the edges are lazy, so that a huge rank is refused at once."""
    if kind in EXCEPTIONAL:
        return EXCEPTIONAL[kind]
    for number in kind.rank if isinstance(kind.rank, tuple) else [kind.rank]:
        at_least(number, 1, f"each number of the type {kind.letter}")
    match kind:
        case ("A", int(n), None):
            return n, _path(0, n)
        case ("B" | "C" as end, int(n), None) if n >= 2:
            return n, chain(_path(0, n - 1), _end(end, n - 2, n - 1))
        case ("D", int(n), None) if n >= 3:
            return _branched(n, n - 3)
        case ("E", int(n), None) if n >= 9:
            return _branched(n, 2)
        case ("G", 2, None):
            return _line((1, 3))
        case ("A", (p, q), 1):
            return p + q, _annulus(p, q)
        case ("D", int(n), 1) if n >= 4:
            return n + 1, chain(_branched(n, n - 3)[1], [(1, n, 1, 1)])
        case ("BC", 1, 1):
            return _line((1, 4))
        case ("BB" | "CC" | "BC" as ends, int(n), 1) if n >= 2:
            return n + 1, chain(_path(0, n - 1), _end(ends[1], n - 2, n - 1), _end(ends[0], 0, n))
        case ("BD" | "CD" as ends, int(n), 1) if n >= 3:
            return n + 1, chain(_path(0, n - 1), _end(ends[0], n - 2, n - 1), [(1, n, 1, 1)])
        case ("AE", (p, q), None):
            return p + q + 1, chain(_annulus(p, q), [(p + q - 1, p + q, 1, 1)])
        case ("BE" | "CE" as ends, int(n), None) if n >= 5:
            return n, chain(_path(0, n - 2), _end(ends[0], n - 3, n - 2), [(2, n - 1, 1, 1)])
        case ("DE", int(n), None) if n >= 6:
            return n, chain(_branched(n - 1, 2)[1], [(n - 4, n - 1, 1, 1)])
        case ("R2", (b, c), None):
            return _line((b, c))
        case ("T", (p, q, r), None):
            size = p + q + r - 2
            return size, chain(_path(1, p, 0), _path(p, p + q - 1, 0), _path(p + q - 1, size, 0))
        case ("GR", (k, n), None) if 2 <= k <= n - 2:
            return (k - 1) * (n - k - 1), _grid(k - 1, n - k - 1)
        case ("TR", int(n), None):
            return n * (n + 1) // 2, _triangles(n)
    hint = "; affine A takes two numbers, as in affine A(1,3)" if kind.letter == "A" and kind.twist else ""
    raise ValueError(f"there is no mutation type {str(kind)[:60]}{hint}")
