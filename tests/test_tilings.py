"""Brane tilings: diagrams, phases, charges and constructed paths."""

import json
import random

import pytest

from sage_seiberg import SeibergQuiver, ToricDiagram, classify, theories
from sage_seiberg.catalogue.toric import PSEUDO_DEL_PEZZO

typed = SeibergQuiver.from_superpotential
REFLEXIVE = {"dP0": 1, "dP1": 1, "dP2": 2, "dP3": 4, "F0": 2, "F2": 1} | {
    f"PdP{name}": count for name, count in zip(PSEUDO_DEL_PEZZO, (1, 1, 3, 2, 3, 1, 4, 2, 1, 1), strict=True)
}


def random_points(rng, width, height):
    return [
        (0, 0),
        (width, 0),
        (1, height),
        *((rng.randint(0, width), rng.randint(0, height)) for _ in range(4)),
    ]


def far_phase(quiver, rng, sign=1):
    tiling, word = quiver._model.potential.toric.tiling, []
    for _ in range(5 * tiling.size if tiling.squares() else 0):
        word.append(rng.choice(tiling.squares()))
        tiling = tiling.dualize(word[-1])
    terms = [(sign * c, names) for c, names in quiver.seiberg_dual(word).superpotential()]
    return typed(rng.sample(terms, len(terms)))


def test_every_polygon_gets_a_tiling_with_its_diagram_and_a_name_that_gives_it_back():
    rng = random.Random(0)
    for _ in range(40):
        points = random_points(rng, rng.randint(1, 6), rng.randint(1, 5))[: rng.randint(3, 7)]
        quiver = theories.toric([(x + 7 * y - 3, -y) for x, y in points])
        assert quiver.is_consistent() and quiver.toric_diagram() == ToricDiagram(points)
        assert theories.named(quiver.identify().name).toric_diagram() == ToricDiagram(points)


def test_the_30_reflexive_tilings_fall_into_16_classes():
    phases = {name: theories.named(name).toric_phases().up_to_reversal() for name in REFLEXIVE}
    assert {name: len(found) for name, found in phases.items()} == REFLEXIVE
    result = classify(typed(phase.superpotential()) for found in phases.values() for phase in found)
    assert (list(map(len, result.classes)), result.undecided) == (list(REFLEXIVE.values()), [])
    assert all(result.path(members[-1]).target().is_toric() for members in result.classes)
    assert "toric diagram" in result.reason(3, 8)


@pytest.mark.parametrize(
    ("name", "a"),
    [("C^3", 1 / 4), ("conifold", 27 / 64), ("F0", 27 / 32), ("F2", 1), ("dP3", 9 / 8), ("SPP", 3 * 3**0.5 / 8),
     ("dP1", 13 * 13**0.5 - 46), ("Y(4,1)", 1.700921), ("Y(4,3)", 1.830233)],
)  # fmt: skip
def test_a_has_its_known_value_and_w_has_charge_2(name, a):
    quiver = theories.named(name)
    assert quiver.central_charge() == pytest.approx(a, abs=1e-6)
    charges = quiver.r_charges()
    assert all(sum(map(charges.get, names)) == pytest.approx(2) for _, names in quiver.superpotential())


def test_sqcd_and_its_dual_have_seiberg_s_charges():
    electric = theories.sqcd(3, 5)
    assert set(electric.r_charges().values()) == {0.4}
    assert sorted(electric.seiberg_dual(0).r_charges().values()) == [0.6, 0.6, 0.8]
    assert electric.seiberg_dual(0).central_charge() == pytest.approx(electric.central_charge())


@pytest.mark.parametrize(("width", "height", "beta"), [(6, 6, 1), (14, 2, 1), (5, 4, 3), (12, 1, -1)])
def test_far_phases_are_joined_by_constructed_square_moves(width, height, beta):
    rng = random.Random(width)
    terms = theories.toric([(width - 1, height), *random_points(rng, width, height)]).superpotential().terms()
    quiver = typed([(beta * terms[0][0], terms[0][1]), *terms[1:]])
    first, second = far_phase(quiver, rng), far_phase(quiver, rng, -1)
    result = first.find_dual_path(second)
    assert result.stage == "square moves" and all(phase.is_toric() for phase in result.path.theories())
    assert len(result.path.redefinition()) == len(second.fields())


def test_a_phase_is_the_end_of_its_path_and_a_limit_cuts_the_list():
    quiver = theories.named("PdP4a").relabel("abcdefg")
    phases = quiver.toric_phases()
    assert [quiver.seiberg_dual(path) for path in phases.paths()] == list(phases)
    assert len({phase.relabel("gfedcba").canonical_label() for phase in [*phases, *phases]}) == len(phases)
    cut = theories.Ypq(10, 0).toric_phases(max_states=7)
    assert (len(cut), cut.complete) == (7, False)


def test_what_has_no_diagram_says_why():
    with pytest.raises(ValueError, match="not consistent"):
        typed("A B X Y - A B Y X").toric_diagram()
    with pytest.raises(ValueError, match="no brane tiling"):
        typed("X11^3").toric_diagram()
    with pytest.raises(ValueError, match="bare quiver"):
        theories.del_pezzo(4).toric_diagram()
    with pytest.raises(ValueError, match="one line"):
        theories.toric([(0, 0), (1, 1), (2, 2)])
    with pytest.raises(ValueError, match="limit"):
        theories.toric([(0, 0), (10**9, 0), (0, 10**9)])


def test_the_outside_polygons_have_their_diagram_charge_and_phases(shared):
    for case in json.loads((shared / "cases/toric.json").read_text())["cases"]:
        first, *others = (typed(**phase) for phase in case["phases"])
        assert first.toric_diagram().vertices() == list(map(tuple, case["vertices"]))
        assert first.central_charge() == pytest.approx(case["a"], abs=1e-6)
        phases = first.toric_phases()
        counts = case["toric_phases_keeping_arrow_direction"], case["toric_phases"]
        assert (len(phases), len(phases.up_to_reversal())) == counts
        assert all(first.is_dual_to(other) is True for other in others)
