"""The networks' terms of Table 1, in the form that the search loops take."""

from __future__ import annotations

import math

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.networks.checkpoints import Location
from sage_seiberg.networks.paper import inference
from sage_seiberg.search.budget import Budget

_BATCH = 1 << 18  # matrix entries scored between two looks at the clock
# Far from its training data the adviser is confidently wrong, and A* would try every cheaper word before the
# right move. So no move counts as less likely than 1 in 100.
_MOST_SURPRISAL = math.log(100)


class Guidance:
    """The networks, bound to one pair. Side 0 heads for the target, and side 1 for the source.

    A network whose weight is zero is not loaded.
    """

    def __init__(
        self,
        source: Theory,
        target: Theory,
        budget: Budget,
        *,
        lambda_ar: float = 0.0,
        lambda_dgnn: float = 0.0,
        lambda_lca: float = 0.0,
        top_k: int | None = None,
        dgnn: Location | None = None,
        agnn: Location | None = None,
    ) -> None:
        self._roots, self._budget, self._top_k = (source, target), budget, top_k
        self._lambda_ar, self._lambda_dgnn, self._lambda_lca = lambda_ar, lambda_dgnn, lambda_lca
        goals = [Store([goal]).logs(np.array([0])) for goal in (target, source)]
        self._astray = 2 * np.max(goals) + math.log(2**64)
        self._advisers, self._distances = [], []
        if lambda_ar or top_k:
            self._advisers = list(map(inference.load(inference.Adviser, agnn).toward, goals))
        if lambda_dgnn:
            self._distances = list(map(inference.load(inference.Distances, dgnn).toward, goals))

    def surprisals(self, store: Store, states: np.ndarray, side: int) -> np.ndarray:
        """-log P(D_k | Q, goal) for each state and node: the step of equation (5.6)."""
        logits = self._advisers[side](store.logs(states))
        return inference.surprisals(logits, self._roots[side].weights)

    def beam_costs(self, store: Store, states: np.ndarray, side: int) -> np.ndarray:
        """The surprisals, but inf for a state far larger than both ends.

        A beam cannot turn back, and thirty steps the wrong way can reach millions of digits.
        """
        costs = self.surprisals(store, states, side)
        costs[store.logs(states).max((1, 2)) > self._astray] = np.inf
        return costs

    def move_costs(self, store: Store, state: int, side: int) -> np.ndarray:
        """The adviser's term of equations (5.8) and (5.10), and inf outside the top k."""
        if not self._advisers:
            return np.zeros(self._roots[side].size)
        surprisals = self.surprisals(store, np.array([state]), side)[0]
        costs = self._lambda_ar * np.minimum(surprisals, _MOST_SURPRISAL)
        if self._top_k:
            costs[surprisals.argsort(kind="stable")[self._top_k :]] = np.inf
        return costs

    def estimates(self, store: Store, states: np.ndarray, side: int) -> np.ndarray:
        """The heuristic of equation (5.12)."""
        root, estimates = self._roots[side], np.zeros(len(states))
        if self._distances:
            step = max(1, _BATCH // root.size**2)
            for start in range(0, len(states), step):
                if start and self._budget.spent:
                    break
                batch = slice(start, start + step)
                estimates[batch] = self._lambda_dgnn * self._distances[side](store.logs(states[batch]))
        if self._lambda_lca:
            sizes = np.array([math.log(store.theory(state).complexity or 1) for state in states])
            estimates += self._lambda_lca * np.exp(np.minimum(sizes - math.log(root.complexity or 1), 600))
        return estimates
