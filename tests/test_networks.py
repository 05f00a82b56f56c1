"""The paper's networks: features, the compiled forward pass, checkpoints and training."""

import json

import numpy as np
import pytest
import torch

from sage_seiberg.catalogue.names import named
from sage_seiberg.core.store import Store
from sage_seiberg.learning import train
from sage_seiberg.networks import checkpoints, training
from sage_seiberg.networks.paper import inference
from sage_seiberg.networks.paper.datasets import Quivers, make_dataset
from sage_seiberg.networks.paper.features import action_mask, features
from sage_seiberg.networks.paper.models import AdviserNetwork, DistanceNetwork
from sage_seiberg.networks.paper.objectives import AdviserTask

TINY = {"width": 32, "layers": 1, "convolutions": 2, "heads": 2}
BOTH = [(DistanceNetwork, inference.Distances), (AdviserNetwork, inference.Adviser)]


@pytest.fixture(scope="module")
def pairs():
    return make_dataset(["dP2", "C3/Z5"], pairs=300, depth=3)


def logs_of(theory):
    return Store([theory]).logs([0])


def test_features_are_equation_4_11_and_laplacian_eigenvectors():
    theory = named("dP2").dualize([0, 1, 2])
    a, ranks = theory.arrows, np.array(theory.ranks)
    (nodes,), (arrows,) = features(logs_of(theory), 8)
    expected = np.log1p([ranks, a.sum(0), a.sum(1), ranks @ a, a @ ranks]).T
    assert np.allclose(nodes[:, :5], expected, atol=1e-5)
    assert np.allclose(arrows, np.log1p(a))
    laplacian = np.diag((arrows + arrows.T).sum(0)) - arrows - arrows.T
    vectors = nodes[:, 5:9]
    assert np.allclose(vectors.T @ laplacian @ vectors, np.diag(np.linalg.eigvalsh(laplacian)[1:]), atol=1e-4)
    assert not nodes[:, 9:].any()


def test_the_mask_rules_out_ranks_that_would_not_be_positive():
    theory = named("Q7").with_ranks([1, 3, 1, 3])
    assert action_mask(features(logs_of(theory), 0)[0]).tolist() == [[True, False, True, False]]
    assert action_mask(features(logs_of(named("A4")), 0)[0]).all()


@pytest.mark.parametrize("ranked", [True, False])
def test_thousands_of_digits_give_finite_outputs(ranked):
    seed = named("dP0") if ranked else named("dP0").with_ranks(None)
    far = seed.dualize([0, 2, 1] * 7)
    assert far.complexity > 10**3000
    assert all(np.isfinite(part).all() for part in features(logs_of(far), 8))
    for _, network in BOTH:
        assert np.isfinite(inference.load(network).toward(logs_of(seed))(logs_of(far))).all()


@pytest.mark.parametrize(("module", "network"), BOTH)
@pytest.mark.parametrize("shipped", [True, False])
def test_the_compiled_forward_pass_equals_torch(pairs, tmp_path, module, network, shipped):
    torch.manual_seed(0)
    model = checkpoints.load(module) if shipped else module(**TINY).eval()
    checkpoints.save(model, tmp_path / "net.safetensors")
    logs = Quivers(pairs).logs(np.arange(0, len(pairs), 100))
    logs[1] = logs[1, -1]
    inputs = features(logs.reshape(-1, 5, 5), model.config.get("eigenvectors", 0))
    expected = model(*map(torch.from_numpy, inputs))[: logs.shape[1]].detach().numpy()
    found = inference.load(network, tmp_path / "net.safetensors").toward(logs[1, :1])(logs[0])
    assert np.allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize("kind", ["dgnn", "agnn"])
def test_shipped_weights_have_a_finished_card_and_saw_only_the_in_distribution_seeds(kind):
    card = json.loads(checkpoints.locate(kind).with_suffix(".json").read_text())
    assert card["history"][-1]["step"] == card["run"]["steps"]
    assert card["run"]["config"] == checkpoints.read(checkpoints.locate(kind), kind).facts
    assert card["run"]["data"].startswith("make_dataset('in-distribution'")


def test_a_missing_truncated_altered_or_mismatched_checkpoint_is_an_error(tmp_path):
    path, good = tmp_path / "dgnn.safetensors", checkpoints.locate("dgnn").read_bytes()
    with pytest.raises(FileNotFoundError, match="no dgnn file"):
        inference.load(inference.Distances, tmp_path)
    for content, message in [
        (good[: len(good) // 2], "truncated"),
        (b"", "truncated"),
        (good[:-1] + bytes([good[-1] ^ 1]), "checksum"),
        (checkpoints.locate("agnn").read_bytes(), "holds agnn, version 1; expected dgnn"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            inference.load(inference.Distances, tmp_path)
    torch.save({"weight": torch.ones(2)}, path)
    with pytest.raises(ValueError, match="not a safetensors file"):
        checkpoints.load(DistanceNetwork, path)


def test_tiny_networks_learn(tmp_path):
    options = {"steps": 200, "batch_size": 48, "rate": 0.01, "progress": False, "config": TINY}
    pairs = make_dataset(["dP3", "Y(3,1)"], pairs=1000, depth=3)
    frame = pairs.frame().query("split == 'validation'")
    assert train("dgnn", pairs, tmp_path, **options)["scores"]["mse"] < 0.9 * frame.distance.var()
    chance = np.bitwise_count(frame.best_moves).mean() / 6
    assert train("agnn", pairs, tmp_path, **options)["scores"]["top_1_any_best"] > 2 * chance
    assert {path.suffix for path in tmp_path.iterdir()} == {".safetensors", ".json", ".png"}


def test_a_resumed_run_ends_with_the_same_weights(pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MOST_STEPS", 4)
    options = {"steps": 8, "batch_size": 8, "progress": False, "config": TINY | {"dropout": 0.2}}
    train("agnn", pairs, tmp_path / "whole", **options)
    calls, loss = [], AdviserTask.loss

    def interrupted(*arguments):
        calls.append(None)
        if len(calls) == 6:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(AdviserTask, "loss", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train("agnn", pairs, tmp_path / "cut", **options)
    with pytest.raises(ValueError, match="other settings"):
        train("agnn", pairs, tmp_path / "cut", seed=1, **options)
    train("agnn", pairs, tmp_path / "cut", **options)
    assert len(calls) == 6 + 4
    whole, cut = (checkpoints.locate("agnn", tmp_path / name).read_bytes() for name in ("whole", "cut"))
    assert whole == cut


def test_fine_tuning_starts_from_the_checkpoint(pairs, tmp_path):
    train("dgnn", pairs, tmp_path, steps=1, batch_size=8, start="shipped", progress=False)
    before, after = (checkpoints.read(checkpoints.locate("dgnn", p), "dgnn").arrays for p in (None, tmp_path))
    assert 0 < max(abs(before[name] - after[name]).max() for name in before) < 1e-3
