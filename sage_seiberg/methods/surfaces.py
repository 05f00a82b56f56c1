"""A path between any two quivers of one surface or orbifold, built from flips and not searched for.

Frozen nodes are allowed where they are pieces of the boundary.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial

import numpy as np

from sage_seiberg.core.theory import ForbiddenMove, Labelled, Theory
from sage_seiberg.methods.flips import CutSurface, flip_together
from sage_seiberg.proofs import finite
from sage_seiberg.proofs.surfaces import Triangle, decompositions, may_be_surface
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import End, Found, GaveUp

Marks = dict[tuple[frozenset[int], frozenset[int]], tuple[int, ...]]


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

    def surfaces(self, numbers: dict[Hashable, int]) -> Iterator[tuple[Hashable, partial[CutSurface]]]:
        """Yield each surface that has this quiver, and a piece of its boundary for each frozen node."""

        def place(triangle: Triangle) -> tuple[frozenset[int], frozenset[int]]:
            return frozenset(triangle[1]), frozenset(triangle[2])

        def marks(triangle: Triangle) -> Hashable:
            return self.marks.get(place(triangle), ())

        for surface, triangles in decompositions(self.quiver) if len(self.nodes) > 2 else ():
            turned = ((t[i], t[i - 2], t[i - 1]) for t in triangles for i in range(3) if not t[i])
            if self.marks.keys() <= set(map(place, turned)):
                yield surface, partial(CutSurface, triangles, self.quiver.weights.tolist(), marks, numbers)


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
    if not all(may_be_surface(theory) and theory.reversible for theory in (source, target)):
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
