"""Scores, splits and learning curves."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

from sage_seiberg.catalogue.families import at_least
from sage_seiberg.learning.classifiers.inputs import as_examples, encode_labels, generator

Split = tuple[np.ndarray, np.ndarray]  # the indices to train on, and those to test on


def classification_scores(truth: Iterable[Any], predicted: Iterable[Any]) -> dict[str, float]:
    """
    Return the accuracy, the F-score and Matthews' phi.

    The F-score is that of label 1 if the labels are 0 and 1, else the mean over the true labels.

    EXAMPLES::

        sage: from sage_seiberg.learning import classification_scores
        sage: classification_scores([1, 1, 0, 0], [1, 1, 1, 0])
        {'accuracy': 0.75, 'f_score': 0.8, 'phi': 0.577...}
    """
    truth, predicted = np.asarray(list(truth)), np.asarray(list(predicted))
    labels = np.unique(truth).tolist()
    return {
        "accuracy": float(accuracy_score(truth, predicted)),
        "f_score": float(
            f1_score(truth, predicted, labels=[1] if labels == [0, 1] else labels, average="macro")
        ),
        "phi": float(matthews_corrcoef(truth, predicted)),
    }


def random_folds(labels: Sequence[Any], folds: int, seed: int) -> list[Split]:
    """Return the paper's split: stratified folds of the examples as they come."""
    return list(StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels))


def unseen_folds(quivers: Sequence[Any], labels: Sequence[Any], folds: int, seed: int) -> list[Split]:
    """Return folds in which no test quiver is isomorphic to a training quiver, each with every label."""
    if len(as_examples(quivers)[0]) == 2:
        raise ValueError("pairs share quivers: split the quivers, then call balanced_pairs on each part")
    keys = [theory.key() for (theory,) in as_examples(quivers, 1)]
    label_of = dict(zip(keys, labels, strict=True))
    fold_of: dict[Any, int] = {}
    rng = generator(seed)
    for label in dict.fromkeys(labels):
        own = [key for key in label_of if label_of[key] == label]
        if len(own) < folds:
            raise ValueError(f"label {label} has {len(own)} quivers up to isomorphism, too few to split")
        fold_of.update(zip(own, rng.permutation(len(own)) % folds, strict=True))
    fold = np.array([fold_of[key] for key in keys])
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(folds)]


def _validate(model: Any, quivers: list[Any], labels: np.ndarray, splits: Iterable[Split]) -> pd.DataFrame:
    rows = []
    for train, test in splits:
        fitted = clone(model).fit([quivers[i] for i in train], labels[train])
        rows.append(classification_scores(labels[test], fitted.predict([quivers[i] for i in test])))
    return pd.DataFrame(rows)


def cross_validate(
    model: Any,
    quivers: Iterable[Any],
    labels: Iterable[Any],
    folds: int = 5,
    unseen: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """
    Return the :func:`classification_scores` of ``model`` on each fold of the quivers, or of the pairs.

    With ``unseen`` (single quivers only), no test quiver is isomorphic to a training quiver.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import baseline, cross_validate, labelled_trees
        sage: quivers, labels = labelled_trees({t: SeibergQuiver([t, 4]) for t in "AD"})
        sage: table = cross_validate(baseline("svm"), quivers, labels, unseen=True)
        sage: len(table), list(table)
        (5, ['accuracy', 'f_score', 'phi'])
    """
    quivers = list(quivers)
    classes, codes = encode_labels(labels, quivers)
    labels = classes[codes]
    folds, seed = at_least(folds, 2, "folds"), at_least(seed, 0, "seed")
    splits = unseen_folds(quivers, labels, folds, seed) if unseen else random_folds(labels, folds, seed)
    return _validate(model, quivers, labels, splits)


def learning_curve(
    model: Any,
    quivers: Iterable[Any],
    labels: Iterable[Any],
    fractions: Iterable[float] = (0.1, 0.2, 0.4, 0.6, 0.8, 0.9),
    repeats: int = 3,
    seed: int = 0,
) -> pd.DataFrame:
    """
    Return the mean scores and their deviations, training on each fraction and testing on the rest.

    Draw it with ``curve.plot(y="accuracy", yerr="accuracy_std")``.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import balanced_pairs, baseline, labelled_trees, learning_curve
        sage: quivers, labels = labelled_trees({t: SeibergQuiver([t, 4]) for t in "AD"})
        sage: pairs, same = balanced_pairs(quivers, labels, 4000, ordered=True)
        sage: few, many = learning_curve(baseline("naive_bayes"), pairs, same, [0.02, 0.8])["accuracy"]
        sage: few < 0.9 < many
        True
    """
    quivers = list(quivers)
    classes, codes = encode_labels(labels, quivers)
    repeats, seed = at_least(repeats, 1, "repeats"), at_least(seed, 0, "seed")
    rows = {}
    for fraction in map(float, fractions):
        splits = StratifiedShuffleSplit(repeats, train_size=fraction, random_state=seed).split(codes, codes)
        table = _validate(model, quivers, classes[codes], splits)
        rows[fraction] = pd.concat([table.mean(), table.std().add_suffix("_std")])
    return pd.DataFrame(rows).T.rename_axis("training fraction")
