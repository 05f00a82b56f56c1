"""What a loop looks for, and the three ways in which it can end."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory

_ENTRIES = 1 << 21  # of the matrices that a goal may unpack at once


class Found(NamedTuple):
    """``word`` leads from the root to the goal."""

    word: list[int]


class Exhausted(NamedTuple):
    """All ``size`` states that the root of ``side`` leads to were built, none was dropped, and none will do."""

    side: int
    size: int


class GaveUp(NamedTuple):
    """Nothing is known. Only this end is false, so ``or`` goes on to the next loop."""


End = Found | Exhausted | GaveUp
Goal = Callable[[Store, np.ndarray], np.ndarray]  # the mask of those states that will do


def found(word: list[int] | None) -> End:
    return GaveUp() if word is None else Found(word)


def word_of(end: object) -> list[int] | None:
    return end.word if isinstance(end, Found) else None


def first(ends: Iterable[End]) -> End:
    return next(filter(None, ends), GaveUp())


def where(test: Callable[[Theory], object]) -> Goal:
    """Return the goal of a theory that passes ``test``."""
    return lambda store, states: np.array([bool(test(store.theory(s))) for s in states.tolist()], bool)


def reaching(target: Theory, labelled: int) -> Goal:
    """Return the goal of a one-sided search for ``target``."""
    index = Store([target], labelled)
    return where(lambda theory: index.find(theory) is not None)


def seek(store: Store, steps: Iterable[object], goal: Goal | None) -> int | None:
    """Take ``steps``, which grow ``store``, until a state meets ``goal``; without one, until its two sides meet."""
    tested, chunk = 0, 1 + _ENTRIES // store.size**2
    for _ in chain([None], steps):
        if store.meeting:
            return store.meeting[0]
        states, tested = np.arange(tested, len(store)), len(store)
        for start in range(0, len(states), chunk):
            part = states[start : start + chunk]
            if goal and len(met := part[goal(store, part)]):
                return int(met[0])
    return None
