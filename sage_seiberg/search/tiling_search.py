"""The brane tilings of a bare quiver, by backtracking over its superpotential one term at a time."""

from collections.abc import Iterator

import numpy as np

from sage_seiberg.core.tilings import Tiling
from sage_seiberg.search.budget import Budget

_UNSET = -1
_STEPS_A_STATE = 8  # steps of this search that the budget counts as one quiver
MOST_NODES = 300  # the search recurs once for each term
_LONGEST = 8  # arrows in a term


class _Gluing:
    """Terms of two signs. ``after[sign][e]`` follows the arrow e in its term, and ``before`` is the inverse."""

    def __init__(self, a: np.ndarray, longest: int, budget: Budget) -> None:
        self.ends = [(i, j) for i, j in np.argwhere(a).tolist() for _ in range(a[i, j])]
        self.leaving = [
            [e for e, (tail, _) in enumerate(self.ends) if tail == node] for node in range(len(a))
        ]
        self.after, self.before = ([[_UNSET] * len(self.ends) for _ in "+-"] for _ in "ab")
        self.longest, self.budget, self.steps = longest, budget, 0
        # By Euler's formula, the terms of each sign have this many arrows beyond three each.
        self.spare = [(3 * len(a) - len(self.ends)) // 2] * 2
        self.distances = np.where(a, 1, len(a)) - len(a) * np.identity(len(a), int)
        for k in range(len(a)):
            self.distances = np.minimum(self.distances, self.distances[:, k, None] + self.distances[k])
        self.distances = self.distances.tolist()

    def _untouched(self, e: int) -> bool:
        return self.before[0][e] == self.before[1][e] == self.after[0][e] == self.after[1][e] == _UNSET

    def _pinches(self, e: int) -> bool:
        """Whether the corners at the head of e close up before they have gone round all its arrows."""
        arrow = e
        for _ in range(len(self.leaving[self.ends[e][1]]) - 1):
            arrow = self.after[0][arrow]
            if arrow == _UNSET or (arrow := self.before[1][arrow]) == _UNSET:
                return False
            if arrow == e:
                return True
        return False

    def _crosses_itself(self, sign: int, e: int) -> bool:
        """Whether the zig-zag that leaves e by its term of this sign meets an arrow twice, as far as it is known."""
        seen = {e}
        for links, start in ((self.after, sign), (self.before, 1 - sign)):
            arrow, turn = e, start
            while (arrow := links[turn][arrow]) != _UNSET:
                turn = 1 - turn
                if arrow in seen:
                    return (arrow, turn) != (e, start)
                seen.add(arrow)
        return False

    def _terms(self, sign: int, path: list[int], length: int) -> Iterator[None]:
        """Complete ``path`` to a term of ``length`` arrows in each way, and yield while it is glued in."""
        first, last, after, before = path[0], path[-1], self.after[sign], self.before[sign]
        home, visited = self.ends[first][0], {self.ends[e][1] for e in path}
        for e in self.leaving[self.ends[last][1]] if len(path) < length else [first]:
            head, left = self.ends[e][1], length - len(path) - 1
            if left >= 0:
                if before[e] != _UNSET or head in visited or self.distances[head][home] > left:
                    continue
                twin = e > 0 and e - 1 != first and self.ends[e - 1] == self.ends[e]
                if (head == home and left) or (twin and self._untouched(e) and self._untouched(e - 1)):
                    continue
            self.steps += 1
            after[last], before[e] = e, last
            if not (self._pinches(last) or self._crosses_itself(sign, last)):
                yield from self._terms(sign, [*path, e], length) if left >= 0 else [None]
            after[last] = before[e] = _UNSET

    def _lengths(self, sign: int) -> range:
        return range(3, min(self.longest, 3 + self.spare[sign]) + 1)

    def _choices(self, sign: int, e: int, enough: int) -> int:
        """Count the terms through e, up to ``enough``. The walk ends in full, so that it leaves nothing glued."""
        total = 0
        for length in self._lengths(sign):
            total += sum(1 for _ in self._terms(sign, [e], length)) if total < enough else 0
        return total

    def tilings(self) -> Iterator[Tiling]:
        self.budget.charge(1 + self.steps // _STEPS_A_STATE)
        self.steps = 0
        lacking = [
            (sign, e) for sign in (0, 1) for e, other in enumerate(self.after[sign]) if other == _UNSET
        ]
        if not lacking:
            yield Tiling(self.after[0], self.after[1], [tail for tail, _ in self.ends])
            return
        fewest, best = 1 << 30, lacking[0]
        for sign, e in lacking:
            if self.after[1 - sign][e] != _UNSET and fewest > 1 and not self.budget.spent:
                fewest, best = min((fewest, best), (self._choices(sign, e, fewest), (sign, e)))
        sign, e = best
        for length in self._lengths(sign):
            self.spare[sign] -= length - 3
            for _ in self._terms(sign, [e], length):
                if self.budget.spent:
                    return
                yield from self.tilings()
            self.spare[sign] += length - 3


def balanced(a: np.ndarray) -> bool:
    """Return whether the arrows ``a`` have the degrees of a tiling, on no more nodes than are searched."""
    size, count, degrees = len(a), int(a.sum()), a.sum(0)
    even = (degrees == a.sum(1)).all() and degrees.min() > 1
    return bool(even and size <= MOST_NODES and count <= 3 * size and not (count - size) % 2)


def tilings(a: np.ndarray, budget: Budget) -> Iterator[Tiling]:
    """Yield gluings of the arrows ``a`` whose terms meet no node twice, short terms first. Few are consistent."""
    if not balanced(a):
        return
    size, count = len(a), int(a.sum())
    for longest in range(3, min(size, _LONGEST) + 1):
        # The terms of one sign must be able to hold all the arrows.
        if longest * (count - size) >= 2 * count:
            yield from _Gluing(a, longest, budget.portion(budget.left // 2)).tilings()
