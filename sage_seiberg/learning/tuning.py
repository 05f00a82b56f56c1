r"""
Refitting a pathfinder's weights and costs.

EXAMPLES::

    sage: from sage_seiberg.learning import make_dataset, tune
    sage: tune("dgnn", make_dataset("dP2", pairs=2, depth=2), trials=1)
    DGNN(lambda_dgnn=1.0, dgnn=None)
"""

from dataclasses import is_dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize

from sage_seiberg.core.integers import integer
from sage_seiberg.learning.metrics import compare, pathfinder, summarize
from sage_seiberg.networks.paper.datasets import PairSet


def tune(
    method: Any, pairs: PairSet, trials: int = 60, relabelled: bool = False, max_states: int = 10_000
) -> Any:
    r"""
    Return ``method`` with the weights and costs that did best: by success rate first, and then EER over LCA.

    The search is Nelder and Mead's, from the method's own settings, so the result is no worse on these pairs.

    INPUT:

    - ``method`` -- a pathfinder of Table 1 that has weights or costs, or its name
    - ``pairs`` -- a :class:`PairSet`; those of its test split are left out
    - ``trials`` -- how many settings to try, each on all the pairs
    - ``relabelled`` -- whether to shuffle each target's nodes
    - ``max_states`` -- where a search gives up

    EXAMPLES::

        sage: from sage_seiberg.learning import HybridLCA, make_dataset, tune
        sage: tuned = tune(HybridLCA(top_k=4), make_dataset("dP2", pairs=3, depth=3), trials=10)
        sage: tuned.top_k
        4
    """
    start, trials = pathfinder(method), integer(trials, "trials")
    settings = vars(start) if is_dataclass(start) else {}
    free = {name: value for name, value in settings.items() if isinstance(value, float | tuple)}
    if not free:
        raise ValueError(f"{start} has no weights or costs to tune")
    if trials < 1:
        raise ValueError(f"trials must be positive, got {trials}")
    pairs = pairs[pairs.frame().split != "test"]
    tried = {}

    def loss(point: np.ndarray) -> float:
        values = iter(point.round(3).tolist())
        changes = {
            name: tuple(next(values) for _ in old) if isinstance(old, tuple) else next(values)
            for name, old in free.items()
        }
        try:
            candidate = replace(start, **changes)
        except ValueError:  # a step would have a negative cost
            return np.inf
        runs = compare(pairs, {"candidate": candidate}, relabelled, max_states=max_states)
        scores = summarize(runs).fillna(0).iloc[0]
        # The second term is below 1, so one more success outweighs any efficiency.
        tried[candidate] = -scores.sr * len(pairs) - scores.eer_lca / (1 + scores.eer_lca)
        return float(tried[candidate])

    point = np.hstack(list(free.values()))
    simplex = np.vstack([point, point + np.diag(np.maximum(point, 1))])
    options = {"maxfev": trials, "initial_simplex": simplex}
    minimize(loss, point, method="Nelder-Mead", bounds=[(0, None)] * len(point), options=options)
    return min(tried, key=tried.__getitem__)
