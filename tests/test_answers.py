"""Only a replayed word says "dual", and only a theorem that holds says "not dual"."""

import numpy as np
import pytest

from sage_seiberg import LCA
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.methods.solve import solve
from sage_seiberg.proofs.acyclic import acyclic
from sage_seiberg.proofs.proof import Proof
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.best_first import best_first
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.goals import Exhausted, Found, GaveUp, where


class Claiming:
    def __init__(self, claim):
        self.claim = claim

    def search(self, source, target, budget, labelled):
        return self.claim


def test_a_search_of_another_pair_proves_nothing():
    class Astray:
        def search(self, source, target, budget, labelled):
            assert best_first(source, named("D4"), budget) is None

    assert solve(named("A4"), named("A4").dualize([1]), Astray()).status == "unknown"


@pytest.mark.parametrize(
    "claim",
    [
        Exhausted(0, 6),
        Exhausted(1, 1),
        Proof("invariant", ["smith", "slow"], "trust me"),
        Proof("closure", "slow"),
        Proof("nodes"),
        Proof("no such theorem"),
    ],
)
def test_a_false_claim_is_not_believed(claim):
    assert solve(named("A4"), named("A4").dualize([1, 2]), Claiming(claim)).status == "unknown"


def test_a_true_proof_of_a_users_is_accepted_with_its_own_reason():
    outcome = solve(named("A4"), named("D4"), Claiming(Proof("invariant", ["smith", "quick"], "trust me")))
    assert outcome.status == "not_dual"
    assert "Smith form" in outcome.reason


@pytest.mark.parametrize(
    ("method", "theorem"), [("auto", "invariant"), ("bfs", "exhausted"), ("descent", "exhausted")]
)
def test_a_proof_holds_of_its_pair_alone(method, theorem):
    proof = solve(named("A4"), named("D4"), method).proof
    assert proof.theorem == theorem
    assert proof.verify(named("A4"), named("D4"))
    assert not proof.verify(named("A4"), named("A4").dualize([1]))


def test_a_subclass_that_overrides_search_is_obeyed():
    class Idle(LCA):
        def search(self, source, target, budget, labelled):
            return None

    assert solve(named("A4"), named("A4"), Idle()).status == "unknown"


@pytest.mark.parametrize("loop", [Ball, lambda theory: Flood([theory])])
def test_a_loop_finds_its_goal_or_exhausts_or_gives_up(loop):
    cycle = named("A3").dualize([0, 1])
    (word,) = end = loop(cycle).seek(acyclic, Budget())
    assert (type(end), cycle.dualize(word).complexity) == (Found, 2)
    assert loop(named("Markov").with_ranks(None)).seek(acyclic, Budget()) == Exhausted(0, 1)
    assert loop(named("dP0")).seek(acyclic, Budget(20)) == GaveUp()


@pytest.mark.parametrize(("name", "seeds"), [("A3", 14), ("D4", 50), ("B3", 20)])
def test_framed_quivers_up_to_their_mutable_nodes_count_the_seeds(name, seeds):
    b = named(name).exchange
    framed = Theory.from_exchange(np.vstack([b, np.identity(len(b), int)]))
    assert len(Ball(framed, Labelled.FROZEN).grow().store) == seeds


def test_frozen_nodes_may_be_held_in_place():
    source = Theory.from_exchange([[0, 1], [-1, 0], [1, 0], [0, 3]])
    swapped = source.permuted([1, 0, 3, 2])
    assert solve(source, swapped).status == "dual"
    assert solve(source, swapped, up_to_equivalence="mutable").status == "not_dual"
    outcome = solve(source, source.dualize([0, 1]).permuted([1, 0, 2, 3]), up_to_equivalence="mutable")
    assert outcome.relabeling[2:] == [2, 3]


def test_a_class_whose_last_expansion_was_cut_off_is_not_exhausted(monkeypatch):
    source, target = (Theory.from_adjacency([[0, 10**30 + k], [0, 0]]) for k in range(2))
    proof = Proof("exhausted", [0, 1])
    assert proof.verify(source, target)
    monkeypatch.setattr("sage_seiberg.core.store.overdue", lambda deadline: True)
    assert not proof.verify(source, target, timeout=0.1)
    assert not Ball(source).grow().complete
    assert Flood([source]).seek(where(lambda theory: False), Budget()) == GaveUp()
