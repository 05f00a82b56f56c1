"""Time the readers on the largest files, and the canonical form on very symmetric quivers."""

import itertools
import time
from contextlib import suppress

import numpy as np
from scipy.linalg import block_diag

from sage_seiberg import formats
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory

NOTATIONS = {  # what stands before, within, between and after the rows
    "CSV": ("", ",", "\n", ""),
    "JSON": ("[[", ", ", "],\n[", "]]"),
    "Mathematica": ("B = {{", ", ", "},\n{", "}}"),
    "MATLAB": ("B = [", " ", ";\n", "];"),
    "LaTeX": ("\\begin{pmatrix}", " & ", " \\\\\n", "\\end{pmatrix}"),
}


def seconds(action, *arguments):
    began = time.process_time()
    with suppress(ValueError):
        action(*arguments)
    return time.process_time() - began


def written(size, before, within, between, after):
    upper = np.triu(np.random.default_rng(0).integers(-2, 3, (size, size)), 1)
    return before + between.join(within.join(map(str, row)) for row in (upper - upper.T).tolist()) + after


def projective_plane(p):
    points = np.array([v for v in itertools.product(range(p), repeat=3) if next(filter(None, v), 0) == 1])
    return np.kron([[0, 1], [0, 0]], points @ points.T % p == 0)


def main():
    print("| Notation | Reading 512 nodes, s | Refusing 3,000 nodes, s |\n|---|---|---|")
    for name, marks in NOTATIONS.items():
        formats.loads(written(3, *marks))
        text = written(512, *marks)
        assert formats.loads(text)[0].theory.size == 512
        reading, refusing = seconds(formats.loads, text), seconds(formats.loads, written(3000, *marks))
        print(f"| {name} | {reading:.2f} | {refusing:.2f} |")
    print("\n| Quiver | Nodes | Canonical form, ms |\n|---|---|---|")
    parts = [named(name).arrows for name in ("Markov", "F0", "Q14")]
    quivers = {"Markov + F0 + Q14, 8 times": block_diag(*parts * 8), "Plane over F13": projective_plane(13)}
    for name, arrows in quivers.items():
        theory = Theory.from_adjacency(arrows)
        theory.canonical()
        other = theory.permuted(np.random.default_rng(0).permutation(theory.size))
        print(f"| {name} | {theory.size} | {1000 * seconds(other.canonical):.1f} |")


if __name__ == "__main__":
    main()
