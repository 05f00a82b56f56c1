"""Pickles, data sets and weights that version 1 wrote open whole. Never write these files again."""

import pytest

from sage_seiberg import DGNN, Guided, Hybrid, theories
from sage_seiberg.learning import PairSet


@pytest.fixture
def files(root):
    return root / "tests" / "files"


def test_sage_pickles_of_version_1_load(files):
    from sage.misc.persist import load

    quiver, path, result, members = load(str(files / "objects-v1.sobj"))
    assert quiver == theories.del_pezzo(0).relabel(["a", "b", "c"])
    assert (list(path), path.target()) == (["a", "b"], quiver.seiberg_dual(["a", "b"]))
    assert (result.status, result.path) == ("dual", path)
    assert list(members) == list(quiver.mutation_class(depth=2))


def test_a_data_set_of_version_1_loads(files):
    pairs = PairSet.load(files / "pairs-v1.safetensors")
    assert sorted(pairs.frame().distance) == [1, 1, 1, 2, 2, 2]
    assert pairs.seeds == {"dP0": theories.del_pezzo(0).theory}


def test_weights_of_version_1_steer_a_search(files):
    from sage_seiberg.core.store import Store
    from sage_seiberg.networks.guide.model import guide_advice

    quiver, folder = theories.del_pezzo(1), files / "weights-v1"
    for method in DGNN(dgnn=folder), Hybrid(dgnn=folder, agnn=folder), Guided(folder):
        assert quiver.find_dual_path(quiver.seiberg_dual([0, 2]), method=method).status == "dual"
    heights, _ = guide_advice(folder)(Store([quiver.theory]), [0])
    assert heights[0] == pytest.approx(0.6682, abs=1e-3)
