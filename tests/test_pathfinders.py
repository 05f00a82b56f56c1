"""The pathfinders of Table 1, and the measures that compare them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from sage_seiberg.catalogue.names import named
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Labelled
from sage_seiberg.core.walks import random_walk
from sage_seiberg.learning import evaluation
from sage_seiberg.learning.diagnostics import diagnose
from sage_seiberg.learning.metrics import compare, summarize
from sage_seiberg.learning.tuning import tune
from sage_seiberg.methods.answers import run
from sage_seiberg.methods.registry import METHODS, pathfinder
from sage_seiberg.methods.table1 import AGNN, BFS, DGNN, LCA, Hybrid, HybridLCA
from sage_seiberg.networks.paper.datasets import make_dataset
from sage_seiberg.networks.paper.scores import adviser_scores, distance_scores
from sage_seiberg.networks.paper.terms import NetworkTerms
from sage_seiberg.search.budget import Budget


@pytest.fixture(scope="module")
def pairs():
    return evaluation.held_out("dP3", 6, seed=7, depth=4)


TABLE_1 = [name for name, place in METHODS.items() if "table1" in place]


def search(finder, source, target, labelled=False):
    return run(finder, source, target, Budget(20_000, None), labelled)


@pytest.mark.parametrize("method", TABLE_1)
@pytest.mark.parametrize("name", ["dP3", "E6", "B3", "SQCD(3,5)", "conifold(3,5)"])
def test_every_method_works_with_or_without_ranks_symmetrizers_frozen_nodes_and_pairs(method, name):
    source = named(name)
    target, _ = random_walk(source, 2, np.random.default_rng(1))
    target = target.permuted(np.roll(range(target.size), 1))
    # A beam cannot turn back, so only one that holds every first move is sure to find two.
    finder = AGNN(width=source.size) if method == "agnn" else pathfinder(method)
    assert search(finder, source, target).status == "dual"
    assert search(finder, source, source).word == []


@pytest.mark.parametrize("name", ["dP3", "B3", "SQCD(3,5)", "conifold(3,5)"])
def test_the_default_beam_finds_two_moves_with_shared_labels(name):
    source = named(name)
    target, _ = random_walk(source, 2, np.random.default_rng(1))
    assert search(AGNN(), source, target).status == "dual"


@pytest.mark.parametrize("method", TABLE_1)
def test_a_labelled_search_ends_on_the_very_target(method):
    source = named("dP2")
    target = source.dualize([0, 3])
    assert source.dualize(search(pathfinder(method), source, target, labelled=True).word) == target


def test_hybrid_lca_joins_ranks_of_hundreds_of_digits():
    source = named("dP0").dualize([0, 2, 1] * 5)
    assert (
        search(HybridLCA(lambda_lca=0.5), source, source.dualize([0, 2]).permuted([1, 2, 0])).status == "dual"
    )


def test_with_their_weights_at_zero_the_hybrids_are_the_simpler_rows(pairs):
    unguided = HybridLCA(lambda_ar=0, lambda_dgnn=0, lambda_det=1, costs=LCA().costs)
    for row in range(0, len(pairs), 5):
        pair = pairs.pair(row)
        assert search(unguided, *pair) == search(LCA(), *pair)
        assert search(DGNN(lambda_dgnn=0), *pair) == search(BFS(), *pair)
        assert search(Hybrid(lambda_ar=0), *pair) == search(DGNN(), *pair)
        assert search(HybridLCA(lambda_det=0, lambda_dgnn=1), *pair) == search(Hybrid(), *pair)


def test_a_filter_or_a_beam_bounds_the_children_and_never_says_not_dual():
    source, target = named("A6"), named("D6")
    filtered, narrow = search(Hybrid(top_k=2), source, target), search(AGNN(steps=5), source, target)
    assert filtered.status == narrow.status == "unknown"
    assert filtered.explored <= 2 + 2 * filtered.expanded
    assert narrow.explored <= 1 + 3 + 4 * 9
    assert search(Hybrid(), source, target).status == "not_dual"


def test_a_search_does_not_import_torch():
    code = (
        "import sys; from sage_seiberg.methods.solve import solve; from sage_seiberg.catalogue.names import named;"
        "q = named('dP2'); print(solve(q, q.dualize([0, 1]), 'hybrid_lca').status, 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["dual", "False"]


@pytest.mark.parametrize(
    "settings",
    [{"lambda_ar": -1}, {"lambda_dgnn": np.nan}, {"top_k": 0}, {"costs": (1, 2)}, {"lambda_det": 5}],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError, match=r"must|three numbers|negative cost"):
        HybridLCA(**settings)


def test_the_shipped_networks_guide(pairs):
    table = summarize(compare(pairs, ["bfs", "dgnn", "agnn", "hybrid", "hybrid_lca"]))
    assert (table.sr.drop("agnn") == 1).all()
    assert table.sr["agnn"] > 0.85
    assert (table.explored.drop(["bfs", "agnn"]) < table.explored["bfs"]).all()
    assert diagnose(pairs).scores["mse_all_distances"] < pairs.frame().distance.var() / 2


def test_the_shipped_networks_score_no_worse_than_the_papers():
    scores = diagnose(evaluation.held_out("in-distribution", 8, seed=7)).scores
    assert scores["top_3"] > 0.96
    assert scores["mse"] < 1.137


@pytest.mark.parametrize(("group", "least"), [("in-distribution", 0.9), ("figure-38", 0.7864)])
def test_the_shipped_networks_need_no_shared_labels(group, least):
    pairs = evaluation.held_out(group, 3, seed=7, depth=4)
    assert diagnose(pairs, relabelled=True).scores["mse"] < 2
    assert compare(pairs.sample(4), ["agnn"], relabelled=True).success.mean() > least


@pytest.mark.parametrize("name", ["Y(20,7)", "C3/Z51", "A30"])
def test_the_beam_works_on_quivers_far_larger_than_those_of_training(name):
    source = named(name)
    assert search(AGNN(), source, source.dualize([3, 17, 4, 25, 11])).status == "dual"


@pytest.mark.parametrize("labelled", Labelled)
def test_the_goal_is_aligned_unless_every_label_must_be_kept(labelled):
    source = named("Y(5,2)").dualize([0, 3])
    targets = source.dualize([5]), source.dualize([5]).permuted(np.roll(range(10), 3))
    terms = [NetworkTerms(source, target, Budget(), labelled, lambda_dgnn=1) for target in targets]
    shared, shuffled = (term.estimates(Store([source]), np.array([0]), 0)[0] for term in terms)
    assert abs(shared - 1) < 0.5
    assert (abs(shuffled - 1) < 0.5) == (labelled != Labelled.ALL)


def test_the_ratios_follow_the_papers_equations():
    pairs = make_dataset("dP0", pairs=4, depth=3)
    runs = compare(pairs, ["lca", "bfs"]).query("distance == 5 and length > 0")
    lca, bfs = (runs[runs.method == name].set_index("pair") for name in ("lca", "bfs"))
    assert len(bfs)
    assert np.allclose(bfs.er_bfs, (2 + 3 / (3 - 2) * (2**2 + 2**3 - 2)) / bfs.explored)  # (5.3) with b = 3
    assert np.allclose(bfs.er_lca, lca.explored / bfs.explored)
    assert np.allclose(bfs["ge"], bfs.explored / (3 + 4 * 2))
    assert np.allclose(bfs.wandering, bfs.explored / 6)
    assert np.allclose(bfs.complexity, np.log10(3**5))


def test_a_failure_counts_against_the_effective_ratio(pairs):
    runs = compare(pairs, ["lca"], max_states=20)
    scores = summarize(runs).iloc[0]
    assert 0 < scores.sr == scores.eer_lca < 1 == scores.er_lca


def test_scores_use_one_recorded_move_and_only_near_pairs():
    part = pd.DataFrame({"nodes": 4, "distance": [2, 5], "best_moves": [0b0110, 0b1000]})
    assert distance_scores([(part, np.array([4.0, 4.0]))]) == {"mse": 4, "mae": 2, "mse_all_distances": 2.5}
    scores = adviser_scores([(part, np.array([[3, 1, 0, 2], [0, 1, 2, 3]]))])
    assert scores == {"top_1": 0, "top_2": 0.5, "top_3": 0.5, "top_1_any_best": 0.5}


def test_the_tuner_improves_a_bad_start():
    pairs, start = make_dataset("dP1", pairs=6, depth=4).sample(3, "train"), LCA(costs=(3, 2, 1))
    table = summarize(compare(pairs, {"start": start, "tuned": tune(start, pairs, trials=12)}))
    assert table.eer_lca["tuned"] > table.eer_lca["start"]


def test_the_breaking_point_is_the_first_drop_below_lca_after_the_peak():
    curves = {"lca": [1] * 5, "hybrid": [0.9, 1.3, 1.1, 0.8, 1.2], "agnn": [3, 2, 2, 2, 2]}
    table = pd.DataFrame(curves, index=[1, 2, 3, 4, 5]).unstack().to_frame("eer_lca")
    points = evaluation.breaking_points(table, trained=2)
    assert points.loc["hybrid"].tolist() == [2, 1.3, 4, 2]
    assert np.isnan(points["break"]["agnn"])


def test_a_dask_cluster_draws_and_measures_the_same(dask_client):
    def measured():
        runs = compare(make_dataset(["dP1", "dP2"], pairs=2, depth=2), ["hybrid_lca"], relabelled=True)
        return runs.drop(columns="seconds")

    with parallel_config(backend="dask"):
        remote = measured()
    assert remote.equals(measured())


def test_a_lost_beam_stops_before_its_ranks_run_away():
    source, target = named("dP0"), named("dP0").with_ranks([2, 2, 2])
    outcome = search(AGNN(steps=10_000), source, target)
    assert outcome.status == "unknown"
    assert outcome.explored < 200
