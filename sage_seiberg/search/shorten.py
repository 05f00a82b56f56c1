"""Making a word shorter without changing where it ends.

A word leads to a seed, whose denominator vectors say how far each cluster variable is from the first cluster: on a
surface, they count crossings. Walking that count down often finds a much more direct way back.
"""

from collections.abc import Sequence

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.core.rule import DONE, ceiling, dualize, neighbours
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import ForbiddenMove, Labelled, Theory
from sage_seiberg.search.budget import Budget

_DENOMINATOR_LIMIT = 2.0**48  # floats hold such integers exactly
_LONGEST_ERASED = 3000
_EFFORT = 8  # tries at each stretch
_SHORT, _MOST_NEED = 4, 5  # moves a node; the factor by which a longer word may raise the effort
_CHEAP = 40  # nodes; above this, the effort falls with the square of the size


@compiled
def _exchanged(
    a: np.ndarray, weights: np.ndarray, d: np.ndarray, k: int, near: np.ndarray, sums: np.ndarray
) -> float:
    """Put node k's next denominator vector in ``sums[0]``, and return its total."""
    sums.fill(0.0)
    for p in range(neighbours(a, k, near)):
        i = near[p]
        side, other, count = sums[int(a[i, k] == 0)], d[i], float((a[i, k] + a[k, i]) // max(weights[i], 1))
        for j in range(len(side)):
            side[j] += count * other[j]
    new, outgoing, old, total = sums[0], sums[1], d[k], 0
    for j in range(len(new)):
        new[j] = max(new[j], outgoing[j]) - old[j]
        total += int(min(new[j], 2 * _DENOMINATOR_LIMIT))  # a sum of floats could not be made in parallel
    return float(total)


@compiled
def _move(
    a: np.ndarray,
    weights: np.ndarray,
    d: np.ndarray,
    totals: np.ndarray,
    k: int,
    near: np.ndarray,
    sums: np.ndarray,
) -> bool:
    totals[k] = _exchanged(a, weights, d, k, near, sums)
    for j in range(len(a)):
        d[k, j] = sums[0, j]
    return (
        totals[k] < _DENOMINATOR_LIMIT and dualize(a, weights, k, False, False, ceiling(len(a)), near) == DONE
    )


@compiled
def _walk_back(
    start: np.ndarray, weights: np.ndarray, word: np.ndarray, noise: np.ndarray, image: np.ndarray
) -> int:
    """Try for a shorter word to the same seed, once for each row of ``noise``.

    Overwrite ``word`` with the best and return its length. Node i of the old end is node ``image[i]`` of the new.
    """
    size = len(start)
    near, sums = np.empty(size, np.int64), np.empty((2, size))
    end, end_d, end_totals = start.copy(), np.zeros((size, size)), np.full(size, -1.0)
    for i in range(size):
        end_d[i, i], image[i] = -1.0 if weights[i] else 0.0, i
    for k in word:
        if not _move(end, weights, end_d, end_totals, k, near, sums):
            return len(word)
    best, back, gains = len(word), np.empty(len(word), np.int64), np.empty(size)
    for attempt in range(len(noise)):
        a, d, totals = end.copy(), end_d.copy(), end_totals.copy()
        gains.fill(np.nan)
        for step in range(best):
            choice, most, home = -1, 0.0, True
            for k in range(size):
                if totals[k] < 0:
                    continue  # a variable of the first cluster, which stays
                home = False
                if np.isnan(gains[k]):
                    total = _exchanged(a, weights, d, k, near, sums)
                    gains[k] = np.inf if total < 0 else (totals[k] + 1) / (total + 1)
                    gains[k] *= noise[attempt, (step + k) % size] if gains[k] > 1 else 1e-3
                if gains[k] > most and not (step and back[step - 1] == k):
                    choice, most = k, gains[k]
            if home:
                best = step
                for i in range(size):
                    for j in range(size):
                        if d[i, j] < 0:
                            image[i] = j
                for i in range(step):
                    word[i] = image[back[step - 1 - i]]
            if choice < 0 or not _move(a, weights, d, totals, choice, near, sums):
                break
            back[step] = choice
            for j in range(size):
                gains[j] = np.nan if a[choice, j] | a[j, choice] or j == choice else gains[j]
    return best


def _through_seeds(
    theory: Theory, word: np.ndarray, window: int, attempts: int, budget: Budget, rng: np.random.Generator
) -> np.ndarray:
    """Shorten each stretch of ``window`` moves."""
    names, parts = np.arange(theory.size), []
    image = np.empty(theory.size, np.int64)
    cuts = (
        [0, *range(int(rng.integers(window // 2, window)) + 1, len(word), window)]
        if window < len(word)
        else [0]
    )
    for start, stop in zip(cuts, [*cuts[1:], len(word)], strict=True):
        part = names[word[start:stop]]
        if not (theory.large or budget.late):
            noise = np.exp(
                rng.standard_normal((attempts, theory.size)) * np.linspace(0, 0.5, attempts)[:, None]
            )
            part = part[: _walk_back(theory.matrix, theory.weights, part, noise, image)]
            names = image[names]
        parts.append(part)
        if stop < len(word):
            theory = theory.dualize(part)
    return np.concatenate(parts)


def _erase_loops(theory: Theory, word: np.ndarray, labelled: int, budget: Budget) -> np.ndarray:
    """Cut each stretch that comes back to an isomorphic quiver, or to a neighbour of one."""
    store, state = Store([theory], labelled), 0
    names, moves = np.arange(theory.size), np.arange(theory.size)
    for k in word.tolist():
        cost = store.costs[state] + 1
        if theory.size <= _CHEAP:
            store.build(np.full(theory.size, state), moves, np.full(theory.size, cost), large=False)
        theory = theory.dualize([k])
        if theory.large or budget.late:
            return word
        known = len(store)
        child = int(store.build([state], [names[k]], np.array([cost]))[0])
        if child < known:  # the row after the last holds the positions of the copy that was turned away
            names = store.positions[child].argsort()[store.positions[known]][names]
        state = child
    return np.array(store.word(state), np.int64)


def cancel_repeats(word: Sequence[int]) -> list[int]:
    stack: list[int] = []
    for k in word:
        if stack and stack[-1] == k:
            stack.pop()
        else:
            stack.append(k)
    return stack


def shorten(
    theory: Theory,
    word: Sequence[int] | np.ndarray,
    budget: Budget,
    labelled: int = False,
    effort: int = _EFFORT,
) -> list[int]:
    """Return a word, no longer than ``word``, that ends where it does, up to the relabellings allowed."""
    best = np.array(word, np.int64)
    if labelled == Labelled.ALL or not theory.reversible:
        shorter = cancel_repeats(best.tolist())
        try:
            same = len(shorter) < len(best) and theory.dualize(shorter) == theory.dualize(best)
        except ForbiddenMove:
            same = False
        return shorter if same else best.tolist()
    rng, most = np.random.default_rng(budget.seed), effort
    while len(best) > 2 and not budget.late:
        before, window = len(best), 4 * theory.size
        # A large quiver gets the full effort only for a word that is still long.
        need = max(1, len(best) / (_SHORT * theory.size)) ** 2
        effort = min(most, int(most * min(need, _MOST_NEED) * _CHEAP**2 / theory.size**2))
        while window < len(best):
            best = _through_seeds(theory, best, window, 1, budget, rng)
            window *= 4
        if effort and len(best) <= _LONGEST_ERASED:
            if theory.size <= 2 * _CHEAP:  # a larger quiver seldom comes back to itself
                best = _erase_loops(theory, best, labelled, budget)
            for window in (theory.size // 2 + 4, theory.size + 4, 2 * theory.size):
                best = _through_seeds(theory, best, window, effort, budget, rng)
        if len(best) <= 64 * theory.size:
            best = _through_seeds(theory, best, len(best), 1 + effort, budget, rng)
        if len(best) > (0.97 if effort == _EFFORT else 0.9 if most else 0.5) * before:
            break
    shortened: list[int] = best.tolist()
    return shortened
