r"""
Networks that guide a search or classify a quiver, with their data, training and evaluation.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: from sage_seiberg.learning import HybridLCA
    sage: Q = theories.del_pezzo(2)
    sage: Q.find_dual_path(Q.seiberg_dual([0, 3]), method=HybridLCA()).status
    'dual'
"""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that torch loads only when it is needed.
_NAMES = {
    "methods.table1": ["BFS", "LCA", "DGNN", "AGNN", "Hybrid", "HybridLCA"],
    "networks.paper.datasets": ["PairSet", "make_dataset"],
    "learning.trainer": ["train"],
    "learning.metrics": ["compare", "summarize"],
    "learning.evaluation": ["evaluate"],
    "learning.tuning": ["tune"],
    "learning.classifiers.estimators": ["QuiverClassifier", "PairClassifier"],
    "learning.classifiers.data": ["duality_tree", "labelled_trees", "balanced_pairs", "random_quivers"],
    "learning.classifiers.features": ["MatrixFeatures"],
    "learning.classifiers.baselines": ["baseline"],
    "learning.classifiers.validation": ["classification_scores", "cross_validate", "learning_curve"],
    "learning.classifiers.table": ["classifier_experiments", "classifier_table"],
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"sage_seiberg.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)
