"""Reddening and maximal green sequences on constructed quivers, or with --shared on those of natural.json."""

import argparse
import runpy
import time
from collections import defaultdict
from pathlib import Path

import natural_pairs
import numpy as np
from pair_sets import header, row

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.products import square_product
from sage_seiberg.core.theory import Theory
from sage_seiberg.methods.sequences import find_sequence
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.reddening import Reddening


def constructed(sizes):
    return [(p.family, p.name, end) for p in natural_pairs.pairs(sizes=sizes) for end in (p.source, p.target)]


def from_cases(shared):
    pairs = runpy.run_path(str(shared / "cases" / "natural.py"))["load"](shared / "cases" / "natural.json")
    ends = ((pair, end) for pair in pairs for end in (pair.source, pair.target))
    return [
        (pair.family, pair.name, Theory.from_adjacency(end.adjacency, None, end.frozen)) for pair, end in ends
    ]


def measure(quivers, green, timeout):
    """Print a row, and return the quivers that are left."""
    seconds, moves, none, left = [], [], 0, []
    for family, name, quiver in quivers:
        start = time.process_time()
        found = find_sequence(quiver, Budget(timeout=timeout), green)
        if isinstance(found, Reddening):
            seconds.append(time.process_time() - start)
            moves.append(len(found.word) / quiver.size)
        elif found:
            none += 1
        else:
            left.append((family, name, quiver))
    times = (f"{1000 * value:.1f}" for value in np.percentile(seconds, [50, 90]))
    kind = "maximal green" if green else "reddening"
    row(kind, len(quivers), len(seconds), none, len(left), *times, f"{np.median(moves):.1f}")
    return left


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 60, 150])
    parser.add_argument("--timeout", type=float, default=1.0)
    options = parser.parse_args()
    quivers = from_cases(options.shared) if options.shared else constructed(options.sizes)
    quivers = [entry for entry in quivers if not entry[2].has_frozen]
    for _, _, quiver in quivers[:8]:
        find_sequence(quiver, Budget(timeout=1), True)  # loads the kernels
    header("Sequence", "Quivers", "Found", "Proved none", "Unknown", "Median ms", "90% ms", "Moves a node")
    unfound = measure(quivers, False, options.timeout)
    rest = [entry for entry in quivers if entry not in unfound]
    left = defaultdict(list)
    for kind, entries in (("reddening", unfound), ("maximal green", measure(rest, True, options.timeout))):
        for family, _, quiver in entries:
            left[kind, family].append(quiver.size)
    header("Not found", "Family", "Nodes")
    for (kind, family), sizes in left.items():
        row(kind, family, ", ".join(map(str, sizes)))
    header("Square product", "Moves of the maximal green sequence")
    for kind in Type("A", 5), Type("E", 8):
        found = find_sequence(square_product(kind.quiver(), kind.quiver()), Budget(), True)
        row(f"({kind},{kind})", len(found.word))


if __name__ == "__main__":
    main()
