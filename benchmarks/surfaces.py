"""Paths between two triangulations of one surface, with default settings: ``python benchmarks/surfaces.py``."""

import time

import numpy as np
from pair_sets import header, row

from sage_seiberg import SeibergQuiver, theories

SURFACES = [(genus, 1, []) for genus in (5, 10, 20, 85)] + [(0, 170, []), (30, 100, [5, 6]), (0, 0, [512])]
PAIRS = 3


def main():
    theories.surface(3, 1).find_dual_path(theories.surface(3, 1, seed=0))  # loads the kernels
    header("Genus", "Punctures", "Boundary points", "Nodes", "Solved", "Slowest", "Most moves a node")
    rng = np.random.default_rng(0)
    for shape in SURFACES:
        source, seconds, lengths = theories.surface(*shape), [], []
        size = source.theory.size
        for _ in range(PAIRS):
            far = source.theory.dualize(rng.integers(size, size=100 * size)).permuted(rng.permutation(size))
            start = time.perf_counter()
            result = source.find_dual_path(SeibergQuiver.from_theory(far), timeout=10)
            seconds.append(time.perf_counter() - start)
            lengths += [len(result.path) / size] if result.status == "dual" else []
        solved, longest = f"{len(lengths)} of {PAIRS}", max(lengths, default=np.nan)
        row(*shape[:2], shape[2] or "", size, solved, f"{max(seconds):.2f} s", f"{longest:.1f}")


if __name__ == "__main__":
    main()
