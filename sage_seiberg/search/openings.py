"""Opening the row of an anchor: greedily if that will do, and otherwise down its f-vector."""

from collections.abc import Iterator

import numpy as np

from sage_seiberg.search.sides import Means, Side
from sage_seiberg.search.tapes import NOISES
from sage_seiberg.search.tropical import LEAST_NOISE, PATIENCE, greedy_opening

_ROWS = 6  # that are tried in each way, before a guess is made


class NeverOpens(Exception):
    """No seed opens this row."""


def _greedily(
    side: Side, column: int, sign: int, patience: int, noise: float, means: Means
) -> np.ndarray | None:
    return greedy_opening(
        side.quiver, side.rows[:, column, None], sign, patience, noise, means.budget, means.rng
    )


def opening(side: Side, column: int, sign: int, means: Means) -> np.ndarray | None:
    """Return a word after which ``sign`` times that row has no negative entry, or ``None`` if none was found."""
    if (word := _greedily(side, column, sign, 2 * PATIENCE, LEAST_NOISE, means)) is not None:
        return word
    if twist := side.twist(means):
        row = side.rows[:, [column]]
        row = row if sign > 0 else twist.backward(row)
        f = twist.f_vectors(row)
        if not twist.may_open(row, f)[0]:
            raise NeverOpens
        return twist.opening(row, f, means.budget, means.rng)
    for noise in NOISES:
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
                word := _greedily(side, columns[option], signs[option], PATIENCE, LEAST_NOISE, means)
            ) is not None:
                yield columns[option], signs[option], word
        if options and (twist := side.twist(means)):
            rows, fs = twist.crossings(side.rows)
            order_by_f = np.lexsort((fs.sum(0), alike))
            options = order_by_f[(tier & twist.may_open(rows, fs))[order_by_f]].tolist()
        for option in options[:_ROWS]:
            if twist:
                word = twist.opening(rows[:, [option]], fs[:, [option]], means.budget, means.rng)
            else:
                word = opening(side, columns[option], signs[option], means)
            if word is not None:
                yield columns[option], signs[option], word
