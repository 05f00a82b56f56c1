"""The gauge theories of the catalogue, each built from its formula."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import isqrt, prod

import numpy as np

from sage_seiberg.core.integers import brief, integer
from sage_seiberg.core.theory import MAX_NODES, Theory

Arrow = tuple[int, int, int]  # tail, head, multiplicity
Field = tuple[int, int, int]  # tail, head, and a bit for each coordinate in its monomial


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


def group_action(
    orders: int | Sequence[int], action: Sequence[int] | Sequence[Sequence[int]] | None = None
) -> tuple[tuple[int, ...], tuple[tuple[int, ...], ...]]:
    """Return the order and the three weights of each cyclic factor, checked."""
    sizes = tuple(at_least(n, 1, "the order of a cyclic group") for n in _listed(orders))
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
    weights = tuple(
        tuple(integer(w, "a weight") % n for w in row) for row, n in zip(rows, sizes, strict=True)
    )
    if any(sum(row) % n for row, n in zip(weights, sizes, strict=True)):
        raise ValueError("the weights of each factor must add up to 0 modulo its order, to lie in SU(3)")
    _within_limit(prod(sizes))
    return sizes, weights


def orbifold_fields(sizes: Sequence[int], weights: Sequence[Sequence[int]]) -> list[Field]:
    """Return the McKay quiver of C^3 modulo a product of cyclic groups: a node for each character."""
    characters = {c: i for i, c in enumerate(product(*map(range, sizes)))}
    fields = []
    for (character, tail), axis in product(characters.items(), range(3)):
        image = tuple((c + w[axis]) % n for c, w, n in zip(character, weights, sizes, strict=True))
        fields.append((tail, characters[image], 1 << axis))
    reached, layer = set[int](), {0}
    while layer:
        reached |= layer
        layer = {fields[3 * node + axis][1] for node in layer for axis in range(3)} - reached
    if len(reached) < len(characters):
        raise ValueError("the action is not faithful: some element of the group fixes all of C^3")
    return fields


def orbifold(
    orders: int | Sequence[int], action: Sequence[int] | Sequence[Sequence[int]] | None = None
) -> Theory:
    """Return the bare quiver of an abelian orbifold that has no adjoints."""
    fields = orbifold_fields(*group_action(orders, action))
    size = len(fields) // 3
    return from_arrows(size, ((tail, head, 1) for tail, head, _ in fields), [1] * size)


def _listed(value: int | Iterable[int]) -> list[int]:
    return list(value) if isinstance(value, Iterable) else [value]


def ypq_numbers(p: int, q: int) -> tuple[int, int]:
    p, q = at_least(p, 1, "p"), at_least(q, 0, "q")
    if q > p:
        raise ValueError("Y^{p,q} needs q <= p")
    _within_limit(2 * p)
    return p, q


def labc_charges(a: int, b: int, c: int) -> tuple[int, int, int]:
    a, b, c = at_least(a, 1, "a"), at_least(b, 1, "b"), at_least(c, 1, "c")
    if c >= _within_limit(a + b):
        raise ValueError("L^{a,b,c} needs c < a + b")
    return a, b, c


def labc_fields(a: int, b: int, c: int) -> list[Field]:
    """Return the cone over L^{a,b,c}, the quotient of C^4 with coprime charges (a, b, -c, -d) for d = a + b - c.

    The nodes are the charges 0..a+b-1. The arrows are the monomials between them that pass no other node.
    """
    size, fields = a + b, []
    ups, downs = [(a, 1), (b, 2)], [(-c, 4), (c - size, 8)]
    for k in range(size):
        fields += [(k, k + step, mask) for step, mask in ups + downs if 0 <= k + step < size]
        for (up, first), (down, second) in product(ups, downs):
            if size - up <= k < -down:
                fields.append((k, k + up + down, first | second))
    return fields


def cycle(*counts: int, ranks: Sequence[int] | None = None) -> Theory:
    """Return the oriented cycle with ``counts[i]`` arrows out of node i."""
    return from_arrows(len(counts), ((i, i + 1, count) for i, count in enumerate(counts)), ranks)


# Each block's size and rank. They solve sum(size * rank^2) = sqrt(degree * prod(size)) * prod(rank).
_THREE_BLOCKS = {
    4: ((1, 1), (1, 2), (5, 1)),
    5: ((2, 1), (2, 1), (4, 1)),
    6: ((3, 1), (3, 1), (3, 1)),
    7: ((1, 2), (1, 2), (8, 1)),
    8: ((1, 3), (1, 3), (9, 1)),
}


def del_pezzo(n: int) -> Theory:
    """Return the cone over the plane blown up in 4 to 8 points, in a phase of three blocks."""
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
    """Return the bare quiver of SU(first) x SU(second), with two arrows each way."""
    return cycle(2, 2, ranks=[first, first if second is None else second])
