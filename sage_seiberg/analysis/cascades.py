"""The cascade: at each step, the duality that lowers a rank the most."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.linear import Form
from sage_seiberg.core.model import Model
from sage_seiberg.core.potential import TooMuchWork
from sage_seiberg.core.theory import ForbiddenMove
from sage_seiberg.search.budget import Budget

_LOOK_BACK = 64  # earlier visits to the same arrows that are tried as the start of a period


class Period(NamedTuple):
    """After ``start`` moves, ``length`` more give the same arrows, and add ``shift`` to the ranks, again and again."""

    start: int
    length: int
    shift: list[Form]


class Cascade(NamedTuple):
    """``labelled`` keeps each node in its place, and ``relabelled`` need not. ``ended``: no duality lowers a rank."""

    word: list[int]
    labelled: Period | None
    relabelled: Period | None
    ended: bool


def _ranks(model: Model) -> np.ndarray:
    return np.array(
        model.linear.forms if model.linear else [[rank] for rank in model.theory.ranks or ()], object
    )


def _steepest(model: Model) -> tuple[int, Model] | None:
    """Symbols are compared in their order, the large one first."""
    ranks = _ranks(model)
    changes = (model.theory.arrows.T.astype(object) @ ranks - 2 * ranks).tolist()
    for change, node in sorted((changes[node], node) for node in model.theory.gauge):
        if change >= [0] * len(change):
            break
        try:
            return node, model.dualize([node])
        except ForbiddenMove, TooMuchWork:
            continue
    return None


def _period(models: list[Model], word: list[int], start: int, image: list[int]) -> Period | None:
    """Check that the moves since ``start`` keep their own change of the ranks, so that they can be repeated.

    Node i at the start is node ``image[i]`` at the end.
    """
    shift = _ranks(models[-1])[image] - _ranks(models[start])
    carried = shift.copy()
    for model, node in zip(models[start:], word[start:], strict=False):
        carried[node] = model.theory.arrows[:, node].astype(object) @ carried - carried[node]
    lowers = all(row <= [0] * len(row) for row in shift.tolist())
    if not (lowers and (carried[image] == shift).all()):
        return None
    return Period(start, len(word) - start, list(map(tuple, shift.tolist())))


def _shape(model: Model, by_rank: bool) -> Model:
    """Forget the ranks, or all but their order."""
    forms = list(map(tuple, _ranks(model).tolist()))
    order = sorted(set(forms))
    return model.with_ranks([1 + by_rank * order.index(form) for form in forms])


def cascade(model: Model, budget: Budget) -> Cascade:
    """Descend to the foot; or with symbolic ranks, to the end of the first period."""
    if model.ranks is None:
        raise ValueError("a cascade needs ranks")
    models, word = [model], list[int]()
    periods: dict[bool, Period] = {}
    visits: dict[Hashable, list[tuple[int, Model]]] = defaultdict(list)
    while True:
        for labelled in {True, False} - periods.keys():
            shape = _shape(model, not labelled)
            earlier = visits[labelled, shape.key(labelled)]
            for start, before in earlier[: -_LOOK_BACK - 1 : -1]:
                image = before.isomorphism(shape, labelled)
                if period := image and _period(models, word, start, image):
                    periods[labelled] = period
                    break
            earlier.append((len(word), shape))
        step = _steepest(model)
        if step is None or budget.spent or (model.linear and True in periods):
            return Cascade(word, periods.get(True), periods.get(False, periods.get(True)), step is None)
        word.append(step[0])
        model = step[1]
        models += [model] * (len(periods) < 2)
        budget.charge(1, 1)
