"""The energy of a quiver: low where it looks like a seed that a person would draw.

It adds three terms: each bundle's number of arrows to some power; the mesons, which are the paths of two arrows;
and the logarithms of the ranks. Mesons pick out one orientation among the many of a tree.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.core.rule import dual_rank, may_overflow, neighbours, net_flow
from sage_seiberg.core.store import SIDE, Store, unpack
from sage_seiberg.core.theory import Theory, ranks_in

_TABULATED = 256
MESON, RANK, POWER = -1, -2, -3  # where the coefficients follow the powers in a table


@dataclass(frozen=True)
class Energy:
    power: float
    meson: float
    rank: float

    def of(self, theory: Theory) -> float:
        a = theory.arrows.astype(float)
        ranks = np.log(ranks_in(theory.matrix)).sum() if theory.ranked else 0.0
        return float(
            (abs(a - a.T) ** self.power).sum() / 2 + self.meson * a.sum(0) @ a.sum(1) + self.rank * ranks
        )

    def __call__(self, store: Store, states: np.ndarray, side: int) -> np.ndarray:
        """Return the energy after each move of each state, without building any: a score for the beam loop."""
        scores = np.empty((len(states), store.size))
        _score(store.words, store.rows, states, store.weights, store.inverse, table(self), scores)
        store.forbid_undoing(states, scores)
        return scores


@cache
def table(energy: Energy) -> np.ndarray:
    coefficients = np.array([energy.power, energy.rank, energy.meson], float)
    return np.append(np.arange(float(_TABULATED)) ** coefficients[0], coefficients)


@compiled
def _bundle(terms: np.ndarray, flow: int) -> float:
    return terms[abs(flow)] if abs(flow) < _TABULATED else float(abs(flow)) ** terms[POWER]


@compiled
def measure(a: np.ndarray, terms: np.ndarray, degrees: np.ndarray) -> float:
    """Return the energy, and fill in the arrows into and out of each node."""
    degrees.fill(0.0)
    total = 0.0
    for i in range(len(a)):
        for j in range(len(a)):
            if a[i, j] and i != j:
                total += _bundle(terms, max(a[i, j] - a[j, i], 0))
                degrees[0, j] += a[i, j]
                degrees[1, i] += a[i, j]
    for i in range(len(a)):
        total += terms[MESON] * degrees[0, i] * degrees[1, i]
        if a[i, i]:
            total += terms[RANK] * np.log(a[i, i])
    return total


@compiled
def change(
    a: np.ndarray,
    weights: np.ndarray,
    k: int,
    backward: bool,
    terms: np.ndarray,
    degrees: np.ndarray,
    near: np.ndarray,
    after: np.ndarray,
) -> float:
    """Return the change in energy from dualizing ``k``, or infinity. ``after`` gets the neighbours' degrees."""
    count = neighbours(a, k, near)
    if weights[k] == 0 or count == 0 or may_overflow(a, k, near, count):
        return np.inf
    total = 0.0
    if a[k, k]:
        rank = dual_rank(a, k, near, count, backward)
        if rank <= 0:
            return np.inf
        total = terms[RANK] * np.log(rank / a[k, k])
    for p in range(count):
        i = near[p]
        after[0, i], after[1, i] = degrees[0, i] + a[i, k] - a[k, i], degrees[1, i] + a[k, i] - a[i, k]
    for p in range(count):
        i = near[p]
        for q in range(count if a[i, k] else 0):
            j = near[q]
            if a[k, j] == 0 or i == j:
                continue
            flow = net_flow(a, weights, k, i, j)
            total += _bundle(terms, flow) - _bundle(terms, a[i, j] - a[j, i])
            along, against = max(flow, 0) - a[i, j], max(-flow, 0) - a[j, i]
            after[1, i] += along
            after[0, j] += along
            after[0, i] += against
            after[1, j] += against
    for p in range(count):
        i = near[p]
        total += terms[MESON] * (after[0, i] * after[1, i] - degrees[0, i] * degrees[1, i])
    return total


@compiled
def _score(
    words: np.ndarray,
    rows: np.ndarray,
    states: np.ndarray,
    weights: np.ndarray,
    inverse: bool,
    terms: np.ndarray,
    scores: np.ndarray,
) -> None:
    size = weights.shape[1]
    a, near = np.empty((size, size), np.int64), np.empty(size, np.int64)
    degrees, after = np.empty((2, size)), np.empty((2, size))
    for p in range(len(states)):
        unpack(words, rows, states[p], a)
        side = rows[states[p], SIDE]
        energy = measure(a, terms, degrees)
        for k in range(size):
            scores[p, k] = energy + change(
                a, weights[side], k, inverse and side == 1, terms, degrees, near, after
            )
