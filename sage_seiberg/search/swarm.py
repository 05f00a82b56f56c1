"""Walkers that follow advice down from both sides, until one steps on a quiver that the other side has seen.

The advice has few resting places, even in a class that it never learned. So walkers that start afresh whenever
they stall soon find a common one, where a beam would spend its width on the neighbours of a single one.
"""

import numpy as np

from sage_seiberg.core.store import MOVE, PARENT, SIDE, Store
from sage_seiberg.core.walks import random_walk
from sage_seiberg.search.advice import LOWER, Advice, strides
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.campaign import Campaign
from sage_seiberg.search.goals import End, first
from sage_seiberg.search.trails import Trail, joined

_KICK = 0.7  # random moves for each node
_SHARES = 4  # a swarm outlives the other stages, so it starts again at a quarter of their memory limit
_RESTART_BYTES = 4000  # kept in trails and low points, beside the four matrices there
_WALKER = np.dtype([("state", np.int64), ("lowest", np.int64), ("record", float), ("stale", np.int64)])


class Swarm:
    """The walkers of one campaign, with every quiver that they have passed.

    A walker has stalled when it has made ``patience`` strides without a new low.
    """

    def __init__(self, campaign: Campaign, advice: Advice, patience: int) -> None:
        self.campaign, self.advice, self.patience = campaign, advice, patience
        self._start()

    def _start(self) -> None:
        self.origins = dict(enumerate(self.campaign.bottoms))  # the trail to each state that has no parent
        self.store = Store([trail.theory for trail in self.origins.values()], self.campaign.labelled)
        self.walkers, self.restarts = np.empty(0, _WALKER), 0

    def _trail(self, state: int) -> Trail:
        word, origin = self.store.word(state), state
        for _ in word:
            origin = self.store.rows.item(origin, PARENT)
        return self.origins[origin].then(word, self.store.theory(state))

    def _stride(self, budget: Budget) -> None:
        """Ask once about each walker, and make its stride."""
        store, walkers = self.store, self.walkers
        states, rows = walkers["state"], np.arange(len(walkers))
        frozen = store.weights[store.rows[states, SIDE]] == 0
        heights, table = strides(self.advice, store.logs(states), frozen, self.campaign.rng)
        lower = heights < walkers["record"] - LOWER
        walkers["stale"] = np.where(lower, 0, walkers["stale"] + 1)
        walkers["lowest"][lower], walkers["record"][lower] = states[lower], heights[lower]
        budget.charge(expanded=len(walkers))
        held = self.restarts * (_RESTART_BYTES + 32 * store.size**2)
        for column in table.T:
            rows = rows[column[rows] >= 0][: budget.left]
            if not len(rows) or store.meeting or budget.spent:
                break
            moves, known = column[rows], store.distinct
            children = store.build(states[rows], moves, large=False, deadline=budget.deadline)
            budget.charge(store.distinct - known, nbytes=_SHARES * (held + store.nbytes))
            # A quiver that was stored by another way may have other labels, which the stride does not fit.
            alike = (store.rows[children, PARENT] == states[rows]) & (store.rows[children, MOVE] == moves)
            states[rows[children >= 0]] = children[children >= 0]
            rows = rows[(children >= 0) & alike]

    def _restart(self, walker: int) -> End:
        """Hand a stalled walker's lowest quiver to the routes, and send it a short random walk from there."""
        campaign, store = self.campaign, self.store
        trail = self._trail(self.walkers["lowest"][walker])
        end = campaign.settle(trail)
        steps = int(_KICK * store.size) * trail.theory.reversible
        theory, kick = random_walk(trail.theory, steps, campaign.rng, cap=2)
        known = len(store)
        state = store.add(theory, -1, -1, trail.side)
        if state >= known:
            self.origins[state] = trail.then(kick, theory)
        self.walkers[walker] = state, state, np.inf, 0
        self.restarts += 1
        campaign.budget.charge(len(kick))
        return end

    def run(self, walkers: int, length: int) -> End:
        """Go on for ``length`` strides, with that many ``walkers`` on each side. Return the whole word if they meet."""
        budget = self.campaign.budget.portion()
        more = [(side, side, np.inf, 0) for side in range(2)] * (walkers - len(self.walkers) // 2)
        self.walkers = np.append(self.walkers, np.array(more, _WALKER))
        for _ in range(length):
            self._stride(budget)
            for walker in np.flatnonzero(self.walkers["stale"] > self.patience).tolist():
                if not (self.store.meeting or budget.spent) and (end := self._restart(walker)):
                    return end
            if self.store.meeting:
                ours, theirs = map(self._trail, self.store.meeting)
                return joined(ours, [], theirs, self.campaign.labelled)
            if budget.spent:
                break
        end = first(self.campaign.settle(self._trail(state)) for state in self.walkers["lowest"].tolist())
        if budget.full:
            self.campaign.forget()
            self._start()
        return end
