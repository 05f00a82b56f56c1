"""The names of the methods. Nothing is imported until one is used."""

from dataclasses import fields
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

METHODS = {
    "auto": "methods.portfolio:Auto",
    "descent": "methods.portfolio:Descent",
    "guided": "methods.portfolio:Guided",
    "bfs": "methods.table1:BFS",
    "lca": "methods.table1:LCA",
    "dgnn": "methods.table1:DGNN",
    "agnn": "methods.table1:AGNN",
    "hybrid": "methods.table1:Hybrid",
    "hybrid_lca": "methods.table1:HybridLCA",
}


@cache
def _default(name: str) -> Any:
    if name not in METHODS:
        raise ValueError(f"unknown method {name!r}; the methods are {', '.join(METHODS)}")
    return resolve_name(f"sage_seiberg.{METHODS[name]}")()


def pathfinder(method: Any, checkpoints: Any = None) -> Any:
    """Return the pathfinder of this name, on the networks in that folder. A pathfinder object stands for itself."""
    if not isinstance(method, str):
        if isinstance(method, type) or not callable(getattr(method, "search", None)):
            raise ValueError(
                f"unknown method {method!r}; give a name, or a pathfinder object such as HybridLCA()"
            )
        return method
    default = _default(method)
    if checkpoints is None:
        return default
    networks = {field.name for field in fields(default)} & {"dgnn", "agnn", "checkpoint"}
    if "checkpoint" in networks and Path(checkpoints, "judge.safetensors").is_file():
        networks = {"judge", "checkpoint"} if Path(checkpoints, "guide.safetensors").is_file() else {"judge"}
    return type(default)(**dict.fromkeys(networks, checkpoints))
