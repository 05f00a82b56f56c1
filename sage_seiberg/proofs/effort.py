"""How hard a theorem is tried."""

from typing import NamedTuple

from sage_seiberg.search.budget import Budget


class Effort(NamedTuple):
    """The rough nanoseconds allowed for one invariant, and the states for one enumeration on at most ten nodes."""

    name: str
    work: int
    states: int

    def portion(self, budget: Budget, size: int, share: int = 1) -> Budget:
        """Return the budget of one enumeration; it is empty if that could not expand a few states."""
        states = self.states * 100 // max(100, size * size) // share
        return budget.portion(states if states > 3 * size else 0)


QUICKLY, SLOWLY = Effort("quick", 4 * 10**6, 200), Effort("slow", 2 * 10**9, 20_000)
EFFORTS = {effort.name: effort for effort in (QUICKLY, SLOWLY)}
