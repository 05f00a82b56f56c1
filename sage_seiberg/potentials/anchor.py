"""A toric phase of a theory that has a superpotential."""

from typing import NamedTuple

from sage_seiberg.core.model import Model
from sage_seiberg.core.potential import Toric
from sage_seiberg.potentials.explorer import way_to_tiling
from sage_seiberg.search.budget import Budget


class Anchor(NamedTuple):
    """``word`` leads to ``model``, a consistent tiling with no frozen node."""

    word: list[int]
    model: Model
    toric: Toric


def anchor(model: Model, budget: Budget, equal_ranks: bool = True) -> Anchor | None:
    """Return a toric phase of the model, if one is found."""
    word = None if model.theory.has_frozen else way_to_tiling(model, budget)
    if word is None:
        return None
    try:
        end = model.dualize(word)
    except ValueError:  # with these ranks, the way back is forbidden
        return None
    toric = end.potential.consistent
    return Anchor(word, end, toric) if toric and (not equal_ranks or len(set(end.ranks or ())) == 1) else None
