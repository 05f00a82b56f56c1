"""SeibergQuiver against Sage's own mutation and canonical labels, on seeded random quivers."""

import copy
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

from sage_seiberg import DualityPath, NotDualError, SeibergQuiver, UndecidedError, theories
from sage_seiberg.all import ZZ, ClusterQuiver, Unknown, load, matrix, save


def random_exchange(rng, size, frozen=0, largest=2, valued=False):
    """An exchange matrix with frozen rows, as Sage takes it."""
    upper = np.triu(rng.integers(-largest, largest + 1, (size, size)) * (rng.random((size, size)) < 0.6), 1)
    principal = (upper - upper.T) * (rng.integers(1, 4, size) if valued else 1)
    return matrix(ZZ, np.vstack([principal, rng.integers(-2, 3, (frozen, size))]).tolist())


@pytest.mark.filterwarnings("ignore::sage.misc.stopgap.StopgapWarning")
@pytest.mark.parametrize("valued", [False, True])
@pytest.mark.parametrize("frozen", [0, 2])
def test_a_dual_without_ranks_is_sages_mutation(frozen, valued):
    rng = np.random.default_rng(1)
    for _ in range(40):
        size = int(rng.integers(2, 8))
        b = random_exchange(rng, size, frozen, valued=valued)
        quiver = SeibergQuiver(b)
        for node in rng.integers(size, size=8):
            dual = quiver.seiberg_dual(node)
            b.mutate(int(node))
            assert dual.b_matrix() == b
            assert dual.seiberg_dual(node) == quiver
            quiver = dual
        assert pickle.loads(pickle.dumps(quiver)) == quiver
        assert SeibergQuiver(quiver.cluster_quiver()) == quiver


@pytest.mark.parametrize("bits", [15, 20, 27, 31, 32, 61, 62, 63, 64, 200])
def test_mutation_is_exact_on_both_sides_of_int64(bits):
    rng = np.random.default_rng(bits)
    for _ in range(15):
        b = random_exchange(rng, 4)
        b[0, 1] = 2**bits + int(rng.integers(-2, 3))
        b[1, 0] = -b[0, 1]
        start, word = SeibergQuiver(b), rng.integers(4, size=6).tolist()
        for node in word:
            b.mutate(node)
        end = start.seiberg_dual(word)
        assert end.b_matrix() == b
        assert end.seiberg_dual(word[::-1]) == start
        assert hash(end.seiberg_dual(word[::-1])) == hash(start)


def test_ranks_of_dp0_stay_a_markov_triple_past_int64():
    quiver = theories.del_pezzo(0)
    for step in range(14):
        quiver = quiver.seiberg_dual(step % 3)
        a, b, c = quiver.ranks()
        assert a * a + b * b + c * c == 3 * a * b * c
        assert quiver.is_anomaly_free()
        assert quiver.ranks() in quiver.anomaly_free_ranks()
    assert max(a, b, c) > 2**200


def test_isomorphism_agrees_with_sages_canonical_label():
    rng = np.random.default_rng(2)
    matrices = [random_exchange(rng, 4, largest=1) for _ in range(150)]
    ours = [SeibergQuiver(b).canonical_label() for b in matrices]
    sages = [tuple(ClusterQuiver(b).canonical_label().b_matrix().list()) for b in matrices]
    assert 10 < len(set(ours)) == len(set(sages)) == len(set(zip(ours, sages, strict=True))) < 100


def test_duality_and_canonical_labels_commute_with_relabelling():
    rng = np.random.default_rng(3)
    for _ in range(60):
        size = int(rng.integers(2, 9))
        quiver = SeibergQuiver(random_exchange(rng, size, frozen=1))
        renaming = dict(enumerate(rng.permutation(size + 1).tolist()))
        renamed, node = quiver.relabel(renaming), int(rng.integers(size))
        assert renamed.seiberg_dual(renaming[node]) == quiver.seiberg_dual(node).relabel(renaming)
        assert renamed.canonical_label() == quiver.canonical_label()
        assert quiver.relabel(quiver.is_isomorphic(renamed, certificate=True)[1]) == renamed
        canonical, certificate = quiver.canonical_label(certificate=True)
        assert quiver.relabel(certificate) == canonical


def test_isomorphism_respects_ranks_and_frozen_nodes():
    chain = [[0, 1, 0], [0, 0, 1], [0, 0, 0]]
    assert not SeibergQuiver(chain, [1, 1, 2]).is_isomorphic(SeibergQuiver(chain, [2, 1, 1]))
    assert not SeibergQuiver(chain, frozen=[0]).is_isomorphic(SeibergQuiver(chain, frozen=[2]))


def test_a_path_and_its_inverse_replay_in_the_users_labels():
    rng = np.random.default_rng(4)
    for name in ["dP1", "dP2", "dP3", "F0"] * 3:
        source = theories.named(name)
        size = len(source.vertices())
        target = source.seiberg_dual(rng.integers(size, size=5)).relabel(rng.permutation(size))
        source, target = source.relabel("abcdef"[:size]), target.relabel(lambda k: (k, "target"))
        path = source.seiberg_path_to(target)
        assert path.theories()[-1] == source.seiberg_dual(path)
        assert source.seiberg_dual(path).relabel(path.relabeling()).digraph() == target.digraph()
        back = path.inverse()
        assert target.seiberg_dual(back).relabel(back.relabeling()).digraph() == source.digraph()
        assert back.inverse() == path


def test_a_labelled_search_matches_nodes_by_label_and_not_by_position():
    source = theories.del_pezzo(2).relabel("abcde")
    end = source.seiberg_dual(["a", "c"])
    order = [3, 1, 4, 0, 2]
    target = SeibergQuiver.from_theory(end.theory.permuted(order), [end.labels[i] for i in order])
    path = source.seiberg_path_to(target, up_to_equivalence=False)
    assert source.seiberg_dual(path) == end
    assert path.relabeling() == {label: label for label in "abcde"}


def test_the_conifold_cascades_at_default_settings():
    path = theories.conifold(3001, 3004).seiberg_path_to(theories.conifold(1, 4))
    assert len(path) == 1000
    assert sorted(path.theories()[-1].ranks()) == [1, 4]
    assert path.deleted_pairs() == []
    assert len(path.inverse()) == 1000
    assert len(repr(path)) < 100


def test_the_toric_phases_of_dp3_connect(shared):
    tilings = json.loads((shared / "outside" / "brane_tilings.json").read_text())["quivers"]
    phases = [SeibergQuiver(q["adjacency"], q["ranks"]) for q in tilings if q["class"] == "dP3"]
    assert len({phase.canonical_label() for phase in phases}) == 4
    for source in [*phases, theories.del_pezzo(3)]:
        for target in phases:
            assert source.seiberg_dual(source.seiberg_path_to(target)).is_isomorphic(target)


def test_sqcd_gains_a_meson_with_ranks_and_none_without():
    electric = SeibergQuiver([[0, 1, 0], [0, 0, 1], [0, 0, 0]], [7, 3, 7], frozen=[0, 2])
    magnetic = electric.seiberg_dual(1)
    assert list(magnetic.ranks()) == [7, 4, 7]
    assert magnetic.adjacency_matrix()[0, 2] == 1
    assert magnetic.seiberg_dual(1) == electric
    assert electric.without_ranks().seiberg_dual(1).adjacency_matrix()[0, 2] == 0


def test_a_one_way_path_has_no_inverse_but_counts_as_a_duality():
    paired = SeibergQuiver([[0, 1, 0], [0, 0, 2], [0, 1, 0]])
    path = DualityPath(paired, [0])
    with pytest.raises(ValueError, match="vector-like pairs"):
        path.inverse()
    assert path.target().find_dual_path(paired).status == "unknown"
    assert path.target().is_dual_to(paired) is True
    with pytest.raises(ValueError, match="anomalous"):
        DualityPath(theories.del_pezzo(0).with_ranks([1, 1, 2]), [0]).inverse()


def test_giving_up_is_never_taken_for_no():
    source = theories.del_pezzo(3)
    target = source.seiberg_dual([0, 1, 2, 3, 4, 5] * 2)
    assert source.is_dual_to(target, "bfs", max_states=10) is Unknown
    with pytest.raises(UndecidedError, match="max_states") as caught:
        source.seiberg_path_to(target, "bfs", max_states=10)
    assert caught.value.result.path is None
    with pytest.raises(UndecidedError):
        bool(caught.value.result)


def test_an_error_carries_its_result_across_processes():
    with pytest.raises(NotDualError) as caught:
        SeibergQuiver(["A", 4]).seiberg_path_to(["D", 4])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.result.status, str(error)) == ("not_dual", caught.value.result.reason)


def test_nothing_that_a_quiver_returns_can_change_it():
    rows = np.array([[0, 3, 0], [0, 0, 3], [3, 0, 0]])
    quiver = SeibergQuiver(rows, [1, 1, 1])
    rows[0, 1] = 9
    quiver.b_matrix().mutate(0)
    quiver.digraph().delete_vertex(0)
    quiver.cluster_quiver().mutate(0)
    quiver.vertices().clear()
    with pytest.raises(ValueError, match="immutable"):
        quiver.ranks()[0] = 2
    with pytest.raises(AttributeError, match="immutable"):
        quiver.labels = "abc"
    fresh = theories.del_pezzo(0)
    assert (quiver, quiver.b_matrix(), quiver.digraph()) == (fresh, fresh.b_matrix(), fresh.digraph())
    assert copy.deepcopy(quiver) in {fresh}


def test_sage_saves_and_loads_with_any_labels_and_huge_ranks(tmp_path):
    source = theories.del_pezzo(0).relabel([ZZ(5), ("a", 1), ZZ(1) / 2])
    path = DualityPath(source, source.vertices() * 7)
    assert len(repr(path.target())) < 200 < max(path.target().ranks()).ndigits() - 4300
    result = source.find_dual_path(path.target())
    for number, thing in enumerate([path.target(), path, result, source.mutation_class(3)]):
        save(thing, str(tmp_path / str(number)))
    target, path_again, result_again, members = (load(str(tmp_path / f"{n}.sobj")) for n in range(4))
    assert (target, path_again, result_again.path) == (path.target(), path, result.path)
    assert list(members) == list(source.mutation_class(3))


def test_a_pickle_from_another_format_version_is_refused():
    rebuild, (name, version, record) = theories.del_pezzo(0).__reduce__()
    with pytest.raises(ValueError, match="version 99"):
        rebuild(name, version, record | {"version": 99})


def test_quivers_work_without_importing_sage_or_torch():
    program = """
import sys
from sage_seiberg.face.quiver import SeibergQuiver
Q = SeibergQuiver([[0, 3, 0], [0, 0, 3], [3, 0, 0]], [1, 1, 1])
path = Q.seiberg_path_to(Q.seiberg_dual([0, 1]))
print(len(path), len(Q.mutation_class(2)), {"sage", "torch"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "2 4 set()\n"


def test_the_sum_of_two_paths_is_a_path_in_the_labels_of_the_first():
    start = theories.del_pezzo(2).without_superpotential()
    middle = start.seiberg_dual([0, 1]).relabel("vwxyz").relabel("xzvyw")
    end = middle.seiberg_dual(["x", "w"]).relabel("abcde")
    path = start.seiberg_path_to(middle) + middle.seiberg_path_to(end)
    assert start.seiberg_dual(path).relabel(path.relabeling()).digraph() == end.digraph()
    with pytest.raises(ValueError, match="does not start"):
        path + path


def test_flat_space_is_not_a_dynkin_type():
    assert theories.named("C^3") == theories.named("C³") == theories.C3() != theories.named("C3")
