"""Mutation types and finiteness, against Sage's standard quivers and against enumerated classes."""

import json
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from sage_seiberg import SeibergQuiver, theories
from sage_seiberg.catalogue.dynkin import EXCEPTIONAL, Type
from sage_seiberg.catalogue.names import FIGURE_37, FIGURE_38, IN_DISTRIBUTION, named
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.face import sage_loader
from sage_seiberg.face.mutation_types import sage_type
from sage_seiberg.proofs import coefficients, finite
from sage_seiberg.proofs.surfaces import Surface, surface
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget

sage = sage_loader.load()
FINITE = [
    *EXCEPTIONAL,
    *(Type(letter, n) for letter in "ABCD" for n in (1, 2, 3, 4, 5, 9, 100) if letter == "A" or n > 1),
    *(Type(letter, n, 1) for letter in ("BB", "CC", "BC") for n in (2, 3, 4, 99)),
    *(
        Type(letter, n, 1)
        for letter in ("BD", "CD", "D")
        for n in (3, 4, 5, 11, 99)
        if (letter, n) != ("D", 3)
    ),
    *(Type("A", pair, 1) for pair in [(1, 1), (1, 2), (2, 2), (1, 3), (3, 4), (40, 60)]),
    *[Type("G", 2), Type("BC", 1, 1), Type("R2", (3, 3)), Type("R2", (2, 5))],
    *[Type("GR", (3, 7)), Type("GR", (4, 8)), Type("GR", (3, 9)), Type("TR", 3), Type("TR", 4)],
]
INFINITE = ["E10", "Gr(3,10)", "T(3,3,4)", "T(2,4,5)", "AE(1,1)", "AE(2,3)", "BE5", "CE6", "DE6", "DE7"]


def enumerated(theory, most=20_000):
    """Return the class, or None if it has more than ``most`` members."""
    ball = Ball(theory).grow(budget=Budget(most, None))
    return [ball.store.theory(state) for state in range(len(ball.store))] if ball.complete else None


@pytest.mark.parametrize("kind", [kind for kind in FINITE if kind != Type("D", 2)], ids=str)
def test_a_finite_type_is_recognised_from_scrambled_members(kind):
    expected, rng = sage_type(kind), np.random.default_rng(0)
    for seed in (SeibergQuiver(expected).theory, kind.quiver()):
        for steps in (0, 5, 20 * seed.size):
            quiver = SeibergQuiver.from_theory(scrambled(seed, steps, rng))
            assert quiver.mutation_type() is expected
            assert quiver.is_mutation_finite() is True


@pytest.mark.parametrize("name", INFINITE)
def test_an_infinite_type_is_named_by_a_path(name):
    quiver = SeibergQuiver.from_theory(scrambled(named(name), 8, np.random.default_rng(1)))
    kind = quiver.mutation_type()
    assert not kind.is_mutation_finite()
    assert quiver.is_mutation_finite() is False
    assert SeibergQuiver(kind).identify().name == quiver.identify().name == name


def sage_names(most):
    """Yield a name of each of Sage's irreducible types with up to ``most`` nodes, and some that it refuses."""
    ranks = range(1, most + 1)
    yield from ([letter, n] for letter in [*"ABCDEFGX", "BE", "CE", "DE"] for n in ranks)
    yield from ([letter, n, 1] for letter in ["D", "BB", "CC", "BC", "BD", "CD"] for n in ranks)
    yield from (list(kind) for kind in EXCEPTIONAL if kind.twist)
    yield from (["TR", n] for n in ranks if n * (n + 1) <= 2 * most)
    for p, q in combinations_with_replacement(ranks, 2):
        yield from [["A", [p, q], 1], ["AE", [p, q]]] * (p + q <= most) + [["R2", [p, q]]] * (q < 7)
        yield from [["GR", [p + 1, p + q + 2]]] * (p * q <= most)
        yield from (["T", [p, q, r]] for r in range(q, most + 3 - p - q) if p > 1)


def test_every_type_of_sage_s_comes_back_from_its_standard_quiver():
    count = 0
    for name in sage_names(40):
        try:
            kind = sage_type(
                Type(name[0], tuple(name[1]) if isinstance(name[1], list) else name[1], *name[2:])
            )
        except ValueError:
            continue
        assert SeibergQuiver(name).mutation_type() is kind
        count += 1
    assert count > 3000


def test_a_reducible_type_converts_both_ways():
    kind = sage.QuiverMutationType([["B", 3], ["A", 1], ["D", 4, 1], ["G", 2], ["AE", [1, 1]]])
    quiver = SeibergQuiver(kind).seiberg_dual([1, 5, 6, 9, 12, 2])
    assert quiver.mutation_type() is kind
    assert quiver.identify().name == "B3 + A1 + affine D4 + G2 + AE(1,1)"


@pytest.mark.filterwarnings("ignore:Having frozen nodes")
def test_every_catalogue_theory_converts_to_a_cluster_quiver_and_back():
    for name in (
        *IN_DISTRIBUTION,
        *FIGURE_37,
        *FIGURE_38,
        "L(1,5,2)",
        "C3/Z4xZ4",
        "Gr(4,9)",
        "F4",
        "SQCD(2,5)",
    ):
        quiver = theories.named(name)
        assert SeibergQuiver(quiver.cluster_quiver(), quiver.ranks()) == quiver


def test_the_answers_that_sage_gets_wrong():
    affine_d4 = SeibergQuiver(sage.ClusterQuiver(["D", 4, 1]).b_matrix())
    assert affine_d4.mutation_type() is sage.QuiverMutationType(["D", 4, 1])
    assert len(affine_d4.mutation_class()) == 10
    assert SeibergQuiver(sage.matrix([[0, 3, 0], [-3, 0, 0], [0, 0, 0]])).is_mutation_finite() is True
    labelled = sage.ClusterQuiver(
        sage.matrix([[0, 1, 0], [-1, 0, 2], [0, -2, 0]]), user_labels=["c", "a", "b"]
    )
    assert SeibergQuiver(labelled).is_mutation_finite() is False
    assert SeibergQuiver(sage.matrix([[0, 2], [-2, 0], [1, 0]])).is_mutation_finite() is False
    assert (
        SeibergQuiver(sage.matrix([[0, 1, 0], [-1, 0, 1], [0, -1, 0], [3, 0, 0]])).is_mutation_finite()
        is True
    )


def extensions(quiver):
    """Yield ``quiver`` with one more node, in every way with weights up to 4."""
    weights = (12 * quiver.weights).tolist()
    labels = [(a, b) for a in range(1, 5) for b in range(1, 5) if a * b <= 4]
    for new in {weight * b // a for weight in weights for a, b in labels}:
        edges = [
            [(s * a, -s * b) for a, b in labels if new * a == old * b for s in (1, -1)] for old in weights
        ]
        for choice in product(*([(0, 0), *options] for options in edges)):
            row, column = zip(*choice, strict=True)
            if any(row):
                rows = [[*old, entry] for old, entry in zip(quiver.exchange, column, strict=True)]
                yield Theory.from_exchange([*rows, [*row, 0]])


def test_on_up_to_four_nodes_the_type_is_a_complete_invariant_of_the_finite_classes():
    level = [named(name) for name in ("A2", "B2", "G2", "R2(1,4)", "R2(2,2)")]
    for count in (12, 24):
        classes = {}
        for quiver in (extension for smaller in level for extension in extensions(smaller)):
            members, kind = enumerated(quiver, 40), finite.parts(quiver)[0].kind
            assert (members is None) == (kind is None)
            if kind in classes:
                assert quiver.key() in {member.key() for member in classes[kind]}
            elif members:
                assert {finite.parts(member)[0].kind for member in members} == {kind}
                classes[kind] = members
        assert len(classes) == count
        level = [members[0] for members in classes.values()]


def test_the_surface_of_a_random_gluing_survives_mutation():
    rng, found = np.random.default_rng(2), set()
    for _ in range(300):
        count = rng.integers(3, 12)
        arcs = (3 * count - rng.integers(5)) // 2
        sides = rng.permutation(np.minimum(np.arange(3 * count) // 2, arcs)).reshape(count, 3)
        if any(len(set(triangle)) < 3 and sorted(triangle)[1] < arcs for triangle in sides.tolist()):
            continue
        b = np.zeros((arcs + 1, arcs + 1), int)
        np.add.at(b, (sides, np.roll(sides, 1, axis=1)), 1)
        quiver = Theory.from_exchange((b - b.T)[:arcs, :arcs])
        if arcs >= 3 and len(quiver.components()) == 1:
            expected = surface(quiver)
            assert expected.arcs == arcs
            assert all(surface(scrambled(quiver, 40, rng)) == expected for _ in range(3))
            found.add(expected)
    assert len(found) > 30
    assert surface(named("Markov").with_ranks(None)) == Surface(1, 1, ())


@pytest.mark.parametrize(
    "name",
    [
        "R2(2,2)",
        "R2(1,4)",
        "R2(3,3)",
        "affine A(1,2)",
        "affine G2",
        "affine BC2",
        "Markov",
        "affine D4",
        "X6",
    ],
)
def test_finiteness_with_a_frozen_row_agrees_with_enumeration(name):
    rng = np.random.default_rng(3)
    for _ in range(25):
        quiver = scrambled(named(name).with_ranks(None), 6, rng)
        row = rng.choice([-2, -1, 0, 0, 1, 2], quiver.size).tolist()
        framed = Theory.from_exchange([*quiver.exchange, row])
        members = enumerated(framed, 150 if quiver.size < 5 else 4000)
        assert coefficients.is_mutation_finite(framed, Budget()) is (members is not None), framed.exchange


def test_frozen_rows_on_a_large_annulus_are_decided():
    annulus = named("affine A(20,20)").exchange
    crossing, peripheral = [0] * 40, [0] * 40
    crossing[5] = 1
    peripheral[3:12] = [7, 0, 0, 0, 0, -4, 0, 0, -3]
    for row, expected in ((crossing, False), (peripheral, True)):
        assert coefficients.is_mutation_finite(Theory.from_exchange([*annulus, row]), Budget()) is expected


def test_rows_on_arcs_that_cut_off_polygons_keep_the_class_finite():
    for tail in (3, 30):
        rows = np.zeros((5 + tail, 5 + tail), int)
        rows[:5, :5] = [
            [0, 2, -1, -1, 0],
            [-2, 0, 1, 1, 0],
            [1, -1, 0, 1, -1],
            [1, -1, -1, 0, 1],
            [0, 0, 1, -1, 0],
        ]
        for node in range(5, 5 + tail):
            rows[node - 1, node], rows[node, node - 1] = 1, -1
        torus = Theory.from_exchange(rows)
        assert surface(torus) == Surface(1, 0, (tail + 2,))
        framed = Theory.from_exchange([*rows.tolist(), [0] * 5 + [-3, -5] + [0] * (tail - 2)])
        assert (
            coefficients.is_mutation_finite(scrambled(framed, 200, np.random.default_rng(4)), Budget())
            is True
        )
        assert tail > 3 or enumerated(framed) is not None
        crossing = Theory.from_exchange([*rows.tolist(), [0, 0, -1] + [0] * (tail + 2)])
        assert coefficients.is_mutation_finite(crossing, Budget()) is False


def test_a_frozen_row_that_nothing_decides_in_time_gives_unknown():
    assert SeibergQuiver(sage.matrix([[0, 2], [-2, 0], [1, 0]])).is_mutation_finite(timeout=0) is sage.Unknown


def test_types_separate_what_they_should_and_never_with_vector_like_pairs():
    for name in "affine A(1,3)", "affine A(2,2)":
        assert finite.signature(named(name)) == name
    assert finite.signature(named("Q13")) == "X7"
    assert "infinite mutation type" in finite.signature(named("Q14"))
    assert finite.signature(named("Q12")) == finite.signature(named("A7"))
    assert finite.signature(named("conifold")) is None


def test_outside_quivers_are_finite_exactly_when_their_class_is(shared):
    for entry in json.loads((shared / "outside/class_sizes.json").read_text())["quivers"]:
        quiver = Theory.from_adjacency(entry["adjacency"])
        if quiver.size <= 8:
            assert coefficients.is_mutation_finite(quiver, Budget()) is (enumerated(quiver, 2000) is not None)
