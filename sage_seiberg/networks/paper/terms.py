"""The networks' terms of Table 1, in the form that the search loops take."""

import math

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.networks import runtime
from sage_seiberg.networks.checkpoints import Location
from sage_seiberg.networks.paper.alignment import align
from sage_seiberg.networks.paper.features import CROWD, action_mask, features
from sage_seiberg.search.budget import Budget

_BATCH = 1 << 17  # matrix entries scored between two looks at the clock
LEAST_PROBABILITY = 1e-12  # so that a wrong adviser makes a move dear, and never impossible
# Far from its training data the adviser is confidently wrong, and A* would try every cheaper word before the
# right move. So in its costs no move counts as less likely than 1 in 100.
_MOST_SURPRISAL = math.log(100)


class Toward:
    """A DGNN or an AGNN, bound to a goal. Its methods take a batch of quivers, as ``Store.logs`` gives them."""

    def __init__(self, network: runtime.Network, goal: np.ndarray, labelled: bool) -> None:
        self._network, self._labelled = network, labelled
        self._eigenvectors = network.config.get("eigenvectors", 0)
        self._goal = features(goal, self._eigenvectors)

    def _inputs(self, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        both = zip(features(logs, self._eigenvectors), self._goal, strict=True)
        nodes, arrows = (np.array([ours, goal.repeat(len(logs), 0)]) for ours, goal in both)
        hints, _ = align(nodes, arrows, np.full(len(logs), self._labelled))
        if logs.shape[1] > CROWD:
            # One move hardly changes the alignment of a large quiver, so a shortcut to another relabelling would not
            # be followed up. The network is told to head for this one.
            hints[:] = 1
        return nodes, arrows, hints

    def distances(self, logs: np.ndarray) -> np.ndarray:
        """The DGNN's estimate of each quiver's distance from the goal."""
        return self._network(*self._inputs(logs))[0]

    def surprisals(self, logs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The AGNN's -log P of equation (4.17), for each quiver and node; inf at a frozen node, of weight 0."""
        inputs, free = self._inputs(logs), weights != 0
        logits = np.where(action_mask(inputs[0][0]) & free, self._network(*inputs)[-1][0], -1e4).astype(float)
        costs = np.logaddexp.reduce(logits, 1, keepdims=True) - logits
        return np.where(free, np.minimum(costs, -math.log(LEAST_PROBABILITY)), np.inf)


class NetworkTerms:
    """The networks, bound to one pair. Side 0 heads for the target, and side 1 for the source.

    A network whose weight is zero is not loaded.
    """

    def __init__(
        self,
        source: Theory,
        target: Theory,
        budget: Budget,
        labelled: int = False,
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

        def bound(kind: str, path: Location | None) -> list[Toward]:
            network = runtime.load(kind, path)
            return [Toward(network, goal, labelled == Labelled.ALL) for goal in goals]

        self._advisers = bound("agnn", agnn) if lambda_ar or top_k else []
        self._distances = bound("dgnn", dgnn) if lambda_dgnn else []

    def surprisals(self, store: Store, states: np.ndarray, side: int) -> np.ndarray:
        """-log P(D_k | Q, goal) for each state and node: the step of equation (5.6)."""
        return self._advisers[side].surprisals(store.logs(states), self._roots[side].weights)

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
                estimates[batch] = self._lambda_dgnn * self._distances[side].distances(
                    store.logs(states[batch])
                )
        if self._lambda_lca:
            sizes = np.array([math.log(store.theory(state).complexity or 1) for state in states])
            estimates += self._lambda_lca * np.exp(np.minimum(sizes - math.log(root.complexity or 1), 600))
        return estimates
