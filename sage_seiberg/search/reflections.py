"""Weyl reflections at the punctures of a closed surface, whose quivers have no node to peel.

A closed walk that goes straight round a puncture counts a vector v >= 0 in the kernel of B. Mutations that lower
v, as they would lower ranks, leave it on two nodes with opposite rows. Mutating both only exchanges them. So with
the way back this is a loop, and it negates the product of v with any frozen row. A reddening sequence must do
that for each v, and what then remains is easy.
"""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.green import transport

_TRIANGLE = 4  # counts as so many squares, in choosing the way straight on
_MOST_ARROWS = 4  # into a node, in a quiver that is worth trying


def _straight_cycles(a: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Yield the visits to each node of closed walks that shun two sides of a triangle or of a square."""
    onward: dict[tuple[int, int], tuple[int, int]] = {}
    for node in range(len(a)):
        tails, heads = (np.repeat(np.arange(len(a)), arrows) for arrows in (a[:, node], a[node]))
        if len(tails) == len(heads) <= _MOST_ARROWS:
            turns = _TRIANGLE * a[heads][:, tails] + a[heads] @ a[:, tails] + rng.random((len(heads),) * 2)
            ways = np.array(list(permutations(range(len(heads)))), int)
            way = ways[turns[ways, np.arange(len(tails))].sum(1).argmin()]
            onward |= {
                (tail, node): (node, head)
                for tail, head in zip(tails.tolist(), heads[way].tolist(), strict=True)
            }
    while onward:
        first = arrow = next(iter(onward))
        visits = np.zeros(len(a), np.int64)
        while arrow in onward:
            visits[arrow[1]] += 1
            arrow = onward.pop(arrow)
        if arrow == first and (a @ visits == visits @ a).all():
            yield visits


def _reflection(quiver: Theory, vector: np.ndarray) -> list[int] | None:
    path: list[int] = []
    while vector.sum() > 2:
        changes = vector @ quiver.matrix - 2 * vector
        path.append(k := int(changes.argmin()))
        vector, quiver = vector + changes * (np.arange(quiver.size) == k), quiver.dualize([k])
        if changes[k] >= 0 or vector[k] < 0 or quiver.large:
            return None
    pair = np.flatnonzero(vector).tolist()
    exchange = dict(zip(pair, pair[::-1], strict=True))
    return path + pair + [exchange.get(k, k) for k in reversed(path)] if len(pair) == 2 else None


def reflected(
    quiver: Theory, budget: Budget, rng: np.random.Generator
) -> tuple[list[int], Theory, np.ndarray]:
    """Reflect while that lowers the row (1, ..., 1). Return the word, and the quiver and the row after it."""
    word, row = list[int](), np.ones(quiver.size, np.int64)
    hopeful = not (quiver.valued or quiver.large) and quiver.matrix.sum(0).max() <= _MOST_ARROWS
    for _ in range(quiver.size if hopeful else 0):
        loops = (
            _reflection(quiver, v)
            for v in _straight_cycles(quiver.matrix, rng)
            if row @ v > 0 and not budget.spent
        )
        loop = next(filter(None, loops), None)
        end = loop and transport(quiver, loop, row[None], budget)
        if not (loop and end) or end.rows.dtype.hasobject:
            break
        word, quiver, row = word + loop, quiver.sibling(end.matrix), end.rows[0]
        budget.charge(len(loop))
    return word, quiver, row
