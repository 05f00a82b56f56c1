"""Reddening and maximal green sequences are what they claim, by an independent replay."""

import json
import math
import pickle

import numpy as np
import pytest
from typer.testing import CliRunner

from sage_seiberg import NoSequenceError, SeibergQuiver, UndecidedError, theories
from sage_seiberg.catalogue import bps
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.products import square_product, triangle_product
from sage_seiberg.catalogue.triangulations import surface
from sage_seiberg.catalogue.words import cartan_matrix, word_quiver
from sage_seiberg.cli import sequences
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.methods.sequences import _through_a_product, dt_order, find_sequence
from sage_seiberg.proofs.obstructions import Obstruction
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.reddening import Reddening, c_vectors, checked, height


def framed_replay(quiver, word):
    """Return the c-vector of each step and the last framed matrix, by the textbook rule."""
    size = quiver.size
    b, steps = np.vstack([quiver.exchange, np.identity(size, int)]).astype(object), []
    for k in word:
        steps.append(b[size:, k].tolist())
        column, row = b[:, k].copy(), b[k].copy()
        for i in np.flatnonzero(column):
            b[i] += abs(column[i]) * np.where(column[i] * row > 0, row, 0)
        b[:, k], b[k] = -column, -row
    return steps, b


def triangle(a, b, c):
    return Theory.from_exchange([[0, a, -c], [-a, 0, b], [c, -b, 0]])


def linear(size, *branches):
    arrows = np.eye(size, k=1, dtype=int)
    for tail in branches:
        arrows[size - 2, size - 1], arrows[tail, size - 1] = 0, 1
    return Theory.from_adjacency(arrows)


WORD = np.random.default_rng(0).integers(1, 6, 45).tolist()
QUIVERS = {
    "one node": lambda: named("A1"),
    "disconnected": lambda: named("A2 + D4"),
    "valued": lambda: scrambled(named("F4"), 9, np.random.default_rng(0)),
    "valued product": lambda: square_product(named("B3"), named("A3")),
    "square product": lambda: named("(D5,E6)"),
    "triangle product": lambda: triangle_product(linear(6, 2), linear(6, 3)),
    "Grassmannian": lambda: scrambled(named("Gr(4,9)"), 6, np.random.default_rng(1)),
    "braid": lambda: word_quiver(cartan_matrix(Type("D", 5)), WORD),
    "closed surface": lambda: surface(2, 2),
    "SU(3) with flavours": lambda: bps.special_unitary(3, 2),
}


@pytest.mark.parametrize("name", QUIVERS)
@pytest.mark.parametrize("green", [False, True])
def test_a_sequence_ends_at_minus_its_permutation(name, green):
    quiver = QUIVERS[name]()
    word, permutation = find_sequence(quiver, Budget(), green)
    steps, end = framed_replay(quiver, word)
    assert (end[quiver.size :, permutation] == -np.identity(quiver.size)).all()
    assert end[np.ix_(permutation, permutation)].tolist() == quiver.exchange
    assert c_vectors(quiver, word) == steps
    assert not green or min(map(min, steps)) >= 0


@pytest.mark.parametrize(("genus", "punctures", "k"), [(2, 1, 3), (1, 3, 4), (2, 1, 5)])
def test_closed_surfaces_of_higher_rank_redden(genus, punctures, k):
    quiver = surface(genus, punctures, k=k)
    word = find_sequence(quiver, Budget()).word
    assert framed_replay(quiver, word)[1][quiver.size :].max() <= 0


def test_a_path_back_to_a_product_gives_a_reddening_sequence():
    quiver = scrambled(named("(D5,E6)"), 4, np.random.default_rng(0))
    assert framed_replay(quiver, _through_a_product(quiver, 2, Budget()).word)[1][quiver.size :].max() <= 0


def test_entries_beyond_int64_are_carried_exactly():
    quiver = Theory.from_adjacency(np.triu(np.full((4, 4), 3), 1)).dualize([1, 2, 0, 1, 3, 2, 1, 0, 2])
    assert quiver.large
    assert framed_replay(quiver, find_sequence(quiver, Budget()).word)[1][4:].max() <= 0


def test_the_heights_of_a_linear_quiver_count_its_paths():
    quiver = linear(4)
    f = height(quiver, find_sequence(quiver, Budget()), np.identity(4, np.int64), Budget())
    assert f.tolist() == np.triu(np.ones((4, 4), int)).tolist()


def test_a_word_that_leaves_a_green_node_or_explodes_is_refused():
    assert checked(named("A2"), [0], Budget()) is None
    assert checked(triangle(3, 3, 3), [0, 1, 2] * 1000, Budget(timeout=None)) is None


@pytest.mark.parametrize(("name", "moves"), [("(A5,A5)", 75), ("(E8,E8)", 960), ("E8", 8)])
def test_products_get_the_short_sweep(name, moves):
    assert len(find_sequence(named(name), Budget(), green=True).word) <= moves


@pytest.mark.parametrize(
    ("build", "criterion"),
    [
        (lambda: triangle(3, 3, 3), "triangle"),
        (lambda: surface(3, 1), "closed_surface"),
        (lambda: named("X7").with_ranks(None), "closed_surface"),
        (lambda: named("F0").with_ranks(None), "tiling"),
    ],
)
def test_a_missing_sequence_is_proved_missing(build, criterion):
    quiver = scrambled(build(), 6, np.random.default_rng(0))
    proof = find_sequence(quiver, Budget())
    assert isinstance(proof, Obstruction) and proof.theorem == criterion
    assert proof.verify(quiver) and not proof.verify(linear(quiver.size))


def test_a_cycle_of_multiple_arrows_may_redden_but_never_greenly():
    assert isinstance(find_sequence(triangle(2, 3, 2), Budget()), Reddening)
    proof = find_sequence(triangle(2, 3, 2), Budget(), green=True)
    assert proof.theorem == "heavy_cycle"
    # That does not pass to a dual, which here has a sequence.
    dual = triangle(2, 3, 2).dualize([0])
    assert isinstance(find_sequence(dual, Budget(), green=True), Reddening)
    assert not Obstruction(proof.lacks, proof.witness | {"word": [0]}).verify(dual)


@pytest.mark.parametrize(
    ("name", "order"),
    {
        "A1": 2,
        "A3": 6,
        "D4": 4,
        "D5": 10,
        "E6": 14,
        "B3": 4,
        "G2": 4,
        "A2 + A3": 30,
        "(A2,A6)": 20,
        "affine D5": math.inf,
        "T(3,3,4)": math.inf,
        "A2 + affine A(1,1)": math.inf,
        "Markov": None,
    }.items(),
)
def test_every_member_of_a_class_has_the_known_order_of_dt(name, order):
    rng = np.random.default_rng(0)
    assert [dt_order(scrambled(named(name), steps, rng), Budget()) for steps in (0, 3, 9)] == [order] * 3


def test_sage_replays_the_labels_as_green_and_they_pickle():
    from sage.combinat.cluster_algebra_quiver.cluster_seed import ClusterSeed

    quiver = theories.named("Gr(3,7)").relabel("abcdef")
    sequence, seed = quiver.maximal_green_sequence(), ClusterSeed(quiver.b_matrix())
    seed.use_fpolys(False)  # they need Singular
    for label, charge in zip(sequence, sequence.c_vectors(), strict=True):
        assert tuple(seed.c_vector("abcdef".index(label))) == tuple(charge) and min(charge) >= 0
        seed.mutate("abcdef".index(label))
    assert not seed.green_vertices()
    copy = pickle.loads(pickle.dumps(sequence))
    assert (copy, copy.permutation()) == (sequence, sequence.permutation())


def test_only_the_gauge_nodes_count():
    assert list(theories.sqcd(3, 5).maximal_green_sequence()) == theories.sqcd(3, 5).free_vertices()
    frozen = SeibergQuiver([[0, 1], [0, 0]], frozen=[0, 1])
    assert (list(frozen.reddening_sequence()), frozen.dt_order()) == ([], 1)


@pytest.mark.parametrize("name", ["conifold", "C^3"])
def test_pairs_and_adjoints_are_refused_and_not_dropped(name):
    for method in "maximal_green_sequence", "has_reddening_sequence", "dt_order", "is_mutation_acyclic":
        with pytest.raises(ValueError, match="vector-like pairs or adjoints"):
            getattr(theories.named(name), method)()


def test_giving_up_is_not_taken_for_no():
    with pytest.raises(UndecidedError, match="max_states"):
        theories.named("(D5,D5)").reddening_sequence(max_states=3)
    assert str(theories.named("(D5,D5)").has_reddening_sequence(max_states=3)) == "Unknown"
    with pytest.raises(NoSequenceError) as caught:
        theories.named("X7").maximal_green_sequence()
    assert pickle.loads(pickle.dumps(caught.value)).result.proof.verify(theories.named("X7"))


@pytest.mark.parametrize(
    ("arguments", "code", "fields"),
    [
        ("green A2", 0, {"status": "found", "sequence": [1, 0], "c_vectors": [[0, 1], [1, 0]]}),
        ("reddening Markov", 1, {"status": "none", "sequence": None}),
        ("reddening (D5,D5) --timeout 0", 3, {"status": "unknown"}),
        ("dt-order E8", 0, {"order": 16}),
        ("dt-order X7", 3, {"order": "unknown"}),
    ],
)
def test_the_commands_exit_with_1_only_for_a_proof(arguments, code, fields):
    from typer import Typer

    app = Typer()
    for command in sequences.COMMANDS:
        app.command()(command)
    done = CliRunner().invoke(app, [*arguments.split(), "--json"])
    assert done.exit_code == code
    assert fields.items() <= json.loads(done.stdout).items()
