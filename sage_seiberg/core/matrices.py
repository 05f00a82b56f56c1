"""Checks that turn a user's rows of numbers into exact arrays, or name what is wrong with them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from sage_seiberg.core.integers import brief, integer
from sage_seiberg.core.rule import ceiling

MAX_NODES = 512
MAX_SYMMETRIZER = 2**31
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


def integer_matrix(rows: Any) -> np.ndarray:
    """Return a rectangular array of exact integers."""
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
    for i, row in enumerate(entries):
        if set(map(type, row)) != {int}:
            entries[i] = [integer(value, f"entry ({i}, {j})") for j, value in enumerate(row)]
    return narrowed(np.array(entries, object))


def check_no_loops(a: np.ndarray) -> None:
    for node in np.flatnonzero(a.diagonal()):
        raise ValueError(
            f"node {node} has a loop (an adjoint field); the duality rule does not cover quivers with loops"
        )


def rank_list(ranks: Iterable[Any], size: int) -> list[int]:
    if not isinstance(ranks, Iterable) or isinstance(ranks, str):
        raise ValueError(f"ranks must be a list of {size} positive integers, not {ranks!r}")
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


def gauge_mask(frozen: Iterable[Any] | None, size: int) -> np.ndarray:
    """Return weights of 1, with 0 at the frozen nodes."""
    weights = np.ones(size, np.int64)
    weights[[node_index(node, size) for node in (() if frozen is None else frozen)]] = 0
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
