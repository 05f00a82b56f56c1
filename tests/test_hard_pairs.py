"""Large, deep and uphill pairs; routes; shortening; the guide."""

import subprocess
import sys

import numpy as np
import pytest

from sage_seiberg import Guided
from sage_seiberg.analysis.phases import simplest
from sage_seiberg.catalogue.families import conifold
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import random_walk, scrambled
from sage_seiberg.methods.solve import solve
from sage_seiberg.networks.guide.advice import Guide
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.campaign import Campaign
from sage_seiberg.search.goals import GaveUp
from sage_seiberg.search.routes import reorient, straighten
from sage_seiberg.search.shorten import shorten
from sage_seiberg.search.swarm import Swarm

PATIENT = {"timeout": None, "max_states": 20_000_000}


def pair(name, seed=0, steps=10, cap=3):
    rng, theory = np.random.default_rng(seed), named(name)
    return [scrambled(theory, steps * theory.size, rng, cap) for _ in range(2)]


@pytest.mark.parametrize("name", ["A45", "D24", "B20", "affine A(7,12)", "T(5,6,9)", "C3/Z4xZ5", "Y(9,4)"])
def test_descent_joins_large_pairs_by_a_usable_word(name):
    source, target = pair(name)
    assert len(solve(source, target, "descent", **PATIENT).word) <= 5 * source.size


def test_the_same_call_gives_the_same_answer_on_one_core_or_two():
    source, target = pair("T(5,6,9)")
    assert solve(source, target, **PATIENT) == solve(source, target, **PATIENT)
    words = [solve(source, target, timeout=None, n_jobs=2).word for _ in range(2)]
    assert words[0] == words[1] is not None


@pytest.mark.parametrize("name", ["dP0", "Q8", "Y(5,2)", "dP7"])
def test_pairs_with_huge_ranks_are_joined(name):
    source, target = pair(name, steps=5, cap=None)
    assert source.large or target.large
    assert solve(source, target, **PATIENT).status == "dual"


def test_a_shared_stretch_of_a_cascade_is_not_walked():
    assert len(solve(conifold(3001, 3004), conifold(1501, 1504), **PATIENT).word) == 500
    high = named("dP0").dualize([0, 1, 2] * 5)
    assert len(solve(high, high.dualize([0, 1]), **PATIENT).word) == 2


def test_a_quiver_reaches_its_opposite_uphill():
    theory = Theory.from_adjacency([[0, 0, 0, 5], [6, 0, 0, 4], [6, 2, 0, 0], [0, 0, 6, 0]])
    assert solve(theory, theory.opposite(), **PATIENT).status == "dual"


@pytest.mark.parametrize(("name", "arrows"), [("A60", 59), ("affine A(20,25)", 45)])
def test_straightening_removes_every_triangle(name, arrows):
    for seed in range(5):
        theory = pair(name, seed)[0]
        assert theory.dualize(straighten(theory, Budget(timeout=None))).complexity == arrows


def test_any_two_orientations_of_a_tree_are_joined_without_search():
    rng, tree = np.random.default_rng(1), named("T(6,8,9)").matrix
    for _ in range(10):
        signs = [np.triu(rng.choice([-1, 1], tree.shape)) * (tree + tree.T) for _ in range(2)]
        source, target = (Theory.from_exchange(b - b.T) for b in signs)
        assert source.dualize(reorient(source, target, rng)).key() == target.key()


@pytest.mark.parametrize("name", ["A20", "C9", "Gr(4,9)", "dP3", "affine D8"])
@pytest.mark.parametrize("frozen", [False, True])
def test_shortening_keeps_the_end_and_gains(name, frozen):
    rng, theory = np.random.default_rng(2), named(name)
    if frozen:
        theory = Theory(theory.matrix, theory.weights * (np.arange(theory.size) != 1))
    end, word = random_walk(theory, 300, rng, cap=4)
    shorter = shorten(theory, word, Budget(timeout=None))
    assert theory.dualize(shorter).key() == end.key()
    assert len(shorter) < len(word) / 2


def test_an_easy_pair_loads_neither_torch_nor_sage():
    script = """
import sys
from sage_seiberg.analysis.phases import simplest
from sage_seiberg.catalogue.names import named
from sage_seiberg.methods.solve import solve
assert solve(named("dP3"), named("dP3").dualize([0, 2, 1]), timeout=None).status == "dual"
assert solve(named("F0"), named("dP1"), timeout=None).status == "not_dual"
assert not {"torch", "sage"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_guide_ignores_labels():
    from sage_seiberg.core.store import Store

    theory, order = pair("Gr(4,10)")[0], np.random.default_rng(3).permutation(15)
    ours, theirs = (
        Guide().advice(Store([t]).logs([0]), t.weights[None] == 0)[1][0]
        for t in (theory, theory.permuted(order))
    )
    assert ours[order] == pytest.approx(theirs, abs=1e-3)


def test_the_shipped_guide_joins_a_grassmannian_pair_in_few_expansions():
    outcome = solve(*pair("Gr(6,12)"), "guided", **PATIENT)
    assert outcome.status == "dual"
    assert outcome.expanded < 5000


@pytest.mark.parametrize("kind", ["plain", "labelled", "frozen", "ranked", "anomalous", "symmetrizable"])
def test_a_swarm_joins_both_sides_by_a_word_that_replays(kind):
    seed = named({"ranked": "C3/Z3xZ3", "symmetrizable": "B6", "labelled": "A5"}.get(kind, "Gr(3,8)"))
    if kind == "frozen":
        seed = Theory(seed.matrix, seed.weights * (np.arange(seed.size) != 1))
    if kind == "anomalous":
        seed = named("Q14").with_ranks([1] * named("Q14").size)
    rng, labelled = np.random.default_rng(6), kind == "labelled"
    source = random_walk(seed, 0 if kind == "anomalous" else 80, rng, cap=3)[0]
    target = random_walk(seed, 3 if kind == "anomalous" else 80, rng, cap=3)[0]
    campaign = Campaign(source, target, Budget(timeout=None), labelled)
    word = Swarm(campaign, Guide().advice, patience=3).run(walkers=4, length=3000).word
    assert source.dualize(word).key(labelled) == target.key(labelled)


def test_a_full_swarm_starts_again(monkeypatch):
    monkeypatch.setattr("sage_seiberg.search.budget.MAX_BYTES", 1 << 22)
    campaign = Campaign(pair("A12")[0], pair("D12")[0], Budget(timeout=None), False)
    swarm = Swarm(campaign, Guide().advice, patience=3)
    assert swarm.run(walkers=4, length=10**6) == GaveUp()
    assert (len(swarm.store), campaign.budget.spent) == (2, False)


def test_a_guide_learns_a_users_family(tmp_path):
    from sage_seiberg.learning import train

    options = {"batch_size": 32, "progress": False, "config": {"width": 32, "layers": 2}}
    before, after = (train("guide", ["Gr(3,8)"], tmp_path, steps=steps, **options) for steps in (1, 150))
    assert after["scores"]["top_1"] > before["scores"]["top_1"] + 0.15
    assert solve(*pair("Gr(3,11)"), Guided(tmp_path), **PATIENT).status == "dual"


def test_a_missing_guide_is_named_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match="no guide file"):
        Guided(tmp_path)


@pytest.mark.parametrize("name", ["A18", "B12", "T(4,5,6)", "C3/Z3xZ4"])
def test_a_large_pair_is_joined_label_for_label(name):
    rng = np.random.default_rng(4)
    source, target = (random_walk(named(name), 150, rng, cap=2)[0] for _ in range(2))
    assert source.dualize(solve(source, target, up_to_equivalence=False, **PATIENT).word) == target


@pytest.mark.parametrize("name", ["A40", "T(6,8,9)"])
def test_the_minimal_phase_of_a_large_scrambled_tree_is_a_tree(name):
    theory = pair(name)[0]
    phases = simplest(theory, 1000, None, every=False)
    assert (theory.dualize(phases.words[0]).complexity, bool(phases.proof)) == (theory.size - 1, True)
