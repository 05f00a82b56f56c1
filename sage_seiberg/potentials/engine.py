"""The engine on arrows, put to two models, and when its answer is one about their superpotentials too."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sage_seiberg.core.lineage import same_theory
from sage_seiberg.core.model import Model
from sage_seiberg.methods.answers import Outcome
from sage_seiberg.methods.solve import relate, solve

FIRST_TRY = 3000  # quivers for the engine, before a path is constructed


class Verdict(NamedTuple):
    """The outcome's word starts at ``source``: the given one, or if that is bare, perhaps with the target's W."""

    outcome: Outcome
    source: Model
    target_word: Sequence[int] = ()


def on_arrows(source: Model, target: Model, common: bool, options: dict[str, Any]) -> Verdict:
    if not common:
        return Verdict(solve(source.theory, target.theory, **options), source)
    outcome, word = relate(source.theory, target.theory, **options)
    return Verdict(outcome, source, word)


def first_try(options: dict[str, Any]) -> dict[str, Any]:
    """Only the default method hands over to a construction."""
    most = options.get("max_states")
    if (
        options.get("method", "auto") != "auto"
        or options.get("shortest")
        or (most is not None and most <= FIRST_TRY)
    ):
        return options
    return options | {"max_states": FIRST_TRY}


def holds(found: Verdict, target: Model) -> bool:
    """Whether the engine's answer for two exact models is one about their superpotentials too."""
    outcome, ours, theirs = found.outcome, found.source.lineage, target.lineage
    if outcome.word is None or outcome.relabeling is None or ours is None or theirs is None:
        return outcome.status != "unknown"
    end = theirs.after(found.target_word) if found.target_word else theirs
    return same_theory(ours, outcome.word, end, outcome.relabeling)
