"""Random walks in a duality class."""

import numpy as np

from sage_seiberg.core.jit import exact
from sage_seiberg.core.rule import DONE, DONE_LARGE, OVERFLOW, dualize
from sage_seiberg.core.theory import Theory, limit_of

_TRIES = 20  # for each node, before a walk counts as stuck


@exact
def _walk(
    a: np.ndarray,
    weights: np.ndarray,
    draws: np.ndarray,
    word: np.ndarray,
    paired: bool,
    cap: int,
    limit: int,
) -> tuple[int, bool]:
    """Fill ``word`` with those draws that are legal. Return its length, and whether int64 was too small."""
    near = np.empty(len(a), np.int64)
    done = 0
    for k in draws:
        if done == len(word):
            break
        if done and word[done - 1] == k:
            continue
        trial = a.copy()
        status = dualize(trial, weights, k, False, paired, limit, near)
        if status in (OVERFLOW, DONE_LARGE) and not cap:
            return done, True
        if status == DONE:
            grown = False
            for i in range(len(a) if cap else 0):
                for j in range(len(a)):
                    grown |= i != j and trial[i, j] > max(cap, a[i, j])
            if not grown:
                a = trial
                word[done] = k
                done += 1
    return done, False


def random_walk(
    theory: Theory, steps: int, rng: np.random.Generator, cap: int | None = None
) -> tuple[Theory, list[int]]:
    """Make up to ``steps`` legal moves, never one twice in a row. No number of arrows grows past ``cap``."""
    draws = rng.integers(theory.size, size=_TRIES * (steps + theory.size))
    word = np.empty(steps, np.int64)
    arguments = theory.weights, draws, word, theory.paired, int(cap or 0)
    done, too_small = _walk(theory.matrix, *arguments, limit_of(theory.matrix))
    if too_small:
        done, _ = _walk(theory.matrix.astype(object), *arguments, 0)
    return theory.dualize(word[:done]), word[:done].tolist()


def scrambled(theory: Theory, steps: int, rng: np.random.Generator, cap: int | None = None) -> Theory:
    """Return the end of a random walk, with its nodes in a random order."""
    return random_walk(theory, steps, rng, cap)[0].permuted(rng.permutation(theory.size))
