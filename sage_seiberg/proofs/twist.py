"""How a mutation loop moves frozen rows: its order, and the rate at which it stretches them.

The loop of a reddening sequence is the Donaldson-Thomas map, DT. The row (1, ..., 1) holds the signed lengths of
the c-vectors, so its norm after m turns is the norm of the C-matrix.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs import recurrences
from sage_seiberg.proofs.witness import require
from sage_seiberg.search.budget import Budget

Row = list[int]
_FIRST_TURNS = 24
_LEAST_REPEATS, _LEAST_RUN = 3, 8  # of a pattern of signs, and in turns, before it is worth trying to prove
_RUNAWAY = 64  # bits by which a row may grow before it is no longer expected back
_MOST_BITS, _MOST_TURNS = 1 << 16, 1 << 14


@dataclass(frozen=True)
class Growth:
    """From turn ``start`` on, every ``period`` turns move the row (1, ..., 1) by one and the same linear map.

    ``polynomial`` is that map's least on the row.
    """

    twist: Twist
    start: int
    period: int
    polynomial: Any

    @cached_property
    def rate(self) -> Any:
        """A ball that holds the limit of the m-th root of the norm after m turns."""
        return recurrences.radius(self.polynomial, self.period)

    @property
    def bounded(self) -> bool:
        return all(power == 1 and factor.is_cyclotomic() for factor, power in self.polynomial.factor()[1])

    @cached_property
    def least_period(self) -> int | None:
        """The least q for which the C-matrix is in the end linear in the turns, on each residue mod q."""
        twist, start, period = self.twist, self.start, self.period
        if not twist.drifts(start, period):
            return None
        # No entry of the C-matrix is larger than the row's, so one row of long numbers holds all of it.
        shift = 3 + max(max(map(abs, row)) for row in twist.orbit(start + 4 * period)).bit_length()
        rows = [[1 << shift * i for i in range(twist.size)]]
        for _ in range(start + 4 * period):
            rows.append(twist.turn(rows[-1])[0])
        if not _in_line(rows, start, period):
            return None
        # Each of these conditions is now linear on the residues, so two periods decide it.
        divisors = (q for q in range(1, period + 1) if period % q == 0)
        return next(q for q in divisors if all(_in_line(rows, start + m, q) for m in range(2 * period)))


def _in_line(rows: Sequence[Row], start: int, step: int) -> bool:
    return all(x + z == 2 * y for x, y, z in zip(*rows[start : start + 2 * step + 1 : step], strict=True))


class Twist:
    """The loop in which ``word`` leads to a copy of ``quiver``, with node ``permutation[i]`` in the place of i.

    The caller has checked that. ``quiver`` has only gauge nodes, and no ranks or vector-like pairs.
    """

    def __init__(
        self, quiver: Theory, word: Sequence[int], permutation: Sequence[int], budget: Budget
    ) -> None:
        self.size, self.permutation, self.budget = quiver.size, permutation, budget
        self._moves = []
        for k in word:
            require(not budget.late)
            weight, ends = int(quiver.weights[k]), (quiver.matrix[k], quiver.matrix[:, k])
            out, into = ([(j, int(end[j]) // weight) for j in np.flatnonzero(end).tolist()] for end in ends)
            self._moves.append((k, out, into))
            quiver = quiver.dualize([k])
        self.work = self.size + sum(1 + len(out) for _, out, _ in self._moves)  # additions in one turn
        self._orbit: list[Row] = [[1] * self.size]
        self._pivots: list[Row] = []

    def turn(self, row: Row) -> tuple[Row, Row]:
        """Return the row after one turn, and its entry at each move. The signs of those make the turn linear."""
        require(not self.budget.late and max(map(abs, row)).bit_length() < _MOST_BITS)
        row, pivots = row.copy(), []
        for k, out, into in self._moves:
            entry = row[k]
            for j, arrows in out if entry > 0 else into:
                row[j] += entry * arrows
            row[k] = -entry
            pivots.append(entry)
        return [row[j] for j in self.permutation], pivots

    def order(self, most: int, patient: bool = False) -> int | None:
        """Return the order if it is at most ``most``. Unless ``patient``, give up on a row that runs away."""
        # A positive row comes back positive only if the C-matrix is a permutation, which distinct entries show.
        row = start = list(range(1, self.size + 1))
        bound = 0
        for turns in range(1, most + 1):
            row = self.turn(row)[0]
            if row == start:
                return turns
            bits = max(map(abs, row)).bit_length()
            bound = bound or 2 * bits + _RUNAWAY
            if bits > bound and not patient:
                break
        return None

    def orbit(self, turns: int) -> list[Row]:
        """Return the row (1, ..., 1) after 0, 1, ... turns, up to at least ``turns``."""
        while len(self._pivots) < turns:
            row, pivots = self.turn(self._orbit[-1])
            self._orbit.append(row)
            self._pivots.append(pivots)
        return self._orbit

    def drifts(self, start: int, period: int) -> bool:
        """Whether two periods add the same to the row."""
        return _in_line(self.orbit(start + 2 * period), start, period)

    def _recurrence(self, start: int, period: int) -> tuple[Any, set[tuple[int, ...]]] | None:
        """Return a recurrence for the rows, and the first terms of each pivot, if those keep their signs."""
        end = start + period * (2 if self.drifts(start, period) else self.size)
        require(end <= _MOST_TURNS)
        self.orbit(end)
        tests = set()
        for phase in range(period):
            for terms in zip(*self._pivots[start + phase : end : period], strict=True):
                if min(terms) < 0 < max(terms):
                    return None
                tests.add(tuple(map(abs, terms)))
        return recurrences.least_polynomial(self._orbit[start : end + 1 : period]), tests

    def growth(self, start: int, period: int) -> Growth | None:
        """Prove that from turn ``start`` on the signs repeat with ``period`` for ever."""
        found = self._recurrence(start, period)
        if found is None or not recurrences.never_negative(*found, self.budget):
            return None
        return Growth(self, start, period, found[0])

    def find_growth(self, most: int) -> Growth | None:
        """Look for a start and a period, within about ``most`` turns."""
        turns = _FIRST_TURNS
        while turns <= most:
            self.orbit(turns)
            for period in range(1, turns // 2):
                if self.drifts(turns - 2 * period, period) and (
                    found := self.growth(turns - 2 * period, period)
                ):
                    return found
            signs = [tuple(entry > 0 for entry in pivots) for pivots in self._pivots[turns // 2 : turns]]
            for period in range(1, min(len(signs) // _LEAST_REPEATS, most // self.size) + 1):
                run = signs[-max(_LEAST_REPEATS * period, _LEAST_RUN) :]
                if run[period:] == run[:-period] and (found := self.growth(turns, period)):
                    return found
            turns *= 2
        return None

    def whole_order(self) -> float:
        """Return the order, which may be infinity. If neither can be shown, this ends with the budget."""
        most = _FIRST_TURNS + self.size
        while True:
            most *= 2
            if order := self.order(most, patient=most > 8 * (_FIRST_TURNS + self.size)):
                return order
            if most < _MOST_TURNS // 2 and (growth := self.find_growth(most)) and not growth.bounded:
                return math.inf
