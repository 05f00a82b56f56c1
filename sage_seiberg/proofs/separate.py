"""Parting two theories by an invariant."""

from collections.abc import Hashable, Iterator
from typing import Any

from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.dossier import Pair, lowered
from sage_seiberg.proofs.effort import EFFORTS, QUICKLY, SLOWLY, Effort
from sage_seiberg.proofs.invariants import INVARIANTS, Invariant, Profile, applicable, difference
from sage_seiberg.proofs.witness import choice, items
from sage_seiberg.search.budget import Budget


def _difference(pair: Pair, invariant: Invariant, effort: Effort, work: int) -> str | None:
    first, second = pair.dossiers(effort)
    ours = first.value(invariant, work)
    theirs = None if ours is None else second.value(invariant, work)
    return None if theirs is None or ours == theirs else difference(invariant.name, ours, theirs)


def differing(pair: Pair, effort: Effort) -> Iterator[list[str]]:
    """Yield the key of each invariant that differs, with the effort that it took."""
    for invariant in applicable(pair.paired):
        if pair.overdue:
            return
        # The quick invariants are worth their few milliseconds even when the budget is spent.
        work = 0 if pair.budget.spent else int(min(effort.work, 1e9 * pair.budget.seconds_left))
        if _difference(pair, invariant, effort, max(work, QUICKLY.work)):
            yield [invariant.key, effort.name]


def by_invariant(pair: Pair, witness: Any) -> str | None:
    key, name = items(witness, 2)
    invariant, effort = choice(key, INVARIANTS), choice(name, EFFORTS)
    return (
        _difference(pair, invariant, effort, effort.work) if invariant.any_step or not pair.paired else None
    )


def invariants(theory: Theory) -> dict[str, Hashable]:
    """Return the invariants that hold for this theory, by name, but for those that would take too long."""
    profile = Profile(lowered(theory, Budget(timeout=None))[0])
    values = {
        invariant.name: profile.value(invariant, SLOWLY.work) for invariant in applicable(theory.paired)
    }
    return {name: value for name, value in values.items() if value is not None}
