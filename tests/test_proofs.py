"""Each theorem separates what it should, and the complete ones agree with a search."""

import json
from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest

from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.proofs import acyclic, closure, lattice, small
from sage_seiberg.proofs.dossier import Pair
from sage_seiberg.proofs.effort import QUICKLY, SLOWLY
from sage_seiberg.proofs.invariants import signed
from sage_seiberg.proofs.proof import prove
from sage_seiberg.proofs.separate import invariants
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget

OPEN = [{f"Y({p},{q})", f"Y({p},{r})"} for p, q, r in [(4, 1, 3), (5, 1, 3), (5, 2, 4), (6, 1, 5), (6, 2, 4)]]
quiver = Theory.from_adjacency


def triangle(a, b, c, ranks=None):
    return Theory.from_exchange([[0, a, -c], [-a, 0, b], [c, -b, 0]], ranks)


def separate(source, target, budget, effort=QUICKLY):
    proof = prove(Pair(source, target, budget), effort)
    return proof and proof.reason


def reason(source, target, effort=QUICKLY):
    rng = np.random.default_rng(0)
    return separate(scrambled(source, 5, rng), scrambled(target, 5, rng), Budget(), effort) or ""


def below(cap, ball):
    return lambda states: ball.store.matrices(states).max((1, 2)) <= cap


def test_smith_form_agrees_with_sage():
    from sage_seiberg.face import sage_loader

    sage, rng = sage_loader.load(), np.random.default_rng(0)
    for _ in range(40):
        rows, inner, columns = rng.integers(1, 7, 3)
        matrix = rng.integers(-3, 4, (rows, inner)) @ rng.integers(-3, 4, (inner, columns))
        expected = sage.matrix(sage.ZZ, matrix.tolist()).elementary_divisors()[: min(rows, columns)]
        assert list(lattice.smith_form(matrix)) == expected


def test_arf_type_gives_the_number_of_zeros_of_the_form():
    rng = np.random.default_rng(0)
    for size in [*range(1, 8)] * 5:
        upper = np.triu(rng.integers(-2, 3, (size, size)), 1)
        corank, arf = lattice.arf_type(upper - upper.T)
        excess = sum(
            (-1) ** lattice.quadratic_value(upper - upper.T, x) for x in product((0, 1), repeat=size)
        )
        assert excess == (0 if arf == "*" else (-1) ** arf * 2 ** ((size + corank) // 2))


@pytest.mark.parametrize(("name", "size"), [("A7", 28), ("D7", 42), ("E7", 63), ("affine E6", 72)])
def test_orbits_mod_two_count_the_roots(name, size):
    assert lattice.transvection_orbits(signed(named(name))) == ((size, 7),)


@pytest.mark.parametrize(("name", "trace"), [("Q4", 2), ("Q5", 3), ("Q6", 16), ("Q7", 47), ("Q8", 43)])
def test_monodromy_polynomials_of_the_four_node_seeds(name, trace):
    stokes, _ = lattice.stokes_matrix(signed(named(name)))
    assert list(lattice.monodromy_polynomial(stokes)) == np.convolve([1, -2, 1], [1, -trace, 1]).tolist()


def test_three_node_form_is_a_complete_invariant():
    classes = defaultdict(list)
    for weights in product(range(-7, 8), repeat=3):
        classes[small.triangle_form(*weights)].append(triangle(*weights))
    for form, members in classes.items():
        ball = Ball(members[0])
        store = ball.grow(keep=below(7, ball)).store
        assert all(store.find(member) is not None for member in members)
        for b in (store.theory(state).exchange for state in range(len(store))):
            assert small.triangle_form(b[0][1], b[1][2], b[2][0]) == form


def test_normal_forms_skip_exponentially_long_cascades():
    huge = 10**5000
    assert small.triangle_form(2, huge, huge + 1) == small.triangle_form(2, 2, 3)
    assert small.least_pair(2, (3 * huge + 1, 3 * huge + 4)) == (1, 4)
    big = 10**3000
    assert "three-node" in separate(triangle(2, big, big + 1), triangle(2, big, big + 3), Budget())


@pytest.mark.parametrize("arrows", [1, 2, 3])
def test_two_node_form_is_a_complete_invariant(arrows):
    theories = {pair: quiver([[0, arrows], [arrows, 0]], pair) for pair in product(range(1, 13), repeat=2)}
    for pair, theory in theories.items():
        store = Ball(theory).grow(depth=12).store
        for other, candidate in theories.items():
            same = small.least_pair(arrows, pair) == small.least_pair(arrows, other)
            assert same == (store.find(candidate) is not None)


def test_mutating_a_fork_gives_a_fork_that_returns_there():
    rng, forks = np.random.default_rng(0), 0
    for name in ("Q6", "Q8", "Q9", "C3/Z5") * 10:
        theory = scrambled(named(name).with_ranks(None), 8, rng)
        (point,) = closure.points_of_return(theory.matrix[None])
        for node in set(theory.gauge) - {point} if point >= 0 else ():
            child, forks = theory.dualize([node]), forks + 1
            assert closure.points_of_return(child.matrix[None]) == [node]
            assert child.complexity > theory.complexity
    assert forks > 50


SEPARATED = {
    "Smith form of B: (2, 2, 0, 0) against (1, 1, 0, 0)": (named("F0"), named("dP1")),
    "Arf invariant mod 2: (0, 0) against (0, 1)": (named("A6"), named("E6")),
    "(cyclic, 3, 4, 5) against (cyclic, 3, 5, 4)": (triangle(3, 4, 5), triangle(3, 5, 4)),
    "(acyclic, 2, 2, 3) against (acyclic, 1, 2, 4)": (triangle(2, 2, -3), triangle(1, 2, -4)),
    "mod the gcds at their nodes": (named("F0"), named("F0").with_ranks([1, 2, 1, 2])),
    "N^T U N of the ranks": (named("F0"), named("F0").with_ranks([1, 3, 1, 3])),
    "gcd of the ranks: 1 against 2": (named("dP0"), named("dP0").with_ranks([2, 2, 2])),
    "(2, 2, 25, (1, 6)) against (2, 2, 25, (2, 7))": (named("conifold(1,6)"), named("conifold(2,7)")),
    "mutation type": (named("affine A(5,1)"), named("affine A(3,3)")),
    "orbits of the nodes": (named("A8"), named("E8")),
}


@pytest.mark.parametrize("text", SEPARATED)
def test_the_reason_names_the_invariant_and_both_values(text):
    assert text in reason(*SEPARATED[text])


def with_opposite(rows, ranks=None, frozen=()):
    return quiver(rows, ranks, frozen), quiver(rows, ranks, frozen).opposite()


LOOPED = [[0, 0, 0, 4], [5, 0, 0, 0], [3, 4, 0, 0], [0, 4, 4, 0]]
PROVED = {
    "sink and source mutations": with_opposite([[0, 2, 0, 1], [0, 0, 0, 2], [0, 0, 0, 1], [0, 0, 0, 0]]),
    "1 member outside its trees of forks": with_opposite(LOOPED),
    "as bare quivers on the gauge nodes": with_opposite(LOOPED, [1, 2, 3, 4]),
    "moves and their inverses at 2 members": with_opposite([[0, 0], [1, 0]], [3, 1]),
    "exhausted at 5 members": with_opposite([[0, 1, 1], [0, 0, 2], [0, 0, 0]], frozen=[1]),
    # These quivers are mutation-equivalent, but only through one whose ranks would not be positive.
    "the class of the": (triangle(2, 3, 10, [3, 10, 2]), triangle(3, 4, 14, [4, 14, 3])),
    "different graphs": (
        quiver([[0, 0, 0, 0], [2, 0, 0, 0], [0, 0, 0, 0], [0, 1, 2, 0]]),
        quiver([[0, 0, 0, 0], [2, 0, 0, 0], [2, 1, 0, 0], [0, 0, 2, 0]]),
    ),
    "an oriented triangle": (
        quiver([[0, 2, 0, 2], [0, 0, 0, 1], [2, 1, 0, 0], [0, 0, 2, 0]]),
        quiver([[0, 2, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [2, 2, 0, 0]]),
    ),
    "(Seven): (1, 1, 2, 24) against (1, 1, 2, 0)": (
        quiver([[0, 2, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [2, 2, 0, 0]]),
        quiver([[0, 0, 0, 0], [0, 0, 0, 1], [0, 2, 0, 0], [2, 0, 1, 0]]),
    ),
    "no arrow degrees": (
        quiver([[0, 0, 1, 2], [1, 0, 2, 0], [0, 0, 0, 1], [0, 1, 0, 0]]),
        quiver([[0, 2, 1, 1], [0, 0, 0, 0], [0, 1, 0, 2], [0, 1, 0, 0]]),
    ),
}


@pytest.mark.parametrize("text", PROVED)
def test_theorems_separate_what_no_invariant_does(text):
    assert invariants(PROVED[text][0]) == invariants(PROVED[text][1])
    assert text in separate(*PROVED[text], Budget())
    assert reason(*PROVED[text], SLOWLY)


def test_companion_values_are_shared_by_a_mutation_acyclic_class():
    rng = np.random.default_rng(0)
    for size in [*range(3, 11)] * 15:
        root = quiver(np.triu(rng.integers(1, 3, (size, size)) * (rng.random((size, size)) < 0.5), 1))
        values = acyclic.companion_invariants(root)
        assert len(values) == 2
        assert acyclic.companion_invariants(scrambled(root, 10, rng)) == values


def test_seeds_are_quickly_parted_but_for_five_pairs(shared):
    rng = np.random.default_rng(0)
    seeds = {
        s["name"]: quiver(s["adjacency"])
        for s in json.loads((shared / "cases/seed_theories.json").read_text())
    }
    pairs = [(a, b) for a, b in combinations(seeds, 2) if seeds[a].size == seeds[b].size]
    left = [
        {a, b} for a, b in pairs if not separate(*(scrambled(seeds[c], 10, rng) for c in (a, b)), Budget())
    ]
    assert left == OPEN


@pytest.mark.parametrize("names", [sorted(pair) for pair in OPEN])
def test_the_slow_proofs_part_what_the_quick_ones_leave_of_the_seeds(names):
    assert "toric phase" in reason(*(named(name).with_ranks(None) for name in names), SLOWLY)


def test_a_gcd_of_long_numbers_is_exact():
    assert lattice.gcd(-6 * 5**9000, 10 * 5**9000, 0) == 2 * 5**9000


def test_pairs_allow_only_the_invariants_of_every_step():
    found = invariants(quiver([[0, 2, 0], [1, 0, 1], [1, 0, 0]], [1, 1, 1]))
    assert "Smith form of B" in found
    assert not [name for name in found if "Arf" in name or "nodes mod" in name or "type" in name]


def test_large_quivers_are_separated_by_ranks_mod_primes():
    assert "ranks of B mod" in separate(named("Y(40,10)"), named("Y(40,4)"), Budget())
