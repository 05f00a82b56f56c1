"""What linear algebra can tell of a variable's place among the anchors.

A *grading* gives each node a degree, so that the arrows in and out of each free node balance, as anomaly-free ranks
do. A move changes only its own node's degree, and no anchor's imbalance. So the equations that tie the anchors'
degrees and imbalances are the same in every seed, and so is one that gives a free variable's degree by theirs.

They are taken modulo small numbers, where they see more than over the rationals: how the variables wind round the
loops that the anchors have closed, which no count of crossings shows.
"""

import numpy as np

from sage_seiberg.core.jit import compiled, inner
from sage_seiberg.search.colours import mixed, scrambled

MODULI = (2, 3, 4, 5)  # powers of primes


@inner
def _add(row: np.ndarray, other: np.ndarray, modulus: np.uint8) -> None:
    """Residues this small are far quicker to add again and again than to multiply and divide."""
    for j in range(len(row)):
        total = np.uint8(row[j] + other[j])
        row[j] = min(total, np.uint8(total - modulus))


@inner
def _reduce(system: np.ndarray, height: int, modulus: int, divisors: np.ndarray) -> int:
    """Bring the first rows to Howell form in place, and return their new number. The other rows are room.

    That is the reduced echelon form for a modulus that is not prime. ``divisors`` has each residue's gcd with it.
    """
    rank, small = 0, np.uint8(modulus)
    for column in range(system.shape[1]):
        found, least = rank, modulus
        for i in range(rank, height):
            if divisors[system[i, column]] < least:
                found, least = i, divisors[system[i, column]]
        if least == modulus:
            continue
        pivot, spare = system[rank], system[height]
        for j in range(len(pivot)):
            spare[j], system[found, j] = system[found, j], pivot[j]
            pivot[j] = 0
        while pivot[column] != least:
            _add(pivot, spare, small)
        for i in range(height):
            while system[i, column] >= least and i != rank:
                _add(system[i], pivot, small)
        spare[:] = 0
        # The multiple that has lost its pivot still counts.
        for _ in range(modulus // least if least > 1 else 0):
            _add(spare, pivot, small)
        rank, height = rank + 1, height + (least > 1)
    return rank


@compiled
def _hashes(
    signed: np.ndarray,
    places: np.ndarray,
    gauge: np.ndarray,
    size: int,
    marks: np.ndarray,
    divisors: np.ndarray,
) -> np.ndarray:
    """Return a hash for each of the ``size`` free degrees that is fixed, and then one of the anchors' equations.

    The unknowns are the free degrees, and the imbalances and degrees of the anchors' colours, which ``marks`` name.
    """
    count, modulus = len(marks) // 2, len(divisors)
    width = -(-(size + 2 * count) // 32) * 32  # whole vector registers
    system = np.zeros((size + count + width + 1, width), np.uint8)
    for i in range(len(signed)):
        if places[i] >= size:
            system[places[i], places[i]] = 1
        for j in range(len(signed) if places[i] >= 0 and gauge[i] else 0):
            if signed[i, j] and places[j] >= 0:
                column = places[j] + count * (places[j] >= size)
                system[places[i], column] = (system[places[i], column] + signed[i, j]) % modulus
    hashes = np.zeros(size + 1, np.uint64)
    for row in system[: _reduce(system, size + count, modulus, divisors)]:
        value, involved = np.uint64(1), 0
        for j in range(size):
            involved += row[j]
        for j in range(2 * count):
            value += row[size + j] * marks[j]
        if involved <= 1:
            hashes[row[:size].argmax() if involved else size] += scrambled(value)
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
    marks, hashes = np.concatenate([kinds, mixed(kinds)]), np.zeros(len(nodes) + 1, np.uint64)
    for modulus in MODULI:
        divisors = np.gcd(np.arange(modulus), modulus)
        hashes = mixed(hashes) + _hashes(signed, places, gauge, len(nodes), marks, divisors)
    return hashes
