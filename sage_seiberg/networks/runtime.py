"""Running a checkpoint with ONNX Runtime, which costs far less than torch for each call and to import.

A network is written once, as a torch module. ``export`` turns that into a graph without weights, which serves every
checkpoint of the same kind and sizes. The graphs for the shipped sizes are shipped. Any other is exported on its
first use, and kept in the user's cache.
"""

import hashlib
import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from sage_seiberg.core.jit import off_the_clock
from sage_seiberg.networks import checkpoints

GRAPHS = checkpoints.SHIPPED / "graphs"


def graph_name(kind: str, config: dict[str, Any]) -> str:
    sizes = {name: size for name, size in config.items() if name != "dropout"}  # which only training uses
    return f"{kind}-{hashlib.sha256(json.dumps(sizes, sort_keys=True).encode()).hexdigest()[:8]}.onnx"


def _graph(kind: str, config: dict[str, Any]) -> bytes:
    path = GRAPHS / graph_name(kind, config)
    if not path.is_file():
        # The folder is named after the definitions, so that an upgrade never runs an outdated graph.
        sources = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))
        path = (
            platformdirs.user_cache_path("sage_seiberg")
            / hashlib.sha256(sources).hexdigest()[:16]
            / path.name
        )
    if not path.is_file():
        with off_the_clock():
            from sage_seiberg.networks.export import export

            export(kind, config, path)
    return path.read_bytes()


class Network:
    """A checkpoint, ready to run. A call takes and returns float32 arrays, as the module's ``forward`` does tensors.

    The result is a list of the outputs, without those that are ``None``.
    """

    def __init__(self, kind: str, path: Path) -> None:
        # Its official builds report to Microsoft unless told not to. The variable must be set before it starts.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        self.config, weights = checkpoints.read(path, kind)
        graph, options = _graph(kind, self.config), onnxruntime.SessionOptions()
        # These arrays are tiny: on a busy machine, threads that wait for each other cost tens of times more.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        self._weights = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), self._weights)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [argument.name for argument in self._session.get_inputs()]

    def __call__(self, *arrays: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, dict(zip(self._inputs, arrays, strict=True)))


@lru_cache(maxsize=8)
def _cached(kind: str, path: Path, stamp: tuple[int, ...] | None) -> Network:
    return Network(kind, path)


def load(kind: str, path: checkpoints.Location | None = None) -> Network:
    """The network in a checkpoint, by default the shipped one. It is read again only when the file changes."""
    path = checkpoints.locate(kind, path)
    status = path.stat() if path.exists() else None
    return _cached(kind, path, status and (status.st_ino, status.st_mtime_ns, status.st_size))
