"""Steepest descent of the rank sum, or of the number of arrows."""

import numpy as np

from sage_seiberg.core.deadline import overdue
from sage_seiberg.core.jit import exact
from sage_seiberg.core.matrices import narrowed
from sage_seiberg.core.rule import DONE, DONE_LARGE, dualize, slope
from sage_seiberg.core.theory import Theory, limit_of
from sage_seiberg.search.budget import Budget

MAX_MOVES = 5_000_000  # a cascade can be exponentially long in the number of digits
_FEW = 40  # nodes, up to which even a dense step is cheap


@exact
def _descend(
    a: np.ndarray,
    weights: np.ndarray,
    backward: bool,
    paired: bool,
    limit: int,
    word: np.ndarray,
    deadline: float,
) -> tuple[int, bool]:
    """Fill ``word`` with the steepest moves, made in place. Return their number, and whether more may follow."""
    near = np.empty(len(a), np.int64)
    refused = np.full(len(a), -1)
    done = 0
    while done < len(word):
        best, steepest = -1, 0
        for k in range(len(a)):
            if overdue(deadline):
                return done, True
            if refused[k] != done:
                status, change = slope(a, weights, k, backward, limit, near)
                if status == DONE and change < steepest:
                    best, steepest = k, change
        if best < 0:
            return done, False
        status = dualize(a, weights, best, backward, paired, limit, near)
        if status > DONE_LARGE:
            refused[best] = done
            continue
        word[done] = best
        done += 1
        if status != DONE:
            break
    return done, True


def descend(theory: Theory, budget: Budget, backward: bool = False) -> tuple[Theory, list[int]]:
    """Return a theory that no move simplifies, and the word to it. A spent budget stops it early."""
    a, more = theory.matrix.copy(), True
    word: list[int] = []
    while more and len(word) < MAX_MOVES and not budget.spent:
        limit = limit_of(a)
        work = a.size + (
            int(np.square(np.count_nonzero(a + a.T, 0)).sum()) if len(a) > _FEW else 0
        )  # of one step
        steps = min(8 + 4 * len(word) + 4 * len(a), 1 + (1 << 24) // work) if limit else 2
        moves = np.empty(max(0, min(steps, budget.left)), np.int64)
        done, more = _descend(a, theory.weights, backward, theory.paired, limit, moves, budget.deadline)
        word += moves[:done].tolist()
        budget.charge(done, done + (not more))
        if more:
            a = narrowed(a)
    return (theory.sibling(a, not a.dtype.hasobject) if word else theory), word
