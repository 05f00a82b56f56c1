"""Each stage of auto wins a pair that the others cannot decide with as many quivers again."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from sage_seiberg import Auto
from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.products import framed
from sage_seiberg.catalogue.triangulations import surface
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.methods.solve import solve

NATURAL = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "natural_pairs.py"))


def walked(theory, word):
    return theory, theory.dualize(word)


def scrambles(name, seed=0):
    rng = np.random.default_rng(seed)
    return [scrambled(named(name), 10 * named(name).size, rng, cap=3) for _ in range(2)]


def ranked(rows):
    rows = np.array(rows)
    return Theory.from_adjacency(rows - np.diag(rows.diagonal()), rows.diagonal())


def huge_path(a, b, c):
    return Theory.from_exchange([[0, a, 0, 0], [-a, 0, b, 0], [0, -b, 0, c], [0, 0, -c, 0]])


UPHILL = Theory.from_adjacency([[0, 0, 0, 5], [6, 0, 0, 4], [6, 2, 0, 0], [0, 0, 6, 0]])
HUGE = 10**30
CASES = {
    "nearby": lambda: walked(named("C3/Z7"), [0, 3, 1]),
    "big integers": lambda: walked(named("dP0").dualize([0, 1, 2] * 5), [0, 1]),
    "nearby, lower down": lambda: (named("dP3").dualize([0]), named("dP3").dualize([1, 4, 2, 0, 3, 5] * 5)),
    "quick proofs": lambda: (named("F0"), named("dP1")),
    "surface": lambda: (surface(5, 1), surface(5, 1, seed=1)),
    "product": lambda: NATURAL["affine_products"](110, np.random.default_rng(0))[1:],
    "small class": lambda: walked(ranked([[2, 2, 0], [0, 5, 3], [2, 3, 4]]), [2, 1, 0, 2]),
    "steepest descent": lambda: scrambles("C3/Z4xZ5", 1),
    "tiling": lambda: NATURAL["toric_phases"](True, 50, np.random.default_rng(0))[1:],
    "slow proofs": lambda: (named("Y(4,1)").with_ranks(None), named("Y(4,3)").with_ranks(None)),
    "renaming": lambda: (named("A18"), named("A18").permuted(np.random.default_rng(0).permutation(18))),
    "big search": lambda: walked(huge_path(HUGE, HUGE + 1, HUGE + 2), [0, 1]),
    "beam": lambda: scrambles("C3/Z4xZ4"),
    "annealing": lambda: scrambles("Gr(3,10)"),
    "anchors": lambda: (framed(named("Gr(5,10)")), framed(named("Gr(5,10)"), -1)),
    "guide": lambda: scrambles("(D6,D5)"),
    "lowest first": lambda: (UPHILL, UPHILL.opposite()),
    "from the roots": lambda: walked(ranked([[2, 3, 2], [1, 4, 1], [2, 0, 10]]), [1, 0, 1, 0, 2, 0]),
}


@pytest.mark.parametrize("name", [stage.name for stage in Auto.stages])
def test_the_stage_pays(name):
    options = {"timeout": None, "up_to_equivalence": name != "renaming"}
    outcome = solve(*CASES[name](), max_states=10**6, **options)
    assert outcome.stage == name
    others = type("Without", (Auto,), {"stages": [stage for stage in Auto.stages if stage.name != name]})()
    assert solve(*CASES[name](), others, max_states=2 * outcome.explored, **options).status == "unknown"
