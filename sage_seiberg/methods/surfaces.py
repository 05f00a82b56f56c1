"""A path between any two quivers of one surface or orbifold, built from flips and not searched for.

For SL_k with k > 2, both must be triangulations, as most quivers of such a class are not. Frozen nodes are
allowed where they lie on the boundary.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial

import numpy as np

from sage_seiberg.core.theory import ForbiddenMove, Labelled, Theory
from sage_seiberg.methods import lattices
from sage_seiberg.methods.flips import CutSurface, flip_together
from sage_seiberg.proofs import finite
from sage_seiberg.proofs.surfaces import Triangle, decompositions, glued, may_be_surface
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import End, Found, GaveUp

Place = tuple[frozenset[int], frozenset[int]]  # the heads and the tails of a frozen node
Marks = dict[Place, tuple[int, ...]]
Places = list[list[Place]]  # for each side of each triangle, where its frozen nodes would be


def _places(triangles: list[Triangle]) -> Places:
    return [[] if t[i] else [(frozenset(t[i - 2]), frozenset(t[i - 1]))] for t in triangles for i in range(3)]


class _Component:
    """A connected component of the gauge nodes, with the frozen nodes at it by their heads and tails."""

    def __init__(self, theory: Theory, nodes: list[int], labelled: int) -> None:
        self.nodes, self.quiver = nodes, finite.piece(theory, nodes).with_ranks(None)
        self.marks: Marks = defaultdict(tuple)
        colours = theory.colours(labelled).tolist()
        for node in theory.frozen:
            heads, tails = (
                frozenset(np.flatnonzero(a[node, nodes]).tolist()) for a in (theory.matrix, theory.matrix.T)
            )
            if heads or tails:
                self.marks[heads, tails] += (colours[node],)

    def _readings(self) -> Iterator[tuple[Hashable, Places, Callable[..., CutSurface]]]:
        weights = self.quiver.weights.tolist()
        for surface, triangles in decompositions(self.quiver) if len(self.nodes) > 2 else ():
            yield surface, _places(triangles), partial(CutSurface, triangles, weights)
        if found := lattices.triangulation_of(self.quiver):
            triangles = lattices.triangles_of(found)
            surface = glued(triangles, len({side for sides in triangles for side in sides if side}))
            yield (surface, len(found[0])), lattices.places(found), partial(lattices.LatticeSurface, found)

    def surfaces(self, numbers: dict[Hashable, int]) -> Iterator[tuple[Hashable, partial[CutSurface]]]:
        """Yield each surface that has this quiver, and a place on its boundary for each frozen node."""
        for surface, places, build in self._readings():
            if self.marks.keys() <= {place for side in places for place in side}:
                marks = [tuple(self.marks.get(place, ()) for place in side) for side in places]
                yield surface, partial(build, marks, numbers)


def _components(theory: Theory, labelled: int) -> list[_Component]:
    gauge = theory.gauge
    parts = theory.permuted(gauge).components()
    return [_Component(theory, [gauge[node] for node in nodes], labelled) for nodes in parts]


def _words(ours: _Component, theirs: _Component, budget: Budget) -> tuple[list[int], list[int]] | None:
    """Return a word from each component to a common quiver."""
    if ours.quiver.kinds != theirs.quiver.kinds:
        return None
    numbers: dict[Hashable, int] = {}
    for surface, build in ours.surfaces(numbers):
        for other, build_other in theirs.surfaces(numbers):
            if surface == other and flip_together(first := build(), second := build_other(), budget):
                return [ours.nodes[k] for k in first.word], [theirs.nodes[k] for k in second.word]
    same = not (ours.marks or theirs.marks) and ours.quiver.isomorphism(theirs.quiver) is not None
    return ([], []) if same else None


def surface_route(source: Theory, target: Theory, budget: Budget, labelled: int = False) -> End:
    """Return a word from ``source`` to a relabelling of ``target``, if both triangulate one surface.

    Each component may have its own surface. With ranks, the word is kept only if it carries them along.
    """
    if labelled == Labelled.ALL or source.kinds != target.kinds or budget.spent:
        return GaveUp()
    if not all((may_be_surface(t) or lattices.sparse(t)) and t.reversible for t in (source, target)):
        return GaveUp()
    forward, backward, unmatched = [], [], _components(target, labelled)
    for ours in _components(source, labelled):
        for theirs in unmatched:
            if not budget.late and (words := _words(ours, theirs, budget)):
                break
        else:
            return GaveUp()
        unmatched.remove(theirs)
        forward += words[0]
        backward += words[1]
    budget.charge(len(forward) + len(backward))
    try:
        image = target.dualize(backward).isomorphism(source.dualize(forward), labelled)
    except ForbiddenMove:
        return GaveUp()
    return GaveUp() if image is None else Found(forward + [image[node] for node in reversed(backward)])
