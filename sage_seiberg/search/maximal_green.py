"""Maximal green sequences: reddening sequences that mutate only at green nodes.

Any reddening sequence gives the f-vectors, and a green walk down those mostly finds a short one.
"""

from collections.abc import Iterator

import numpy as np

from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.green import LARGEST, Rule, transport, walk
from sage_seiberg.search.reddening import Reddening, bundle_limit, checked, green_words, height

_DOWNHILL = (
    Rule(height=1, multiple=1e9, noise=0.5),
    Rule(height=0.2, to_green=1, multiple=1e9, noise=0.5),
    Rule(height=1, mess=2, multiple=1e9, noise=0.5),
)
_SHORT = 4  # moves a node, below which a sequence is not worth shortening


def _heights(quiver: Theory, found: Reddening, rows: np.ndarray, budget: Budget) -> np.ndarray | None:
    """Return the f-vectors, if a walk can hold them."""
    f = height(quiver, found, rows, budget) if quiver.matrix.max() <= LARGEST else None
    return None if f is None or f.max() > LARGEST else f.astype(np.int64)


def _downhill(
    quiver: Theory, found: Reddening, effort: int, budget: Budget, rng: np.random.Generator
) -> Iterator[list[int]]:
    ones = np.ones((1, quiver.size), np.int64)
    f, limit = _heights(quiver, found, ones, budget), bundle_limit(quiver, effort + 2)
    if f is None:
        return
    for rule in _DOWNHILL:
        rule, steps = rule._replace(noise=rule.noise * (1 + effort % 8)), len(found.word) + 8 * quiver.size
        if word := walk(quiver.matrix, quiver.weights, ones[0], rule, steps, limit, budget, rng, f[0]):
            yield word


def _row_by_row(
    quiver: Theory, found: Reddening, effort: int, budget: Budget, rng: np.random.Generator
) -> list[int] | None:
    """Open the rows of the framing one at a time, lowest first. By sign coherence an open row stays open."""
    rows, word = np.identity(quiver.size, np.int64), []
    f, limit = _heights(quiver, found, rows, budget), bundle_limit(quiver, effort + 4)
    while f is not None and f.any():
        rows, f = rows[f.any(1)], f[f.any(1)]
        for r in (f.sum(1) * (1 + min(effort, 4) / 4 * rng.random(len(f)))).argsort()[: 4 + effort].tolist():
            rule, steps = _DOWNHILL[rng.integers(len(_DOWNHILL))], 8 + 2 * int(f[r].sum())
            if moves := walk(quiver.matrix, quiver.weights, rows[r], rule, steps, limit, budget, rng, f[r]):
                break
        end = moves and transport(quiver, moves, rows, budget, f)
        if not end or end.matrix.dtype.hasobject:
            return None
        quiver, rows, f = quiver.sibling(end.matrix), end.rows, end.heights
        word += moves or []
    return word or None


def shortened(quiver: Theory, found: Reddening, budget: Budget) -> Reddening:
    """Return a shorter reddening sequence, if one walk finds it."""
    if len(found.word) <= _SHORT * quiver.size:
        return found
    word = next(_downhill(quiver, found, 0, budget, np.random.default_rng(budget.seed)), found.word)
    return (len(word) < len(found.word) and checked(quiver, word, budget)) or found


def green_round(quiver: Theory, found: Reddening | None, effort: int, budget: Budget) -> Reddening | None:
    """Return the shortest maximal green sequence of one round. ``found`` is a reddening sequence, if one is known."""
    rng = np.random.default_rng([budget.seed, effort])
    words = list(green_words(quiver, effort, budget, rng))
    found = found or (checked(quiver, words[0], budget) if words else None)
    if found:
        words += _downhill(quiver, found, effort, budget, rng)
        if not words and (word := _row_by_row(quiver, found, effort, budget, rng)):
            words.append(word)
    return checked(quiver, min(words, key=len), Budget(timeout=None)) if words else None
