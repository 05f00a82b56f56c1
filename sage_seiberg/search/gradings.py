"""What linear algebra can tell of a variable's place among the anchors.

A *grading* gives each node a degree, so that the arrows in and out of each free node balance, as anomaly-free ranks
do. A move changes only its own node's degree, and no anchor's imbalance. So the equations that tie the anchors'
degrees and imbalances are the same in every seed, and so is one that gives a free variable's degree by theirs.

They are taken modulo small primes, where they see more than over the rationals: how the variables wind round the
loops that the anchors have closed, which no count of crossings shows.
"""

from __future__ import annotations

import numpy as np

from sage_seiberg.core.jit import compiled, inner

PRIMES = (2, 3, 5)


@inner
def _reduce(system: np.ndarray, prime: int) -> None:
    """Bring a matrix of residues to reduced row echelon form, in place."""
    height, width = system.shape
    modulus, rank = np.uint8(prime), 0
    for column in range(width):
        found = rank
        while found < height and not system[found, column]:
            found += 1
        if found == height:
            continue
        scale = 1
        while scale * system[found, column] % prime != 1:
            scale += 1
        pivot = system[rank]
        for j in range(width):
            system[found, j], pivot[j] = pivot[j], system[found, j]
        for j in range(width if scale > 1 else 0):
            pivot[j] = pivot[j] * scale % prime
        for i in range(height):
            row = system[i]
            while row[column] and i != rank:  # adding is so much quicker than dividing
                for j in range(width):
                    total = np.uint8(row[j] + pivot[j])
                    row[j] = min(total, np.uint8(total - modulus))
        rank += 1


@compiled
def _hashes(
    signed: np.ndarray, places: np.ndarray, gauge: np.ndarray, size: int, marks: np.ndarray, prime: int
) -> np.ndarray:
    """Return a hash for each of the ``size`` free degrees that is fixed, and then one of the anchors' equations.

    The unknowns are the free degrees, and the imbalances and degrees of the anchors' colours, which ``marks`` name.
    """
    count = len(marks) // 2
    system = np.zeros((size + count, -(-(size + 2 * count) // 32) * 32), np.uint8)  # whole vector registers
    for i in range(len(signed)):
        if places[i] >= size:
            system[places[i], places[i]] = 1
        for j in range(len(signed) if places[i] >= 0 and gauge[i] else 0):
            if signed[i, j] and places[j] >= 0:
                column = places[j] + count * (places[j] >= size)
                system[places[i], column] = (system[places[i], column] + signed[i, j]) % prime
    _reduce(system, prime)
    hashes = np.zeros(size + 1, np.uint64)
    for row in system:
        value, involved, unknown = np.uint64(1), 0, size
        for j in range(size):
            involved += row[j] != 0
        for j in range(2 * count):
            value += row[size + j] * marks[j]
        if involved == 1:
            unknown = row.argmax() if prime == 2 else (row != 0).argmax()
        if involved <= 1:
            hashes[unknown] += value * (value >> np.uint64(29) | np.uint64(1))
    return hashes


def gradings(
    signed: np.ndarray, gauge: np.ndarray, nodes: np.ndarray, anchors: np.ndarray, colours: np.ndarray
) -> np.ndarray:
    """Return a hash for each of the free ``nodes``, and last one for the ``anchors``, which have these ``colours``.

    Anchors of one colour cannot be told apart, so they share a degree. A frozen one has no imbalance, since the arrows
    between two frozen nodes may not be kept.
    """
    kinds, where = np.unique(colours, return_inverse=True)
    places = np.full(len(signed), -1)
    places[nodes], places[anchors] = np.arange(len(nodes)), len(nodes) + where
    marks, hashes = np.concatenate([kinds, kinds * (kinds >> np.uint64(31))]), np.uint64(0)
    for prime in PRIMES:
        hashes = hashes * np.uint64(0xD6E8FEB86659FD93) + _hashes(signed, places, gauge, len(nodes), marks, prime)
    return hashes
