"""Time large and uphill pairs, with the guide and without it."""

import argparse
from pathlib import Path

import numpy as np
from pair_sets import fresh, from_cases, header, row, solved, timed, uphill

SEEDS = {
    "large": ["A30", "D24", "E14", "T(8,9,12)", "C3/Z4xZ5", "Y(9,4)", "Gr(4,10)", "Gr(5,11)", "TR6"],
    "frontier": ["C3/Z6xZ6", "Gr(6,12)", "Gr(7,14)", "A80", "T(15,17,20)"],
    "families": [
        "D6*A4",
        "D7*A3",
        "E7*A3",
        "D4*D6",
        "L(5,13,4)",
        "L(7,17,9)",
        "affine D23",
        "affine A(11,17)",
    ],
    "sizes": ["Gr(7,16)", "Gr(9,18)", "TR9", "TR10", "C3/Z6xZ8", "Y(24,9)", "T(12,17,20)", "D70"],
    "unseen": ["D5*D7", "E6*E7", "E8*D5", "Gr(9,21)"],  # by the guide
}


def compare(name, pairs, methods):
    runs = {method: timed(pairs, method=method, timeout=10) for method in methods}
    for method, (results, seconds) in runs.items():
        moves = [len(r.path) / p.source.theory.size for p, r in zip(pairs, results, strict=True) if r.path]
        missed = sorted({p.facts.get("seed", "") for p, r in zip(pairs, results, strict=True) if not r.path})
        times = f"{np.median(seconds):.3f}", f"{seconds.mean():.2f}"
        expanded = f"{np.median([r.expanded for r in results]):,.0f}"
        row(
            name,
            f"`{method}`",
            solved(results),
            *times,
            f"{np.median(moves):.1f}" if moves else "",
            expanded,
            ", ".join(missed),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="a folder with cases/, for large.json and frontier.json")
    parser.add_argument("--methods", nargs="+", default=["auto", "descent"])
    parser.add_argument("--sets", nargs="+", default=[*SEEDS, "uphill"])
    arguments = parser.parse_args()

    def walks(names, count=2):
        return fresh(names, count, lambda nodes, rng: 12 * nodes, cap=3)

    def pairs(name):
        if name == "uphill":
            return uphill(10)
        outside = arguments.shared and name in ("large", "frontier")
        return from_cases(arguments.shared, name) if outside else walks(SEEDS[name])

    for method in arguments.methods:
        timed(walks(["Gr(5,11)", "A20", "T(5,6,7)"], 1), method=method, timeout=5)
    header("Pairs", "Method", "Solved", "Median s", "Mean s", "Moves a node", "Expanded", "Missed")
    for name in arguments.sets:
        compare(name, pairs(name), ["auto"] if name == "uphill" else arguments.methods)
