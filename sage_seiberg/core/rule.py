"""The duality rule, equations (2.2) to (2.4) of arXiv:2607.28628.

A theory is a square matrix ``a`` and a vector ``weights``. Off the diagonal, ``a[i, j]`` is the number of arrows
from i to j times the symmetrizer entry of i. The diagonal holds the ranks, or zeros. ``weights`` holds the
symmetrizer, with 0 at a frozen node.

The same source runs compiled on int64 and interpreted on Python integers. ``limit`` is the largest entry
that an int64 matrix may hold, and 0 for Python integers.
"""

import numpy as np

from sage_seiberg.core.jit import exact, portable

# The first two mean that the move was made. After any other, the matrix is as it was.
DONE, DONE_LARGE, OVERFLOW, FROZEN, NOT_POSITIVE, DISCONNECTS, NO_INVERSE = range(7)


@portable
def label_bits(size: int) -> int:
    bits = 1
    while 1 << bits < size:
        bits += 1
    return bits


@portable
def ceiling(size: int) -> int:
    """Return the largest entry that shares one int64 with its row and column."""
    return (1 << (62 - 2 * label_bits(size))) - 1


@portable
def neighbours(a: np.ndarray, k: int, near: np.ndarray) -> int:
    """List the neighbours of ``k`` in ``near``, and return their number."""
    count = 0
    for j in range(len(a)):
        near[count] = j
        count += (a[j, k] | a[k, j]) != 0 and j != k
    return count


@portable
def may_overflow(a: np.ndarray, k: int, near: np.ndarray, count: int) -> bool:
    incoming = outgoing = flavours = 0.0
    for p in range(count):
        j = near[p]
        incoming += a[j, k]
        outgoing += a[k, j]
        flavours += float(a[j, k] + a[k, j]) * a[j, j]
    return incoming * outgoing > 2.0**62 or flavours > 2.0**62


@portable
def dual_rank(a: np.ndarray, k: int, near: np.ndarray, count: int, backward: bool) -> int:
    """Equation (2.2). Its inverse counts the outgoing flavours, which differ at an anomalous node."""
    flavours = 0
    for p in range(count):
        j = near[p]
        flavours += (a[k, j] if backward else a[j, k]) * a[j, j]
    return flavours - a[k, k]


@portable
def net_flow(a: np.ndarray, weights: np.ndarray, k: int, i: int, j: int) -> int:
    """Equation (2.4). Without ranks, two frozen nodes get no mesons."""
    if a[k, k] == 0 and weights[i] == 0 and weights[j] == 0:
        return 0
    mesons = a[i, k] * a[k, j] - a[j, k] * a[k, i]
    if weights[k] > 1:
        mesons //= int(weights[k])
    return a[i, j] - a[j, i] + mesons


@portable
def component_count(a: np.ndarray, k: int) -> int:
    """Count the components, leaving out the vector-like pairs that cancel away from ``k`` (none if k < 0)."""
    root = np.empty(len(a), np.int64)
    count = len(a)
    for i in range(len(a)):
        root[i] = i
        for j in range(i):
            kept = k < 0 or i == k or j == k
            if root[i] != root[j] and (a[i, j] != a[j, i] or (kept and a[i, j] != 0)):
                old = root[i]
                for m in range(i + 1):
                    if root[m] == old:
                        root[m] = root[j]
                count -= 1
    return count


@portable
def _delete_pairs(a: np.ndarray, k: int, backward: bool) -> int:
    # Mesons join only neighbours of k, so nothing but this deletion can split a quiver.
    if component_count(a, k) > component_count(a, -1):
        return DISCONNECTS
    for i in range(len(a)):
        for j in range(i):
            pairs = min(a[i, j], a[j, i])
            if pairs != 0 and i != k and j != k:
                if backward:
                    return NO_INVERSE
                a[i, j] -= pairs
                a[j, i] -= pairs
    return DONE


@portable
def dualize(
    a: np.ndarray, weights: np.ndarray, k: int, backward: bool, paired: bool, limit: int, near: np.ndarray
) -> int:
    """Dualize node ``k`` in place, or undo that if ``backward``, and return one of the codes above.

    ``paired`` says that there may be vector-like pairs. ``near`` is scratch space.
    """
    if weights[k] == 0:
        return FROZEN
    count = neighbours(a, k, near)
    if limit and may_overflow(a, k, near, count):
        return OVERFLOW
    largest = dual_rank(a, k, near, count, backward)
    if a[k, k] != 0 and largest <= 0:
        return NOT_POSITIVE
    if paired:
        status = _delete_pairs(a, k, backward)
        if status != DONE:
            return status
    a[k, k] = largest
    for p in range(count):
        i = near[p]
        for q in range(p):
            j = near[q]
            flow = net_flow(a, weights, k, i, j)
            a[i, j] = max(flow, 0)
            a[j, i] = max(-flow, 0)
            largest = max(largest, abs(flow))
    for p in range(count):
        i = near[p]
        a[i, k], a[k, i] = a[k, i], a[i, k]
    return DONE_LARGE if limit and largest > limit else DONE


@portable
def slope(
    a: np.ndarray, weights: np.ndarray, k: int, backward: bool, limit: int, near: np.ndarray
) -> tuple[int, int]:
    """Return a status, and the change in the rank sum (without ranks, in the arrows) from dualizing ``k``."""
    if weights[k] == 0:
        return FROZEN, 0
    count = neighbours(a, k, near)
    if limit and may_overflow(a, k, near, count):
        return OVERFLOW, 0
    if a[k, k] != 0:
        rank = dual_rank(a, k, near, count, backward)
        return (DONE if rank > 0 else NOT_POSITIVE), rank - a[k, k]
    change = 0
    for p in range(count):
        for q in range(p):
            i, j = near[p], near[q]
            change += abs(net_flow(a, weights, k, i, j)) - abs(a[i, j] - a[j, i])
    return DONE, change


@exact
def has_pairs(a: np.ndarray) -> bool:
    count = 0
    for i in range(len(a)):
        for j in range(i):
            count += a[i, j] != 0 and a[j, i] != 0
    return count > 0


@exact
def follow(
    a: np.ndarray, weights: np.ndarray, word: np.ndarray, backward: bool, paired: bool, limit: int
) -> tuple[int, int]:
    """Apply ``word`` in place while all goes well. Return the number of moves made, and the last status."""
    near = np.empty(len(a), np.int64)
    for step in range(len(word)):
        status = dualize(a, weights, word[step], backward, paired, limit, near)
        if status != DONE:
            return step + (status == DONE_LARGE), status
    return len(word), DONE
