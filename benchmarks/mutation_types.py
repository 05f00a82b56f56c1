"""Time mutation_type() and identify(), beside Sage's first call.

Each first call runs in a new process with an empty DOT_SAGE, after the imports. Sage's take about a minute.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from sage_seiberg import SeibergQuiver, theories
from sage_seiberg.face import sage_loader

sage = sage_loader.load()
EXCEPTIONAL = [
    *(["E", n, *twist] for n in (6, 7, 8) for twist in ([], [1], [[1, 1]])),
    *(["F", 4, *twist] for twist in ([], [1], [-1], [[1, 1]], [[1, 2]], [[2, 2]])),
    *(["G", 2, *twist] for twist in ([], [1], [-1], [[1, 1]], [[1, 3]], [[3, 3]])),
    *(["X", n] for n in (6, 7)),
]


def series(n):
    """Return a type of each finite and affine series, on n nodes."""
    affine = [[letter, n - 1, 1] for letter in ("BB", "BC", "CC", "BD", "CD", "D")]
    return [*([letter, n] for letter in "ABCD"), ["A", [n // 3, n - n // 3], 1], *affine]


def member(kind, rng):
    """Return a relabelled member of the class, mutated by Sage so that none of our kernels is loaded yet."""
    b = sage.QuiverMutationType(kind).b_matrix().dense_matrix()
    b = sage.matrix(b.rows())
    for k in rng.integers(b.nrows(), size=20 * b.nrows()).tolist():
        b.mutate(k)
    order = rng.permutation(b.nrows()).tolist()
    return b[order, order]


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def first_call(who, kind):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, __file__, "--first", who, json.dumps(kind)]
        return float(subprocess.check_output(command, env=os.environ | {"DOT_SAGE": folder}).split()[-1])


def report(case, results):
    right, seconds = zip(*results, strict=True)
    print(
        f"| {case} | {sum(right)} of {len(right)} | {1e3 * np.mean(seconds):.2f} | {1e3 * max(seconds):.1f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="not used: this benchmark makes all its inputs")
    parser.add_argument("--no-sage", action="store_true", help="leave out the comparison of first calls")
    parser.add_argument("--first", nargs=2, help=argparse.SUPPRESS)
    options, rng = parser.parse_args(), np.random.default_rng(0)
    if options.first:
        who, kind = options.first[0], json.loads(options.first[1])
        quiver = (SeibergQuiver if who == "ours" else sage.ClusterQuiver)(member(kind, rng))
        found, seconds = timed(quiver.mutation_type)
        assert found == sage.QuiverMutationType(kind)
        print(seconds)
        return
    if not options.no_sage:
        print("| First call of mutation_type() | Sage (s) | Ours (ms) | Ratio |\n|---|---|---|---|")
        for name, kind in (("E8", ["E", 8]), ("affine E8", ["E", 8, 1])):
            theirs, ours = first_call("sage", kind), first_call("ours", kind)
            print(f"| {name} | {theirs:.1f} | {1e3 * ours:.1f} | {theirs / ours:.0f} |")
        print()
    print("| Scrambled members | Right | Mean (ms) | Slowest (ms) |\n|---|---|---|---|")
    theories.del_pezzo(1).seiberg_dual([0, 2]).identify()
    groups = {
        "exceptional types": EXCEPTIONAL,
        "series at 10 nodes": series(10),
        "series at 100 nodes": series(100),
    }
    for case, kinds in groups.items():
        runs = [
            (kind, *timed(SeibergQuiver(member(kind, rng)).mutation_type))
            for kind in kinds
            for _ in range(10)
        ]
        report(f"mutation_type(), {case}", [(found == sage.QuiverMutationType(k), t) for k, found, t in runs])
    results = []
    for name in (*theories.IN_DISTRIBUTION, *theories.FIGURE_38):
        quiver = theories.named(name)
        quiver = quiver.seiberg_dual(rng.integers(len(quiver.vertices()), size=10).tolist())
        found, seconds = timed(quiver.identify)
        results.append((found is not None and name in (found.name, *found.aliases), seconds))
    report("identify(), the paper's geometries after 10 moves", results)


if __name__ == "__main__":
    main()
