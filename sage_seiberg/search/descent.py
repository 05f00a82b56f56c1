"""The strongest search that needs no network: bring both quivers down to tidy ones, and join those."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import ForbiddenMove, Theory
from sage_seiberg.search.anneal import anneal
from sage_seiberg.search.beam import Front, Score
from sage_seiberg.search.best_first import Costs, grow_best_first
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.greedy import descend
from sage_seiberg.search.routes import reorient, straighten, underlying_graph
from sage_seiberg.search.shorten import shorten

DOWNHILL: Costs = (1.0, 10.0, 100.0, 0.0)
LOWEST_FIRST: Costs = (0.0, 0.0, 0.0, 1.0)
TIDINESS = Energy(power=0.5, meson=0.01, rank=0.3)
BEAM_ENERGIES = (Energy(0.5, 0.01, 1.0), Energy(1.0, 0.1, 0.0))
# Each is an energy, with the temperatures at the start and at the end.
RECIPES = (
    (Energy(0.5, 0.0, 1.0), (0.7, 0.2)),
    (Energy(1.0, 0.03, 0.0), (1.2, 0.25)),
    (Energy(0.5, 0.01, 0.0), (1.0, 0.15)),
    (Energy(1.0, 0.0, 3.0), (2.0, 0.3)),
)
_LONGEST_ANNEAL = 1 << 23


@dataclass(frozen=True)
class Trail:
    """A theory, and the last stretch of the way to it from the source (side 0) or, backwards, from the target."""

    theory: Theory
    side: int
    word: Sequence[int] | np.ndarray = ()
    before: Trail | None = None

    def then(self, word: Sequence[int] | np.ndarray, theory: Theory | None = None) -> Trail:
        if not len(word):
            return self
        return Trail(theory or self.theory.dualize(word, self.side == 1), self.side, word, self)

    def cooled(
        self, recipe: int, steps: int, budget: Budget, rng: np.random.Generator, labelled: bool
    ) -> Trail:
        """Go on by annealing, unless there are vector-like pairs."""
        if self.theory.paired:
            return self
        energy, temperatures = RECIPES[recipe % len(RECIPES)]
        word = anneal(self.theory, budget, self.side == 1, energy, temperatures, steps, rng)
        if self.theory.reversible and not labelled:
            word = np.array(shorten(self.theory, word, budget, effort=0), np.int16)
        return self.then(word)

    def moves(self) -> list[int]:
        parts, trail = [], self
        while trail.before:
            parts.append(np.asarray(trail.word).tolist())
            trail = trail.before
        return [k for part in reversed(parts) for k in part]


def joined(ours: Trail, bridge: Sequence[int], theirs: Trail, labelled: bool) -> list[int] | None:
    """Return the whole word, if ``bridge`` leads from the end of one trail to the end of the other."""
    try:
        end = ours.theory.dualize(bridge)
    except ForbiddenMove:
        return None
    image = None if labelled and end != theirs.theory else theirs.theory.isomorphism(end)
    if image is None:
        return None
    return [*ours.moves(), *bridge, *(image[k] for k in reversed(theirs.moves()))]


def ever_simpler(theory: Theory, budget: Budget, levels: int = 6) -> Iterator[Trail]:
    """Yield duals of ever lower complexity, found by straightening and annealing."""
    best, rng = Trail(theory, 0), np.random.default_rng(budget.seed)
    for level in range(levels if theory.size > 5 else 0):
        if best.theory.large or budget.spent:
            return
        trail = best.cooled(level, 200 * theory.size << level, budget, rng, False) if level else best
        trail = trail.then(straighten(trail.theory, budget))
        trail = trail.then(descend(trail.theory, budget)[1])
        if trail.theory.complexity < best.theory.complexity:
            best = trail
            yield best


class Campaign:
    """The two sides of one search. Each method is a stage, which returns the whole word if it finds one."""

    def __init__(
        self, source: Theory, target: Theory, budget: Budget, labelled: bool, stream: int = 0
    ) -> None:
        self.budget, self.labelled = budget, labelled
        self.roots, self.size, self.stream = (source, target), source.size, stream
        self.trails = [Trail(source, 0), Trail(target, 1)]  # the tidiest so far
        self.bottoms = list(self.trails)  # where steepest descent first stopped
        self._valleys: tuple[dict[Hashable, dict[Hashable, Trail]], ...] = ({}, {})

    def copy(self, stream: int) -> Campaign:
        """Return a campaign that goes on from here with other random numbers."""
        other = Campaign(*self.roots, self.budget, self.labelled, stream)
        other.trails, other.bottoms = list(self.trails), self.bottoms
        return other

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self.budget.seed, self.stream])

    @property
    def moved(self) -> bool:
        return any(trail.before for trail in self.trails)

    @property
    def theories(self) -> list[Theory]:
        return [trail.theory for trail in self.trails]

    @property
    def small(self) -> bool:
        """Whether the compiled heuristics apply."""
        return not any(theory.large for theory in self.theories)

    def forget(self) -> None:
        """Drop the low points that have been noted."""
        for valleys in self._valleys:
            valleys.clear()

    def _join(self, bridge: Sequence[int] | None) -> list[int] | None:
        return None if bridge is None else joined(self.trails[0], bridge, self.trails[1], self.labelled)

    def shrink(self, steps: int) -> list[int] | None:
        """Lower the higher side, a move at a time, while big integers are needed. A shared stretch shows at once."""
        for _ in range(steps):
            ours, theirs = (theory.complexity for theory in self.theories)
            if self.small or (ours == theirs and self._join([]) is not None):
                break
            side = int(theirs > ours)
            theory, word = descend(self.trails[side].theory, self.budget.portion(1), side == 1)
            if not word:
                break
            self.trails[side] = self.trails[side].then(word, theory)
        return self._join([])

    def fall(self, states: int | None = None) -> list[int] | None:
        """Take both sides down to local minima."""
        for side, trail in enumerate(self.trails):
            theory, word = descend(trail.theory, self.budget.portion(states), side == 1)
            self.trails[side] = trail.then(word, theory)
        self.bottoms = list(self.trails)
        return self._join([])

    def best_first(self, costs: Costs, states: int | None, lazy: bool = True) -> list[int] | None:
        store = Store(self.theories, self.labelled)
        if costs[3]:
            store.costs[:2] = [theory.complexity for theory in self.theories]
        part = self.budget.portion(states)
        grow_best_first(store, part, costs, lazy=lazy)
        # A class that closes is the roots' class too, unless moves are one-way.
        if part.closed and (not self.moved or all(root.reversible for root in self.roots)):
            self.budget.closed = part.closed
        return self._join(store.joined_word())

    def settle(self, trail: Trail) -> list[int] | None:
        """Note a low point, and the lower one that straightening its branches gives."""
        word = self._note(trail)
        straight = trail.then(straighten(trail.theory, self.budget)) if word is None else trail
        return word if straight is trail else self._note(straight)

    def _note(self, trail: Trail) -> list[int] | None:
        """Join a low point to one of the other side, if they differ only in the directions of arrows."""
        if trail.theory.large:
            return None
        if TIDINESS.of(trail.theory) < TIDINESS.of(self.trails[trail.side].theory) - 1e-9:
            self.trails[trail.side] = trail
        graph, key = underlying_graph(trail.theory).key(), trail.theory.key(self.labelled)
        self._valleys[trail.side].setdefault(graph, {}).setdefault(key, trail)
        alike = self._valleys[1 - trail.side].get(graph, {})
        for other in [alike[key]] if key in alike else list(alike.values())[-2:]:
            ours, theirs = (other, trail) if trail.side else (trail, other)
            bridge = [] if key in alike else reorient(ours.theory, theirs.theory, self.rng)
            word = None if bridge is None else joined(ours, bridge, theirs, self.labelled)
            if word is not None:
                return word
        return None

    def beam(self, score: Score, width: int, patience: int) -> list[int] | None:
        """Run a beam from each side until its best score has stood for ``patience`` generations."""
        starts, part = list(self.trails), self.budget.portion()
        store = Store([trail.theory for trail in starts], self.labelled)
        fronts = [Front(store, side, score) for side in range(2)]
        while not (store.meeting or part.spent):
            moving = [front for front in fronts if len(front.states) and front.stale < patience]
            if not moving:
                break
            for front in moving:
                front.step(width, part)
        bridge = store.joined_word()
        if bridge is not None:
            return joined(starts[0], bridge, starts[1], self.labelled)
        return first(self.settle(starts[front.side].then(store.word(front.lowest))) for front in fronts)

    def anneal(self, recipe: int, steps: int) -> list[int] | None:
        cooled = (trail.cooled(recipe, steps, self.budget, self.rng, self.labelled) for trail in self.trails)
        return first(map(self.settle, cooled))

    def round(self, level: int) -> Iterator[list[int] | None]:
        """Yield the results of a set of stages, which cost about twice what those of the level before did."""
        size, effort = self.size, 2 ** min(level, 20)
        if not self.small:
            yield self.best_first(DOWNHILL, 200 * effort, lazy=False)
            yield self.fall(2000 * effort)
            return
        if size > 5:
            yield self.beam(BEAM_ENERGIES[level % 2], 8 * effort, size // 3 + 4)
            for repeat in range(1 + level // 2):
                steps = min(_LONGEST_ANNEAL, 300 * size * effort // (1 + level // 2))
                yield self.anneal(level + repeat, steps)
        states = (100_000 // size**2 + 100) * effort
        yield self.best_first(LOWEST_FIRST, states)
        # The stages above may miss a way; from the roots, this one would in the end find any.
        whole = Campaign(*self.roots, self.budget, self.labelled)
        yield whole.best_first(DOWNHILL, states // (8 if self.roots[0].reversible else 2), lazy=False)

    def run(self, stages: Iterator[list[int] | None]) -> list[int] | None:
        """Run ``stages`` until one finds a word, or there is no use in going on."""
        for word in stages:
            if word is not None or self.budget.spent or self.budget.closed:
                return word
        return None


def first(words: Iterable[list[int] | None]) -> list[int] | None:
    return next((word for word in words if word is not None), None)
