"""Reddening sequences that are built up one node at a time.

A node joins a subquiver if the subquiver's moves can make it a sink or a source. The sequence so far gives the
f-vector of the node's row. That shows at once whether they can, and is a height that leads there. If they cannot, nor
can those of any larger subquiver, so the node is *shut out*, and must join sooner.
"""

from bisect import bisect
from functools import cached_property

import numpy as np

from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.shorten import cancel_repeats
from sage_seiberg.search.tapes import Tape, TwistTape
from sage_seiberg.search.tropical import LEAST_NOISE, PATIENCE, greedy_opening

_OUTSIDE, _AGE, _NOISE = 0.5, 0.05, 0.1  # in choosing the next node, against one neighbour inside
_URGENT = 10.0  # for each time that a node was shut out
_CHECKS = 8  # nodes between two looks for those that are shut out
_LONGEST = 100  # moves for each node


class _Part:
    """The subquiver on ``nodes``, and a reddening sequence of it that permutes no nodes."""

    def __init__(self, whole: Theory, nodes: list[int], word: list[int]) -> None:
        self.whole, self.nodes, self.word = whole, nodes, word
        self.quiver = whole.permuted(nodes)

    @cached_property
    def twist(self) -> TwistTape | None:
        """Recording it also rids the word of the moves that cancel."""
        tape = Tape(self.quiver, np.array(self.word)).tighten()
        self.word = tape.word.tolist() if tape.whole else self.word
        return TwistTape.of(self.quiver, tape)

    def _rows(self, others: list[int] | np.ndarray) -> np.ndarray:
        a = self.whole.matrix
        return (a[others][:, self.nodes].T - a[:, others][self.nodes]) / self.whole.weights[others]

    def shut_out(self, others: list[int] | np.ndarray) -> np.ndarray:
        if not self.twist:
            return np.ones(len(others), bool)
        return ~self.twist.may_open(*self.twist.crossings(self._rows(others))).reshape(2, -1).max(0)

    def _with(self, node: int, is_source: bool, path: np.ndarray) -> _Part:
        turn = [*path.tolist(), len(self.nodes), *path[::-1].tolist()]
        word = cancel_repeats(self.word + turn if is_source else turn + self.word)
        return _Part(self.whole, [*self.nodes, node], word)

    def joined(self, node: int, budget: Budget, rng: np.random.Generator) -> _Part | None:
        row = self._rows([node])
        for sign in (1, -1) if row.sum() > 0 else (-1, 1):
            if (
                path := greedy_opening(self.quiver, row, sign, PATIENCE, LEAST_NOISE, budget, rng)
            ) is not None:
                return self._with(node, sign > 0, path)
        if self.twist:
            rows, fs = self.twist.crossings(row)
            order = fs.sum(0).argsort()
            for column in order[self.twist.may_open(rows, fs)[order]].tolist():
                if (path := self.twist.opening(rows[:, [column]], fs[:, [column]], budget, rng)) is not None:
                    return self._with(node, not column, path)
        return None


def grown(quiver: Theory, retreats: int, budget: Budget, rng: np.random.Generator) -> list[int] | None:
    """Return a reddening sequence, unless nodes are shut out more than ``retreats`` times."""
    size, adjacent = quiver.size, 1.0 * (quiver.matrix + quiver.matrix.T > 0)
    parts = [_Part(quiver, [int(adjacent.sum(1).argmin())], [0])]
    met, failures = np.full(size, np.inf), np.zeros(size, int)
    while len(parts) < size:
        part = parts[-1]
        if budget.spent or len(part.word) > _LONGEST * size:
            return None
        inside = adjacent[:, part.nodes].sum(1)
        inside[part.nodes] = -1
        rim = np.flatnonzero(inside >= min(inside.max(), 1))
        met[rim] = np.minimum(met[rim], len(parts))
        costs = _OUTSIDE * adjacent[rim].sum(1) - (1 + _OUTSIDE) * inside[rim] + _AGE * met[rim]
        node = int(rim[(costs - _URGENT * failures[rim] + _NOISE * rng.random(len(rim))).argmin()])
        lost = [] if len(parts) % _CHECKS else rim[part.shut_out(rim)].tolist()
        if not lost and (larger := part.joined(node, budget, rng)):
            parts.append(larger)
            continue
        if failures.sum() >= retreats:
            return None
        node = (lost or [node])[0]
        last = bisect(parts, False, key=lambda part: part.shut_out([node])[0])
        del parts[max(1, min(last, len(parts) - 1) - failures[node]) :]
        failures[node] += 1
    return np.array(parts[-1].nodes)[parts[-1].word].tolist()
