"""The default places of the nodes: an exact drawing if there is one, or else the least cluttered of a few.

Those come from stress majorization (Gansner, Koren and North), which makes distances on the page follow
distances in the graph. Lengths are in units of a typical edge.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.face.pictures.geometry import Points, closest, cross, distance_to, on_circle, passing
from sage_seiberg.face.pictures.lattices import distances_in, on_lattice, product_of_trees, without_diagonals

SMALL = 8  # up to so many nodes, a quiver with many edges stays on its circle
DENSE = 5  # edges for each node, past which no drawing shows more than a circle does
NODE_GAP, EDGE_GAP = 0.72, 0.25  # the room that a node needs from another node, and from an edge
LARGEST_CIRCLE = 24  # nodes that can be read on a circle
CIRCLE_FAVOUR = 2.5  # that keeps the user's order, so another drawing must be this much less cluttered
NUDGE_PRICE = 1.6  # the same for nudging nodes out of their pattern, unless that clears every crossing
ROOM_TO_CROSS = 1.3  # a drawing with crossings is this much larger
_ITERATIONS, _PUSHES = 80, 20
_MOST_RETRIED = 200  # nodes, past which only the first drawing is tried
_NUDGES = 200  # nodes that may be moved to clear the last crossings of a flat drawing
_STEPS = np.outer([0.15, 0.3, 0.5, 0.75, 1.1, 1.6], np.exp(2j * np.pi * np.arange(12) / 12)).ravel()


class _Graph:
    """A connected graph, with the ways to draw it."""

    def __init__(self, joined: np.ndarray, frozen: np.ndarray) -> None:
        self.joined, self.frozen, self.size = joined, frozen, len(joined)
        self.tails, self.heads = np.nonzero(np.triu(joined))

    def with_unit_edges(self, places: Points) -> Points:
        return np.asarray(places / np.median(np.abs(places[self.tails] - places[self.heads])))

    def scaled(self, places: Points, pushes: int = 0) -> Points:
        """Return the drawing at the least size that leaves each node its room, after some pushes at close pairs."""
        places = self.with_unit_edges(places)
        for _ in range(pushes):
            offsets = places[:, None] - places
            ours, others = np.nonzero((np.abs(offsets) < 0.95 * NODE_GAP) & (offsets != 0))
            if not len(ours):
                break
            offsets = offsets[ours, others]
            np.add.at(places, ours, 0.4 * (NODE_GAP * offsets / np.abs(offsets) - offsets))
        return np.asarray(places * max(1, NODE_GAP / (closest(places) + 1e-9)))

    def crossings(self, places: Points) -> np.ndarray:
        starts, ends = places[self.tails], places[self.heads]
        return cross(starts[:, None], ends[:, None], starts, ends)

    def clutter(self, places: Points) -> float:
        """Count the crossings and the edges that run over a node, and add a price for wasted room."""
        length = np.abs(places[self.tails] - places[self.heads]).mean()
        over = passing(places, self.tails, self.heads, EDGE_GAP).sum()
        return float(self.crossings(places).sum() / 2 + 2 * over + self.size * (length - 1) / 3)

    def exact(self, sketch: Points, distances: np.ndarray) -> Points | None:
        """Return an exact drawing of the gauge nodes, with the frozen ones round them."""
        gauge = ~self.frozen
        inner = self.joined[np.ix_(gauge, gauge)]
        if len(inner) < 3 or len(spanning_trees(inner)) > 1:
            return None
        grid = product_of_trees(without_diagonals(inner))
        for symmetry in 4, 6:
            grid = on_lattice(inner, sketch[gauge], symmetry) if grid is None else grid
        if grid is None or gauge.all():
            return grid
        places = np.zeros(self.size, complex)
        to_gauge = distances[np.ix_(self.frozen, gauge)]
        nearest = to_gauge == to_gauge.min(1, keepdims=True)
        middles = nearest @ grid / nearest.sum(1)
        # Each starts on the side of its neighbours where the sketch, or its mirror image, has it.
        fits = [(np.vdot(z[gauge] - z[gauge].mean(), grid), z) for z in (sketch, sketch.conj())]
        turn, sketch = max(fits, key=lambda fit: abs(fit[0]))
        sides = np.angle(turn * (sketch[self.frozen] - nearest @ sketch[gauge] / nearest.sum(1)))
        shake = np.random.default_rng(0).normal(0, 0.05, len(sides))
        places[gauge], places[self.frozen] = grid, middles + 0.6 * np.exp(1j * (sides + shake))
        # Across a lattice, the graph's distances are too long for the frozen nodes to follow.
        pairs = _majorized(np.c_[places.real, places.imag], distances**0.75, self.frozen, 6)
        places = self.nudged(pairs @ [1, 1j], self.frozen)
        at_frozen = self.frozen[self.tails] | self.frozen[self.heads]
        return places if self.crossings(places)[at_frozen].sum() <= self.size else None

    def untwisted(self, distances: np.ndarray) -> Iterator[Points]:
        """Yield drawings of a planar graph that start from Tutte's, with its longest face on a circle."""
        if self.size > _MOST_RETRIED or len(self.tails) > 3 * self.size - 6:
            return
        from networkx import Graph, check_planarity

        planar, embedding = check_planarity(Graph(zip(self.tails.tolist(), self.heads.tolist(), strict=True)))
        if not planar:
            return
        seen: set[tuple[int, int]] = set()
        faces = [embedding.traverse_face(*edge, seen) for edge in embedding.edges if edge not in seen]
        rim = list(dict.fromkeys(max(faces, key=len)))
        system, fixed = np.diag(self.joined.sum(1)) - 1.0 * self.joined, np.zeros(self.size, complex)
        system[rim], fixed[rim] = np.eye(self.size)[rim], on_circle(len(rim))
        places = np.linalg.solve(system, fixed) * distances.max() / 2
        start = np.c_[places.real, places.imag] + np.random.default_rng(0).normal(0, 0.01, (self.size, 2))
        for power in 2, 4:
            yield self.nudged(self.upright(_majorized(start, distances, power=power) @ [1, 1j]))

    def views(self, start: np.ndarray, distances: np.ndarray) -> Iterator[Points]:
        """Yield slanted views of a drawing in space, which suit graphs with a fork."""
        solid = _majorized(start, distances)
        front = solid[:, :2] @ [1, 1j]
        for slant in np.outer([0.35, 0.6], np.exp(1j * np.radians([35, 60, 120, 145]))).ravel():
            yield front + slant * solid[:, 2]

    def upright(self, places: Points) -> Points:
        """Turn a drawing so that its edges lie along the axes if they can, and it is wider than it is tall."""
        angles = np.angle(places[self.tails] - places[self.heads])
        order, symmetry = max(
            ((np.exp(1j * n * angles).mean(), n) for n in (2, 4, 6)), key=lambda o: abs(o[0])
        )
        if abs(order) < 0.3:
            return places
        turned = places * np.exp(1j * (2 * np.pi * np.arange(symmetry)[:, None] - np.angle(order)) / symmetry)
        return np.asarray(turned[np.ptp(turned.imag, axis=1).round(3).argmin()])

    def nudged(self, places: Points, free: np.ndarray | None = None) -> Points:
        """Move nodes one at a time, each to a place nearby where it is less in the way."""
        places = self.with_unit_edges(places)
        left = _NUDGES
        while left > 0:
            crossed = self.crossings(places).any(1)
            if crossed.mean() > 0.5:
                break  # far from flat, so that moving nodes would only spoil its order
            over = passing(places, self.tails, self.heads, EDGE_GAP)
            troubled = over.any(0) | ((np.abs(places[:, None] - places) < 0.8 * NODE_GAP).sum(1) > 1)
            troubled[self.tails[crossed]] = troubled[self.heads[crossed]] = True
            nodes = np.flatnonzero(troubled if free is None else troubled & free)
            nodes = nodes[self.joined[nodes].sum(1).argsort(kind="stable")][:left]
            left -= len(nodes)
            if not sum(self._nudge(places, node) for node in nodes.tolist()):
                break
        return places

    def _nudge(self, places: Points, node: int) -> bool:
        ends = places[self.joined[node]]
        reach = np.abs(ends - places[node]).max() + np.abs(_STEPS).max() + 1
        local = np.abs(places - places[node]) < reach
        local[node] = False
        kept = (local[self.tails] | local[self.heads]) & (self.tails != node) & (self.heads != node)
        starts, stops, others = places[self.tails[kept]], places[self.heads[kept]], places[local]
        trials = places[node] + np.append(0, _STEPS)[:, None]

        def lack(distances: np.ndarray, room: float) -> np.ndarray:
            return np.asarray((1 - distances / room).clip(0).reshape(len(trials), -1).sum(1))

        beside = distance_to(others, trials[..., None], ends[:, None]) + (others == ends[:, None])
        cost = cross(trials[..., None], ends[:, None], starts, stops).sum((1, 2)) + 0.2 * np.abs(
            trials[:, 0] - trials[0]
        )
        cost += 3 * (lack(distance_to(trials, starts, stops), 1.2 * EDGE_GAP) + lack(beside, 1.2 * EDGE_GAP))
        cost += 5 * lack(np.abs(trials - others), 0.9 * NODE_GAP) + 0.1 * np.abs(trials - ends).sum(1)
        places[node] = trials[cost.argmin(), 0]
        return bool(cost.argmin())

    def best(self) -> Points | None:
        """Return the least cluttered drawing, or ``None`` for the circle."""
        edges = len(self.tails)
        if self.size < 3:
            return np.arange(self.size, dtype=complex)
        crowded = edges >= self.size if self.size < 5 else self.size <= SMALL and edges > 1.7 * self.size
        if crowded or edges > DENSE * self.size:
            return None
        distances = distances_in(self.joined).astype(float)
        start = _principal_axes(distances)
        flat = self.upright(_majorized(start[:, :2], distances) @ [1, 1j])
        if (grid := self.exact(flat, distances)) is not None:
            return self.scaled(grid) * (ROOM_TO_CROSS if self.crossings(grid).any() else 1)
        readable = self.size <= LARGEST_CIRCLE
        in_a_cycle = self.joined[np.arange(self.size) - 1, np.arange(self.size)].all()  # as toric quivers are
        if readable and in_a_cycle and self.crossings(flat).any():
            return None
        nudged = self.nudged(flat)
        for places in chain([nudged], self.untwisted(distances)):
            if not self.crossings(places).any() and closest(places) > NODE_GAP / 2:
                return self.scaled(places)
        views = self.views(start, distances) if self.size <= _MOST_RETRIED else ()
        drawings = [self.scaled(places, _PUSHES) for places in (nudged, flat, *views)]
        clutters = np.array([self.clutter(places) for places in drawings])
        clutters[0] *= NUDGE_PRICE
        circle = self.clutter(self.scaled(on_circle(self.size))) / (CIRCLE_FAVOUR if readable else 1)
        return ROOM_TO_CROSS * drawings[clutters.argmin()] if clutters.min() < circle else None


def _principal_axes(distances: np.ndarray) -> np.ndarray:
    """Return three coordinates for each node by classical scaling, a little shaken to part equal nodes."""
    squares = distances**2
    squares = squares - squares.mean(0)
    values, vectors = np.linalg.eigh(squares.mean(1, keepdims=True) - squares)
    axes = (vectors * np.sqrt(values.clip(0) / 2))[:, :-4:-1]
    axes *= np.where(axes[0] * [1, -1, 1] > 0, -1, 1)  # the first node goes to the upper left
    if values[-2] < 1e-6 * values[-1]:
        return np.asarray(axes * [1, 0, 0])
    return np.asarray(axes + np.random.default_rng(0).normal(0, 0.02, axes.shape))


def _majorized(
    coordinates: np.ndarray, distances: np.ndarray, free: np.ndarray | None = None, power: int = 2
) -> np.ndarray:
    """Lower the squared errors of the distances, each divided by a ``power`` of it, by moving the ``free`` nodes."""
    weights = (distances + np.eye(len(distances))) ** -power * (distances > 0)
    laplacian, pull = np.diag(weights.sum(1)) - weights, weights * distances
    moved = np.arange(len(distances)) if free is None else np.flatnonzero(free)
    inverse = np.linalg.inv(laplacian[np.ix_(moved, moved)] + (free is None))
    fixed = 0 if free is None else laplacian[np.ix_(free, ~free)] @ coordinates[~free]
    coordinates, pull = coordinates.copy(), pull[moved]
    for _ in range(_ITERATIONS):
        norms = (coordinates**2).sum(1)
        ratios = pull / np.sqrt(
            (norms[moved, None] + norms - 2 * coordinates[moved] @ coordinates.T).clip(1e-9)
        )
        coordinates[moved] = inverse @ (
            ratios.sum(1)[:, None] * coordinates[moved] - ratios @ coordinates - fixed
        )
    return coordinates


def automatic(arrows: np.ndarray, frozen: np.ndarray) -> Points | None:
    """Return a place for each node, or ``None`` if a circle is as good. Components stand side by side, in rows."""
    joined = (arrows != 0) | (arrows.T != 0)
    parts = sorted(map(sorted, spanning_trees(joined)), key=len, reverse=True)
    drawings = [_Graph(joined[np.ix_(nodes, nodes)], frozen[nodes]).best() for nodes in parts]
    if len(parts) == 1:
        return drawings[0]
    places = np.zeros(len(arrows), complex)
    widest, corner, height = 1.5 * np.sqrt(len(arrows)), 0j, 0.0
    for nodes, drawing in zip(parts, drawings, strict=True):
        if drawing is None:
            drawing = on_circle(len(nodes)) * 1.3 / closest(on_circle(len(nodes)))
        widest = max(widest, np.ptp(drawing.real))
        if corner.real + np.ptp(drawing.real) > widest:
            corner, height = 1j * (corner.imag - height - 1), 0.0
        places[nodes] = corner + drawing - complex(drawing.real.min(), drawing.imag.max())
        corner, height = corner + np.ptp(drawing.real) + 1, max(height, np.ptp(drawing.imag))
    return places
