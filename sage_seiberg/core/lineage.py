"""A superpotential as a seed and the dualities since. It is written out only on demand."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from sage_seiberg.core import rule
from sage_seiberg.core.jit import exact
from sage_seiberg.core.matrices import CEILINGS
from sage_seiberg.core.potential import Draft, Potential
from sage_seiberg.core.tilings import Tiling

_LIMIT = 1 << 24  # below it, sums of products over all nodes fit int64


def joined(word: Iterable[int], more: Iterable[int]) -> tuple[int, ...]:
    """Join two words. A duality is its own inverse, so a node twice in a row cancels."""
    stack = list(word)
    for node in more:
        if stack and stack[-1] == node:
            stack.pop()
        else:
            stack.append(node)
    return tuple(stack)


class Lineage:
    """The dual of ``seed`` by ``word``, where our node p is the seed's node ``order[p]``."""

    __slots__ = ("_potential", "order", "seed", "word")

    def __init__(
        self,
        seed: Potential,
        word: tuple[int, ...] = (),
        order: tuple[int, ...] | None = None,
        potential: Potential | None = None,
    ) -> None:
        self.seed, self.word, self.order = seed, word, order or tuple(range(seed.size))
        self._potential = potential

    @property
    def potential(self) -> Potential:
        if self._potential is None:
            potential = self.seed
            if self.word:
                draft = Draft(potential)
                for node in self.word:
                    if draft.has_adjoint(node):
                        raise ValueError(f"node {node} has an adjoint, and cannot be dualized")
                    draft.dualize(node)
                potential = draft.finished()
            in_order = self.order == tuple(range(potential.size))
            self._potential = potential if in_order else potential.permuted(self.order)
        return self._potential

    @property
    def way_back(self) -> list[int]:
        """The moves, in our positions, that lead to the seed."""
        return list(map(self.order.index, reversed(self.word)))

    def after(self, word: Sequence[int], potential: Potential | None = None) -> Lineage:
        """Return the lineage after more moves. ``potential`` is their result, if the caller has it."""
        total = joined(self.word, map(self.order.__getitem__, word))
        cancelled = len(total) < len(self.word) + len(word)  # then the fields get their old names back
        return Lineage(self.seed, total, self.order, None if cancelled else potential)

    def permuted(self, order: Sequence[int]) -> Lineage:
        known = self._potential and self._potential.permuted(order)
        return Lineage(self.seed, self.word, tuple(map(self.order.__getitem__, order)), known)

    def opposite(self) -> Lineage:
        return Lineage(self.seed.opposite, self.word, self.order)


def same_theory(first: Lineage, word: Sequence[int], second: Lineage, image: Sequence[int]) -> bool:
    """Return whether ``word`` takes the first superpotential to the second, with node i going to ``image[i]``.

    Both seeds are exact, and the arrows are known to agree. Nothing is written out, so this works at any depth.
    A node of a toric theory is a module over its cone. A duality changes the module's rank and its divisor
    class (its heights) by rule (2.2), and modules of rank one, such as a tiling's, are fixed by their classes.
    """
    ours, theirs = first.seed.toric, second.seed.toric
    if ours is None or theirs is None or len(image) == 2:
        return (ours is None) == (theirs is None)  # an acyclic quiver has one W, and so has the conifold
    place = [0] * len(image)  # the node of our seed for each node of theirs
    for node, other in zip(first.order, image, strict=True):
        place[second.order[other]] = node
    there = joined(first.word, map(first.order.__getitem__, word))
    loop = joined(there, map(place.__getitem__, reversed(second.word)))
    if not loop and ours is theirs and place == sorted(place):
        return True
    return _is_loop(ours.tiling, loop, theirs.tiling, tuple(place))


@lru_cache(1024)
def _is_loop(start: Tiling, word: tuple[int, ...], end: Tiling, place: tuple[int, ...]) -> bool:
    arrows, charges, sides, goals = _frames(start, end)
    weights, moves, places = np.ones(start.size, np.int64), np.array(word, np.int64), np.array(place)
    for kind, limit in (np.int64, min(_LIMIT, CEILINGS[start.size])), (object, 0):
        a, carried = arrows.astype(kind), charges.astype(kind)
        answer = _carries(a, carried, weights, moves, places, sides.astype(kind), goals.astype(kind), limit)
        if answer >= 0:
            break
    return answer == 1


@lru_cache(64)
def _frames(start: Tiling, end: Tiling) -> tuple[np.ndarray, ...]:
    """Return the arrows, ranks and heights of ``start``; and the heights of ``end`` for each way to align the two."""
    geometry, goals = start.consistent_geometry(), []
    for variant in end, end.negated:
        for corner, view in enumerate(variant.consistent_geometry().views):
            if view == geometry.views[0]:
                goals.append(np.roll(variant.heights, -corner, 1))
    charges = np.hstack([start.heights, np.ones((start.size, 1), np.int64)])
    stack = np.array(goals, np.int64).reshape(-1, *start.heights.shape)
    return start.adjacency(), charges, np.array(geometry.sides, np.int64), stack


@exact
def _carries(
    a: np.ndarray,
    charges: np.ndarray,
    weights: np.ndarray,
    word: np.ndarray,
    place: np.ndarray,
    sides: np.ndarray,
    goals: np.ndarray,
    limit: int,
) -> int:
    """Return 1 if ``word`` takes the charges to rank 1 and to one of the goals, 0 if not, and -1 on overflow."""
    size, count, near = len(a), len(sides), np.empty(len(a), np.int64)
    for k in word:
        for c in range(count + 1):
            total = -charges[k, c]
            for j in range(size):
                total += a[j, k] * charges[j, c]
            charges[k, c] = total
            if limit and abs(total) > limit:
                return -1
        if rule.dualize(a, weights, k, False, False, limit, near) != rule.DONE:
            return -1
    area = sides[0, 0] * sides[1, 1] - sides[0, 1] * sides[1, 0]
    gap = charges[0].copy()
    for g in range(len(goals)):
        good = True
        for i in range(size):
            for c in range(count):
                gap[c] = charges[place[i], c] - charges[place[0], c] - goals[g, i, c] + goals[g, 0, c]
            # The gap must be that of a loop (x, y) round the torus.
            x = (gap[0] * sides[1, 0] - gap[1] * sides[0, 0]) // area
            y = (gap[0] * sides[1, 1] - gap[1] * sides[0, 1]) // area
            for c in range(count):
                good = good and charges[i, count] == 1 and gap[c] == sides[c, 0] * y - sides[c, 1] * x
        if good:
            return 1
    return 0
