"""Reddening and maximal green sequences of a theory's gauge nodes, or proofs that there are none."""

import math
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import combinations_with_replacement, count

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.products import square_product
from sage_seiberg.core.model import Model
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs import lattice
from sage_seiberg.proofs.criteria import GREEN, REDDENING
from sage_seiberg.proofs.invariants import signed
from sage_seiberg.proofs.obstructions import Obstruction, obstructions
from sage_seiberg.proofs.twist import Twist
from sage_seiberg.proofs.witness import Unfounded
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.maximal_green import green_round, shortened
from sage_seiberg.search.reddening import Reddening, checked, mutable_quiver, reddening, reddening_rounds
from sage_seiberg.search.shorten import cancel_repeats

_PATH_STATES = 600  # for each node, in the first search for a path to a product


def check_cluster_quiver(model: Model) -> None:
    """Refuse what the exchange matrix would hide: the answer for it alone would mislead about the conifold."""
    theory, gauge = model.theory, model.theory.gauge
    if gauge and (theory.permuted(gauge).paired or any(model.adjoints[node] for node in gauge)):
        raise ValueError(
            "this needs a quiver with no vector-like pairs or adjoints at its gauge nodes; "
            "to ask about the net arrows, make a quiver of the exchange matrix"
        )


def _lookalike_products(quiver: Theory) -> Iterator[Theory]:
    """Yield the square products of types D and E that share the quiver's size and cheapest invariants."""

    def looks(theory: Theory) -> Hashable:
        return lattice.arf_type(signed(theory)), lattice.modular_ranks(signed(theory))

    ranks = [rank for rank in range(4, quiver.size // 4 + 1) if quiver.size % rank == 0]
    kinds = [(letter, rank) for rank in ranks for letter in "DE" if letter == "D" or 6 <= rank <= 8]
    for first, second in combinations_with_replacement(kinds, 2):
        if first[1] * second[1] == quiver.size and not quiver.valued:
            product = square_product(Type(*first).quiver(), Type(*second).quiver())
            if looks(product) == looks(quiver):
                yield product


def _through_a_product(quiver: Theory, effort: int, budget: Budget) -> Reddening | None:
    """Those products do not peel, and once scrambled they do not sweep. But a path may lead back to one."""
    from sage_seiberg.methods.portfolio import Guided

    for product in _lookalike_products(quiver):
        path = Guided().search(quiver, product, budget.portion(_PATH_STATES * quiver.size << min(effort, 12)))
        if path is not None and (found := reddening(quiver.dualize(path), budget, rounds=1)):
            back = [found.permutation[k] for k in reversed(path)]
            return checked(quiver, cancel_repeats(path + found.word + back), budget)
    return None


def find_sequence(theory: Theory, budget: Budget, green: bool = False) -> Reddening | Obstruction | None:
    """Return a replayed sequence, in positions among the gauge nodes; a proof that there is none; or ``None``."""
    if not theory.has_gauge:
        return Reddening([], [])
    quiver, found = mutable_quiver(theory), None
    rounds, proofs = (
        reddening_rounds(quiver, budget),
        obstructions(quiver, GREEN if green else REDDENING, budget),
    )
    for effort in count():
        found = found or next(rounds, None)
        if found and not green:
            return shortened(quiver, found, budget)
        if green and (best := green_round(quiver, found, effort, budget)):
            return best
        # With a reddening sequence in hand, only the first and cheapest proof can still hold.
        if not (found and effort) and (proof := next(proofs, None)):
            return proof
        if effort > 1 and not found and (found := _through_a_product(quiver, effort, budget)):
            continue
        budget.charge(1)
        if budget.spent:
            break
    return None


def dt_order(theory: Theory, budget: Budget) -> float | None:
    """Return the order of the Donaldson-Thomas map, which may be infinity, or ``None`` if it is not found."""
    if not theory.has_gauge:
        return 1
    quiver, order = mutable_quiver(theory), 1
    for nodes in sorted(quiver.components(), key=len):
        part, own = quiver.permuted(nodes), None
        found = find_sequence(part, budget)
        if isinstance(found, Reddening):
            with suppress(Unfounded):
                own = Twist(part, *found, budget).whole_order()
        if own is None or own == math.inf:
            return own
        order = math.lcm(order, int(own))
    return order
