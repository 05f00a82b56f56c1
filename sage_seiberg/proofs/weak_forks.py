"""The tree lemma with weak inequalities, which closes searches that forks alone leave open."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from sage_seiberg.core.store import MOVE, Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.closure import enumerated_states, members
from sage_seiberg.proofs.dossier import Dossier, Pair
from sage_seiberg.proofs.effort import SLOWLY, Effort
from sage_seiberg.proofs.witness import fields, items, member, number
from sage_seiberg.search.budget import Budget

MOST_NODES = 8  # on more, hardly any quiver has all its weights above 1
STATES = 500


def are_weak_forks(a: np.ndarray, returns: np.ndarray) -> np.ndarray:
    """Return whether each quiver of a stack is a weak fork with the given point of return."""
    stack, size = np.arange(len(a)), a.shape[1]
    out, into = a[stack, returns][:, :, None], a[stack, :, returns][:, None, :]
    paths = (out > 0) & (into > 0)  # entry (j, i) is for i -> r -> j
    closed = ((a >= out) & (a >= into) | ~paths).all((1, 2))
    abundant = (a + a.swapaxes(1, 2) >= 2).sum((1, 2)) == size * (size - 1)
    # A tournament is acyclic exactly when its out-degrees are all different.
    degrees = (a > 0).sum(2) - (into[:, 0] > 0)
    degrees[stack, returns] = -1
    return paths.any((1, 2)) & closed & abundant & (np.sort(degrees) == np.arange(-1, size - 1)).all(1)


def are_weak_preforks(a: np.ndarray, returns: np.ndarray) -> np.ndarray:
    """Return the same for weak pre-forks, whose lemma is proved on four nodes only."""
    found = np.zeros(len(a), bool)
    for pair in combinations(range(4), 2) if a.shape[1] == 4 else ():
        (k, m), rest = pair, [node for node in range(4) if node not in pair]
        alike = ((a[:, k, rest] > 0) == (a[:, m, rest] > 0)).all(1)
        fits = np.flatnonzero(alike & (a[:, k, m] + a[:, m, k] <= 1) & (returns != k) & (returns != m))
        for node in pair:
            if len(fits):
                kept = np.array([*rest, node])
                fits = fits[
                    are_weak_forks(a[np.ix_(fits, kept, kept)], (returns[fits] == rest[1]).astype(int))
                ]
        found[fits] = True
    return found


def core(quiver: Theory, arrows: int, budget: Budget) -> Store | None:
    """Return states that include every acyclic member of the class, and each with at most ``arrows`` arrows.

    The search is breadth first, so each state is entered by the last move of a shortest word.
    """

    def wanted(store: Store, states: np.ndarray) -> np.ndarray:
        a, entered = store.exact_matrices(states), store.rows[states, MOVE]
        dead_end = are_weak_forks(a, entered) | are_weak_preforks(a, entered)
        return ~dead_end | (a.sum((1, 2)) <= arrows)

    return enumerated_states(quiver, budget, wanted)


def _core(dossier: Dossier, arrows: int) -> Store | None:
    if arrows and dossier.find(_core, 0) is None:
        return None
    return core(dossier.theory, arrows, dossier.budget.portion(STATES))


def witnesses(pair: Pair, effort: Effort) -> Iterator[Any]:
    lows = pair.plain(effort) or []
    for side, low in enumerate(lows):
        other = lows[1 - side].theory
        # A higher bound gives more states, so one search serves many targets.
        found = low.find(_core, 1 << other.complexity.bit_length()) if 2 < other.size <= MOST_NODES else None
        if found is not None and found.find(other) is None:
            yield {"words": [low.word for low in lows], "side": side, "states": 2 * STATES}


def check(pair: Pair, witness: Any) -> str | None:
    words, side, states = fields(witness, "words", "side", "states")
    ends = [
        member(quiver, word, pair.budget) for quiver, word in zip(pair.quivers, items(words, 2), strict=True)
    ]
    ours, theirs = ends[number(side, 2)], ends[1 - side]
    found = core(ours, theirs.complexity, pair.budget.portion(number(states, SLOWLY.states)))
    if found is None or found.find(theirs) is not None:
        return None
    return pair.bare(
        f"all of the class of the {('first', 'second')[side]} but {members(len(found))} lies behind weak forks, "
        "with more arrows than a member of the other's that is not among them"
    )
