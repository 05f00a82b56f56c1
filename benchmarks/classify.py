"""Time the proofs of non-duality, classify() and minimal_phases()."""

import argparse
import json
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from sage_seiberg import SeibergQuiver, classify, theories
from sage_seiberg.catalogue import names as catalogue
from sage_seiberg.core.walks import scrambled

NAMES = (*catalogue.IN_DISTRIBUTION, *catalogue.FIGURE_37, *catalogue.FIGURE_38)
STEPS = 10


def timed(call, *arguments):
    start = time.perf_counter()
    return call(*arguments), time.perf_counter() - start


def moved(quiver, rng):
    return SeibergQuiver.from_theory(scrambled(quiver.theory, STEPS, rng))


def proofs(title, seeds, rng):
    """Compare every two seeds of one size. The few pairs without a proof get a small budget."""
    statuses, times = [], []
    for a, b in combinations(seeds, 2):
        if a.theory.size == b.theory.size:
            source, target = moved(a, rng), moved(b, rng)
            result, seconds = timed(lambda s, t: s.find_dual_path(t, max_states=20_000), source, target)
            statuses.append(result.status)
            times += [1000 * seconds] * (result.status == "not_dual")
    counts = " | ".join(str(statuses.count(status)) for status in ("not_dual", "dual", "unknown"))
    return f"| {title} | {counts} | {np.median(times):.1f} | {max(times):.1f} |"


def classes(title, quivers):
    result, seconds = timed(lambda: classify(quivers, n_jobs=1, progress=False))
    print(
        f"| {title} | {len(quivers):,} | {len(result)} | {len(result.undecided)} | {seconds:.2f} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="the folder with cases/ and outside/")
    shared, rng = parser.parse_args().shared, np.random.default_rng(0)
    seeds = [theories.named(name) for name in NAMES]
    bare = [seed.without_ranks() for seed in seeds]
    proofs("loading the kernels", bare, rng)

    print(f"| Seeds, each moved {STEPS} steps | Not dual | Dual | Unknown | Median proof, ms | Slowest, ms |")
    print("|---|--:|--:|--:|--:|--:|")
    print(proofs("catalogue", bare, rng))
    if shared:
        records = json.loads((shared / "cases/seed_theories.json").read_text())
        print(
            proofs("seed_theories.json", [SeibergQuiver.from_adjacency(r["adjacency"]) for r in records], rng)
        )

    print("\n| classify, one core | Quivers | Classes | Undecided pairs | Seconds |\n|---|--:|--:|--:|--:|")
    for title, pool in (("without ranks", bare), ("with ranks", [seed for seed in seeds if seed.ranks()])):
        for count in (10_000, 100_000):
            classes(f"catalogue {title}", [moved(pool[i], rng) for i in rng.integers(len(pool), size=count)])
    for name in ("rank4_classes", "rank4_mutation_acyclicity", "brane_tilings") if shared else ():
        records = json.loads((shared / f"outside/{name}.json").read_text())["quivers"]
        loopless = [record for record in records if not record.get("has_loops")]
        classes(name, [SeibergQuiver.from_adjacency(r["adjacency"], r["ranks"]) for r in loopless])

    print("\n| minimal_phases | Phases | Up to reversal | ms |\n|---|--:|--:|--:|")
    for name in ("dP1", "dP2", "dP3", "F0"):
        phases, seconds = timed(moved(theories.named(name), rng).minimal_phases)
        print(f"| {name} | {len(phases)} | {len(phases.up_to_reversal())} | {1000 * seconds:.0f} |")


if __name__ == "__main__":
    main()
