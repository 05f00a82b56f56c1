"""A seed in which some nodes are anchors: cluster variables that the other side of the search holds too."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.theory import ForbiddenMove, Labelled, Theory, ranks_in
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.colours import mixed, refine
from sage_seiberg.search.gradings import gradings
from sage_seiberg.search.reddening import reddening
from sage_seiberg.search.tapes import Tape, TwistTape
from sage_seiberg.search.trails import Trail

_TRIES = 4  # failed searches for a twist on one way
_SMALLER = 0.8  # after those, the next waits until the free nodes have fallen to this share

# From the facts of some guesses, to the merit of each.
Verdicts = Callable[[np.ndarray, np.random.Generator], np.ndarray]


class Guess(NamedTuple):
    look: np.ndarray
    facts: np.ndarray


class Means(NamedTuple):
    """What a step may use. ``rounds`` is the effort of a search for a reddening sequence."""

    budget: Budget
    rng: np.random.Generator
    rounds: int
    judge: Verdicts | None = None

    def noise(self, scale: float) -> np.ndarray:
        return self.rng.random(509) * scale


class Side:
    """``free`` marks the nodes that may still move. ``points`` are rows that both sides know, in one order.

    ``word`` leads here from the side ``before``.
    """

    def __init__(
        self,
        trail: Trail,
        free: np.ndarray,
        colours: np.ndarray,
        points: np.ndarray,
        before: Side | None = None,
        word: list[int] | None = None,
    ) -> None:
        self.trail, self.free, self.colours, self.points = trail, free, colours, points
        self.before, self.word = before, word or []
        self.nodes = np.flatnonzero(free)
        self.guesses: list[Guess] = []  # that a judge has chosen here, in this dive
        self._twist: TwistTape | None = None
        self._rounds = 0  # that the search for a reddening sequence has had
        self.failures: list[int] = list(before.failures) if before else []  # the sizes at which it found none

    @classmethod
    def start(cls, trail: Trail, labelled: int) -> Side:
        """Return the side whose anchors are the frozen nodes."""
        theory = trail.theory
        free = theory.weights > 0
        kinds = theory.colours(labelled and Labelled.FROZEN) + theory.size
        colours = mixed(mixed(kinds) + mixed(ranks_in(theory.matrix) * ~free))
        return cls(trail, free, colours, np.empty((free.sum(), 0)))

    @cached_property
    def signed(self) -> np.ndarray:
        return self.trail.theory.matrix - self.trail.theory.matrix.T

    @cached_property
    def quiver(self) -> Theory:
        """The quiver on the free nodes, without ranks."""
        theory = self.trail.theory
        arrows = np.maximum(self.signed.take(self.nodes, 0).take(self.nodes, 1), 0)
        return Theory(arrows, theory.weights[self.nodes])

    @cached_property
    def anchors(self) -> np.ndarray:
        """The anchors that still have a free neighbour."""
        return np.flatnonzero(~self.free & self.signed[self.nodes].any(0))

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of each of ``anchors``, and then the ``points``, as columns."""
        scale = np.maximum(self.trail.theory.weights[self.anchors], 1)
        return np.hstack([self.signed[self.nodes][:, self.anchors] / -scale, self.points])

    @cached_property
    def row_colours(self) -> np.ndarray:
        numbers = np.arange(self.points.shape[1]) + (len(self.nodes) << 20)
        return np.concatenate([self.colours[self.anchors], mixed(numbers)])

    @cached_property
    def gradings(self) -> np.ndarray:
        """A hash of each free variable's degree, and last one of the equations between the anchors."""
        gauge = self.trail.theory.weights > 0
        return gradings(self.signed, gauge, self.nodes, self.anchors, self.colours[self.anchors])

    @cached_property
    def signature(self) -> tuple[bytes, int, int]:
        """A value that two sides share if their anchors are the same."""
        return np.sort(self.colours).tobytes(), self.points.shape[1], int(self.gradings[-1])

    def _inherited(self) -> TwistTape | None:
        """Return the twist that the latest earlier side with one gives."""
        side, word = self, list[int]()
        while side.before:
            side, word = side.before, side.word + word
            if side._twist:
                return side._twist_after(word, self.nodes)
        return None

    def _twist_after(self, word: list[int], nodes: np.ndarray) -> TwistTape | None:
        assert self._twist
        return self._twist.moved(self.nodes.searchsorted(word).tolist(), self.nodes.searchsorted(nodes))

    def _worth_a_search(self) -> bool:
        """A few anchors often give a quiver its first reddening sequence. After that it must be much smaller."""
        return (
            not self.before or len(self.failures) < _TRIES or len(self.nodes) < _SMALLER * self.failures[-1]
        )

    def twist(self, means: Means) -> TwistTape | None:
        """Return the Donaldson-Thomas map of the free nodes: from an earlier one, or else by a search."""
        if self._twist is None and self._rounds < means.rounds:
            self._rounds = means.rounds
            self._twist = self._inherited()
            if self._twist is None and self._worth_a_search():
                if found := reddening(self.quiver, means.budget, means.rounds):
                    self._twist = TwistTape.of(self.quiver, Tape(self.quiver, np.array(found.word)))
                self.failures += [len(self.nodes)] * (self._twist is None)
        return self._twist

    def inherit(self, other: Side, word: list[int]) -> None:
        """Take the twist of a side from which ``word`` leads here."""
        self._twist = other._twist_after(word, self.nodes)

    def after(self, word: np.ndarray) -> Side | None:
        """Return this side after a word on the free nodes, unless the rule forbids it."""
        if not len(word):
            return self
        points, moves = self.points.copy(), self.nodes[word].tolist()
        if points.size:
            Tape(self.quiver, word).carry(points)
        try:
            trail = self.trail.then(moves)
        except ForbiddenMove:
            return None
        return None if trail.theory.large else Side(trail, self.free, self.colours, points, self, moves)

    def fixing(
        self, row: np.ndarray, colour: np.ndarray, anchor: int | None = None, points: np.ndarray | None = None
    ) -> Side:
        """Return this side with the nodes of an open row, perhaps that of an ``anchor``, as new anchors."""
        new, free, colours = self.nodes[row != 0], self.free.copy(), self.colours.copy()
        free[new] = False
        colours[new] += mixed(colour + mixed(row[row != 0])) + mixed(ranks_in(self.trail.theory.matrix)[new])
        if anchor is not None:
            colours[anchor : anchor + 1] += np.uint64(1)
        points = (self.points if points is None else np.hstack([self.points, points]))[row == 0]
        refine(self.signed, free, colours)
        return Side(self.trail, free, colours, points[:, points.any(0)], self)
