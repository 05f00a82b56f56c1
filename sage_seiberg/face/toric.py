r"""
The toric diagram of a theory, and its toric phases.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: Q = theories.toric([(1, 0), (0, 1), (-1, 0), (0, -1)])
    sage: Q.toric_diagram() == theories.F0().toric_diagram()
    True
    sage: Q.toric_phases()
    2 toric phases
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from sage_seiberg.analysis import phases as least
from sage_seiberg.analysis.geometries import LEAST_RANKS
from sage_seiberg.core import polygons
from sage_seiberg.core.model import Model
from sage_seiberg.core.polygons import Point
from sage_seiberg.core.stored import Stored
from sage_seiberg.face.labels import counted, listing
from sage_seiberg.face.minimal_phases import MinimalPhases
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.potentials.anchor import Anchor
from sage_seiberg.search.phases import Phases

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver


class ToricDiagram(Stored):
    r"""
    A convex lattice polygon, up to translations and `GL(2, \ZZ)`. It iterates over its :meth:`vertices`.

    INPUT:

    - ``points`` -- pairs of integers, whose convex hull it is

    EXAMPLES::

        sage: from sage_seiberg import ToricDiagram, theories
        sage: theories.del_pezzo(0).toric_diagram()
        Toric diagram with vertices (0, 0), (1, 0), (2, 3)
        sage: _ == ToricDiagram([(1, 0), (0, 1), (-1, -1)])
        True
    """

    def __init__(self, points: Iterable[Any]) -> None:
        self._polygon = polygons.normal_form(polygons.hull(points))

    def vertices(self) -> list[Point]:
        r"""
        Return the corners, anticlockwise, in a normal form: equal diagrams give equal lists.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.conifold().toric_diagram().vertices()
            [(0, 0), (1, 0), (1, 1), (0, 1)]
        """
        return list(self._polygon)

    def boundary_points(self) -> list[Point]:
        r"""
        Return the lattice points on the boundary. Any that is no corner means a line of singularities.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: len(theories.named('SPP').toric_diagram().boundary_points())
            5
        """
        return polygons.lattice_points(self._polygon)[0]

    def interior_points(self) -> list[Point]:
        r"""
        Return the lattice points inside, one for each compact divisor.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).toric_diagram().interior_points()
            [(1, 1)]
        """
        return polygons.lattice_points(self._polygon)[1]

    def plot(self, **options: Any) -> Any:
        r"""
        Return a picture on its lattice, in a basis with short sides. The options are kept for ``show``.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(3).toric_diagram().plot()
            Graphics object consisting of ... graphics primitives
        """
        from sage_seiberg.face.pictures.tilings import diagram_picture

        return diagram_picture(polygons.rounded(self._polygon), options)

    def __iter__(self) -> Iterator[Point]:
        return iter(self._polygon)

    def __eq__(self, other: object) -> bool:
        return self._polygon == other._polygon if isinstance(other, ToricDiagram) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._polygon)

    def _record(self) -> list[Point]:
        return self.vertices()

    @classmethod
    def _restored(cls, record: list[Point], version: int) -> Self:
        return cls(record)

    def __repr__(self) -> str:
        return f"Toric diagram with vertices {listing(self._polygon)}"


class ToricPhases(MinimalPhases):
    r"""
    The tilings that square moves reach, up to relabelling and field redefinitions, as a sequence of quivers.

    It has the methods of :class:`.MinimalPhases`. A phase is made, by replaying its path, when it is first read.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: phases = theories.del_pezzo(3).toric_phases(); phases
        6 toric phases
        sage: phases.complete, sorted(len(Q.fields()) for Q in phases.up_to_reversal())
        (True, [12, 14, 14, 18])
    """

    def __init__(self, quiver: SeibergQuiver, start: Anchor, phases: Phases, states: Iterable[int]) -> None:
        self._quiver, self._start, self._phases, self._states = quiver, start, phases, list(states)
        self._found = least.Phases([], LEAST_RANKS, phases.complete)
        self._models = {0: start.model}

    def _model(self, state: int) -> Model:
        missing = []
        while state not in self._models:
            missing.append(state)
            state = self._phases.parent(state)[0]
        for child in reversed(missing):
            self._models[child], state = self._models[state].dualize([self._phases.parent(child)[1]]), child
        return self._models[state]

    @cached_property
    def _paths(self) -> list[DualityPath]:  # type: ignore[override]
        words = (self._start.word + self._phases.word(state) for state in self._states)
        same = range(self._quiver.theory.size)
        return [
            DualityPath._unchecked(self._quiver, word, end, same)
            for word, end in zip(words, self, strict=True)
        ]

    def up_to_reversal(self) -> ToricPhases:
        r"""
        Keep one of every two phases that differ by reversing all arrows, as the literature counts them.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: [len(theories.Ypq(p, 0).toric_phases().up_to_reversal()) for p in (4, 6, 8, 10)]
            [5, 15, 59, 290]
        """
        opposites, listed = self._phases.opposites(), set(self._states)
        kept = (
            s for s in self._states if (other := opposites[s]) is None or other >= s or other not in listed
        )
        return ToricPhases(self._quiver, self._start, self._phases, kept)

    def _record(self) -> dict[str, Any]:
        return {
            "quiver": self._quiver,
            "found": len(self._phases),
            "complete": self.complete,
            "states": self._states,
        }

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> ToricPhases:
        every = record["quiver"].toric_phases(None if record["complete"] else record["found"], None)
        return cls(record["quiver"], every._start, every._phases, record["states"])

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        return self._quiver._holding(self._model(self._states[index]), self._quiver.labels)

    def __repr__(self) -> str:
        return counted(len(self), "toric phase") + "; a limit cut the list, and there may be more" * (
            not self.complete
        )
