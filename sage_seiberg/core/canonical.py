"""Exact canonical labelling, by individualization and refinement.

Hashes only steer the search: they depend on no labels, so isomorphic inputs have the same search tree. Leaves
are compared as matrices, so a collision can cost time but never change an answer.

The compiled search finishes the trees on which it cannot take long, and ``bliss.py`` labels the other quivers. The
two give different forms, so the choice between them must not depend on the labels, as a count of steps would. It
rests on the shape of the tree: see :func:`_search`.
"""

import numba
import numpy as np

from sage_seiberg.core.bliss import hard_order
from sage_seiberg.core.jit import calls_python, compiled, inner
from sage_seiberg.core.rule import label_bits

_ODD = np.uint64(0x9E3779B97F4A7C15)
_OTHER_ODD = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)
_CELL_SHIFT = 52
_TRY_ALL_NODES = 64  # up to this size, trying each node as the first choice is as quick as calling BLISS
_DEPTH_TIMES_SIZE = 1024  # and so is a tree whose depth, times the number of nodes, is up to this


@compiled
def mix(x: np.uint64) -> np.uint64:
    x = (x ^ (x >> _HALF)) * _OTHER_ODD
    return x ^ (x >> _HALF)


@inner
def pack(a: np.ndarray, words: np.ndarray) -> int:
    """Write each nonzero entry, with its row and column, as one word. Return their number."""
    size = len(a)
    bits = label_bits(size)
    count = 0
    for i in range(size):
        for j in range(size):
            words[count] = (a[i, j] << bits | i) << bits | j
            count += a[i, j] != 0
    return count


@inner
def _sort_into_cells(keys: np.ndarray, cells: np.ndarray) -> bool:
    """Name each node's cell by its first position in the order of ``keys``. Return whether any name changed."""
    changed = False
    for i in range(len(keys)):
        key, below = keys[i], 0
        for j in range(len(keys)):
            below += keys[j] < key
        changed |= cells[i] != below
        cells[i] = below
    return changed


@inner
def _refine(words: np.ndarray, cells: np.ndarray, keys: np.ndarray) -> np.int64:
    """Split cells until nodes of one cell see the same arrows. Return a hash of the result."""
    size = len(cells)
    bits = label_bits(size)
    mask = (1 << bits) - 1
    while True:
        for i in range(size):
            keys[i] = 0
        for e in range(len(words)):
            word = words[e]
            tail, head = np.uint64(word >> bits & mask), np.uint64(word & mask)
            seen = mix(np.uint64(word >> 2 * bits << bits | cells[tail]) * _ODD + np.uint64(cells[head]))
            keys[tail] += seen
            keys[head] += seen * (seen | _ODD)
        trace = np.uint64(0)
        for i in range(size):
            keys[i] = np.uint64(cells[i] << _CELL_SHIFT) | keys[i] >> np.uint64(64 - _CELL_SHIFT)
            trace += mix(keys[i])
        changed = _sort_into_cells(keys, cells)
        if not changed or _is_discrete(cells):
            return np.int64(trace)


@inner
def _is_discrete(cells: np.ndarray) -> bool:
    total = 0
    for i in range(len(cells)):
        total += cells[i]
    return 2 * total == len(cells) * (len(cells) - 1)


@inner
def _are_twins(a: np.ndarray, u: int, v: int) -> bool:
    same = a[u, u] == a[v, v] and a[u, v] == a[v, u]
    for j in range(len(a)):
        if not same:
            break
        same = j in (u, v) or (a[u, j] == a[v, j] and a[j, u] == a[j, v])
    return same


@inner
def _branching_cell(a: np.ndarray, cells: np.ndarray, first: np.ndarray) -> int:
    """Split every cell of twins, whose order cannot matter. Return the first other large cell, or -1."""
    size = len(cells)
    if _is_discrete(cells):
        return -1
    for i in range(size):
        first[i] = -1
    branch = size
    for v in range(size):
        cell = cells[v]
        if first[cell] == -1:
            first[cell] = v
        elif first[cell] >= 0 and not _are_twins(a, first[cell], v):
            first[cell] = -2
            branch = min(branch, cell)
    for i in range(size):
        first[i] = min(first[i], 0)
    for v in range(size):
        cell = cells[v]
        if first[cell] >= 0:
            cells[v] += first[cell]
            first[cell] += 1
    return branch if branch < size else -1


@inner
def _compare(a: np.ndarray, order: np.ndarray, other: np.ndarray) -> int:
    for p in range(len(a)):
        for q in range(len(a)):
            difference = a[order[p], order[q]] - a[other[p], other[q]]
            if difference:
                return difference
    return 0


@inner
def _orbit(orbits: np.ndarray, level: int, v: int) -> int:
    while orbits[level, v] != v:
        v = orbits[level, v]
    return v


@compiled
def _search(a: np.ndarray, words: np.ndarray, start: np.ndarray, branch: int, keys: np.ndarray) -> bool:
    """Replace the partition ``start`` by the least leaf below it, or leave it and return false.

    A trace is the hash of a refinement. In a small quiver, only the first choices with the least trace count.
    If those are leaves, the least matrix wins. Otherwise the search succeeds just when all the leaves that
    count are shallow, and are images of one another under automorphisms. Each descent after the first then
    either finds a new automorphism or shows that this is not so, which bounds the work.
    """
    size = len(a)
    depth = _DEPTH_TIMES_SIZE // size
    cells = np.empty((min(depth, size) + 1, size), np.int64)
    orbits = np.empty(cells.shape, np.int64)
    work = np.empty((8, size + 1), np.int64)
    target, chosen, best_chosen, trace = work[0], work[1], work[2], work[3]
    order, best, first, best_cells = work[4], work[5], work[6], work[7]
    for v in range(size):
        cells[0, v], orbits[0, v] = start[v], v
    target[0], chosen[0] = branch, -1
    level, failed = 0, False  # "failed" speaks of the least first trace so far
    ahead = True  # whether this is the first descent with that trace
    while level >= 0:
        if failed:
            if size > _TRY_ALL_NODES:
                break
            level, ahead = 0, False
        v = chosen[level] + 1
        while v < size and (cells[level, v] != target[level] or _orbit(orbits, level, v) < v):
            v += 1
        if v == size:
            level -= 1
            if failed:
                break
            continue
        chosen[level] = v
        below = cells[level + 1]
        for u in range(size):
            below[u] = cells[level, u] + (cells[level, u] == target[level] and u != v)
        found = _refine(words, below, keys)
        branch = _branching_cell(a, below, first)
        found = found >> 1 << 1 | (branch < 0)
        may_differ = level == 0 and size <= _TRY_ALL_NODES
        if ahead or (may_differ and found < trace[0]):
            ahead, failed, trace[level] = True, False, found
        if found != trace[level] and may_differ:
            continue
        failed = failed or found != trace[level] or (branch >= 0 and level + 1 == depth)
        if failed:
            continue
        if branch >= 0:
            level += 1
            target[level], chosen[level] = branch, -1
            for u in range(size):
                orbits[level, u] = u
            continue
        for u in range(size):
            order[below[u]] = u
        difference = -1 if ahead else _compare(a, order, best)
        failed = difference != 0 and not (ahead or may_differ)
        ahead = False
        if difference < 0:
            for u in range(size):
                best[u], best_chosen[u], best_cells[u] = order[u], chosen[u], below[u]
        elif difference == 0:
            # An automorphism. It fixes the choices that the two leaves share, and maps the rest of this
            # subtree onto one that is already searched.
            level = 0
            while chosen[level] == best_chosen[level]:
                level += 1
            for shared in range(level + 1):
                for p in range(size):
                    x, y = _orbit(orbits, shared, order[p]), _orbit(orbits, shared, best[p])
                    orbits[shared, max(x, y)] = min(x, y)
    if not failed:
        for u in range(size):
            start[u] = best_cells[u]
    return not failed


def _split(a: np.ndarray, cells: np.ndarray) -> None:
    cells[hard_order(a, cells, canonical_order)] = np.arange(len(a))


@calls_python
def _hand_over(a: np.ndarray, cells: np.ndarray) -> None:
    with numba.objmode():
        _split(a, cells)


@inner
def canonical_positions(
    a: np.ndarray, words: np.ndarray, weights: np.ndarray, positions: np.ndarray, scratch: np.ndarray
) -> bool:
    """Fill in each node's canonical position, with frozen nodes last. ``words`` is ``a`` packed.

    Return whether this took the slow route, after which a long loop should look at its clock.
    """
    keys = scratch.view(np.uint64)
    for i in range(len(a)):
        keys[i] = np.uint64(weights[i] - 1)
    _sort_into_cells(keys, positions)
    _refine(words, positions, keys)
    branch = _branching_cell(a, positions, scratch)
    if branch < 0 or _search(a, words, positions, branch, keys):
        return False
    _hand_over(a, positions)
    return True


@compiled
def _positions(a: np.ndarray, weights: np.ndarray) -> np.ndarray:
    words = np.empty(a.size + 1, np.int64)
    positions = np.empty(len(a), np.int64)
    canonical_positions(a, words[: pack(a, words)], weights, positions, np.empty(len(a), np.int64))
    return positions


@compiled
def _carries(a: np.ndarray, ours: np.ndarray, b: np.ndarray, theirs: np.ndarray, image: np.ndarray) -> bool:
    same = True
    for i in range(len(a)):
        same &= ours[i] == theirs[image[i]]
        for j in range(len(a)):
            same &= a[i, j] == b[image[i], image[j]]
    return same


@compiled
def _match(a: np.ndarray, ours: np.ndarray, b: np.ndarray, theirs: np.ndarray, image: np.ndarray) -> bool:
    if _carries(a, ours, b, theirs, image):
        return True
    node_at, positions = image.copy(), _positions(b, theirs)
    for i in range(len(a)):
        node_at[positions[i]] = i
    positions = _positions(a, ours)
    for i in range(len(a)):
        image[i] = node_at[positions[i]]
    return _carries(a, ours, b, theirs, image)


def _patterns(*matrices: np.ndarray) -> np.ndarray:
    """Replace each big integer by its place among them all. Only the pattern of equal entries matters here."""
    entries = [entry for a in matrices for entry in a.ravel().tolist()]
    place = {value: index for index, value in enumerate(sorted({0, *entries}))}
    return np.array([place[value] for value in entries], np.int64).reshape(-1, *matrices[0].shape)


def canonical_order(a: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the nodes in an order in which all isomorphic theories have the same matrix."""
    return _positions(_patterns(a)[0] if a.dtype.hasobject else a, weights).argsort()


def isomorphism(a: np.ndarray, ours: np.ndarray, b: np.ndarray, theirs: np.ndarray) -> list[int] | None:
    """Return a node of ``b`` for each of ``a``, checked entry by entry: the identity if that will do."""
    if len(a) != len(b) or a.dtype != b.dtype:
        return None
    if a.dtype.hasobject:
        a, b = _patterns(a, b)
    image = np.arange(len(a))
    return image.tolist() if _match(a, ours, b, theirs, image) else None
