"""The goal of a quiver with no oriented cycle among its gauge nodes."""

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.proofs.acyclic import are_acyclic


def goal(store: Store, states: np.ndarray) -> np.ndarray:
    gauge = store.weights[0] > 0
    counted = gauge & gauge[:, None] & ~np.identity(store.size, bool)
    return are_acyclic((store.exact_matrices(states) > 0) & counted)
