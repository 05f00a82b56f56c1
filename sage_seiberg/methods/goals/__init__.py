"""What ``find_dual`` can look for. A named goal is one file here, and one line in ``GOALS``."""

from collections.abc import Callable
from typing import NamedTuple

from sage_seiberg.core.theory import Theory
from sage_seiberg.methods.goals import acyclic, multiple_arrow, subquiver
from sage_seiberg.proofs import criteria
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import Goal, where

Wish = str | Theory | Callable[[Theory], object]  # a name, a full subquiver, or a test


class Aim(NamedTuple):
    """``phrase`` ends the sentence "a dual that ...". ``lacks`` names the obstructions that rule such a dual out."""

    goal: Goal
    phrase: str
    lacks: str | None = None
    tidy: bool = False  # whether only simple quivers can meet it, so that random walks are of no use


GOALS = {
    "acyclic": Aim(acyclic.goal, "is acyclic", criteria.ACYCLIC, tidy=True),
    "multiple_arrow": Aim(multiple_arrow.goal, "has a multiple arrow", criteria.MULTIPLE),
}


def aim_of(wish: Wish, budget: Budget) -> Aim:
    """A test that is cut short by the clock says no, so nothing is proved once the budget is late."""
    if isinstance(wish, str):
        if (name := wish.replace(" ", "_").replace("-", "_")) not in GOALS:
            raise ValueError(f"a goal is {', '.join(map(repr, GOALS))}, a quiver or a function, not {wish!r}")
        return GOALS[name]
    if isinstance(wish, Theory):
        return Aim(
            where(lambda theory: not budget.late and subquiver.contains(theory, wish, budget)),
            "contains that subquiver",
        )
    return Aim(where(lambda theory: not budget.late and wish(theory)), "passes the test")
