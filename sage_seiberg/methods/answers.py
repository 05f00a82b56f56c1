"""What a pathfinder is, and how its word becomes a checked answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from sage_seiberg.core.theory import ForbiddenMove, Theory
from sage_seiberg.search.budget import Budget


@runtime_checkable
class Pathfinder(Protocol):
    """A way to look for a word. It gets theories of one size and kind, and its answer is always replayed."""

    def search(self, source: Theory, target: Theory, budget: Budget, labelled: bool) -> list[int] | None:
        """Return moves that take ``source`` to ``target``, up to relabelling unless ``labelled``; or ``None``."""


class Outcome(NamedTuple):
    """An answer. After ``word``, node i of the source is node ``relabeling[i]`` of the target."""

    status: str
    word: list[int] | None
    relabeling: list[int] | None
    reason: str
    explored: int
    expanded: int


def not_dual(reason: str, budget: Budget) -> Outcome:
    return Outcome("not_dual", None, None, reason, budget.explored, budget.expanded)


def unknown(reason: str, budget: Budget) -> Outcome:
    return Outcome("unknown", None, None, reason, budget.explored, budget.expanded)


def replayed(source: Theory, word: Sequence[int], target: Theory, budget: Budget, labelled: bool) -> Outcome:
    """Return "dual" if ``word`` really ends at ``target``. This is the only source of that answer."""
    try:
        end = source.dualize(word)
    except ForbiddenMove as error:
        return unknown(f"the pathfinder's word does not replay ({error})", budget)
    image = None if labelled and end != target else end.isomorphism(target)
    if image is None:
        return unknown("the pathfinder's word does not end at the target", budget)
    reason = f"a path of {len(word)} move{'' if len(word) == 1 else 's'} was replayed in exact integers"
    return Outcome("dual", list(word), image, reason, budget.explored, budget.expanded)


def mismatch(source: Theory, target: Theory, labelled: bool) -> str | None:
    """Return a difference in the nodes themselves, which no move changes."""
    if source.ranked != target.ranked:
        raise ValueError(
            "one theory has ranks and the other has none; give both ranks, or drop them with without_ranks()"
        )
    if source.kinds != target.kinds:
        if source.size != target.size:
            return f"duality keeps the number of nodes: {source.size} against {target.size}"
        if len(source.frozen) != len(target.frozen):
            return (
                f"duality keeps the number of frozen nodes: {len(source.frozen)} against {len(target.frozen)}"
            )
        ours, theirs = ([weight for weight in theory.kinds if weight] for theory in (source, target))
        return f"mutation keeps the symmetrizer: {ours} against {theirs}"
    if labelled and (source.weights != target.weights).any():
        return (
            "mutation keeps each node's symmetrizer entry (0 if frozen): "
            f"{source.weights.tolist()} against {target.weights.tolist()}"
        )
    return None


def conclusion(
    source: Theory, word: list[int] | None, target: Theory, budget: Budget, labelled: bool
) -> Outcome:
    """Return what a finished search has shown."""
    if word is not None:
        return replayed(source, word, target, budget, labelled)
    if budget.closed is None:
        return unknown(budget.shortfall(), budget)
    side, size = budget.closed
    name, other = ("target", "source") if side else ("source", "target")
    members = f"{size} {'labelled ' if labelled else ''}member{'' if size == 1 else 's'}"
    if (source, target)[side].reversible and not (source.paired or target.paired):
        return not_dual(
            f"the {name}'s class was exhausted: it has {members}, and the {other} is not one", budget
        )
    cause = "vector-like pairs" if source.paired or target.paired else "anomalous ranks"
    return unknown(
        f"there is no forward path (the search from the {name} ended after {members}), but with {cause} "
        "duality is directed; try the other direction, or is_dual_to",
        budget,
    )


def run(
    pathfinder: Pathfinder, source: Theory, target: Theory, budget: Budget, labelled: bool = False
) -> Outcome:
    """Run a pathfinder, and check what it finds."""
    reason = mismatch(source, target, labelled)
    if reason:
        return not_dual(reason, budget)
    return conclusion(source, pathfinder.search(source, target, budget, labelled), target, budget, labelled)
