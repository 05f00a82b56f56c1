"""Square moves between two tilings of one diagram, constructed and not searched for.

With the loops round the torus projected out, each node's heights are a point, and a square move changes just its
own. Both tilings make the moves that draw their points towards one centre, and come to rest in the same phase.
That they do is observed and not proved, so the caller replays the words.
"""

from collections.abc import Sequence

import numpy as np

from sage_seiberg.core import squares
from sage_seiberg.core.potential import Toric
from sage_seiberg.core.tilings import Tiling
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.phases import Phases

_NEARBY = 200_000  # phases times fields, in the breadth-first look that finds the short ways
_ATTEMPTS = 400
_CENTRE_NOISE, _METRIC_NOISE = 0.05, 0.5
_TINY = 1e-9

Words = tuple[list[int], list[int]]


def oriented_like(ours: Toric, theirs: Toric) -> Tiling | None:
    """Return their tiling, or its negative, whichever has our polygon up to SL(2,Z) and our coupling."""
    view = min(ours.tiling.consistent_geometry().views)
    for tiling, beta in (theirs.tiling, theirs.beta), (theirs.tiling.negated, 1 / theirs.beta):
        if beta == ours.beta and min(tiling.consistent_geometry().views) == view:
            return tiling
    return None


def meeting(first: Tiling, second: Tiling, beta: object, budget: Budget) -> Words | None:
    """Return moves from each that end in one tiling, up to relabelling. They must be oriented alike."""
    return _nearby(first, second, beta, budget) or _straightened(first, second, budget)


def _nearby(first: Tiling, second: Tiling, beta: object, budget: Budget) -> Words | None:
    sides = Phases(first, beta), Phases(second, beta)
    side, fresh = 0, list(sides[0].index)
    while not (shared := [code for code in fresh if code in sides[1 - side].index]):
        side = len(sides[1]) < len(sides[0])
        if (
            sides[side].complete
            or budget.late
            or len(sides[side]) * first.size * len(first.white) > 10 * _NEARBY
        ):
            return None
        fresh = sides[side].step(budget)
    pairs = [(sides[0].word(sides[0].index[code]), sides[1].word(sides[1].index[code])) for code in shared]
    return min(pairs, key=lambda words: len(words[0]) + len(words[1]))


class _Descent:
    def __init__(self, tiling: Tiling, points: np.ndarray) -> None:
        self.array, self.points, self.word = tiling.array, points, list[int]()

    def run(self, centre: np.ndarray, metric: np.ndarray, budget: Budget) -> bytes:
        """Move while that brings a point nearer to the centre, and return the code of the end."""
        points = self.points
        while not budget.late:
            heads = squares.neighbours(self.array[None], len(points))[0]
            nodes = np.flatnonzero(heads[:, 0] >= 0)
            moved = points[heads[nodes]].sum(1) - points[nodes]  # as for ranks: N_f - N_c
            gains = ((points[nodes] - centre) ** 2 - (moved - centre) ** 2) @ metric
            done, blocked = set[int](), set[int]()
            for i in np.argsort(-gains)[: np.count_nonzero(gains > _TINY)].tolist():
                node, near = int(nodes[i]), heads[nodes[i]].tolist()
                if node not in blocked and done.isdisjoint(near):
                    self.array, points[node] = squares.square_move(self.array, node), moved[i]
                    self.word.append(node)
                    done.add(node)
                    blocked.update(near)
            budget.charge(len(done), 1)
            if not done:
                break
        return squares.codes(self.array[None], 0, 1, False).tobytes()


def _straightened(first: Tiling, second: Tiling, budget: Budget) -> Words | None:
    geometry, other = first.consistent_geometry(), second.consistent_geometry()
    count, weights = len(geometry.sides), np.sqrt(geometry.counts)
    loops = np.linalg.qr(np.array(geometry.sides) * weights[:, None])[0]
    project = (np.eye(count) - loops @ loops.T) / weights[:, None]
    ours = first.heights @ project
    theirs = np.roll(second.heights, -other.views.index(geometry.views[0]), 1) @ project
    # Another choice of node 0 slides all heights by whole zig-zags. Take the one that brings the centres closest.
    slides, gap = (project[:, None] - project).reshape(-1, count), ours.mean(0) - theirs.mean(0)
    while (distances := ((gap - slides) ** 2).sum(1)).min() < gap @ gap - _TINY:
        theirs, gap = theirs + slides[distances.argmin()], gap - slides[distances.argmin()]
    middle, rng = ours.mean(0) - gap / 2, np.random.default_rng(budget.seed)
    descents = _Descent(first, ours), _Descent(second, theirs)
    for attempt in range(_ATTEMPTS):  # where they rest apart, both go on in another metric
        centre = middle + rng.normal(0, _CENTRE_NOISE, count)
        metric = np.exp(2 * rng.normal(0, _METRIC_NOISE if attempt else 0, count))
        if len({descent.run(centre, metric, budget) for descent in descents}) == 1:
            return descents[0].word, descents[1].word
        if budget.late:
            break
    return None


def trimmed(tiling: Tiling, word: Sequence[int]) -> list[int]:
    """Cancel two square moves at one node wherever none of its neighbours moves between them."""
    array, kept = tiling.array, dict[int, int]()
    times: list[list[int]] = [[-1] for _ in range(tiling.size)]
    for time, node in enumerate(word):
        white, _, tails = array[:, array[0] >= 0]
        near = [*tails[white[tails == node]], *tails[tails[white] == node]]
        if times[node][-1] > max(times[other][-1] for other in near):
            del kept[times[node].pop()]
        else:
            times[node].append(time)
            kept[time] = node
        array = squares.square_move(array, node)
    return list(kept.values())
