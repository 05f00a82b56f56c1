"""Bringing two quivers down to tidy ones, and joining those."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.beam import Front, Score, grow_beam
from sage_seiberg.search.best_first import Costs, grow_best_first
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.goals import End, Found, GaveUp, first
from sage_seiberg.search.greedy import descend
from sage_seiberg.search.routes import reorient, straighten, underlying_graph
from sage_seiberg.search.trails import Trail, joined

DOWNHILL: Costs = (1.0, 10.0, 100.0, 0.0)
LOWEST_FIRST: Costs = (0.0, 0.0, 0.0, 1.0)
_UNTIDY = 2  # times the arrows
TIDINESS = Energy(power=0.5, meson=0.01, rank=0.3)


def nearly_as_tidy(theory: Theory, low: Theory) -> bool:
    """Return whether a quiver is nearly as tidy as a low dual, as that of a construction is."""
    return not (theory.large or low.large) and theory.arrows.sum() <= _UNTIDY * low.arrows.sum()


class Campaign:
    """The two sides of one search, with the low points that they have reached. A word found is the whole word."""

    def __init__(
        self, source: Theory, target: Theory, budget: Budget, labelled: int, stream: int = 0
    ) -> None:
        self.budget, self.labelled = budget, labelled
        self.roots, self.size, self.stream = (source, target), source.size, stream
        self.trails = [Trail(source, 0), Trail(target, 1)]  # the tidiest so far
        self.bottoms = list(self.trails)  # where steepest descent first stopped
        self._lows: tuple[dict[Hashable, dict[Hashable, Trail]], ...] = ({}, {})  # by graph, then by key

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self.budget.seed, self.stream])

    @property
    def moved(self) -> bool:
        return bool(self.trails[0].before or self.trails[1].before)

    @property
    def theories(self) -> list[Theory]:
        return [trail.theory for trail in self.trails]

    @property
    def large(self) -> bool:
        """Whether a side still needs big integers, which the compiled stages cannot take."""
        return self.trails[0].theory.large or self.trails[1].theory.large

    @property
    def reversible(self) -> bool:
        return self.roots[0].reversible and self.roots[1].reversible

    def began_tidy(self, side: int) -> bool:
        return nearly_as_tidy(self.roots[side], self.trails[side].theory)

    def forget(self) -> None:
        """Drop the low points that have been noted."""
        for lows in self._lows:
            lows.clear()

    def _join(self, bridge: Sequence[int]) -> End:
        return joined(self.trails[0], bridge, self.trails[1], self.labelled)

    def shrink(self, steps: int) -> End:
        """Lower the higher side, a move at a time, while big integers are needed. A shared stretch shows at once."""
        for _ in range(steps):
            ours, theirs = (theory.complexity for theory in self.theories)
            if not self.large or (ours == theirs and self._join([])):
                break
            side = int(theirs > ours)
            theory, word = descend(self.trails[side].theory, self.budget.portion(1), side == 1)
            if not word:
                break
            self.trails[side] = self.trails[side].then(word, theory)
        return self._join([])

    def fall(self, states: int | None = None) -> End:
        """Take both sides down to local minima."""
        for side, trail in enumerate(self.trails):
            theory, word = descend(trail.theory, self.budget.portion(states), side == 1)
            self.trails[side] = trail.then(word, theory)
        self.bottoms = list(self.trails)
        return self._join([])

    def best_first(self, costs: Costs, states: int | None, lazy: bool = True) -> End:
        store = Store(self.theories, self.labelled)
        if costs[3]:
            store.costs[:2] = [theory.complexity for theory in self.theories]
        end = grow_best_first(store, self.budget.portion(states), costs, lazy=lazy)
        if isinstance(end, Found):
            return self._join(end.word) if self.moved else end
        # A class that closes is the roots' class too, unless moves are one-way.
        return end if not self.moved or self.reversible else GaveUp()

    def settle(self, trail: Trail) -> End:
        """Note a low point, and the lower one that straightening its branches gives."""
        end = self._note(trail)
        straight = trail if end else trail.then(straighten(trail.theory, self.budget))
        return end if straight is trail else self._note(straight)

    def _note(self, trail: Trail) -> End:
        """Join a low point to one of the other side, if they differ only in the directions of arrows."""
        if trail.theory.large:
            return GaveUp()
        if TIDINESS.of(trail.theory) < TIDINESS.of(self.trails[trail.side].theory) - 1e-9:
            self.trails[trail.side] = trail
        graph, key = underlying_graph(trail.theory).key(), trail.theory.key(self.labelled)
        self._lows[trail.side].setdefault(graph, {}).setdefault(key, trail)
        alike = self._lows[1 - trail.side].get(graph, {})
        for other in [alike[key]] if key in alike else list(alike.values())[-2:]:
            ours, theirs = (other, trail) if trail.side else (trail, other)
            bridge = [] if key in alike else reorient(ours.theory, theirs.theory, self.rng)
            if bridge is not None and (end := joined(ours, bridge, theirs, self.labelled)):
                return end
        return GaveUp()

    def beam(self, score: Score, width: int, patience: int) -> End:
        """Run a beam from each side until its best score has stood for ``patience`` generations."""
        starts = list(self.trails)
        store = Store([trail.theory for trail in starts], self.labelled)
        fronts = [Front(store, side, score) for side in range(2)]
        if isinstance(end := grow_beam(fronts, width, self.budget.portion(), patience=patience), Found):
            return joined(starts[0], end.word, starts[1], self.labelled)
        return first(self.settle(starts[front.side].then(store.word(front.lowest))) for front in fronts)

    def anneal(self, recipe: int, steps: int) -> End:
        cooled = (trail.cooled(recipe, steps, self.budget, self.rng, self.labelled) for trail in self.trails)
        return first(map(self.settle, cooled))
