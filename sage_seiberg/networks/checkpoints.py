"""Checkpoints: safetensors files that say which network they hold. Loading never unpickles."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as serialize

from sage_seiberg.formats.atomic import replacing

VERSION = 1
SHIPPED = Path(__file__).parents[1] / "checkpoints"

Location = str | os.PathLike[str]


class Archive(NamedTuple):
    """Named arrays, and the JSON facts that describe them."""

    facts: dict[str, Any]
    arrays: dict[str, np.ndarray]


def _digest(facts: str, arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256(facts.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.data)
    return digest.hexdigest()


def write(path: Location, kind: str, facts: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """Write an archive in one step, so that a kill leaves the old file or the new one."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    text = json.dumps(facts)
    header = {"kind": kind, "version": VERSION, "facts": text, "sha256": _digest(text, arrays)}
    with replacing(path) as scratch:
        scratch.write_bytes(serialize(arrays, {"sage_seiberg": json.dumps(header)}))


def read(path: Location, kind: str, *other_kinds: str) -> Archive:
    """Read an archive, and refuse one that is damaged, or of another kind or version."""
    if not Path(path).is_file():
        raise FileNotFoundError(f"there is no {kind} file at {path}")
    try:
        with safe_open(os.fspath(path), "numpy") as file:
            header = json.loads((file.metadata() or {}).get("sage_seiberg", "{}"))
            if header.get("kind") not in (kind, *other_kinds) or header.get("version") != VERSION:
                found = f"{header['kind']}, version {header['version']}" if header else "other data"
                raise ValueError(f"{path} holds {found}; expected {kind}, version {VERSION}")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except SafetensorError as error:
        raise ValueError(f"{path} is truncated, or is not a safetensors file ({error})") from error
    if _digest(header["facts"], arrays) != header["sha256"]:
        raise ValueError(f"{path} is damaged: its contents do not match their checksum")
    return Archive(json.loads(header["facts"]), arrays)


def locate(kind: str, path: Location | None = None) -> Path:
    """The checkpoint at ``path``, the one of this kind in that folder, or by default the shipped one."""
    path = SHIPPED if path is None else Path(path)
    return path / f"{kind}.safetensors" if path.is_dir() else path


def save(model: Any, path: Location) -> None:
    """Write a torch module that has a ``kind``, and its constructor's arguments in ``config``."""
    weights = {name: tensor.cpu().numpy() for name, tensor in model.state_dict().items()}
    write(path, model.kind, model.config, weights)


def filled(model: Any, weights: dict[str, np.ndarray]) -> Any:
    """The torch module, with these weights and in evaluation mode."""
    import torch

    model.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return model.eval()


def load(network: Any, path: Location | None = None) -> Any:
    """The module of class ``network`` that ``save`` wrote, in evaluation mode."""
    config, weights = read(locate(network.kind, path), network.kind)
    return filled(network(**config), weights)
