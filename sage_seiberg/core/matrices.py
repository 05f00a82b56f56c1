"""Checks that turn a user's rows of numbers into exact arrays, or name what is wrong with them."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from sage_seiberg.core.integers import brief, integer, integer_or_half
from sage_seiberg.core.rule import ceiling

MAX_NODES = 512
MAX_SYMMETRIZER = 2**31
_HALVES = {Fraction, float}
CEILINGS = [ceiling(size) for size in range(MAX_NODES + 1)]


def narrowed(a: np.ndarray) -> np.ndarray:
    """Return ``a`` as int64 if the kernels can hold its entries, and as Python integers otherwise."""
    fits = max(int(a.max(initial=0)), -int(a.min(initial=0))) <= CEILINGS[len(a)]
    return np.ascontiguousarray(a, np.int64 if fits else object)


def check_size(size: int) -> None:
    if size > MAX_NODES:
        raise ValueError(f"the quiver has {size} nodes; the limit is {MAX_NODES}")
    if size <= 0:
        raise ValueError("the quiver has no nodes")


def integer_matrix(rows: Any, halves: bool = False) -> np.ndarray:
    """Return a rectangular array of exact integers; with ``halves``, half-integers pass too."""
    if isinstance(rows, np.ndarray) and np.any(getattr(rows, "mask", False)):
        raise ValueError("some entries of the matrix are masked; fill them in first")
    try:
        rows = rows if isinstance(rows, np.ndarray) else list(rows)
        check_size(len(rows))
        if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "ib":
            check_size(max(rows.shape))
            return narrowed(np.array(rows, np.int64))
        lengths = [len(row) for row in rows]
    except TypeError:
        raise ValueError("a matrix must be a list of rows, each a list of integers") from None
    check_size(max(*lengths, 1))
    for i, length in enumerate(lengths):
        if length != lengths[0]:
            raise ValueError(
                f"the matrix is not square: row {i} has {length} entries and row 0 has {lengths[0]}"
            )
    entries = [list(row) for row in (rows.tolist() if isinstance(rows, np.ndarray) else rows)]
    read, whole = integer_or_half if halves else integer, True
    for i, row in enumerate(entries):
        if set(map(type, row)) != {int}:
            entries[i] = [read(value, f"entry ({i}, {j})") for j, value in enumerate(row)]
            whole = whole and _HALVES.isdisjoint(map(type, entries[i]))
    return narrowed(np.array(entries, object)) if whole else np.array(entries, object)


def without_half_arrows(a: np.ndarray, frozen: Sequence[int], ranked: bool) -> np.ndarray:
    """Drop the half-arrows between frozen nodes. A quiver without ranks keeps no arrows there at all."""
    if not a.dtype.hasobject or _HALVES.isdisjoint(map(type, a.flat)):
        return a
    a, still = a.copy(), set(frozen)
    for (i, j), value in np.ndenumerate(a):
        if type(value) in _HALVES:
            if ranked or i == j or not {i, j} <= still:
                raise ValueError(
                    f"entry ({i}, {j}) must be an integer, not {value}: "
                    "half-arrows may only join frozen nodes, in a quiver without ranks"
                )
            a[i, j] = 0
    return a


def is_signed(a: np.ndarray) -> bool:
    """Whether this can only be an exchange matrix: it has a negative entry, or extra rows under zeros."""
    height, width = a.shape
    return bool(a.min(initial=0) < 0 or (height > width and not a[:width].any()))


def check_no_loops(a: np.ndarray) -> None:
    for node in np.flatnonzero(a.diagonal()):
        raise ValueError(
            f"node {node} has a loop (an adjoint field); the duality rule does not cover quivers with loops"
        )


def rank_list(ranks: Iterable[Any], size: int) -> list[int]:
    if not isinstance(ranks, Iterable) or isinstance(ranks, str):
        raise ValueError(f"ranks must be a list of {size} positive integers, not {ranks!r}")
    if hasattr(ranks, "items") and set(dict(ranks.items())) == set(range(size)):
        ranks = [ranks[node] for node in range(size)]  # type: ignore[index]
    values = list(ranks)
    if len(values) != size:
        raise ValueError(f"there are {len(values)} ranks for {size} nodes")
    for node, value in enumerate(values):
        if value is None:
            raise ValueError(f"the rank of node {node} is missing")
        values[node] = integer(value, f"the rank of node {node}")
        if values[node] <= 0:
            raise ValueError(f"the rank of node {node} must be positive, not {brief(values[node])}")
    return values


def node_index(node: Any, size: int) -> int:
    index = integer(node, "a node")
    if not 0 <= index < size:
        raise ValueError(f"there is no node {brief(index)}; the nodes are 0 to {size - 1}")
    return index


def masked_nodes(values: Sequence[Any], size: int) -> list[int] | None:
    """Return the positions that a mask marks, or ``None`` if ``values`` lists nodes instead.

    A mask holds booleans, or a 0 or a 1 for each node with a repeat, which no list of nodes has.
    """
    booleans = [isinstance(value, bool | np.bool_) for value in values]
    if any(booleans):
        if not all(booleans) or len(values) != size:
            raise ValueError(f"a mask of frozen nodes needs True or False for each of the {size} nodes")
    elif len(values) != size or any(value not in (0, 1) for value in values) or len(set(values)) == size:
        return None
    return [node for node, value in enumerate(values) if value]


def gauge_mask(frozen: Iterable[Any] | None, size: int) -> np.ndarray:
    """Return weights of 1, with 0 at the frozen nodes, which are given as positions or by a mask."""
    weights, values = np.ones(size, np.int64), [] if frozen is None else list(frozen)
    masked = masked_nodes(values, size)
    weights[[node_index(node, size) for node in values] if masked is None else masked] = 0
    return weights


def symmetrizer(b: np.ndarray) -> np.ndarray:
    """Return the least positive d with d_i b_ij = -d_j b_ji."""
    if (b == -b.T).all():
        return np.ones(len(b), np.int64)
    for i, j in np.argwhere(np.sign(b) != -np.sign(b.T)):
        raise ValueError(
            f"the matrix is not skew-symmetrizable: entries ({i}, {j}) and ({j}, {i}) do not have opposite signs"
        )
    weights = np.zeros(len(b), np.int64)
    for root in range(len(b)):
        if weights[root]:
            continue
        found, queue = {root: Fraction(1)}, [root]
        for i in queue:
            for j in np.flatnonzero(b[i]).tolist():
                weight = found[i] * Fraction(int(b[i, j]), -int(b[j, i]))
                if j not in found:
                    queue.append(j)
                if found.setdefault(j, weight) != weight:
                    raise ValueError(
                        f"the matrix is not skew-symmetrizable, around a cycle through {i} and {j}"
                    )
        scale = math.lcm(*(weight.denominator for weight in found.values()))
        if max(found.values()) * scale > MAX_SYMMETRIZER:
            raise ValueError(f"the symmetrizer has an entry above the limit of {MAX_SYMMETRIZER}")
        weights[queue] = [int(found[i] * scale) for i in queue]
    return weights
