"""The goal of a given full subquiver. Its frozen nodes match frozen nodes, and its ranks count if it has any."""

import numpy as np

from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.core.theory import Theory, ranks_in
from sage_seiberg.search.budget import Budget


def contains(theory: Theory, pattern: Theory, budget: Budget) -> bool:
    """Place the pattern's nodes one at a time, each beside an earlier one."""
    a, wanted = (
        np.array(t.exchange) if theory.valued or pattern.valued else t.arrows for t in (theory, pattern)
    )
    order = [node for tree in spanning_trees(pattern.matrix) for node in tree]
    allowed = (pattern.weights[order, None] > 0) == (theory.weights > 0)
    if pattern.ranked:
        allowed &= ranks_in(pattern.matrix)[order, None] == ranks_in(theory.matrix)

    def place(allowed: np.ndarray) -> bool:
        if not len(allowed):
            return True
        node, *rest = order[len(order) - len(allowed) :]
        for image in np.flatnonzero(allowed[0]).tolist():
            fits = (
                allowed[1:]
                & (wanted[node, rest, None] == a[image])
                & (wanted[rest, node, None] == a[:, image])
            )
            fits[:, image] = False
            if not budget.late and fits.any(1).all() and place(fits):
                return True
        return False

    return place(allowed)
