"""A duality class, breadth first."""

from collections.abc import Callable, Iterator

import numpy as np

from sage_seiberg.core.store import FORBIDDEN, MOVE, TOO_LARGE, Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import End, Exhausted, Found, GaveUp, Goal, seek

Keep = Callable[[np.ndarray], np.ndarray]


def chunk_size(store: Store) -> int:
    """Return how many states to expand between two looks at the clock."""
    size = store.size
    return 1 + (1 << (12 if store.large else 22)) // (size * (size * size + 64))


def expand(store: Store, states: np.ndarray, budget: Budget, skip_undo: bool) -> np.ndarray:
    """Build every child of ``states``, and return them as one row a state.

    With ``skip_undo``, the move that made a state is not made again, and its entry is FORBIDDEN.
    """
    wanted = np.ones((len(states), store.size), bool)
    if skip_undo:
        wanted &= store.rows[states, MOVE][:, None] != np.arange(store.size)
    rows, moves = wanted.nonzero()
    before = store.distinct
    children = np.full(wanted.shape, FORBIDDEN)
    children[wanted] = store.build(states[rows], moves, deadline=budget.deadline)
    store.partial |= TOO_LARGE in children
    budget.charge(store.distinct - before, len(states), store.nbytes)
    return children


class Ball:
    """The theories that forward moves reach from one, in order of distance.

    ``layers[d]`` is the number of states within ``d`` moves. ``complete`` says that every state has been expanded,
    or was turned down by ``keep``.
    """

    def __init__(self, theory: Theory, labelled: int = False, links: bool = False) -> None:
        self.store = Store([theory], labelled)
        self.layers = [1]
        self._next = 0
        self._links: list[tuple[np.ndarray, np.ndarray]] | None = [] if links else None
        self._skip_undo = theory.reversible and not links

    @property
    def complete(self) -> bool:
        return self._next == len(self.store) and not self.store.partial

    def grow(self, depth: int | None = None, budget: Budget | None = None, keep: Keep | None = None) -> Ball:
        """Go on to ``depth``, to the end of the class or to the end of the budget, whichever comes first.

        ``keep`` takes an array of states, and returns a mask of those to expand.
        """
        for _ in self._steps(depth, budget or Budget(timeout=None), keep):
            pass
        return self

    def seek(self, goal: Goal, budget: Budget) -> End:
        """Search for a nearest state that meets ``goal``."""
        state = seek(self.store, self._steps(None, budget, None), goal)
        if state is not None:
            return Found(self.store.word(state))
        return Exhausted(0, len(self.store)) if self.complete else GaveUp()

    def _steps(self, depth: int | None, budget: Budget, keep: Keep | None) -> Iterator[None]:
        while not self.complete and (depth is None or len(self.layers) <= depth) and not budget.spent:
            count = min(chunk_size(self.store), 1 + budget.left // self.store.size)
            end = min(self.layers[-1], self._next + count)
            states = np.arange(self._next, end)
            if keep is not None:
                states = states[keep(states)]
            children = expand(self.store, states, budget, self._skip_undo)
            if self._links is not None:
                self._links.append((states, children.astype(np.int32)))
            if self.store.partial:
                return
            self._next = end
            if end == self.layers[-1] < len(self.store):
                self.layers.append(len(self.store))
            yield

    def links(self) -> np.ndarray:
        """Return the state that each move of each state leads to; FORBIDDEN too where a state is not expanded."""
        if self._links is None:
            raise ValueError("this ball was made without links=True")
        links = np.full((len(self.store), self.store.size), FORBIDDEN, np.int32)
        for states, children in self._links:
            links[states] = children
        return links
