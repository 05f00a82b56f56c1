"""A theory's superpotential, and what follows from it: the toric diagram and phases, charges, and cascades."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Self

from sage_seiberg.core.integers import limit
from sage_seiberg.core.model import Model
from sage_seiberg.core.potential import Toric
from sage_seiberg.face import sage_loader
from sage_seiberg.face.labels import marked_positions
from sage_seiberg.face.quiver import converters
from sage_seiberg.face.quiver.base import QuiverBase
from sage_seiberg.formats import notation
from sage_seiberg.formats.terms import potential_of
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget

if TYPE_CHECKING:
    from sage_seiberg.face.cascades import Cascade
    from sage_seiberg.face.superpotentials import Superpotential
    from sage_seiberg.face.toric import ToricDiagram, ToricPhases


class Potentials(QuiverBase):
    """The methods that need more than arrows and numerical ranks."""

    @classmethod
    def from_superpotential(
        cls, terms: Any, fields: Any = None, ranks: Any = None, frozen: Any = None
    ) -> Self:
        r"""
        Return the theory with this superpotential. Fields that it makes massive are integrated out.

        INPUT:

        - ``terms`` -- text, plain or TeX, with rational coefficients, brackets, commutators, powers and epsilon
          tensors; or a list of ``(coefficient, [field names])``. In a term, each field ends where the next starts.

        - ``fields`` -- a dictionary from each name to its ``(tail, head)``. It may be left out where the names carry
          their nodes, as ``X12``, ``X_{12}^1`` and ``X[10,2,1]`` do, or where W is toric.

        - ``ranks``, ``frozen`` -- as for :class:`.SeibergQuiver`; every rank is 1 by default

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, theories
            sage: Q = SeibergQuiver.from_superpotential('A1 B1 A2 B2 - A1 B2 A2 B1')
            sage: Q.is_isomorphic(theories.conifold())
            True
            sage: SeibergQuiver.from_superpotential('X11 (X12 X21 - X13 X31) + X23 X31 X13 X32 - X21 X12 X23 X32')
            Seiberg quiver on 3 nodes with ranks (1, 1, 1) and 1 adjoint
            sage: SeibergQuiver.from_superpotential('X12 X23 X34')
            Traceback (most recent call last):
            ...
            ValueError: the term X12*X23*X34 is not a closed path: X34 ends at node 4, and X12 starts at node 1
        """
        potential, labels = potential_of(terms, fields, ranks if isinstance(ranks, dict) and fields else ())
        ordered = converters.ordered_ranks(ranks, labels)
        return cls._holding(
            Model.from_potential(potential, ordered, marked_positions(frozen, labels)), labels
        )

    def has_superpotential(self) -> bool:
        r"""
        Return whether the superpotential is known. If not, this is a bare quiver.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(3).has_superpotential(), theories.del_pezzo(4).has_superpotential()
            (True, False)
        """
        return self._model.lineage is not None

    def superpotential(self) -> Superpotential:
        r"""
        Return the :class:`.Superpotential`, in the names of :meth:`fields`. It has at most 200,000 fields.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.sqcd(3, 5).seiberg_dual(0).superpotential()
            X01*X12*X20
        """
        from sage_seiberg.face.superpotentials import Superpotential

        names, potential, terms = self._field_names(), self._model.potential, []
        for word, value in sorted(potential.terms.items()):
            tails = [potential.ends[field][0] for field in word]
            start = tails.index(min(tails))
            terms.append((value, [names[field] for field in word[start:] + word[:start]]))
        return Superpotential(terms)

    def fields(self) -> dict[str, tuple[Hashable, Hashable]]:
        r"""
        Return a dictionary from the name of each field to its tail and head.

        A field that the catalogue or a duality made is named after its nodes.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.sqcd(3, 5).fields()
            {'X02': (0, 2), 'X10': (1, 0)}
        """
        names, labels = self._field_names(), self.labels
        return {
            names[field]: (labels[tail], labels[head])
            for field, (tail, head) in self._model.potential.ends.items()
        }

    def without_superpotential(self) -> Self:
        r"""
        Return the bare quiver, whose dualities take every vector-like pair to be massive. It can have no adjoints.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: F0, F2 = theories.F0(), theories.named('F2')
            sage: F2.is_dual_to(F0), F2.without_superpotential().is_dual_to(F0.without_superpotential())
            (False, True)
        """
        return self._holding(self._model.without_superpotential(), self.labels)

    def is_toric(self) -> bool:
        r"""
        Return whether the superpotential is a brane tiling: a bipartite graph on a torus, whose faces are the nodes.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0)
            sage: Q.is_toric(), Q.seiberg_dual(0).is_toric()
            (True, False)
        """
        toric = self._tiling()
        return toric is not None and toric.tiling.windings is not None

    def is_consistent(self) -> bool:
        r"""
        Return whether the superpotential is a consistent brane tiling: its zig-zag paths are properly ordered.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, theories
            sage: theories.del_pezzo(2).is_consistent()
            True
            sage: Q = SeibergQuiver.from_superpotential('A B X Y - A B Y X')
            sage: Q.is_toric(), Q.is_consistent()
            (True, False)
        """
        toric = self._tiling()
        return toric is not None and toric.tiling.geometry is not None

    def toric_diagram(self) -> ToricDiagram:
        r"""
        Return the :class:`.ToricDiagram` of a consistent tiling, or of any dual of one.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(1).seiberg_dual([0, 1, 2, 0]).toric_diagram().vertices()
            [(0, 0), (1, 0), (2, 1), (1, 2)]
        """
        from sage_seiberg.face.toric import ToricDiagram

        return ToricDiagram(self._dual_tiling(Budget()).tiling.consistent_geometry().polygon)

    def toric_phases(
        self: Any, max_states: int | None = None, timeout: float | None = DEFAULT_TIMEOUT
    ) -> ToricPhases:
        r"""
        Return the duals that are tilings, as :class:`.ToricPhases`. Their ranks must be equal.

        INPUT:

        - ``max_states``, ``timeout`` -- stop at this many phases, or seconds, as happens too at 1 GiB of them;
          ``complete`` is then false

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.named('PdP3b').toric_phases().up_to_reversal()
            3 toric phases
        """
        from sage_seiberg.face.toric import ToricPhases
        from sage_seiberg.potentials.anchor import anchor
        from sage_seiberg.search.phases import Phases

        most = limit(max_states, "max_states")
        budget = Budget(most, timeout)
        if (start := anchor(self._model, budget)) is None:
            self._dual_tiling(budget)
            raise ValueError(
                "toric phases need equal ranks in a tiling, and no frozen node; see with_ranks and cascade"
            )
        phases = Phases(start.toric.tiling, start.toric.beta).grow(budget)
        return ToricPhases(self, start, phases, range(len(phases))[: None if most is None else max(most, 1)])

    def plot_tiling(self, **options: Any) -> Any:
        r"""
        Return a picture of a consistent tiling, with one unit cell outlined. The options are kept for ``show``.

        White vertices are the positive terms, black ones the negative, edges the fields, and faces the nodes.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(3).plot_tiling()
            Graphics object consisting of ... graphics primitives
        """
        from sage_seiberg.face.pictures.tilings import tiling_picture

        if (toric := self._tiling()) is None:
            self._dual_tiling(Budget())
            raise ValueError("this phase is not toric; see toric_phases()")
        return tiling_picture(toric.tiling, list(map(str, self.labels)), options)

    def central_charge(self) -> Any:
        r"""
        Return `a / N^2` at large `N`, by a-maximization. `\CC^3` has 1/4.

        For a dual of a tiling, `N` is the tiling's rank, and fractional branes do not count. For other theories it
        is the gcd of the ranks, and only the symmetries that rescale the fields as they are written are seen.

        OUTPUT: an element of ``RDF``, good to about 11 digits

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.F0().central_charge(), theories.del_pezzo(1).central_charge()
            (0.84375, 0.87216658103...)
        """
        from sage_seiberg.potentials.charges import central_charge

        return sage_loader.load().RDF(central_charge(self._model))

    def r_charges(self) -> dict[str, Any]:
        r"""
        Return the R-charge of each field, by name, at the maximum that :meth:`central_charge` finds.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.conifold().r_charges()
            {'X01_1': 0.5, 'X01_2': 0.5, 'X10_1': 0.5, 'X10_2': 0.5}
        """
        from sage_seiberg.potentials.charges import maximized

        names, reals = self._field_names(), sage_loader.load().RDF
        return {names[field]: reals(charge) for field, charge in maximized(self._model)[1].items()}

    def cascade(
        self: Any, max_steps: int | None = 10_000, timeout: float | None = DEFAULT_TIMEOUT
    ) -> Cascade:
        r"""
        Return the :class:`.Cascade`: the dualities that lower the ranks, with their period and shift.

        Each step takes the node whose rank falls the most. Ranks may be linear in symbols.

        INPUT:

        - ``max_steps``, ``timeout`` -- stop after this many dualities, or seconds

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: N, M = var('N M')
            sage: theories.conifold(N, N + M).cascade()
            Cascade of period 2, in which every rank falls by 2*M; up to relabelling, by M in 1 step
        """
        from sage_seiberg.analysis.cascades import cascade
        from sage_seiberg.face.cascades import Cascade

        return Cascade(self, cascade(self._model, Budget(limit(max_steps, "max_steps"), timeout)))

    def _field_names(self) -> dict[int, str]:
        return notation.names_of(self._model.potential, self.labels)

    def _tiling(self) -> Toric | None:
        model, arrows = self._model, self.theory.arrows
        if model.lineage is not None and (arrows.sum(0) != arrows.sum(1)).any():
            return None  # a tiling's faces have as many fields in as out, so W need not be written out
        return model.potential.toric

    def _dual_tiling(self, budget: Budget) -> Toric:
        from sage_seiberg.potentials.explorer import tiling_of

        if toric := tiling_of(self._model, budget):
            return toric
        if toric := self._tiling():
            toric.tiling.consistent_geometry()
        raise ValueError("this superpotential is no brane tiling, and no dual was found that is one")
