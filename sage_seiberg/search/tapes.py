"""Words recorded with their arrows, so that rows can follow them quickly; above all that of the *twist*.

The twist is the Donaldson-Thomas map, which commutes with every mutation. Quivers and rows are as in ``tropical``.
"""

from copy import copy

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.core.rule import DONE, ceiling, dualize
from sage_seiberg.core.theory import MAX_NODES, Theory
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.tropical import NO_F, OTHER, arrows_at, move, walk_down

_NODE, _END, _MARK, _OUTSIDE = range(4)  # columns of a tape's steps
_MOST_NEIGHBOURS = 40  # on average over a tape
_EXACT = 2.0**52
NOISES, _TIDINESS = (
    (0.5, 1.5, 2.5),
    0.1,
)  # in opening a row: on the cost of a move in each try, and the price of an arrow
_MARKS = np.random.default_rng(0).integers(1 << 29, 1 << 30, MAX_NODES).astype(float)


@compiled
def _mark(step: np.ndarray, arrows: np.ndarray, marks: np.ndarray) -> bool:
    """Note the marks of a move, and mutate them. Return whether they are still exact.

    ``marks`` holds two positive rows. By sign coherence they mutate as sums of c-vectors, so the first names the
    c-vector of each move and the second says whether it touches some set of nodes.
    """
    k = int(step[_NODE])
    step[_MARK], step[_OUTSIDE] = marks[k, 0], marks[k, 1]
    move(k, arrows, marks[k, 0], 1.0, marks, marks[:0], marks)
    return abs(marks[k, 0]) <= _EXACT


@compiled
def _record(
    a: np.ndarray,
    weights: np.ndarray,
    by_mark: bool,
    marks: np.ndarray,
    steps: np.ndarray,
    arrows: np.ndarray,
) -> bool:
    """Make the moves of ``steps``, named by node or by mark, and write down the arrows at each."""
    near, end = np.empty(len(a), np.int64), 0
    for step in steps:
        for j in range(len(a) if by_mark else 0):
            if marks[j, 0] == step[_MARK]:
                step[_NODE] = j
                break
        k, start = int(step[_NODE]), end
        if k < 0 or end + len(a) > len(arrows):
            return False
        end += arrows_at(a, weights, k, near, arrows[end:])
        step[_END] = end
        if not _mark(step, arrows[start:end], marks):
            return False
        if dualize(a, weights, k, False, False, ceiling(len(a)), near) != DONE:
            return False
    return True


@compiled
def _tighten(steps: np.ndarray, arrows: np.ndarray, marks: np.ndarray) -> int:
    """Drop each two moves at one node with no move at a neighbour between them, and mark the rest afresh.

    Return how many are left, or -1 if the marks grow too large.
    """
    latest, earlier = np.full(len(marks), -1), np.full(len(steps), -1)
    kept, start = np.ones(len(steps), np.bool_), 0
    for place in range(len(steps)):
        k, end = int(steps[place, _NODE]), int(steps[place, _END])
        undoes = latest[k] >= 0
        for e in range(start, end):
            undoes &= latest[int(arrows[e, OTHER])] < latest[k]
        if undoes:
            kept[place] = kept[latest[k]] = False
            latest[k] = earlier[latest[k]]
        else:
            earlier[place], latest[k] = latest[k], place
        start = end
    count = start = filled = 0
    for place in range(len(steps)):
        end, first = int(steps[place, _END]), filled
        if kept[place]:
            for e in range(start, end):
                for column in range(3):
                    arrows[filled, column] = arrows[e, column]
                filled += 1
            steps[count, _NODE], steps[count, _END] = steps[place, _NODE], filled
            if not _mark(steps[count], arrows[first:filled], marks):
                return -1
            count += 1
        start = end
    return count


@compiled
def _play(
    steps: np.ndarray, arrows: np.ndarray, turn: float, linear: bool, rows: np.ndarray, fs: np.ndarray
) -> None:
    sums = np.empty((2, rows.shape[1]))
    for done in range(len(steps)):
        step = done if turn > 0 else len(steps) - 1 - done
        start, end = int(steps[step - 1, _END]) if step else 0, int(steps[step, _END])
        move(int(steps[step, _NODE]), arrows[start:end], steps[step, _MARK] * linear, turn, rows, fs, sums)


class Tape:
    """A word with the arrows at each of its moves, so that rows can follow it without the quiver.

    ``whole`` is false if the quivers on the way were too large. With ``by_mark``, the first marks of the nodes, the
    word is one of marks.
    """

    def __init__(self, quiver: Theory, word: np.ndarray, by_mark: np.ndarray | None = None) -> None:
        self.first = _MARKS[: quiver.size] if by_mark is None else by_mark
        self.marks = np.zeros((quiver.size, 2))
        self.marks[:, 0] = self.first
        self.steps = np.full((len(word), 4), -1.0)
        self.steps[:, _NODE if by_mark is None else _MARK] = word
        self.arrows = np.empty((quiver.size + len(word) * min(quiver.size, _MOST_NEIGHBOURS), 3))
        self.end = quiver.matrix.copy()
        self.whole = not quiver.large and _record(
            self.end, quiver.weights, by_mark is not None, self.marks, self.steps, self.arrows
        )

    def _pieces(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the node of each move, its number of neighbours, and all their arrows."""
        counts = np.diff(self.steps[:, _END], prepend=0)
        return self.word, counts, self.arrows[: int(counts.sum())]

    def around(self, loop: Tape, order: np.ndarray, outside: np.ndarray) -> Tape:
        """Return the tape that undoes this one, plays ``loop``, and plays this one on the nodes ``order``.

        Each of its steps notes whether its c-vector touches the nodes that ``outside`` masks.
        """
        nodes, counts, arrows = self._pieces()
        renamed = arrows.copy()
        renamed[:, OTHER] = order[arrows[:, OTHER].astype(np.int64)]
        back = nodes[::-1], counts[::-1], arrows[::-1] * (1, -1, -1)
        nodes, counts, arrows = map(
            np.concatenate, zip(back, loop._pieces(), (order[nodes], counts, renamed), strict=True)
        )
        tape = copy(self)
        tape.steps, tape.arrows = np.empty((len(nodes), 4)), arrows
        tape.steps[:, _NODE], tape.steps[:, _END] = nodes, counts.cumsum()
        return tape.tighten(outside)

    def tighten(self, outside: np.ndarray | int = 0) -> Tape:
        """Drop the moves that cancel, in place, and return this tape."""
        if self.whole:
            self.marks = np.column_stack(np.broadcast_arrays(self.first, outside))
            left = _tighten(self.steps, self.arrows, self.marks)
            self.steps, self.whole = self.steps[:left], left >= 0
        return self

    @property
    def word(self) -> np.ndarray:
        return self.steps[:, _NODE].astype(np.int64)

    def carry(
        self, rows: np.ndarray, fs: np.ndarray | None = None, turn: float = 1.0, linear: bool = False
    ) -> None:
        """Take rows, and their f-vectors, to the end of the word in place; with a ``turn`` of -1, back."""
        _play(self.steps, self.arrows, turn, linear, rows, NO_F if fs is None else fs)


class TwistTape:
    """The Donaldson-Thomas map of a quiver, from the tape of a reddening word."""

    def __init__(self, quiver: Theory, tape: Tape, order: np.ndarray) -> None:
        self.quiver, self.tape, self.order = quiver, tape, order

    @classmethod
    def of(cls, quiver: Theory, tape: Tape) -> TwistTape | None:
        # The node that ends with c-vector -e_i takes the place of node i.
        order = (-tape.marks[:, 0]).argsort()[tape.first.argsort().argsort()]
        return (
            cls(quiver, tape, order) if tape.whole and (tape.marks[order, 0] == -tape.first).all() else None
        )

    def moved(self, word: list[int], nodes: np.ndarray) -> TwistTape | None:
        """Return the map of the subquiver on ``nodes``, after ``word``.

        It is the old one conjugated (Keller), without the moves whose c-vectors leave the subquiver (Muller).
        """
        way, outside = Tape(self.quiver, np.array(word, np.int64)), np.ones(self.quiver.size, bool)
        if not way.whole:
            return None
        outside[nodes] = False
        quiver, tape = self.quiver.sibling(way.end), way.around(self.tape, self.order, outside)
        if not tape.whole:
            return None
        if len(nodes) == quiver.size:
            return TwistTape.of(quiver, tape)
        part = quiver.permuted(nodes)
        return TwistTape.of(
            part, Tape(part, tape.steps[tape.steps[:, _OUTSIDE] == 0, _MARK], by_mark=tape.first[nodes])
        )

    def forward(self, rows: np.ndarray, fs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, fs = rows.copy(), fs.copy()
        self.tape.carry(rows, fs)
        return rows[self.order], fs[self.order]

    def backward(self, rows: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(rows[self.order.argsort()])
        self.tape.carry(rows, turn=-1.0)
        return rows

    def crossings(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows, then others that are open where these have no positive entry; and all their f-vectors."""
        rows = np.hstack([rows, self.backward(rows)])
        return rows, self.f_vectors(rows)

    def f_vectors(self, rows: np.ndarray) -> np.ndarray:
        """Return the F-polynomials at the end of the word, tropicalized at minus each row."""
        fs = np.zeros(rows.shape)
        self.tape.carry(np.ascontiguousarray(-rows), fs, linear=True)
        return fs[self.order]

    def may_open(self, rows: np.ndarray, fs: np.ndarray) -> np.ndarray:
        """A row that opens is that of a rigid module, whose Euler form with itself is positive."""
        return ((1 / self.quiver.weights) @ (rows * fs) < 0) | ~fs.any(0)

    def opening(
        self, row: np.ndarray, f: np.ndarray, budget: Budget, rng: np.random.Generator
    ) -> np.ndarray | None:
        """Return a word that opens a row, found by walking down its f-vector."""
        for noise in NOISES:
            word, height = walk_down(self.quiver, row, f, rng.random(509) * noise, len(row) + 10, _TIDINESS)
            budget.charge(len(word) + len(row), 1)
            if not height:
                return word
        return None
