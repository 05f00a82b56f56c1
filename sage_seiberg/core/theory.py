"""A quiver gauge theory as arrays, on the nodes 0 to n - 1."""

from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from sage_seiberg.core import matrices, rule
from sage_seiberg.core.canonical import canonical_order, isomorphism
from sage_seiberg.core.digits import TooManyDigits, headroom
from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.core.integers import brief
from sage_seiberg.core.matrices import CEILINGS, MAX_NODES, narrowed

__all__ = ["MAX_NODES", "ForbiddenMove", "Labelled", "Theory", "TooManyDigits"]

_CAUSES = {
    rule.FROZEN: "it is frozen",
    rule.NOT_POSITIVE: "its new rank would not be positive",
    rule.DISCONNECTS: "deleting the vector-like pairs would disconnect the quiver",
    rule.NO_INVERSE: "no duality there leaves vector-like pairs elsewhere",
}
_BIG_MOVES = 4  # made on big integers before looking whether int64 will do again
_WORK = 1 << 26  # matrix entries that one compiled call may touch, so that Ctrl-C stays prompt


class ForbiddenMove(ValueError):
    r"""
    A duality that the rule does not allow. ``step`` counts from 0, and the message from 1.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.sqcd(3, 5).seiberg_dual(1)
        Traceback (most recent call last):
        ...
        ForbiddenMove: step 1: cannot dualize node 1, because it is frozen
    """

    def __init__(self, step: int, node: Hashable, cause: str) -> None:
        super().__init__(step, node, cause)
        self.step, self.node, self.cause = step, node, cause

    def __str__(self) -> str:
        return f"step {self.step + 1}: cannot dualize node {self.node!r}, because {self.cause}"


class Labelled(IntEnum):
    """The nodes that keep their places when two theories are compared. ``False`` and ``True`` are the first two."""

    NONE = 0
    ALL = 1
    FROZEN = 2

    @staticmethod
    def of(up_to_equivalence: Any) -> Labelled:
        if not isinstance(up_to_equivalence, str):
            return Labelled.NONE if up_to_equivalence else Labelled.ALL
        if up_to_equivalence != "mutable":
            raise ValueError(f'up_to_equivalence is True, False or "mutable", not {up_to_equivalence!r}')
        return Labelled.FROZEN


def ranks_in(matrices: np.ndarray) -> np.ndarray:
    """Return the ranks that a matrix holds, or each of a stack; zeros if it has none."""
    return matrices.diagonal(0, -2, -1)


def limit_of(a: np.ndarray) -> int:
    """Return the ``limit`` that the rule takes for this matrix."""
    return 0 if a.dtype.hasobject else CEILINGS[len(a)]


class Theory:
    """An immutable theory, in the layout of :mod:`sage_seiberg.core.rule`.

    The constructor trusts its arrays and keeps them; nobody may write to them afterwards.
    """

    def __init__(self, matrix: np.ndarray, weights: np.ndarray) -> None:
        self.matrix = narrowed(matrix)
        self.weights = np.ascontiguousarray(weights, np.int64)
        self.size = len(matrix)
        self.ranked = bool(matrix[0, 0])
        self.large = self.matrix.dtype.hasobject

    def sibling(self, matrix: np.ndarray, small: bool = False) -> Theory:
        """Return the theory with our weights and another matrix; ``small`` vouches that it is within the limit."""
        if not small:
            return Theory(matrix, self.weights)
        theory = object.__new__(Theory)
        theory.matrix, theory.weights = matrix, self.weights
        theory.size, theory.ranked, theory.large = self.size, self.ranked, False
        return theory

    @staticmethod
    def from_adjacency(
        rows: Any, ranks: Iterable[Any] | None = None, frozen: Iterable[Any] | None = ()
    ) -> Theory:
        """Return the theory with ``rows[i][j]`` arrows from i to j."""
        a = matrices.integer_matrix(rows)
        if a.shape[0] != a.shape[1]:
            raise ValueError(f"an adjacency matrix must be square, not {a.shape[0]} by {a.shape[1]}")
        for i, j in np.argwhere(a < 0):
            raise ValueError(f"entry ({i}, {j}) is {brief(a[i, j])}; a number of arrows cannot be negative")
        matrices.check_no_loops(a)
        return Theory(a, matrices.gauge_mask(frozen, len(a))).with_ranks(ranks)

    @staticmethod
    def from_exchange(
        rows: Any, ranks: Iterable[Any] | None = None, frozen: Iterable[Any] | None = ()
    ) -> Theory:
        """Return the theory of an exchange matrix. Rows beyond the number of columns are frozen nodes."""
        given = matrices.integer_matrix(rows)
        size, columns = given.shape
        if size < columns:
            raise ValueError(
                f"an exchange matrix must be square or have extra rows, not be {size} by {columns}"
            )
        matrices.check_no_loops(given)
        weights = matrices.gauge_mask(frozen, size)
        weights[columns:] = 0
        frozen_columns = np.flatnonzero(weights[:columns] == 0)
        for i, p in np.argwhere(given[:columns, frozen_columns] != -given[frozen_columns].T):
            j = frozen_columns[p]
            raise ValueError(f"node {j} is frozen, so entry ({i}, {j}) must be minus entry ({j}, {i})")
        gauge, flavour = np.flatnonzero(weights), np.flatnonzero(weights == 0)
        weights[gauge] = matrices.symmetrizer(given[np.ix_(gauge, gauge)])
        b = np.zeros((size, size), object if weights.max() > 1 else given.dtype)
        b[:, :columns] = given
        b *= np.maximum(weights, 1).astype(b.dtype)[:, None]
        b[np.ix_(gauge, flavour)] = -b[np.ix_(flavour, gauge)].T
        b[:columns, columns:] = -b[columns:, :columns].T
        return Theory(np.maximum(b, 0), weights).with_ranks(ranks)

    @cached_property
    def arrows(self) -> np.ndarray:
        arrows = self.matrix.copy()
        np.fill_diagonal(arrows, 0)
        return arrows

    @cached_property
    def paired(self) -> bool:
        """Whether there are vector-like pairs."""
        return rule.has_pairs(self.matrix)

    @cached_property
    def kinds(self) -> list[int]:
        """The sorted weights, which no move changes."""
        return sorted(self.weights.tolist())

    @property
    def valued(self) -> bool:
        """Whether the exchange matrix is skew-symmetrizable without being skew-symmetric."""
        return self.kinds[-1] > 1

    @property
    def has_frozen(self) -> bool:
        return self.kinds[0] == 0

    @property
    def has_gauge(self) -> bool:
        return self.kinds[-1] > 0

    @property
    def uniform(self) -> bool:
        """Whether every node is a gauge node, and the matrix is skew-symmetric."""
        return self.kinds[0] == self.kinds[-1] == 1

    @cached_property
    def reversible(self) -> bool:
        """Whether every move, here and in every dual, is its own inverse."""
        return not self.paired and not (self.ranked and any(self.anomalies()))

    @property
    def frozen(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.weights == 0).tolist())

    @property
    def gauge(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.weights).tolist())

    @property
    def ranks(self) -> tuple[int, ...] | None:
        return tuple(ranks_in(self.matrix).tolist()) if self.ranked else None

    @property
    def exchange(self) -> list[list[int]]:
        """The square exchange matrix. The column of a frozen node is minus its row."""
        b = self.matrix - self.matrix.T
        if self.valued:
            b = b // np.maximum(self.weights, 1).astype(b.dtype)[:, None]
            b[np.ix_(self.gauge, self.frozen)] = -b[np.ix_(self.frozen, self.gauge)].T
        rows: list[list[int]] = b.tolist()
        return rows

    @property
    def complexity(self) -> int:
        """The rank sum, or without ranks the number of arrows."""
        return int(self.matrix.trace() if self.ranked else self.matrix.sum())

    def anomalies(self) -> list[int]:
        """Return outgoing minus incoming flavours at each node, and 0 at a frozen one."""
        if not self.ranked:
            raise ValueError("a theory without ranks has no anomalies; give it ranks first")
        a = self.matrix if self.matrix.max() < 2**26 else self.matrix.astype(object)
        flows = ((a - a.T) @ ranks_in(a)).tolist()
        return [flow if weight else 0 for flow, weight in zip(flows, self.weights.tolist(), strict=True)]

    def dualize(self, word: Sequence[int] | np.ndarray, backward: bool = False) -> Theory:
        """Return the theory after the moves of ``word``; if ``backward``, after the inverse of each."""
        if len(word) and not 0 <= min(word) <= max(word) < self.size:
            for node in word:
                matrices.node_index(node, self.size)
        moves = np.array(word, np.int64)
        a, done, small = self.matrix.copy(), 0, not self.large
        while done < len(moves):
            limit = limit_of(a)
            if limit:
                chunk = moves[done : done + _WORK // a.size]
            else:  # a move at most doubles the digits
                chunk = moves[done : done + (_BIG_MOVES if headroom(a) > 2**_BIG_MOVES else 1)]
            steps, status = rule.follow(a, self.weights, chunk, backward, self.paired, limit)
            done += steps
            if status > rule.OVERFLOW:
                raise ForbiddenMove(done, int(moves[done]), _CAUSES[status])
            if status != rule.DONE or not limit:
                a, small = (a.astype(object) if limit else narrowed(a)), False
        if done and a.dtype.hasobject:
            headroom(a)
        return self.sibling(a, small)

    def permuted(self, order: Sequence[int] | np.ndarray) -> Theory:
        """Return the theory whose node p is our node ``order[p]``. Fewer nodes give a subquiver."""
        return Theory(self.matrix.take(order, 0).take(order, 1), self.weights.take(order))

    def opposite(self) -> Theory:
        return self.sibling(self.matrix.T)

    def with_ranks(self, ranks: Iterable[Any] | None) -> Theory:
        """Return the same quiver with other ranks. With none, arrows between frozen nodes go too."""
        if ranks is None:
            a = self.arrows.copy()
            a[np.ix_(self.frozen, self.frozen)] = 0
            return self.sibling(a)
        if self.valued:
            raise ValueError("ranks need a skew-symmetric matrix; this one is only skew-symmetrizable")
        values = matrices.rank_list(ranks, self.size)
        a = self.matrix.astype(object if self.large or max(values) >= 2**62 else np.int64)
        np.fill_diagonal(a, np.array(values, a.dtype))
        return self.sibling(a)

    def without_pairs(self) -> Theory:
        return self.sibling(self.matrix - np.minimum(self.arrows, self.arrows.T))

    def components(self) -> list[list[int]]:
        """Return the nodes of each connected component, in order."""
        return [sorted(tree) for tree in spanning_trees(self.matrix)]

    @cached_property
    def _order(self) -> np.ndarray:
        return canonical_order(self.matrix, self.weights)

    def canonical_order(self) -> list[int]:
        order: list[int] = self._order.tolist()
        return order

    def canonical(self) -> Theory:
        return self.permuted(self._order)

    def colours(self, labelled: int) -> np.ndarray:
        """Return a number for each node, which a relabelling must keep."""
        if labelled != Labelled.FROZEN:
            return self.weights
        return np.where(self.weights, self.weights, -np.arange(self.size))

    def key(self, labelled: int = False) -> Hashable:
        """Return a value that is equal exactly for theories that ``isomorphism`` matches."""
        a, colours = self.matrix, self.colours(labelled)
        if labelled != Labelled.ALL:
            order = canonical_order(a, colours) if labelled else self._order
            a, colours = a.take(order, 0).take(order, 1), colours.take(order)
        return (tuple(a.ravel().tolist()) if self.large else a.tobytes()), colours.tobytes()

    def isomorphism(self, other: Theory, labelled: int = False) -> list[int] | None:
        """Return the node of ``other`` for each of ours, or ``None``. Equal theories get the identity."""
        if labelled == Labelled.ALL:
            return list(range(self.size)) if self == other else None
        return isomorphism(self.matrix, self.colours(labelled), other.matrix, other.colours(labelled))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Theory) and self.key(True) == other.key(True)

    def __hash__(self) -> int:
        return hash(self.key(True))

    def __reduce__(self) -> tuple[Any, ...]:
        return Theory, (self.matrix, self.weights)

    def __repr__(self) -> str:
        return f"Theory on {self.size} nodes, with{'' if self.ranked else 'out'} ranks"
