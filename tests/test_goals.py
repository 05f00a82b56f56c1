"""Searches for a property, and mutation loops."""

import json
import math
import pickle
from itertools import permutations

import numpy as np
import pytest

from sage_seiberg import SeibergQuiver, theories
from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.triangulations import surface
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.methods.goals.subquiver import contains
from sage_seiberg.methods.loops import find_loops, loop_order
from sage_seiberg.methods.members import find_member
from sage_seiberg.proofs.criteria import ACYCLIC
from sage_seiberg.proofs.obstructions import obstruction
from sage_seiberg.search.budget import Budget


def cycle(*weights):
    return Theory.from_adjacency(np.roll(np.diag(weights), 1, 1))


def random_quiver(rng, size, top):
    upper = np.triu(rng.integers(-top, top + 1, (size, size)), 1)
    return Theory.from_exchange(upper - upper.T)


def test_the_triangle_grid_is_four_moves_from_an_acyclic_quiver():
    result = theories.triangle_grid(3).find_dual("acyclic", shortest=True)
    assert len(result.path) == 4 and "none is shorter" in result.reason
    assert result.path.target().digraph().is_directed_acyclic()


@pytest.mark.parametrize("name", ["D40", "T(5,6,7)", "affine E8", "F4", "Gr(3,8)"])
def test_a_scrambled_tree_is_found_again(name):
    quiver = SeibergQuiver.from_theory(scrambled(named(name), 25, np.random.default_rng(0)))
    assert quiver.seiberg_dual(quiver.find_dual("acyclic").path).digraph().is_directed_acyclic()


@pytest.mark.parametrize(
    ("build", "criterion"),
    [
        (lambda: cycle(3, 3, 3), "triangle"),
        (lambda: cycle(1, 2, 1, 2), "coxeter_root"),
        (lambda: surface(0, 1, [3, 4]), "finite_class"),
        (lambda: Theory.from_adjacency([[0, 0, 0, 0], [2, 0, 0, 2], [2, 1, 0, 0], [0, 0, 2, 0]]), "unsteady"),
    ],
)
def test_the_lack_of_an_acyclic_member_is_proved(build, criterion):
    proof = find_member(build(), "acyclic", Budget()).proof
    assert proof.theorem == criterion and proof.verify(build())


def test_no_criterion_denies_a_class_its_acyclic_member():
    rng = np.random.default_rng(0)
    for _ in range(25):
        size = rng.integers(3, 7)
        quiver = scrambled(Theory.from_adjacency(np.triu(rng.integers(3, size=(size, size)), 1)), 4, rng)
        assert not any(obstruction(quiver, [], quiver, ACYCLIC, effort, Budget()) for effort in (0, 1))


def test_the_four_node_quivers_are_all_decided_as_published(shared):
    rng = np.random.default_rng(0)
    for record in json.loads((shared / "outside/rank4_mutation_acyclicity.json").read_text())["quivers"]:
        outcome = find_member(
            scrambled(Theory.from_adjacency(record["adjacency"]), 8, rng), "acyclic", Budget()
        )
        assert outcome.status == ("dual" if record["mutation_acyclic"] else "not_dual"), record["name"]


def test_a_multiple_arrow_is_found_just_in_infinite_type():
    for name in "affine E7", "affine D20", "Gr(4,9)", "affine BC3":
        end = named(name).dualize(find_member(named(name), "multiple arrow", Budget()).word)
        assert (np.array(end.exchange) * np.array(end.exchange).T).min() <= -4
    assert [find_member(named(name), "multiple_arrow", Budget()).status for name in ("D40", "G2")] == [
        "not_dual"
    ] * 2


def test_a_full_subquiver_is_found_as_by_trying_every_map():
    rng = np.random.default_rng(0)
    for _ in range(60):
        quiver, pattern = random_quiver(rng, 5, 1), random_quiver(rng, rng.integers(1, 5), 1)
        expected = any(quiver.permuted(nodes) == pattern for nodes in permutations(range(5), pattern.size))
        assert contains(quiver, pattern, Budget()) == expected


def test_a_goal_keeps_to_ranks_labels_and_frozen_nodes():
    quiver = theories.sqcd(3, 5).without_superpotential()
    assert len(quiver.find_dual(lambda dual: 2 in dual.ranks()).path) == 1
    result = quiver.find_dual(lambda dual: 4 in dual.ranks())
    assert result.status == "not_dual" and result.proof.verify(quiver)
    line = SeibergQuiver(["A", 3]).relabel("abc")
    path = line.find_dual(lambda dual: dual.digraph().has_edge("a", "c"), up_to_equivalence=False).path
    assert line.seiberg_dual(path).digraph().has_edge("a", "c")


def test_a_function_that_reads_labels_is_not_told_that_there_is_no_dual():
    def reversed_arrow(dual):
        return dual.digraph().has_edge("b", "a")

    assert len(SeibergQuiver(["A", 2]).relabel("ab").find_dual(reversed_arrow).path) == 1


def test_a_function_sees_the_frozen_nodes_in_their_places():
    seen = set()
    quiver = SeibergQuiver(["D", 7]).framed()
    quiver.find_dual(lambda dual: seen.add(tuple(dual.frozen_vertices())), max_states=1500)
    assert seen == {tuple(quiver.frozen_vertices())}


def test_a_goal_that_is_never_met_ends_unknown_and_a_wrong_one_is_refused():
    assert theories.del_pezzo(1).find_dual(lambda dual: False, max_states=300).status == "unknown"
    with pytest.raises(ValueError, match="'acyclic'"):
        theories.del_pezzo(1).find_dual("tree")


def seed_order(theory, loop, most):
    """Turn the framed matrix round the loop, and return when it first comes back."""
    start = state = Theory.from_exchange(np.vstack([theory.exchange, np.identity(theory.size, int)]))
    for turns in range(1, most + 1):
        state = state.dualize(loop.word).permuted([*np.argsort(loop.image), *range(theory.size, start.size)])
        if state == start:
            return turns
    return math.inf


@pytest.mark.parametrize("name", ["A3", "D4", "B3", "affine A(2,1)", "Markov", "Gr(3,7)"])
def test_loops_come_back_and_have_the_order_of_their_seed(name):
    theory = scrambled(named(name).with_ranks(None), 3, np.random.default_rng(0))
    loops = find_loops(theory, Budget(), 4)
    assert loops
    for loop in loops:
        assert theory.dualize(loop.word).permuted(np.argsort(loop.image)) == theory
        assert 1 < loop_order(theory, loop, Budget()) == seed_order(theory, loop, 40)


def test_a_loop_pickles_and_keeps_the_ranks():
    quiver = theories.del_pezzo(3)
    loop = pickle.loads(pickle.dumps(quiver.mutation_loops(max_loops=1)[0]))
    assert quiver.seiberg_dual(loop).is_isomorphic(quiver) and loop.order() > 1
