"""Saying which theory a quiver is: its type, its name, its invariants and its simplest phases."""

from typing import Any

from sage_seiberg.analysis import identify
from sage_seiberg.analysis.phases import DEFAULT_STATES
from sage_seiberg.face import minimal_phases as phases
from sage_seiberg.face import mutation_types
from sage_seiberg.face.quiver.base import QuiverBase
from sage_seiberg.search.budget import DEFAULT_TIMEOUT


class Naming(QuiverBase):
    """The methods whose answer is the same for every dual."""

    def mutation_type(self: Any, timeout: float | None = identify.DEFAULT_TIMEOUT) -> Any:
        r"""
        Return the ``QuiverMutationType``, or an :class:`.UnnamedMutationType` where Sage has none.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.named('Q12').mutation_type()
            ['A', 7]
        """
        return mutation_types.mutation_type(self, timeout)

    def is_mutation_finite(self: Any, timeout: float | None = identify.DEFAULT_TIMEOUT) -> Any:
        r"""
        Return whether the quiver, without its ranks, has a finite mutation class.

        ``True`` and ``False`` are both proved. If time runs out, the answer is Sage's ``Unknown``.

        OUTPUT: ``True``, ``False`` or ``Unknown``

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.named('Q13').is_mutation_finite(), theories.del_pezzo(0).is_mutation_finite()
            (True, False)
        """
        return mutation_types.is_mutation_finite(self, timeout)

    def identify(
        self: Any, timeout: float | None = identify.DEFAULT_TIMEOUT
    ) -> mutation_types.Identification | None:
        r"""
        Return a name from the catalogue, with a path to it.

        A toric theory is named by its diagram, and a bare quiver by its arrows and ranks. With frozen nodes, it
        names the mutable part unless the whole is SQCD.

        OUTPUT: an :class:`.Identification`, which for fractional branes is a :class:`.BraneIdentification`; or
        ``None``, which proves nothing

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(3).seiberg_dual([0, 2, 1]).identify().name
            'dP3'
            sage: theories.orbifold(6, (1, 2, 3)).identify()
            PdP3a, 0 moves away
        """
        from sage_seiberg.face import geometries

        return geometries.identify(self, timeout)

    def invariants(self: Any) -> dict[str, Any]:
        r"""
        Return quantities that no duality changes, by name.

        OUTPUT: a dictionary from names to integers, texts or tuples of them. One that would take too long is left out.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(2)
            sage: Q.invariants() == Q.seiberg_dual([0, 1, 2]).invariants()
            True
        """
        return phases.invariants(self)

    def minimal_phase(
        self: Any, max_states: int | None = DEFAULT_STATES, timeout: float | None = DEFAULT_TIMEOUT
    ) -> Any:
        r"""
        Return the dual with the least rank sum, or fewest arrows, that a search finds.

        :meth:`minimal_phases` tells whether it is proved to be the least.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).seiberg_dual([0, 1, 2] * 4).minimal_phase()
            Seiberg quiver on 3 nodes with ranks (1, 1, 1)
        """
        return phases.minimal_phase(self, max_states, timeout)

    def minimal_phases(
        self: Any, max_states: int | None = DEFAULT_STATES, timeout: float | None = DEFAULT_TIMEOUT
    ) -> phases.MinimalPhases:
        r"""
        Return all the simplest duals that a search finds, up to isomorphism, as :class:`.MinimalPhases`.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: len(theories.F0().minimal_phases())
            2
        """
        return phases.minimal_phases(self, max_states, timeout)
