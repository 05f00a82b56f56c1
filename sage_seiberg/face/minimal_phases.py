r"""
The simplest duals of a theory, and its invariants.

A phase is *minimal* if no dual has a smaller rank sum or, without ranks, fewer arrows.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: theories.del_pezzo(0).seiberg_dual([0, 1, 2]).minimal_phase()
    Seiberg quiver on 3 nodes with ranks (1, 1, 1)
    sage: theories.del_pezzo(3).minimal_phases()
    6 phases of rank sum 6; proved minimal; there may be more
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from sage_seiberg.analysis.phases import DEFAULT_STATES, Phases
from sage_seiberg.core.integers import brief, limit
from sage_seiberg.core.model import Model
from sage_seiberg.core.stored import Stored
from sage_seiberg.face import sage_loader
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.proofs import separate
from sage_seiberg.proofs.invariants import applicable
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver


class MinimalPhases(Sequence["SeibergQuiver"], Stored):
    r"""
    The simplest duals that a search found, one for each up to isomorphism, as a sequence of quivers.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: phases = theories.F0().minimal_phases(); phases
        2 phases of rank sum 4; proved minimal; there may be more
        sage: [sum(Q.adjacency_matrix().list()) for Q in phases]
        [8, 12]
    """

    def __init__(self, paths: list[DualityPath], found: Phases) -> None:
        self._paths, self._found = paths, found

    @property
    def proved(self) -> bool:
        r"""
        Whether it is proved that no dual is simpler.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(1)
            sage: Q.minimal_phases().proved, Q.without_ranks().minimal_phases().proved
            (True, False)
        """
        return self._found.proof is not None

    @property
    def reason(self) -> str:
        r"""
        Why no dual is simpler, or that this is not proved.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.F0().minimal_phases().reason
            'every gauge rank is the gcd of the ranks, which no duality changes'
        """
        return self._found.proof or "no simpler dual was found, but nothing proves that there is none"

    @property
    def complete(self) -> bool:
        r"""
        Whether it is proved that no other dual is as simple.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: phases = SeibergQuiver(['A', 4]).minimal_phases()
            sage: len(phases), phases.complete
            (4, True)
        """
        return self._found.complete

    def paths(self) -> list[DualityPath]:
        r"""
        Return the path from the theory to each phase.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.F0().minimal_phases().paths()
            [Duality path of length 0: [], Duality path of length 1: [0]]
        """
        return list(self._paths)

    def up_to_reversal(self) -> MinimalPhases:
        r"""
        Keep one of every two phases that differ by reversing all arrows, as the literature counts them.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: [len(theories.del_pezzo(k).minimal_phases().up_to_reversal()) for k in (1, 2, 3)]
            [1, 2, 4]
        """
        kept: list[DualityPath] = []
        alike: dict[Hashable, list[Model]] = defaultdict(list)
        for path in self._paths:
            model = path.target()._model
            opposite = model.opposite()
            if all(opposite.isomorphism(other) is None for other in alike[opposite.key()]):
                alike[model.key()].append(model)
                kept.append(path)
        return MinimalPhases(kept, self._found)

    def _record(self) -> dict[str, Any]:
        return {"paths": self._paths, "found": self._found._asdict()}

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> MinimalPhases:
        return cls(record["paths"], Phases(**record["found"]))

    def __len__(self) -> int:
        return len(self._paths)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [path.target() for path in self._paths[index]]
        return self._paths[index].target()

    def __repr__(self) -> str:
        first = self[0]
        size = (
            f"of rank sum {brief(first.theory.complexity)}"
            if first.theory.ranked
            else f"with {brief(first._arrow_count())} arrows"
        )
        minimal = "proved minimal" if self.proved else "not proved minimal"
        rest = "these are all" if self.complete else "there may be more"
        return f"{len(self)} phase{'s' * (len(self) > 1)} {size}; {minimal}; {rest}"


def _search(
    quiver: SeibergQuiver, max_states: int | None, timeout: float | None, every: bool
) -> MinimalPhases:
    from sage_seiberg.analysis.geometries import simplest
    from sage_seiberg.potentials.anchor import anchor

    if (
        every
        and not (quiver._model.exact or quiver._model.linear)
        and anchor(quiver._model, Budget(timeout=timeout))
    ):
        return quiver.toric_phases(max_states, timeout)
    found = simplest(quiver._model, limit(max_states, "max_states"), timeout, every)
    words = found.words if every else found.words[:1]
    return MinimalPhases([DualityPath(quiver, [quiver.labels[k] for k in word]) for word in words], found)


def minimal_phase(
    quiver: SeibergQuiver, max_states: int | None = DEFAULT_STATES, timeout: float | None = DEFAULT_TIMEOUT
) -> SeibergQuiver:
    """Return the simplest dual found. The search stops at one that is proved minimal."""
    phase: SeibergQuiver = _search(quiver, max_states, timeout, every=False)[0]
    return phase


def minimal_phases(
    quiver: SeibergQuiver, max_states: int | None = DEFAULT_STATES, timeout: float | None = DEFAULT_TIMEOUT
) -> MinimalPhases:
    """Return all the simplest duals found, with what is proved about them."""
    return _search(quiver, max_states, timeout, every=True)


def _in_sage(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_in_sage, value))
    return value if isinstance(value, str) else sage_loader.load().ZZ(value)


def invariants(quiver: SeibergQuiver) -> dict[str, Any]:
    """Return the invariants by name, with Sage's integers, which print at any size."""
    from sage_seiberg.potentials.explorer import tiling_of

    model, values = quiver._model, separate.invariants(quiver.theory)
    if not model.exact:  # with its own moves, pairs may come and go
        kept = {invariant.name for invariant in applicable(True)}
        values = {name: value for name, value in values.items() if name in kept}
    if toric := tiling_of(model, Budget()):
        values["toric diagram"] = toric.tiling.consistent_geometry().polygon
    return {name: _in_sage(value) for name, value in values.items()}
