"""The quivers of plabic graphs, from the sets that label their faces (Oh, Postnikov and Speyer, arXiv:1109.4434)."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.core.matrices import check_size
from sage_seiberg.core.theory import Theory

Face = frozenset[int]


def interval(start: int, length: int, n: int) -> Face:
    return frozenset((start + step) % n for step in range(length))


def plabic_quiver(inner: Sequence[Face], boundary: Sequence[Face]) -> Theory:
    """Return the quiver of a maximal weakly separated collection of sets.

    The faces round a white vertex share all their elements but one. Each arrow at an inner face passes one such vertex.
    """
    faces = [*inner, *boundary]
    check_size(len(faces))
    around: defaultdict[Face, list[tuple[int, int]]] = defaultdict(list)
    for node, face in enumerate(faces):
        for element in face:
            around[face - {element}].append((element, node))
    arrows = np.zeros((len(faces),) * 2, np.int64)
    for members in around.values():
        if len(members) > 2:
            cycle = [node for _, node in sorted(members)]
            arrows[cycle, np.roll(cycle, 1)] = 1
    return Theory.from_adjacency(arrows, frozen=range(len(inner), len(faces)))


def grassmannian_faces(k: int, n: int) -> tuple[list[Face], list[Face]]:
    """Return the Plucker coordinates of the square grid, row by row, and the ``n`` frozen ones.

    The coordinate in row i and column j is a run of i elements, a gap of j, and a run of the others.
    """
    inner = []
    for i, j in product(range(1, k), range(1, n - k)):
        start = -((i + j) // 2)
        inner.append(interval(start, i, n) | interval(start + i + j, k - i, n))
    return inner, [interval(start, k, n) for start in range(n)]


def grassmannian(k: int, n: int, frozen: bool = False) -> Theory:
    """Return the square grid of Gr(k, n); if ``frozen``, followed by the ``n`` frozen nodes round it."""
    grid = Type("GR", (k, n)).quiver()
    return plabic_quiver(*grassmannian_faces(k, n)) if frozen else grid
