"""What is known of the classes of two theories, kept so that no theorem computes it twice."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.effort import QUICKLY, SLOWLY, Effort
from sage_seiberg.proofs.invariants import Profile
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.greedy import descend

_MAX_DESCENT = 20_000


def lowered(theory: Theory, budget: Budget, effort: Effort = SLOWLY) -> tuple[Theory, list[int]]:
    """Descend, but not down a cascade that is exponentially long. Moves on big integers count for more."""
    return descend(theory, budget.portion(effort.states // 4 if theory.large else _MAX_DESCENT))


class Dossier(Profile):
    """The invariants of the class of one theory, and the results of searches in it."""

    def __init__(self, theory: Theory, budget: Budget) -> None:
        super().__init__(theory)
        self.budget = budget
        self._found: dict[Any, Any] = {}

    def find(self, search: Callable[..., Any], *arguments: Any) -> Any:
        """Return ``search(self, *arguments)``, which runs only once."""
        if (search, arguments) not in self._found:
            self._found[search, arguments] = search(self, *arguments)
        return self._found[search, arguments]

    @cached_property
    def plain(self) -> "Dossier | None":
        """The dossier of the quiver on the gauge nodes."""
        if self.quiver is None:
            return None
        if self.quiver is self.theory:
            return self
        return Dossier(lowered(self.quiver, self.budget, QUICKLY)[0], self.budget)


class Pair:
    """Two theories, as a theorem sees them. ``paired`` says that only what holds at every step may be used."""

    def __init__(self, source: Theory, target: Theory, budget: Budget, labelled: int = False) -> None:
        self.source, self.target, self.budget, self.labelled = source, target, budget, labelled
        self.paired = source.paired or target.paired
        self._dossiers: dict[Effort, list[Dossier]] = {}

    @classmethod
    def of(cls, first: Dossier, second: Dossier, paired: bool) -> "Pair":
        """Return the pair of two theories that have their dossiers already."""
        pair = cls(first.theory, second.theory, first.budget)
        pair.paired, pair._dossiers = paired, {effort: [first, second] for effort in (QUICKLY, SLOWLY)}
        return pair

    def dossiers(self, effort: Effort) -> list[Dossier]:
        """Return the dossiers of a low dual of each theory."""
        effort = effort if self.source.large or self.target.large else QUICKLY
        if effort not in self._dossiers:
            lows = (lowered(theory, self.budget, effort)[0] for theory in (self.source, self.target))
            self._dossiers[effort] = [Dossier(low, self.budget) for low in lows]
        return self._dossiers[effort]
