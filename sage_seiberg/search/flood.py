"""A search from many theories at once, simplest states first, that joins two when their states meet."""

from collections.abc import Sequence

import numpy as np

from sage_seiberg.core.store import PARENT, Store
from sage_seiberg.core.theory import Theory, ranks_in
from sage_seiberg.search.ball import chunk_size, expand
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import End, Exhausted, Found, GaveUp, Goal, seek

Meeting = tuple[int, list[int], int, list[int]]  # two roots, each with its word to a common dual
_ENTRIES = 1 << 19  # of the matrices that are unpacked at once
_MAX_LARGE = 2000  # states beyond int64, each of which is slow


class Flood:
    """One index of the states reached from ``roots``, which share their size and their sorted weights.

    ``basins[r]`` is equal for roots that have been joined, and ``meetings`` holds a spanning forest of the
    joins. ``levels`` holds the complexity of each state, as a float that only orders the search.
    """

    def __init__(self, roots: Sequence[Theory]) -> None:
        self._orders = [root.weights.argsort(kind="stable") for root in roots]
        sorted_roots = [root.permuted(order) for root, order in zip(roots, self._orders, strict=True)]
        self._reversible = all(root.reversible for root in roots)
        first = max(range(len(roots)), key=lambda r: roots[r].paired)
        self.store = Store([sorted_roots[first]])
        self.basins = np.arange(len(roots))
        self.meetings: list[Meeting] = []
        self.reach = 0
        owners = [first]
        for r, root in enumerate(sorted_roots):
            state = self.store.add(root, -1, -1, 0)
            if state == len(owners):
                owners.append(r)
            elif owners[state] != r:
                self._join((r, [], owners[state], []))
        self.owners = np.array(owners)
        self.levels = self._levels(0)
        self._open = np.arange(len(owners))

    @property
    def complete(self) -> bool:
        """Whether every state has been expanded."""
        return not (len(self._open) or self.store.partial)

    def word(self, state: int, *more: int) -> list[int]:
        """Return the moves from its root to ``state``, and then ``more``, in the labels of that root."""
        return self._orders[self.owners[state]][[*self.store.word(state), *more]].tolist()

    def step(self, budget: Budget) -> bool:
        """Expand the simplest open states of each basin; ``reach`` counts them. Return false at the end."""
        if not len(self._open) or budget.spent or len(self.store.large) > _MAX_LARGE:
            return False
        width = 2 + self.reach // 8
        self.reach += width
        basins = self.basins[self.owners[self._open]]
        order = np.lexsort((self.levels[self._open], basins))
        basins = basins[order]
        chosen = order[np.arange(len(order)) - np.searchsorted(basins, basins) < width]
        done = 0
        while done < len(chosen) and not budget.spent:
            chunk = chosen[done : done + min(chunk_size(self.store), 1 + budget.left // self.store.size)]
            self._expand(self._open[chunk], budget)
            done += len(chunk)
        self._open = np.delete(self._open, chosen[:done])
        return True

    def seek(self, goal: Goal, budget: Budget) -> End:
        """Search until a state meets ``goal``. The word starts at the root that led there."""
        state = seek(self.store, iter(lambda: self.step(budget), False), goal)
        if state is not None:
            return Found(self.word(state))
        return Exhausted(0, len(self.store)) if self.complete else GaveUp()

    def join(self, reach: int, budget: Budget) -> list[Meeting]:
        """Search until one basin is left, or each has expanded ``reach`` states."""
        while len(self.meetings) < len(self.basins) - 1 and self.reach < reach and self.step(budget):
            pass
        return self.meetings

    def _levels(self, start: int) -> np.ndarray:
        store = self.store
        chunks = np.array_split(
            np.arange(start, len(store)), 1 + (len(store) - start) * store.size**2 // _ENTRIES
        )
        counted = (
            ranks_in(a) if store.roots[0].ranked else a.sum(2, float) for a in map(store.matrices, chunks)
        )
        levels = np.concatenate([part.sum(1, float) for part in counted])
        for state, theory in store.large.items():
            if state >= start:
                complexity = theory.complexity
                levels[state - start] = min(complexity, 2**900 * complexity.bit_length())
        return levels

    def _expand(self, states: np.ndarray, budget: Budget) -> None:
        store, start = self.store, len(self.store)
        children = expand(store, states, budget, self._reversible)
        self.owners = np.concatenate([self.owners, self.owners[store.rows[start : len(store), PARENT]]])
        self.levels = np.concatenate([self.levels, self._levels(start)])
        self._open = np.concatenate([self._open, np.arange(start, len(store))])
        ours, theirs = self.owners[states], self.owners[children.clip(0)]
        for p, move in np.argwhere(
            (children >= 0) & (self.basins[theirs] != self.basins[ours, None])
        ).tolist():
            a, b = ours.item(p), theirs.item(p, move)
            if self.basins[a] != self.basins[b]:
                self._join((a, self.word(states[p], move), b, self.word(children[p, move])))

    def _join(self, meeting: Meeting) -> None:
        self.meetings.append(meeting)
        self.basins[self.basins == self.basins[meeting[0]]] = self.basins[meeting[2]]
