"""The states of a search: packed, without duplicates, and exact at any integer size.

A state keeps the labels of its root, so a move means the same node all the way down. Its canonical positions
are kept beside it. A hash finds candidates for a duplicate, and an entry-by-entry comparison decides.
The rare state that int64 cannot hold has an empty row in the arrays, and lives in a dictionary.
"""

import math
import sys
from collections.abc import Hashable, Sequence
from contextlib import suppress

import numpy as np

from sage_seiberg.core.canonical import canonical_positions, mix, pack
from sage_seiberg.core.deadline import overdue
from sage_seiberg.core.jit import compiled, inner
from sage_seiberg.core.rule import DONE, OVERFLOW, ceiling, dualize, label_bits
from sage_seiberg.core.theory import ForbiddenMove, Labelled, Theory

START, LENGTH, DIGEST, PARENT, MOVE, SIDE = range(6)  # columns of ``rows``
COUNT, USED, DISTINCT, MET_NEW, MET_OLD, LABELLED, PAIRED, INVERSE, SLOW = range(9)  # entries of ``meta``
FORBIDDEN, TOO_LARGE = -1, -2
Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
_FIRST_STATES = 256
_COLOURS = 2  # ``weights`` has a row for each side, and then a row of colours for each


@inner
def unpack(words: np.ndarray, rows: np.ndarray, state: int, a: np.ndarray) -> None:
    bits = label_bits(len(a))
    mask = (1 << bits) - 1
    a.fill(0)
    for e in range(rows[state, START], rows[state, START] + rows[state, LENGTH]):
        a[words[e] >> bits & mask, words[e] & mask] = words[e] >> 2 * bits


@inner
def has_room(arrays: Arrays, states: int) -> bool:
    """Whether a kernel may go on. After a slow canonical form it may not, so that its caller sees the time."""
    words, rows, _, _, _, weights, meta = arrays
    size = weights.shape[1]
    if meta[SLOW]:
        return False
    return meta[COUNT] + states <= len(rows) and meta[USED] + states * (size * size + 1) <= len(words)


@inner
def intern(
    arrays: Arrays, a: np.ndarray, parent: int, move: int, side: int, cost: float, work: np.ndarray
) -> int:
    """Return the state of matrix ``a``, adding it if it is new to this side or cheaper than before.

    With a negative ``cost``, only look it up. ``work`` is scratch space of three rows.
    """
    words, rows, positions, costs, table, weights, meta = arrays
    size, new, start = len(a), meta[COUNT], meta[USED]
    bits = label_bits(size)
    mask = (1 << bits) - 1
    length = pack(a, words[start:])
    place, node_at = work[0], work[1]
    if meta[LABELLED]:
        for i in range(size):
            place[i] = i
    elif canonical_positions(a, words[start : start + length], weights[_COLOURS + side], place, node_at):
        meta[SLOW] = 1
    for i in range(size):
        node_at[place[i]] = i
        positions[new, i] = place[i]
    total = np.uint64(0)
    for e in range(start, start + length):
        word = words[e]
        moved = (word >> 2 * bits << bits | place[word >> bits & mask]) << bits | place[word & mask]
        total += mix(mix(np.uint64(moved)))
    digest = np.int64(total)
    slot = digest & (len(table) - 1)
    old = table[slot] - 1
    while old >= 0:
        if rows[old, DIGEST] == digest and rows[old, LENGTH] == length:
            same = True
            for e in range(rows[old, START], rows[old, START] + length):
                word = words[e]
                i, j = node_at[positions[old, word >> bits & mask]], node_at[positions[old, word & mask]]
                same &= a[i, j] == word >> 2 * bits
            if same:
                break
        slot = (slot + 1) & (len(table) - 1)
        old = table[slot] - 1
    if cost < 0 or (old >= 0 and rows[old, SIDE] == side and costs[old] <= cost):
        return old
    if old >= 0 and rows[old, SIDE] != side:
        meta[MET_NEW], meta[MET_OLD] = new, old
    else:
        table[slot] = new + 1
    if old >= 0 and rows[old, SIDE] == side:
        costs[old] = np.nan
    else:
        meta[DISTINCT] += 1
    rows[new, START], rows[new, LENGTH], rows[new, DIGEST] = start, length, digest
    rows[new, PARENT], rows[new, MOVE], rows[new, SIDE] = parent, move, side
    costs[new] = cost
    meta[COUNT] += 1
    meta[USED] += length
    return new


@compiled
def add_child(
    arrays: Arrays, a: np.ndarray, child: np.ndarray, parent: int, move: int, cost: float, work: np.ndarray
) -> int:
    """Dualize ``a``, the matrix of ``parent``, into ``child``. Return its state, FORBIDDEN or TOO_LARGE."""
    _, rows, _, _, _, weights, meta = arrays
    side = rows[parent, SIDE]
    for i in range(len(a)):
        for j in range(len(a)):
            child[i, j] = a[i, j]
    backward = side == 1 and meta[INVERSE] != 0
    status = dualize(child, weights[side], move, backward, meta[PAIRED] != 0, ceiling(len(a)), work[2])
    if status != DONE:
        return FORBIDDEN if status > OVERFLOW else TOO_LARGE
    return intern(arrays, child, parent, move, side, cost, work)


@compiled
def _build(arrays: Arrays, parents: np.ndarray, moves: np.ndarray, costs: np.ndarray, out: np.ndarray) -> int:
    words, rows, _, _, _, weights, meta = arrays
    size = weights.shape[1]
    a, child = np.empty((size, size), np.int64), np.empty((size, size), np.int64)
    work = np.empty((3, size), np.int64)
    for p in range(len(parents)):
        if meta[MET_NEW] or not has_room(arrays, 1):
            return p
        if p == 0 or parents[p] != parents[p - 1]:
            unpack(words, rows, parents[p], a)
        if rows[parents[p], LENGTH] < 0:
            out[p] = TOO_LARGE
        else:
            out[p] = add_child(arrays, a, child, parents[p], moves[p], costs[p], work)
    return len(parents)


@compiled
def _add(arrays: Arrays, a: np.ndarray, parent: int, move: int, side: int, cost: float) -> int:
    return intern(arrays, a, parent, move, side, cost, np.empty((3, len(a)), np.int64))


@compiled
def _rehash(rows: np.ndarray, old: np.ndarray, table: np.ndarray) -> None:
    for entry in old:
        if entry:
            slot = rows[entry - 1, DIGEST] & (len(table) - 1)
            while table[slot]:
                slot = (slot + 1) & (len(table) - 1)
            table[slot] = entry


@compiled
def _unpack_all(words: np.ndarray, rows: np.ndarray, states: np.ndarray, out: np.ndarray) -> None:
    for p in range(len(states)):
        unpack(words, rows, states[p], out[p])


class Store:
    """The states reached from one root, or from the two roots of a search.

    Roots have the same size and the same weights: in the same order if ``labelled``, in any order otherwise.
    Side 1 moves by the inverse of the rule, unless ``inverse`` is false. When a state turns up on both sides,
    ``meeting`` names its two copies, and nothing more is built. A state that was reached again more cheaply
    gets a new index, and the cost of the old one becomes NaN.
    """

    def __init__(self, roots: Sequence[Theory], labelled: int = False, inverse: bool = True) -> None:
        self.roots, self.labelled, self.inverse = roots, labelled, inverse
        self.size = size = roots[0].size
        self.words = np.empty(
            min(_FIRST_STATES, 4 * size) * (size * size + 1) if size < 16 else 4 << 16, np.int64
        )
        self.rows = np.empty((_FIRST_STATES, 6), np.int64)
        self.positions = np.empty((_FIRST_STATES, size), np.int16)
        self.costs = np.empty(_FIRST_STATES)
        self.table = np.zeros(2 * _FIRST_STATES, np.int32)
        ours, theirs = roots[0], roots[-1]
        self.weights = np.array(
            (ours.weights, theirs.weights, ours.colours(labelled), theirs.colours(labelled))
        )
        self.meta = np.array(
            (0, 0, 0, 0, 0, labelled == Labelled.ALL, ours.paired or theirs.paired, inverse, 0), np.int64
        )
        self.arrays = self.words, self.rows, self.positions, self.costs, self.table, self.weights, self.meta
        self.large: dict[int, Theory] = {}
        self._large_states: dict[Hashable, int] = {}
        self._large_bytes = 0
        self.partial = False  # whether time ran out while a state was being expanded
        for side, root in enumerate(roots):
            self.add(root, -1, -1, side)

    def __len__(self) -> int:
        return self.meta.item(COUNT)

    @property
    def distinct(self) -> int:
        return self.meta.item(DISTINCT)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays) + self._large_bytes

    @property
    def meeting(self) -> tuple[int, int] | None:
        """The copies on side 0 and on side 1 of the state that both reached."""
        new, old = self.meta.item(MET_NEW), self.meta.item(MET_OLD)
        if not new:
            return None
        return (old, new) if self.side(new) else (new, old)

    def side(self, state: int) -> int:
        return self.rows.item(state, SIDE)

    def reserve(self, states: int) -> None:
        """Make room for at least ``states`` more."""
        self.meta[SLOW] = 0
        words = self.meta.item(USED) + states * (self.size**2 + 1)
        states += self.meta.item(COUNT)
        if words <= len(self.words) and states <= len(self.rows):
            return
        if words > len(self.words):
            # Resizing in place lets the allocator extend the largest array without holding two copies.
            self.words.resize(words + max(words // 8, min(3 * words, 1 << 18)), refcheck=False)
        if states > len(self.rows):
            capacity = 1 << states.bit_length()
            self.rows = np.resize(self.rows, (capacity, 6))
            self.positions = np.resize(self.positions, (capacity, self.size))
            self.costs = np.resize(self.costs, capacity)
            old, self.table = self.table, np.zeros(2 * capacity, np.int32)
            _rehash(self.rows, old, self.table)
        self.arrays = self.words, self.rows, self.positions, self.costs, self.table, self.weights, self.meta

    def add(self, theory: Theory, parent: int, move: int, side: int, cost: float = 0.0) -> int:
        """Return the state of ``theory``, adding it as :func:`intern` does."""
        self.reserve(1)
        if not theory.large:
            return _add(self.arrays, theory.matrix, parent, move, side, cost)
        key, new = theory.key(self.labelled), len(self)
        old = self._large_states.get(key, -1)
        if cost < 0 or (old >= 0 and self.side(old) == side):
            return old
        if old >= 0:
            self.meta[MET_NEW], self.meta[MET_OLD] = new, old
        self._large_states.setdefault(key, new)
        self.large[new] = theory
        self._large_bytes += 1000 + sum(16 + sys.getsizeof(entry) for entry in theory.matrix.flat)
        self.rows[new] = 0, -1, 0, parent, move, side
        self.costs[new] = cost
        self.meta[COUNT] += 1
        self.meta[DISTINCT] += 1
        return new

    def find(self, theory: Theory) -> int | None:
        """Return the state that is ``theory``, up to relabelling unless the store is labelled."""
        ours, theirs = self.weights[_COLOURS], theory.colours(self.labelled)
        if theory.size != self.size:
            return None
        if ours.tobytes() != theirs.tobytes():
            order = theirs.argsort()[ours.argsort().argsort()]
            if self.labelled == Labelled.ALL or (theirs[order] != ours).any():
                return None
            theory = theory.permuted(order)
        state = self.add(theory, -1, -1, 0, -1.0)
        return state if state >= 0 else None

    def build(
        self,
        parents: Sequence[int] | np.ndarray,
        moves: Sequence[int] | np.ndarray,
        costs: np.ndarray | None = None,
        large: bool = True,
        deadline: float = math.inf,
    ) -> np.ndarray:
        """Make each move on its parent, and return the states reached, with FORBIDDEN for no state.

        New states are those from ``len(self)`` as it was before. If ``large`` is false, a child that needs big
        integers is left as TOO_LARGE; so is one whose turn comes after the ``deadline``.
        """
        parents, moves = np.ascontiguousarray(parents, np.int64), np.ascontiguousarray(moves, np.int64)
        costs = np.zeros(len(moves)) if costs is None else np.ascontiguousarray(costs, np.float64)
        children = np.full(len(moves), FORBIDDEN)
        done = 0
        while done < len(moves) and not self.meta[MET_NEW]:
            self.reserve(1)
            done += _build(self.arrays, parents[done:], moves[done:], costs[done:], children[done:])
            if self.meta.item(SLOW) and overdue(deadline):
                children[done:] = TOO_LARGE
                break
        for p in np.flatnonzero(children == TOO_LARGE).tolist() if large else ():
            if overdue(deadline):
                break
            children[p] = self._build_large(parents.item(p), moves.item(p), costs.item(p))
        return children

    def _build_large(self, parent: int, move: int, cost: float) -> int:
        side = self.side(parent)
        if not self.meta[MET_NEW]:
            with suppress(ForbiddenMove):
                child = self.theory(parent).dualize([move], side == 1 and self.inverse)
                return self.add(child, parent, move, side, cost)
        return FORBIDDEN

    def theory(self, state: int) -> Theory:
        if state in self.large:
            return self.large[state]
        a = np.empty((self.size, self.size), np.int64)
        unpack(self.words, self.rows, state, a)
        return self.roots[self.side(state)].sibling(a, True)

    def matrices(self, states: Sequence[int] | np.ndarray) -> np.ndarray:
        """Return the matrices as one int64 array, with zeros for a state in ``large``."""
        out = np.empty((len(states), self.size, self.size), np.int64)
        _unpack_all(self.words, self.rows, np.ascontiguousarray(states, np.int64), out)
        return out

    def exact_matrices(self, states: np.ndarray) -> np.ndarray:
        """Return the matrices, at any integer size."""
        if self.large:
            return np.array([self.theory(state).matrix.astype(object) for state in states.tolist()])
        return self.matrices(states)

    def logs(self, states: Sequence[int] | np.ndarray) -> np.ndarray:
        """Return log(1 + entry) for the matrices, as one float32 array that is finite at any size."""
        out = np.log1p(self.matrices(states), dtype=np.float32)
        for p, state in enumerate(states if self.large else ()):
            if state in self.large:
                out[p].flat = [math.log(1 + entry) for entry in self.large[state].matrix.flat]
        return out

    def forbid_undoing(self, states: np.ndarray, scores: np.ndarray) -> None:
        """Set to infinity the score of each move that would only lead back to the state's parent."""
        if self.roots[0].reversible and self.roots[-1].reversible:
            undo = self.rows[states, MOVE]
            scores[np.flatnonzero(undo >= 0), undo[undo >= 0]] = np.inf

    def word(self, state: int) -> list[int]:
        """Return the moves from its root to ``state``."""
        word, read = [], self.rows.item
        while read(state, PARENT) >= 0:
            word.append(read(state, MOVE))
            state = read(state, PARENT)
        return word[::-1]

    def joined_word(self) -> list[int] | None:
        """Return the word from root 0 through the meeting to root 1, in the labels of root 0."""
        meeting = self.meeting
        if meeting is None:
            return None
        ours, theirs = meeting
        back = reversed(self.word(theirs))
        if ours in self.large:
            image = self.large[theirs].isomorphism(self.large[ours], self.labelled) or []
            return self.word(ours) + [image[k] for k in back]
        node_at = self.positions[ours].tolist().index  # quicker than sorting, for the few moves of a search
        return self.word(ours) + [node_at(self.positions.item(theirs, k)) for k in back]
