"""The toric phases: the tilings that square moves reach from one."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from sage_seiberg.core import squares
from sage_seiberg.core.tilings import Tiling
from sage_seiberg.search.budget import Budget

_WORK = 1 << 22  # a chunk has about this many fields times nodes, so that timeouts and Ctrl-C are prompt


def _rows(codes: np.ndarray) -> list[bytes]:
    rows: list[bytes] = codes.view(f"V{codes.shape[1] * codes.itemsize}").ravel().tolist()
    return rows


class Phases:
    """Tilings up to relabelling, and up to W -> -W where that keeps ``beta``; the nearest come first."""

    def __init__(self, tiling: Tiling, beta: object = 1) -> None:
        self._size, self._negate = tiling.size, beta in (1, -1)
        geometry = tiling.consistent_geometry()
        # W -> -W mirrors the polygon, so it joins two phases only if the polygon is its own mirror image.
        self._colours = 1 + (self._negate and geometry.symmetric)
        first = tiling.array[None]
        self.index = {self._codes(first)[0]: 0}
        self._parents, self._moves = [-1], [-1]
        self._chunks, self._waiting = [first], deque([(0, first)])

    def __len__(self) -> int:
        return len(self._parents)

    @property
    def complete(self) -> bool:
        return not self._waiting

    def _codes(self, tilings: np.ndarray) -> list[bytes]:
        return _rows(squares.codes(tilings, 0, self._colours, False))

    def step(self, budget: Budget) -> list[bytes]:
        """Make the moves of some more phases, and return the codes of the new ones."""
        start, tilings = self._waiting.popleft()
        most = 1 + _WORK // (self._size * tilings.shape[2] * 16)
        if len(tilings) > most:
            self._waiting.appendleft((start + most, tilings[most:]))
            tilings = tilings[:most]
        rows, nodes = np.nonzero(squares.neighbours(tilings, self._size)[:, :, 0] >= 0)
        duals = squares.square_moves(tilings, np.ascontiguousarray(rows), np.ascontiguousarray(nodes))
        index, count, fresh, codes = self.index, len(self), [], self._codes(duals)
        for i, code in enumerate(codes):
            if code not in index:
                index[code] = len(index)
                fresh.append(i)
        if fresh:
            self._parents += (start + rows[fresh]).tolist()
            self._moves += nodes[fresh].tolist()
            self._chunks.append(duals[fresh])
            self._waiting.append((count, self._chunks[-1]))
        budget.charge(len(fresh), len(tilings), 2 * len(index) * tilings[0].nbytes)
        return [codes[i] for i in fresh]

    def grow(self, budget: Budget) -> Phases:
        while not (self.complete or budget.spent):
            self.step(budget)
        return self

    def parent(self, state: int) -> tuple[int, int]:
        """Return the phase that this one was made from, and the node."""
        return self._parents[state], self._moves[state]

    def word(self, state: int) -> list[int]:
        word = []
        while state:
            state, node = self.parent(state)
            word.append(node)
        return word[::-1]

    def tilings(self) -> Iterator[Tiling]:
        return (Tiling.from_array(array) for chunk in self._chunks for array in chunk)

    def opposites(self) -> list[int | None]:
        """Return for each phase the one with all its arrows reversed, if that is listed."""
        first, stop = (0, self._colours) if self._colours == 2 or not self._negate else (1, 2)
        codes = squares.codes(np.concatenate(self._chunks), first, stop, True)
        return list(map(self.index.get, _rows(codes)))
