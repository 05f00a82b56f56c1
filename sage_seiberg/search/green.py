"""Greedy walks that mutate only at green nodes.

A *row* is the arrows from one more frozen node to the nodes of a quiver, with signs. A node is *green* where the
row is positive, and the row is *open* when no node is. By sign coherence the row (1, ..., 1) is the sum of the
framing's rows, so a word that opens it is a reddening sequence, and a walk that does so is a maximal green sequence.

The *f-vector* of a row holds the degrees of the F-polynomial of the cluster monomial that the row stands for. It
vanishes just when the row is open, so it is a height that sees the whole quiver.

Matrices are those of :mod:`sage_seiberg.core.rule`, on gauge nodes, without ranks or vector-like pairs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.jit import compiled, exact, portable
from sage_seiberg.core.rule import DONE, dualize, neighbours, net_flow
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget

_OPEN, _UNFINISHED, _STUCK = range(3)
LARGEST = 1 << 24  # a walk ends past this; products of two such numbers, summed over the nodes, fit int64
_BITS = 1 << 19  # in a row of the matrix, before a replay gives up
_FEW_BITS = 128
_WORK, _BIG_MOVES = 1 << 24, 4  # between two looks at the clock: entries touched, and moves on big integers


class Rule(NamedTuple):
    """The price of each feature of a move at a green node. A walk takes the cheapest move."""

    to_green: float = 0.0  # arrows from the node to green ones, whose c-vectors will grow
    mess: float = 0.0  # the change in the sum of the squares of the bundles of arrows
    length: float = 0.0  # the logarithm of the node's entry in the row
    greenness: float = 0.0  # the change in the positive part of the row
    turns: float = 0.0  # how often the node has been mutated
    height: float = 0.0  # the change in the f-vector
    multiple: float = 0.0  # multiple arrows out of the node: no maximal green sequence mutates there
    noise: float = 0.0


_TO_GREEN, _MESS, _LENGTH, _GREENNESS, _TURNS, _HEIGHT, _MULTIPLE, _NOISE = range(len(Rule._fields))


@portable
def carry(a: np.ndarray, weights: np.ndarray, k: int, row: np.ndarray, near: np.ndarray, count: int) -> None:
    """Mutate ``row`` in place at ``k``, whose neighbours are in ``near``. ``a`` is not yet mutated."""
    for p in range(count):
        j = near[p]
        row[j] += row[k] * ((a[k, j] if row[k] > 0 else a[j, k]) // int(weights[k]))
    row[k] = -row[k]


@portable
def next_height(
    a: np.ndarray, weights: np.ndarray, k: int, row: np.ndarray, f: np.ndarray, near: np.ndarray, count: int
) -> int:
    """Return entry ``k`` of the f-vector after the mutation there."""
    incoming, outgoing = max(row[k], 0), max(-row[k], 0)
    for p in range(count):
        j = near[p]
        incoming += a[j, k] // int(weights[j]) * f[j]
        outgoing += a[k, j] // int(weights[j]) * f[j]
    return max(incoming, outgoing) - f[k]


@portable
def _price(
    a: np.ndarray,
    weights: np.ndarray,
    k: int,
    row: np.ndarray,
    f: np.ndarray,
    rule: np.ndarray,
    near: np.ndarray,
) -> float:
    count = neighbours(a, k, near)
    price = rule[_LENGTH] * np.log(row[k]) - rule[_GREENNESS] * row[k]
    if rule[_HEIGHT]:
        price += rule[_HEIGHT] * (next_height(a, weights, k, row, f, near, count) - f[k])
    for p in range(count):
        j = near[p]
        if a[k, j]:
            grown = row[j] + row[k] * (a[k, j] // weights[k])
            price += rule[_GREENNESS] * (max(grown, 0) - max(row[j], 0))
            price += rule[_TO_GREEN] * a[k, j] * (row[j] > 0)
            price += rule[_MULTIPLE] * (a[k, j] ** 2 >= 4 * weights[k] * weights[j])
            for q in range(count if rule[_MESS] else 0):
                i = near[q]
                if a[i, k]:
                    flow = float(net_flow(a, weights, k, i, j))
                    price += rule[_MESS] * (flow**2 - (a[i, j] - a[j, i]) ** 2)
    return price


@compiled
def _walk(
    a: np.ndarray,
    weights: np.ndarray,
    row: np.ndarray,
    f: np.ndarray,
    turns: np.ndarray,
    rule: np.ndarray,
    chance: np.ndarray,
    limit: int,
    word: np.ndarray,
) -> tuple[int, int]:
    """Fill ``word`` with the cheapest green moves, made in place. Return their number, and how the walk ended."""
    size = len(a)
    near, prices, drawn = np.empty(size, np.int64), np.empty(size), 0
    prices[:] = np.nan  # not yet known. A price holds until something within two arrows changes
    for done in range(len(word) + 1):
        k, least = -1, np.inf
        for j in range(size):
            if row[j] > 0:
                if np.isnan(prices[j]):
                    drawn += 1
                    prices[j] = _price(a, weights, j, row, f, rule, near)
                    prices[j] += rule[_TURNS] * turns[j] + rule[_NOISE] * chance[drawn % len(chance)]
                if prices[j] < least:
                    k, least = j, prices[j]
        if k < 0 or done == len(word):
            return done, _OPEN if k < 0 else _UNFINISHED
        count = neighbours(a, k, near)
        if rule[_HEIGHT]:
            f[k] = next_height(a, weights, k, row, f, near, count)
        carry(a, weights, k, row, near, count)
        if dualize(a, weights, k, False, False, limit, near) != DONE or abs(f[k]) > LARGEST:
            return done, _STUCK
        prices[k] = np.nan
        for p in range(count):
            i = near[p]
            if abs(row[i]) > LARGEST:
                return done, _STUCK
            for j in range(size):
                prices[j] = np.nan if a[i, j] | a[j, i] else prices[j]
            prices[i] = np.nan
        word[done] = k
        turns[k] += 1
    return len(word), _UNFINISHED


def walk(
    a: np.ndarray,
    weights: np.ndarray,
    row: np.ndarray,
    rule: Rule,
    steps: int,
    limit: int,
    budget: Budget,
    rng: np.random.Generator,
    f: np.ndarray | None = None,
    turns: np.ndarray | None = None,
) -> list[int] | None:
    """Return at most ``steps`` green moves that open ``row``, with never more than ``limit`` arrows in a bundle.

    No entry given may pass ``LARGEST``. ``f`` is the row's f-vector, and ``turns`` a handicap for each node.
    """
    a, row, size = np.array(a, order="C"), row.copy(), len(a)
    f = np.zeros(size, np.int64) if f is None else f.copy()
    turns = np.zeros(size) if turns is None else turns.astype(float)
    prices, word, status = np.array(rule, float), list[int](), _UNFINISHED
    while status == _UNFINISHED and len(word) < steps and not budget.spent:
        moves = np.empty(min(steps - len(word), budget.left, 1 + _WORK // a.size), np.int64)
        chance = rng.random(size + 4 * len(moves) | 1)
        done, status = _walk(a, weights, row, f, turns, prices, chance, min(limit, LARGEST), moves)
        word += moves[:done].tolist()
        budget.charge(done, done)
    return word if status == _OPEN else None


@exact
def _transport(
    a: np.ndarray, weights: np.ndarray, rows: np.ndarray, f: np.ndarray, word: np.ndarray, limit: int
) -> bool:
    """Make the moves in place. Return false, with all left unusable, if an entry passes a nonzero ``limit``."""
    near = np.empty(len(a), np.int64)
    for k in word:
        count, largest = neighbours(a, k, near), 0
        for r in range(len(f)):
            f[r, k] = next_height(a, weights, k, rows[r], f[r], near, count)
            largest = max(largest, abs(f[r, k]))
        for r in range(len(rows)):
            if rows[r, k]:
                carry(a, weights, k, rows[r], near, count)
                for p in range(count):
                    largest = max(largest, abs(rows[r, near[p]]))
        if dualize(a, weights, k, False, False, limit, near) != DONE or 0 < limit < largest:
            return False
    return True


class Carried(NamedTuple):
    """A quiver's matrix after some moves, with its rows and their f-vectors."""

    matrix: np.ndarray
    rows: np.ndarray
    heights: np.ndarray


def transport(
    quiver: Theory,
    word: Sequence[int] | np.ndarray,
    rows: np.ndarray,
    budget: Budget,
    heights: bool | np.ndarray = False,
) -> Carried | None:
    """Carry ``rows`` along ``word`` exactly; with ``heights``, f-vectors too, which start there, or at 0 for ``True``.

    Return ``None`` if time runs out, or the entries explode.
    """
    moves = np.ascontiguousarray(word, np.int64)
    if isinstance(heights, bool):
        heights = np.zeros((len(rows) * heights, quiver.size), np.int64)
    state = Carried(quiver.matrix, rows, heights)
    done, most_bits = 0, 0
    while True:
        largest = max(int(abs(part).max(initial=0)) for part in state)
        most_bits = most_bits or 2 * largest.bit_length() + _BITS // quiver.size
        if largest.bit_length() > most_bits or (done and budget.late):
            return None
        big_moves = _BIG_MOVES if largest.bit_length() < _FEW_BITS else 1
        for limit in (LARGEST, 0)[largest > LARGEST :]:
            chunk = moves[done : done + (_WORK // (quiver.size * (8 + len(rows))) if limit else big_moves)]
            a, carried, f = (np.array(part, np.int64 if limit else object, order="C") for part in state)
            if _transport(a, quiver.weights, carried, f, chunk, limit):
                break
        state, done = Carried(a, carried, f), done + len(chunk)
        if done == len(moves):
            return state
