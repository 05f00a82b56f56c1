"""From a torch module to an ONNX graph without weights, which ``runtime`` runs.

After a change to a network's definition or to the shipped sizes, ``python -m sage_seiberg.networks.export [KIND]``
writes the shipped graphs again.
"""

import logging
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import torch

from sage_seiberg.formats.atomic import replacing
from sage_seiberg.networks import checkpoints, runtime
from sage_seiberg.networks.guide.model import GuideNetwork
from sage_seiberg.networks.judge.model import JudgeNetwork
from sage_seiberg.networks.paper.models import pair_network

# From a checkpoint's kind and sizes to its module. A module's ``shapes`` lists the shape of each argument of its
# ``forward``, with "batch" and "nodes" for the lengths that vary.
MODULES: dict[str, Callable[..., Any]] = {
    "dgnn": partial(pair_network, "dgnn"),
    "agnn": partial(pair_network, "agnn"),
    "guide": GuideNetwork,
    "judge": JudgeNetwork,
}
_EXAMPLE = {"batch": 17, "nodes": 19}  # lengths that no fixed axis has


class _Weightless(torch.nn.Module):
    """A module with its weights as arguments, so that the exporter cannot fold them into the graph."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.names, self.call = list(model.state_dict()), partial(torch.func.functional_call, model)

    def forward(self, inputs: list[torch.Tensor], weights: list[torch.Tensor]) -> list[torch.Tensor]:
        outputs = self.call(dict(zip(self.names, weights, strict=True)), tuple(inputs))
        return [output for output in outputs if output is not None]


def export(kind: str, config: dict[str, Any], path: Path) -> None:
    """Write the graph of the networks of this kind and these sizes."""
    logging.getLogger("sage_seiberg.compile").warning(
        f"sage_seiberg: exporting the {kind} network, once for these sizes (up to 30 seconds)"
    )
    # It warns that torchvision is missing.
    logging.getLogger("torch.onnx._internal.exporter._registration").setLevel(logging.ERROR)
    with torch.random.fork_rng([]):
        model = MODULES[kind](**config).eval()
    weights = dict(model.state_dict())
    inputs = [torch.ones([_EXAMPLE.get(length, length) for length in shape]) for shape in model.shapes]
    axes = [{k: length for k, length in enumerate(shape) if length in _EXAMPLE} for shape in model.shapes]
    with warnings.catch_warnings(action="ignore"):  # they are about torch's own internals
        program: Any = torch.onnx.export(
            _Weightless(model).eval(),
            (inputs, list(weights.values())),
            input_names=[*(f"input {k}" for k in range(len(inputs))), *weights],
            dynamic_shapes=(axes, [None] * len(weights)),
            verbose=False,
        )
    proto = program.model_proto
    graph = proto.graph
    # As constants of the graph, which the runtime fills in, the weights are laid out once for fast products.
    for name, weight in weights.items():
        tensor = graph.initializer.add(name=name, data_type=onnx.TensorProto.FLOAT, dims=weight.shape)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="checkpoint")
    del graph.input[len(inputs) :]
    for part in graph, *graph.node, *graph.input, *graph.output, *graph.value_info:
        del part.metadata_props[:]  # stack traces, with this machine's paths
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(proto.SerializeToString())


def shipped(kind: str) -> dict[Path, dict[str, Any]]:
    """The file of each graph that a shipped checkpoint of this kind needs, with its sizes."""
    files = sorted(checkpoints.SHIPPED.rglob(f"{kind}.safetensors"))
    configs = [checkpoints.read(file, kind).facts for file in files]
    return {runtime.GRAPHS / runtime.graph_name(kind, config): config for config in configs}


if __name__ == "__main__":
    for name in sys.argv[1:] or MODULES:
        for old in runtime.GRAPHS.glob(f"{name}-*.onnx"):
            old.unlink()
        for file, sizes in shipped(name).items():
            export(name, sizes, file)
