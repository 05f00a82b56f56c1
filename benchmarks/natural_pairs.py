"""Pairs whose two quivers come from different constructions, and are dual by a theorem.

``pairs(seed, sizes)`` gives each family's pairs near each size. The target is relabelled at random.
Run this file to list them.
"""

import itertools
import math
import zlib
from functools import partial
from typing import NamedTuple

import numpy as np

from sage_seiberg.catalogue import plabic, triangulations
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.families import from_arrows
from sage_seiberg.catalogue.products import framed, mutable_part, square_product, triangle_product
from sage_seiberg.catalogue.words import braid_moved, cartan_matrix, longest_word, word_quiver
from sage_seiberg.core import polygons
from sage_seiberg.core.fences import from_polygon
from sage_seiberg.core.theory import Theory

SIZES = (20, 40, 60, 100, 150)
LARGEST_PLABIC = 22  # a plabic graph is drawn from all the subsets of so many points


class Pair(NamedTuple):
    family: str
    name: str
    source: Theory
    target: Theory


def near(size, options, nodes, rng):
    """Return a random one of the options with 85% to 100% of ``size`` nodes, or else the nearest."""
    options = list(options)
    close = [option for option in options if 0.85 * size <= nodes(option) <= size]
    return close[rng.integers(len(close))] if close else min(options, key=lambda o: abs(nodes(o) - size))


def types(letters, most=24):
    ranks = {"A": range(2, most), "B": range(2, most), "C": range(3, most), "D": range(4, most)}
    ranks |= {"E": (6, 7, 8), "F": (4,), "G": (2,)}
    return [Type(letter, rank) for letter in letters for rank in ranks[letter]]


def roots(kind):
    """Return the number of positive roots."""
    letter, n, _ = kind
    classical = {"A": n * (n + 1) // 2, "B": n * n, "C": n * n, "D": n * (n - 1)}
    return classical.get(letter) or {2: 6, 4: 24, 6: 36, 7: 63, 8: 120}[n]


def reduced_word(kind, style, rng):
    letters = list(range(1, kind.rank + 1))
    preferences = {
        "lexicographic": itertools.repeat(letters),
        "bipartite": itertools.cycle([letter] for letter in letters[::2] + letters[1::2]),
        "random": (rng.permutation(letters) for _ in itertools.count()),
    }
    return longest_word(cartan_matrix(kind), preferences[style])


def shuffle_of(first, second, rng):
    words = iter(first), iter(second)
    return [next(words[side]) for side in rng.permutation([0] * len(first) + [1] * len(second))]


def reduced_words(letters, frozen, size, rng):
    """Two reduced words of one element differ by braid moves, and each is a sequence of mutations."""
    kind = near(size, types(letters), lambda t: roots(t) + (t.rank if frozen else -t.rank), rng)
    styles = rng.permutation(["lexicographic", "bipartite", "random"])[:2]
    words = (reduced_word(kind, style, rng) for style in styles)
    return f"{kind} w0: {styles[0]} vs {styles[1]}", *(
        word_quiver(cartan_matrix(kind), w, frozen) for w in words
    )


def double_words(frozen, size, rng):
    kind = near(size, types("ABCDEF"), lambda t: 2 * roots(t) + (t.rank if frozen else -t.rank), rng)
    u, v, x, y = (
        reduced_word(kind, style, rng) for style in ("lexicographic",) * 2 + ("bipartite", "random")
    )
    words = [-i for i in u] + v, shuffle_of([-i for i in x], y, rng)
    return f"{kind} (w0,w0): unmixed vs shuffled", *(
        word_quiver(cartan_matrix(kind), w, frozen) for w in words
    )


def braids(kinds, frozen, size, rng):
    """Rotating a positive braid keeps the class of the mutable part (Shen and Weng, arXiv:1904.07992)."""
    kinds = [kind for kind in kinds if kind.quiver().size <= max(3, size // 5)]
    kind = kinds[rng.integers(len(kinds))]
    cartan = cartan_matrix(kind)
    rank = len(cartan)
    length = size + (-rank if frozen else rank)
    word = [letter for _ in range(length) for letter in rng.permutation(rank)[: max(2, rank - 1)] + 1][
        :length
    ]
    word[:rank] = range(1, rank + 1)
    turned = word if frozen else word[length // 2 :] + word[: length // 2]
    other = braid_moved(cartan, turned, rng, not frozen)
    moves = "braid moves" if frozen else "rotation and braid moves"
    return f"{kind} braid of length {length}: {moves}", *(
        word_quiver(cartan, w, frozen) for w in (word, other)
    )


def full_twists(size, rng):
    options = itertools.product(range(3, 13), range(1, 6))
    n, twists = near(size, options, lambda o: (o[0] - 1) * (o[0] * o[1] - 1), rng)
    kind = Type("A", n - 1)
    words = reduced_word(kind, "lexicographic", rng) * 2 * twists, list(range(1, n)) * n * twists
    name = f"Delta^{2 * twists} on {n} strands vs T({n * twists},{n})"
    return name, *(word_quiver(cartan_matrix(kind), word) for word in words)


def reoriented(theory, rng):
    turn = np.triu(rng.random(theory.matrix.shape) < 0.5)
    return theory.sibling(np.where(turn | turn.T, theory.matrix.T, theory.matrix))


def factors(left, right, size, rng):
    options = [(x, y) for x in types(left, 20) for y in types(right, 20) if min(x.rank, y.rank) > 2]
    return near(size, options, lambda o: o[0].rank * o[1].rank, rng)


def products(left, right, size, rng):
    """Reflecting a factor at a source mutates each node of one copy of the other factor."""
    x, y = factors(left, right, size, rng)
    other = triangle_product(y.quiver(), reoriented(x.quiver(), rng))
    return f"{x} square {y} vs {y} triangle {x}", square_product(x.quiver(), y.quiver()), other


def product_and_braid(size, rng):
    """The triangle product with A_n is the quiver of the power n + 1 of a Coxeter element."""
    x, y = factors("ABDE", "A", size, rng)
    cartan = cartan_matrix(x)
    word = braid_moved(cartan, (rng.permutation(x.rank) + 1).tolist() * (y.rank + 1), rng, True)
    return (
        f"{x} square {y} vs a braid of type {x}",
        square_product(x.quiver(), y.quiver()),
        word_quiver(cartan, word),
    )


def random_plabic(k, n, rng):
    """Add random subsets while they are weakly separated from those chosen. Any such collection is a seed."""
    subsets = np.arange(1 << n, dtype=np.uint32)
    subsets = rng.permutation(subsets[sum(subsets >> bit & 1 for bit in range(n)) == k])
    faces = []
    while len(subsets):
        chosen, subsets = int(subsets[0]), subsets[1:]
        faces.append(frozenset(bit for bit in range(n) if chosen >> bit & 1))
        runs, last = np.zeros(len(subsets), np.int8), np.zeros(len(subsets), np.int8)
        for bit in range(n):
            side = (subsets >> bit & 1).astype(np.int8) - (chosen >> bit & 1)
            runs += (side != 0) & (side != last)
            last = np.where(side, side, last)
        subsets = subsets[runs <= 3]
    boundary = [plabic.interval(start, k, n) for start in range(n)]
    return plabic.plabic_quiver([face for face in faces if face not in boundary], boundary)


def grassmannians(frozen, size, rng):
    options = [(k, n) for n in range(6, LARGEST_PLABIC + 1) for k in range(3, n // 2 + 1)]
    return near(size, options, lambda o: (o[0] - 1) * (o[1] - o[0] - 1) + frozen * o[1], rng)


def plabic_graphs(frozen, size, rng):
    k, n = grassmannians(frozen, size, rng)
    other = random_plabic(k, n, rng)
    name = f"Gr({k},{n}): grid vs a random plabic graph"
    return name, plabic.grassmannian(k, n, frozen), other if frozen else mutable_part(other)


def product_and_plabic(size, rng):
    k, n = grassmannians(False, size, rng)
    product = triangle_product(Type("A", k - 1).quiver(), Type("A", n - k - 1).quiver())
    name = f"A{k - 1} triangle A{n - k - 1} vs a plabic graph of Gr({n - k},{n})"
    return name, product, mutable_part(random_plabic(n - k, n, rng))


def polygon_and_grassmannian(size, rng):
    """Fraser, arXiv:1702.00385: Gr(k, rk) and 2r flags of SL_k have the same mutable part."""
    options = itertools.product(range(3, 10), range(2, 30))
    k, r = near(size, options, lambda o: (o[0] - 1) * (o[0] * o[1] - o[0] - 1), rng)
    polygon = triangulations.surface(0, 0, [2 * r], k, seed=rng.integers(1 << 30))
    return f"SL{k} {2 * r}-gon vs Gr({k},{r * k})", polygon, plabic.grassmannian(k, r * k)


def surfaces(k, shape, frozen, size, rng):
    """Flips join all triangulations, and each is a sequence of mutations."""

    def nodes(option):
        genus, punctures, circles = option
        faces = 4 * genus - 4 + 2 * punctures + 2 * len(circles) + sum(circles)
        sides = (3 * faces + (sum(circles) if frozen else -sum(circles))) // 2
        return sides * (k - 1) + faces * (k - 1) * (k - 2) // 2

    options = {
        "polygon": [(0, 0, [points]) for points in range(4, 520)],
        "closed": [(g, p, []) for g in range(90) for p in range(1, 9) if g or p > 3],
        "bordered": [
            (g, p, c) for g in range(90) for p in range(5) for c in ([3], [1, 2], [4, 5], [2, 2, 3])
        ],
    }
    genus, punctures, circles = near(size, options[shape], nodes, rng)
    ends = (
        triangulations.surface(genus, punctures, circles, k, frozen, s) for s in (None, rng.integers(1 << 30))
    )
    return f"SL{k}, genus {genus}, {punctures} punctures, boundaries {circles}: fan vs random", *ends


def gluings(k, size, rng):
    genus = near(size, range(2, 90), lambda g: (2 * g - 1) * (k * k - 1), rng)
    opposite = [*range(2 * genus), *(~side for side in range(2 * genus))]
    other = triangulations.quiver_of(triangulations.fan(opposite), k)
    return (
        f"SL{k}, genus {genus}: commutators vs opposite sides",
        triangulations.surface(genus, 1, k=k),
        other,
    )


def framings(size, rng):
    """A quiver with a reddening sequence leads from its framing to its coframing."""
    x, y = factors("ADE", "A", size // 2, rng)
    product = square_product(x.quiver(), y.quiver())
    return f"({x},{y}): framed vs coframed", framed(product), framed(product, -1)


def canonical_and_squid(size, rng):
    """Both are tilting objects on one weighted projective line (Barot, Kussin and Lenzing, arXiv:0801.4540)."""
    count = int(rng.integers(3, 7))
    arms = sorted((1 + rng.multinomial(size - 2 - count, [1 / count] * count)).tolist())
    canonical, squid, start = [(1, 0, count - 2)], [(0, 1, 2)], 2
    for length in arms:
        path = [(node, node + 1, 1) for node in range(start, start + length - 1)]
        canonical += [(0, start, 1), *path, (start + length - 1, 1, 1)]
        squid += [(1, start, 1), *path, (start, 0, 1)]
        start += length
    name = f"canonical vs squid {tuple(length + 1 for length in arms)}"
    return name, from_arrows(size, canonical), from_arrows(size, squid)


def impurities(size, rng):
    """The toric phases of Y(p,q) differ in where their p - q impurities lie (arXiv:hep-th/0412279)."""
    p = size // 2
    q = int(rng.integers(math.ceil(p / 4), 3 * p // 4 + 1))

    def phase(pure):
        arrows = []
        for k, plain in zip(range(0, 2 * p, 2), pure, strict=True):
            cell = [(k + 1, k + 2, 2), (k + 2, k, 1), (k + 3, k + 1, 1)]
            arrows += [(k, k + 1, 2), *(cell if plain else [(k + 1, k + 2, 1), (k + 3, k, 1)])]
        return from_arrows(2 * p, arrows, [1] * (2 * p))

    pure = np.arange(p) < q
    return f"Y({p},{q}): impurities together vs scattered", phase(pure), phase(rng.permutation(pure))


def toric_phases(ranked, size, rng):
    """Square moves keep the toric diagram. The quivers come without their superpotentials."""
    while True:
        points = rng.integers(0, 2 + math.isqrt(size), (rng.integers(4, 9), 2)).tolist()
        points = [(0, 0), (1, 0), (0, 1), *map(tuple, points)]
        polygon = polygons.hull(points)
        if len(polygon) > 3 and 0.85 * size <= polygons.doubled_area(polygon) <= size:
            ends = [from_polygon(polygon)] * 2
            for _ in range(size * size // 2):
                ends[1] = ends[1].dualize(rng.choice(ends[1].squares()))
            if not any((a * a.T).any() for a in (end.adjacency() for end in ends)):
                break
    quivers = (Theory.from_exchange(end.adjacency() - end.adjacency().T) for end in ends)
    name = f"toric diagram with corners {' '.join(f'{x},{y}' for x, y in polygon)}: two phases"
    return name, *(quiver.with_ranks([1] * quiver.size) if ranked else quiver for quiver in quivers)


def divide(strands, word):
    """Return the quiver of the curves that cross as in ``word``: a node for each crossing, and each bounded region."""
    return word_quiver(
        cartan_matrix(Type("A", strands - 1)), [s * i * (-1) ** i for i in word for s in (1, -1)]
    )


def lines(size, rng):
    """Two morsifications of n lines through a point (Fomin, Pylyavskyy, Shustin and Thurston, arXiv:1711.10598)."""
    n = near(size, range(4, 24), lambda n: (n - 1) ** 2, rng)
    words = (reduced_word(Type("A", n - 1), style, rng) for style in ("lexicographic", "random"))
    return f"divides of {n} lines", *(divide(n, word) for word in words)


def divides(braid, size, rng):
    """Moving a curve over a crossing is a sequence of mutations. A divide has the link of its word there and back."""
    strands = int(rng.integers(4, 5 + size // 25))
    cartan = cartan_matrix(Type("A", strands - 1))
    word = [int(i) for _ in range(size) for i in rng.permutation(strands - 1)[:-1] + 1][
        : (size + strands - 1) // 2
    ]
    word[: strands - 1] = range(1, strands)
    moved = braid_moved(cartan, word, rng, False)
    other = word_quiver(cartan, moved + moved[::-1]) if braid else divide(strands, moved)
    name = f"divide with {len(word)} crossings on {strands} strands vs {'its braid' if braid else 'another'}"
    return name, divide(strands, word), other


def double_braids(size, rng):
    """The letters of two braids may be shuffled in any way (Shen and Weng, arXiv:1904.07992)."""
    kinds = [kind for kind in types("ABDE", 9) if kind.rank <= max(3, size // 8)]
    kind = kinds[rng.integers(len(kinds))]
    word = [int(i) for _ in range(size) for i in rng.permutation(kind.rank) + 1][: size + kind.rank]
    first, second = word[: len(word) // 2], [-i for i in word[len(word) // 2 :]]
    words = first + second, shuffle_of(first, second, rng)
    return f"{kind} double braid of length {len(word)}: unmixed vs shuffled", *(
        word_quiver(cartan_matrix(kind), w) for w in words
    )


def affine_products(size, rng):
    kinds = [Type("D", n, 1) for n in range(4, 16)] + [Type("E", n, 1) for n in (6, 7, 8)]
    x, y = near(size, itertools.product(kinds, kinds), lambda o: (o[0].rank + 1) * (o[1].rank + 1), rng)
    first, second = (
        triangle_product(*(reoriented(kind.quiver(), rng) for kind in pair)) for pair in ((x, y), (y, x))
    )
    return f"{x} triangle {y} vs {y} triangle {x}, reoriented", first, second


def trees(size, rng):
    """All orientations of a tree are joined by reflections."""
    tree = from_arrows(size, [(int(rng.integers(max(0, i - 6), i)), i, 1) for i in range(1, size)])
    product = triangle_product(small := tree.permuted(range(size // 3)), Type("A", 3).quiver())
    return (
        f"a tree on {small.size} nodes with A3: triangle vs square",
        product,
        square_product(reoriented(small, rng), Type("A", 3).quiver()),
    )


_AFFINE = [Type("A", (1, 2), 1), Type("A", (2, 2), 1), Type("D", 4, 1), Type("CC", 2, 1), Type("E", 6, 1)]

FAMILIES = {
    **{
        f"{family}{', frozen' * frozen}": partial(build, frozen)
        for family, build in {
            "reduced words, A": partial(reduced_words, "A"),
            "reduced words, B and C": partial(reduced_words, "BCF"),
            "reduced words, D": partial(reduced_words, "D"),
            "reduced words, E": partial(reduced_words, "E"),
            "double words": double_words,
            "braids": partial(braids, types("A", 10)),
            "braids, other types": partial(braids, types("BDEFG", 8) + _AFFINE),
            "plabic graphs": plabic_graphs,
            "SL3 polygons": partial(surfaces, 3, "polygon"),
            "SL4 polygons": partial(surfaces, 4, "polygon"),
            "SL2 bordered surfaces": partial(surfaces, 2, "bordered"),
            "SL3 bordered surfaces": partial(surfaces, 3, "bordered"),
            "SL4 bordered surfaces": partial(surfaces, 4, "bordered"),
            "SL5 bordered surfaces": partial(surfaces, 5, "bordered"),
        }.items()
        for frozen in (False, True)
    },
    **{f"SL{k} closed surfaces": partial(surfaces, k, "closed", False) for k in (2, 3, 4)},
    **{f"SL{k} gluings": partial(gluings, k) for k in (2, 3)},
    "full twists": full_twists,
    "products with A": partial(products, "ADE", "A"),
    "products of D and E": partial(products, "DE", "DE"),
    "products, valued": partial(products, "BCF", "ABD"),
    "products of trees": trees,
    "products and braids": product_and_braid,
    "products and plabic graphs": product_and_plabic,
    "polygons and Grassmannians": polygon_and_grassmannian,
    "framings": framings,
    "canonical and squid": canonical_and_squid,
    "toric phases": impurities,
    "toric diagrams": partial(toric_phases, False),
    "toric diagrams, ranked": partial(toric_phases, True),
    "divides of lines": lines,
    "divides": partial(divides, False),
    "divides and braids": partial(divides, True),
    "double braids": double_braids,
    "products, affine": affine_products,
}


def pairs(seed=0, sizes=SIZES, families=None):
    """Yield the pairs of ``families`` (by default all), family by family. Repeats and equal quivers are left out."""
    for family in families or FAMILIES:
        seen = set()
        for size in sizes:
            rng = np.random.default_rng([seed, size, zlib.crc32(family.encode())])
            name, source, target = FAMILIES[family](size, rng)
            if name not in seen and source.isomorphism(target) is None:
                seen.add(name)
                yield Pair(family, name, source, target.permuted(rng.permutation(target.size)))


if __name__ == "__main__":
    print("| Family | Pair | Nodes |\n| --- | --- | --- |")
    for pair in pairs():
        print(f"| {pair.family} | {pair.name} | {pair.source.size} |")
