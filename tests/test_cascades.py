"""Ranks that are linear in symbols, and cascades."""

import pickle
import random

import pytest

from sage_seiberg import DualityPath, ForbiddenMove, SeibergQuiver, theories
from sage_seiberg.face.symbols import symbolic_ring

N, M = symbolic_ring().var("N M")
DP1 = [N, N + 2 * M, N + M, N + 3 * M]


def test_the_conifold_loses_m_a_step_and_dp1_4m_in_four():
    for conifold in theories.conifold(N, N + M), SeibergQuiver([[0, 2], [2, 0]], ranks={1: "N+M", 0: "N"}):
        cascade = conifold.cascade()
        assert (cascade.period(True), list(cascade.shift(True))) == (1, [-M, -M])
    cascade = pickle.loads(pickle.dumps(theories.del_pezzo(1).with_ranks(DP1).cascade()))
    assert (cascade.period(), list(cascade.shift())) == (4, [-4 * M] * 4)
    assert cascade.path().target() == theories.del_pezzo(1).with_ranks([rank - 4 * M for rank in DP1])


def test_a_numerical_cascade_runs_to_its_foot():
    cascade = theories.del_pezzo(1).with_ranks([41, 47, 44, 50]).cascade()
    assert cascade.has_ended() and list(cascade.shift()) == [-12] * 4
    assert len(cascade.path().target().cascade()) == 0


@pytest.mark.parametrize(
    ("name", "ranks"), [("dP1", DP1), ("SPP", [N + M, N, N]), ("F2", [N, N + M, N, N + M])]
)
def test_symbolic_ranks_move_as_numbers_do_just_where_the_conditions_hold(name, ranks):
    rng, quiver = random.Random(name), theories.named(name).with_ranks(ranks)
    assert quiver.is_anomaly_free()
    path = quiver.cascade().path()
    for _ in range(20):
        values = {N: rng.randint(1, 25), M: rng.randint(1, 5)}
        numerical = quiver.with_ranks([int(rank.subs(values)) for rank in ranks])
        if all(condition.subs(values) for condition in path.conditions()):
            assert list(numerical.seiberg_dual(path).ranks()) == [
                r.subs(values) for r in path.target().ranks()
            ]
        else:
            with pytest.raises(ForbiddenMove):
                numerical.seiberg_dual(path)


def test_a_search_holds_for_the_symbols():
    top = theories.del_pezzo(1).without_superpotential().with_ranks(DP1)
    lower = top.with_ranks([rank - 9 * M for rank in DP1])
    path = top.seiberg_path_to(lower)
    assert list(map(str, path.conditions())) == ["N > 9*M"]
    assert top.seiberg_dual(path).is_isomorphic(lower)
    assert top.is_dual_to(top.with_ranks([rank + 1 for rank in DP1])) is False
    assert top.is_dual_to(top.with_ranks([10, 12, 11, 13])) is False


def test_sqcd_keeps_its_mesons_and_states_its_window():
    path = DualityPath(theories.sqcd("Nc", "Nf"), [0])
    assert list(map(str, path.conditions())) == ["Nf > Nc"] and len(path.target().fields()) == 3


def test_identify_counts_regular_and_fractional_branes():
    quiver = theories.del_pezzo(1).with_ranks(DP1).seiberg_dual([1, 0])
    for found in quiver.identify(), quiver.without_superpotential().identify():
        assert (found.name, found.N, found.M, found.pattern) == ("dP1", N, M, (0, 2, 1, 3))
    found = pickle.loads(pickle.dumps(theories.del_pezzo(1).with_ranks([20, 26, 23, 29]).identify()))
    assert (found.N, found.M, found.factor) == (20, 3, None)


@pytest.mark.parametrize("rank", [N * M, N / 2, "N^2", "N +", -N, "f(N)"])
def test_a_rank_that_is_not_linear_and_positive_is_refused(rank):
    with pytest.raises(ValueError, match="rank"):
        theories.conifold(N, rank)
