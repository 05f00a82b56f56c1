"""The theorems of the slow proofs part what they should; their witnesses verify, and forged ones do not."""

import copy
import json
from functools import cache
from itertools import accumulate, combinations, permutations

import numpy as np
import pytest
from flint import fmpz_mpoly_ctx, fmpz_poly

from sage_seiberg import SearchResult, SeibergQuiver, theories
from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.products import framed
from sage_seiberg.catalogue.triangulations import surface
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.proofs import recurrences, weak_forks
from sage_seiberg.proofs.dossier import Pair
from sage_seiberg.proofs.effort import SLOWLY
from sage_seiberg.proofs.proof import THEOREMS, Proof
from sage_seiberg.proofs.twist import Twist
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.reddening import reddening


def upper(*weights):
    b = np.zeros((4, 4), int)
    b[np.triu_indices(4, 1)] = weights
    return Theory.from_exchange(b - b.T)


def squid(*arms):
    arrows, node = np.zeros((2 + sum(arms) - len(arms),) * 2, int), 2
    arrows[1, 0] = 2
    for arm in arms:
        arrows[0, node] = arrows[node, 1] = 1
        arrows[range(node, node + arm - 2), range(node + 1, node + arm - 1)] = 1
        node += arm - 1
    return Theory.from_adjacency(arrows)


def bare(name):
    return named(name).with_ranks(None)


def genus_two(sign):
    return framed(surface(2, 1), sign)


CASES = {
    "toric, bare": ("toric", lambda: (bare("Y(5,2)"), bare("Y(5,4)")), "6 toric phases"),
    "toric, ranked": ("toric", lambda: (named("Y(4,1)"), named("Y(4,3)")), "4 toric phases"),
    "framings": ("framings", lambda: (genus_two(1), genus_two(-1)), "closed surface of genus 2"),
    "reddening": (
        "reddening",
        lambda: (upper(1, 0, 0, 2, -3, 2), upper(1, 0, 0, 2, -2, 2)),
        "the second has none",
    ),
    "order": ("dt_order", lambda: (named("(A2,A12)"), named("(A4,A6)")), "32 against 24"),
    "rate": ("dt_growth", lambda: (named("T(2,3,7)"), named("T(2,4,6)")), "1.17628 against 1.36000"),
    "period": ("dt_growth", lambda: (squid(2, 5, 5), squid(3, 3, 6)), "periods: 10 against 6"),
    "weak forks": ("weak_forks", lambda: (upper(3, -3, 2, 3, 4, 5), upper(3, -3, 3, 3, 4, 5)), "weak forks"),
}


def attempt(theorem, source, target):
    pair = Pair(source, target, Budget())
    proofs = (Proof(theorem, witness)._checked(pair) for witness in THEOREMS[theorem].witnesses(pair, SLOWLY))
    return next(filter(None, proofs), None)


@cache
def proved(case):
    theorem, build, _ = CASES[case]
    rng = np.random.default_rng(0)
    ends = [scrambled(end, 3, rng) for end in build()]
    return *ends, attempt(theorem, *ends)


@pytest.mark.parametrize("case", CASES)
def test_a_proof_holds_for_its_pair_and_not_for_duals(case):
    source, target, proof = proved(case)
    assert CASES[case][2] in proof.reason
    read = Proof(proof.theorem, json.loads(json.dumps(proof.witness)))
    assert read.verify(source, target)
    assert not read.verify(source, source) and not read.verify(target, target)


def forgeries(witness):
    """Yield the witness with one part replaced, in each of several ways."""
    yield from (None, True, -1, 10**30, 1.5, "0", [], {}, [[]], [0, 1, 2] * 300)
    if isinstance(witness, dict | list):
        for key in witness if isinstance(witness, dict) else range(min(2, len(witness))):
            for part in forgeries(witness[key]):
                forged = copy.copy(witness)
                forged[key] = part
                yield forged


@pytest.mark.parametrize("case", CASES)
def test_no_forged_witness_parts_a_theory_from_itself(case):
    source, _, proof = proved(case)
    assert not any(
        Proof(proof.theorem, witness).verify(source, source) for witness in forgeries(proof.witness)
    )


@pytest.mark.parametrize("theorem", [*THEOREMS, "made up"])
def test_a_malformed_witness_is_rejected_without_an_error(theorem):
    source = bare("dP1")
    for witness in [*forgeries(["smith", "quick"]), [0, 10**9], [2, 5]]:
        assert not Proof(theorem, witness).verify(source, source.dualize([0, 1]), timeout=0.3)
    assert Proof(theorem).verify(source, named("A5")) == (theorem == "nodes")


def test_scrambled_framings_differ_by_their_products_with_the_kernel():
    source, target = (framed(bare("Markov"), sign).dualize([0, 1, 2]) for sign in (1, -1))
    assert "(1, 1, 1) against (-1, -1, -1)" in attempt("framings", source, target).reason


def test_framings_are_not_parted_where_there_is_a_reddening_sequence():
    assert attempt("framings", *(framed(surface(1, 2), sign) for sign in (1, -1))) is None


@pytest.mark.parametrize("name", ["T(2,3,7)", "R2(3,3)", "T(4,4,4)"])
def test_an_acyclic_quiver_grows_at_the_spectral_radius_of_its_coxeter_matrix(name):
    quiver = named(name)
    euler = np.identity(quiver.size) - quiver.arrows
    radius = abs(np.linalg.eigvals(np.linalg.solve(euler, euler.T))).max()
    dual = scrambled(quiver, 5, np.random.default_rng(0))
    growth = Twist(dual, *reddening(dual, Budget()), Budget()).find_growth(2000)
    assert float(growth.rate) == pytest.approx(radius)


def test_a_sequence_that_turns_negative_late_is_not_proved_positive():
    polynomial = fmpz_poly([-100, 1]) * fmpz_poly([-101, 1]) * fmpz_poly([1, 1])

    def proved(*coefficients):
        terms = [
            sum(c * root**m for c, root in zip(coefficients, (101, 100, -1), strict=True)) for m in range(3)
        ]
        return recurrences.never_negative(polynomial, [terms], Budget())

    assert proved(1000, 1, 1) and proved(0, 5, 1) and proved(0, 0, 0)
    assert not (proved(-1, 10**9, 0) or proved(0, 0, 1))
    assert not recurrences.never_negative(fmpz_poly([1, -2, 1]), [[10**9, 10**9 - 1]], Budget())


def test_mutating_a_weak_fork_gives_one_that_returns_there_and_no_weight_falls():
    rng, count = np.random.default_rng(0), 0
    for size in (3, 4, 5):
        weights = np.triu(rng.choice([-3, -2, 2, 3], (3000, size, size)), 1)
        stack = np.maximum(weights - weights.swapaxes(1, 2), 0)
        for a in stack[weak_forks.are_weak_forks(stack, np.zeros(len(stack), int))][:40]:
            for k in range(1, size):
                b = Theory.from_adjacency(a).dualize([k]).matrix
                assert weak_forks.are_weak_forks(b[None], np.array([k]))[0] and (b + b.T >= a + a.T).all()
                count += 1
    assert count > 200


def at_least(x, y):
    """Whether x >= y for all nonnegative values of the variables, by the signs of the coefficients."""
    return all(coefficient >= 0 for coefficient in (x - y).coeffs())


def magnitude(x):
    assert at_least(x, 0) or at_least(-x, 0)
    return x if at_least(x, 0) else -x


def symbolic_move(b, k):
    return {
        (i, j): -entry
        if k in (i, j)
        else entry + (magnitude(b[i, k]) * b[k, j] + b[i, k] * magnitude(b[k, j])) / 2
        for (i, j), entry in b.items()
    }


def turning(b, r, i, j):
    """Whether r, i, j is a cycle of multiple arrows, one way or the other, whose side ij is the heaviest."""
    return any(
        all(at_least(s * b[i, j], s * side) and at_least(s * side, 2) for side in (b[r, i], b[j, r]))
        for s in (1, -1)
    )


def surely_weak(b, r):
    """Whether b is a weak fork or pre-fork that returns at r. Either has a node j alone on one side of r."""
    for j in set(range(4)) - {r}:
        k, m = set(range(4)) - {r, j}
        if turning(b, r, j, k) and turning(b, r, j, m):
            # k and m point alike at j, so without r the quiver is acyclic.
            link = magnitude(b[k, m])
            return at_least(link, 2) or at_least(1 - link, 0)
    return False


@pytest.mark.parametrize("link", [0, 1])
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_lemma_on_weak_preforks_holds_for_all_weights(order, link):
    """The pre-fork is 1 -> 0 -> 2, 3 -> 1. The order of the three weights at 0 cuts its weights into six cones."""
    free = fmpz_mpoly_ctx.get(("x", 5), "lex").gens()
    rising = list(accumulate([2 + free[0], free[1], free[2]]))
    a = dict(zip([(1, 0), (0, 2), (0, 3)], (rising[i] for i in order), strict=True))
    a |= {(1 + i, 1): rising[max(order[0], order[i])] + free[2 + i] for i in (1, 2)} | {(2, 3): link}
    b = {(i, j): 0 * free[0] + a.get((i, j), 0) - a.get((j, i), 0) for i in range(4) for j in range(4)}

    def arrows(matrix):
        return sum(magnitude(matrix[i, j]) for i, j in combinations(range(4), 2))

    for word in [], [2], [3], [2, 3], [3, 2]:
        inside = b
        for k in word:
            inside = symbolic_move(inside, k)
        assert at_least(arrows(inside), arrows(b))
        assert any(turning(inside, *nodes) for nodes in permutations(range(4), 3))
        for k in (0, 1) if word else (1,):
            after = symbolic_move(inside, k)
            assert surely_weak(after, k) and at_least(arrows(after), arrows(b))


def test_a_certificate_of_non_duality_is_derived_anew(tmp_path):
    file, pair = tmp_path / "proof.json", [theories.named(name) for name in ("(A2,A12)", "(A4,A6)")]
    result = pair[0].find_dual_path(pair[1])
    result.write(file)
    record = json.loads(file.read_text())
    record["proof"]["reason"] = "trust me"
    file.write_text(json.dumps(record))
    assert SearchResult.read(file).reason == result.reason
    file.write_text(json.dumps(record | {"target": record["source"]}))
    with pytest.raises(ValueError, match="does not hold"):
        SearchResult.read(file)


def test_a_certificate_says_which_labels_had_to_stay(tmp_path):
    file, rows = tmp_path / "proof.json", [[0, 1], [0, 0]]
    source, target = SeibergQuiver(rows, frozen=[0]), SeibergQuiver(rows, frozen=[1])
    source.find_dual_path(target, up_to_equivalence=False).write(file)
    assert SearchResult.read(file).proof.labelled == 1
    file.write_text(json.dumps(json.loads(file.read_text()) | {"up_to_equivalence": True}))
    with pytest.raises(ValueError, match="does not hold"):
        SearchResult.read(file)


def test_an_unknown_answer_has_no_certificate(tmp_path):
    quiver = theories.del_pezzo(0)
    with pytest.raises(ValueError, match="no certificate"):
        quiver.find_dual_path(quiver.seiberg_dual([0, 1, 2] * 3), "bfs", max_states=3).write(
            tmp_path / "x.json"
        )


def test_stored_certificates_of_every_theorem_still_verify(root):
    files = sorted((root / "tests/files/refutations-v1").glob("*.json"))
    assert {SearchResult.read(file).proof.theorem for file in files} >= {case[0] for case in CASES.values()}
