"""Following a network that says how high a quiver is, and which of its moves lead down."""

from collections.abc import Callable

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.core.theory import ForbiddenMove
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.trails import Trail

# From stacks of log(1 + matrix), and masks of the frozen nodes, to each height and each move's log-odds.
Advice = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
LOWER = 0.01  # a smaller fall in height does not count
_NOISE = 0.7  # on the log-odds; at 1, a move is made with the probability that the advice gives it
_PATIENCE, _STRIDES = 12, 80  # of one descent: without a new low, and in all


@compiled
def _commuting(logs: np.ndarray, odds: np.ndarray, moves: np.ndarray) -> None:
    for p in range(len(odds)):
        for step in range(odds.shape[1]):
            k = odds[p].argmax()
            if odds[p, k] <= (0 if step else -np.inf):
                break
            moves[p, step] = k
            for j in range(odds.shape[1]):
                if j == k or logs[p, j, k] + logs[p, k, j] > 0:
                    odds[p, j] = -np.inf


def strides(
    advice: Advice, logs: np.ndarray, frozen: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return each quiver's height, and a *stride*: all its likely moves that commute, or else its likeliest.

    A stride is padded with -1.
    """
    heights, odds = advice(logs, frozen)
    moves = np.full(odds.shape, -1)
    _commuting(logs, np.where(frozen, -np.inf, odds + _NOISE * rng.logistic(size=odds.shape)), moves)
    return heights, moves


def followed(trail: Trail, advice: Advice, budget: Budget, rng: np.random.Generator) -> Trail:
    """Go on by strides until they stall, and return the trail to the lowest quiver. The moves must be reversible."""
    lowest, record, stale = trail, np.inf, 0
    for _ in range(_STRIDES):
        if trail.theory.large or stale > _PATIENCE or budget.spent:
            break
        logs = np.log1p(trail.theory.matrix[None], dtype=np.float32)
        (height,), (moves,) = strides(advice, logs, trail.theory.weights[None] == 0, rng)
        lowest, record, stale = (trail, height, 0) if height < record - LOWER else (lowest, record, stale + 1)
        budget.charge(int((moves >= 0).sum()), 1)
        try:
            trail = trail.then(moves[moves >= 0])
        except ForbiddenMove:
            break
    return lowest
