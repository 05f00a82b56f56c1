"""The names that a quiver of a given size could have, the likeliest first."""

from collections.abc import Iterator
from itertools import chain, product
from math import gcd, isqrt

import numpy as np

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.core.theory import Theory

_FIRST_INFINITE = {"E": 10, "DE": 6, "BE": 5, "CE": 5}
_SPORADIC = {2: "conifold", 3: "Q9 Q10 Q11 Markov", 4: "F0 Q4 Q5 Q6 Q7 Q8", 7: "Q13 Q14", 11: "C3/Delta27"}


def theories(size: int) -> Iterator[str]:
    return chain(common_theories(size), rare_theories(size))


def common_theories(size: int, arrows: int | None = None) -> list[str]:
    """List the theories with short names. If ``arrows`` is given, most with another number are left out."""
    names = [f"dP{size - 3}"] * (3 <= size <= 11) + _SPORADIC.get(size, "").split()
    names += [f"C3/Z{size}"] * (size >= 3)
    depths = (q for q in range(size // 2 + 1) if arrows in (None, 2 * size + 2 * q))
    names += [f"Y({size // 2},{q})" for q in depths if size % 2 == 0 and (size, q) != (2, 1)]
    return names + [f"C3/Z{size // a}xZ{a}" for a in range(2, isqrt(size) + 1) if size % a == 0]


def rare_theories(size: int) -> Iterator[str]:
    """Yield every abelian orbifold and every L^{a,b,c} without adjoints."""
    for a in (a for a in range(1, isqrt(size) + 1) if size % (a * a) == 0):
        # The characters are Z^2 modulo a lattice: a times the kernel of (x, y) modulo m.
        b, m = size // a, size // (a * a)
        for x, y in ((x, y) for x in range(1, m + 1) if m % x == 0 for y in range(m) if gcd(x, y) == 1):
            u = -pow(y, -1, x)
            v = (1 + u * y) // x
            big, small = (x % b, y % b, -(x + y) % b), (u % a, v % a, -(u + v) % a)
            if (0, 0) not in zip(big, small, strict=True):
                yield (f"C3/Z{b}{big}" if a == 1 else f"C3/Z{b}xZ{a}{big}{small}").replace(" ", "")
    for a in range(1, size // 2):
        yield from (f"L({a},{size - a},{c})" for c in range(a + 1, size // 2 + 1) if gcd(a, size, c) == 1)


def grids(size: int) -> Iterator[Type]:
    """Yield the Grassmannians and triangular grids of infinite mutation type."""
    for rows in range(2, isqrt(size) + 1):
        if size % rows == 0 and size >= 12:
            yield Type("GR", (rows + 1, rows + size // rows + 2))
    side = isqrt(2 * size)
    if side >= 5 and side * (side + 1) == 2 * size:
        yield Type("TR", side)


def diagrams(size: int) -> Iterator[Type]:
    """Yield Sage's other mutation-infinite types, each under the name that Sage prefers."""
    yield from (Type(letter, size) for letter, least in _FIRST_INFINITE.items() if size >= least)
    yield from (Type("AE", (p, size - 1 - p)) for p in range(1, (size + 1) // 2))
    for p in range(2, size):
        for q in range(p, (size + 2 - p) // 2 + 1):
            r = size + 2 - p - q
            if q * r + p * r + p * q < p * q * r and (p, q) != (2, 3):
                yield Type("T", (p, q, r))


def _dynkin(rank: int) -> list[str]:
    has = {
        "A": True,
        "D": rank > 3,
        "E": 6 <= rank <= 8,
        "B": True,
        "C": rank > 2,
        "F": rank == 4,
        "G": rank == 2,
    }
    return [f"{letter}{rank}" for letter in has if has[letter]]


def products(size: int, valued: bool) -> Iterator[str]:
    """Yield the products of two Dynkin diagrams, the squarest first."""
    for rank in (rank for rank in range(isqrt(size), 1, -1) if size % rank == 0):
        for first, second in product(_dynkin(rank), _dynkin(size // rank)):
            if valued != (first[0] in "ADE" and second[0] in "ADE") and (
                rank * rank < size or first <= second
            ):
                yield "({},{})".format(*sorted((first, second), key=lambda name: name[0]))


def evident_type(quiver: Theory) -> Type | None:
    """Return the type of a connected, mutation-infinite quiver that is a star of three arms, or a cycle with a tail.

    Reflections at sources and sinks join all the acyclic orientations of a graph that have as many arrows
    each way round each cycle.
    """
    a = quiver.matrix
    if quiver.valued or a.max() > 1:
        return None
    joined = (a + a.T) != 0
    degrees = joined.sum(1)
    if degrees.max() != 3 or (degrees == 3).sum() != 1:
        return None
    hub, arms = int(degrees.argmax()), []
    for start in np.flatnonzero(joined[hub]).tolist():
        arm = [hub, start]
        while degrees[arm[-1]] == 2:
            arm += [node for node in np.flatnonzero(joined[arm[-1]]).tolist() if node != arm[-2]]
        arms.append(arm)
    arms.sort(key=len)
    if all(arm[-1] != hub for arm in arms):
        lengths = tuple(map(len, arms))
        return Type("E", quiver.size) if lengths[:2] == (2, 3) else Type("T", lengths)
    forward = int(a[arms[-1][:-1], arms[-1][1:]].sum())
    ways = tuple(sorted((forward, quiver.size - 1 - forward)))
    return Type("AE", ways) if len(arms[0]) == 2 and ways[0] else None
