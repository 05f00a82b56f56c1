"""Data sets: their labels against an independent search, their splits, and their files."""

import pickle
import re

import networkx as nx
import numpy as np
import pytest

from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import ForbiddenMove, Theory
from sage_seiberg.methods.solve import solve
from sage_seiberg.networks.paper.datasets import PairSet, Quivers, make_dataset
from sage_seiberg.networks.paper.retreats import retreat


def ball(seed, depth):
    """The labelled duality graph, with each edge's moves."""
    graph = nx.DiGraph()
    layer = [seed]
    for _ in range(depth):
        known = {seed, *graph}
        for theory in layer:
            for k in range(seed.size):
                try:
                    child = theory.dualize([k])
                except ForbiddenMove:
                    continue
                for edge in [(theory, child), (child, theory)][: 1 + seed.reversible]:
                    graph.add_edge(*edge)
                    graph.edges[edge].setdefault("moves", set()).add(k)
        layer = [theory for theory in graph if theory not in known]
    return graph


def best_moves(graph, distances, source, target):
    nearer = [c for c in graph[source] if distances[c].get(target) == distances[source][target] - 1]
    return sum(1 << k for child in nearer for k in graph[source][child]["moves"])


def best_class_moves(graph, distances, source, target):
    left = distances[source.key()][target.key()] - 1
    nearer = [child for child in graph[source] if distances[child.key()].get(target.key()) == left]
    return sum(1 << k for child in nearer for k in graph[source][child]["moves"])


@pytest.mark.parametrize("along_paths", [False, True])
@pytest.mark.parametrize(
    "seed", [named("dP2"), named("A4"), named("B3"), named("D5").with_ranks([1, 2, 2, 1, 1])], ids=repr
)
def test_distances_and_best_moves_are_those_of_the_ball(seed, along_paths):
    pairs = make_dataset([seed], pairs=25, depth=3, along_paths=along_paths)
    graph = ball(seed, 3)
    distances = dict(nx.all_pairs_shortest_path_length(graph))
    quotient = nx.DiGraph((a.key(), b.key()) for a, b in graph.edges)
    classes = dict(nx.all_pairs_shortest_path_length(quotient))
    assert len(pairs) > 10
    for row in pairs.frame().itertuples():
        source, target = pairs.pair(row.Index)
        assert row.distance == distances[source][target] > 0
        assert row.distance_up_to_relabelling == nx.shortest_path_length(quotient, source.key(), target.key())
        assert row.best_moves == best_moves(graph, distances, source, target)
        back = best_moves(graph, distances, target, source) if seed.reversible else 0
        assert pairs.columns["moves"][row.Index, 1] == back
        forward, back = pairs.columns["moves_up_to_relabelling"][row.Index]
        assert forward == row.best_moves_up_to_relabelling == best_class_moves(graph, classes, source, target)
        assert back == (best_class_moves(graph, classes, target, source) if seed.reversible else 0)


def test_a_small_ball_gives_every_pair_once():
    pairs = make_dataset("dP0", pairs=1000, depth=3)
    assert len(pairs) == len({frozenset(pairs.pair(row)) for row in range(len(pairs))}) == 22 * 21 // 2


def test_splits_share_no_pair_up_to_isomorphism_order_or_ranks():
    seed = named("dP3")
    variants = [seed, seed.permuted([3, 1, 5, 0, 2, 4]), seed.with_ranks(None), seed.dualize([0])]
    pairs, splits = make_dataset(variants, pairs=150, depth=2), {}
    for row, split in enumerate(pairs.frame().split):
        key = frozenset(theory.with_ranks(None).key() for theory in pairs.pair(row))
        assert splits.setdefault(key, split) == split
    assert len(splits) < len(pairs) / 4
    assert set(splits.values()) == {"train", "validation", "test"}


def test_the_seed_fixes_the_pairs():
    first, again, other = (make_dataset("dP3", 30, 3, seed).columns["words"] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_file_keeps_huge_ranks_frozen_nodes_and_names(tmp_path):
    seeds = {"=huge, 'é'": named("dP1").with_ranks([10**5000] * 4), "flavours": named("SQCD(3,5)")}
    pairs = make_dataset(seeds, pairs=3, depth=2)
    pairs.save(tmp_path / "pairs.safetensors")
    loaded = PairSet.load(tmp_path / "pairs.safetensors")
    assert loaded.seeds == seeds
    assert loaded.frame().equals(pairs.frame())
    assert [loaded.pair(row) for row in range(len(pairs))] == [pairs.pair(row) for row in range(len(pairs))]


def test_a_pickle_holds_a_record_and_names_no_module_that_may_move():
    pairs = make_dataset(["dP1", "B3"], pairs=3, depth=2)
    stored = pickle.dumps(pairs, 0)
    assert set(re.findall(rb"sage_seiberg(?:\.\w+)+", stored)) == {
        b"sage_seiberg.core.stored",
        b"sage_seiberg.learning",
    }
    loaded = pickle.loads(stored)
    assert loaded.seeds == pairs.seeds
    assert loaded.frame().equals(pairs.frame())


def test_batches_hold_the_pairs_in_the_order_asked():
    pairs = make_dataset(["dP3", "Y(3,1)"], pairs=10, depth=3)
    rows = np.random.default_rng(0).permutation(len(pairs))
    matrices = np.array([[theory.matrix for theory in pairs.pair(row)] for row in rows])
    assert np.allclose(Quivers(pairs).logs(rows), np.log1p(matrices).swapaxes(0, 1))


def test_a_seed_with_no_allowed_move_gives_no_pairs():
    assert len(make_dataset([Theory.from_adjacency([[0, 1], [0, 0]], [1, 1])])) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seeds": []}, "at least one seed"),
        ({"seeds": "A40"}, "at most 31"),
        ({"pairs": 0}, "positive"),
        ({"depth": 0}, "depth"),
        ({"seeds": "nonsense"}, "no theory is named"),
    ],
)
def test_bad_requests_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        make_dataset(**arguments)


def test_a_retreat_mostly_adds_its_moves_to_the_distance_and_never_more():
    pairs = make_dataset("C3/Z7", pairs=10, depth=2)
    rows, rng = np.arange(len(pairs)), np.random.default_rng(0)
    matrices, best = Quivers(pairs).matrices(rows)[0], pairs.columns["moves"][:, 0].astype(np.int64)
    made = retreat(matrices, np.ones((len(rows), 7), np.int64), best, np.full(len(rows), 2), True, rng)
    assert (made == 2).all()
    ends = (
        (source.sibling(matrix), target)
        for (source, target), matrix in zip(map(pairs.pair, rows), matrices, strict=True)
    )
    words = [solve(*pair, shortest=True, up_to_equivalence=False).word for pair in ends]
    gains = np.array([*map(len, words)]) - pairs.columns["distance"]
    assert gains.max() == 2
    assert np.mean(gains == 2) > 0.9
    assert np.mean([bits >> word[0] & 1 for bits, word in zip(best, words, strict=True)]) > 0.9
