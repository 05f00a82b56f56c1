"""Guessing that a free node of one side is the same cluster variable as one of the other.

A node's *look* hashes how often its variable crosses the anchors, itself, and their images under the
Donaldson-Thomas map. No move elsewhere changes it, so only nodes of one look are worth a guess.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.theory import ranks_in
from sage_seiberg.search.anneal import anneal
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.sides import Means, Side, mixed
from sage_seiberg.search.tropical import TwistTape, walk_down

_FIRST_POWERS, _POWERS, _WIDE_POWERS = (
    40,
    3,
    2,
)  # of the map: with no rows to go by, with some, and of the widest
_ORBIT = 3  # images of a guess, each way, that become points
_GUESSES, _SHAKES = 4, 3  # in each pair of seeds; pairs of seeds
# What speaks against a guess, beside the logarithm of the number of pairs with its look.
_SIZES = (0.3, 1.5)  # for each unit of size; one of the two is drawn
_AGREEMENT, _NOISE = -2.0, 2.0  # for each depth to which the neighbourhoods agree; at random
_ARROWS, _TEMPERATURES, _SWEEPS = Energy(1.0, 0.0, 0.0), (0.6, 0.2), 30


class Looks(NamedTuple):
    """``sizes`` is small for simple variables. ``check`` is what the anchors look like to each other."""

    hashes: np.ndarray
    sizes: np.ndarray
    check: bytes = b""


def _both_ways(colours: np.ndarray) -> np.ndarray:
    """Return a colour for each column of ``TwistTape.crossings``."""
    return np.concatenate([colours, mixed(colours)])


def _looks(side: Side, twist: TwistTape | None, widest: int) -> Looks:
    size = len(side.nodes)
    hashes = mixed(mixed(ranks_in(side.trail.theory.matrix)[side.nodes]) + mixed(side.quiver.weights)) + side.gradings[:-1]
    if not twist:
        return Looks(hashes + _neighbourhoods(side)[0], np.log1p(abs(side.signed[side.nodes]).sum(1)))
    rows, fs, sizes = np.identity(size), np.zeros((size, size)), np.zeros(size)
    for power in range(_POWERS if side.rows.size else _FIRST_POWERS):
        rows, fs = twist.forward(rows, fs)
        hashes = mixed(hashes + mixed(fs.diagonal()))
        sizes += np.log1p(abs(fs.diagonal())) if power < _POWERS else 0
    if side.rows.size:
        hashes += mixed(twist.crossings(side.rows)[1]) @ _both_ways(side.row_colours)
    nodes, wide = side.earlier_twist(widest)
    if not wide:
        return Looks(hashes, sizes)
    fixed = ~side.free[nodes]
    rows, colours = np.identity(len(nodes))[:, fixed], side.colours[nodes[fixed]]
    fs, seen = np.zeros(rows.shape), np.zeros(len(nodes), np.uint64)
    for _ in range(_WIDE_POWERS):
        rows, fs = wide.forward(rows, fs)
        seen = mixed(seen + mixed(fs) @ colours)
    return Looks(hashes + seen[~fixed], sizes, np.sort(seen[fixed] + colours).tobytes())


def _neighbourhoods(side: Side) -> np.ndarray:
    """Return hashes of what surrounds each free node in this seed, to depths 1, 2 and 3."""
    arrows, hashes = mixed(side.signed), [side.colours]
    for _ in range(3):
        hashes.append(mixed(hashes[-1] + arrows @ hashes[-1]))
    return np.array(hashes[1:])[:, side.nodes]


def _anchored(side: Side, node: int, look: np.ndarray, twist: TwistTape | None) -> Side:
    """Fix a free node. Its images under the map become points, since those always open."""
    row = 1.0 * (np.arange(len(side.nodes)) == node)[:, None]
    points = [row[:, :0]]
    if twist:
        ahead, behind = twist.forward(row, 0 * row)[0], row
        for _ in range(_ORBIT):
            ahead, behind = twist.forward(ahead, 0 * row)[0], twist.backward(behind)
            points += [ahead, behind]
    return side.fixing(row[:, 0], look, points=np.hstack(points))


def _shaken(side: Side, salt: np.uint64, means: Means) -> Side:
    """Go down a random height. The other side has the same one, so the two come to share variables."""
    size = len(side.nodes)
    if side.rows.size and (twist := side.twist(means)):
        shares = (mixed(_both_ways(side.row_colours) + salt) / 2.0**64) ** 3
        word = walk_down(
            side.quiver, *twist.crossings(side.rows), means.noise(1.0), size + 10, 0.1, shares / shares.max()
        )[0]
    else:
        word = anneal(side.quiver, means.budget, False, _ARROWS, _TEMPERATURES, _SWEEPS * size, means.rng)
    return side.after(word) or side


def guesses(ours: Side, theirs: Side, means: Means) -> Iterator[tuple[Side, Side]]:
    """Yield both sides with one more anchor, the likeliest first."""
    widest = max(ours.twisted_sizes() & theirs.twisted_sizes(), default=0)
    for shake in range(_SHAKES):
        if means.budget.spent:
            return
        if shake:
            salt = means.rng.integers(1 << 62, dtype=np.uint64)
            ours, theirs = _shaken(ours, salt, means), _shaken(theirs, salt, means)
        second = ours.twist(means) and theirs.twist(means)
        first = second and ours.twist(means)
        left, right = _looks(ours, first, widest), _looks(theirs, second, widest)
        means.budget.charge(_POWERS * len(ours.nodes), 2)
        if left.check and right.check and left.check != right.check:
            return
        equal = left.hashes[:, None] == right.hashes
        u, v = equal.nonzero()
        doubts = np.log(equal.sum(1)[u] * equal.sum(0)[v]) + means.rng.choice(_SIZES) * left.sizes[u]
        doubts += _AGREEMENT * (_neighbourhoods(ours)[:, u] == _neighbourhoods(theirs)[:, v]).sum(0)
        for p in np.argsort(doubts + _NOISE * means.rng.random(len(u)))[:_GUESSES]:
            look = left.hashes[u[p]]
            yield _anchored(ours, u[p], look, first), _anchored(theirs, v[p], look, second)
