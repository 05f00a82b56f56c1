"""What a judge is told of a guess: exact counts from the two F-matrices, in which no label and no family shows."""

import numpy as np

from sage_seiberg.core.jit import compiled
from sage_seiberg.search.colours import scrambled
from sage_seiberg.search.looks import POWERS, Looks
from sage_seiberg.search.sides import Side

_TRAITS = POWERS + 16  # of one node
FACTS = 2 * _TRAITS + 23  # of one guess. The last two count the earlier guesses here: of its look, and in all
_CAP = 1e6


def _log(counts: np.ndarray) -> np.ndarray:
    return np.log1p(np.fmin(abs(counts), _CAP), dtype=np.float32)


def _traits(side: Side, looks: Looks, nodes: np.ndarray) -> np.ndarray:
    """Return how simple each of these variables is, how central in its seed, and how bound up with the anchors."""
    mutual, crossings, rows = looks.mutual, looks.crossings[nodes], side.rows[nodes]
    arrows, anchored = side.signed[side.nodes[nodes]][:, side.nodes], len(side.anchors)
    parts = [*np.split(crossings, 2, 1), rows[:, :anchored].clip(0), rows[:, :anchored].clip(max=0)]
    parts += [abs(rows[:, anchored:]), arrows.clip(0), arrows.clip(max=0)]
    columns = [_log(part.sum(1)) for part in parts]
    columns += [
        _log(abs(arrows).max(1)),
        (crossings > 0).sum(1) / (1 + crossings.shape[1]),
        side.gradings[nodes] != 0,
    ]
    for lines in mutual, mutual.T:
        totals, ours = _log(lines.sum(1)), lines[nodes]
        columns += [totals[nodes] - totals.mean(), (ours > 0).mean(1), _log(ours.max(1))]
    return np.column_stack([_log(looks.selves[nodes]), *columns])


@compiled
def _hash_views(
    mutual: np.ndarray, hashes: np.ndarray, arrows: np.ndarray, nodes: np.ndarray, out: np.ndarray
) -> None:
    for p, u in enumerate(nodes):
        for w in range(len(hashes)):
            seen = scrambled(hashes[w] + np.uint64(mutual[u, w] + _CAP * mutual[w, u]))
            out[0, p, w] = seen
            out[1, p, w] = scrambled(seen + np.uint64(arrows[u, w])) if arrows[u, w] else np.uint64(0)


def _views(side: Side, looks: Looks, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return what each node sees, sorted: hashes of all the variables and of its neighbours; and its crossings."""
    mutual, hashes = np.fmin(abs(looks.mutual), _CAP), np.empty((2, len(nodes), len(side.nodes)), np.uint64)
    _hash_views(mutual, looks.hashes, side.quiver.matrix - side.quiver.matrix.T, nodes, hashes)
    return np.sort(hashes), np.sort(_log(np.array([mutual[nodes], mutual.T[nodes]])))


@compiled
def _count_common(
    ours: np.ndarray, theirs: np.ndarray, u: np.ndarray, v: np.ndarray, out: np.ndarray
) -> None:
    """Count the nonzero entries that sorted rows share, from the largest down."""
    for p in range(len(u)):
        i = j = ours.shape[1] - 1
        while min(i, j) >= 0 and ours[u[p], i] and theirs[v[p], j]:
            x, y = ours[u[p], i], theirs[v[p], j]
            out[p] += x == y
            i, j = i - (x >= y), j - (y >= x)


def evidence(
    sides: tuple[Side, Side], looks: tuple[Looks, Looks], pairs: tuple[np.ndarray, np.ndarray], shake: int
) -> np.ndarray:
    """Return the ``FACTS`` of each guess that two nodes of one look are the same variable."""
    (u, v), (left, right), size = pairs, looks, len(sides[0].nodes)
    (ours, i), (theirs, j) = (np.unique(nodes, return_inverse=True) for nodes in pairs)
    first, second = _traits(sides[0], left, ours)[i], _traits(sides[1], right, theirs)[j]
    (hashes, counts), (other_hashes, other_counts) = (
        _views(sides[0], left, ours),
        _views(sides[1], right, theirs),
    )
    # If the guess is right, every other variable that the two seeds share is seen alike from both.
    shared, best = np.zeros((2, len(u))), np.zeros((2, size))
    for view in range(2):
        _count_common(hashes[view], other_hashes[view], i, j, shared[view])
        np.maximum.at(best[view], pairs[view], shared[0])
    equal = left.hashes[:, None] == right.hashes
    rivals = np.log([equal.sum(1)[u], equal.sum(0)[v]])
    columns = [rivals.sum(0), np.ptp(rivals, axis=0), *(left.near[u] == right.near[v]).T, shared[0] / size]
    columns += [
        *_log(np.array([*shared, best[0, u] + best[1, v] - 2 * shared[0], shared[0].max() - shared[0]]))
    ]
    columns += [*abs(counts[:, i] - other_counts[:, j]).mean(2), _log(left.sizes[u] - left.sizes[u].min())]
    amounts = size, len(sides[0].anchors), sides[0].points.shape[1], equal.any(1).sum(), equal.sum(), shake
    state = np.array([*np.log1p(amounts), equal.any(1).mean(), left.mutual.any(), 0, 0])
    parts = [(first + second) / 2, abs(first - second), *columns, np.tile(state, (len(u), 1))]
    return np.column_stack(parts).astype(np.float32)
