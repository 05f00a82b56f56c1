"""The goal of two gauge nodes with -b_ij b_ji at least 4, which shows that there are infinitely many clusters."""

import numpy as np

from sage_seiberg.core.store import Store


def goal(store: Store, states: np.ndarray) -> np.ndarray:
    a, weights = store.exact_matrices(states), store.weights[0].astype(float)
    products = weights * weights[:, None]
    return ((a - a.swapaxes(1, 2) >= 2 * np.sqrt(products)) & (products > 0)).any((1, 2))
