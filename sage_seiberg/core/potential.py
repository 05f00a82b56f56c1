"""Fields with a single-trace superpotential over Q, and their Seiberg duality.

A field is a number. A *word* lists the fields of a closed path, and is kept in its least rotation.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.tilings import Tiling

Word = tuple[int, ...]
Number = int | Fraction
Term = tuple[Number, Word]

MAX_FIELDS = 200_000
_EFFORT, _LEAST_WORK, _MOST_WORK = (
    50,
    20_000,
    5_000_000,
)  # letters that one duality may write, for each it meets


class TooMuchWork(ValueError):
    r"""
    A superpotential that is too large to write out, or is an infinite series.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.del_pezzo(0).seiberg_dual([0, 1, 2] * 3).superpotential()
        Traceback (most recent call last):
        ...
        TooMuchWork: this superpotential has too many fields to write out; the limit is 200000
    """


def check_field_count(count: int) -> None:
    if count > MAX_FIELDS:
        raise TooMuchWork(f"this superpotential has too many fields to write out; the limit is {MAX_FIELDS}")


def least_rotation(word: Word) -> Word:
    low = min(word)
    if word.count(low) == 1:
        start = word.index(low)
        return word[start:] + word[:start]
    return min(word[i:] + word[:i] for i in range(len(word)) if word[i] == low)


class Toric(NamedTuple):
    """A superpotential as a tiling, whose field i is ``fields[i]``.

    ``beta`` is the one coupling that rescaling leaves: the white coefficients over the negated black ones.
    """

    tiling: Tiling
    beta: Fraction
    fields: list[int]


class Potential:
    """Immutable fields and terms, with no mass term. ``names`` need not name every field.

    ``catalogue`` says that the catalogue made it, so that a file which cannot hold it loses no one's work.
    """

    def __init__(
        self,
        size: int,
        ends: dict[int, tuple[int, int]],
        terms: dict[Word, Number],
        names: Mapping[int, str],
        catalogue: bool = False,
    ) -> None:
        self.size, self.ends, self.terms, self.names, self.catalogue = size, ends, terms, names, catalogue

    @staticmethod
    def of(
        size: int,
        ends: Iterable[tuple[int, int]],
        terms: Iterable[tuple[Number, Sequence[int]]],
        names: Iterable[str] = (),
        catalogue: bool = False,
    ) -> Potential:
        """Add up terms, which must be closed paths of two fields or more, and integrate out the massive fields."""
        draft = Draft(Potential(size, dict(enumerate(ends)), {}, dict(enumerate(names)), catalogue))
        draft.extend([(coefficient, tuple(word)) for coefficient, word in terms])
        return draft.finished()

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of fields from each node to each, with the adjoints on the diagonal."""
        places = np.array([tail * self.size + head for tail, head in self.ends.values()], np.int64)
        return np.bincount(places, minlength=self.size**2).reshape(self.size, self.size)

    def permuted(self, order: Sequence[int]) -> Potential:
        """Return the same fields, where node p is our node ``order[p]``."""
        place = {node: p for p, node in enumerate(order)}
        ends = {field: (place[tail], place[head]) for field, (tail, head) in self.ends.items()}
        return Potential(self.size, ends, self.terms, self.names, self.catalogue)

    @cached_property
    def opposite(self) -> Potential:
        ends = {field: (head, tail) for field, (tail, head) in self.ends.items()}
        terms = {least_rotation(word[::-1]): coefficient for word, coefficient in self.terms.items()}
        return Potential(self.size, ends, terms, self.names, self.catalogue)

    @cached_property
    def toric(self) -> Toric | None:
        """The tiling, consistent or not, if the terms have two colours and each field is once in each."""
        holders = defaultdict(list)
        for word in self.terms:
            for field in word:
                holders[field].append(word)
        if not self.terms or any(len(holders[field]) != 2 for field in self.ends):
            return None
        first = next(iter(self.terms))
        colours, queue = {first: int(self.terms[first] < 0)}, [first]
        for word in queue:
            for field in word:
                other = holders[field][holders[field][0] == word]
                if other not in colours:
                    queue.append(other)
                if colours.setdefault(other, 1 - colours[word]) == colours[word]:
                    return None
        tails = [tail for tail, _ in self.ends.values()]
        if len(colours) < len(self.terms) or len(set(tails)) < self.size:
            return None
        number = {field: i for i, field in enumerate(self.ends)}
        steps = [0] * len(number), [0] * len(number)
        for word, colour in colours.items():
            for i, field in enumerate(word):
                steps[colour][number[word[i - 1]]] = number[field]
        white = prod(c for word, c in self.terms.items() if not colours[word])
        black = prod(-c for word, c in self.terms.items() if colours[word])
        return Toric(Tiling(*steps, tails), Fraction(white, black), list(number))

    @cached_property
    def consistent(self) -> Toric | None:
        return self.toric if self.toric and self.toric.tiling.geometry else None

    @cached_property
    def exact(self) -> bool:
        """Whether a theorem says that rule (2.3) gives the arrows of every dual; see doc/superpotentials.md."""
        if toric := self.consistent:
            return toric.beta == 1 and self.size > 1 and toric.tiling.consistent_geometry().isolated
        if self.terms:
            return False
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for tail, head in self.ends.values():
            sorter.add(head, tail)
        try:
            sorter.prepare()
        except CycleError:
            return False
        return True


class Draft:
    """A potential that is being changed. A duality costs only as much as the terms that it touches."""

    def __init__(self, start: Potential) -> None:
        self._start, self._names = start, dict(start.names)
        self._ends: dict[int, tuple[int, int]] = {}
        self._terms = dict(start.terms)
        self._holders: dict[int, set[Word]] = {}
        self._out: list[dict[int, int]] = [{} for _ in range(start.size)]  # each field, with its far end
        self.into: list[dict[int, int]] = [{} for _ in range(start.size)]
        self._masses: set[Word] = set()
        self._work = self._last = 0
        for field, (tail, head) in start.ends.items():
            self._new_field(tail, head, field)
        for word in start.terms:
            for field in word:
                self._holders[field].add(word)

    def finished(self) -> Potential:
        """Return the result. The draft must not be used afterwards."""
        return Potential(self._start.size, self._ends, self._terms, self._names, self._start.catalogue)

    def has_adjoint(self, node: int) -> bool:
        return node in self.into[node].values()

    def dualize(self, node: int) -> None:
        """Reverse the quarks of a node without adjoints, write each pair as a meson, and couple it to their duals."""
        into, out = dict(self.into[node]), dict(self._out[node])
        check_field_count(len(self._ends) + len(into) * len(out))
        duals = {a: self._new_field(node, tail) for a, tail in into.items()}
        duals |= {b: self._new_field(head, node) for b, head in out.items()}
        mesons = {(a, b): self._new_field(into[a], out[b]) for a, b in product(into, out)}
        terms: list[Term] = []
        for word in sorted({word for a in into for word in self._holders[a]}):
            pairs = zip(word, word[1:] + word[:1], strict=True)
            terms.append((self._take(word), tuple(mesons.get(p, p[0]) for p in pairs if p[0] not in out)))
        terms += [(1, (meson, duals[b], duals[a])) for (a, b), meson in mesons.items()]
        for quark in duals:
            self._drop_field(quark)
        self.extend(terms)

    def extend(self, terms: list[Term]) -> None:
        """Add terms, and integrate out what they make massive."""
        self._work = min(_LEAST_WORK + _EFFORT * sum(len(word) for _, word in terms), _MOST_WORK)
        for coefficient, word in terms:
            self._add(coefficient, word)
        while self._masses:
            for mass in sorted(self._masses, key=self._fill):
                if mass in self._masses:
                    self._integrate_out(mass)

    def _fill(self, mass: Word) -> tuple[bool, int, Word]:
        """Squares of adjoints go first, and then the masses that make the fewest new terms."""
        return mass[0] != mass[1], prod(len(self._holders[field]) - 1 for field in mass), mass

    def _integrate_out(self, mass: Word) -> None:
        """Where W = m x y + x A + ..., shift y by -A/m, until x and y occur nowhere else."""
        x, y = mass
        while mass in self._terms:
            others = sorted(self._holders[x] - {mass})
            scale = Fraction(-1, self._terms[mass] * (1 + (x == y)))
            factor = scale.numerator if scale.denominator == 1 else scale
            shift = [
                (factor * self._terms[word], word[(i := word.index(x)) + 1 :] + word[:i]) for word in others
            ]
            if not any(x in path or y in path for _, path in shift) and (x != y or not shift):
                for word in mass, *others:  # x is a Lagrange multiplier, which sets y to -A/m
                    self._take(word)
                self._substitute(y, shift)
                for field in {x, y}:
                    self._drop_field(field)
            else:
                self._substitute(y, [(1, (y,)), *shift])
                x, y = y, x

    def _substitute(self, field: int, value: list[Term]) -> None:
        for coefficient, word in [(self._take(word), word) for word in sorted(self._holders[field])]:
            for parts in product(*(value if f == field else [(1, (f,))] for f in word)):
                self._add(
                    coefficient * prod(c for c, _ in parts), tuple(f for _, path in parts for f in path)
                )

    def _add(self, coefficient: Number, word: Word) -> None:
        self._work -= len(word)
        if self._work < 0:
            raise TooMuchWork(
                "integrating out the massive fields did not end: the superpotential may be an infinite series"
            )
        word = least_rotation(word)
        if word in self._terms:
            coefficient += self._take(word)
        if coefficient:
            self._terms[word] = coefficient
            for field in word:
                self._holders[field].add(word)
            if len(word) == 2:
                self._masses.add(word)

    def _take(self, word: Word) -> Number:
        """Remove a term, and return its coefficient."""
        for field in word:
            self._holders[field].discard(word)
        self._masses.discard(word)
        return self._terms.pop(word)

    def _new_field(self, tail: int, head: int, field: int | None = None) -> int:
        self._last = field = self._last + 1 if field is None else field
        self._ends[field], self._holders[field] = (tail, head), set()
        self._out[tail][field], self.into[head][field] = head, tail
        return field

    def _drop_field(self, field: int) -> None:
        tail, head = self._ends.pop(field)
        del self._out[tail][field], self.into[head][field], self._holders[field]
        self._names.pop(field, None)
