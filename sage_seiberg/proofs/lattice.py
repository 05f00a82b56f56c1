"""Invariants of the lattice that carries a quiver.

Duality at node k is the base change e_i -> e_i + A_ik e_k, e_k -> -e_k. With E its matrix, B' = E B E^T and
N' = E^T N. Each function here is unchanged by it; ``invariants.py`` holds the conditions of each.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cmp_to_key, reduce
from typing import Any

import numpy as np
from flint import fmpz, fmpz_mat, nmod_mat

from sage_seiberg.core.jit import compiled

PRIMES = (2, 3, 5, 7, 11, 13, 2**31 - 1)
_LONG = 1 << 4096


def smith_form(matrix: np.ndarray) -> tuple[int, ...]:
    """Return the diagonal of the Smith form."""
    # FLINT's Smith form of a singular matrix blows up. Two Hermite forms leave a regular one.
    rows = [row for row in fmpz_mat(matrix.tolist()).hnf().tolist() if any(row)]
    if not rows:
        return (0,) * min(matrix.shape)
    rank = len(rows)
    diagonal = fmpz_mat(fmpz_mat(rows).transpose().hnf().tolist()[:rank]).snf()
    return tuple(int(diagonal[i, i]) for i in range(rank)) + (0,) * (min(matrix.shape) - rank)


def modular_ranks(matrix: np.ndarray) -> tuple[int, ...]:
    """Return the rank modulo each of ``PRIMES``: the part of the Smith form that is cheap at any size."""
    exact = fmpz_mat(matrix.tolist())
    return tuple(nmod_mat(exact, prime).rank() for prime in PRIMES)


def bit_rows(mask: np.ndarray) -> list[int]:
    """Return each row of a boolean matrix as an integer, with column j in bit j."""
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(mask, axis=1, bitorder="little")]


def arf_type(b: np.ndarray) -> tuple[int, int | str]:
    """Classify q(x) = sum x_i + sum_{i<j} b_ij x_i x_j over F_2.

    Return the corank of B modulo 2, then ``"*"`` if q is nonzero on the radical, else the Arf invariant.
    """
    # Each basis vector is kept as (x, Bx, q(x)), and hyperbolic planes are split off one at a time.
    basis = [(1 << i, row, 1) for i, row in enumerate(bit_rows(b % 2 != 0))]
    radical, arf = [], 0
    while basis:
        u, bu, qu = basis.pop()
        partner = next((i for i, (x, _, _) in enumerate(basis) if (x & bu).bit_count() & 1), None)
        if partner is None:
            radical.append(qu)
            continue
        v, bv, qv = basis.pop(partner)
        arf ^= qu & qv
        for i, (x, bx, qx) in enumerate(basis):
            meets_u, meets_v = (x & bu).bit_count() & 1, (x & bv).bit_count() & 1
            if meets_u:
                x, bx, qx = x ^ v, bx ^ bv, qx ^ qv ^ meets_v
            if meets_v:
                x, bx, qx = x ^ u, bx ^ bu, qx ^ qu
            basis[i] = x, bx, qx
    return len(radical), "*" if any(radical) else arf


def quadratic_value(b: np.ndarray, vector: Sequence[int]) -> int:
    """Return q(vector), for the form of :func:`arf_type`."""
    odd = [i for i, entry in enumerate(vector) if entry % 2]
    return (len(odd) + int(np.count_nonzero(b[np.ix_(odd, odd)] % 2)) // 2) % 2


@compiled
def _orbits(rows: np.ndarray) -> np.ndarray:
    """Return the size of each basis vector's orbit, and the first basis vector in that orbit."""
    n = len(rows)
    owner = np.full(1 << n, -1, np.int8)
    queue = np.empty(1 << n, np.int32)
    found = np.empty((n, 2), np.int64)
    for i in range(n):
        if owner[1 << i] >= 0:
            first = owner[1 << i]
            found[i, 0], found[i, 1] = found[first, 0], first
            continue
        owner[1 << i], queue[0], head, tail = i, 1 << i, 0, 1
        while head < tail:
            x, image = queue[head], 0
            head += 1
            for k in range(n):
                image ^= rows[k] * (x >> k & 1)
            for k in range(n):
                y = x ^ (image & 1 << k)
                if owner[y] < 0:
                    owner[y], queue[tail] = i, y
                    tail += 1
        found[i, 0], found[i, 1] = tail, i
    return found


def transvection_orbits(b: np.ndarray) -> tuple[tuple[int, int], ...]:
    """Return (size, number of nodes in it) for the orbits of the nodes under x -> x + B(x, e_k) e_k mod 2."""
    found = _orbits(np.array(bit_rows(b % 2 != 0), np.int64))
    return tuple(sorted((size, count) for (size, _), count in Counter(map(tuple, found.tolist())).items()))


def stokes_matrix(b: np.ndarray) -> tuple[np.ndarray, list[int]] | None:
    """Return the unipotent U with U^T - U = B in counterclockwise order, and that order.

    The result is None unless B has rank 2. No row of B may vanish.
    """
    rows = b.tolist()
    if fmpz_mat(rows).rank() != 2:
        return None
    # In the plane of the nodes b_ij is a determinant, so its sign says which of i and j comes first.
    across = next(j for j, entry in enumerate(rows[0]) if entry)
    upper = [
        x > 0 or (x == 0 and row[across] * rows[0][across] > 0) for x, row in zip(rows[0], rows, strict=True)
    ]

    def later(i: int, j: int) -> int:
        return upper[j] - upper[i] or -rows[i][j]

    order = sorted(range(len(rows)), key=cmp_to_key(later))
    ordered = b[np.ix_(order, order)].astype(object)
    return np.identity(len(rows), object) - np.triu(ordered), order


def monodromy_polynomial(stokes: np.ndarray) -> tuple[int, ...]:
    """Return the coefficients of det(tU - U^T), from the constant term up."""
    u: Any = fmpz_mat(stokes.tolist())
    return tuple(int(c) for c in (u.inv() * u.transpose()).charpoly().numer().coeffs())


def gcd(*values: int) -> int:
    """Return the greatest common divisor. Python's takes time quadratic in the digits, and FLINT's does not."""
    if max(map(abs, values), default=0) < _LONG:
        return math.gcd(*values)
    return int(reduce(fmpz.gcd, map(fmpz, sorted(map(int, values), key=abs)), fmpz(0)))
