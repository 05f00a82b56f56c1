"""Naming a theory from any member of its class."""

import subprocess
import sys

import numpy as np
import pytest

from sage_seiberg import SeibergQuiver
from sage_seiberg.analysis.identify import identify
from sage_seiberg.catalogue.families import cycle, orbifold
from sage_seiberg.catalogue.names import FIGURE_37, FIGURE_38, IN_DISTRIBUTION, named
from sage_seiberg.catalogue.plabic import grassmannian
from sage_seiberg.catalogue.products import framed, mutable_part, triangle_product
from sage_seiberg.core.walks import scrambled


def check(theory, match):
    """Replay the match, and return every name of its end."""
    start = theory if match.factor else theory.with_ranks(None)
    target = named(match.name)
    target = target.with_ranks(match.factor and [match.factor * rank for rank in target.ranks])
    assert start.dualize(match.word) == target.permuted(match.relabeling)
    return match.name, *match.aliases


@pytest.mark.parametrize(
    "name", [*IN_DISTRIBUTION, *FIGURE_37, *FIGURE_38, "L(2,5,3)", "C3/Z7(1,2,4)", "C3/Z4xZ4"]
)
def test_a_scrambled_seed_is_named_with_its_factor(name):
    seed = named(name)
    theory = scrambled(
        seed.with_ranks(seed.ranks and [7 * rank for rank in seed.ranks]), 6, np.random.default_rng(0)
    )
    match = identify(theory)
    assert {"Q1": "A4", "Q2": "D4", "Q3": "E6", "Q12": "A7", "Q15": "affine E6"}.get(name, name) in check(
        theory, match
    )
    assert match.factor == (7 if seed.ranked else None)


@pytest.mark.parametrize(
    ("orders", "action"),
    [(12, (2, 3, 7)), ([6, 2], [(1, 1, 4), (0, 1, 1)]), ([2, 8], [(1, 1, 0), (2, 5, 1)])],
)
def test_an_orbifold_in_any_presentation_is_named(orders, action):
    theory = orbifold(orders, action)
    match = identify(theory)
    assert check(theory, match)[0].startswith("C3/")
    assert (match.factor, match.word) == (1, [])


def test_ranks_that_are_no_multiple_of_the_catalogue_s_match_the_arrows_alone():
    theory = named("F0").with_ranks([1, 2, 1, 2])
    match = identify(theory, timeout=2)
    assert "F0" in check(theory, match)
    assert match.factor is None


def test_the_conifold_and_sqcd_are_named_with_their_ranks():
    for name, expected in [("conifold(3001,3004)", ("conifold(1,4)", 1)), ("conifold(5,5)", ("conifold", 5))]:
        assert identify(named(name))[:2] == expected
    magnetic = named("SQCD(4,10)").dualize([0])
    assert identify(magnetic)[:3] == ("SQCD(2,5)", 2, [0])


@pytest.mark.parametrize("name", ["(A3,D4)", "(A2,E6)", "(D4,D5)", "(A3,B4)", "(A12,D9)", "(E6,F4)"])
def test_a_product_keeps_its_own_name(name):
    theory = scrambled(named(name), 0, np.random.default_rng(0))
    assert check(theory, identify(theory))[0] == name


def test_a_triangle_product_is_named_by_a_path():
    for first, second, name in ("D5", "A3", "(A3,D5)"), ("A3", "A4", "Gr(4,9)"):
        theory = triangle_product(named(first), named(second))
        names = check(theory, identify(theory))
        assert names[0] == name
    assert "(A3,A4)" in names


@pytest.mark.parametrize(
    ("theory", "name"), [(framed(named("D6")), "D6"), (grassmannian(4, 9, True), "Gr(4,9)")]
)
def test_with_frozen_nodes_the_mutable_part_is_named(theory, name):
    theory = scrambled(theory, 5, np.random.default_rng(0))
    match = identify(theory)
    assert (match.name, match.mutable_part) == (name, True)
    assert mutable_part(theory.dualize(match.word)) == named(name).permuted(match.relabeling)
    found = SeibergQuiver.from_theory(theory).identify()
    assert repr(found).startswith(f"the mutable part is {name}, ")
    assert found.path.target().is_isomorphic(SeibergQuiver.from_theory(named(name)))


def test_the_applet_s_framed_d6_is_named(shared):
    found = SeibergQuiver.read(shared / "cases/files/applet_framed_d6.qmu").identify()
    assert (found.name, found.mutable_part) == ("D6", True)


def test_a_quiver_outside_the_catalogue_gets_no_name():
    assert identify(cycle(3, 4, 5), timeout=1) is None


def test_identifying_does_not_import_sage():
    code = (
        "import sys; from sage_seiberg.analysis.identify import identify;"
        "from sage_seiberg.catalogue.names import named;"
        "print(identify(named('Q12')).name, 'sage' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["A7", "False"]
