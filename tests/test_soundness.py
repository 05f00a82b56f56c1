"""Dual theories are never called distinct. doc/proofs.md says how to make a long run."""

import os
from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest

from sage_seiberg.catalogue import names as catalogue
from sage_seiberg.catalogue.products import framed, square_product
from sage_seiberg.catalogue.triangulations import surface
from sage_seiberg.core import fences, polygons
from sage_seiberg.core.theory import ForbiddenMove, Theory
from sage_seiberg.core.walks import random_walk, scrambled
from sage_seiberg.methods.solve import solve
from sage_seiberg.proofs.dossier import Dossier, Pair
from sage_seiberg.proofs.effort import QUICKLY, SLOWLY
from sage_seiberg.proofs.proof import THEOREMS, Proof, prove
from sage_seiberg.proofs.witness import Unfounded
from sage_seiberg.search.budget import Budget

PAIRS = int(os.environ.get("SOUNDNESS_PAIRS", "800"))
CLASSES = int(os.environ.get("SOUNDNESS_CLASSES", "60"))
MEMBERS = int(os.environ.get("SOUNDNESS_MEMBERS", "4"))
SLOW_THEOREMS = "framings", "toric", "reddening", "dt_order", "dt_growth", "weak_forks"
NAMES = (
    *catalogue.IN_DISTRIBUTION,
    *catalogue.FIGURE_37,
    *catalogue.FIGURE_38,
    "affine D6",
    "F4",
    "affine BC3",
)
SEEDS = [catalogue.named(name) for name in NAMES]


def _skew(rng, sizes=(2, 8)):
    size = rng.integers(*sizes)
    low, high = [(0, 2), (0, 3), (1, 4), (2, 6)][rng.integers(4)]
    entries = rng.integers(low, high, (size, size)) * rng.choice([-1, 1], (size, size))
    upper = np.triu(entries * (rng.random((size, size)) < rng.choice([0.5, 1])), 1)
    return upper - upper.T


def _ranks(rng, size):
    return rng.integers(1, 6, size) * rng.integers(1, 3)


def _frozen(rng, size):
    return rng.choice(size, rng.integers(1, size), replace=False)


def plain(rng):
    return Theory.from_exchange(_skew(rng))


def acyclic(rng):
    return Theory.from_adjacency(np.triu(abs(_skew(rng, (3, 9)))))


def planar(rng):
    """A matrix of rank 2, with anomaly-free ranks."""
    size = rng.integers(3, 8)
    ranks, vectors = rng.integers(1, 3, size), rng.integers(-2, 3, (size, 2))
    ranks[-1], vectors[-1] = 1, -ranks[:-1] @ vectors[:-1]
    b = np.outer(*vectors.T)
    return Theory.from_exchange(b - b.T, ranks if rng.random() < 0.7 else None)


def seeds(rng):
    theory = SEEDS[rng.integers(len(SEEDS))]
    return theory if rng.random() < 0.5 else theory.with_ranks(None)


def anomalous(rng):
    b = _skew(rng)
    return Theory.from_exchange(b, _ranks(rng, len(b)))


def frozen(rng):
    b = _skew(rng)
    return Theory.from_exchange(b, None, _frozen(rng, len(b)))


def flavoured(rng):
    theory = planar(rng) if rng.random() < 0.5 else plain(rng)
    return Theory.from_adjacency(
        theory.arrows, theory.ranks or _ranks(rng, theory.size), _frozen(rng, theory.size)
    )


def paired(rng):
    b = _skew(rng, (2, 6)) * (rng.random() < 0.8)
    pairs = np.triu(rng.integers(0, 4, b.shape) * (rng.random(b.shape) < 0.6), 1)
    ranks = _ranks(rng, len(b)) if rng.random() < 0.7 else None
    flavours = _frozen(rng, len(b)) if rng.random() < 0.3 else ()
    return Theory.from_adjacency(np.maximum(b, 0) + pairs + pairs.T, ranks, flavours)


def valued(rng):
    b = _skew(rng, (2, 6))
    extra = rng.integers(-2, 3, (rng.integers(3), len(b)))
    return Theory.from_exchange(np.vstack([b * rng.integers(1, 4, len(b)), extra]))


def disconnected(rng):
    first, second = _skew(rng, (1, 5)), _skew(rng, (2, 5))
    b = np.zeros((len(first) + len(second),) * 2, int)
    b[: len(first), : len(first)], b[len(first) :, len(first) :] = first, second
    return Theory.from_exchange(b, _ranks(rng, len(b)) if rng.random() < 0.3 else None)


KINDS = plain, acyclic, planar, seeds, anomalous, frozen, flavoured, paired, valued, disconnected


def dual_pair(kind, rng):
    root = kind(rng)
    source, target = (scrambled(root, rng.integers(9), rng) for _ in range(2))
    if root.paired and not (source.paired or target.paired):
        return root, target
    for node in rng.integers(root.size, size=0 if root.paired else 2):
        with suppress(ForbiddenMove):
            source = random_walk(source.dualize([node], backward=True), 1, rng)[0]
    return source, target


@pytest.mark.parametrize("kind", KINDS)
def test_dual_theories_are_never_separated(kind):
    rng = np.random.default_rng(KINDS.index(kind))
    for trial in range(PAIRS // len(KINDS)):
        source, target = dual_pair(kind, rng)
        case = trial, source.matrix, source.weights, target.matrix, target.weights
        # Descent usually takes both to one theory, so the theorems are also tried without it.
        budget, effort = Budget(timeout=None), SLOWLY if trial % 100 == 0 else QUICKLY
        dossiers = Dossier(source, budget), Dossier(target, budget)
        assert prove(Pair.of(*dossiers, source.paired or target.paired), effort) is None, case
        states = [0, 1, 3, 10, 40, 200][rng.integers(6)]
        assert prove(Pair(source, target, Budget(states)), QUICKLY) is None, case
        assert solve(source, target, max_states=states).status != "not_dual", case


def four_nodes(rng):
    upper = np.triu(rng.integers(-4, 5, (4, 4)), 1)
    return Theory.from_exchange(upper - upper.T)


def tiled(rng):
    while True:
        with suppress(ValueError):
            tiling = fences.from_polygon(
                polygons.hull(list(map(tuple, rng.integers(4, size=(4, 2)).tolist())))
            )
            if 2 < tiling.size < 11 and not tiling.adjacency().trace():
                theory = Theory.from_adjacency(tiling.adjacency(), [1] * tiling.size).without_pairs()
                return theory if rng.random() < 0.5 else theory.with_ranks(None)


def periodic(rng):
    """Quivers whose DT map has finite order, or grows linearly."""
    names = "A2", "A3", "D4", "affine D4", "affine E6", "affine A(2,3)", "X6", "elliptic E6"
    first = catalogue.named(names[rng.integers(len(names))]).with_ranks(None)
    if first.size > 4:
        return first
    return square_product(first, catalogue.named(names[rng.integers(2)]).with_ranks(None))


def framings(rng):
    quiver = (surface(1, 1), surface(2, 1), catalogue.named("X7"), SEEDS[0], four_nodes(rng))[rng.integers(5)]
    quiver = quiver.with_ranks(None)
    if rng.random() < 0.5:
        return framed(quiver, rng.choice([-1, 1]))
    return Theory.from_exchange(np.vstack([quiver.exchange, rng.integers(-1, 3, (2, quiver.size))]))


SLOW_KINDS = plain, acyclic, planar, seeds, flavoured, valued, four_nodes, tiled, periodic, framings


@pytest.mark.parametrize("kind", SLOW_KINDS)
def test_no_slow_theorem_parts_two_members_of_a_class(kind):
    """Each theorem is called directly on every pair of members, which have not descended."""
    rng = np.random.default_rng([1, SLOW_KINDS.index(kind)])
    for _ in range(CLASSES // len(SLOW_KINDS)):
        root, budget = kind(rng), Budget(timeout=None)
        members = [Dossier(scrambled(root, rng.integers(7), rng), budget) for _ in range(MEMBERS)]
        for ours, theirs in combinations(members, 2):
            pair = Pair.of(ours, theirs, root.paired)
            for name in SLOW_THEOREMS:
                with suppress(Unfounded):
                    for witness in THEOREMS[name].witnesses(pair, SLOWLY):
                        assert not Proof(name, witness)._checked(pair), (
                            name,
                            ours.theory.matrix,
                            theirs.theory.matrix,
                        )
