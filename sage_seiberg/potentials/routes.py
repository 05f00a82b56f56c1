"""Words between two theories that need no search, and numbers to search with in the place of symbols."""

from collections.abc import Iterable, Iterator

import numpy as np

from sage_seiberg.core.lineage import joined
from sage_seiberg.core.model import Model
from sage_seiberg.core.theory import Labelled
from sage_seiberg.potentials.anchor import anchor
from sage_seiberg.potentials.theorems import Models
from sage_seiberg.search.shorten import shorten
from sage_seiberg.search.straightening import meeting, oriented_like, trimmed

_SAMPLE_RANGE = 20, 200  # of a symbol that is not large
_SAMPLE_TRIES = 200


def through_seed(models: Models) -> list[int] | None:
    """Return the way back to the seed that the two share, and on from there."""
    source, ours, theirs = models.source, models.source.lineage, models.target.lineage
    if ours is None or theirs is None or ours.seed is not theirs.seed:
        return None
    word = list(map(ours.order.index, joined(reversed(ours.word), theirs.word)))
    if source.exact and source.theory.reversible and not (source.theory.large or models.symbolic):
        shorter = shorten(source.theory, word, models.budget, models.labelled)
        if source.dualize(shorter).isomorphism(models.target, models.labelled) is not None:
            return shorter
    return word


def constructed(models: Models) -> list[int] | None:
    """Return moves down to a tiling, square moves to a tiling of the target, and moves up from there."""
    budget = models.budget
    if models.labelled == Labelled.ALL or not models.tilings:
        return None
    start, end = (anchor(model, budget, equal_ranks=False) for model in models.both)
    if start is None or end is None:
        return None
    goal = oriented_like(start.toric, end.toric)
    words = goal and meeting(start.toric.tiling, goal, start.toric.beta, budget)
    image = words and end.model.dualize(words[1]).isomorphism(start.model.dualize(words[0]))
    if not words or not image:
        return None
    middle = trimmed(start.toric.tiling, words[0] + [image[node] for node in reversed(words[1])])
    return list(joined(joined(start.word, middle), (image[node] for node in reversed(end.word))))


def samples(source: Model, target: Model, scales: Iterable[int], seed: int) -> Iterator[tuple[Model, Model]]:
    """Yield the two with numbers for their symbols that make all ranks positive."""
    if source.linear is None or target.linear is None:
        return
    symbols = tuple(dict.fromkeys(source.linear.symbols + target.linear.symbols))
    first, second, rng = source.linear.over(symbols), target.linear.over(symbols), np.random.default_rng(seed)
    for scale in scales:
        for _ in range(_SAMPLE_TRIES):
            values = rng.integers(*_SAMPLE_RANGE, len(symbols)).tolist()
            if first.has_large:
                rest = first.at([0, *values[1:]]) + second.at([0, *values[1:]])
                values[0] += scale * max(map(abs, rest))
            if min(first.at(values) + second.at(values)) > 0:
                yield source.with_ranks(first.at(values)), target.with_ranks(second.at(values))
                break
