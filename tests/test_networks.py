"""The paper's networks: features, alignment, checkpoints and training."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch

from sage_seiberg.analysis.classify import classify
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.learning import train
from sage_seiberg.networks import checkpoints, runtime, training
from sage_seiberg.networks.paper.alignment import align
from sage_seiberg.networks.paper.datasets import PairSet, make_dataset, named_seeds
from sage_seiberg.networks.paper.features import action_mask, features
from sage_seiberg.networks.paper.models import DistanceNetwork, pair_network
from sage_seiberg.networks.paper.objectives import AdviserTask
from sage_seiberg.networks.paper.scores import up_to_relabelling
from sage_seiberg.networks.paper.terms import Toward

TINY = {
    "aligned": {"width": 32, "layers": 2},
    "paper": {"width": 32, "layers": 1, "convolutions": 2, "heads": 2},
}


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
    for here, goal in (far, seed), (seed, far), (far, far.dualize([0])):
        dgnn, agnn = (Toward(runtime.load(kind), logs_of(goal), False) for kind in ("dgnn", "agnn"))
        assert np.isfinite(dgnn.distances(logs_of(here))).all()
        assert np.isfinite(agnn.surprisals(logs_of(here), here.weights)).all()


def aligned(theory, goal, labelled=False):
    """The goal as a network sees it, and the hints."""
    nodes, arrows = (part[:, None] for part in features(np.concatenate([logs_of(theory), logs_of(goal)]), 0))
    (hints,), (image,) = align(nodes, arrows, np.array([labelled]))
    seen = Theory.from_adjacency(
        goal.arrows[np.ix_(image, image)], goal.ranks and [goal.ranks[j] for j in image]
    )
    assert np.array_equal(nodes[1], features(logs_of(seen), 0)[0])
    assert np.array_equal(arrows[1], features(logs_of(seen), 0)[1])
    return seen, hints.tolist()


@pytest.mark.parametrize("name", ["Y(6,2)", "C3/Z11", "Y(4,1)", "E8"])
def test_alignment_undoes_a_relabelling(name):
    theory, rng = named(name).dualize([0, 3, 1]), np.random.default_rng(0)
    assert aligned(theory, theory.permuted(rng.permutation(theory.size)))[0] == theory


def test_alignment_matches_the_nodes_of_a_near_dual():
    theory, rng = named("Y(6,2)").dualize([0, 3, 1, 7]), np.random.default_rng(0)
    for node in range(theory.size):
        goal = theory.dualize([node])
        assert aligned(theory, goal) == (goal, [0, 1])
        assert aligned(theory, goal.permuted(rng.permutation(theory.size))) == (goal, [0, 0])


def test_a_labelled_question_keeps_the_goals_labels():
    goal = named("dP2").permuted([2, 0, 4, 1, 3])
    assert aligned(named("dP2"), goal, labelled=True) == (goal, [1, 1])


@pytest.mark.parametrize("kind", ["dgnn", "agnn"])
def test_shipped_weights_have_a_finished_card_and_saw_only_the_training_seeds(kind):
    card = json.loads(checkpoints.locate(kind).with_suffix(".json").read_text())
    assert card["history"][-1]["step"] == card["run"]["steps"]
    assert card["run"]["config"] == checkpoints.read(checkpoints.locate(kind), kind).facts
    assert card["run"]["data"].startswith("make_dataset('training'")


def test_no_added_training_seed_is_dual_to_a_seed_of_the_paper():
    paper = named_seeds(["in-distribution", "figure-38", "figure-37"])
    added = [seed for name, seed in named_seeds("training").items() if name not in paper]
    found = classify([*added, *(seed.with_ranks(None) for seed in paper.values())])
    assert found.classes[: len(added)] == [[k] for k in range(len(added))]
    assert all(min(pair) >= len(added) for pair in found.undecided)


def test_a_missing_truncated_altered_or_mismatched_checkpoint_is_an_error(tmp_path):
    path, good = tmp_path / "dgnn.safetensors", checkpoints.locate("dgnn").read_bytes()
    with pytest.raises(FileNotFoundError, match="no dgnn file"):
        runtime.load("dgnn", tmp_path)
    for content, message in [
        (good[: len(good) // 2], "truncated"),
        (b"", "truncated"),
        (good[:-1] + bytes([good[-1] ^ 1]), "checksum"),
        (checkpoints.locate("agnn").read_bytes(), "holds agnn, version 1; expected dgnn"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            runtime.load("dgnn", tmp_path)
    torch.save({"weight": torch.ones(2)}, path)
    with pytest.raises(ValueError, match="not a safetensors file"):
        checkpoints.load(DistanceNetwork, path)


@pytest.mark.parametrize("architecture", TINY)
def test_tiny_networks_learn(tmp_path, architecture):
    options = {"steps": 200, "batch_size": 48, "rate": 0.01, "progress": False, "config": TINY[architecture]}
    pairs = make_dataset(["dP3", "Y(3,1)"], pairs=1000, depth=3)
    frame = pairs.frame().query("split == 'validation'")
    if architecture == "aligned":
        frame = up_to_relabelling(frame).query("distance > 0")
    assert train("dgnn", pairs, tmp_path, **options)["scores"]["mse"] < 0.9 * frame.distance.var()
    chance = np.bitwise_count(frame.best_moves).mean() / 6
    assert train("agnn", pairs, tmp_path, **options)["scores"]["top_1_any_best"] > 2 * chance
    assert {path.suffix for path in tmp_path.iterdir()} == {".safetensors", ".json", ".png"}


def test_a_resumed_run_ends_with_the_same_weights(pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MOST_STEPS", 4)
    options = {"steps": 8, "batch_size": 8, "progress": False, "config": TINY["paper"] | {"dropout": 0.2}}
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


def test_the_weights_do_not_depend_on_the_number_of_processes(pairs, tmp_path):
    options = {"steps": 5, "batch_size": 8, "progress": False, "config": TINY["paper"] | {"dropout": 0.2}}
    for n_jobs in 1, 2:
        train("agnn", pairs, tmp_path / str(n_jobs), n_jobs=n_jobs, **options)
    one, two = (checkpoints.locate("agnn", tmp_path / name).read_bytes() for name in "12")
    assert one == two


def test_a_plain_script_trains_in_two_processes_once_and_with_no_warning(tmp_path):
    (tmp_path / "script.py").write_text(
        "from sage_seiberg.learning import make_dataset, train\n"
        "print('started')\n"
        "train('agnn', make_dataset(['dP1'], pairs=50), 'mine', steps=2, batch_size=8, n_jobs=2)\n"
    )
    run = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "started\n"), run.stderr
    assert "Warning" not in run.stderr


def test_fine_tuning_starts_from_the_checkpoint(pairs, tmp_path):
    train("dgnn", pairs, tmp_path, steps=1, batch_size=8, start="shipped", progress=False)
    before, after = (checkpoints.read(checkpoints.locate("dgnn", p), "dgnn").arrays for p in (None, tmp_path))
    assert 0 < max(abs(before[name] - after[name]).max() for name in before) < 1e-3


def test_an_aligned_adviser_can_start_a_distance_network(pairs, tmp_path, root):
    options = {"steps": 1, "batch_size": 8, "progress": False}
    train("dgnn", pairs, tmp_path, start=checkpoints.locate("agnn"), **options)
    assert runtime.load("dgnn", tmp_path).config == runtime.load("agnn").config
    with pytest.raises(ValueError, match="expected dgnn"):
        train("dgnn", pairs, tmp_path, start=root / "tests/files/weights-v1/agnn.safetensors", **options)


def test_weights_and_pairs_of_version_1_can_be_trained_on(pairs, tmp_path, root):
    columns = {name: column for name, column in pairs.columns.items() if name != "moves_up_to_relabelling"}
    old = PairSet(pairs.seeds, columns, pairs.command)
    assert not (old.columns["moves_up_to_relabelling"] & ~pairs.columns["moves_up_to_relabelling"]).any()
    options = {"steps": 1, "batch_size": 8, "progress": False}
    card = train("agnn", old, tmp_path, start=root / "tests/files/weights-v1", **options)
    assert "heads" in card["run"]["config"]
    assert train("agnn", old, tmp_path, start="shipped", **options)["scores"]["top_1_any_best"] > 0.5


def test_the_papers_architecture_has_the_documented_size():
    assert sum(weight.numel() for weight in pair_network("dgnn", "paper").parameters()) == 100_737
    with pytest.raises(ValueError, match="aligned, paper"):
        pair_network("dgnn", "transformer")
    with pytest.raises(ValueError, match="has no size 'heads'"):
        pair_network("dgnn", "aligned", heads=2)
