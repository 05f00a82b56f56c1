"""Classifiers on the permutation-invariant network, for single quivers and for pairs."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
import torch
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted
from torch import Tensor, nn

from sage_seiberg.catalogue.families import at_least
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Theory
from sage_seiberg.learning.classifiers import fitting
from sage_seiberg.learning.classifiers.graphs import GraphNetwork, describe
from sage_seiberg.learning.classifiers.inputs import Example, as_examples, encode_labels
from sage_seiberg.networks.checkpoints import filled
from sage_seiberg.proofs.invariants import INVARIANTS, Profile

_NEVER_SEEN = 1e-6  # the likelihood of invariants that a label never had in training
# The keys of the invariants that a classifier weighs. Fitted ones hold their values in this order, so a change needs
# a new version of the record. The three-node form and the mutation type settle a class, and are left to ``classify``.
_FINGERPRINT = (
    *("nodes", "symmetrizer", "components", "rank_gcd", "anomaly_gcd", "frozen_ranks", "two_nodes", "smith"),
    *("arf", "modular_ranks", "smith_principal", "smith_mesons", "smith_db", "node_gcds"),
    *("rank_residues", "rank_parity", "modular_components", "markov", "stokes", "stokes_norm", "orbits"),
)
_WORK = 4 * 10**6  # an invariant that costs more is left out; this too is part of the record
_EPOCHS = 30
_STEPS = (300, 3000)


def _fingerprint(theory: Theory) -> Hashable:
    profile = Profile(theory)
    invariants = (INVARIANTS[key] for key in _FINGERPRINT)
    return tuple(profile.value(one, _WORK) for one in invariants if one.any_step or not theory.paired)


class _GraphClassifier(Stored, ClassifierMixin, BaseEstimator):
    """
    A network's opinion, times the likelihood of the example's mutation invariants under each label.

    The two are fitted apart. A network that was fed the invariants would lean on them, and fail on a
    larger quiver, whose invariants are all new.
    """

    _arity: int
    _home = "sage_seiberg.learning"

    def __init__(
        self,
        invariants: bool = True,
        width: int = 32,
        layers: int = 3,
        steps: int | None = None,
        seed: int = 0,
    ) -> None:
        self.invariants = invariants
        self.width = width
        self.layers = layers
        self.steps = steps
        self.seed = seed

    def _record(self) -> dict[str, Any]:
        record = dict(vars(self))
        if "network_" in record:
            network = record["network_"]
            weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
            outputs, width = len(weights["head.2.bias"]), len(weights["embed.bias"])
            record["network_"] = (width, len(network.layers), outputs), weights
        return record

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> Self:
        restored = super()._restored(record, version)
        if "network_" in record:
            sizes, weights = record["network_"]
            with torch.random.fork_rng(devices=[]):
                restored.network_ = filled(GraphNetwork(*sizes), weights)
        return restored

    def _tokens(self, theories: list[Theory], indices: np.ndarray) -> list[Hashable]:
        """Return each quiver's invariants, or for a pair whether they agree."""
        prints = [_fingerprint(theory) for theory in theories]
        return [prints[row[0]] if self._arity == 1 else prints[row[0]] == prints[row[1]] for row in indices]

    def _read(self, examples: list[Example]) -> tuple[list[Theory], np.ndarray]:
        """Return one quiver of each isomorphism class, and the examples as indices of those."""
        keys = {theory: theory.key() for theory in {t: None for example in examples for t in example}}
        members = {key: theory for theory, key in keys.items()}
        index = {key: position for position, key in enumerate(members)}
        return list(members.values()), np.array([[index[keys[t]] for t in example] for example in examples])

    def _forward(self, theories: list[Theory], indices: np.ndarray) -> fitting.Forward:
        graphs = [describe(theory) for theory in theories]

        def forward(network: nn.Module, batch: np.ndarray) -> Tensor:
            distinct, where = np.unique(indices[batch], return_inverse=True)
            vectors = network([graphs[i] for i in distinct])[torch.from_numpy(where)]
            if self._arity == 1:
                return vectors[:, 0]
            distance = (vectors[:, 0] - vectors[:, 1]).norm(dim=1)
            return torch.stack([distance.clamp(max=8), torch.full_like(distance, 4)], dim=1)

        return forward

    def _fit_likelihoods(self, tokens: list[Hashable], targets: np.ndarray) -> None:
        counts: defaultdict[Hashable, np.ndarray] = defaultdict(lambda: np.zeros(len(self.classes_)))
        for token, target in zip(tokens, targets, strict=True):
            counts[token][target] += 1
        # Good-Turing: a label shows new invariants as often as it showed some only once.
        counts[None] += sum(count for count in counts.values() if count.sum() == 1)
        totals = np.bincount(targets)
        self.likelihoods_ = {token: np.log(count / totals + _NEVER_SEEN) for token, count in counts.items()}

    def fit(self, quivers: Iterable[Any], labels: Iterable[Any]) -> Self:
        """
        Train from scratch, and return ``self``. Labels are strings or integers.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: from sage_seiberg.learning import QuiverClassifier
            sage: quivers = [SeibergQuiver(["A", 4]), SeibergQuiver(["D", 4])]
            sage: QuiverClassifier().fit(quivers, ["A", "D"]).classes_.tolist()
            ['A', 'D']
        """
        examples = as_examples(quivers, self._arity)
        width, layers = at_least(self.width, 1, "width"), at_least(self.layers, 1, "layers")
        classes, targets = encode_labels(labels, examples)
        if self._arity == 2 and classes.tolist() != [0, 1]:
            raise ValueError("label each pair 1 (same class) or 0")
        theories, indices = self._read(examples)
        automatic = np.clip(_EPOCHS * len(theories) // fitting.BATCH, *_STEPS)
        steps = at_least(automatic if self.steps is None else self.steps, 1, "steps")
        outputs = len(classes) if self._arity == 1 else width
        forward = self._forward(theories, indices)
        self.network_ = fitting.train(
            lambda: GraphNetwork(width, layers, outputs), forward, targets, steps, self.seed
        )
        self.classes_ = classes
        self.likelihoods_ = {}
        if self.invariants:
            self._fit_likelihoods(self._tokens(theories, indices), targets)
        return self

    def predict_proba(self, quivers: Iterable[Any]) -> np.ndarray:
        """
        Return the predicted weight of each label in ``classes_``. Rows sum to 1, but are not calibrated.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: from sage_seiberg.learning import QuiverClassifier
            sage: quivers = [SeibergQuiver(["A", 4]), SeibergQuiver(["D", 4])]
            sage: QuiverClassifier().fit(quivers, ["A", "D"]).predict_proba(quivers).round().tolist()
            [[1.0, 0.0], [0.0, 1.0]]
        """
        check_is_fitted(self)
        theories, indices = self._read(as_examples(quivers, self._arity))
        scores = fitting.logits(self.network_, self._forward(theories, indices), len(indices))
        if self.invariants and self.likelihoods_:
            tokens = self._tokens(theories, indices)
            scores += [self.likelihoods_.get(token, self.likelihoods_[None]) for token in tokens]
        return softmax(scores, axis=1)

    def predict(self, quivers: Iterable[Any]) -> np.ndarray:
        """
        Return the predicted labels. A prediction proves nothing: ``classify`` gives exact answers.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: from sage_seiberg.learning import QuiverClassifier
            sage: A, D = SeibergQuiver(["A", 4]), SeibergQuiver(["D", 4])
            sage: QuiverClassifier().fit([A, D], ["A", "D"]).predict([D.seiberg_dual([1, 0])]).tolist()
            ['D']
        """
        best = self.predict_proba(quivers).argmax(1)
        return self.classes_[best]


class QuiverClassifier(_GraphClassifier):
    """
    A graph neural network that predicts a label for a quiver of any size, whatever its nodes' order.

    INPUT:

    - ``invariants`` -- also weigh each label by how often it had the quiver's mutation invariants in
      training. The network is the same either way, so this can be switched off after ``fit``.
    - ``width``, ``layers`` -- the size of the network
    - ``steps`` -- batches of 128 to train on (default: 300 to 3000, by the number of distinct quivers)
    - ``seed`` -- fixes the initial weights and the batches

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import QuiverClassifier, labelled_trees
        sage: quivers, labels = labelled_trees({t: SeibergQuiver([t, 6]) for t in "AD"}, 4)
        sage: model = QuiverClassifier().fit(quivers, labels)
        sage: model.predict([SeibergQuiver(["A", 7]), SeibergQuiver(["D", 7])]).tolist()
        ['A', 'D']
    """

    _arity = 1


class PairClassifier(_GraphClassifier):
    """
    A twin network that predicts whether two quivers are in one class (1) or not (0).

    It is symmetric in the two, and takes the parameters of :class:`QuiverClassifier`.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import PairClassifier, balanced_pairs, labelled_trees
        sage: A, D = SeibergQuiver(["A", 4]), SeibergQuiver(["D", 4])
        sage: model = PairClassifier().fit(*balanced_pairs(*labelled_trees({"A": A, "D": D}), 500))
        sage: model.predict([(A, D), (A, A.seiberg_dual(1))]).tolist()
        [0, 1]
    """

    _arity = 2
