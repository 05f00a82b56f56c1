"""Dual pairs for the path benchmarks: fresh ones from the catalogue, or those of a folder of cases."""

import gc
import runpy
import time
from typing import NamedTuple

import numpy as np

from sage_seiberg import SeibergQuiver, theories
from sage_seiberg.catalogue.products import triangle_product
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import random_walk, scrambled
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.greedy import descend


class Pair(NamedTuple):
    source: SeibergQuiver
    target: SeibergQuiver
    facts: dict


def seed_named(name):
    """Return a catalogue theory, or for "D5*A4" the triangle product of two."""
    if "*" not in name:
        return theories.named(name).theory
    return triangle_product(*map(seed_named, name.split("*")))


def fresh(names, count, steps, cap=None, seed=20270103):
    """Return pairs that are two random walks of ``steps(nodes, rng)`` moves from a seed, one relabelled."""
    rng, pairs = np.random.default_rng(seed), []
    for name in names:
        start = seed_named(name)
        for _ in range(count):
            source = random_walk(start, steps(start.size, rng), rng, cap)[0]
            target = scrambled(start, steps(start.size, rng), rng, cap)
            pairs.append(Pair(*map(SeibergQuiver.from_theory, (source, target)), {"seed": name}))
    return pairs


def reaches_opposite(theory, cap):
    """Decide by plain breadth-first search, through entries of at most ``cap``; None if that is too long."""
    ball = Ball(theory)
    ball.grow(100, Budget(3000), lambda states: ball.store.matrices(states).max((1, 2)) <= cap)
    return ball.store.find(theory.opposite()) is not None or (False if ball.complete else None)


def uphill(count, seed=20270103):
    """Return quivers with their opposites, joined only through entries over 7 times their own.

    About one random quiver in several thousand is such, so each takes some seconds to find.
    """
    rng, pairs = np.random.default_rng(seed), []
    while len(pairs) < count:
        b = np.triu(rng.integers(-7, 8, (4, 4)), 1)
        theory = descend(Theory.from_exchange(b - b.T), Budget())[0]
        largest = int(theory.matrix.max())
        if reaches_opposite(theory, 7 * largest) is False and reaches_opposite(theory, 50 * largest):
            quiver = SeibergQuiver.from_theory(theory)
            pairs.append(Pair(quiver, quiver.opposite(), {}))
    return pairs


def from_cases(shared, name):
    load = runpy.run_path(str(shared / "cases" / "pairs.py"))["load"]
    return [
        Pair(*(SeibergQuiver.from_adjacency(*theory) for theory in pair[:2]), pair.facts)
        for pair in load(shared / "cases" / f"{name}.json")
    ]


def timed(pairs, **options):
    """Return the result and the seconds for each pair, on copies that have nothing cached."""
    results, seconds = [], []
    gc.collect()
    gc.freeze()  # or one sweep of all that Sage and torch have loaded would outweigh a thousand easy pairs
    for pair in pairs:
        source, target = (
            SeibergQuiver.from_theory(q.theory.permuted(range(q.theory.size))) for q in pair[:2]
        )
        start = time.perf_counter()
        result = source.find_dual_path(target, **options)
        result.path  # noqa: B018
        seconds.append(time.perf_counter() - start)
        results.append(result)
    return results, np.array(seconds)


def solved(results):
    return f"{sum(result.status == 'dual' for result in results)} of {len(results)}"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
