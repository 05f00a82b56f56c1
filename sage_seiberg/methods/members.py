"""Searching a duality class for a member with some property."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, ClassVar

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.methods.answers import Outcome, unknown
from sage_seiberg.methods.goals import Aim, Wish, aim_of
from sage_seiberg.proofs.dossier import lowered
from sage_seiberg.proofs.obstructions import obstructions
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.goals import End, Exhausted, Found, GaveUp, Goal, seek
from sage_seiberg.search.reddening import tidied
from sage_seiberg.search.shorten import shorten

_FIRST_STATES = 200  # of each search in the first round, on ten nodes; later rounds double it
_LAST_DOUBLING = 20
_WALKERS, _RELABELLINGS = 4, 2000
_PLATEAUS = 6  # nodes, from which commuting moves make annealing worth while


@dataclass(frozen=True)
class Exhaustion(Stored):
    """The claim that the moves lead to only ``size`` theories, and that none of them meets ``wish``."""

    wish: Wish
    size: int
    labelled: int
    reason: str
    theorem: ClassVar[str] = "exhausted"
    _home = __name__

    def verify(self, quiver: Any, timeout: float | None = DEFAULT_TIMEOUT) -> bool:
        theory = quiver if isinstance(quiver, Theory) else quiver.theory
        budget = Budget(self.size + theory.size, timeout)
        end = Ball(theory, self.labelled).seek(aim_of(self.wish, budget).goal, budget)
        return isinstance(end, Exhausted) and not budget.late


def _once(goal: Goal) -> Goal:
    """Return the goal for one store, which is searched again and again until a state meets it."""
    tested = 0

    def fresh(store: Store, states: np.ndarray) -> np.ndarray:
        nonlocal tested
        met, new = np.zeros(len(states), bool), np.flatnonzero(states >= tested)
        if len(new):
            met[new], tested = goal(store, states[new]), int(states[-1]) + 1
        return met

    return fresh


def _wander(theory: Theory, goal: Goal, budget: Budget, rng: np.random.Generator) -> End:
    """Take random walks, each of which starts afresh when its entries outgrow int64."""
    store, gauge = Store([theory], Labelled.ALL), np.array(theory.gauge)

    def steps() -> Iterator[None]:
        states = np.zeros(_WALKERS, np.int64)
        while not budget.spent:
            states = np.maximum(store.build(states, rng.choice(gauge, _WALKERS), large=False), 0)
            budget.charge(_WALKERS, _WALKERS, store.nbytes)
            yield

    state = seek(store, steps(), goal)
    return GaveUp() if state is None else Found(store.word(state))


def _after(word: list[int], end: End) -> End:
    return Found(word + end.word) if isinstance(end, Found) else end


def _searches(theory: Theory, wish: Wish, budget: Budget, nearest: bool, labelled: int) -> Iterator[End]:
    """Yield how each round ends."""
    # A flood sorts the nodes by their weights, and a function must get them back in their places.
    aim, places = aim_of(wish, budget), theory.weights.argsort(kind="stable").argsort()
    sorted_goal = (
        aim_of(lambda dual: wish(dual.permuted(places)), budget).goal if callable(wish) else aim.goal
    )
    rng, ball, near_goal = np.random.default_rng(budget.seed), Ball(theory, labelled), _once(aim.goal)
    # Only where moves can be undone does a lower theory lead to all that this one leads to.
    low, descent = (
        lowered(theory, budget) if theory.reversible and not (nearest or labelled) else (theory, [])
    )
    flood, low_goal, cool, cooling = Flood([low]), _once(sorted_goal), low, descent
    for effort in count():
        states = (_FIRST_STATES * 10 // max(10, theory.size) + theory.size) << min(effort, _LAST_DOUBLING)
        parts = [budget.portion(states if nearest or labelled else states // 4)]
        end = ball.seek(near_goal, parts[0])
        if not (end or nearest or labelled):
            parts.append(budget.portion(states))
            end = _after(descent, flood.seek(low_goal, parts[1]))
            if not (end or aim.tidy):
                end = _after(descent, _wander(low, aim.goal, budget.portion(states), rng))
            if not (end or theory.paired) and effort and theory.size >= _PLATEAUS:
                moves = tidied(cool, effort, budget, rng)
                cool, cooling = cool.dualize(moves), cooling + moves
                near = Flood([cool]).seek(sorted_goal, budget.portion(states // 4))
                end = _after(cooling, near) if isinstance(near, Found) else end
        budget.full = budget.full or any(part.full for part in parts)
        yield end


def _replayed(theory: Theory, word: list[int], aim: Aim, budget: Budget, shortest: bool) -> Outcome:
    end = Store([theory.dualize(word)])
    if not aim.goal(end, np.arange(1))[0]:
        return unknown("the test passed in the search but not at the end of the replayed path", budget)
    reason = f"a path of {len(word)} move{'s' * (len(word) != 1)} was replayed to a dual that {aim.phrase}"
    reason += ", and none is shorter" * shortest
    return Outcome("dual", word, list(range(theory.size)), reason, budget.explored, budget.expanded, "goal")


def find_member(
    theory: Theory, wish: Wish, budget: Budget, shortest: bool = False, labelled: int = False
) -> Outcome:
    """Look for a forward path to a theory that meets ``wish``, or for a proof that there is none."""
    aim = aim_of(wish, budget)
    proofs: Iterator[Any] = (
        obstructions(theory, aim.lacks, budget) if aim.lacks and not theory.paired else iter(())
    )
    for end in _searches(theory, wish, budget, shortest, labelled):
        proof: Any = None
        if isinstance(end, Exhausted) and callable(wish) and not labelled:
            # The function may read the labels after all.
            again = Ball(theory, Labelled.ALL).seek(aim.goal, budget.portion(_RELABELLINGS + 10 * end.size))
            end = again if isinstance(again, Found) else end
        if isinstance(end, Found):
            word = end.word
            if theory.reversible and not (shortest or labelled or theory.large or callable(wish)):
                word = list(shorten(theory, word, budget, Labelled.NONE))
            # A test that the clock cut short may have hidden a nearer dual.
            if not (shortest and budget.late):
                return _replayed(theory, word, aim_of(wish, Budget(timeout=None)), budget, shortest)
        elif isinstance(end, Exhausted) and not budget.late:
            quivers = f"{end.size} quiver{'s' * (end.size > 1)}{' up to relabelling' * (not labelled)}"
            reason = f"the moves lead to {quivers}, and none {aim.phrase}"
            proof = Exhaustion(wish, end.size, int(labelled), reason)
        proof = proof or next(proofs, None)
        if proof is not None:
            return Outcome(
                "not_dual", None, None, proof.reason, budget.explored, budget.expanded, "goal", proof
            )
        if budget.spent:
            break
    return unknown(budget.shortfall(), budget)
