"""The paper's models, as scikit-learn pipelines that take quivers or pairs of quivers."""

from typing import Any, Self

import numpy as np
import torch
from sklearn import neural_network
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from torch import nn

from sage_seiberg.catalogue.families import at_least
from sage_seiberg.learning.classifiers import fitting
from sage_seiberg.learning.classifiers.features import MatrixFeatures, signed_logs
from sage_seiberg.learning.classifiers.inputs import as_examples, encode_labels

_ARITY = {"naive_bayes": 2, "cnn": 1}
_CNN_STEPS = 300


def _as_words(rows: np.ndarray) -> list[dict[tuple[int, ...], int]]:
    """Return each half of a pair's row as one nominal value, so that a matrix is known or unknown."""
    half = rows.shape[1] // 2
    return [{(0, *row[:half]): 1, (1, *row[half:]): 1} for row in rows.tolist()]


class _Convolutional(ClassifierMixin, BaseEstimator):
    """The CNN. Its image is a matrix, with the rank vector as an extra row."""

    def __init__(self, ranks: bool = False, seed: int = 0) -> None:
        self.ranks = ranks
        self.seed = seed

    def _forward(self, rows: np.ndarray) -> fitting.Forward:
        images = torch.from_numpy(rows).reshape(len(rows), 1, *self.shape_)
        return lambda network, batch: network(images[batch])

    def _build(self) -> nn.Module:
        layers: list[nn.Module] = []
        for inputs, outputs in (1, 16), (16, 32), (32, 64):
            layers += [nn.Conv2d(inputs, outputs, 3, padding=1), nn.LeakyReLU(0.1)]
            layers += [nn.MaxPool2d(2, ceil_mode=True)]
        head = [nn.Flatten(), nn.LazyLinear(128), nn.LeakyReLU(0.1), nn.Linear(128, len(self.classes_))]
        network = nn.Sequential(*layers, *head)
        network(torch.zeros(1, 1, *self.shape_))  # sizes the lazy layer
        return network

    def fit(self, rows: np.ndarray, labels: Any) -> Self:
        self.classes_, targets = encode_labels(labels, rows)
        size = int(np.sqrt(rows.shape[1]))
        self.shape_ = (size + bool(self.ranks), size)
        self.network_ = fitting.train(self._build, self._forward(rows), targets, _CNN_STEPS, self.seed)
        return self

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.classes_[fitting.logits(self.network_, self._forward(rows), len(rows)).argmax(1)]


class MLPClassifier(neural_network.MLPClassifier):
    """Numbers the labels itself, since early stopping fails on text labels in all but the newest scikit-learn.

    It keeps its parent's name, after which the pipeline names the step and its parameters.
    """

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> Self:
        classes, numbers = np.unique(labels, return_inverse=True)
        super().fit(rows, numbers)
        self.classes_ = classes
        return self

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(rows).argmax(1)]


def baseline(
    name: str, size: int | None = None, ranks: bool = False, diophantine: bool = False, seed: int = 0
) -> Pipeline:
    """
    Return one of the models of arXiv:2006.10783, unfitted.

    INPUT:

    - ``name`` -- ``"naive_bayes"`` (for pairs), ``"cnn"`` (for single quivers), or ``"random_forest"``,
      ``"svm"`` or ``"network"`` (for either)
    - ``size``, ``ranks``, ``diophantine`` -- as in :class:`MatrixFeatures`

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import balanced_pairs, baseline, labelled_trees
        sage: quivers, labels = labelled_trees({t: SeibergQuiver([t, 4]) for t in "AD"})
        sage: pairs, same = balanced_pairs(quivers, labels, 5000, ordered=True)
        sage: baseline("naive_bayes").fit(pairs[:4000], same[:4000]).score(pairs[4000:], same[4000:]) > 0.99
        True
    """
    seed = at_least(seed, 0, "seed")
    logs = FunctionTransformer(signed_logs)
    steps = {
        "naive_bayes": [
            FunctionTransformer(_as_words),
            DictVectorizer(sort=False),
            MultinomialNB(alpha=0.01),
        ],
        "random_forest": [logs, RandomForestClassifier(50, random_state=seed)],
        "svm": [logs, StandardScaler(), SVC()],
        "network": [
            logs,
            StandardScaler(),
            MLPClassifier((64, 64), learning_rate_init=0.01, early_stopping=True, random_state=seed),
        ],
        "cnn": [logs, _Convolutional(ranks, seed)],
    }
    if name not in steps:
        raise ValueError(f"unknown model {name!r}: choose from {', '.join(steps)}")
    if name == "cnn" and diophantine:
        raise ValueError("the CNN reads a matrix as an image, which has no place for Diophantine variables")
    read = FunctionTransformer(as_examples, kw_args={"arity": _ARITY.get(name)})
    return make_pipeline(read, MatrixFeatures(size, ranks, diophantine), *steps[name])
