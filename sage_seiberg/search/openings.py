"""Opening the row of an anchor: greedily if that will do, and otherwise down its f-vector."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from sage_seiberg.search.sides import Means, Side
from sage_seiberg.search.tropical import walk_down

_ROWS = 6  # that are tried in each way, before a guess is made
_PATIENCE = 4  # moves without a gain, in a greedy walk
_GREEDY_TIDINESS, _TIDINESS = 0.15, 0.1  # the price of an arrow, against one unit of height
_LEAST_NOISE, _NOISES = 0.3, (0.5, 1.5, 2.5)  # on the cost of a move: in a first try, and in later ones


class NeverOpens(Exception):
    """No seed opens this row."""


def _greedily(
    side: Side, column: int, sign: int, patience: int, noise: float, means: Means
) -> np.ndarray | None:
    row = sign * side.rows[:, column, None]
    if row.min() >= 0:
        return np.empty(0, np.int64)
    quiver = side.quiver if sign > 0 else side.opposite
    word, height = walk_down(quiver, row, None, means.noise(noise), patience, _GREEDY_TIDINESS)
    means.budget.charge(len(word) + patience, 1)
    return None if height else word


def _may_open(side: Side, rows: np.ndarray, fs: np.ndarray) -> np.ndarray:
    """A row that opens is that of a rigid module, whose Euler form with itself is positive."""
    return ((1 / side.quiver.weights) @ (rows * fs) < 0) | ~fs.any(0)


def _downhill(side: Side, row: np.ndarray, f: np.ndarray, means: Means) -> np.ndarray | None:
    for noise in _NOISES:
        word, height = walk_down(side.quiver, row, f, means.noise(noise), len(row) + 10, _TIDINESS)
        means.budget.charge(len(word) + len(row), 1)
        if not height:
            return word
    return None


def opening(side: Side, column: int, sign: int, means: Means) -> np.ndarray | None:
    """Return a word after which ``sign`` times that row has no negative entry, or ``None`` if none was found."""
    if (word := _greedily(side, column, sign, 2 * _PATIENCE, _LEAST_NOISE, means)) is not None:
        return word
    if twist := side.twist(means):
        row = side.rows[:, [column]]
        row = row if sign > 0 else twist.backward(row)
        f = twist.f_vectors(row)
        if not _may_open(side, row, f)[0]:
            raise NeverOpens
        return _downhill(side, row, f, means)
    for noise in _NOISES:
        if (word := _greedily(side, column, sign, len(side.nodes), noise, means)) is not None:
            return word
    return None


def openings(side: Side, means: Means) -> Iterator[tuple[int, int, np.ndarray]]:
    """Yield a row, a sign and a word that opens it: rows with a colour of their own first, and cheap ones first."""
    _, where, counts = np.unique(side.row_colours, return_inverse=True, return_counts=True)
    alike, both = np.tile(counts[where], 2), np.hstack([side.rows, -side.rows])
    columns, signs = np.tile(np.arange(len(where)), 2).tolist(), [1] * len(where) + [-1] * len(where)
    order = np.lexsort((abs(both).sum(0), -both.clip(max=0).sum(0), alike))
    for tier in (alike == 1, alike > 1):
        options = order[tier[order]].tolist()
        for option in options[:_ROWS]:
            if (
                word := _greedily(side, columns[option], signs[option], _PATIENCE, _LEAST_NOISE, means)
            ) is not None:
                yield columns[option], signs[option], word
        if options and (twist := side.twist(means)):
            rows, fs = twist.crossings(side.rows)
            order_by_f = np.lexsort((fs.sum(0), alike))
            options = order_by_f[(tier & _may_open(side, rows, fs))[order_by_f]].tolist()
        for option in options[:_ROWS]:
            if twist:
                word = _downhill(side, rows[:, [option]], fs[:, [option]], means)
            else:
                word = opening(side, columns[option], signs[option], means)
            if word is not None:
                yield columns[option], signs[option], word
