"""Reddening sequences: words after which every c-vector is negative.

No one method finds them all, so these take turns, with more effort in each round.

- *Sweeping* mutates a product of two trees, level by level.
- *Peeling* finds a node that the others can turn into a sink or a source, and leaves a quiver without that node.
- *Growing* adds such nodes to a subquiver, whose sequence shows the way to each.
- A quiver with several strong components has the sequences of its components, sinks first.
- *Reflecting* at the punctures does the closed surfaces, of any rank, that have a sequence.
- Greedy green walks do most small quivers, and the squids.
- *Tidying* anneals the quiver. A sequence of the tidy quiver, conjugated by the way there, is one of ours.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.anneal import anneal
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.goals import word_of
from sage_seiberg.search.greedy import descend
from sage_seiberg.search.green import LARGEST, Rule, transport, walk
from sage_seiberg.search.growing import grown
from sage_seiberg.search.layers import levels
from sage_seiberg.search.reflections import reflected
from sage_seiberg.search.shorten import cancel_repeats

SWEEP = Rule(turns=1)
GREEDY = (
    Rule(to_green=1, length=-0.1, multiple=9, noise=0.01),
    Rule(to_green=1, length=0.1, multiple=9, noise=0.01),
    Rule(to_green=1, mess=0.3, length=-0.1, multiple=9, noise=0.5),
)
_OPENING = Rule(mess=0.1, greenness=1)
_STEPS, _PATIENCE = 30, 100  # in the first round: moves to open a node, and failures in a row
_FAILURE = 1.0  # the arrows that one failure counts as, in choosing a node to peel
_TIDINESS = (Energy(1.0, 0.0, 0.0), Energy(1.0, 0.1, 0.0), Energy(1.5, -0.04, 0.0))
_TEMPERATURES = (0.5, 0.15)
_FEW_NODES, _FIRST_STATES = 10, 60
_LONGEST = 32  # moves for each node, in a green walk of the first round
_RETREATS = 12  # in growing, in the first round
_LAST_DOUBLING = 8


class Reddening(NamedTuple):
    """After ``word``, node ``permutation[i]`` has the c-vector -e_i, and stands in the quiver where i stood."""

    word: list[int]
    permutation: list[int]


def mutable_quiver(theory: Theory) -> Theory:
    """Return the quiver on the gauge nodes, of which there must be one, without ranks and vector-like pairs."""
    part = theory.permuted(theory.gauge) if theory.has_frozen else theory
    part = part.with_ranks(None) if part.ranked else part
    return part.without_pairs() if part.paired else part


def checked(quiver: Theory, word: Sequence[int], budget: Budget) -> Reddening | None:
    """Replay ``word``, and return it with its permutation if it is a reddening sequence."""
    # A positive row ends negative just when all do. At the end the C-matrix only permutes and negates its entries.
    end = transport(quiver, word, np.arange(1, quiver.size + 1)[None], budget)
    if end is None or end.rows.max() >= 0:
        return None
    return Reddening(list(word), np.argsort(-end.rows[0]).tolist())


def c_vectors(quiver: Theory, word: Sequence[int]) -> list[list[int]]:
    """Return the c-vector of each node of ``word``, just before it is mutated."""
    vectors, found = np.identity(quiver.size, object), []
    for k in word:
        found.append(vectors[k].tolist())
        arrows = quiver.matrix[k] if max(found[-1]) > 0 else quiver.matrix[:, k]
        for j in np.flatnonzero(arrows).tolist():
            vectors[j] += int(arrows[j]) // int(quiver.weights[k]) * vectors[k]
        vectors[k], quiver = -vectors[k], quiver.dualize([k])
    return found


def strong_components(a: np.ndarray) -> list[np.ndarray]:
    """Return the strong components. No arrow leads from one to a later one."""
    reach = (a != 0) | np.identity(len(a), bool)
    for k in range(len(a)):
        reach[reach[:, k]] |= reach[k]
    firsts = (reach & reach.T).argmax(1)
    return [np.flatnonzero(firsts == k) for k in sorted(set(firsts.tolist()), key=lambda k: reach[k].sum())]


def bundle_limit(quiver: Theory, effort: int) -> int:
    """Return the number of arrows in a bundle at which a green walk is taken to have lost its way."""
    return int(quiver.matrix.max() + 2) ** (1 + effort // 3) << min(effort, _LAST_DOUBLING)


def green_words(quiver: Theory, effort: int, budget: Budget, rng: np.random.Generator) -> Iterator[list[int]]:
    """Yield the maximal green sequences that sweeps and greedy walks find."""
    if quiver.matrix.max() > LARGEST:
        return
    size, level = quiver.size, levels(quiver.matrix)
    steps, limit = size * (min(size + 8, _LONGEST << effort) << min(effort, 2)), bundle_limit(quiver, effort)

    def attempt(rule: Rule, turns: np.ndarray | None = None) -> list[int] | None:
        row = np.ones(size, np.int64)
        return walk(quiver.matrix, quiver.weights, row, rule, steps, limit, budget, rng, turns=turns)

    if level is not None:
        yield from sorted(filter(None, (attempt(SWEEP, level / 2), attempt(SWEEP, -level / 2))), key=len)
    yield from filter(None, map(attempt, GREEDY))


def tidied(quiver: Theory, effort: int, budget: Budget, rng: np.random.Generator) -> list[int]:
    """Return a word to a quiver with few arrows."""
    low, word = descend(quiver, budget.portion(1000 << min(effort, _LAST_DOUBLING)))
    if effort and not low.large:
        steps = 100 * low.size << min(effort, _LAST_DOUBLING)
        energy = _TIDINESS[(effort - 1) % len(_TIDINESS)]
        word += anneal(low, budget, False, energy, _TEMPERATURES, steps, rng).tolist()
    return word


def _has_an_end(store: Store, states: np.ndarray) -> np.ndarray:
    arrows: Any = store.exact_matrices(states) > 0
    return ~(arrows.any(1) & arrows.any(2)).all(1)


class _Reduction:
    """A sequence of the whole is ``before``, one of ``core`` (on ``nodes``), and ``after`` reversed and permuted."""

    def __init__(self, quiver: Theory, budget: Budget, rng: np.random.Generator) -> None:
        self.core, self.nodes, self.size = quiver, np.arange(quiver.size), quiver.size
        self.budget, self.rng = budget, rng
        self.before: list[int] = []
        self.after: list[int] = []

    def whole(self, inner: Sequence[int]) -> list[int] | None:
        """Return the sequence of the whole, given one of the core."""
        found = checked(self.core, inner, self.budget)
        if found is None:
            return None
        image = np.arange(self.size)
        image[self.nodes] = self.nodes[found.permutation]
        return cancel_repeats(self.before + self.nodes[inner].tolist() + image[self.after[::-1]].tolist())

    def tidy(self, effort: int) -> None:
        self.move(tidied(self.core, effort, self.budget, self.rng))

    def loosen(self, effort: int) -> None:
        """Go to a dual with a sink or a source. On few nodes a search of the class can find one."""
        if 1 < self.core.size <= _FEW_NODES:
            budget = self.budget.portion(_FIRST_STATES << 2 * min(effort, _LAST_DOUBLING // 2))
            self.move(word_of(Flood([self.core]).seek(_has_an_end, budget)) or [])

    def move(self, path: list[int]) -> None:
        self.core, moves = self.core.dualize(path), self.nodes[path].tolist()
        self.before += moves
        self.after += moves

    def peel(self, effort: int) -> bool:
        """Take nodes from the core, until too many tries in a row have failed. Return whether any went."""
        if self.core.matrix.max() > LARGEST:
            return False
        a, weights, limit = self.core.matrix.copy(), self.core.weights, bundle_limit(self.core, effort + 1)
        against = np.array(
            [a.sum(1), a.sum(0)], float
        )  # arrows that keep each node from being a sink, or a source
        steps = _STEPS << min(effort, 4)
        failures, patience, left = np.zeros(against.shape), 0, self.core.size
        while left > 1 and patience < min(_PATIENCE, 2 * left) * (effort + 1) and not self.budget.spent:
            costs = against + 0.1 * against.sum(0) + _FAILURE * failures
            is_source, node = divmod(int(costs.argmin()), len(a))
            path: list[int] | None = []
            if against[is_source, node]:
                rest = np.array(a.T if is_source else a, order="C")
                row = (rest[node] - rest[:, node]) // weights[node]
                rest[node] = rest[:, node] = 0
                rule = _OPENING._replace(noise=0.3 + 0.4 * min(effort + failures[is_source, node], 8))
                path = walk(rest, weights, row, rule, steps, limit, self.budget, self.rng)
            if path is None:
                failures[is_source, node] += 1
                patience += 1
                continue
            (self.after if is_source else self.before).extend(self.nodes[[*path, node, *path[::-1]]].tolist())
            against -= a[:, node], a[node]
            failures[:, a[node] + a[:, node] > 0] = a[node] = a[:, node] = patience = 0
            against[:, node], left = np.inf, left - 1
        kept = np.flatnonzero(against[0] < np.inf)
        self.core, self.nodes = self.core.permuted(kept), self.nodes[kept]
        return len(kept) < len(a)

    def reflected(self, effort: int) -> list[int] | None:
        start, quiver, row = reflected(self.core, self.budget, self.rng)
        steps, limit = quiver.size**2, bundle_limit(quiver, effort + 1)
        for rule in GREEDY if start else ():
            rest = walk(quiver.matrix, quiver.weights, row, rule, steps, limit, self.budget, self.rng)
            if rest is not None:
                return self.whole(start + rest)
        return None

    def grown(self, effort: int) -> list[int] | None:
        if self.core.matrix.max() > LARGEST:
            return None
        inner = grown(self.core, _RETREATS << min(effort, _LAST_DOUBLING), self.budget, self.rng)
        return inner and self.whole(inner)

    def walked(self, effort: int) -> list[int] | None:
        inner = next(green_words(self.core, effort, self.budget, self.rng), None)
        return inner and self.whole(inner)


def _round(intact: _Reduction, peeled: _Reduction, effort: int) -> list[int] | None:
    """Peeling can spoil a product, so one copy stays intact."""
    if effort:
        intact.tidy(effort)
    if word := intact.walked(effort):
        return word
    peeled.peel(effort)
    if peeled.core.size > 1:
        if word := intact.reflected(effort):
            return word
        if word := peeled.grown(effort):
            return word
        if peeled.core.size < peeled.size and (word := peeled.reflected(effort)):
            return word
        peeled.tidy(effort)
        peeled.loosen(effort)
        peeled.peel(effort)
    if (peeled.core.size < peeled.size or not effort) and (word := peeled.walked(effort)):
        return word
    parts, inner = strong_components(peeled.core.matrix), []
    for part in parts:
        found = len(parts) > 1 and reddening(peeled.core.permuted(part), peeled.budget, effort + 2)
        if not found:
            return None
        inner += part[found.word].tolist()
    return peeled.whole(inner)


def reddening_rounds(quiver: Theory, budget: Budget) -> Iterator[Reddening | None]:
    """Yield what each round finds, replayed, until the budget is spent. ``quiver`` is from :func:`mutable_quiver`."""
    rng = np.random.default_rng(budget.seed)
    intact, peeled = _Reduction(quiver, budget, rng), _Reduction(quiver, budget, rng)
    for effort in count():
        if budget.spent:
            return
        budget.charge(1)
        word = _round(intact, peeled, effort)
        yield checked(quiver, word, budget) if word else None


def reddening(quiver: Theory, budget: Budget, rounds: int | None = None) -> Reddening | None:
    """Return a reddening sequence. With none to find, the search uses all the budget and rounds that it is given."""
    return next(filter(None, islice(reddening_rounds(quiver, budget), rounds)), None)


def height(quiver: Theory, found: Reddening, rows: np.ndarray, budget: Budget) -> np.ndarray | None:
    """Return the f-vector of each nonnegative row. Those of the identity matrix make up the F-matrix."""
    end = transport(quiver, found.word, rows, budget)
    start = end and transport(quiver.sibling(end.matrix), found.word[::-1], end.rows, budget, heights=True)
    return start and start.heights
