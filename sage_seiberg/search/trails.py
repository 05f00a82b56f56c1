"""The way that one side of a search has come, and the joining of two such ways into a path."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.replay import replay
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.search.anneal import anneal
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.goals import End, Found, GaveUp
from sage_seiberg.search.shorten import shorten

# Each is an energy, with the temperatures at the start and at the end.
RECIPES = (
    (Energy(0.5, 0.0, 1.0), (0.7, 0.2)),
    (Energy(1.0, 0.03, 0.0), (1.2, 0.25)),
    (Energy(0.5, 0.01, 0.0), (1.0, 0.15)),
    (Energy(1.0, 0.0, 3.0), (2.0, 0.3)),
)
_LONGEST_ANNEAL = 1 << 23


class Trail(NamedTuple):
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
        self, recipe: int, steps: int, budget: Budget, rng: np.random.Generator, labelled: int
    ) -> Trail:
        """Go on by annealing, unless there are vector-like pairs."""
        if self.theory.paired:
            return self
        energy, temperatures = RECIPES[recipe % len(RECIPES)]
        word = anneal(
            self.theory, budget, self.side == 1, energy, temperatures, min(steps, _LONGEST_ANNEAL), rng
        )
        if self.theory.reversible and labelled != Labelled.ALL:
            word = np.array(shorten(self.theory, word, budget, labelled, effort=0), np.int16)
        return self.then(word)

    def moves(self) -> list[int]:
        parts, trail = [], self
        while trail.before:
            parts.append(np.asarray(trail.word).tolist())
            trail = trail.before
        return [k for part in reversed(parts) for k in part]


def joined(ours: Trail, bridge: Sequence[int], theirs: Trail, labelled: int) -> End:
    """Return the whole word, if ``bridge`` leads from the end of one trail to the end of the other."""
    try:
        node_at = np.argsort(replay(ours.theory, bridge, theirs.theory, labelled))
    except ValueError:
        return GaveUp()
    return Found([*ours.moves(), *bridge, *node_at[theirs.moves()[::-1]].tolist()])
