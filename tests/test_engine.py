"""The canonical form, the store and the loops, against plain and slow references."""

import tracemalloc
from itertools import permutations

import numpy as np
import pytest

from sage_seiberg.catalogue.names import named
from sage_seiberg.core.matrices import CEILINGS
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import ForbiddenMove, Theory
from sage_seiberg.core.walks import random_walk, scrambled
from sage_seiberg.methods.solve import relate, solve
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.energy import Energy


def regular(size, degree, rng):
    a = np.zeros((size, size), int)
    for _ in range(degree):
        a[np.arange(size), rng.permutation(size)] = 1
    np.fill_diagonal(a, 0)
    return a


def random_theory(rng):
    """A small theory, perhaps with pairs, frozen nodes and anomalous ranks."""
    size = int(rng.integers(2, 5))
    a = rng.integers(0, 3, (size, size)) * (1 - np.eye(size, dtype=int))
    if rng.random() < 0.6:
        a = np.maximum(a - a.T, 0)
    ranks = rng.integers(1, 5, size) if rng.random() < 0.6 else None
    return Theory.from_adjacency(a, ranks, [0] if rng.random() < 0.3 else [])


def children(theory):
    for k in range(theory.size):
        try:
            yield theory.dualize([k])
        except ForbiddenMove:
            continue


def layers(theory, depth, labelled):
    seen, found = {theory.key(labelled)}, [[theory]]
    for _ in range(depth):
        new = {child.key(labelled): child for parent in found[-1] for child in children(parent)}
        found.append([child for key, child in new.items() if key not in seen])
        seen |= new.keys()
    return found


def test_keys_are_equal_exactly_for_isomorphic_regular_quivers():
    rng = np.random.default_rng(1)
    orders = np.array(list(permutations(range(6))))
    pairs = set()
    for _ in range(300):
        a = regular(6, int(rng.integers(1, 3)), rng)
        least = min(map(bytes, a[orders[:, :, None], orders[:, None, :]].astype(np.uint8)))
        pairs.add((least, Theory.from_adjacency(a).key()))
    assert len(pairs) == len({least for least, _ in pairs}) == len({key for _, key in pairs})


def test_keys_survive_relabelling_with_many_symmetries():
    rng = np.random.default_rng(2)
    for copies in [1, 2, 5] * 30:
        theory = Theory.from_adjacency(np.kron(np.eye(copies, dtype=int), regular(9, 2, rng)))
        assert theory.permuted(rng.permutation(theory.size)).key() == theory.key()


def test_colour_refinement_alone_would_merge_a_hexagon_and_two_triangles():
    hexagon, triangle = (np.roll(np.eye(size, dtype=int), 1, 1) for size in (6, 3))
    two = Theory.from_adjacency(np.kron(np.eye(2, dtype=int), triangle))
    assert Store([Theory.from_adjacency(hexagon)]).find(two) is None


@pytest.mark.parametrize("labelled", [False, True])
def test_a_ball_has_the_layers_of_a_plain_search(labelled):
    rng = np.random.default_rng(3)
    near_the_limit = named("dP0").with_ranks([CEILINGS[3] // 20] * 3)
    for theory in [near_the_limit, *(random_theory(rng) for _ in range(40))]:
        sizes = [len(layer) for layer in layers(theory, 4, labelled) if layer]
        assert Ball(theory, labelled).grow(4).layers == np.cumsum(sizes).tolist()


@pytest.mark.parametrize("labelled", [False, True])
def test_shortest_is_the_distance_even_when_moves_are_one_way(labelled):
    rng = np.random.default_rng(4)
    for theory in [named("dP0").dualize([0, 1, 2] * 3), *(random_theory(rng) for _ in range(60))]:
        for distance, layer in enumerate(layers(theory, 5, labelled)):
            for target in layer[:1]:
                assert (
                    len(solve(theory, target, shortest=True, up_to_equivalence=not labelled).word) == distance
                )


@pytest.mark.parametrize("method", ["auto", "descent", "bfs", "lca"])
def test_every_forward_walk_is_found_and_its_reverse_is_related(method):
    rng = np.random.default_rng(5)
    for _ in range(120):
        source = random_theory(rng)
        target = scrambled(source, 5, rng)
        outcome = solve(source, target, method)
        assert source.dualize(outcome.word) == target.permuted(outcome.relabeling)
        outcome, word = relate(target, source, method)
        assert target.dualize(outcome.word) == source.dualize(word).permuted(outcome.relabeling)


def test_two_theories_with_only_a_common_dual_are_related():
    first = Theory.from_adjacency([[0, 1, 0], [0, 0, 2], [0, 1, 0]])
    second = Theory.from_adjacency([[0, 1, 0], [0, 0, 3], [0, 2, 0]])
    assert solve(first, second, max_states=2000).status == "unknown"
    assert relate(first, second)[0].status == "dual"


def test_the_energy_of_a_move_is_that_of_the_quiver_it_builds():
    rng, energy = np.random.default_rng(6), Energy(0.5, 0.1, 2.0)
    for name in ("dP3", "Gr(4,9)", "B5", "Y(4,2)"):
        theory = random_walk(named(name), 12, rng, cap=9)[0]
        scores = energy(Store([theory]), np.array([0]), 0)[0]
        assert scores == pytest.approx([energy.of(child) for child in children(theory)])


@pytest.mark.parametrize("method", ["auto", "descent", "bfs", "lca"])
@pytest.mark.parametrize("limit", [0, 1, 30, 700])
def test_a_search_that_runs_out_says_unknown_and_keeps_to_its_budget(method, limit):
    rng = np.random.default_rng(7)
    source, target = (scrambled(named("Gr(5,11)"), 200, rng, 3) for _ in range(2))
    outcome = solve(source, target, method, max_states=limit)
    assert (outcome.status, "max_states" in outcome.reason) == ("unknown", True)
    assert outcome.explored <= limit + source.size


def test_a_search_stops_at_its_memory_limit(monkeypatch):
    monkeypatch.setattr("sage_seiberg.search.budget.MAX_BYTES", 1 << 20)
    outcome = solve(named("Y(4,1)"), named("Y(4,3)"), "bfs")
    assert (outcome.status, "memory" in outcome.reason) == ("unknown", True)


def test_a_wrong_word_is_never_reported_as_dual():
    class Liar:
        def search(self, source, target, budget, labelled):
            return [0]

    assert solve(named("dP0"), named("dP0").dualize([0, 1]), Liar()).status == "unknown"


def test_an_exhausted_class_is_a_proof():
    outcome = solve(named("A4"), named("D4"), "bfs")
    assert (outcome.status, "6 members" in outcome.reason) == ("not_dual", True)


@pytest.mark.parametrize(
    "options", [{"timeout": -1}, {"timeout": np.nan}, {"max_states": 1.5}, {"n_jobs": 0}]
)
def test_a_bad_limit_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Budget(**options)


def test_time_spent_compiling_is_not_charged(monkeypatch):
    budget = Budget(timeout=3600)
    budget.deadline -= 7200
    assert budget.late
    monkeypatch.setattr("sage_seiberg.core.jit._WATCHER.seconds", 1e6)
    assert not budget.late


def test_memory_follows_the_arrows_and_not_the_cube_of_the_nodes():
    source = named("A300")
    tracemalloc.start()
    assert solve(source, source.dualize([7, 150]), "lca", timeout=None).status == "dual"
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 200 << 20
