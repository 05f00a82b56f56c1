"""Where the nodes, arrows and numbers of a quiver go. Plots and TikZ both draw this.

Points are complex numbers, in centimetres.
"""

from __future__ import annotations

import math
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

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
RING = 0.08  # between the two outlines of a block


class Arrow(NamedTuple):
    """All the arrows from one node to another; ``text`` is TeX, and empty for a single arrow.

    ``via`` is the control point of a parabola, where a straight arrow would run over a node.
    """

    tail: complex
    head: complex
    via: complex | None
    text: str
    text_at: complex
    marked: bool


class Node(NamedTuple):
    """A node, or a block of ``size`` equal ones. It holds the TeX ``number``, or if that is empty its name."""

    centre: complex
    name: str
    number: str
    size: int
    frozen: bool
    marked: bool
    outward: complex  # the unit vector towards a name that stands beside it


@dataclass(frozen=True)
class Diagram:
    """A quiver laid out around the origin."""

    nodes: list[Node]
    radius: float
    arrows: list[Arrow]


def parabola(tail: np.ndarray | complex, via: np.ndarray | complex, head: np.ndarray | complex) -> Points:
    """Return points along the curve, in a last axis."""
    return np.asarray((1 - _ALONG) ** 2 * tail + 2 * _ALONG * (1 - _ALONG) * via + _ALONG**2 * head)


def tex_number(value: int) -> str:
    """Return a positive integer as TeX: in full, or cut to two digits and a power of ten."""
    if value < 10**_EXACT_DIGITS:
        return str(value)
    exponent = int(math.log10(value)) - 1
    while value >= 10 ** (exponent + 1):  # the floating-point logarithm can be off by one
        exponent += 1
    leading = value // 10 ** (exponent - 1)
    return rf"{leading // 10}.{leading % 10}{{\cdot}}10^{{{exponent}}}"


def node_radius(theory: Theory, names: list[str]) -> float:
    """Return a radius that holds the ranks, or else the names."""
    ranks = theory.ranks
    if ranks is None:
        width = float(min(max(map(len, names), default=1), 12))
    else:
        largest = max(ranks, default=1)
        width = (
            len(str(largest)) if largest < 10**_EXACT_DIGITS else 4.5 + 0.7 * math.log10(math.log10(largest))
        )
    return max(0.36, 0.1 + width * _CHARACTER_WIDTH / 2)


def lay_out(
    theory: Theory,
    positions: Points,
    radius: float,
    gap: float,
    names: list[str],
    sizes: list[int],
    marked: Container[int],
) -> Diagram:
    """Return the diagram with nodes at ``positions``, scaled so that the closest two are ``gap`` apart."""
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

    def rim(nodes: np.ndarray, towards: Points, margin: float) -> Points:
        # A square reaches further along its diagonal than along its axes.
        stretch = np.where(is_frozen[nodes], 1 / np.maximum(np.abs(towards.real), np.abs(towards.imag)), 1)
        return np.asarray(centres[nodes] + side + towards * (radii[nodes] * stretch + margin))

    starts, ends = rim(tails, leaving, 0), rim(heads, arriving, 0.04)
    texts = _multiplicities(theory, tails.tolist(), heads.tolist())
    places = (
        np.where(bulges == 0, _clear_places(starts, ends, texts), (starts + ends) / 4 + vias / 2) + 1.5 * side
    )
    controls = [
        via if bulge else None for via, bulge in zip((vias + side).tolist(), bulges.tolist(), strict=True)
    ]
    at_mark = [i in marked or j in marked for i, j in zip(tails.tolist(), heads.tolist(), strict=True)]
    arrows = list(map(Arrow, starts.tolist(), ends.tolist(), controls, texts, places.tolist(), at_mark))

    numbers = [tex_number(rank) for rank in theory.ranks or ()] or [
        rf"{{\times}}{n}" * (n > 1) for n in sizes
    ]
    outward = _outward(centres, np.append(tails, heads), np.append(leaving, arriving)).tolist()
    flags = is_frozen.tolist(), [node in marked for node in range(theory.size)]
    return Diagram(list(map(Node, centres.tolist(), names, numbers, sizes, *flags, outward)), radius, arrows)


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
        curves = parabola(start, ((start + end) / 2 + 2 * options)[:, None], end)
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
