"""The simplest members of a duality class."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs import closure, small
from sage_seiberg.proofs.invariants import signed
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.greedy import descend
from sage_seiberg.search.routes import straighten
from sage_seiberg.search.shorten import shorten
from sage_seiberg.search.trails import Trail

DEFAULT_STATES = 20_000


class Phases(NamedTuple):
    """The words to the simplest theories found, one for each up to isomorphism.

    ``proof`` says why no dual is simpler, if that is proved; ``complete``, that no other is as simple.
    """

    words: list[list[int]]
    proof: str | None
    complete: bool


def _floor(theory: Theory, paired: bool) -> str | None:
    """Return why no dual of this local minimum is simpler, if an invariant says so."""
    components = theory.components()
    if theory.ranks is None:
        if paired or not theory.uniform:
            return None
        b, least = signed(theory), 0
        for nodes in components:
            least += (len(nodes) - 1) * math.gcd(*b[np.ix_(nodes, nodes)].ravel().tolist())
        if theory.complexity == least:
            return "each component is a tree, with the gcd of its entries on every edge"
        if theory.size == 3:
            _, *weights = small.triangle_form(*(int(b[i - 1, i]) for i in range(3)))
            return "three nodes have a normal form" if theory.complexity == sum(weights) else None
        return None
    ranks, weights = theory.ranks, theory.weights.tolist()
    factors = {node: math.gcd(*(ranks[i] for i in nodes)) for nodes in components for node in nodes}
    if all(rank == factors[node] or not weights[node] for node, rank in enumerate(ranks)):
        return "every gauge rank is the gcd of the ranks, which no duality changes"
    if theory.size == 2 and all(weights) and (arrows := int(theory.matrix[0, 1])) == theory.matrix[1, 0]:
        return "two nodes have a normal form" if sum(small.least_pair(arrows, ranks)) == sum(ranks) else None
    return None


def _ever_simpler(theory: Theory, budget: Budget, levels: int = 6) -> Iterator[Trail]:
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


def _lowered(theory: Theory, budget: Budget) -> tuple[Theory, list[int]]:
    """Descend, and then anneal until the result is proved least."""
    low, word = descend(theory, budget)
    best, trails = Trail(low, 0), _ever_simpler(low, budget)
    while not _floor(best.theory, theory.paired) and (trail := next(trails, None)):
        best = trail
    word += shorten(low, best.moves(), budget)
    # A shortened word ends at a relabelled copy of the quiver that the long one reached.
    return theory.dualize(word) if best.before else low, word


def simplest(theory: Theory, max_states: int | None, timeout: float | None, every: bool) -> Phases:
    """Search for the duals of least complexity. Unless ``every``, stop at the first that is proved least.

    ``max_states`` is for the search that follows the descent.
    """
    budget = Budget(max_states, timeout)
    low, word = _lowered(theory, Budget(timeout=timeout))
    if not every and (proof := _floor(low, theory.paired)):
        return Phases([word], proof, False)
    # Where a move cannot be undone, the descent may have passed by the way to a simpler dual.
    starts = [word] if theory.reversible or not word else [word, []]
    flood = Flood([low, theory][: len(starts)])
    store = flood.store
    if not theory.ranked and closure.has_tree_lemma(theory) and closure.below_forks(low) == low:
        # A fork has more arrows than the quiver below it, so the least are among the finitely many others.
        core = closure.core(low, budget.portion(min(budget.left // 4, DEFAULT_STATES)))
        if core is not None:
            states = _least(np.arange(len(core)), core.theory)
            proof = "the class is exhausted, leaving out any forks, which have more arrows"
            return Phases([word + core.word(state) for state in states], proof, True)

    def proved_least(store: Store, states: np.ndarray) -> np.ndarray:
        lowest = flood.levels.argmin()
        return (states == lowest) & bool(
            not every and lowest >= states[0] and _floor(store.theory(int(lowest)), theory.paired)
        )

    flood.seek(proved_least, budget)
    # The levels are floats, so they only shortlist.
    states = _least(np.flatnonzero(flood.levels <= flood.levels.min() * (1 + 1e-9)), store.theory)
    exhausted = flood.complete and theory.reversible
    proof = "the class is exhausted" if exhausted else _floor(store.theory(states[0]), theory.paired)
    return Phases([starts[flood.owners[state]] + flood.word(state) for state in states], proof, exhausted)


def _least(states: np.ndarray, theory_of: Callable[[int], Theory]) -> list[int]:
    complexities = {state: theory_of(state).complexity for state in states.tolist()}
    least = min(complexities.values())
    return [state for state, complexity in complexities.items() if complexity == least]
