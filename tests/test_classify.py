"""Classes are joined by paths and parted by reasons, on one process or on many."""

import json
from itertools import combinations

import joblib
import numpy as np
import pytest

from sage_seiberg import SeibergQuiver, classify, theories
from sage_seiberg.analysis import groups
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled


def scrambles(seeds, copies, steps=8, cap=None):
    rng = np.random.default_rng(0)
    return [
        SeibergQuiver.from_theory(scrambled(seed, steps, rng, cap)) for _ in range(copies) for seed in seeds
    ]


def bare(*names):
    return [named(name).with_ranks(None) for name in names]


def outside(shared, name):
    return json.loads((shared / "outside" / f"{name}.json").read_text())["quivers"]


def built(records):
    return [SeibergQuiver.from_adjacency(record["adjacency"], record["ranks"]) for record in records]


def check(quivers, result):
    for member, quiver in enumerate(quivers):
        ours, other, theirs = result.link(member)
        assert result.labels[other] == result.labels[member]
        assert quiver.seiberg_dual(ours).is_isomorphic(quivers[other].seiberg_dual(theirs))
    for pair in combinations(range(len(result)), 2):
        assert (
            (result.reason(*pair) is None)
            == (result.reason(*pair[::-1]) is None)
            == (pair in result.undecided)
        )


SEEDS = bare("dP3", "Y(3,1)", "Y(3,2)", "A8", "E8", "affine A(5,1)", "affine A(3,3)", "B4", "C4", "F4", "dP0")


def test_every_member_has_a_path_and_every_separation_a_reason():
    quivers = scrambles(SEEDS, 12)
    result = classify(iter(quivers))
    assert result.labels == list(range(len(SEEDS))) * 12
    assert result.undecided == []
    check(quivers, result)
    for member, path in result.frame()["path"].items():
        assert list(result.path(member)) == path
        assert quivers[member].seiberg_dual(path).is_isomorphic(quivers[member % len(SEEDS)])


@pytest.mark.parametrize(
    "seeds",
    [
        [
            named("conifold(1,4)"),
            named("conifold(2,5)"),
            named("SQCD(3,5)"),
            named("SQCD(3,7)"),
            named("dP2"),
        ],
        [Theory.from_adjacency([[0, 2, 0], [0, 0, 3], [2, 0, 0]], ranks) for ranks in ([2, 3, 2], [4, 6, 4])],
        [Theory.from_adjacency([[0, 2, 1], [1, 0, 2], [2, 0, 0]], [1, 1, 1]), named("dP0")],
        [Theory.from_adjacency(named("D5").arrows, None, [node]) for node in (0, 2)],
    ],
    ids=["cascades", "anomalous", "paired", "frozen"],
)
def test_directed_and_flavoured_theories_are_linked_and_never_wrongly_parted(seeds):
    quivers = scrambles(seeds, 8, steps=3) + [SeibergQuiver.from_theory(seed) for seed in seeds]
    result = classify(quivers, max_states=2000)
    check(quivers, result)
    for i, j in combinations(range(len(quivers)), 2):
        a, b = sorted((result.labels[i], result.labels[j]))
        assert (a == b or (a, b) in result.undecided) == ((j - i) % len(seeds) == 0)


def test_a_directed_class_without_a_forward_path_points_to_its_link():
    first = SeibergQuiver.from_adjacency([[0, 1], [0, 0]], [3, 1])
    result = classify([first, first.seiberg_dual(1)])
    assert result.classes == [[0, 1]]
    with pytest.raises(ValueError, match=r"link\(1\)"):
        result.path(1)


def test_searches_join_what_the_flood_leaves_apart():
    quivers = scrambles(bare("A24", "T(5,6,7)"), 5, steps=100, cap=5)
    result = classify(quivers)
    assert result.labels == [0, 1] * 5
    check(quivers, result)


def test_open_pairs_stay_undecided():
    first = Theory.from_exchange([[0, -2, -2, 1], [2, 0, 0, -1], [2, 0, 0, 1], [-1, 1, -1, 0]])
    second = Theory.from_exchange([[0, -2, -1, 1], [2, 0, -1, -1], [1, 1, 0, 1], [-1, 1, -1, 0]])
    result = classify(scrambles([first, *bare("A4"), second], 5), max_states=500)
    assert (len(result), result.undecided, result.reason(0, 2)) == (3, [(0, 2)], None)


def test_many_classes_with_equal_invariants_are_not_compared_in_pairs(monkeypatch):
    rng, calls, compare = np.random.default_rng(0), [], groups.prove
    monkeypatch.setattr(groups, "prove", lambda *arguments: calls.append(1) or compare(*arguments))
    trees = np.zeros((300, 12, 12), int)
    for tree in trees:
        tree[np.arange(1, 12), rng.integers(np.arange(1, 12))] = 1
    result = classify(trees)
    assert len(result) > 100
    assert result.undecided == []
    assert len(calls) < len(result)
    assert all(result.reason(0, other) for other in range(1, len(result)))


def test_bad_input_is_named():
    assert classify([]).classes == []
    with pytest.raises(ValueError, match=r"quiver 1: .*loop"):
        classify([["A", 2], [[1, 1], [0, 0]]])
    with pytest.raises(ValueError, match="quiver 1 has ranks and quiver 0 has none"):
        classify([["A", 4], theories.F0()])
    with pytest.raises(TypeError, match="list of quivers"):
        classify(theories.F0())
    with pytest.raises(ValueError, match="nonsense"):
        classify([["A", 2]], method="nonsense")
    with pytest.raises(IndexError, match="no class 1"):
        classify([["A", 2]]).reason(0, 1)


def test_progress_is_shown_on_request(capsys):
    classify(scrambles(SEEDS, 2), progress=True)
    assert "22/22" in capsys.readouterr().err


def test_two_processes_give_the_same_answer():
    quivers = scrambles(SEEDS, 50)
    assert classify(quivers, n_jobs=2).frame().equals(classify(quivers).frame())


def test_a_dask_cluster_gives_the_same_answer(dask_client):
    quivers = scrambles(SEEDS, 50)
    with joblib.parallel_config(backend="dask"):
        spread = classify(quivers)
    assert all(dask_client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert spread.frame().equals(classify(quivers).frame())


def test_the_rank_four_classes_are_recovered(shared):
    records = outside(shared, "rank4_classes")
    result = classify(built(records))
    assert [len({records[i]["class"] for i in members}) for members in result.classes] == [1] * 5
    assert result.undecided == []


def test_mutation_acyclic_quivers_are_proved_apart_from_the_others(shared):
    records = outside(shared, "rank4_mutation_acyclicity")
    result = classify(built(records), max_states=0)
    labels = [{records[i]["mutation_acyclic"] for i in members} for members in result.classes]
    assert all(len(label) == 1 for label in labels)
    assert all(labels[a] == labels[b] == {False} for a, b in result.undecided)


def test_phases_of_one_geometry_join(shared):
    records = [record for record in outside(shared, "brane_tilings") if not record["has_loops"]]
    labels = classify(built(records)).labels
    geometries = [record["class"] for record in records]
    assert len(set(zip(geometries, labels, strict=True))) == len(set(geometries)) < len(records)


@pytest.mark.parametrize(
    ("name", "count", "unoriented"), [("dP1", 1, 1), ("dP2", 3, 2), ("dP3", 6, 4), ("F0", 2, 2)]
)
def test_toric_phases(name, count, unoriented):
    (quiver,) = scrambles([named(name)], 1)
    phases = quiver.minimal_phases()
    assert (len(phases), len(phases.up_to_reversal()), phases.proved) == (count, unoriented, True)
    assert all(set(phase.ranks()) == {1} for phase in phases)
    assert [quiver.seiberg_dual(path) for path in phases.paths()] == list(phases)


@pytest.mark.parametrize("name", ["A5", "D5", "affine D4", "B4", "Q13", "SQCD(3,5)"])
def test_minimal_phases_of_a_finite_class_are_its_simplest_members(name):
    (quiver,) = scrambles([named(name)], 1)
    sizes = [member.theory.complexity for member in quiver.mutation_class()]
    phases = quiver.minimal_phases()
    assert (len(phases), phases.proved, phases.complete) == (sizes.count(min(sizes)), True, True)
    assert quiver.minimal_phase().theory.complexity == min(sizes)


def test_minimality_is_claimed_only_with_a_proof():
    assert sorted(theories.conifold(3001, 3004).minimal_phase().ranks()) == [1, 4]
    assert theories.conifold(3001, 3004).minimal_phases(max_states=50).proved
    assert not theories.Ypq(3, 1).without_ranks().minimal_phases(max_states=500).proved
    assert not SeibergQuiver(["E", 6, [1, 1]]).minimal_phases(max_states=10).complete


def test_a_pair_that_stays_open_is_never_searched_twice_with_one_seed():
    seeds = []

    class Hopeless:
        def search(self, source, target, budget, labelled):
            seeds.append(budget.seed)

    far = scrambled(named("Gr(6,13)"), 400, np.random.default_rng(0), cap=3)
    pair = [SeibergQuiver.from_theory(theory) for theory in (named("Gr(6,13)"), far)]
    classify(pair, method=Hopeless(), max_states=20_000, timeout=None, seed=5)
    assert seeds[0] == 5
    assert len(set(seeds)) == len(seeds) > 1
