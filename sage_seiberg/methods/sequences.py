"""Reddening and maximal green sequences of a theory's gauge nodes, or proofs that there are none."""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import count

from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.criteria import GREEN, REDDENING
from sage_seiberg.proofs.obstructions import Obstruction, obstructions
from sage_seiberg.proofs.twist import Twist
from sage_seiberg.proofs.witness import Unfounded
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.maximal_green import green_round, shortened
from sage_seiberg.search.reddening import Reddening, mutable_quiver, reddening_rounds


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
