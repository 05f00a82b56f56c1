"""What is known of the classes of two theories, kept so that no theorem computes it twice."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.effort import QUICKLY, SLOWLY, Effort
from sage_seiberg.proofs.invariants import Profile
from sage_seiberg.proofs.witness import require
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.greedy import descend
from sage_seiberg.search.reddening import mutable_quiver

_MAX_DESCENT = 20_000
_QUICK_NODES = 128


def lowered(theory: Theory, budget: Budget, effort: Effort = SLOWLY) -> tuple[Theory, list[int]]:
    """Descend, but not down a cascade that is exponentially long. Moves on big integers count for more."""
    return descend(theory, budget.portion(effort.states // 4 if theory.large else _MAX_DESCENT))


class Dossier(Profile):
    """The invariants of the class of one theory, and the results of searches in it.

    ``word`` leads to the theory from ``root``, with which a witness must begin.
    """

    def __init__(
        self, theory: Theory, budget: Budget, root: Theory | None = None, word: Sequence[int] = ()
    ) -> None:
        super().__init__(theory)
        self.budget, self.root, self.word = budget, root or theory, list(word)
        self._found: dict[Any, Any] = {}

    def find(self, search: Callable[..., Any], *arguments: Any) -> Any:
        """Return ``search(self, *arguments)``, which runs only once."""
        if (search, arguments) not in self._found:
            self._found[search, arguments] = search(self, *arguments)
        return self._found[search, arguments]

    @cached_property
    def plain(self) -> Dossier | None:
        """The dossier of the quiver on the gauge nodes."""
        if self.quiver is None:
            return None
        if self.quiver is self.theory:
            return self
        low, word = lowered(self.quiver, self.budget, QUICKLY)
        place = {node: position for position, node in enumerate(self.theory.gauge)}
        return Dossier(low, self.budget, mutable_quiver(self.root), [place[k] for k in self.word] + word)


class Pair:
    """Two theories, as a theorem sees them. ``paired`` says that only what holds at every step may be used."""

    def __init__(self, source: Theory, target: Theory, budget: Budget, labelled: int = False) -> None:
        self.source, self.target, self.budget, self.labelled = source, target, budget, labelled
        self.paired = source.paired or target.paired
        self._dossiers: dict[Effort, list[Dossier]] = {}

    @classmethod
    def of(cls, first: Dossier, second: Dossier, paired: bool) -> Pair:
        """Return the pair of two theories that have their dossiers already."""
        pair = cls(first.root, second.root, first.budget)
        pair.paired, pair._dossiers = paired, {effort: [first, second] for effort in (QUICKLY, SLOWLY)}
        return pair

    def dossiers(self, effort: Effort) -> list[Dossier]:
        """Return the dossiers of a low dual of each theory."""
        effort = effort if self.source.large or self.target.large else QUICKLY
        if effort not in self._dossiers:
            descents = ((*lowered(root, self.budget, effort), root) for root in (self.source, self.target))
            self._dossiers[effort] = [Dossier(low, self.budget, root, word) for low, word, root in descents]
        return self._dossiers[effort]

    @property
    def overdue(self) -> bool:
        """Whether time is up, on theories so large that not even the quick proofs are quick."""
        return (
            self.source.large or self.target.large or self.source.size > _QUICK_NODES
        ) and self.budget.late

    @property
    def _is_plain(self) -> bool:
        ends = self.source, self.target
        return not self.paired and all(end.has_gauge and not (end.valued or end.paired) for end in ends)

    def plain(self, effort: Effort) -> list[Dossier] | None:
        """Return the dossiers of the quivers on the gauge nodes, if those are plain and there is time to use them."""
        if not self._is_plain or self.budget.spent:
            return None
        return [dossier.plain or dossier for dossier in self.dossiers(effort)]

    @cached_property
    def quivers(self) -> list[Theory]:
        """The quivers on the gauge nodes, which mutate on their own. A witness that needs them fails unless plain."""
        require(self._is_plain)
        return [mutable_quiver(self.source), mutable_quiver(self.target)]

    def bare(self, reason: str) -> str:
        """Return the reason for the pair, given the one for ``quivers``."""
        return reason if self.quivers[0] is self.source else f"as bare quivers on the gauge nodes, {reason}"
