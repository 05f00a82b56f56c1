"""Frozen rows as points of the cluster complex, and the walks that lead to them.

A row of a frozen node mutates by a piecewise linear rule. It is *open* in a seed where it has no negative entry:
there it names a product of that seed's cluster variables, the same whichever way the seed was reached. Its
*f-vector* counts how often it crosses each variable of the present seed, and vanishes just where it is open.

Every quiver here has only gauge nodes and no ranks. Rows are columns of floats, since they only steer a search.
"""

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.core.rule import DONE, dualize, neighbours, slope
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget

OTHER, OUT, IN = range(3)  # columns of the arrows at a node k: the neighbour j, b_kj and b_jk
_WILD = 1 << 12  # a walk that has made so many arrows in one bundle has lost its way
NO_F = np.empty((0, 0))
PATIENCE, LEAST_NOISE = 4, 0.3  # in a first greedy walk: moves without a gain, and on the cost of a move
_GREEDY_TIDINESS = 0.15  # the price of an arrow, against one unit of height


@compiled
def arrows_at(a: np.ndarray, weights: np.ndarray, k: int, near: np.ndarray, arrows: np.ndarray) -> int:
    count = neighbours(a, k, near)
    for p in range(count):
        j = near[p]
        flow = a[k, j] - a[j, k]
        arrows[p, OTHER], arrows[p, OUT], arrows[p, IN] = j, flow / weights[k], -flow / weights[j]
    return count


@compiled
def _exchange(
    k: int, arrows: np.ndarray, sign: float, turn: float, rows: np.ndarray, fs: np.ndarray, sums: np.ndarray
) -> None:
    """Put node k's next f-vector entries in ``sums[0]``. With a ``sign``, rows count as having that one."""
    for p in range(rows.shape[1]):
        positive = sign > 0 if sign else rows[k, p] > 0
        sums[0, p], sums[1, p] = rows[k, p] * positive, -rows[k, p] * (not positive)
    for e in range(len(arrows)):
        j, count = int(arrows[e, OTHER]), turn * arrows[e, IN]
        side = int(count < 0)
        for p in range(rows.shape[1]):
            sums[side, p] += abs(count) * fs[j, p]
    for p in range(rows.shape[1]):
        sums[0, p] = max(sums[0, p], sums[1, p]) - fs[k, p]


@compiled
def move(
    k: int, arrows: np.ndarray, sign: float, turn: float, rows: np.ndarray, fs: np.ndarray, sums: np.ndarray
) -> None:
    """Mutate the rows and their f-vectors, if they have any. A ``turn`` of -1 reverses the arrows."""
    if len(fs):
        _exchange(k, arrows, sign, turn, rows, fs, sums)
        for p in range(rows.shape[1]):
            fs[k, p] = sums[0, p]
    for e in range(len(arrows)):
        j, out = int(arrows[e, OTHER]), turn * arrows[e, OUT]
        for p in range(rows.shape[1]):
            rows[j, p] += abs(out) * rows[k, p] * (out * (sign if sign else rows[k, p]) > 0)
    for p in range(rows.shape[1]):
        rows[k, p] = -rows[k, p]


@compiled
def _rise(
    k: int, arrows: np.ndarray, rows: np.ndarray, fs: np.ndarray, shares: np.ndarray, sums: np.ndarray
) -> float:
    """Return the change in height from mutating k."""
    total = 0.0
    if len(fs):
        _exchange(k, arrows, 0.0, 1.0, rows, fs, sums)
        for p in range(len(shares)):
            total += shares[p] * (sums[0, p] - fs[k, p])
        return total
    for e in range(len(arrows)):
        before = rows[int(arrows[e, OTHER]), 0]
        total += max(-before - rows[k, 0] * max(-arrows[e, OUT], 0), 0) - max(-before, 0)
    return total + rows[k, 0]


@compiled
def _walk(
    a: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    fs: np.ndarray,
    shares: np.ndarray,
    tidiness: float,
    noise: np.ndarray,
    word: np.ndarray,
    patience: int,
) -> tuple[int, float]:
    """Make the best move again and again. Return the number of moves to the lowest seed, and its height.

    The height is a weighted sum of the f-vectors or, without them, of the negative entries of the one row.
    """
    size, count = rows.shape
    near, arrows, sums = np.empty(size, np.int64), np.empty((size, 3)), np.empty((2, count))
    rises, costs, height = np.empty(size), np.full(size, np.nan), 0.0
    for k in range(size):
        for p in range(count):
            height += shares[p] * (fs[k, p] if len(fs) else max(-rows[k, p], 0))
    best, record, draw, last = 0, height, 0, -1
    for step in range(len(word)):
        if record <= 0 or step > best + patience:
            break
        choice, least = -1, np.inf
        for k in range(size):
            if np.isnan(costs[k]):
                crossed = rows[k, 0] < 0
                for p in range(count if len(fs) else 0):
                    crossed |= fs[k, p] > 0
                costs[k] = np.inf
                if crossed:
                    degree = arrows_at(a, weights, k, near, arrows)
                    rises[k] = _rise(k, arrows[:degree], rows, fs, shares, sums)
                    costs[k] = rises[k] + tidiness * slope(a, weights, k, False, 0, near)[1]
            if costs[k] < np.inf and k != last:
                draw = draw + 1 if draw + 1 < len(noise) else 0
                if costs[k] + noise[draw] < least:
                    choice, least = k, costs[k] + noise[draw]
        if choice < 0:
            break
        degree = arrows_at(a, weights, choice, near, arrows)
        move(choice, arrows[:degree], 0.0, 1.0, rows, fs, sums)
        for e in range(degree):
            costs[int(arrows[e, OTHER])] = np.nan
        if not len(fs):  # then a cost depends on the neighbours' entries too
            costs.fill(np.nan)
        if dualize(a, weights, choice, False, False, _WILD, near) != DONE:
            break
        word[step], last, costs[choice] = choice, choice, np.nan
        height += rises[choice]
        if height < record:
            best, record = step + 1, height
    return best, record


def walk_down(
    quiver: Theory,
    rows: np.ndarray,
    fs: np.ndarray | None,
    noise: np.ndarray,
    patience: int,
    tidiness: float,
    shares: np.ndarray | None = None,
) -> tuple[np.ndarray, float]:
    """Return a word to a seed where the rows are nearly open, and its height, which is 0 if they are."""
    word = np.empty(20 * quiver.size + patience, np.int64)
    shares = np.ones(rows.shape[1]) if shares is None else shares
    fs = NO_F if fs is None else fs.copy()
    length, height = _walk(
        quiver.matrix.copy(), quiver.weights, rows.copy(), fs, shares, tidiness, noise, word, patience
    )
    return word[:length], height


def greedy_opening(
    quiver: Theory,
    row: np.ndarray,
    sign: int,
    patience: int,
    noise: float,
    budget: Budget,
    rng: np.random.Generator,
) -> np.ndarray | None:
    """Return a word after which ``sign`` times the row has no negative entry, if a walk without f-vectors finds one."""
    if (sign * row).min() >= 0:
        return np.empty(0, np.int64)
    quiver = quiver if sign > 0 else quiver.opposite()
    word, height = walk_down(quiver, sign * row, None, rng.random(509) * noise, patience, _GREEDY_TIDINESS)
    budget.charge(len(word) + patience, 1)
    return None if height else word
