"""The name of a toric theory, with its numbers of regular and fractional branes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sage_seiberg.analysis import geometries
from sage_seiberg.core.linear import Linear
from sage_seiberg.face import mutation_types, symbols
from sage_seiberg.face.labels import counted
from sage_seiberg.face.mutation_types import Identification
from sage_seiberg.face.paths import DualityPath

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver


@dataclass(frozen=True, repr=False)
class BraneIdentification(Identification):
    r"""
    An :class:`.Identification` whose ranks are no multiple of the catalogue's, so that ``factor`` is ``None``.

    ``path`` keeps its ranks. At its end, node ``i`` of the catalogue's theory has the rank ``N + pattern[i] * M``:
    there are ``N`` regular branes and ``M`` fractional ones. All three are ``None`` if the ranks are not of that form.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: found = theories.del_pezzo(1).with_ranks([20, 26, 23, 29]).identify(); found
        dP1 with N = 20 and M = 3 in the ranks N + M*(0, 2, 1, 3), 0 moves away
        sage: found.N, found.M, found.pattern
        (20, 3, (0, 2, 1, 3))
    """

    N: Any = None
    M: Any = None
    pattern: tuple[int, ...] | None = None

    def __repr__(self) -> str:
        ranks = geometries.ranks_text(self.path.target()._model)
        return f"{self.name} with {ranks}, {counted(len(self.path), 'move')} away"


def _identification(quiver: SeibergQuiver, found: geometries.Named) -> Identification:
    source, target = quiver._holding(found.source, quiver.labels), quiver._holding(found.target)
    path = DualityPath(source, [quiver.labels[node] for node in found.word], target)
    if found.factor or not found.own_ranks:
        return Identification(found.name, found.factor, path, found.aliases)
    ranks = Linear.of(found.target.ranks or ())
    if (branes := geometries.branes(ranks)) is None:
        return BraneIdentification(found.name, None, path, found.aliases)
    regular, fractional = (symbols.expression(form, ranks.symbols) for form in branes[:2])
    return BraneIdentification(
        found.name, None, path, found.aliases, N=regular, M=fractional, pattern=branes.pattern
    )


def identify(quiver: SeibergQuiver, timeout: float | None) -> Identification | None:
    """Name a toric theory by its diagram, and any other by its arrows where they fix it."""
    model = quiver._model
    if not geometries.goes_by_arrows(model):
        named = geometries.identify(model, timeout)
        return named and _identification(quiver, named)
    found = mutation_types.identify(quiver if model.linear is None else quiver.without_ranks(), timeout)
    if found is None or found.factor is not None or found.mutable_part:
        return found
    named = geometries.with_branes(
        model, [found.name, *found.aliases], list(found.path._word), list(found.path._image)
    )
    return _identification(quiver, named) if named else found
