"""Hold each stage of auto to account: what its wins cost without it, and what it costs the other pairs."""

import argparse
import time
from collections import Counter
from itertools import combinations

import natural_pairs
import numpy as np
from pair_sets import fresh, header, row, uphill

from sage_seiberg.catalogue.names import FIGURE_38, IN_DISTRIBUTION, named
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.methods.portfolio import Auto
from sage_seiberg.methods.solve import solve

SCRAMBLED = [
    *(
        "A38",
        "D24",
        "B20",
        "affine A(9,14)",
        "affine D20",
        "T(4,6,9)",
        "T(8,9,12)",
        "E14",
        "Gr(3,9)",
        "Gr(4,9)",
    ),
    *(
        "Gr(5,11)",
        "Gr(6,13)",
        "TR7",
        "C3/Z3xZ4",
        "C3/Z5xZ6",
        "Y(6,2)",
        "Y(14,5)",
        "L(4,11,5)",
        "D5*A4",
        "D4*D5",
    ),
]
TIMEOUT = 3


def pairs(seed):
    """Yield a source, a target and ``up_to_equivalence``, for every kind of question."""
    seeds = IN_DISTRIBUTION + FIGURE_38
    walked = [
        *fresh(seeds, 4, lambda nodes, rng: int(rng.integers(7)), seed=seed),
        *fresh(seeds, 1, lambda nodes, rng: min(5 * nodes, 60), seed=seed),
        *fresh(["Markov", "Q14", "E8", "X7"], 3, lambda nodes, rng: 10 * nodes, cap=30, seed=seed),
        *fresh(SCRAMBLED, 2, lambda nodes, rng: 12 * nodes, cap=3, seed=seed),
        *uphill(2, seed),
    ]
    yield from ((pair.source.theory, pair.target.theory, True) for pair in walked)
    yield from ((pair.source, pair.target, True) for pair in natural_pairs.pairs(seed, [16, 45]))
    small = [named(name).with_ranks(None) for name in IN_DISTRIBUTION]
    yield from ((a, b, True) for a, b in combinations(small, 2) if a.size == b.size)
    rng = np.random.default_rng(seed)
    for name in ("A18", "T(4,5,6)", "E7"):
        yield named(name), named(name).permuted(rng.permutation(named(name).size)), False
    for steps in (100, 30_000):
        yield named("conifold(2,5)"), named(f"conifold({3 * steps + 2},{3 * steps + 5})"), True
    high = named("dP0").dualize([0, 1, 2] * 7)
    yield high, high.dualize([0, 1]), True
    huge = Theory.from_adjacency(np.diag([10**30 + k for k in range(3)], 1))
    yield huge, huge.dualize([0, 1]), True
    for _ in range(40):  # with vector-like pairs and anomalies
        source = Theory.from_adjacency(
            rng.integers(4, size=(4, 4)) * (1 - np.identity(4, int)), rng.integers(1, 9, 4)
        )
        yield source, scrambled(source, 7, rng), True


def method(without, spent):
    """Return auto without a stage. It adds the seconds of each other stage to ``spent``."""

    def timed(stage):
        def run(*arguments):
            start = time.process_time()
            claim = stage.run(*arguments)
            spent[stage.name] += time.process_time() - start
            return claim

        return stage._replace(run=run)

    return type("Ablated", (Auto,), {"stages": [timed(s) for s in Auto.stages if s.name != without]})()


def run(pair, without=None):
    spent, start = Counter(), time.process_time()
    outcome = solve(*pair[:2], method(without, spent), up_to_equivalence=pair[2], timeout=TIMEOUT)
    return outcome, time.process_time() - start, spent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--most", type=int, default=12, help="pairs that are run again for each stage")
    arguments = parser.parse_args()
    questions = list(pairs(arguments.seed))
    for pair in questions[::25]:  # loads the kernels
        run(pair)
    runs = [run(pair) for pair in questions]
    print(f"{sum(outcome.status != 'unknown' for outcome, *_ in runs)} of {len(runs)} pairs decided.")
    header(
        "Stage",
        "Wins",
        "Run again",
        "Decided without it",
        "ms with it",
        "ms without it",
        "ms spent on other pairs",
    )
    for stage in Auto.stages:
        won = [i for i, (outcome, *_) in enumerate(runs) if outcome.stage == stage.name]
        sample = won[:: -(-len(won) // arguments.most) or 1]
        again = [run(questions[i], stage.name) for i in sample]
        elsewhere = sum(spent[stage.name] for outcome, _, spent in runs if outcome.stage != stage.name)
        seconds = (
            sum(run(questions[i])[1] for i in sample),
            sum(seconds for _, seconds, _ in again),
            elsewhere,
        )
        decided = sum(outcome.status != "unknown" for outcome, *_ in again)
        row(stage.name, len(won), len(sample), decided, *(f"{1e3 * s:,.0f}" for s in seconds))
