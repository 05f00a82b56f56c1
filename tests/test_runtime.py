"""The route from a torch module and its checkpoint to ONNX Runtime."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from sage_seiberg.networks import checkpoints, export, runtime

SHIPPED = sorted(checkpoints.SHIPPED.rglob("*.safetensors"))


def assert_equals_torch(kind, path):
    config, weights = checkpoints.read(path, kind)
    model, rng = checkpoints.filled(export.MODULES[kind](**config), weights), np.random.default_rng(0)
    for lengths in {"batch": 1, "nodes": 1}, {"batch": 5, "nodes": 8}:
        shapes = [[lengths.get(length, length) for length in shape] for shape in model.shapes]
        inputs = [np.log1p(rng.integers(3, size=shape), dtype=np.float32) for shape in shapes]
        expected = [output for output in model(*map(torch.from_numpy, inputs)) if output is not None]
        for found, output in zip(runtime.load(kind, path)(*inputs), expected, strict=True):
            np.testing.assert_allclose(found, output.detach().numpy(), atol=2e-3, rtol=1e-4)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_shipped_graph_computes_what_its_module_does(path):
    assert_equals_torch(path.stem, path)


def test_the_shipped_graphs_are_those_of_the_shipped_sizes():
    assert set(runtime.GRAPHS.iterdir()) == {file for kind in export.MODULES for file in export.shipped(kind)}


def test_other_sizes_are_exported_once_and_serve_any_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    for seed in range(2):
        torch.manual_seed(seed)
        checkpoints.save(export.MODULES["dgnn"](width=8, layers=1, heads=2), tmp_path / f"{seed}.safetensors")
        assert_equals_torch("dgnn", tmp_path / f"{seed}.safetensors")
        monkeypatch.setattr(export, "export", None)


def test_running_a_network_imports_no_torch_and_turns_telemetry_off():
    code = (
        "import os, sys; from sage_seiberg.networks import runtime; assert 'onnxruntime' not in sys.modules;"
        "[runtime.load(kind) for kind in ('dgnn', 'agnn', 'guide')];"
        "print('torch' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env=environment).split() == [
        "False",
        "1",
    ]
