"""Moving a quiver away from its goal, to make the pairs that a search meets and a data set lacks.

A data set ends at the edge of a duality tree, and A* begins by stepping over that edge. A distance network that has
never seen the other side takes it to be flat, and the search then spreads like one with no network.
"""

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.core.rule import DONE, ceiling, dualize, neighbours, slope


@compiled
def _retreat(
    matrices: np.ndarray,
    weights: np.ndarray,
    best: np.ndarray,
    wanted: np.ndarray,
    orders: np.ndarray,
    uphill: bool,
    made: np.ndarray,
) -> None:
    size = matrices.shape[1]
    near, limit = np.empty(size, np.int64), ceiling(size)
    for p in range(len(matrices)):
        a = matrices[p]
        for step in range(wanted[p]):
            for k in orders[p, step]:
                status, change = slope(a, weights[p], k, False, limit, near)
                count = neighbours(a, k, near)
                if status == DONE and count and not best[p] >> k & 1 and (change > 0 or not uphill):
                    before = a.copy()
                    if dualize(a, weights[p], k, False, False, limit, near) != DONE:
                        matrices[p] = before
                        break
                    for q in range(count):
                        best[p] &= ~(1 << near[q])
                    best[p] |= 1 << k
                    made[p] += 1
                    break


def retreat(
    matrices: np.ndarray,
    weights: np.ndarray,
    best: np.ndarray,
    wanted: np.ndarray,
    uphill: bool,
    rng: np.random.Generator,
) -> np.ndarray:
    """Make up to ``wanted`` random moves on each matrix, in place, and return how many were made.

    No move is one of the ``best``, which are bits. Those are kept up in place too: the last move becomes one, and
    its neighbours cease to be. With ``uphill``, each move raises a rank, or else the number of arrows.
    """
    made = np.zeros(len(matrices), np.int64)
    orders = rng.random((len(matrices), wanted.max(initial=0), matrices.shape[1])).argsort(2)
    _retreat(matrices, weights, best, wanted, orders, uphill, made)
    return made
