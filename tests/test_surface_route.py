"""Any two quivers of one surface get a path, and nothing else does."""

import numpy as np
import pytest

from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.products import framed
from sage_seiberg.catalogue.triangulations import surface
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.methods.surfaces import surface_route
from sage_seiberg.proofs import finite
from sage_seiberg.search.budget import Budget


def walked(theory, rng, relabel=True):
    """Random mutations reach self-folded triangles and tags."""
    theory = theory.dualize(rng.choice(theory.gauge, 10 * theory.size))
    return theory.permuted(rng.permutation(theory.size)) if relabel else theory


def route(source, target, labelled=False):
    word = surface_route(source, target, Budget(), labelled).word
    assert source.dualize(word).isomorphism(target, labelled) is not None
    return word


@pytest.mark.parametrize("genus", [0, 1, 2])
@pytest.mark.parametrize("punctures", [0, 1, 4])
@pytest.mark.parametrize("boundaries", [(), (7,), (1, 3), (2, 2, 2)])
def test_two_members_of_a_surface_s_class_are_joined(genus, punctures, boundaries):
    rng = np.random.default_rng(genus)
    punctures += 0 if boundaries else 1 if genus else 4
    for frozen, labelled in (False, False), (True, False), (True, Labelled.FROZEN):
        seed = surface(genus, punctures, boundaries, frozen=frozen)
        route(walked(seed, rng, not labelled), walked(seed, rng, not labelled), labelled)


@pytest.mark.parametrize("name", ["B12", "C9", "affine BC7", "affine CD8", "affine BB6", "A5 + D7 + A1 + B6"])
def test_orbifolds_and_sums_are_joined(name):
    rng = np.random.default_rng(0)
    route(walked(named(name), rng), walked(named(name), rng))


@pytest.mark.parametrize("scales", [(2, 1), (1, 2)])
def test_an_orbifold_with_a_handle_is_joined(scales):
    seed, rng = surface(1, 2, [1, 1, 1], frozen=True), np.random.default_rng(1)
    b, pending = np.array(seed.exchange), seed.weights == 0
    orbifold = Theory.from_exchange(
        b * np.where(pending, scales[0], 1)[:, None] * np.where(pending, scales[1], 1)
    )
    assert finite.parts(orbifold)[0].kind.is_orbifold
    route(walked(orbifold, rng), walked(orbifold, rng))


@pytest.mark.parametrize("genus", [5, 20])
def test_words_on_closed_surfaces_are_short_and_carry_unit_ranks(genus):
    source, target = (surface(genus, 1, seed=seed).with_ranks([1] * (6 * genus - 3)) for seed in (None, 1))
    assert len(route(source, target)) < 5 * source.size


@pytest.mark.parametrize("k", [3, 4, 6])
@pytest.mark.parametrize("shape", [(0, 0, [7]), (0, 2, [1]), (0, 6, []), (1, 2, [1, 2]), (2, 1, [])])
def test_two_triangulations_for_sl_k_are_joined(k, shape):
    rng = np.random.default_rng(k)
    for frozen, labelled in (False, False), (True, False), (True, Labelled.FROZEN):
        source, target = (surface(*shape, k, frozen, seed) for seed in (k, None))
        route(source, target if labelled else target.permuted(rng.permutation(target.size)), labelled)


def test_flips_for_sl_k_carry_unit_ranks():
    route(*(surface(2, 1, k=4, seed=seed).with_ranks([1] * 45) for seed in (None, 1)))


def test_other_pairs_are_declined():
    torus, grid = surface(1, 4), named("Gr(4,9)")
    for source, target in (
        (torus, surface(2, 2)),
        (torus, grid),
        (surface(1, 4, k=3), surface(2, 2, k=3)),
        (surface(1, 4, k=3), surface(1, 4, k=3).dualize([31])),
        (grid, grid.dualize([5])),
        (framed(torus), framed(torus, -1)),
    ):
        assert not surface_route(source, target, Budget())
