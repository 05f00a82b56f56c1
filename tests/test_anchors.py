"""Pairs from different constructions, and the rows and maps that join them."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.products import framed, mutable_part, triangle_product
from sage_seiberg.catalogue.words import cartan_matrix, word_quiver
from sage_seiberg.core.replay import replay
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.core.walks import random_walk
from sage_seiberg.methods.solve import solve
from sage_seiberg.networks.guide.advice import Guide
from sage_seiberg.search.anchors import advance, matching
from sage_seiberg.search.anneal import anneal
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.campaign import Campaign
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.growing import grown
from sage_seiberg.search.layers import product_route
from sage_seiberg.search.reddening import checked, reddening
from sage_seiberg.search.tapes import Tape, TwistTape
from sage_seiberg.search.tropical import walk_down

NATURAL = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "natural_pairs.py"))
each_quiver = pytest.mark.parametrize("name", ["A6", "B5", "F4", "Gr(4,9)", "affine D5"])


def twist_of(quiver):
    return TwistTape.of(quiver, Tape(quiver, np.array(reddening(quiver, Budget(timeout=None)).word)))


def by_anchors(source, target, labelled=False):
    campaign = Campaign(source, target, Budget(timeout=None), labelled)
    return advance(matching(campaign), campaign, 10**6).word


@each_quiver
def test_a_tape_moves_rows_as_the_rule_moves_frozen_nodes_and_back(name):
    quiver = named(name)
    word = random_walk(quiver, 25, np.random.default_rng(0), cap=4)[1]
    tape, rows = Tape(quiver, np.array(word)), np.identity(quiver.size)
    tape.carry(rows)
    assert rows.T.tolist() == [
        row[: quiver.size] for row in framed(quiver).dualize(word).exchange[quiver.size :]
    ]
    tape.carry(rows, turn=-1.0)
    assert (rows == np.identity(quiver.size)).all()


@each_quiver
def test_the_twist_gives_the_f_vectors_that_the_way_from_an_open_seed_gives(name):
    start = named(name)
    quiver, word = random_walk(start, 25, np.random.default_rng(1), cap=4)
    rows, fs = np.identity(start.size), np.zeros((start.size, start.size))
    Tape(start, np.array(word)).carry(rows, fs)
    twist = twist_of(start).moved(word, np.arange(start.size))
    assert fs.any()
    assert (twist.f_vectors(rows) == fs).all()
    back, height = walk_down(quiver, rows, fs, np.random.default_rng(0).random(99), 50, 0.0)
    assert (height, quiver.dualize(back).key()) == (0, start.key())


@each_quiver
def test_the_twist_of_a_subquiver_negates_its_framing(name):
    start = named(name)
    word, nodes = random_walk(start, 25, np.random.default_rng(2), cap=4)[1], np.arange(1, start.size - 1)
    unit = np.identity(len(nodes))
    assert (twist_of(start).moved(word, nodes).forward(unit, 0 * unit)[0] == -unit).all()


@pytest.mark.parametrize("family", NATURAL["FAMILIES"])
def test_two_constructions_are_joined_by_a_usable_word_with_no_network(family):
    for pair in NATURAL["pairs"](3, [26], [family]):
        word = solve(pair.source, pair.target, "descent", timeout=None, max_states=3_000_000).word
        assert len(word) <= 8 * pair.source.size


def test_anchors_keep_frozen_labels_in_place():
    source, target = framed(named("Gr(4,9)")), framed(named("Gr(4,9)"), -1)
    assert replay(source, by_anchors(source, target, Labelled.FROZEN), target, Labelled.FROZEN)[12:] == [
        *range(12, 24)
    ]


def test_anchors_respect_ranks():
    (pair,) = NATURAL["pairs"](0, [24], ["toric phases"])
    assert pair.source.dualize(by_anchors(pair.source, pair.target)).key() == pair.target.key()


def test_anchors_never_claim_that_there_is_no_path():
    outcome = solve(named("T(4,6,9)"), named("T(5,5,9)"), "descent", max_states=30_000)
    assert outcome.status == "unknown"


def test_a_twist_is_no_longer_for_a_way_there_and_back():
    quiver, nodes = named("Gr(4,9)"), np.arange(12)
    twist, word = twist_of(quiver), [0, 11, 5, 11, 6]
    back = twist.moved(word, nodes).moved(word[::-1], nodes)
    assert len(back.tape.word) == len(twist.tape.word)


def test_a_large_plabic_graph_is_peeled_in_the_first_round():
    quiver = mutable_part(NATURAL["random_plabic"](9, 20, np.random.default_rng(1)))
    assert reddening(quiver, Budget(timeout=None), rounds=1)


@pytest.mark.parametrize("family", ["divides", "double braids", "divides of lines"])
def test_a_grown_sequence_is_reddening(family):
    (pair,) = NATURAL["pairs"](301, [50], [family])
    quiver, budget = mutable_part(pair.target), Budget(timeout=None)
    assert checked(quiver, grown(quiver, 50, budget, np.random.default_rng(0)), budget)


def test_growing_gives_up_on_a_quiver_with_no_reddening_sequence():
    assert grown(named("Markov").with_ranks(None), 5, Budget(timeout=None), np.random.default_rng(0)) is None


@pytest.mark.parametrize("ranked", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_bare_toric_phases_are_joined_by_square_moves(ranked, seed):
    rng = np.random.default_rng(seed)
    _, source, target = NATURAL["toric_phases"](ranked, 110, rng)
    outcome = solve(source, target.permuted(rng.permutation(target.size)), timeout=None, max_states=100_000)
    assert outcome.stage == "tiling"
    assert source.dualize(outcome.word).key() == target.key()


@pytest.mark.parametrize("seed", range(20))
def test_triangle_products_of_two_trees_are_joined_in_any_orientation(seed):
    rng = np.random.default_rng(seed)
    trees = [
        NATURAL["from_arrows"](
            n, [(int(rng.integers(max(0, i - 1 - seed % 4), i)), i, 1) for i in range(1, n)]
        )
        for n in rng.integers(6, 13, 2).tolist()
    ]
    source, target = (
        triangle_product(*(NATURAL["reoriented"](tree, rng) for tree in pair))
        for pair in (trees, trees[::-1])
    )
    outcome = solve(source, target.permuted(rng.permutation(target.size)), max_states=10_000)
    assert outcome.stage == "product"
    assert source.dualize(outcome.word).key() == target.key()


def test_products_keep_their_ranks():
    star = np.zeros((5, 5), int)
    star[0, 1:] = 1
    factors = [Theory.from_adjacency(arrows) for arrows in (star, star.T)]
    ranks = np.kron([2, 1, 1, 1, 1], [2, 1, 1, 1, 1])
    source, target = (triangle_product(factor, factors[0]).with_ranks(ranks) for factor in factors)
    assert source.dualize(product_route(source, target, False).word).key() == target.key()
    assert not product_route(source, target.with_ranks(2 * ranks), False)


def test_the_guide_lets_the_anchors_join_more_sparse_quivers():
    def joined(sparse, advice):
        campaign = Campaign(grid, sparse, Budget(150_000, timeout=None), False)
        return bool(advance(matching(campaign, advice), campaign, 150_000))

    grid, rng = word_quiver(cartan_matrix(Type("D", 6)), [1, 2, 3, 4, 5, 6] * 10), np.random.default_rng(0)
    walks = (
        anneal(grid, Budget(timeout=None), False, Energy(1, 0, 0), (0.7, 0.3), 20_000, rng) for _ in range(5)
    )
    quivers = [*map(grid.dualize, walks)]
    guided, plain = (sum(joined(quiver, advice) for quiver in quivers) for advice in (Guide().advice, None))
    assert guided > plain
