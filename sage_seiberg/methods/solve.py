"""The question "are these two theories dual?", from a method's name to a checked answer."""

from __future__ import annotations

from functools import cache
from itertools import count
from typing import Any

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.methods.answers import Outcome, Pathfinder, not_dual, replayed, run, unknown
from sage_seiberg.methods.portfolio import Auto, Descent, Guided, Refuted
from sage_seiberg.search.best_first import grow_best_first
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget
from sage_seiberg.search.descent import DOWNHILL
from sage_seiberg.search.greedy import descend
from sage_seiberg.search.shortest import least_word

__all__ = ["Auto", "Descent", "Guided", "pathfinder_for", "relate", "solve"]

_OURS: dict[str, Pathfinder] = {"auto": Auto(), "descent": Descent(), "guided": Guided()}


@cache
def _from_the_paper(name: str) -> Pathfinder:
    from sage_seiberg.methods.table1 import TABLE_1

    if name not in TABLE_1:
        raise ValueError(f"unknown method {name!r}; the methods are {', '.join([*_OURS, *TABLE_1])}")
    pathfinder: Pathfinder = TABLE_1[name]()
    return pathfinder


def pathfinder_for(method: str | Pathfinder) -> Pathfinder:
    if isinstance(method, str):
        return _OURS.get(method) or _from_the_paper(method)
    if isinstance(method, type) or not isinstance(method, Pathfinder):
        raise ValueError(
            f"unknown method {method!r}; give a name, or a pathfinder object such as HybridLCA()"
        )
    return method


def _solve(
    source: Theory, target: Theory, pathfinder: Pathfinder, budget: Budget, shortest: bool, labelled: bool
) -> Outcome:
    try:
        outcome = run(pathfinder, source, target, budget, labelled)
    except Refuted as proof:
        return not_dual(str(proof), budget)
    if not shortest or outcome.word is None:
        return outcome
    with budget.progress_bar():
        word = least_word(source, target, outcome.word, budget, labelled)
    if word is None:
        known = f"they are dual, by a path of {len(outcome.word)} moves that shortest=False returns"
        return unknown(f"{known}, but it could not be proved shortest: {budget.shortfall()}", budget)
    outcome = replayed(source, word, target, budget, labelled)
    return outcome._replace(reason=f"{outcome.reason}, and none is shorter")


def solve(
    source: Theory,
    target: Theory,
    method: str | Pathfinder = "auto",
    shortest: bool = False,
    up_to_equivalence: bool = True,
    max_states: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
    n_jobs: int = 1,
    progress: bool | None = None,
) -> Outcome:
    """Look for a forward path from ``source`` to ``target``, or for a proof that they are not dual."""
    budget = Budget(max_states, timeout, seed, n_jobs, progress)
    return _solve(source, target, pathfinder_for(method), budget, shortest, not up_to_equivalence)


def _common_dual(source: Theory, target: Theory, budget: Budget, labelled: bool) -> list[list[int]] | None:
    lows, words = zip(*(descend(theory, budget) for theory in (source, target)), strict=True)
    store = Store(lows, labelled, inverse=False)
    grow_best_first(store, budget, DOWNHILL)
    meeting = store.meeting
    return meeting and [word + store.word(state) for word, state in zip(words, meeting, strict=True)]


def relate(
    source: Theory,
    target: Theory,
    method: str | Pathfinder = "auto",
    shortest: bool = False,
    up_to_equivalence: bool = True,
    **limits: Any,
) -> tuple[Outcome, list[int]]:
    """Like :func:`solve`, but accept a path in either direction, or a common dual.

    Also return a word from the target. The outcome's word and this one end at isomorphic theories.
    """
    pathfinder, budget, labelled = pathfinder_for(method), Budget(**limits), not up_to_equivalence
    if source.reversible and target.reversible:
        return _solve(source, target, pathfinder, budget, shortest, labelled), []
    for states in (2000 * 4**level for level in count()):
        parts = [budget.portion(states)]
        outcome = _solve(source, target, pathfinder, parts[0], shortest, labelled)
        if outcome.status != "unknown":
            return outcome, []
        parts.append(budget.portion(states))
        reverse = _solve(target, source, pathfinder, parts[1], shortest, labelled).word
        parts.append(budget.portion(states))
        words = _common_dual(source, target, parts[2], labelled) if reverse is None else [[], reverse]
        if words:
            outcome = replayed(source, words[0], target.dualize(words[1]), budget, labelled)
            reason = f"words of {len(words[0])} and {len(words[1])} moves were replayed to a common dual"
            return outcome._replace(reason=reason), words[1]
        budget.full = any(part.full for part in parts)
        if budget.spent or all(part.closed for part in parts[::2]):
            break
    if budget.spent:
        return unknown(budget.shortfall(), budget), []
    return unknown(
        "neither leads to the other and they have no common dual, but no theorem separates them", budget
    ), []
