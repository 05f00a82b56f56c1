"""Finite mutation type, decided for every exchange matrix. doc/types.md states the theorems."""

import random
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

import numpy as np

from sage_seiberg.catalogue.dynkin import EXCEPTIONAL, Type
from sage_seiberg.core import rule
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.surfaces import Surface, surface
from sage_seiberg.search.ball import Ball

_RANK_TWO = {
    (1, 1): Type("A", 2),
    (1, 2): Type("B", 2),
    (1, 3): Type("G", 2),
    (1, 4): Type("BC", 1, 1),
    (2, 2): Type("A", (1, 1), 1),
}
_TRIES = 1500  # moves tried on the way to a tree
_classes: dict[Type, Store] = {}  # the exceptional classes enumerated so far


class Part(NamedTuple):
    """A connected component of the gauge nodes. ``kind`` is ``None`` if its class is infinite."""

    nodes: list[int]
    quiver: Theory
    kind: Type | Surface | None

    @property
    def is_dynkin(self) -> bool:
        """Whether it has finitely many clusters."""
        kind = self.kind
        return isinstance(kind, Type) and not kind.twist and kind.letter in "ABCDEFG"

    def __str__(self) -> str:
        if self.kind is None:
            return f"infinite mutation type on {len(self.nodes)} nodes"
        return str(self.kind)


def parts(theory: Theory) -> list[Part]:
    """Return the mutation type of each component of the exchange matrix, without its frozen rows."""
    gauge = theory.gauge
    if not gauge:
        return []
    principal = theory.sibling(np.maximum(theory.matrix - theory.matrix.T, 0)).permuted(gauge)
    pieces = [(nodes, piece(principal, nodes)) for nodes in principal.components()]
    return [Part([gauge[node] for node in nodes], quiver, _kind(quiver)) for nodes, quiver in pieces]


def piece(quiver: Theory, nodes: list[int]) -> Theory:
    """Return the subquiver on some gauge nodes, with its least symmetrizer."""
    quiver = quiver.permuted(nodes)
    scale = int(np.gcd.reduce(quiver.weights))
    return Theory(quiver.matrix // scale, quiver.weights // scale)


def describe(theory: Theory) -> str:
    """Name the type of each component that is mutation-finite."""
    return " + ".join(sorted(map(str, parts(theory)))) or "no gauge node"


def signature(theory: Theory) -> str | None:
    """Return a text that dual theories share, or ``None`` with vector-like pairs, which change the rule."""
    if theory.paired:
        return None
    # Different orbifolds are not told apart: their invariance is only checked on small cases.
    return " + ".join(
        sorted(
            f"an orbifold on {len(part.nodes)} nodes"
            if isinstance(part.kind, Surface) and part.kind.is_orbifold
            else str(part)
            for part in parts(theory)
        )
    )


def _heavy(a: np.ndarray, weights: np.ndarray) -> bool:
    """Return whether some edge has a weight -b_ij b_ji above 4."""
    return bool((a * a > 4 * weights * weights[:, None]).any())


def _soon_heavy(quiver: Theory) -> bool:
    """Return whether one move on a plain quiver joins two nodes by three arrows or more, through a double one."""
    a = quiver.matrix
    tails, heads = np.nonzero(a == 2)
    return not quiver.valued and bool((2 * a[heads] + a[tails] - a.T[tails] > 2).any())


def _kind(quiver: Theory) -> Type | Surface | None:
    if quiver.size == 1:
        return Type("A", 1)
    if quiver.size == 2:
        (_, forward), (backward, _) = quiver.exchange
        rank = tuple(sorted((abs(forward), abs(backward))))
        return _RANK_TWO.get((rank[0], rank[1]), Type("R2", rank))
    # No finite class on three or more nodes has a symmetrizer entry above 4, or an edge of weight above 4.
    if quiver.kinds[-1] > 4 or quiver.matrix.max() > 8 or _heavy(quiver.matrix, quiver.weights):
        return None
    if _soon_heavy(quiver):
        return None
    found = surface(quiver)
    return _exceptional(quiver) if found is None else found.named() or found


@cache
def _candidates(kinds: tuple[int, ...]) -> dict[Type, Theory]:
    """Return the exceptional types with this sorted symmetrizer."""
    quivers = {kind: kind.quiver() for kind, (size, _) in EXCEPTIONAL.items() if size == len(kinds)}
    return {kind: quiver for kind, quiver in quivers.items() if tuple(quiver.kinds) == kinds}


def _exceptional(quiver: Theory) -> Type | None:
    """Look ``quiver`` up in the exceptional classes, unless a short walk saves enumerating them."""
    candidates = _candidates(tuple(quiver.kinds))
    if not candidates.keys() <= _classes.keys():
        end = _thinned(quiver)
        if _heavy(end.matrix, end.weights):
            return None
        shape = _tree_shape(end)
        for kind, standard in candidates.items():
            # Mutations at sinks and sources give every orientation of a tree.
            if shape is not None and shape == _tree_shape(standard):
                return kind
    for kind, standard in candidates.items():
        if kind not in _classes:
            _classes[kind] = Ball(standard).grow().store
        if _classes[kind].find(quiver) is not None:
            return kind
    return None


def _thinned(quiver: Theory) -> Theory:
    """Walk towards fewer edges; stop at a tree or at an edge of weight above 4.

    The rule runs interpreted, which on ten nodes takes less time than loading the compiled kernels.
    """
    a, rng, near = quiver.matrix, random.Random(0), np.empty(quiver.size, np.int64)
    for _ in range(_TRIES):
        if np.count_nonzero(a) < quiver.size:
            break
        trial = a.copy()
        rule.dualize(trial, quiver.weights, rng.randrange(quiver.size), False, False, 0, near)
        if _heavy(trial, quiver.weights):
            return quiver.sibling(trial)
        if rng.random() < 0.5 ** (np.count_nonzero(trial) - np.count_nonzero(a)):
            a = trial
    return quiver.sibling(a)


def _tree_shape(quiver: Theory) -> Hashable:
    """Return a value that decides isomorphism of valued trees without orientation; ``None`` for no tree."""
    if np.count_nonzero(quiver.matrix) != quiver.size - 1:
        return None
    b = quiver.exchange

    def branches(node: int, parent: int) -> str:
        children = [child for child, entry in enumerate(b[node]) if entry and child != parent]
        return "".join(sorted(f"({abs(b[node][c])},{abs(b[c][node])}{branches(c, node)})" for c in children))

    return min(branches(root, -1) for root in range(quiver.size))
