"""The constructions give the quivers that the literature says they do."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from sage_seiberg import SeibergQuiver
from sage_seiberg.catalogue import plabic, products, triangulations, words
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import named
from sage_seiberg.face import constructions, sage_loader
from sage_seiberg.methods.solve import solve
from sage_seiberg.proofs import finite
from sage_seiberg.proofs.surfaces import Surface, surface

natural = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "natural_pairs.py"))


@pytest.mark.parametrize("product", [products.square_product, products.triangle_product])
@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("A2", "A2", "D4"),
        ("A2", "A3", "E6"),
        ("A4", "A2", "E8"),
        ("A3", "A3", "elliptic E7"),
        ("A2", "D4", "elliptic E6"),
        ("A1", "B4", "B4"),
        ("B2", "A2", "F4"),
    ],
)
def test_small_products_have_their_known_types(product, first, second, kind):
    assert finite.describe(product(named(first), named(second))) == kind


@pytest.mark.parametrize("name", ["A4", "B3", "C4", "D5", "E6", "E7", "E8", "F4", "G2"])
def test_cartan_matrices_and_longest_words_are_sage_s(name):
    theirs = sage_loader.load().CartanType(name)
    kind = Type(name[0], int(name[1]))
    assert words.cartan_matrix(kind).tolist() == [list(row) for row in theirs.cartan_matrix()]
    word = natural["reduced_word"](kind, "random", np.random.default_rng(0))
    assert 2 * len(word) == theirs.coxeter_number() * kind.rank
    assert constructions.word_quiver(name, word, True) == constructions.word_quiver(theirs, word, True)


@pytest.mark.parametrize(
    ("name", "before", "after", "node"),
    [("A3", [3, 1, 2, 1, 3], [3, 2, 1, 2, 3], 1), ("B2", [2, 1, -1, 2], [2, -1, 1, 2], 1)],
)
def test_a_braid_move_or_an_exchange_of_signs_is_one_mutation(name, before, after, node):
    source, target = (constructions.word_quiver(name, word, frozen=True) for word in (before, after))
    assert source.seiberg_dual(node).is_isomorphic(target)


def test_affine_words_use_the_letter_zero():
    quiver = constructions.word_quiver(["A", 1, 1], [0, 1, 0, 1])
    assert quiver.is_isomorphic(SeibergQuiver([[0, 2], [-2, 0]]))


@pytest.mark.parametrize(("k", "n"), [(2, 5), (3, 7), (4, 8), (5, 8), (4, 11)])
def test_every_exchange_relation_of_a_grassmannian_is_homogeneous(k, n):
    quiver, (inner, boundary) = plabic.grassmannian(k, n, True), plabic.grassmannian_faces(k, n)
    degrees = np.array([[point in face for point in range(n)] for face in inner + boundary], int)
    assert not (np.array(quiver.exchange)[: len(inner)] @ degrees).any()
    assert products.mutable_part(quiver) == plabic.grassmannian(k, n)


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize(
    "shape", [(0, 5, ()), (3, 1, ()), (0, 3, (1,)), (0, 2, (2,)), (1, 0, (1,)), (2, 3, (1, 2, 5))]
)
def test_a_triangulation_is_recognised_as_its_surface(shape, seed):
    assert surface(triangulations.surface(*shape, seed=seed)) == Surface(*shape)


def test_small_higher_rank_polygons_have_their_known_types():
    for points, k, kind in [(3, 4, "A3"), (3, 5, "D6"), (4, 3, "D4"), (5, 3, "E7"), (4, 4, "elliptic E7")]:
        assert finite.describe(triangulations.surface(0, 0, [points], k, seed=2)) == kind


@pytest.mark.parametrize("family", [name for name in natural["FAMILIES"] if ", E" not in name])
def test_small_natural_pairs_are_dual(family):
    for pair in natural["pairs"](1, (11,), [family]):
        assert pair.source.size > 20 or solve(pair.source, pair.target).status == "dual"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: constructions.square_product("dP0", "A2"), "oriented cycle"),
        (lambda: constructions.square_product("affine A(1,2)", "A2"), "sources and sinks"),
        (lambda: constructions.triangle_product("A30", "A30"), "limit"),
        (lambda: constructions.word_quiver("A2", [1, 0, 1]), "letters are 1, 2"),
        (lambda: constructions.word_quiver("A2", [1, 2]), "no mutable node"),
        (lambda: constructions.word_quiver("A2", [1, 2] * 10**4), "limit"),
        (lambda: constructions.word_quiver("A1+1", [1, 1]), "no Cartan type"),
        (lambda: constructions.word_quiver([[2, -1], [0, 2]], [1, 1]), "not symmetrizable"),
        (lambda: constructions.surface(2), "too few marked points"),
        (lambda: constructions.surface(0, 2), "too few marked points"),
        (lambda: constructions.surface(10**30, 1), "limit"),
        (lambda: constructions.surface(1, 1, 2), "is a list"),
    ],
)
def test_bad_constructions_are_refused_with_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
