"""The catalogue's formulas, against the paper's figures, known identities and outside tilings."""

import json
from itertools import product
from math import gcd

import pytest

from sage_seiberg.catalogue.dynkin import EXCEPTIONAL
from sage_seiberg.catalogue.names import FIGURE_37, FIGURE_38, FORMS, IN_DISTRIBUTION, model, named
from sage_seiberg.core.theory import Theory


def test_every_seed_of_the_paper_has_its_arrows_ranks_and_node_order(shared):
    seeds = json.loads((shared / "cases/seed_theories.json").read_text())
    for seed in seeds:
        theory = Theory.from_adjacency(seed["adjacency"], seed["ranks"])
        assert named(seed["name"]) == theory, seed["name"]
        if seed.get("also") not in (None, "A7", "X7"):
            assert named(seed["also"]) == theory
    assert list(IN_DISTRIBUTION) == [seed["name"] for seed in seeds if seed["group"] == "in-distribution"]


def test_the_formulas_give_the_quivers_of_outside_brane_tilings(shared):
    tilings = {
        q["name"]: q for q in json.loads((shared / "outside/brane_tilings.json").read_text())["quivers"]
    }
    names = {
        "Conifold=Y10": "conifold", "C^3/2x2": "C3/Z2xZ2", "F2=C^3/(1,1,2)": "Y(2,2)", "L152": "L(1,5,2)",
        "PdP3a=C^3/(1,2,3)": "C3/Z6(1,2,3)", "PdP5c=C^3/4x2": "C3/Z4xZ2", "PdP6=C^3/3x3": "dP6",
        "Y30": "Y(3,0)", "Y32=L153": "L(1,5,3)", "C^3/(1,1,4)": "C3/Z6",
    }  # fmt: skip
    for theirs, ours in names.items():
        tiling = Theory.from_adjacency(tilings[theirs]["adjacency"], tilings[theirs]["ranks"])
        assert named(ours).key() in (tiling.key(), tiling.opposite().key()), ours


def test_every_seed_with_ranks_is_free_of_anomalies():
    theories = {name: named(name) for name in (*IN_DISTRIBUTION, *FIGURE_37, *FIGURE_38, "dP8", "C3/Z2xZ6")}
    assert [name for name, q in theories.items() if not q.ranked] == ["Q1", "Q2", "Q3", "Q12", "Q15"]
    assert not any(any(q.anomalies()) for q in theories.values() if q.ranked)


def test_labc_has_a_plus_3b_fields_and_no_anomaly():
    for a, c, b in product(range(1, 9), repeat=3):
        if a < c < b and gcd(a, b, c) == 1:
            theory = named(f"L({a},{b},{c})")
            assert (theory.arrows.sum(), any(theory.anomalies())) == (a + 3 * b, False)


@pytest.mark.parametrize(
    ("first", "second"),
    [("Y(3,3)", "C3/Z6"), ("L(1,3,2)", "dP1"), ("L111", "conifold"), ("C^3/Z_3", "dP0"), ("Y^{2,0}", "f0"),
     ("Q13", "X7"), ("Q1(9)", "A9"), ("C3/Z3xZ3(1,0,2)(0,1,2)", "dP6"), ("E9", "affine E8")],
)  # fmt: skip
def test_known_identities_hold(first, second):
    assert named(first).with_ranks(None).key() == named(second).with_ranks(None).key()


def test_every_name_that_the_package_prints_is_accepted():
    assert all(model(name).theory.size for form in FORMS.split(", ") for name in form.split(" to "))
    assert all(named(str(kind)) == kind.quiver() for kind in EXCEPTIONAL)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("dP9", "dP0 to dP8"), ("Y(2,3)", "q <= p"), ("C3/Z2", "adjoint"), ("L(1,2,1)", "adjoint"),
     ("L(2,10,4)", "gcd"), ("C3/Z5(1,1,1)", "add up to 0"), ("C3/Z6(2,2,2)", "faithful"), ("A0", "at least 1"),
     ("E5", "no mutation type"), ("quux", "no theory is named"), ("A99999999999999999999", "limit"),
     ("C3/Z99999999999xZ7", "limit"), ("Gr(9999,99999)", "limit"), ("Y(99999999999,1)", "limit")],
)  # fmt: skip
def test_a_bad_name_is_refused_with_its_cause(name, cause):
    with pytest.raises(ValueError, match=cause):
        named(name)
