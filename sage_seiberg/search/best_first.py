"""The two-sided best-first loop (A*), which the paper's pathfinders share."""

from typing import Protocol

import numpy as np

from sage_seiberg.core.deadline import overdue
from sage_seiberg.core.digits import headroom
from sage_seiberg.core.jit import compiled, exact, inner
from sage_seiberg.core.rule import DONE, OVERFLOW, ceiling, slope
from sage_seiberg.core.store import (
    COUNT,
    DISTINCT,
    INVERSE,
    LENGTH,
    MET_NEW,
    PAIRED,
    SIDE,
    TOO_LARGE,
    Arrays,
    Store,
    add_child,
    has_room,
    unpack,
)
from sage_seiberg.core.theory import Theory, limit_of
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import End, Exhausted, Found, GaveUp, word_of

# Of a move that lowers, keeps and raises the rank sum (or the number of arrows), and of each unit of that change.
Costs = tuple[float, float, float, float]
_PRIORITY, _TICKET, _STATE, _MOVE = range(4)  # columns of the heap; a move of -1 means "expand this state"
_SIZE, _TICKETS, _OPEN, _EXPANDED = 0, 1, 2, 4  # entries of the counters; _OPEN has one for each side
_PAUSED, _FINISHED = -1, -2
_ROOM = 16  # dense children to keep room for; most quivers are sparse, so far more of them fit


class Heuristic(Protocol):
    """What a pathfinder adds to the step costs. Side 0 grows from the source, and side 1 from the target."""

    def move_costs(self, store: Store, state: int, side: int) -> np.ndarray:
        """Return an extra cost for each move of ``state``. A move of infinite cost is not made."""

    def estimates(self, store: Store, states: np.ndarray, side: int) -> np.ndarray:
        """Return the heuristic for each of ``states``."""


@inner
def _before(heap: np.ndarray, i: int, j: int) -> bool:
    if heap[i, _PRIORITY] != heap[j, _PRIORITY]:
        return heap[i, _PRIORITY] < heap[j, _PRIORITY]
    return heap[i, _TICKET] < heap[j, _TICKET]


@inner
def _swap(heap: np.ndarray, i: int, j: int) -> None:
    for column in range(4):
        heap[i, column], heap[j, column] = heap[j, column], heap[i, column]


@inner
def _push(heap: np.ndarray, counters: np.ndarray, priority: float, state: int, move: int, side: int) -> None:
    i = counters[_SIZE]
    heap[i, _PRIORITY], heap[i, _TICKET], heap[i, _STATE], heap[i, _MOVE] = (
        priority,
        counters[_TICKETS],
        state,
        move,
    )
    counters[_SIZE] += 1
    counters[_TICKETS] += 1
    counters[_OPEN + side] += 1
    while i and _before(heap, i, (i - 1) >> 1):
        _swap(heap, i, (i - 1) >> 1)
        i = (i - 1) >> 1


@inner
def _drop_first(heap: np.ndarray, counters: np.ndarray) -> None:
    counters[_SIZE] -= 1
    size, i = counters[_SIZE], int(np.int64(0))  # a bare literal would compile _swap twice
    _swap(heap, i, size)
    while 2 * i + 1 < size:
        child = 2 * i + 1
        child += child + 1 < size and _before(heap, child + 1, child)
        if not _before(heap, child, i):
            break
        _swap(heap, child, i)
        i = child


@exact
def _step_costs(
    a: np.ndarray,
    weights: np.ndarray,
    backward: bool,
    limit: int,
    costs: Costs,
    out: np.ndarray,
    near: np.ndarray,
    deadline: float,
) -> bool:
    """Equation (5.9), with infinity for a move that is not made. Return whether int64 sufficed for all."""
    fits = True
    for k in range(len(a)):
        status, change = (OVERFLOW, 0) if overdue(deadline) else slope(a, weights, k, backward, limit, near)
        fits &= status != OVERFLOW
        out[k] = (
            (costs[0] if change < 0 else costs[1] if change == 0 else costs[2]) if status == DONE else np.inf
        )
        if costs[3]:
            out[k] += costs[3] * change
    return fits


@compiled
def _advance(
    arrays: Arrays, heap: np.ndarray, counters: np.ndarray, costs: Costs, lazy: bool, steered: bool, stop: int
) -> int:
    """Run until ``stop`` states exist. Return _PAUSED, _FINISHED, or a state for the caller to expand."""
    words, rows, _, paid, _, weights, meta = arrays
    size = weights.shape[1]
    a, child = np.empty((size, size), np.int64), np.empty((size, size), np.int64)
    work, steps = np.empty((3, size), np.int64), np.empty(size)
    no_move = int(np.int64(-1))
    for side in range(2 if counters[_TICKETS] == 0 else 0):
        _push(heap, counters, 0.0, side, no_move, side)
    for _ in range(1 + (1 << 24) // size**3):
        # The end of one side ends the search for a path, but not that for a common dual. With vector-like pairs,
        # side 1 misses the moves that deleted one, so its end decides nothing.
        ended = counters[_OPEN] == 0 or (counters[_OPEN + 1] == 0 and not meta[PAIRED])
        if meta[MET_NEW] or counters[_SIZE] == 0 or (ended and meta[INVERSE]):
            return _FINISHED
        if (
            meta[DISTINCT] >= stop
            or counters[_SIZE] + size > len(heap)
            or not has_room(arrays, min(size, _ROOM))
        ):
            break
        priority, state, move = heap[0, _PRIORITY], int(heap[0, _STATE]), int(heap[0, _MOVE])
        side = rows[state, SIDE]
        _drop_first(heap, counters)
        counters[_OPEN + side] -= 1
        if np.isnan(paid[state]):
            continue
        if steered or rows[state, LENGTH] < 0:
            return state
        unpack(words, rows, state, a)
        if move >= 0:
            known = meta[COUNT]
            state = add_child(arrays, a, child, state, move, priority, work)
            if state < known or meta[MET_NEW]:
                continue
            a, child = child, a
        backward = side == 1 and meta[INVERSE] != 0
        if (
            not _step_costs_compiled(a, weights[side], backward, ceiling(size), costs, steps, work[2], np.inf)
            and not lazy
        ):
            return state
        for k in range(size):
            if steps[k] == np.inf or meta[MET_NEW]:
                continue
            cost, known = paid[state] + steps[k], meta[COUNT]
            if lazy:
                _push(heap, counters, max(cost, 0.0), state, k, side)
                continue
            if not has_room(arrays, 1):
                return state
            reached = add_child(arrays, a, child, state, k, cost, work)
            if reached == TOO_LARGE:
                return state
            if reached >= known:
                _push(heap, counters, cost, reached, no_move, side)
        counters[_EXPANDED] += 1
    return _PAUSED


_step_costs_compiled = _step_costs.compiled  # type: ignore[attr-defined]


def _expand(
    store: Store, state: int, costs: Costs, heuristic: Heuristic | None, deadline: float
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Expand a state that needs a heuristic, big integers or more room.

    Return its new children, their priorities, and whether every legal move was made.
    """
    theory, side = store.theory(state), store.side(state)
    if theory.large:
        headroom(theory.matrix)
    steps, near = np.empty(store.size), np.empty(store.size, np.int64)
    backward = side == 1 and store.inverse
    if not _step_costs(
        theory.matrix, theory.weights, backward, limit_of(theory.matrix), costs, steps, near, deadline
    ):
        _step_costs(theory.matrix.astype(object), theory.weights, backward, 0, costs, steps, near, deadline)
    legal = np.count_nonzero(steps < np.inf)
    if heuristic is not None:
        steps += heuristic.move_costs(store, state, side)
    moves = np.flatnonzero(steps < np.inf)
    known = len(store)
    store.build(np.full(len(moves), state), moves, store.costs[state] + steps[moves], deadline=deadline)
    children = np.arange(known, len(store))
    children = children[~np.isnan(store.costs[children])]
    priorities = store.costs[children]
    if heuristic is not None and len(children) and store.meeting is None:
        priorities += heuristic.estimates(store, children, side)
    return children, priorities, len(moves) == legal and not overdue(deadline)


def grow_best_first(
    store: Store, budget: Budget, costs: Costs, heuristic: Heuristic | None = None, lazy: bool = False
) -> End:
    """Grow both sides of ``store`` until they meet, one ends, or the budget is spent.

    If ``lazy``, a child is built only when its turn comes, and one that needs big integers is left out.
    """
    heap, counters = np.empty((2048, 4)), np.zeros(5, np.int64)
    whole, charged, state = not lazy, 0, _PAUSED
    while state != _FINISHED and not budget.spent:
        if counters.item(_SIZE) + 2 * store.size > len(heap):
            heap = np.resize(heap, (2 * len(heap) + store.size, 4))
        store.reserve(2 * min(store.size, _ROOM))
        state = _advance(
            store.arrays, heap, counters, costs, lazy, heuristic is not None, charged + budget.left
        )
        if state >= 0:
            children, priorities, all_made = _expand(store, state, costs, heuristic, budget.deadline)
            whole &= all_made
            for child, priority in zip(children.tolist(), priorities.tolist(), strict=True):
                _push(heap, counters, priority, child, -1, store.side(state))
        distinct = store.distinct
        held = store.nbytes + heap.nbytes if distinct > 64 else 0
        budget.charge(distinct - charged, counters.item(_EXPANDED) + (state >= 0), held)
        charged, counters[_EXPANDED] = distinct, 0
        if store.meta.item(MET_NEW):
            break
    if (word := store.joined_word()) is not None:
        return Found(word)
    if state == _FINISHED and whole:
        side = 1 if counters[_OPEN] else 0
        current = ~np.isnan(store.costs[: len(store)])
        return Exhausted(side, int(np.count_nonzero(current & (store.rows[: len(store), SIDE] == side))))
    return GaveUp()


def best_first(
    source: Theory,
    target: Theory,
    budget: Budget,
    costs: tuple[float, float, float] = (1.0, 1.0, 1.0),
    heuristic: Heuristic | None = None,
    labelled: int = False,
) -> list[int] | None:
    """Return a word from ``source`` to ``target``, building every child of each state that it expands."""
    lower, level, higher = map(float, costs)
    if not 0 <= min(costs) <= max(costs) < np.inf:
        raise ValueError(f"step costs must be finite and not negative, but are {costs}")
    return word_of(
        grow_best_first(Store((source, target), labelled), budget, (lower, level, higher, 0.0), heuristic)
    )
