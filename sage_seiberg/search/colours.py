"""Colours: hashes of what is known of each anchor. They only steer a search, which ends in a replay."""

from typing import Any

import numpy as np

from sage_seiberg.core.jit import compiled, portable

_EXACT = 2.0**40  # a larger number of crossings may have been rounded
_ONE = np.uint64(1)


@portable
def scrambled(x: Any) -> Any:
    x = x * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(31))) * np.uint64(0xD6E8FEB86659FD93)
    return x ^ (x >> np.uint64(29))


def mixed(values: np.ndarray) -> np.ndarray:
    """Return a hash of each integer, which is 0 for 0."""
    if values.dtype.kind == "f":
        values = np.fmax(np.fmin(values, _EXACT), -_EXACT)
    return scrambled(values.astype(np.int64).view(np.uint64))


@compiled
def refine(signed: np.ndarray, free: np.ndarray, colours: np.ndarray) -> None:
    """Refine the anchors' colours, in place, by what no move changes.

    That is which components of the free nodes an anchor touches and, if it touches none, its arrows.
    """
    size = len(free)
    parts, queue, count = np.full(size, -1), np.empty(size, np.int64), 0
    touches, sizes = np.zeros((size, size), np.bool_), np.zeros(size, np.uint64)
    closed = ~free
    for root in range(size):
        if free[root] and parts[root] < 0:
            queue[0], parts[root], head, tail = root, count, 0, 1
            while head < tail:
                for j in range(size):
                    if signed[queue[head], j] and not free[j]:
                        touches[count, j], closed[j] = True, False
                    elif signed[queue[head], j] and parts[j] < 0:
                        queue[tail], parts[j], tail = j, count, tail + 1
                head += 1
            sizes[count], count = tail, count + 1
    for _ in range(2):
        before = colours.copy()
        for part in range(count):
            mark = sizes[part]
            for j in range(size):
                mark += before[j] * np.uint64(touches[part, j])
            for j in range(size):
                colours[j] += scrambled(mark) * np.uint64(touches[part, j])
        for i in range(size):
            for j in range(0 if free[i] else size):
                if signed[i, j] and (closed[i] or closed[j]):
                    colours[i] += scrambled(np.uint64(signed[i, j])) * before[j]
            colours[i] = scrambled(colours[i]) + _ONE
