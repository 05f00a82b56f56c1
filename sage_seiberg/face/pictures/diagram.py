"""Where the nodes, arrows and numbers of a quiver go. Plots and TikZ both draw this."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sage_seiberg.core.theory import Theory

# Points are complex numbers, in centimetres.
Points = NDArray[np.complex128]

MAX_ARROWS = 5000
_EXACT_DIGITS = 6
_CHARACTER_WIDTH = 0.25
_PAIR_OFFSET = 0.14
_LABEL_PLACES = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.11])
_CROWDED = 300


class Arrow(NamedTuple):
    """All the arrows from one node to another; ``text`` is TeX, and empty for a single arrow."""

    tail: complex
    head: complex
    text: str
    text_at: complex


@dataclass(frozen=True)
class Diagram:
    """A quiver laid out around the origin; ``ranks`` holds TeX."""

    centres: list[complex]
    radius: float
    frozen: frozenset[int]
    ranks: list[str] | None
    arrows: list[Arrow]

    def outward(self, node: int) -> complex:
        """Return the unit vector from a node towards its label."""
        centre = self.centres[node]
        return centre / abs(centre) if abs(centre) > 1e-9 else 1j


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


def on_circle(size: int) -> Points:
    """Return the corners of a regular polygon, clockwise from the top."""
    first = np.pi / 2 + (np.pi / size if size and size % 2 == 0 else 0)
    return np.exp(1j * (first - 2 * np.pi * np.arange(size) / max(size, 1)))


def points(pairs: Iterable[tuple[float, float]]) -> Points:
    """Return pairs ``(x, y)`` as points."""
    return np.array([complex(float(x), float(y)) for x, y in pairs])


def lay_out(theory: Theory, positions: Points, radius: float) -> Diagram:
    """Return the diagram with nodes at ``positions``, scaled to leave room between them."""
    counts = theory.arrows
    tails, heads = np.nonzero(counts > 0)
    if len(tails) > MAX_ARROWS:
        raise ValueError(f"a picture holds at most {MAX_ARROWS} bundles of arrows, and this has {len(tails)}")
    centres = _spread(positions, (4.6 if radius > 0.7 else 3.4) * radius + 1.1)
    direction = centres[heads] - centres[tails]
    direction /= np.abs(direction)
    side = np.where(counts[heads, tails] > 0, 1j * _PAIR_OFFSET * direction, 0)

    # A square reaches further along its diagonal than along its axes.
    square = radius / np.maximum(np.abs(direction.real), np.abs(direction.imag))
    is_frozen = theory.weights == 0
    starts = centres[tails] + side + direction * np.where(is_frozen[tails], square, radius)
    ends = centres[heads] + side - direction * (0.04 + np.where(is_frozen[heads], square, radius))

    texts = _multiplicities(theory, tails.tolist(), heads.tolist())
    places = _clear_places(starts, ends, texts) + 1.5 * side
    arrows = list(map(Arrow, starts.tolist(), ends.tolist(), texts, places.tolist()))
    ranks = None if theory.ranks is None else [tex_number(rank) for rank in theory.ranks]
    return Diagram(centres.tolist(), radius, frozenset(theory.frozen), ranks, arrows)


def _spread(positions: Points, gap: float) -> Points:
    size = len(positions)
    if size < 2:
        return np.zeros(size, complex)
    closest = np.abs(positions[:, None] - positions)[~np.eye(size, dtype=bool)].min()
    if not closest > 0:
        raise ValueError("the layout must put the nodes at distinct, finite places")
    return (positions - positions.mean()) * (gap / closest)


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
            offsets = candidates[:, None] - starts
            distances = np.abs(offsets - np.clip((offsets / spans).real, 0, 1) * spans)
            distances[:, k] = 0.3 if len(text) < 4 else 0.6  # this much room is enough
            to_numbers = np.abs(candidates[:, None] - np.append(places[taken], [starts[k], ends[k]])) / 2
            places[k] = candidates[np.hstack([distances, to_numbers]).min(axis=1).argmax()]
            taken.append(k)
    return places
