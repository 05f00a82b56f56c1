"""Where the classes are now that pickles of release 0.1 name by their modules."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

MOVED = {
    "classification": "face.classification",
    "learning.datasets": "networks.paper.datasets",
    "learning.pathfinders": "methods.table1",
    "mutation_classes": "face.mutation_classes",
    "mutation_types": "face.mutation_types",
    "paths": "face.paths",
    "phases": "face.minimal_phases",
    "pictures": "face.pictures",
    "pictures.table": "face.pictures.table",
    "portfolio": "methods.portfolio",
    "quiver": "face.quiver",
    "results": "face.results",
    "search.pathfinder": "methods.answers",
}


class _Forwarding(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(f"sage_seiberg.{MOVED[self.__name__.partition('.')[2]]}"), name)


def install() -> None:
    """Let ``pickle`` import the old modules. None is loaded until a name is read from it."""
    for old in MOVED:
        sys.modules.setdefault(f"sage_seiberg.{old}", _Forwarding(f"sage_seiberg.{old}"))
