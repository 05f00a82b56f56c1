"""The compiled square move and canonical form of consistent tilings, in the layout of ``Tiling.array``."""

import numpy as np

from sage_seiberg.core.jit import compiled


@compiled
def square_move(tiling: np.ndarray, node: int) -> np.ndarray:
    """Return the dual at a square: make its four mesons, and integrate out those that are massive."""
    width, count, found = tiling.shape[1], 0, 0
    work, incoming = np.empty((3, width + 4), np.int64), np.empty(2, np.int64)
    while count < width and tiling[0, count] >= 0:
        if tiling[2, tiling[0, count]] == node:
            incoming[found] = count
            found += 1
        count += 1
    for e in range(count):
        work[2, e] = tiling[2, e]
        for colour in range(2):
            f = tiling[colour, e]
            is_quark = f == incoming[0] or f == incoming[1]
            work[colour, e] = count + 2 * colour + (f == incoming[1]) if is_quark else f
    for m in range(4):  # a meson takes the place of two quarks in their term
        work[m // 2, count + m] = work[m // 2, tiling[m // 2, incoming[m % 2]]]
    for m in range(4):  # and makes a term of the other colour with the dual quarks
        into, other = incoming[m % 2], 1 - m // 2
        out = tiling[m // 2, into]
        work[other, count + m], work[other, out], work[other, into] = out, into, count + m
        work[2, count + m], work[2, into], work[2, out] = tiling[2, into], node, tiling[2, tiling[0, out]]
    for m in range(4):  # XY - XA - YB becomes -AB
        x, other = count + m, 1 - m // 2
        y = work[m // 2, x]
        if work[2, x] >= 0 and work[m // 2, y] == x:
            before_x, before_y = x, y
            while work[other, before_x] != x:
                before_x = work[other, before_x]
            while work[other, before_y] != y:
                before_y = work[other, before_y]
            work[other, before_x], work[other, before_y] = work[other, y], work[other, x]
            work[2, x] = work[2, y] = -1
    number, kept = np.empty(count + 4, np.int64), 0
    for e in range(count + 4):
        number[e] = kept
        kept += work[2, e] >= 0
    dual = np.full((3, width), -1, np.int16)
    for e in range(count + 4):
        if work[2, e] >= 0:
            dual[0, number[e]], dual[1, number[e]] = number[work[0, e]], number[work[1, e]]
            dual[2, number[e]] = work[2, e]
    return dual


@compiled
def neighbours(tilings: np.ndarray, size: int) -> np.ndarray:
    """Return, for each tiling and each node, the heads of a square's two fields; -1 at any other node."""
    heads = np.full((len(tilings), size, 2), -1, np.int64)
    degree = np.empty(size, np.int64)
    for t in range(len(tilings)):
        degree.fill(0)
        for e in range(tilings.shape[2]):
            if tilings[t, 0, e] >= 0:
                tail, head = tilings[t, 2, e], tilings[t, 2, tilings[t, 0, e]]
                heads[t, tail, degree[tail] % 2] = head
                degree[tail] += 3 if tail == head else 1
        for node in range(size):
            if degree[node] != 2:
                heads[t, node, 0] = heads[t, node, 1] = -1
    return heads


@compiled
def square_moves(tilings: np.ndarray, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Return the dual of ``tilings[rows[i]]`` at ``nodes[i]``, for each i."""
    duals = np.empty((len(rows), 3, tilings.shape[2]), np.int16)
    for i in range(len(rows)):
        dual = square_move(tilings[rows[i]], nodes[i])
        for row in range(3):
            for e in range(tilings.shape[2]):
                duals[i, row, e] = dual[row, e]
    return duals


@compiled
def codes(tilings: np.ndarray, first: int, stop: int, reverse: bool) -> np.ndarray:
    """Return the canonical form of each tiling, or with ``reverse`` of its opposite.

    The number of one field fixes those of all the others, breadth first; the code is the least result.
    The rows from ``first`` to before ``stop`` take turns as the white one.
    """
    width = tilings.shape[2]
    best = np.full((len(tilings), 2 * width), width, np.int16)
    step, number, order = np.empty((2, width), np.int64), np.full(width, -1), np.empty(width, np.int64)
    for t in range(len(tilings)):
        count = 0
        while count < width and tilings[t, 0, count] >= 0:
            for colour in range(2):
                if reverse:
                    step[colour, tilings[t, colour, count]] = count
                else:
                    step[colour, count] = tilings[t, colour, count]
            count += 1
        for white in range(first, stop):
            for start in range(count):
                number[start], order[0], seen, better = 0, start, 1, False
                for place in range(2 * count):
                    field = step[(place & 1) ^ white, order[place >> 1]]
                    if number[field] < 0:
                        number[field], order[seen] = seen, field
                        seen += 1
                    if better or number[field] < best[t, place]:
                        best[t, place], better = number[field], True
                    elif number[field] > best[t, place]:
                        break
                for place in range(seen):
                    number[order[place]] = -1
    return best
