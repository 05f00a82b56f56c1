"""Start Sage on first use, whether it is the full distribution or the modular one."""

import sys
import threading
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

_ENTRY_POINTS = ("sage.all", "sage.all__sagemath_graphs")
_GAIN_METHODS = {
    "ClusterQuiver": "sage.combinat.cluster_algebra_quiver.quiver",
    "ClusterSeed": "sage.combinat.cluster_algebra_quiver.cluster_seed",
    "ClusterAlgebraSeed": "sage.algebras.cluster_algebra",
}


@cache
def _entry_point() -> str | None:
    if find_spec("sage") is None:
        return None
    return next((name for name in _ENTRY_POINTS if find_spec(name) is not None), None)


def is_running() -> bool:
    """Return whether this process has imported Sage."""
    return "sage.structure.sage_object" in sys.modules


def can_load() -> bool:
    """Return whether Sage is installed and may be imported here: it starts only in the main thread."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    return (on_main_thread or is_running()) and _entry_point() is not None


@cache
def load() -> ModuleType:
    """
    Return Sage's global namespace, with the search methods attached to its quivers and seeds.

    Call this before any other import from ``sage``, whose modules rely on its import order.
    """
    name = _entry_point()
    if name is None:
        raise ModuleNotFoundError(
            "this needs SageMath: install the package into your Sage, or install "
            "'sage-seiberg[passagemath]' into a new virtual environment",
            name="sage",
        )
    namespace = import_module(name)
    for kind, module in _GAIN_METHODS.items():
        import_module("sage_seiberg.face.attach").attach(getattr(import_module(module), kind))
    return namespace
