"""Time pairs whose two quivers come from different constructions, with the guide and the judge, and without them."""

import argparse
import runpy
from pathlib import Path

import natural_pairs
import numpy as np
from pair_sets import Pair, header, row, solved, timed

from sage_seiberg import Auto, SeibergQuiver

BANDS = (30, 60, 100, 150)
TIMEOUT = 10


class Unguided(Auto):
    stages = tuple(stage for stage in Auto.stages if stage.kind != "guide")


def ours(seed, sizes):
    return [
        Pair(*map(SeibergQuiver.from_theory, pair[2:]), {"name": pair.name})
        for pair in natural_pairs.pairs(seed, sizes)
    ]


def from_cases(shared, dual):
    pairs = runpy.run_path(str(shared / "cases" / "natural.py"))["load"](shared / "cases" / "natural.json")
    return [
        Pair(
            *(SeibergQuiver.from_adjacency(e.adjacency, frozen=e.frozen) for e in pair[2:4]),
            {"name": pair.name},
        )
        for pair in pairs
        if pair.dual == dual
    ]


def report(pairs, compare):
    results, seconds = timed(pairs, timeout=TIMEOUT)
    sizes = np.array([pair.source.theory.size for pair in pairs])
    header("Nodes", "Solved", "Within 1 s", "Median s", "Moves a node")
    bands = {
        f"{low + 1} to {high}": (low < sizes) & (sizes <= high)
        for low, high in zip((0, *BANDS), BANDS, strict=False)
    }
    for name, band in {**bands, "all": sizes > 0}.items():
        if chosen := [results[i] for i in np.flatnonzero(band)]:
            moves = np.median([len(r.path) / r.path.source().theory.size for r in chosen if r.path])
            row(
                name,
                solved(chosen),
                (seconds[band] < 1).sum(),
                f"{np.median(seconds[band]):.2f}",
                f"{moves:.1f}",
            )
    missed = [
        f"{p.facts['name']} ({p.source.theory.size})"
        for p, r in zip(pairs, results, strict=True)
        if not r.path
    ]
    print("\nMissed:", "; ".join(missed) or "none")
    if compare:
        plain, plain_seconds = timed(pairs, method=Unguided(), timeout=TIMEOUT)
        slow = np.flatnonzero(np.maximum(seconds, plain_seconds) > 1)
        if not len(slow):
            print("\nNo pair takes over 1 s, with the networks or without.")
            return
        header("Pairs that take either over 1 s", "Solved", "Total s", "Median s")
        for name, found, times in (
            ("with the networks", results, seconds),
            ("without", plain, plain_seconds),
        ):
            row(
                name,
                solved([found[i] for i in slow]),
                f"{times[slow].sum():.1f}",
                f"{np.median(times[slow]):.2f}",
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--shared", type=Path, help="a folder with cases/natural.json, to run in place of our pairs"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sizes", type=int, nargs="+", default=BANDS)
    parser.add_argument("--compare", action="store_true", help="also run the slow pairs without the guide")
    arguments = parser.parse_args()
    for method in ("guided", "auto"):  # loads the kernels and the guide
        timed(ours(1, [24])[::4] + ours(1, [48])[:2], method=method)
    report(
        from_cases(arguments.shared, True) if arguments.shared else ours(arguments.seed, arguments.sizes),
        arguments.compare,
    )
    if arguments.shared:
        results, seconds = timed(from_cases(arguments.shared, False), timeout=TIMEOUT)
        proved = sum(result.status == "not_dual" for result in results)
        print(
            f"\nNot dual: {proved} of {len(results)}, in {np.median(seconds):.3f} s (median) to {seconds.max():.2f} s."
        )
