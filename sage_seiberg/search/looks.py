"""What tells one free variable from another.

A node's *look* hashes its degree, and how often its variable crosses the anchors, itself, and their images under the
Donaldson-Thomas map. No move elsewhere changes it, so only nodes of one look can be the same variable.
"""

from typing import NamedTuple

import numpy as np

from sage_seiberg.core.theory import ranks_in
from sage_seiberg.search.colours import mixed
from sage_seiberg.search.sides import Side
from sage_seiberg.search.tapes import TwistTape

_FIRST_POWERS, POWERS = 40, 3  # of the map: with no rows to go by, and with some
_WORK = 10**6  # a power costs about size², so above 160 nodes there are fewer


class Looks(NamedTuple):
    """Each has a row for each free node. Without a twist, the crossings are zeros.

    ``sizes`` is small for simple variables, and ``selves`` counts a variable's crossings with its own first images.
    ``mutual`` is the F-matrix, of crossings with every variable's first image. ``crossings`` has those with the
    rows. ``near`` hashes what surrounds the node in this seed, to depths 1, 2 and 3.
    """

    hashes: np.ndarray
    sizes: np.ndarray
    selves: np.ndarray
    mutual: np.ndarray
    crossings: np.ndarray
    near: np.ndarray


def both_ways(colours: np.ndarray) -> np.ndarray:
    """Return a colour for each column of ``TwistTape.crossings``."""
    return np.concatenate([colours, mixed(colours)])


def _neighbourhoods(side: Side) -> np.ndarray:
    arrows, hashes = mixed(side.signed), [side.colours]
    for _ in range(3):
        hashes.append(mixed(hashes[-1] + arrows @ hashes[-1]))
    return np.array(hashes[1:]).T[side.nodes]


def looks(side: Side, twist: TwistTape | None) -> Looks:
    size, near = len(side.nodes), _neighbourhoods(side)
    ranks = ranks_in(side.trail.theory.matrix)[side.nodes]
    hashes = mixed(mixed(ranks) + mixed(side.quiver.weights)) + side.gradings[:-1]
    rows, fs, crossings = np.identity(size), np.zeros((size, size)), np.zeros((size, 0))
    if not twist:
        sizes = np.log1p(abs(side.signed[side.nodes]).sum(1))
        return Looks(hashes + near[:, 0], sizes, np.zeros((size, POWERS)), fs, crossings, near)
    images: list[np.ndarray] = []
    for _ in range(POWERS if side.rows.size else min(_FIRST_POWERS, POWERS + _WORK // size**2)):
        rows, fs = twist.forward(rows, fs)
        hashes, images = mixed(hashes + mixed(fs.diagonal())), [*images, fs][:POWERS]
    if side.rows.size:
        crossings = twist.crossings(side.rows)[1]
        hashes += mixed(crossings) @ both_ways(side.row_colours)
    selves = np.column_stack([image.diagonal() for image in images])
    return Looks(hashes, np.log1p(abs(selves)).sum(1), selves, images[0], crossings, near)
