"""The tidy seeds that the shipped guide learned to return to.

Held out: larger quivers, L^{a,b,c}, the affine and the valued types, random braids, SL_k surfaces, and products
with no factor of type A.
"""

from itertools import cycle

import numpy as np

from sage_seiberg.catalogue import plabic
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.families import from_arrows
from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.products import square_product
from sage_seiberg.catalogue.words import cartan_matrix, longest_word, word_quiver
from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.core.theory import Theory

LARGEST, LARGEST_TILING = 64, 40  # nodes; trees are no larger than tilings


def _tree(size: int, rng: np.random.Generator) -> Theory:
    """Return a random tree in which every node is a source or a sink."""
    reach, depth, arrows = int(rng.integers(2, 6)), [0], []
    for node in range(1, size):
        parent = node - 1 if rng.random() < 0.5 else int(rng.integers(max(0, node - reach), node))
        depth.append(depth[parent] + 1)
        arrows.append((node, parent, 1) if depth[node] % 2 else (parent, node, 1))
    return from_arrows(size, arrows)


def _bipartite_words(kind: Type) -> list[Theory]:
    """Return the quivers of the longest element and of its square. Like the products, they are made of squares."""
    cartan = cartan_matrix(kind)
    even = np.ones(len(cartan), bool)
    for node, parent in spanning_trees(cartan)[0].items():
        even[node] = node == parent or not even[parent]
    letters = (1 + np.argsort(even, kind="stable")).tolist()
    word = longest_word(cartan, cycle([letter] for letter in letters))
    words = word, letters * (2 * len(word) // len(letters))
    quivers = [word_quiver(cartan, word, frozen) for word in words for frozen in (False, True)]
    # In type A the first is dual to a triangle grid, and a class with two tidy seeds has two resting places.
    return quivers[kind.letter == "A" :]


def built_in_families() -> list[tuple[float, list[Theory]]]:
    """Return each family with its share of the batches."""
    rng = np.random.default_rng(0)
    sides = [(p, q) for p in range(2, 9) for q in range(p, 18) if 10 <= p * q <= LARGEST]
    grids = [
        plabic.grassmannian(p + 1, p + q + 2, frozen)
        for p, q in sides
        for frozen in (False, False, True)
        for _ in range(p - 1)
    ]
    kinds = [
        Type(letter, rank)
        for letter, ranks in {"A": range(5, 12), "D": range(4, 10), "E": (6, 7)}.items()
        for rank in ranks
    ]
    words = [quiver for kind in kinds for quiver in _bipartite_words(kind)]
    products = [
        square_product(kind.quiver(), Type("A", n).quiver())
        for kind in kinds
        if kind.letter != "A"
        for n in range(3, 9)
    ]
    tilings = [f"C3/Z{p}xZ{q}" for p, q in sides if p > 2 and p * q <= LARGEST_TILING]
    tilings += [f"Y({p},{q})" for p in (7, 10, 13) for q in (2, p - 3)]
    tilings += [f"C3/Z{n}(1,{a},{n - 1 - a})" for n, a in ((13, 3), (17, 3), (19, 7), (23, 4), (29, 5))]
    triangles = [named(f"TR{side}") for side in range(5, 11) for _ in range(side - 4)]
    trees = [_tree(size, rng) for size in range(12, LARGEST_TILING + 1) for _ in range(20)]
    families = [(0.32, grids), (0.25, words), (0.17, triangles), (0.14, products)]
    families += [(0.06, [*map(named, tilings)]), (0.06, trees)]
    return [(share, [seed for seed in seeds if 12 <= seed.size <= LARGEST]) for share, seeds in families]
