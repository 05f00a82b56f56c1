r"""
Seiberg dualities between quiver gauge theories.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: Q = theories.del_pezzo(0)
    sage: Q.seiberg_path_to(Q.seiberg_dual([0, 1]), up_to_equivalence=False)
    Duality path of length 2: [0, 1]

The import also gives ``seiberg_path_to`` and ``find_dual_path`` to Sage's own quivers::

    sage: A = ClusterQuiver(['A', 3])
    sage: A.find_dual_path(A.mutate([0, 1], inplace=False)).status
    'dual'
"""

import logging
import sys
from importlib import import_module
from typing import Any

from sage_seiberg import moved
from sage_seiberg.face import sage_loader
from sage_seiberg.methods.registry import METHODS

# Each name is imported on first use, so that the command line and workers start without Sage or torch.
_SAGE_FACING = {
    "SeibergQuiver": "face.quiver",
    "DualityPath": "face.paths",
    "SearchResult": "face.results",
    "NotDualError": "face.results",
    "UndecidedError": "face.results",
    "Proof": "proofs.proof",
    "ForbiddenMove": "core.theory",
    "TooManyDigits": "core.digits",
    "set_digit_limit": "core.digits",
    "NoSequenceError": "face.results",
    "ReddeningSequence": "face.sequences",
    "MutationLoop": "face.sequences",
    "Obstruction": "proofs.obstructions",
    "MutationClass": "face.mutation_classes",
    "classify": "face.classification",
    "Classification": "face.classification",
    "MinimalPhases": "face.minimal_phases",
    "Superpotential": "face.superpotentials",
    "ToricDiagram": "face.toric",
    "ToricPhases": "face.toric",
    "Cascade": "face.cascades",
    "BraneIdentification": "face.geometries",
    "TooMuchWork": "core.potential",
    "Identification": "face.mutation_types",
    "UnnamedMutationType": "face.mutation_types",
}
_PATHFINDERS = {name: home for home, name in (place.split(":") for place in METHODS.values())}
_HOMES = _SAGE_FACING | _PATHFINDERS

__all__ = ["theories", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name not in _PATHFINDERS and sage_loader.can_load():
        sage_loader.load()
    if name == "theories":
        return import_module(f"{__name__}.theories")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)


moved.install()
if sage_loader.is_running() and sage_loader.can_load():
    sage_loader.load()
if "sage.doctest.control" in sys.modules:  # the notice of the one-off compile would fail an example
    logging.getLogger("sage_seiberg.compile").setLevel(logging.ERROR)
