"""Where the nodes, arrows and numbers of a quiver go. Plots and TikZ both draw this.

Points are complex numbers, in centimetres.
"""

import math
import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sage_seiberg.core.model import Model
from sage_seiberg.core.theory import Theory
from sage_seiberg.face.pictures.geometry import Points, closest, distance_to, passing

MAX_ARROWS = 5000
_EXACT_DIGITS = 6
_CHARACTER_WIDTH = 0.25
_PAIR_OFFSET = 0.14
_LABEL_PLACES = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.11])
_CROWDED = 300  # arrows, past which their numbers stay at the middle
_MOST_BENT = 2000  # arrows, past which all are straight
_BENDS = np.array([1.4, -1.4, 2.0, -2.0, 2.8, -2.8])  # at the middle of an arrow, in radii of a node
_ALONG = np.linspace(0, 1, 25)
_COMPASS = np.exp(2j * np.pi * np.arange(24) / 24)
_LOOP_ANGLE, _LOOP_REACH = 0.5, 1.0  # half the angle between the feet of a loop, and how far they pull it out
RING = 0.08  # between the two outlines of a block


class Arrow(NamedTuple):
    """All the arrows from one node to another; ``text`` is TeX, and empty for a single arrow.

    ``via`` holds the control points of a Bezier curve, for a loop or where a straight arrow would run over a node.
    """

    tail: complex
    head: complex
    via: tuple[complex, complex] | None
    text: str
    text_at: complex
    marked: bool


class Node(NamedTuple):
    """A node, or a block of ``size`` equal ones. It holds its ``number``, or if that is empty its name."""

    centre: complex
    name: str
    number: str
    size: int
    frozen: bool
    marked: bool
    outward: complex  # the unit vector towards a name that stands beside it


@dataclass(frozen=True)
class Diagram:
    """A quiver laid out around the origin. The numbers in its nodes are TeX, or plain text if ``symbolic``."""

    nodes: list[Node]
    radius: float
    arrows: list[Arrow]
    symbolic: bool


def curve(tail: Any, first: Any, second: Any, head: Any) -> Points:
    """Return points along a cubic Bezier curve, in a last axis."""
    t, s = _ALONG, 1 - _ALONG
    return np.asarray(s**3 * tail + 3 * s * t * (s * first + t * second) + t**3 * head)


def _controls(tail: Any, via: Any, head: Any) -> tuple[Any, Any]:
    """Return the control points of the parabola whose end tangents meet at ``via``."""
    return (tail + 2 * via) / 3, (head + 2 * via) / 3


class Frame(NamedTuple):
    """What is drawn of a model: its theory, its adjoints, and its ranks if they are symbolic."""

    theory: Theory
    adjoints: list[int]
    symbols: list[str]

    @staticmethod
    def of(model: Model) -> Frame:
        texts = model.linear.texts() if model.linear else []
        return Frame(model.theory, model.adjoints, [re.sub(r" |(?<=\d)\*", "", text) for text in texts])

    def on(self, nodes: list[int]) -> Frame:
        adjoints, symbols = (
            [self.adjoints[i] for i in nodes],
            [self.symbols[i] for i in nodes if self.symbols],
        )
        return Frame(self.theory.permuted(nodes), adjoints, symbols)


def tex_number(value: int) -> str:
    """Return a positive integer as TeX: in full, or cut to two digits and a power of ten."""
    if value < 10**_EXACT_DIGITS:
        return str(value)
    exponent = int(math.log10(value)) - 1
    while value >= 10 ** (exponent + 1):  # the floating-point logarithm can be off by one
        exponent += 1
    leading = value // 10 ** (exponent - 1)
    return rf"{leading // 10}.{leading % 10}{{\cdot}}10^{{{exponent}}}"


def node_radius(frame: Frame, names: list[str]) -> float:
    """Return a radius that holds the ranks, or else the names."""
    ranks = frame.theory.ranks
    if frame.symbols:
        width = 1.1 * max(map(len, frame.symbols))
    elif ranks is None:
        width = float(min(max(map(len, names), default=1), 12))
    else:
        largest = max(ranks, default=1)
        width = (
            len(str(largest)) if largest < 10**_EXACT_DIGITS else 4.5 + 0.7 * math.log10(math.log10(largest))
        )
    return max(0.36, 0.1 + width * _CHARACTER_WIDTH / 2)


def lay_out(
    frame: Frame,
    positions: Points,
    radius: float,
    gap: float,
    names: list[str],
    sizes: list[int],
    marked: Container[int],
) -> Diagram:
    """Return the diagram with nodes at ``positions``, scaled so that the closest two are ``gap`` apart."""
    theory = frame.theory
    counts = theory.arrows
    tails, heads = np.nonzero(counts > 0)
    if len(tails) > MAX_ARROWS:
        raise ValueError(f"a picture holds at most {MAX_ARROWS} bundles of arrows, and this has {len(tails)}")
    centres, is_frozen = _spread(positions, gap), theory.weights == 0
    radii = radius + RING * (np.array(sizes) > 1)
    direction = _unit(centres[heads] - centres[tails])
    side = np.where(counts[heads, tails] > 0, 1j * _PAIR_OFFSET * direction, 0)
    bulges = _bulges(centres, tails, heads, radius)
    vias = (centres[tails] + centres[heads]) / 2 + 2 * bulges
    leaving, arriving = _unit(vias - centres[tails]), _unit(vias - centres[heads])

    def reach(nodes: Any, towards: Any) -> Any:
        # A square reaches further along its diagonal than along its axes.
        return radii[nodes] / np.where(is_frozen[nodes], np.maximum(abs(towards.real), abs(towards.imag)), 1)

    starts = centres[tails] + side + leaving * reach(tails, leaving)
    ends = centres[heads] + side + arriving * (reach(heads, arriving) + 0.04)
    texts = _multiplicities(theory, tails.tolist(), heads.tolist())
    places = (
        np.where(bulges == 0, _clear_places(starts, ends, texts), (starts + ends) / 4 + vias / 2) + 1.5 * side
    )
    bends = zip(*(point.tolist() for point in _controls(starts, vias + side, ends)), strict=True)
    controls = [bend if bulge else None for bend, bulge in zip(bends, bulges.tolist(), strict=True)]
    at_mark = [i in marked or j in marked for i, j in zip(tails.tolist(), heads.tolist(), strict=True)]
    arrows = list(
        map(Arrow, starts.tolist(), ends.tolist(), controls, texts, places.tolist(), at_mark, strict=True)
    )

    nodes, directions = np.append(tails, heads), np.append(leaving, arriving)
    outward = _outward(centres, nodes, directions)
    if len(looped := np.flatnonzero(frame.adjoints)):
        feet = [outward[looped] * np.exp(1j * angle) for angle in (_LOOP_ANGLE, -_LOOP_ANGLE)]
        for node, out, back in zip(looped.tolist(), *feet, strict=True):
            tail, head = (centres[node] + foot * reach(node, foot) for foot in (out, back))
            via, count = (tail + _LOOP_REACH * out, head + _LOOP_REACH * back), frame.adjoints[node]
            arrows.append(Arrow(tail, head, via, str(count) * (count > 1), middle(tail, via, head), False))
        outward = _outward(
            centres, np.concatenate([nodes, looped, looped]), np.concatenate([directions, *feet])
        )

    numbers = frame.symbols or [tex_number(rank) for rank in theory.ranks or ()]
    numbers = numbers or [rf"{{\times}}{size}" * (size > 1) for size in sizes]
    flags = is_frozen.tolist(), [node in marked for node in range(theory.size)]
    drawn = list(map(Node, centres.tolist(), names, numbers, sizes, *flags, outward.tolist(), strict=True))
    return Diagram(drawn, radius, arrows, bool(frame.symbols))


def middle(tail: complex, via: tuple[complex, complex], head: complex) -> complex:
    return (tail + 3 * via[0] + 3 * via[1] + head) / 8


def _unit(vectors: Points) -> Points:
    return np.asarray(vectors / np.abs(vectors))


def _spread(positions: Points, gap: float) -> Points:
    if len(positions) < 2:
        return np.zeros(len(positions), complex)
    if not (least := closest(positions)) > 0:
        raise ValueError("the layout must put the nodes at distinct, finite places")
    return (positions - positions.mean()) * (gap / least)


def _bulges(centres: Points, tails: np.ndarray, heads: np.ndarray, radius: float) -> Points:
    """Return how far the middle of each arrow moves aside, to keep clear of the nodes on its way."""
    bulges = np.zeros(len(tails), complex)
    if len(tails) > _MOST_BENT or len(centres) < 3:
        return bulges
    for k in np.flatnonzero(passing(centres, tails, heads, 1.1 * radius).any(1)):
        first, last = sorted((tails[k], heads[k]))  # so that the two halves of a vector-like pair bend alike
        start, end = centres[first], centres[last]
        near = distance_to(centres, start, end) < (_BENDS.max() + 2) * radius
        near[[first, last]] = False
        options = _BENDS * radius * 1j * (end - start) / abs(end - start)
        curves = curve(start, *_controls(start, ((start + end) / 2 + 2 * options)[:, None], end), end)
        room = np.abs(curves[..., None] - centres[near]).min((1, 2))
        bulges[k] = options[np.minimum(room, 1.3 * radius).argmax()]
    return bulges


def _outward(centres: Points, nodes: np.ndarray, directions: Points) -> Points:
    """Return for each node a direction clear of its arrows: away from the centre, as nearly as may be."""
    away = np.exp(1j * np.angle(centres + 1e-9j))
    options = away[:, None] * _COMPASS
    blocked = np.full(options.shape, np.cos(np.radians(50)))
    np.maximum.at(blocked, nodes, (options[nodes] * directions.conj()[:, None]).real)
    return np.asarray(options[np.arange(len(centres)), (blocked - 0.02 * _COMPASS.real).argmin(1)])


def _multiplicities(theory: Theory, tails: list[int], heads: list[int]) -> list[str]:
    """Return the number on each arrow: ``(a, b)`` where the two ends count it differently."""
    counts, weights = theory.arrows, theory.weights.tolist()
    texts = []
    for i, j in zip(tails, heads, strict=True):
        there = back = counts.item(i, j)
        if weights[i] and weights[j]:
            there, back = there // weights[i], back // weights[j]
        if there != back:
            texts.append(f"({tex_number(there)},{tex_number(back)})")
        else:
            texts.append(tex_number(there) if there > 1 else "")
    return texts


def _clear_places(starts: Points, ends: Points, texts: list[str]) -> Points:
    """Return a point on each arrow, away from the other arrows and their numbers."""
    spans = ends - starts
    places = starts + spans / 2
    if not 1 < len(texts) <= _CROWDED:
        return places
    taken: list[int] = []
    for k, text in enumerate(texts):
        if text:
            candidates = starts[k] + _LABEL_PLACES * spans[k]
            distances = distance_to(candidates[:, None], starts, ends)
            distances[:, k] = 0.3 if len(text) < 4 else 0.6  # this much room is enough
            to_numbers = np.abs(candidates[:, None] - np.append(places[taken], [starts[k], ends[k]])) / 2
            places[k] = candidates[np.hstack([distances, to_numbers]).min(axis=1).argmax()]
            taken.append(k)
    return places
