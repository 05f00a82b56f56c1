"""Finite sets that hold all that matters of a class: the whole class, or its part outside the forks."""

from collections.abc import Callable, Hashable
from contextlib import suppress

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import ForbiddenMove, Theory
from sage_seiberg.proofs.dossier import Dossier, Pair
from sage_seiberg.proofs.effort import EFFORTS, Effort
from sage_seiberg.proofs.witness import choice, items, number
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import Goal

_MAX_LARGE = 300  # states beyond int64 before an enumeration gives up, since each is slow
_MAX_DESCENT = 200


def points_of_return(matrices: np.ndarray) -> np.ndarray:
    """Return the point of return of each quiver in a stack that is a fork, and -1 for the others."""
    size = matrices.shape[1]
    off_diagonal = ~np.identity(size, bool)
    found = np.full(len(matrices), -1)
    abundant = np.flatnonzero((matrices + matrices.swapaxes(1, 2) >= 2)[:, off_diagonal].all(1))
    a = matrices[abundant] * off_diagonal
    arrow = a > 0
    for r in range(size if len(a) else 0):
        paths = arrow[:, r, :, None] & arrow[:, None, :, r]  # entry (j, i) is for i -> r -> j
        closed = a > np.maximum(a[:, r, :, None], a[:, None, :, r])
        # A tournament is acyclic exactly when its out-degrees are all different.
        degrees = np.delete(arrow.sum(2) - arrow[:, :, r], r, axis=1)
        acyclic = (np.sort(degrees) == np.arange(size - 1)).all(1)
        found[abundant[paths.any((1, 2)) & (closed | ~paths).all((1, 2)) & acyclic]] = r
    return found


def has_tree_lemma(theory: Theory) -> bool:
    """Return whether the forks of this class hang off it as trees."""
    return theory.reversible and theory.uniform


def below_forks(theory: Theory) -> Theory | None:
    """Mutate at points of return until the tree of forks ends. Return ``None`` if that takes too long."""
    node = points_of_return(theory.matrix[None])[0]
    for _ in range(_MAX_DESCENT):
        if node < 0:
            return theory
        try:
            lower = theory.dualize([node])
        except ForbiddenMove:
            return theory
        before, node = node, points_of_return(lower.matrix[None])[0]
        if node == before:
            return theory
        theory = lower
    return None


def enumerated(root: Theory, budget: Budget, wanted: Callable[[np.ndarray], np.ndarray]) -> Store | None:
    """Expand ``root``, and every state whose matrix is ``wanted``. Return the states only if that ends."""
    return enumerated_states(root, budget, lambda store, states: wanted(store.exact_matrices(states)))


def enumerated_states(root: Theory, budget: Budget, wanted: Goal) -> Store | None:
    """Do the same, breadth first, for a test of the states."""
    ball = Ball(root)
    store = ball.store
    max_large = min(_MAX_LARGE, 1 + budget.left // 64)
    while not ball.complete and not budget.spent and len(store.large) < max_large:
        ball.grow(
            budget=budget.portion(32 + len(store) // 4),
            keep=lambda states: wanted(store, states) | (states == 0),
        )
        budget.charge(nbytes=store.nbytes)
    return store if ball.complete else None


def core(root: Theory, budget: Budget) -> Store | None:
    """Return the non-forks of a class with their neighbours, if few. ``root`` is from ``below_forks``."""
    return enumerated(root, budget, lambda matrices: points_of_return(matrices) < 0)


def two_way_class(theory: Theory, budget: Budget) -> set[Hashable] | None:
    """Return the keys of the closure under each move and its inverse, if few. There must be no pairs."""
    keys, pending = {theory.key()}, [theory]
    for state in pending:
        for node in theory.gauge:
            if budget.spent or state.large:
                return None
            for backward in (False, True):
                with suppress(ForbiddenMove):
                    child = state.dualize([node], backward)
                    if (key := child.key()) not in keys:
                        keys.add(key)
                        pending.append(child)
                        budget.charge(1)
        budget.charge(0, 1)
    return keys


def _root(dossier: Dossier) -> Theory | None:
    return below_forks(dossier.theory)


def _closure(dossier: Dossier, effort: Effort) -> Store | set[Hashable] | None:
    theory = dossier.theory
    budget = effort.portion(dossier.budget, theory.size, share=1 if theory.reversible else 4)
    if budget.spent:
        return None
    if not theory.reversible:
        return two_way_class(theory, budget)
    if not has_tree_lemma(theory):
        return enumerated_states(theory, budget, lambda store, states: states >= 0)
    return None if dossier.find(_root) is None else core(dossier.find(_root), budget)


def _outside(dossier: Dossier, other: Dossier, effort: Effort) -> str | None:
    """Describe the finite part of a class that the other theory would be in, but is not."""
    found = dossier.find(_closure, effort)
    if found is None:
        return None
    if isinstance(found, set):
        inside = other.theory.key() in found
        return None if inside else f"is exhausted by moves and their inverses at {members(len(found))}"
    forks = dossier.find(_forks, effort)
    theory = other.find(_root) if forks else other.theory
    if theory is None or found.find(theory) is not None:
        return None
    if forks:
        return f"has only {members(len(found) - forks)} outside its trees of forks (Warkentin)"
    return f"is exhausted at {members(len(found))}"


def _forks(dossier: Dossier, effort: Effort) -> int:
    """Count the forks that the enumeration did not expand."""
    store = dossier.find(_closure, effort)
    if len(store) == 1 or not has_tree_lemma(dossier.theory):
        return 0
    return int((points_of_return(store.exact_matrices(np.arange(1, len(store)))) >= 0).sum())


def members(count: int) -> str:
    return "1 member" if count == 1 else f"{count} members"


def _by_closure(first: Dossier, second: Dossier, effort: Effort) -> str | None:
    for dossier, other, name in ((first, second, "first"), (second, first, "second")):
        if found := _outside(dossier, other, effort):
            return f"the class of the {name} {found}, and the other is not in it"
    return None


def on_bare_quivers(
    pair: Pair, effort: Effort, compare: Callable[[Dossier, Dossier, Effort], str | None]
) -> str | None:
    """Compare the quivers on the gauge nodes, if both are plain: they mutate on their own."""
    first, second = pair.dossiers(effort)
    if pair.paired or first.plain is None or second.plain is None:
        return None
    reason = compare(first.plain, second.plain, effort)
    return reason if first.plain is first else reason and f"as bare quivers on the gauge nodes, {reason}"


def by_closure(pair: Pair, witness: str) -> str | None:
    effort = choice(witness, EFFORTS)
    first, second = pair.dossiers(effort)
    return on_bare_quivers(pair, effort, _by_closure) or (
        None if pair.paired else _by_closure(first, second, effort)
    )


def by_exhaustion(pair: Pair, witness: list[int]) -> str | None:
    """Enumerate the class of one side, which is said to have so many members."""
    side, size = map(number, items(witness, 2), (2, 1 << 40), strict=True)
    (name, theory), (other_name, other) = (("source", pair.source), ("target", pair.target))[
        :: -1 if side else 1
    ]
    if pair.paired or not theory.reversible:
        return None
    ball, budget = Ball(theory, pair.labelled), Budget(size + theory.size, pair.budget.seconds_left + 1)
    # Entries that outgrow int64 betray a false claim long before the budget does.
    while not (ball.complete or budget.spent or (len(ball.store.large) > _MAX_LARGE and not theory.large)):
        ball.grow(budget=budget.portion(32 + len(ball.store) // 4))
        budget.charge(nbytes=ball.store.nbytes)
    if not ball.complete or ball.store.find(other) is not None:
        return None
    count = members(len(ball.store)).replace(" ", " labelled " if pair.labelled else " ")
    return f"the {name}'s class was exhausted: it has {count}, and the {other_name} is not one"
