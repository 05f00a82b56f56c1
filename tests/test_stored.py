"""Pickles, data sets and weights that version 1 wrote open whole. Never write these files again."""

import pickle
import re
import subprocess
import sys

import pytest

from sage_seiberg import DGNN, Guided, Hybrid, theories
from sage_seiberg.core.stored import restore
from sage_seiberg.face import sage_loader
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
    from sage_seiberg.networks.guide.advice import Guide

    quiver, folder = theories.del_pezzo(1), files / "weights-v1"
    for method in DGNN(dgnn=folder), Hybrid(dgnn=folder, agnn=folder), Guided(folder):
        assert quiver.find_dual_path(quiver.seiberg_dual([0, 2]), method=method).status == "dual"
    heights, _ = Guide(folder).advice(Store([quiver.theory]).logs([0]), quiver.theory.weights[None] == 0)
    assert heights[0] == pytest.approx(0.6682, abs=1e-3)


def _holds_the_results(stored):
    from sage_seiberg import AGNN, BFS, LCA, Auto, Descent, ForbiddenMove, HybridLCA, NotDualError

    classes, plain = stored["classification"], stored["plain_classification"]
    assert (classes.classes, classes.undecided) == ([[0, 2], [1], [3], [4]], [(2, 3)])
    assert classes.reason(0, 1).endswith("Smith form of B: (2, 2, 0, 0) against (1, 1, 0, 0)")
    assert classes.path(2).source() == theories.F0().seiberg_dual([0, 1]).relabel("wxyz")
    assert "none of the 4 which sink and source" in plain.reason(4, 5)
    assert repr(stored["phases"]) == "2 phases of rank sum 4; proved minimal; there may be more"
    assert list(stored["phases"]) == [theories.F0(), theories.F0().seiberg_dual(0)]
    assert repr(stored["identification"]) == "dP0 with its ranks times 5, 1 move away"
    assert stored["surface"] == theories.named("Markov").mutation_type()
    assert stored["sum"] == theories.named("dP0 + Markov + A2").mutation_type()
    assert (stored["not_dual"].status, stored["unknown"].status) == ("not_dual", "unknown")
    assert isinstance(stored["not_dual_error"], NotDualError)
    assert "Smith form" in stored["not_dual"].reason == str(stored["not_dual_error"])
    assert (type(stored["forbidden"]), stored["forbidden"].cause) == (ForbiddenMove, "it is frozen")
    assert stored["table"].rows[-1] == ["2", "1", "2", "5", "1"]
    assert stored["theory"] == theories.del_pezzo(0).theory
    assert len(stored["pairs"].frame()) == 11
    assert stored["pathfinders"] == [
        *(Auto(), Descent(), Guided(), BFS(), LCA(costs=(1, 5, 25)), DGNN(lambda_dgnn=1.5)),
        *(AGNN(width=5), Hybrid(top_k=3), HybridLCA(lambda_det=1.1)),
    ]


def test_every_result_of_version_1_loads_and_is_stored_again(files):
    from sage.misc.persist import dumps, load, loads

    stored = load(str(files / "results-v1.sobj"))
    _holds_the_results(stored)
    _holds_the_results(loads(dumps(stored)))


def test_new_pickles_name_no_module_that_may_move(files):
    from sage.misc.persist import load

    stored = load(str(files / "results-v1.sobj")) | {
        "proved": theories.F0().find_dual_path(theories.del_pezzo(1))
    }
    results = [stored[key] for key in stored.keys() - {"table", "theory", "pairs", "forbidden"}]
    modules = set(re.findall(rb"sage_seiberg(?:\.\w+)+", pickle.dumps(results, 0)))
    assert modules == {b"sage_seiberg.core.stored"}


def test_an_old_pickle_loads_in_a_new_process(files):
    script = "import pickle, sys, zlib; print(pickle.loads(zlib.decompress(open(sys.argv[1], 'rb').read())))"
    command = [
        sys.executable,
        "-c",
        f"import {sage_loader.load().__name__}; {script}",
        files / "results-v1.sobj",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "dP0 with its ranks times 5" in done.stdout


def test_a_pickle_of_a_later_version_is_refused():
    with pytest.raises(ValueError, match="format version 99"):
        restore("sage_seiberg:LCA", 99, {})
