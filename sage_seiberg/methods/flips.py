"""Flip two triangulations of one surface until they are the same.

An arc that does not separate a surface is determined, up to homeomorphism, by the corners at its ends. So we
look for two corners that few flips join on both surfaces, draw that arc on both, and cut along it. When no such
arc is left the two surfaces are one polygon, and both are flipped to the fan of one corner.

A *side* is an arc as one of its two triangles sees it, or a piece of the boundary. A *corner* is a marked point
of the surface as it is now cut. The corners that are matched between the two surfaces are numbered from 0.
"""

import random
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from sage_seiberg.proofs.surfaces import Triangle
from sage_seiberg.search.budget import Budget

CUT = -1  # what lies across a side on the boundary
SOURCES_PER_FLIP = 2  # corners that are searched in the hope of saving one more flip
MOST_SOURCES = 24


class Step(NamedTuple):
    """After the flips of ``before``, ``side`` faces the corner where a search began."""

    side: int
    before: Step | None
    cycles: int  # those that an arc from that corner to the start of ``side`` crosses
    flips: int  # with that of ``side``
    triangle: int


Arcs = dict[
    tuple[int, int], tuple[int, Step | int]
]  # by their ends: the flips needed, and the way or the side


class CutSurface:
    """A triangulation, with the word of flips made so far.

    The corners that are not yet matched have negative numbers, equal just where a homeomorphism may match them.
    ``numbers`` gives these out, and ``marks`` tells pieces of the boundary apart; it has an entry for each side.
    A pending arc, which ends at an orbifold point, is a side glued to itself.
    """

    def __init__(
        self,
        triangles: Sequence[Triangle],
        weights: Sequence[int],
        marks: Sequence[Hashable],
        numbers: dict[Hashable, int],
    ) -> None:
        self.word: list[int] = []
        self.node: list[int] = []
        marked = {}
        for t, triangle in enumerate(triangles):
            for i, nodes in enumerate(triangle):
                if not nodes:
                    marked[len(self.node)] = marks[3 * t + i]
                self.node.append(nodes[0] if nodes else CUT)
            for loop, radius in (nodes for nodes in triangle if len(nodes) == 2):
                self.node += [loop, radius, radius]
        sides = range(len(self.node))
        self.after = [side - side % 3 + (side + 1) % 3 for side in sides]
        self.across = [CUT] * len(sides)
        seen: dict[int, int] = {}
        for side in (side for side in sides if side not in marked):
            other = seen.setdefault(self.node[side], side)
            self.across[side], self.across[other] = other, side

        def number(kind: Hashable) -> int:
            return numbers.setdefault(kind, -1 - len(numbers))

        self.pending = {s: number(weights[self.node[s]]) for s in sides if self.across[s] == s}
        self.corner = [number(())] * len(sides)  # at the start of each side
        following = {side: self._following(side) for side in marked}
        for side in marked:
            circle = [side]
            while following[circle[-1]] != side:
                circle.append(following[circle[-1]])
            self._paint(side, number(tuple(map(marked.__getitem__, circle))))
        self.cycles = self._dual_cycles()
        self.matched: set[int] = set()
        self.corners = 0

    def _following(self, side: int) -> int:
        """Return the next side along the boundary."""
        side = self.after[side]
        while self.across[side] != CUT:
            side = self.after[self.across[side]]
        return side

    def _paint(self, first: int, number: int) -> None:
        """Give a number to the corner at the start of ``first``, a side on the boundary or at a puncture."""
        side = first
        while side != CUT:
            self.corner[side] = number
            side = self.across[self.after[self.after[side]]]
            if side == first:
                break

    def _dual_cycles(self) -> list[int]:
        """Return for each side the mask of the basic cycles of the dual graph that cross it.

        Masks add modulo 2 along a path, and an arc separates the surface just when no cycle crosses it.
        """
        masks, entries, order, bits = [0] * len(self.node), {0: CUT}, [0], count()
        for triangle in order:
            for side in range(3 * triangle, 3 * triangle + 3):
                other = self.across[side]
                if other in (CUT, side) or side == entries[triangle] or masks[side]:
                    continue
                if other // 3 in entries:
                    masks[side] = masks[other] = 1 << next(bits)
                else:
                    entries[other // 3] = other
                    order.append(other // 3)
        for side in (entries[triangle] for triangle in order[:0:-1]):
            mask = masks[self.after[side]] ^ masks[self.after[self.after[side]]]
            masks[side] = masks[self.across[side]] = mask
        return masks

    def _mutations(self, side: int) -> list[int]:
        """Return the moves of the flip that is about to be made."""
        return [self.node[side]]

    def flip(self, side: int) -> int:
        """Flip the arc of ``side``. Return its side that starts at the corner which ``side`` faced."""
        after, corner, other = self.after, self.corner, self.across[side]
        a, c = after[side], after[other]
        b, d = after[a], after[c]
        self.word += self._mutations(side)
        if other == side:
            after[side], after[b], after[a], corner[side] = b, a, side, corner[b]
            return side
        after[side], after[b], after[c] = b, c, side
        after[other], after[d], after[a] = d, a, other
        corner[side], corner[other] = corner[d], corner[b]
        self.cycles[side] = self.cycles[other] = self.cycles[b] ^ self.cycles[c]
        return other

    def _triangle(self, side: int) -> int:
        return min(side, self.after[side], self.after[self.after[side]])

    def steps(self, source: int) -> Iterator[Step]:
        """Yield, nearest first, the arcs that a way from ``source`` can cross without entering a triangle twice."""
        after, across, cycles = self.after, self.across, self.cycles
        starts = [side for side, corner in enumerate(self.corner) if corner == source]
        queue = [Step(after[side], None, cycles[side], 1, self._triangle(side)) for side in starts]
        seen = {step.triangle for step in queue}
        for step in queue:
            side, before, crossed, flips, here = step
            other = across[side]
            if other == CUT:
                continue
            c = after[other]
            d = after[c]
            there = min(other, c, d)
            if there not in seen:
                seen.add(there)
                queue += (
                    Step(c, step, crossed, flips + 1, there),
                    Step(d, step, crossed ^ cycles[c], flips + 1, there),
                )
            if other == side or (there != here and not (before and there == before.triangle)):
                yield step

    def find_arcs(self, source: int, most: int, arcs: Arcs) -> None:
        """Add to ``arcs`` those from ``source`` that do not separate, and that at most ``most`` flips draw."""

        def offer(end: int, flips: int, way: Step | int) -> None:
            ends = (source, end) if source > end else (end, source)
            if ends not in arcs or flips < arcs[ends][0]:
                arcs[ends] = flips, way

        for side, corner in enumerate(self.corner):
            if corner == source and (self.cycles[side] or side in self.pending):
                offer(self.pending.get(side, self.corner[self.after[side]]), 0, side)
        for step in self.steps(source):
            if step.flips > most:
                break
            c = self.after[self.across[step.side]]
            if step.side in self.pending:
                offer(self.pending[step.side], step.flips, step)
            elif step.cycles != self.cycles[c]:
                offer(self.corner[self.after[c]], step.flips, step)

    def _drawn(self, step: Step) -> int:
        way: list[Step] = [step]
        while way[-1].before:
            way.append(way[-1].before)
        return [self.flip(step.side) for step in reversed(way)][-1]

    def cut(self, start: int, way: Step | int) -> None:
        """Draw an arc with an end at ``start``, cut along it, and number the new corners."""
        side = self._drawn(way) if isinstance(way, Step) else way
        other, mask = self.across[side], self.cycles[side]
        self.pending.pop(side, None)
        self.across[side] = self.across[other] = CUT
        lowest = mask & -mask
        self.cycles = [cycles ^ mask if cycles & lowest else cycles for cycles in self.cycles]
        # The two sides of a loop differ in which of them closes up into a boundary circle by itself.
        if self.corner[side] != start or self._following(other) == other:
            side, other = other, side
        self.match(side)
        self.match(other)

    def match(self, side: int) -> None:
        """Number the corners along the boundary from ``side`` on, or the puncture at its start."""
        while side not in self.matched:
            self._paint(side, self.corners)
            self.corners += 1
            if self.across[side] != CUT:
                break
            self.matched.add(side)
            side = self._following(side)

    def shake(self, rng: random.Random) -> None:
        """Flip a random arc."""
        arcs = [side for side, other in enumerate(self.across) if other != CUT]
        side = rng.choice(arcs)
        if side in self.pending or self._triangle(side) != self._triangle(self.across[side]):
            self.flip(side)


def _cut_both(first: CutSurface, second: CutSurface, rng: random.Random) -> None:
    """Cut along the cheapest common arc from a few random corners. If they have none, flip at random."""
    ours: Arcs = {}
    theirs: Arcs = {}
    best, cost, tried = None, len(first.node), set()
    sources = [corner for corner in first.corner + second.corner if corner >= 0]
    for attempt in range(MOST_SOURCES):
        if attempt > SOURCES_PER_FLIP * cost:
            break
        # An arc that must pass through a small handle is found only from its far end.
        stuck = attempt % 2 and not best and (ours or theirs)
        source = max(0, rng.choice(rng.choice([*ours, *theirs]))) if stuck else rng.choice(sources)
        if source in tried:
            continue
        tried.add(source)
        first.find_arcs(source, cost - 1, ours)
        second.find_arcs(source, cost - 1, theirs)
        for ends in ours.keys() & theirs.keys():
            if ours[ends][0] + theirs[ends][0] < cost:
                best, cost = ends, ours[ends][0] + theirs[ends][0]
    for surface, arcs in ((first, ours), (second, theirs)):
        if best:
            surface.cut(best[0], arcs[best][1])
        else:
            surface.shake(rng)


def flip_together(first: CutSurface, second: CutSurface, budget: Budget) -> bool:
    """Flip both to one triangulation. Return ``False`` if the budget ran out, or their boundaries differ."""
    start = first.across.index(CUT) if CUT in first.across else 0
    alike = (s for s, corner in enumerate(second.corner) if corner == first.corner[start])
    image = next((s for s in alike if (second.across[s] == CUT) == (first.across[start] == CUT)), None)
    circles = [
        Counter(c for c, other in zip(s.corner, s.across, strict=True) if other == CUT)
        for s in (first, second)
    ]
    if (
        image is None
        or circles[0] != circles[1]
        or sorted(first.pending.values()) != sorted(second.pending.values())
    ):
        return False
    first.match(start)
    second.match(image)
    rng = random.Random(budget.seed)
    while first.pending or any(first.cycles):
        if budget.late:
            return False
        _cut_both(first, second, rng)
    [(hub, _)] = Counter(first.corner + second.corner).most_common(1)
    for surface in first, second:
        for step in list(surface.steps(hub)):
            surface.flip(step.side)
    return True
