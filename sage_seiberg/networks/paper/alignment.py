"""Matching the nodes of a quiver with those of its goal, so that a network can compare them node by node.

An alignment is a relabelling of the goal under which many arrows and ranks agree. It is found greedily, from the
two matrices as they stand: no quiver is dualized, and nothing is remembered from one call to the next.
"""

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.networks.paper.features import TOLERANCE

# What two nodes earn if both quivers join them: by the same arrows, by those arrows reversed (as a duality at one
# of the two leaves them), or by others.
SAME, REVERSED, JOINED = 1.0, 0.8, 0.45
# What a node earns for the same rank as its partner, and for the rank that equation (2.2) would give it.
SAME_RANK, DUAL_RANK = 1.0, 0.85
GIVEN_LABELS = 1.2  # a pair keeps the labels that it came with, unless others earn this many times as much
STARTS = 20  # of the greedy matching, each from another pair of nodes
_WORK = 1 << 21  # a start costs size³, so large quivers get fewer
_DEGREE, _RANK = 0.03, 0.01  # how far a difference of degrees, and a large rank, put a start back


@compiled
def _match(ours: np.ndarray, theirs: np.ndarray, gains: np.ndarray, first: int, image: np.ndarray) -> float:
    """Fill ``image`` with partners, the most gainful next, and return what they earn.

    ``gains[i, j]`` is what matching i with j earns, and is used up. The first match is its flat index ``first``.
    If that is negative, every node gets its namesake.
    """
    size, total, best = len(ours), 0.0, first
    image[:] = -1
    for step in range(size):
        i, j = (step, step) if first < 0 else (best // size, best % size)
        image[i] = j
        total += gains[i, j]
        top = -1.0
        for k in range(size):
            if image[k] >= 0:
                continue
            gains[k, j], a = -np.inf, ours[i, k]
            if a != 0:
                for m in range(size):
                    b = theirs[j, m]
                    gains[k, m] += SAME if a == b else REVERSED if a == -b else JOINED if b != 0 else 0.0
            for m in range(size):
                if gains[k, m] > top:
                    top, best = gains[k, m], k * size + m
    return total


@compiled
def _partners(nodes: np.ndarray, net: np.ndarray, degrees: np.ndarray, images: np.ndarray) -> None:
    """Write the best matching of each pair into ``images``."""
    size = images.shape[1]
    image, lateness = np.empty(size, np.int64), np.empty(size * size)
    ranks, gains = np.empty((size, size)), np.empty((size, size))
    for p in range(len(images)):
        for i in range(size):
            for j in range(size):
                r, s = nodes[0, p, i, 0], nodes[1, p, j, 0]
                dual = min(abs(nodes[0, p, i, 1] - s), abs(nodes[1, p, j, 1] - r)) < TOLERANCE
                ranks[i, j] = 0.0 if r < 0 else SAME_RANK if r == s else DUAL_RANK * dual
                # Small equal ranks first: those nodes are the likeliest never to have been dualized.
                apart = _DEGREE * abs(degrees[0, p, i] - degrees[1, p, j])
                lateness[i * size + j] = apart + _RANK * abs(r) - (1.0 if r == s else 0.5 * dual)
        top = -1.0
        for start in range(1 + min(STARTS, size * size, 1 + _WORK // size**3)):
            first = int(lateness.argmin()) if start else -1
            if start:
                lateness[first] = np.inf
            for i in range(size):
                for j in range(size):
                    gains[i, j] = ranks[i, j]
            total = _match(net[0, p], net[1, p], gains, first, image) * (1.0 if start else GIVEN_LABELS)
            if total > top:
                top = total
                for i in range(size):
                    images[p, i] = image[i]


def partners(nodes: np.ndarray, arrows: np.ndarray) -> np.ndarray:
    """For each pair, the node of the goal that matches each node of the quiver.

    The arguments are those of ``features``, with a first axis for the quivers and their goals.
    """
    rank, flavours = nodes[..., 0], nodes[..., 3]
    share = np.exp(np.minimum(rank - flavours, 0), dtype=float)
    dual = flavours + np.log(1 - share + np.exp(-np.minimum(flavours, 600), dtype=float))
    net, images = arrows - arrows.swapaxes(2, 3), np.empty(rank.shape[1:], np.int64)
    _partners(np.stack([rank, dual], -1), net, abs(net).sum(3), images)
    return images


def align(nodes: np.ndarray, arrows: np.ndarray, labelled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Relabel each goal in place, unless its pair is ``labelled``. Return the hints and the partners.

    A pair's two hints say whether its labels must be kept, and whether they were.
    """
    count, size = nodes.shape[1:3]
    images, free = np.tile(np.arange(size), (count, 1)), np.flatnonzero(~labelled)
    if len(free):
        images[free] = partners(nodes[:, free], arrows[:, free])
        rows = np.arange(count)[:, None]
        nodes[1], arrows[1] = (
            nodes[1, rows, images],
            arrows[1, rows[..., None], images[..., None], images[:, None]],
        )
    return np.stack([labelled, (images == np.arange(size)).all(1)], 1).astype(np.float32), images
