"""Guessing that a free node of one side is the same cluster variable as one of the other, of the same look."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from sage_seiberg.search.anneal import anneal
from sage_seiberg.search.colours import mixed
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.evidence import evidence
from sage_seiberg.search.looks import POWERS, Looks, both_ways, looks
from sage_seiberg.search.sides import Guess, Means, Side
from sage_seiberg.search.tapes import TwistTape
from sage_seiberg.search.tropical import walk_down

_ORBIT = 3  # images of a guess, each way, that become points
_GUESSES, _SHAKES = 4, 3  # in each pair of seeds; pairs of seeds
# What speaks against a guess, beside the logarithm of the number of pairs with its look.
_SIZES = (0.3, 1.5)  # for each unit of size; one of the two is drawn
_AGREEMENT, _NOISE = -2.0, 2.0  # for each depth to which the neighbourhoods agree; at random
_JUDGED = 300  # the guesses that come first by those rules, and go before a judge
_ARROWS, _TEMPERATURES, _SWEEPS = Energy(1.0, 0.0, 0.0), (0.6, 0.2), 30


def _anchored(side: Side, node: int, look: np.ndarray, twist: TwistTape | None) -> Side:
    """Fix a free node. Its images under the map become points, since those always open."""
    row = 1.0 * (np.arange(len(side.nodes)) == node)[:, None]
    points = [row[:, :0]]
    if twist:
        ahead, behind = twist.forward(row, 0 * row)[0], row
        for _ in range(_ORBIT):
            ahead, behind = twist.forward(ahead, 0 * row)[0], twist.backward(behind)
            points += [ahead, behind]
    return side.fixing(row[:, 0], look, points=np.hstack(points))


def _shaken(side: Side, salt: np.uint64, means: Means) -> Side:
    """Go down a random height. The other side has the same one, so the two come to share variables."""
    size = len(side.nodes)
    if side.rows.size and (twist := side.twist(means)):
        shares = (mixed(both_ways(side.row_colours) + salt) / 2.0**64) ** 3
        word = walk_down(
            side.quiver, *twist.crossings(side.rows), means.noise(1.0), size + 10, 0.1, shares / shares.max()
        )[0]
    else:
        word = anneal(side.quiver, means.budget, False, _ARROWS, _TEMPERATURES, _SWEEPS * size, means.rng)
    return side.after(word) or side


def _candidates(left: Looks, right: Looks, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return pairs of nodes with one look, the likeliest first."""
    equal = left.hashes[:, None] == right.hashes
    u, v = equal.nonzero()
    doubts = np.log(equal.sum(1)[u] * equal.sum(0)[v]) + rng.choice(_SIZES) * left.sizes[u]
    doubts += _AGREEMENT * (left.near[u] == right.near[v]).sum(1) + _NOISE * rng.random(len(u))
    order = doubts.argsort()[:_JUDGED]
    return u[order], v[order]


def _judged(facts: np.ndarray, hashes: np.ndarray, earlier: list[Guess], means: Means) -> Iterator[int]:
    """Yield the judge's favourite guess, and add it to the ``earlier`` ones. If asked for another, that one failed."""
    assert means.judge
    left = np.arange(len(facts))
    while len(left):
        facts[:, -2] = np.log1p(sum(hashes == guess.look for guess in earlier))
        facts[:, -1] = np.log1p(len(earlier))
        choice = int(left[means.judge(facts[left], means.rng).argmax()])
        earlier.append(Guess(hashes[choice], facts[choice].copy()))
        left = left[left != choice]
        yield choice


def guesses(ours: Side, theirs: Side, means: Means) -> Iterator[tuple[Side, Side]]:
    """Yield both sides with one more anchor, the likeliest first."""
    earlier = ours.guesses
    for shake in range(_SHAKES):
        if means.budget.spent:
            return
        if shake:
            salt = means.rng.integers(1 << 62, dtype=np.uint64)
            ours, theirs = _shaken(ours, salt, means), _shaken(theirs, salt, means)
        second = ours.twist(means) and theirs.twist(means)
        first = second and ours.twist(means)
        left, right = looks(ours, first), looks(theirs, second)
        means.budget.charge(POWERS * len(ours.nodes), 2)
        u, v = _candidates(left, right, means.rng)
        order: Iterator[int] = iter(range(len(u)))
        if means.judge and len(u):
            facts = evidence((ours, theirs), (left, right), (u, v), shake)
            order = _judged(facts, left.hashes[u], earlier, means)
        for p in islice(order, _GUESSES):
            look = left.hashes[u[p]]
            yield _anchored(ours, u[p], look, first), _anchored(theirs, v[p], look, second)
