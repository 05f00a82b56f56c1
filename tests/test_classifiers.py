"""The second paper's data and models, and the graph classifiers."""

import pickle
import re
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from sage_seiberg.analysis.classify import classify
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory
from sage_seiberg.face import sage_loader
from sage_seiberg.learning import (
    MatrixFeatures,
    PairClassifier,
    QuiverClassifier,
    balanced_pairs,
    baseline,
    classifier_experiments,
    classifier_table,
    cross_validate,
    duality_tree,
    labelled_trees,
    learning_curve,
    random_quivers,
)
from sage_seiberg.learning.classifiers.graphs import GraphNetwork, describe
from sage_seiberg.learning.classifiers.table import exact_labels
from sage_seiberg.learning.classifiers.tasks import TASKS, UNSEEN


def plain(name):
    return named(name).with_ranks(None)


def trees(names, high=None, low=0):
    return labelled_trees({name: plain(name) for name in names.split()}, high, low)


@pytest.fixture(scope="module")
def model():
    return QuiverClassifier(seed=7).fit(*trees("Q4 Q5 Q6", 4))


@pytest.mark.parametrize(
    ("name", "low", "high", "count"),
    [("Q4", 0, 4, 102), ("Q5", 0, 4, 138), ("Q6", 5, 6, 1258), ("Q9", 8, 8, 384), ("Q12", 0, 5, 1547)],
)
def test_trees_have_the_papers_counts(name, low, high, count):
    assert len(duality_tree(plain(name), high, low)) == count


def test_a_finite_class_has_nothing_past_its_last_depth():
    assert duality_tree(plain("A3"), 50, 40) == []


def test_pairs_are_balanced_distinct_and_rightly_labelled():
    labels = np.random.default_rng(0).integers(3, size=30)
    pairs, same = balanced_pairs(range(30), labels, 10**6)
    assert sum(same) == len(same) / 2 == sum(n * (n - 1) // 2 for n in np.bincount(labels))
    assert len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) == len(pairs)
    assert same == [labels[a] == labels[b] for a, b in pairs]


def test_naive_bayes_needs_the_order_within_a_pair():
    def accuracy(ordered):
        pairs = balanced_pairs(*trees("Q4 Q5", 4), 6000, ordered=ordered)
        return cross_validate(baseline("naive_bayes"), *pairs)["accuracy"].mean()

    assert accuracy(True) > 0.99
    assert accuracy(False) < 0.8


def test_random_entries_are_as_long_as_the_class_s_own():
    def lengths(theory):
        return sorted(int(entry).bit_length() for entry in theory.arrows.ravel())

    members = duality_tree(plain("dP0"), 9, 9)
    for anomaly_free in False, True:
        drawn = random_quivers(members, anomaly_free)
        assert list(map(lengths, drawn)) == list(map(lengths, members))
    assert max(max(lengths(theory)) for theory in drawn) > 64


def test_anomaly_free_random_matrices_have_a_positive_kernel_vector():
    for theory in random_quivers(duality_tree(plain("dP0"), 3), anomaly_free=True):
        b = theory.exchange
        assert b[0][1] * b[1][2] > 0 and b[1][2] * b[2][0] > 0
    for theory in random_quivers(duality_tree(plain("dP3"), 2), anomaly_free=True):
        assert not any(theory.with_ranks([1] * 6).anomalies())


def test_the_rank_vector_of_an_unranked_quiver_is_its_kernel():
    assert MatrixFeatures(size=4, ranks=True).fit_transform([plain("Q10")])[0, 16:].tolist() == [1, 2, 1, 0]


@pytest.mark.parametrize("name", ["random_forest", "svm", "network", "cnn"])
def test_the_papers_models_learn_classes_of_mixed_sizes(name):
    quivers, labels = trees("A4 Q14", 4)
    assert baseline(name, ranks=True).fit(quivers[::2], labels[::2]).score(quivers[1::2], labels[1::2]) > 0.95


def test_a_learning_curve_rises():
    pairs = balanced_pairs(*trees("A4 D4"), 2000, ordered=True)
    curve = learning_curve(baseline("naive_bayes"), *pairs, fractions=[0.05, 0.9])
    assert curve.loc[0.05, "phi"] + 0.2 < curve.loc[0.9, "phi"]


def test_the_network_ignores_the_order_of_nodes_and_the_rest_of_the_batch():
    theories = [named(name) for name in ("dP3", "SQCD(3,5)", "conifold", "B3", "A1")]
    network, rng = GraphNetwork(16, 3, 4), np.random.default_rng(0)
    shuffled = [network([describe(theory.permuted(rng.permutation(theory.size)))]) for theory in theories]
    torch.testing.assert_close(
        network([describe(t) for t in theories]), torch.cat(shuffled), atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("invariants", [True, False])
def test_unseen_depths_are_classified(model, invariants):
    copy = pickle.loads(pickle.dumps(model)).set_params(invariants=invariants)
    assert copy.score(*trees("Q4 Q5 Q6", 6, 5)) > 0.95


def test_classifiers_of_version_1_predict_the_same_and_are_stored_again_as_records(root):
    sage_loader.load()
    from sage.misc.persist import load

    stored = load(str(root / "tests/files/classifiers-v1.sobj"))
    models, probe, predicted = stored["models"], stored["probe"], stored["predicted"]
    examples = {"quiver": probe, "pair": [(probe[0], quiver) for quiver in probe]}
    for name, data in examples.items():
        again = pickle.dumps(models[name], 0)
        assert set(re.findall(rb"(?:sage_seiberg|torch)(?:\.\w+)+", again)) == {
            b"sage_seiberg.core.stored",
            b"sage_seiberg.learning",
        }
        for model in models[name], pickle.loads(again):
            np.testing.assert_allclose(model.predict_proba(data), predicted[name], rtol=1e-4)
    assert models["cnn"].predict(probe).tolist() == predicted["cnn"]


def test_an_unfitted_classifier_pickles():
    assert pickle.loads(pickle.dumps(PairClassifier(width=5))).get_params()["width"] == 5


def test_any_size_of_quiver_or_entry_gets_a_prediction(model):
    huge = Theory.from_adjacency([[0, 10**5000, 0], [0, 0, 3], [7, 0, 0]])
    weights = model.predict_proba([huge, named("A1"), named("A200"), named("conifold"), named("SQCD(3,5)")])
    assert np.allclose(weights.sum(axis=1), 1)


def test_pairs_of_new_quivers_are_classified_in_either_order():
    fitted = PairClassifier(invariants=False, seed=7).fit(*balanced_pairs(*trees("Q4 Q5 Q7", 4), 4000))
    pairs, same = balanced_pairs(*trees("Q4 Q5 Q7", 5, 5), 400)
    assert fitted.score(pairs, same) > 0.95
    assert np.allclose(fitted.predict_proba(pairs), fitted.predict_proba([p[::-1] for p in pairs]), atol=1e-5)


def test_a_seed_fixes_the_model_and_spares_the_global_generator():
    quivers, labels = trees("A4 D4", 2)
    state, first = torch.get_rng_state(), QuiverClassifier(steps=5, invariants=False)
    weights = [m.fit(quivers, labels).predict_proba(quivers) for m in (first, clone(first))]
    assert np.array_equal(*weights)
    assert torch.equal(state, torch.get_rng_state())


def test_scikit_learn_drives_the_classifier():
    assert cross_val_score(QuiverClassifier(steps=40), *trees("A4 D4"), cv=2).min() == 1


@pytest.mark.parametrize("task", ["a4-d4", "between", "new-class", "random", "random-deeper"])
def test_the_unseen_split_shares_no_isomorphic_quiver(task):
    def keys(sample):
        theories = {t for item in sample[0] for t in (item if isinstance(item, tuple) else [item])}
        return {theory.key() for theory in theories}

    (split,) = (split for split in TASKS[task].splits(7) if split.name == UNSEEN)
    for train, test in split.folds:
        assert keys(test) and not keys(train) & keys(test)


def test_the_exact_method_gets_no_credit_for_undecided_pairs():
    def undecided(theories):
        return SimpleNamespace(classes=[[0], [1]], undecided=[(0, 1)])

    a, d = plain("A4"), plain("D4")
    assert exact_labels(undecided, [(a, d), (a, a)], ((), ())) == [-1, 1]
    assert exact_labels(undecided, [d, a], ([a], ["A"])) == ["undecided", "A"]


def test_the_table_sets_predictions_beside_the_exact_answer():
    results = classifier_experiments(["random-deeper"], classify, seed=7)
    accuracy = results.groupby("model")["accuracy"].min()
    assert accuracy["exact"] == 1 and accuracy["gnn+invariants"] >= 0.99
    assert "| Exact |" in classifier_table(results)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: QuiverClassifier().predict([plain("A3")]), NotFittedError, "not fitted"),
        (lambda: QuiverClassifier().fit(plain("A3"), ["A"]), TypeError, "not one quiver"),
        (lambda: QuiverClassifier().fit(["A3", "D4"], [0, 1]), TypeError, "expected a SeibergQuiver"),
        (lambda: QuiverClassifier().fit([plain("A3")], [0, 1]), ValueError, "1 examples but 2 labels"),
        (lambda: QuiverClassifier().fit([plain("A3")], [0]), ValueError, "two labels"),
        (lambda: PairClassifier().fit([plain("A3")] * 2, [0, 1]), ValueError, "a pair"),
        (lambda: baseline("naive_bayes").fit([plain("A3")] * 2, [0, 1]), ValueError, "a pair"),
        (lambda: baseline("cnn").fit([[plain("A2")] * 2] * 2, [0, 1]), ValueError, "one quiver"),
        (lambda: MatrixFeatures().fit([plain("A3")]).transform([plain("A4")]), ValueError, "raise size"),
        (lambda: duality_tree(plain("dP0")), ValueError, "infinite"),
        (lambda: cross_validate(baseline("svm"), *trees("Q12 Q13", 2), unseen=True), ValueError, "too few"),
        (lambda: classifier_experiments(["nothing"]), ValueError, "choose tasks"),
    ],
)
def test_bad_input_gets_a_clear_error(call, error, message):
    with pytest.raises(error, match=message):
        call()
