"""Simulated annealing on the energy. It crosses the plateaus of commuting moves that drown a best-first search."""

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.core.rule import DONE, ceiling, dualize, neighbours
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.energy import Energy, change, measure, table


@compiled
def _walk(
    a: np.ndarray,
    weights: np.ndarray,
    backward: bool,
    reversible: bool,
    terms: np.ndarray,
    nodes: np.ndarray,
    allowances: np.ndarray,
    word: np.ndarray,
    record: float,
) -> tuple[int, int, float]:
    """Make each move of ``nodes`` that costs less than its allowance, and write it in ``word``.

    Return the number made; and the number up to the lowest energy under ``record`` (or -1), with that energy.
    """
    size = len(a)
    near, degrees, after = np.empty(size, np.int64), np.empty((2, size)), np.empty((2, size))
    # A refused move costs the same until something within two arrows of it changes.
    known = np.full(size, -np.inf)
    energy, limit = measure(a, terms, degrees), ceiling(size)
    done, best = 0, -1
    for step in range(len(nodes)):
        k = nodes[step]
        if known[k] > allowances[step]:
            continue
        known[k] = change(a, weights, k, backward, terms, degrees, near, after)
        if known[k] > allowances[step]:
            continue
        count = neighbours(a, k, near)
        energy += known[k]
        for p in range(count):
            i = near[p]
            degrees[0, i], degrees[1, i] = after[0, i], after[1, i]
            for j in range(size):
                known[j] = -np.inf if a[i, j] | a[j, i] else known[j]
            known[i] = -np.inf
        degrees[0, k], degrees[1, k] = degrees[1, k], degrees[0, k]
        if dualize(a, weights, k, backward, False, limit, near) != DONE:
            return -1, best, record
        if reversible and done > max(best, 0) and word[done - 1] == k:
            done -= 1
            continue
        word[done] = k
        done += 1
        if energy < record - 1e-6:
            best, record = done, energy
    return done, best, record


def anneal(
    theory: Theory,
    budget: Budget,
    backward: bool,
    energy: Energy,
    temperatures: tuple[float, float],
    steps: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Cool ``theory``, which has no vector-like pairs, and return the word to the best quiver of the second half."""
    a, record = theory.matrix.copy(), np.inf
    words, made, best = [np.empty(0, np.int16)], 0, 0
    chunk = max(1, min(steps // 16, (1 << 23) // a.size))
    hot, cold = temperatures
    for start in range(0, steps, chunk):
        if budget.spent:
            break
        if start <= steps // 2 < start + chunk:
            record = np.inf
        length = min(chunk, budget.left)
        nodes, word = rng.integers(len(a), size=length), np.empty(length, np.int16)
        allowances = rng.standard_exponential(length) * hot * (cold / hot) ** (start / steps)
        done, lowest, record = _walk(
            a, theory.weights, backward, theory.reversible, table(energy), nodes, allowances, word, record
        )
        if done < 0:
            break
        best = made + lowest if lowest >= 0 else best
        made += done
        words.append(word[:done].copy())
        budget.charge(done, 1 + length // len(a))
    return np.concatenate(words)[:best]
