"""Least paths: a breadth-first search from both ends that rules out, or finds, anything shorter than a known word."""

from collections import Counter

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory, ranks_in
from sage_seiberg.search.ball import chunk_size, expand
from sage_seiberg.search.budget import Budget


def _within(store: Store, states: np.ndarray, goal: Theory, moves: int) -> np.ndarray:
    """Return those states that may be within ``moves`` of ``goal``. A move changes only one rank."""
    if not goal.ranked or moves >= goal.size:
        return states
    ranks = ranks_in(store.exact_matrices(states)).astype(object if store.large or goal.large else np.int64)
    shared = sum(np.minimum((ranks == rank).sum(1), times) for rank, times in Counter(goal.ranks).items())
    return states[goal.size - shared <= moves]


def least_word(
    source: Theory, target: Theory, known: list[int], budget: Budget, labelled: int
) -> list[int] | None:
    """Return a least word, given that ``known`` is one that works; or ``None`` if the budget runs out first."""
    store = Store((source, target), labelled)
    layers, depths = [np.array([0]), np.array([1])], [0, 0]
    while store.meeting is None and sum(depths) < len(known) - 1:
        # The inverse move cannot bring back a deleted vector-like pair, so then only the forward side is complete.
        side = 0 if source.paired else int(len(layers[1]) < len(layers[0]))
        first, done = len(store), 0
        while done < len(layers[side]) and store.meeting is None:
            if budget.spent:
                return None
            states = layers[side][done : done + min(chunk_size(store), 1 + budget.left // store.size)]
            done += len(states)
            states = _within(store, states, store.roots[1 - side], len(known) - 1 - depths[side])
            expand(store, states, budget, store.roots[side].reversible)
        if store.partial:
            return None
        layers[side] = np.arange(first, len(store))
        depths[side] += 1
    return known if store.meeting is None else store.joined_word()
