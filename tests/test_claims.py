"""Every claim about a class holds against plain enumeration, on every kind of quiver."""

import numpy as np
import pytest
from test_soundness import KINDS

from sage_seiberg import SeibergQuiver, TooManyDigits, classify, set_digit_limit, theories
from sage_seiberg.core.walks import random_walk, scrambled
from sage_seiberg.methods.solve import solve
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget

each_kind = pytest.mark.parametrize("kind", KINDS)


def samples(kind, count):
    rng = np.random.default_rng(100 + KINDS.index(kind))
    return rng, [scrambled(kind(rng), rng.integers(4), rng) for _ in range(count)]


def neighbourhood(theory, depth=5):
    store = Ball(theory).grow(depth, Budget(400, None)).store
    return [store.theory(state) for state in range(len(store))]


@each_kind
def test_minimal_phases_are_what_they_claim(kind):
    for theory in samples(kind, 25)[1]:
        quiver = SeibergQuiver.from_theory(theory)
        phases = quiver.minimal_phases(max_states=300, timeout=None)
        (least,) = {phase.theory.complexity for phase in phases}
        keys = {phase.theory.key() for phase in phases}
        assert len(keys) == len(phases)
        assert [quiver.seiberg_dual(path) for path in phases.paths()] == list(phases)
        for other in neighbourhood(theory) if phases.proved else ():
            assert other.complexity >= least, theory.matrix
            assert other.complexity > least or other.key() in keys or not phases.complete, theory.matrix


@each_kind
def test_a_shortest_path_is_as_long_as_the_distance(kind):
    rng, sources = samples(kind, 15)
    for source in sources:
        target = scrambled(source, rng.integers(4), rng)
        ball = Ball(source).grow(3)
        distance = np.searchsorted(ball.layers, ball.store.find(target), side="right")
        assert len(solve(source, target, shortest=True, timeout=None).word) == distance, source.matrix


@each_kind
def test_classify_never_parts_duals_and_joins_by_paths(kind):
    rng, roots = samples(kind, 5)
    roots = [root for root in roots if root.ranked == roots[0].ranked]
    quivers = [SeibergQuiver.from_theory(scrambled(root, steps, rng)) for root in roots for steps in (0, 3)]
    found = classify(quivers, max_states=500, timeout=None)
    for ours, theirs in np.reshape(found.labels, (-1, 2)).tolist():
        assert ours == theirs or found.reason(ours, theirs) is None
    for member, quiver in enumerate(quivers):
        path, other, other_path = found.link(member)
        assert found.labels[other] == found.labels[member]
        assert quiver.seiberg_dual(path).is_isomorphic(quivers[other].seiberg_dual(other_path))


@each_kind
def test_an_identification_replays_to_the_theory_that_it_names(kind):
    for theory in samples(kind, 3)[1]:
        if found := SeibergQuiver.from_theory(theory).identify(timeout=0.2):
            end, named = found.path.source().seiberg_dual(found.path), theories.named(found.name).theory
            ranks = [found.factor * rank for rank in named.ranks] if found.factor else None
            assert end.theory.key() == named.with_ranks(ranks).key()


def test_the_phases_of_dp4_all_have_the_least_rank_sum():
    rng = np.random.default_rng(0)
    for steps in range(12):
        quiver = SeibergQuiver.from_theory(random_walk(theories.del_pezzo(4).theory, steps, rng)[0])
        assert {sum(phase.ranks()) for phase in quiver.minimal_phases(max_states=500)} == {7}


def test_deleting_a_pair_does_not_hide_a_simpler_dual():
    phases = SeibergQuiver.from_adjacency([[0, 3, 0], [0, 0, 5], [1, 3, 0]]).minimal_phases()
    assert phases[0].theory.complexity <= 3
    assert not phases.complete


def test_a_word_whose_numbers_explode_is_refused():
    word = np.random.default_rng(0).integers(12, size=400).tolist()
    with pytest.raises(TooManyDigits, match="set_digit_limit"):
        theories.named("Gr(4,9)").seiberg_dual(word)


def test_the_limit_on_digits_can_be_moved(monkeypatch):
    monkeypatch.setenv("SAGE_SEIBERG_DIGITS", "600")
    low, word = theories.del_pezzo(0).theory, [0, 1, 2] * 5
    with pytest.raises(TooManyDigits):
        low.dualize(word)
    set_digit_limit(6000)
    high = low.dualize(word)
    set_digit_limit(600)
    with pytest.raises(TooManyDigits):
        solve(low, high)
