"""What the proofs part, and how fast: toric pairs, products and squids; with --shared, the open and natural cases."""

import argparse
import json
import runpy
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
from pair_sets import header, row

from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.proofs.dossier import Pair
from sage_seiberg.proofs.effort import QUICKLY, SLOWLY
from sage_seiberg.proofs.proof import prove
from sage_seiberg.search.budget import Budget


def lookalikes(quivers):
    """Return the pairs of equal size that the quick proofs leave."""
    pairs = ((a, b) for a, b in combinations(quivers, 2) if a.size == b.size)
    return [pair for pair in pairs if not prove(Pair(*pair, Budget()), QUICKLY)]


def squid(*arms):
    arrows, node = np.zeros((2 + sum(arms) - len(arms),) * 2, int), 2
    arrows[1, 0] = 2
    for arm in arms:
        arrows[0, node] = arrows[node, 1] = 1
        arrows[range(node, node + arm - 2), range(node + 1, node + arm - 1)] = 1
        node += arm - 1
    return Theory.from_adjacency(arrows)


def constructed():
    rng = np.random.default_rng(0)
    toric = [
        scrambled(named(f"Y({p},{q})"), 10, rng).with_ranks(None) for p in range(4, 9) for q in range(1, p)
    ]
    sizes = [(m, n) for m in range(2, 9) for n in range(m, 31) if 12 <= m * n <= 72]
    squids = [squid(p, q, 19 - p - q) for p in range(2, 7) for q in range(p, (21 - p) // 2)]
    return {
        "Y(p,q), p from 4 to 8, bare and scrambled": lookalikes(toric),
        "(A_m,A_n), 12 to 72 nodes": lookalikes([named(f"(A{m},A{n})") for m, n in sizes]),
        "squids with three arms, 18 nodes": lookalikes(squids),
    }


def from_cases(shared):
    sets = {"natural.json, not dual": []}
    for pair in runpy.run_path(str(shared / "cases/natural.py"))["load"](shared / "cases/natural.json"):
        if not pair.dual:
            ends = [
                Theory.from_adjacency(end.adjacency, None, end.frozen) for end in (pair.source, pair.target)
            ]
            sets["natural.json, not dual"].append(ends)
    for pair in json.loads((shared / "cases/open_pairs.json").read_text())["pairs"]:
        ends = [Theory.from_exchange(pair[end]) for end in ("source", "target")]
        sets.setdefault(f"open_pairs.json, {pair['kind']}", []).append(ends)
    return sets


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path)
    shared = parser.parse_args().shared
    for names in ("Y(4,1)", "Y(4,3)"), ("(A2,A12)", "(A4,A6)"):
        prove(Pair(*map(named, names), Budget()), SLOWLY)  # loads the kernels
    header("Pairs", "Proved", "By", "Median ms", "Longest ms")
    for name, pairs in (from_cases(shared) if shared else constructed()).items():
        theorems, seconds = Counter(), []
        for ends in pairs:
            start, pair = time.process_time(), Pair(*ends, Budget())
            proof = prove(pair, QUICKLY) or prove(pair, SLOWLY)
            seconds.append(time.process_time() - start)
            theorems.update([proof.theorem] if proof else [])
        by = ", ".join(f"{theorem} {count}" for theorem, count in theorems.most_common())
        times = (f"{1000 * value:.0f}" for value in (np.median(seconds), max(seconds)))
        row(name, f"{theorems.total()} of {len(pairs)}", by, *times)


if __name__ == "__main__":
    main()
