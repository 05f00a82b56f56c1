"""The gauge theories of the catalogue, each built from its formula."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import gcd, isqrt, prod

import numpy as np

from sage_seiberg.core.integers import brief, integer
from sage_seiberg.core.theory import MAX_NODES, Theory

Arrow = tuple[int, int, int]  # tail, head, multiplicity


def at_least(value: int, least: int, what: str) -> int:
    """Return ``value`` as a Python integer, refusing one below ``least``."""
    value = integer(value, what)
    if value < least:
        raise ValueError(f"{what} must be at least {least}, not {brief(value)}")
    return value


def _within_limit(size: int) -> int:
    if size > MAX_NODES:
        raise ValueError(f"this quiver would have {brief(size)} nodes, and the limit is {MAX_NODES}")
    return size


def zeros(size: int) -> list[list[int]]:
    """Return a square matrix of zeros, refusing one past the node limit before it is allocated."""
    return [[0] * size for _ in range(_within_limit(size))]


def from_arrows(size: int, arrows: Iterable[Arrow], ranks: Iterable[int] | None = None) -> Theory:
    """Add up ``arrows``, whose ends are read modulo ``size``. Nothing is read before the size check."""
    rows = zeros(size)
    for tail, head, count in arrows:
        rows[tail % size][head % size] += count
    return Theory.from_adjacency(rows, None if ranks is None else list(ranks))


def disjoint_union(theories: Iterable[Theory]) -> Theory:
    """Return the theories side by side, with ranks if they all have them."""
    pieces: list[Theory] = []
    size = 0
    for theory in theories:
        pieces.append(theory)
        size = _within_limit(size + theory.size)
    ranked = all(theory.ranked for theory in pieces)
    matrix, start = np.zeros((size, size), object), 0
    for theory in pieces:
        block = slice(start, start := start + theory.size)
        matrix[block, block] = (theory if ranked else theory.with_ranks(None)).matrix
    return Theory(matrix, np.concatenate([theory.weights for theory in pieces]))


def _toric(size: int, arrows: Iterable[Arrow]) -> Theory:
    return from_arrows(size, arrows, (1 for _ in range(size)))


def orbifold(
    orders: int | Sequence[int], action: Sequence[int] | Sequence[Sequence[int]] | None = None
) -> Theory:
    """Return the McKay quiver of C^3 modulo a product of cyclic groups: a node for each character."""
    sizes = [at_least(n, 1, "the order of a cyclic group") for n in _listed(orders)]
    if action is None:
        defaults = {1: [(1, 1, -2)], 2: [(1, 0, -1), (0, 1, -1)]}
        if len(sizes) not in defaults:
            raise ValueError("give the action: three weights for each cyclic factor")
        action = defaults[len(sizes)]
    rows = [_listed(row) for row in action]
    if len(sizes) == 1 and all(len(row) == 1 for row in rows):
        rows = [[row[0] for row in rows]]
    if len(rows) != len(sizes) or any(len(row) != 3 for row in rows):
        raise ValueError("the action needs three weights for each cyclic factor")
    weights = [[integer(w, "a weight") for w in row] for row in rows]
    if any(sum(row) % n for row, n in zip(weights, sizes, strict=True)):
        raise ValueError("the weights of each factor must add up to 0 modulo its order, to lie in SU(3)")

    def arrows() -> Iterator[Arrow]:
        characters = {c: i for i, c in enumerate(product(*map(range, sizes)))}
        for (character, tail), axis in product(characters.items(), range(3)):
            image = tuple((c + w[axis]) % n for c, w, n in zip(character, weights, sizes, strict=True))
            yield tail, characters[image], 1

    theory = _toric(prod(sizes), arrows())
    if len(theory.components()) > 1:
        raise ValueError("the action is not faithful: some element of the group fixes all of C^3")
    return theory


def _listed(value: int | Iterable[int]) -> list[int]:
    return list(value) if isinstance(value, Iterable) else [value]


def ypq(p: int, q: int) -> Theory:
    """Return the cone over Y^{p,q}: equations (A.10) and (A.11) of arXiv:2607.28628, counted from 0."""
    p, q = at_least(p, 1, "p"), at_least(q, 0, "q")
    if q > p:
        raise ValueError("Y^{p,q} needs q <= p")

    def arrows() -> Iterator[Arrow]:
        for k in range(0, 2 * p, 2):
            yield k, k + 1, 2
            if k < 2 * q:
                yield from [(k + 1, k + 2, 2), (k + 2, k, 1), (k + 3, k + 1, 1)]
            else:
                yield from [(k + 1, k + 2, 1), (k + 3, k, 1)]

    return _toric(2 * p, arrows())


def labc(a: int, b: int, c: int) -> Theory:
    """Return the cone over L^{a,b,c}, the quotient of C^4 with charges (a, b, -c, -d) for d = a + b - c.

    The nodes are the charges 0..a+b-1. The arrows are the monomials between them that pass no other node.
    """
    a, b, c = at_least(a, 1, "a"), at_least(b, 1, "b"), at_least(c, 1, "c")
    size = a + b
    if c >= size:
        raise ValueError("L^{a,b,c} needs c < a + b")
    if gcd(a, b, c) > 1:
        raise ValueError("L^{a,b,c} needs gcd(a, b, c) = 1, or several orbifolds share the name")

    def arrows() -> Iterator[Arrow]:
        for k in range(size):
            yield from ((k, k + step, 1) for step in (a, b, -c, c - size) if 0 <= k + step < size)
            for up, down in product((a, b), (c, size - c)):
                if size - up <= k < down:
                    yield k, k + up - down, 1

    return _toric(size, arrows())


def cycle(*counts: int, ranks: Sequence[int] | None = None) -> Theory:
    """Return the oriented cycle with ``counts[i]`` arrows out of node i."""
    return from_arrows(len(counts), ((i, i + 1, count) for i, count in enumerate(counts)), ranks)


# Each block's size and rank. They solve sum(size * rank^2) = sqrt(degree * prod(size)) * prod(rank).
_THREE_BLOCKS = {
    0: ((1, 1), (1, 1), (1, 1)),
    4: ((1, 1), (1, 2), (5, 1)),
    5: ((2, 1), (2, 1), (4, 1)),
    6: ((3, 1), (3, 1), (3, 1)),
    7: ((1, 2), (1, 2), (8, 1)),
    8: ((1, 3), (1, 3), (9, 1)),
}


def del_pezzo(n: int) -> Theory:
    """Return the cone over the plane blown up in ``n`` points: a toric phase up to 3, then three blocks."""
    n = at_least(n, 0, "the number of blown-up points")
    if n == 1:
        return ypq(2, 1)
    if n == 2:
        single = [(1, 0), (1, 4), (2, 0), (2, 1), (3, 1), (3, 2), (4, 2)]
        return _toric(5, [(0, 4, 2), (4, 3, 2), *((i, j, 1) for i, j in single)])
    if n == 3:
        return _toric(6, [(i, i - step, 1) for i in range(6) for step in (1, 2)])
    if n > 8:
        raise ValueError("the del Pezzo surfaces are dP0 to dP8")
    sizes, ranks = zip(*_THREE_BLOCKS[n], strict=True)
    counts = [
        isqrt(ranks[k - 1] ** 2 * (9 - n) * sizes[k - 1] // (sizes[k] * sizes[k - 2])) for k in range(3)
    ]
    block = [k for k in range(3) for _ in range(sizes[k])]
    pairs = product(enumerate(block), repeat=2)
    arrows = [(i, j, counts[k]) for (i, k), (j, after) in pairs if after == (k + 1) % 3]
    return from_arrows(n + 3, arrows, [ranks[k] for k in block])


def conifold(first: int = 1, second: int | None = None) -> Theory:
    """Return SU(first) x SU(second), with two arrows each way."""
    return ypq(1, 0).with_ranks([first, first if second is None else second])


def sqcd(colors: int, flavors: int) -> Theory:
    """Return SQCD: the gauge node 0 between the frozen flavour nodes 1 and 2."""
    return Theory.from_adjacency([[0, 0, 1], [1, 0, 0], [0, 0, 0]], [colors, flavors, flavors], frozen=(1, 2))
