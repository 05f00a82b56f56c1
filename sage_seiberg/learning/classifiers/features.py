"""The paper's inputs: padded matrices, with rank vectors or Diophantine variables."""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import Any, Self

import numpy as np
from flint import fmpz_mat
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from sage_seiberg.catalogue.families import at_least
from sage_seiberg.core.theory import Theory
from sage_seiberg.learning.classifiers.inputs import as_examples

MAX_DIOPHANTINE_NODES = 12


def _rank_vector(theory: Theory) -> list[int]:
    """Return the ranks, or else a primitive vector of the matrix's kernel (zero if it has none)."""
    if theory.ranks is not None:
        return list(theory.ranks)
    kernel, _ = fmpz_mat(theory.exchange).nullspace()
    vector = [int(kernel[i, 0]) for i in range(theory.size)]
    divisor = (math.gcd(*vector) or 1) * (-1 if sum(vector) < 0 else 1)
    return [entry // divisor for entry in vector]


def _diophantine(b: np.ndarray) -> list[int]:
    """Return the monomials of the three-block and four-block Diophantine equations."""
    nodes = range(len(b))
    return (
        [b[i, j] ** 2 for i, j in combinations(nodes, 2)]
        + [b[i, j] * b[j, k] * b[k, i] for i, j, k in combinations(nodes, 3)]
        + [b[i, j] * b[j, k] * b[k, m] * b[m, i] for i, j, k, m in combinations(nodes, 4)]
    )


@lru_cache(maxsize=2**14)
def _row(theory: Theory, size: int, ranks: bool, diophantine: bool) -> list[int]:
    if theory.size > size:
        raise ValueError(f"a quiver has {theory.size} nodes, but matrices are padded to {size}: raise size")
    matrix = np.zeros((size, size), dtype=object)
    matrix[: theory.size, : theory.size] = theory.exchange
    row = matrix.ravel().tolist()
    if ranks:
        row += _rank_vector(theory) + [0] * (size - theory.size)
    return row + _diophantine(matrix) if diophantine else row


def signed_logs(rows: np.ndarray) -> np.ndarray:
    """Return sign(x) log(1 + |x|) of integers of any size."""
    logs = [math.log(x + 1) if x >= 0 else -math.log(1 - x) for x in rows.ravel().tolist()]
    return np.array(logs, dtype=np.float32).reshape(rows.shape)


class MatrixFeatures(TransformerMixin, BaseEstimator):
    """
    A scikit-learn transformer from quivers, or pairs of them, to rows of exact integers.

    INPUT:

    - ``size`` -- pad matrices with zeros to this many nodes (default: the largest seen in ``fit``)
    - ``ranks`` -- append the ranks, or for a quiver without ranks a vector in its matrix's kernel
    - ``diophantine`` -- append the squares of the entries, and their products around three and four
      nodes (up to 12 nodes)

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import MatrixFeatures
        sage: dP0 = SeibergQuiver.from_adjacency([[0, 3, 0], [0, 0, 3], [3, 0, 0]])
        sage: MatrixFeatures(ranks=True, diophantine=True).fit_transform([dP0]).tolist()
        [[0, 3, -3, -3, 0, 3, 3, -3, 0, 1, 1, 1, 9, 9, 9, 27]]
    """

    def __init__(self, size: int | None = None, ranks: bool = False, diophantine: bool = False) -> None:
        self.size = size
        self.ranks = ranks
        self.diophantine = diophantine

    def fit(self, quivers: Iterable[Any], labels: Any = None) -> Self:
        """
        Fix the padded size, and whether examples are pairs.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: from sage_seiberg.learning import MatrixFeatures
            sage: MatrixFeatures().fit([SeibergQuiver(["A", 2]), SeibergQuiver(["A", 5])]).size_
            5
        """
        examples = as_examples(quivers)
        largest = max(theory.size for example in examples for theory in example)
        self.arity_ = len(examples[0])
        self.size_ = largest if self.size is None else at_least(self.size, largest, "size")
        if self.diophantine and self.size_ > MAX_DIOPHANTINE_NODES:
            raise ValueError(f"Diophantine variables are limited to {MAX_DIOPHANTINE_NODES} nodes")
        return self

    def transform(self, quivers: Iterable[Any]) -> np.ndarray:
        """
        Return one row for each example. A pair's row is its two quivers' rows, end to end.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: from sage_seiberg.learning import MatrixFeatures
            sage: pairs = [(SeibergQuiver(["A", 2]), SeibergQuiver(["A", 3]))]
            sage: MatrixFeatures().fit(pairs).transform(pairs).shape
            (1, 18)
        """
        check_is_fitted(self)
        examples = as_examples(quivers, self.arity_)
        rows = [[_row(theory, self.size_, self.ranks, self.diophantine) for theory in e] for e in examples]
        return np.array(rows, dtype=object).reshape(len(examples), -1)
