"""Time large and uphill pairs, with the guide and without it. The frontier pairs can take many minutes."""

import argparse
from pathlib import Path

import numpy as np
from pair_sets import fresh, from_cases, header, row, solved, timed, uphill

# The guide saw neither these families nor these sizes.
NEW_FAMILIES = ["D6*A4", "D7*A3", "E7*A3", "D4*D6", "L(5,13,4)", "L(7,17,9)", "affine D23", "affine A(11,17)"]
NEW_SIZES = ["Gr(7,16)", "Gr(9,18)", "TR9", "TR10", "C3/Z6xZ8", "Y(24,9)", "T(12,17,20)", "D70"]


def compare(name, pairs, timeout, methods):
    runs = {method: timed(pairs, method=method, timeout=timeout) for method in methods}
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
            f"{np.median(moves):.1f}",
            expanded,
            ", ".join(missed),
        )
    if "guided" in runs and "descent" in runs:
        both = zip(runs["descent"][0], runs["guided"][0], strict=True)
        # The two methods are the same until the network runs.
        ratios = [
            plain.expanded / guided.expanded for plain, guided in both if plain.expanded != guided.expanded
        ]
        return (
            f"{name}: the guide expands {np.median(ratios):.1f} times fewer (median of {len(ratios)} pairs)."
        )
    return ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="a folder with cases/, for large.json and frontier.json")
    parser.add_argument("--methods", nargs="+", default=["auto", "descent", "guided"])
    parser.add_argument("--sets", nargs="+", default=["large", "frontier", "families", "sizes", "uphill"])
    arguments = parser.parse_args()

    def walks(names, count=2):
        return fresh(names, count, lambda nodes, rng: 12 * nodes, cap=3)

    sets = {
        "large": lambda: (from_cases(arguments.shared, "large"), 10),
        "frontier": lambda: (from_cases(arguments.shared, "frontier"), 60),
        "families": lambda: (walks(NEW_FAMILIES), 10),
        "sizes": lambda: (walks(NEW_SIZES), 10),
        "uphill": lambda: (uphill(10), 20),
    }
    for method in arguments.methods:
        timed(walks(["Gr(5,11)", "A20", "T(5,6,7)"], 1), method=method, timeout=5)
    header("Pairs", "Method", "Solved", "Median s", "Mean s", "Moves a node", "Expanded", "Missed")
    notes = []
    for name in arguments.sets:
        if arguments.shared or name not in ("large", "frontier"):
            notes.append(compare(name, *sets[name](), ["auto"] if name == "uphill" else arguments.methods))
    print("", *filter(None, notes), sep="\n")
