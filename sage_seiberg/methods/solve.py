"""The question "are these two theories dual?", from a method's name to a checked answer."""

from itertools import count
from typing import Any

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.methods.answers import Outcome, Pathfinder, Question, replayed, run, unknown
from sage_seiberg.methods.registry import pathfinder
from sage_seiberg.search.best_first import grow_best_first
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget
from sage_seiberg.search.campaign import DOWNHILL
from sage_seiberg.search.goals import Exhausted
from sage_seiberg.search.greedy import descend
from sage_seiberg.search.shortest import least_word


def _solve(
    source: Theory, target: Theory, finder: Pathfinder, budget: Budget, shortest: bool, labelled: int
) -> Outcome:
    outcome = run(finder, source, target, budget, labelled)
    if not shortest or outcome.word is None:
        return outcome
    with budget.progress_bar():
        word = least_word(source, target, outcome.word, budget, labelled)
    if word is None:
        known = f"they are dual, by a path of {len(outcome.word)} moves that shortest=False returns"
        return unknown(f"{known}, but it could not be proved shortest: {budget.shortfall()}", budget)
    outcome = replayed(Question(source, target, budget, labelled), word, "shortest")
    return outcome._replace(reason=f"{outcome.reason}, and none is shorter")


def solve(
    source: Theory,
    target: Theory,
    method: str | Pathfinder = "auto",
    shortest: bool = False,
    up_to_equivalence: bool | str = True,
    max_states: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
    n_jobs: int = 1,
    progress: bool | None = None,
) -> Outcome:
    """Look for a forward path from ``source`` to ``target``, or for a proof that they are not dual."""
    budget = Budget(max_states, timeout, seed, n_jobs, progress)
    return _solve(source, target, pathfinder(method), budget, shortest, Labelled.of(up_to_equivalence))


def _common_dual(
    source: Theory, target: Theory, budget: Budget, labelled: int
) -> tuple[list[list[int]] | None, bool]:
    """Return a word from each to a common dual, and whether the search came to its end."""
    lows, words = zip(*(descend(theory, budget) for theory in (source, target)), strict=True)
    store = Store(lows, labelled, inverse=False)
    end = grow_best_first(store, budget, DOWNHILL)
    meeting = store.meeting
    return meeting and [
        word + store.word(state) for word, state in zip(words, meeting, strict=True)
    ], isinstance(end, Exhausted)


def relate(
    source: Theory,
    target: Theory,
    method: str | Pathfinder = "auto",
    shortest: bool = False,
    up_to_equivalence: bool | str = True,
    **limits: Any,
) -> tuple[Outcome, list[int]]:
    """Like :func:`solve`, but accept a path in either direction, or a common dual.

    Also return a word from the target. The outcome's word and this one end at isomorphic theories.
    """
    finder, budget, labelled = pathfinder(method), Budget(**limits), Labelled.of(up_to_equivalence)
    if source.reversible and target.reversible:
        return _solve(source, target, finder, budget, shortest, labelled), []
    for states in (2000 * 4**level for level in count()):
        parts = [budget.portion(states)]
        outcome = _solve(source, target, finder, parts[0], shortest, labelled)
        if outcome.status != "unknown":
            return outcome, []
        parts.append(budget.portion(states))
        reverse = _solve(target, source, finder, parts[1], shortest, labelled).word
        parts.append(budget.portion(states))
        words, ended = (
            _common_dual(source, target, parts[2], labelled) if reverse is None else ([[], reverse], False)
        )
        if words:
            outcome = replayed(
                Question(source, target.dualize(words[1]), budget, labelled), words[0], "common dual"
            )
            reason = f"words of {len(words[0])} and {len(words[1])} moves were replayed to a common dual"
            return outcome._replace(reason=reason), words[1]
        budget.full = any(part.full for part in parts)
        if budget.spent or (outcome.final and ended):
            break
    if budget.spent:
        return unknown(budget.shortfall(), budget), []
    return unknown(
        "neither leads to the other and they have no common dual, but no theorem separates them", budget
    ), []
