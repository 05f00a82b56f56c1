"""The beam loop: keep the few best children of each generation, and forget the rest."""

from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import End, Goal, found, seek, word_of

Score = Callable[[Store, np.ndarray, int], np.ndarray]


def _scores(store: Store, states: np.ndarray, side: int, score: Score, budget: Budget) -> np.ndarray:
    scores = np.full((len(states), store.size), np.inf)
    chunk = 1 + (1 << 21) // (store.size * (store.size + 64))
    for start in range(0, len(states), chunk):
        if budget.spent:
            break
        part = states[start : start + chunk]
        scores[start : start + chunk] = score(store, part, side)
        budget.charge(expanded=len(part))
    return scores


def next_generation(
    store: Store,
    states: np.ndarray,
    scores: np.ndarray,
    width: int,
    budget: Budget,
    fanout: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the ``width`` best new children of ``states``, and their scores.

    With ``fanout``, that many moves of every state are built, as in the paper. Without it, children are built in
    order of score until there are enough.
    """
    if fanout is not None:
        np.put_along_axis(scores, scores.argsort(axis=1, kind="stable")[:, fanout:], np.inf, axis=1)
    flat = scores.ravel()
    order = np.flatnonzero(flat < np.inf)
    if fanout is None and len(order) > 8 * width + 64:
        order = order[flat[order].argpartition(8 * width + 64)[: 8 * width + 64]]
    order = order[flat[order].argsort(kind="stable")]
    first, made = len(store), [np.empty(0, np.int64)]
    done = 0
    while (
        done < len(order) and (fanout or len(store) - first < width) and not (store.meeting or budget.spent)
    ):
        wanted = len(order) if fanout else width - (len(store) - first)
        part = order[done : done + min(wanted, budget.left, 1 + (1 << 24) // store.size**2)]
        before = store.distinct
        made.append(store.build(states[part // store.size], part % store.size, deadline=budget.deadline))
        budget.charge(store.distinct - before, nbytes=store.nbytes)
        done += len(part)
    children, first_seen = np.unique(np.concatenate(made), return_index=True)
    new = children >= first
    best = first_seen[new].argsort()[:width]
    return children[new][best], flat[order[first_seen[new][best]]]


class Front:
    """One side of a beam search. ``lowest`` is the state of the best score so far."""

    def __init__(self, store: Store, side: int, score: Score) -> None:
        self.store, self.side, self.score = store, side, score
        self.states, self.values = np.array([side]), np.zeros(1)
        self.lowest, self.record, self.stale = side, np.inf, 0

    def step(self, width: int, budget: Budget, fanout: int | None = None, cumulative: bool = False) -> None:
        scores = _scores(self.store, self.states, self.side, self.score, budget)
        if cumulative:
            scores += self.values[:, None]
        self.states, self.values = next_generation(self.store, self.states, scores, width, budget, fanout)
        self.stale += 1
        if len(self.states) and self.values[0] < self.record:
            self.lowest, self.record, self.stale = int(self.states[0]), self.values[0], 0


def grow_beam(
    fronts: list[Front],
    width: int,
    budget: Budget,
    goal: Goal | None = None,
    steps: int | None = None,
    patience: float = np.inf,
    fanout: int | None = None,
    cumulative: bool = False,
) -> End:
    """Step the fronts until a state meets ``goal``, or without one until the two sides of their store meet.

    A front stops after ``steps`` generations, or when its best score has stood for ``patience``.
    """
    store = fronts[0].store

    def generations() -> Iterator[None]:
        for _ in islice(count(), steps):
            moving = [front for front in fronts if len(front.states) and front.stale < patience]
            if budget.spent or not moving:
                return
            for front in moving:
                front.step(width, budget, fanout, cumulative)
                yield

    state = seek(store, generations(), goal)
    return found(store.word(state) if goal and state is not None else store.joined_word())


def beam(
    source: Theory,
    target: Theory,
    budget: Budget,
    score: Score,
    width: int,
    steps: int | None = None,
    fanout: int | None = None,
    cumulative: bool = False,
    two_sided: bool = True,
    labelled: int = False,
) -> list[int] | None:
    """Return a word from ``source`` to ``target``, or ``None`` after ``steps`` generations.

    ``score(store, states, side)`` gives a number for each move of each state: lower is better, and infinity
    forbids. If ``cumulative``, a child's score is added to its parent's.
    """
    store = Store((source, target), labelled)
    budget.charge(store.distinct if two_sided else 1)
    fronts = [Front(store, side, score) for side in range(1 + two_sided)]
    return word_of(grow_beam(fronts, int(width), budget, None, steps, np.inf, fanout, cumulative))
