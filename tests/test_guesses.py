"""What tells a right anchor from a wrong one: gradings, looks, and the judge."""

import numpy as np
import pytest

from sage_seiberg import Auto, Guided
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.products import framed
from sage_seiberg.catalogue.triangulations import surface
from sage_seiberg.catalogue.words import cartan_matrix, longest_word, word_quiver
from sage_seiberg.core.theory import Theory
from sage_seiberg.learning import train
from sage_seiberg.methods.registry import pathfinder
from sage_seiberg.methods.solve import solve
from sage_seiberg.networks.judge.games import LARGEST, SMALLEST, built_in_pair
from sage_seiberg.networks.judge.objective import played
from sage_seiberg.networks.judge.verdicts import Judge
from sage_seiberg.search.anchors import dives
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.campaign import Campaign
from sage_seiberg.search.evidence import FACTS, evidence
from sage_seiberg.search.looks import looks
from sage_seiberg.search.sides import Means, Side
from sage_seiberg.search.trails import Trail

QUIVERS = {
    "grid": named("Gr(4,9)"),
    "valued": named("B6"),
    "ranked": named("Y(4,2)"),
    "frozen": framed(named("affine D5")),
    "surface": surface(1, 0, [2], 3),
}
each_quiver = pytest.mark.parametrize("quiver", QUIVERS.values(), ids=QUIVERS)


def anchored(quiver, nodes):
    side = Side.start(Trail(quiver, 0), False)
    for colour, node in enumerate(nodes):
        side = side.fixing(1.0 * (side.nodes == node), np.uint64(colour + 1))
    return side


def seen(side):
    return looks(side, side.twist(Means(Budget(timeout=None), np.random.default_rng(0), 3)))


@each_quiver
@pytest.mark.parametrize("seed", range(4))
def test_no_move_elsewhere_changes_the_anchors_or_a_variable(quiver, seed):
    rng = np.random.default_rng(seed)
    *anchors, kept = rng.choice(quiver.gauge, 3, replace=False)
    moved, others = quiver, np.setdiff1d(quiver.gauge, [*anchors, kept])
    for k in rng.choice(others, 40).tolist():
        moved = after if (after := moved.dualize([k])).arrows.max() < 9 else moved
    order = rng.permutation(quiver.size)
    place = order.argsort()
    ours, theirs = anchored(quiver, anchors), anchored(moved.permuted(order), place[anchors])
    u, v = ours.nodes.searchsorted(kept), theirs.nodes.searchsorted(place[kept])
    assert ours.signature == theirs.signature
    assert ours.gradings[u] == theirs.gradings[v]
    if (left := seen(ours)).mutual.any() and (right := seen(theirs)).mutual.any():
        assert left.hashes[u] == right.hashes[v]


def test_gradings_see_which_anchors_lie_on_one_loop():
    """Two double arrows, joined so that they are one component, each close a loop with two of four anchors."""

    def side(loops):
        arrows = np.zeros((9, 9), int)
        arrows[4, 5] = arrows[6, 7] = 2
        for tail, anchors in zip((4, 6), loops, strict=True):
            arrows[tail + 1, anchors] = arrows[anchors, tail] = 1
        arrows[8, 4] = arrows[8, 6] = 2
        return anchored(Theory.from_adjacency(arrows), range(4))

    first, mirrored, other = side([[0, 1], [2, 3]]), side([[2, 3], [1, 0]]), side([[0, 2], [1, 3]])
    assert sorted(first.colours) == sorted(other.colours)
    assert first.signature == mirrored.signature != other.signature


@each_quiver
def test_the_judge_is_told_the_same_in_any_labels(quiver):
    order = np.random.default_rng(0).permutation(quiver.size)
    ours, renamed = anchored(quiver, []), anchored(quiver.permuted(order), [])
    left, right = seen(ours), seen(renamed)
    u, v = (left.hashes[:, None] == left.hashes).nonzero()
    w = renamed.nodes.searchsorted(order.argsort()[ours.nodes[v]])
    facts = evidence((ours, ours), (left, left), (u, v), 0)
    assert facts.shape == (len(u), FACTS)
    assert evidence((ours, renamed), (left, right), (u, w), 0) == pytest.approx(facts, abs=1e-4)


def test_the_judge_learns_on_pairs_with_equal_invariants():
    rng = np.random.default_rng(0)
    for source, target in (built_in_pair(rng) for _ in range(12)):
        assert SMALLEST <= source.size <= LARGEST
        assert solve(source, target, timeout=None, max_states=0).status != "not_dual"


def test_the_guesses_that_held_account_for_every_node():
    pair = surface(2, 0, [2], 3), surface(2, 0, [2], 3, seed=1)
    assert played(pair, Judge(), 0)[:, FACTS].sum() == pair[0].size


def test_a_judge_trained_on_your_own_pairs_steers_a_search(tmp_path):
    pairs = [(surface(3, 0, [1], 3, seed=seed), surface(3, 0, [1], 3, seed=seed + 1)) for seed in range(3)]
    card = train("judge", pairs[:2], tmp_path, steps=20, start="shipped", progress=False)
    assert card["run"]["won"] == 24
    assert pathfinder("auto", tmp_path) == Auto(judge=tmp_path)
    assert solve(*pairs[2], Guided(judge=tmp_path), timeout=None, max_states=10**6).status == "dual"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([named("A5")], "pairs of dual quivers"),
        ([(named("A5"), named("A6"))], "one size"),
        ([(named("A5"), named("D5"))], "too few"),
    ],
)
def test_the_judge_refuses_what_it_cannot_learn_from(data, message, tmp_path):
    with pytest.raises((TypeError, ValueError), match=message):
        train("judge", data, tmp_path, progress=False)


def test_the_shipped_judge_saves_steps_on_a_type_that_it_never_saw():
    def steps(pair, judge):
        found = dives(Campaign(*pair, Budget(timeout=None), False), judge=judge)
        return next(count for count, step in enumerate(found) if step and not len(step[0].nodes))

    rng, cartan = np.random.default_rng(0), cartan_matrix(Type("B", 9))
    words = [longest_word(cartan, (rng.permutation(9) + 1 for _ in range(99))) for _ in range(12)]
    pairs = [[word_quiver(cartan, word) for word in words[k : k + 2]] for k in range(0, 12, 2)]
    judged, plain = (sum(steps(pair, judge) for pair in pairs) for judge in (Judge(), None))
    assert judged < plain
