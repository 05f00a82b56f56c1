"""Theories with a superpotential: their moves, their verdicts, their notation and their files."""

import json
import pickle
import random
from itertools import permutations
from math import prod

import pytest

from sage_seiberg import (
    DualityPath,
    ForbiddenMove,
    SearchResult,
    SeibergQuiver,
    TooMuchWork,
    classify,
    theories,
)
from sage_seiberg.cli import main
from sage_seiberg.core.lineage import same_theory

typed = SeibergQuiver.from_superpotential
CHIRAL = "dP0", "dP1", "dP2", "dP3", "F0", "C3/Z5", "Y(3,0)", "L(1,5,2)"
PAIRED = "F2", "SPP", "PdP2", "PdP3b", "PdP5a", "L(2,3,2)", "C3/Z2xZ2", "C3/Z3xZ3"
CONIFOLD = "A1 B1 A2 B2 - A1 B2 A2 B1"


def retyped(quiver):
    """The same theory, with no memory of where it came from."""
    return typed(quiver.superpotential(), quiver.fields(), quiver.ranks(), quiver.frozen_vertices())


def shuffled(quiver, rng):
    return quiver.relabel(rng.sample(quiver.vertices(), len(quiver.vertices())))


def walk(quiver, steps, rng):
    for node in rng.choices(quiver.vertices(), k=steps):
        try:
            dual = quiver.seiberg_dual(node)
        except ForbiddenMove, TooMuchWork:
            continue
        quiver = dual if dual._arrow_count() < 100 else quiver
    return quiver


def test_catalogue_theories_keep_their_massless_pairs():
    F2 = theories.orbifold(4)
    assert F2.is_dual_to(theories.F0()) is False
    assert F2.without_superpotential().is_dual_to(theories.F0().without_superpotential()) is True
    assert theories.orbifold(6, (1, 2, 3)).identify().name == "PdP3a"
    assert F2.seiberg_dual([0, 0]) == F2 and F2.seiberg_dual([0, 0]).fields() == F2.fields()
    dual = theories.orbifold([2, 2]).seiberg_dual(0)
    assert (len(dual.fields()), dual.adjacency_matrix().trace()) == (9, 3)
    assert len(F2.minimal_phases()) == 1


@pytest.mark.parametrize("name", CHIRAL + PAIRED)
def test_twice_is_the_identity_and_the_geometry_never_changes(name):
    seed, rng = theories.named(name), random.Random(name)
    for _ in range(4):
        quiver = retyped(walk(seed, 4, rng))
        assert (quiver.toric_diagram(), quiver.central_charge()) == (
            seed.toric_diagram(),
            seed.central_charge(),
        )
        node = rng.choice([k for k in quiver.vertices() if not quiver.adjacency_matrix()[k, k]])
        assert retyped(quiver.seiberg_dual(node)).seiberg_dual(node) == quiver


@pytest.mark.parametrize("name", CHIRAL + PAIRED)
def test_where_no_pair_survives_the_arrows_follow_the_bare_rule(name):
    seed, rng = theories.named(name), random.Random(name)
    for _ in range(8):
        quiver, node = retyped(walk(seed, 3, rng)), rng.choice(seed.vertices())
        if not any(quiver._model.adjoints):
            dual = quiver.seiberg_dual(node)
            survive = dual.theory.paired or any(dual._model.adjoints)
            assert not (survive and name in CHIRAL)
            assert survive or dual.theory == quiver.theory.dualize([node])


@pytest.mark.parametrize("name", CHIRAL + PAIRED)
def test_duals_that_are_typed_in_are_joined_and_named(name):
    seed, rng = theories.named(name), random.Random(name + "pairs")
    first, second = (shuffled(retyped(walk(seed, 5, rng)), rng) for _ in "ab")
    path = first.seiberg_path_to(second)
    assert first.seiberg_dual(path).is_isomorphic(second)
    assert pickle.loads(pickle.dumps(path)) == path
    assert first.identify().name == seed.identify().name


def test_divisor_classes_match_just_what_a_redefinition_matches():
    answers = set()
    for name in "dP2", "dP3", "F0", "Y(3,0)":
        for phase in theories.named(name).toric_phases():
            model = phase._model
            for image in permutations(range(model.theory.size)):
                if (other := model.permuted(image)).theory == model.theory:
                    by_classes = same_theory(model.lineage, (), other.lineage, range(len(image)))
                    answers.add(by_classes)
                    assert by_classes == (model.redefinition(other, True) is not None)
    assert True in answers
    dP3 = theories.del_pezzo(3)._model.lineage
    assert not same_theory(dP3, (), dP3, [1, 0, 2, 3, 4, 5])


def test_the_redefinition_turns_one_superpotential_into_the_other():
    first = typed("3 A1 B1 A2 B2 - 3 A1 B2 A2 B1").with_ranks([5, 7])
    path = first.seiberg_path_to(theories.conifold(1, 3))
    change, end = path.redefinition(), path.theories()[-1]
    terms = [
        (c * prod(change[name][0] for name in names), [change[name][1] for name in names])
        for c, names in end.superpotential()
    ]
    assert typed(terms, path.target().fields()).superpotential() == path.target().superpotential()


def test_couplings_that_no_rescaling_removes_leave_the_answer_unknown():
    deformed = typed("A1 B1 A2 B2 - 2 A1 B2 A2 B1")
    assert deformed.find_dual_path(theories.conifold()).status == "unknown"
    assert deformed.is_dual_to(typed("A1 B1 A2 B2 - 1/2 A1 B2 A2 B1")) is True
    assert deformed.identify() is None and deformed != typed(CONIFOLD)
    terms = theories.Ypq(4, 1).superpotential().terms()
    terms[0] = 5, terms[0][1]
    assert typed(terms).find_dual_path(theories.Ypq(4, 3)).proof.theorem == "central charge"


def test_a_linear_redefinition_is_never_called_not_dual():
    mixed = typed(r"\epsilon_{ijk} X12^i X23^j X31^k + X12^1 X23^1 X31^3 - X12^1 X23^3 X31^1")
    assert mixed.find_dual_path(theories.del_pezzo(0), max_states=5).status == "unknown"


def test_only_the_theory_moves_towards_a_bare_quiver():
    F0, F2 = theories.F0(), theories.F2()
    assert F0.is_dual_to(F2.without_superpotential()) is F0.without_superpotential().is_dual_to(F2) is False
    bare, dual = F2.without_superpotential(), F2.seiberg_dual(0)
    assert dual.seiberg_dual(dual.seiberg_path_to(bare)).is_isomorphic(bare)
    back = bare.seiberg_path_to(dual)
    assert back.source() == bare and back.theories()[-1].is_isomorphic(dual)
    assert classify([bare, F0, dual, F0.without_superpotential()]).classes == [[0, 2], [1, 3]]
    assert len(classify([bare, dual]).path(1)) == len(classify([dual, bare]).path(1)) == 1


@pytest.mark.parametrize(
    ("first", "second", "theorem"),
    [("PdP3b", "PdP3c", "toric diagram"), ("conifold(N,N+M)", "conifold(N,N+2M)", "rank lattice"),
     ("Y(4,1)", "Y(4,3)", "toric diagram")],
)  # fmt: skip
def test_a_proof_is_derived_anew_from_its_file(first, second, theorem, tmp_path):
    first, second, file = theories.named(first), theories.named(second), tmp_path / "proof.json"
    result = first.find_dual_path(second)
    assert result.proof.theorem == theorem
    assert result.proof.verify(first, second) and not result.proof.verify(first, first)
    result.write(file)
    assert SearchResult.read(file).status == pickle.loads(pickle.dumps(result)).status == "not_dual"
    record = json.loads(file.read_text())
    file.write_text(json.dumps(record | {"target": record["source"]}))
    with pytest.raises(ValueError, match="does not hold"):
        SearchResult.read(file)


def test_a_certificate_with_an_altered_coefficient_is_refused(tmp_path):
    file = tmp_path / "path.json"
    DualityPath(theories.F2(), [0]).write(file)
    record = json.loads(file.read_text())
    assert list(DualityPath.read(file)) == [0]
    record["source"]["superpotential"][0][0] = 7
    file.write_text(json.dumps(record))
    with pytest.raises(ValueError, match="rescaling"):
        DualityPath.read(file)


def test_a_finite_class_is_listed_and_parts_its_theory_from_others():
    SPP = theories.SPP()
    assert [len(SPP.mutation_class(up_to_equivalence=flag)) for flag in (True, False)] == [1, 3]
    other = typed("X12 X23 X31 + X21 X13 X32 + X12 X21 X12 X21").with_ranks([1, 1, 1])
    assert SPP.find_dual_path(other).proof.theorem == "own class"
    assert all(
        member.toric_diagram() == theories.F2().toric_diagram() for member in theories.F2().mutation_class(2)
    )


def test_an_infinite_series_is_refused(shared):
    case = json.loads((shared / "cases/series_case.json").read_text())
    with pytest.raises(TooMuchWork, match=r"step 4.*infinite series"):
        typed(case["terms"], case["fields"]).seiberg_dual(case["moves"])


def test_a_chiral_theory_keeps_its_geometry_at_thousands_of_digits():
    seed = theories.del_pezzo(0)
    far = pickle.loads(pickle.dumps(seed.seiberg_dual([0, 1, 2] * 7).relabel("xyz")))
    assert max(far.ranks()) > 10**2000 and far.toric_diagram() == seed.toric_diagram()
    assert len(seed.seiberg_path_to(far)) == 21
    with pytest.raises(TooMuchWork, match="too many fields"):
        far.fields()


@pytest.mark.parametrize(
    "text",
    [CONIFOLD, "Tr(A1*B1*A2*B2) - Tr(A1*B2*A2*B1)", "A1B1A2B2\u2212A1B2A2B1", "A1 (B1 A2 B2 - B2 A2 B1)/3",
     r"W = \frac{1}{2} \epsilon^{ij} \epsilon^{kl} \mathrm{Tr}\left(A_i B_k A_j B_l\right)",
     "X_{12}^{1} X_{21}^1 X_{12}^2 X_{21}^2 - X_{12}^1 X_{21}^2 X_{12}^2 X_{21}^1",
     "Tr[X[10,2,1].X[2,10,1].X[10,2,2].X[2,10,2]] - Tr[X[10,2,1].X[2,10,2].X[10,2,2].X[2,10,1]]",
     "Phi1 (X12a X21a - X12b X21b) - Phi2 (X21a X12a - X21b X12b) + 1/2 Phi1^2 - 0.5 Phi2**2"],
)  # fmt: skip
def test_the_conifold_is_read_however_it_is_typed(text):
    quiver = typed(text)
    assert quiver.is_isomorphic(theories.conifold())
    assert typed(str(quiver.superpotential()), quiver.fields()).superpotential() == quiver.superpotential()


@pytest.mark.parametrize(
    ("text", "fields", "cause"),
    [("X12 X23 X34", None, "not a closed path"), ("a b c", {"a": (0, 1), "b": (1, 0)}, "unknown field 'c'"),
     ("h (X Y Z - X Z Y)", None, "coupling"), ("Tr(X12 X21) Tr(X13 X31)", None, "one trace"),
     ("X11 + X11^3", None, "fewer than two"), ("X (Y Z", None, r"expected '\)'"), ("X Y Z / 0", None, "other than 0"),
     ("A B C + D E F", None, "cannot tell"), ("(X + Y + Z)^30", None, "at most"), ("", None, "expected a field")],
)  # fmt: skip
def test_a_bad_superpotential_is_refused_with_its_cause(text, fields, cause):
    with pytest.raises(ValueError, match=cause):
        typed(text, fields)


def test_adjoints_stop_a_duality_and_a_bare_quiver():
    with pytest.raises(ForbiddenMove, match="adjoint"):
        theories.C3().seiberg_dual(0)
    with pytest.raises(ValueError, match="adjoints"):
        theories.SPP().without_superpotential()


@pytest.mark.parametrize("suffix", ["json", "m"])
def test_files_keep_the_superpotential_and_the_symbols(suffix, tmp_path):
    file, fields = (
        tmp_path / f"theory.{suffix}",
        {"Q": ("f", "c"), r"\tilde{Q}": ("c", "f"), "idle": ("f", "f")},
    )
    flavoured = typed(r"2/3 (Q \tilde{Q})^2", fields, {"c": "N", "f": "2N + 1"}, ["f"])
    for quiver in theories.SPP(), theories.F2().seiberg_dual([0, 1]).relabel("abcd"), flavoured:
        quiver.write(file)
        copy = SeibergQuiver.read(file)
        assert (copy, copy.fields(), copy.superpotential()) == (
            quiver,
            quiver.fields(),
            quiver.superpotential(),
        )
        assert (copy.ranks(), copy.frozen_vertices()) == (quiver.ranks(), quiver.frozen_vertices())


def test_a_table_takes_catalogue_theories_and_loses_no_one_s_work(tmp_path):
    file = tmp_path / "theory.csv"
    theories.F2().write(file)
    assert SeibergQuiver.read(file) == theories.F2()
    for quiver in typed(CONIFOLD), theories.SPP(), theories.conifold("N", "N + M"):
        with pytest.raises(ValueError, match="cannot hold"):
            quiver.write(file)


def test_a_file_whose_arrows_contradict_its_terms_is_refused(tmp_path):
    file = tmp_path / "theory.json"
    file.write_text(json.dumps({"superpotential": CONIFOLD, "ranks": ["N", "N + M"]}))
    assert SeibergQuiver.read(file).cascade().period() == 2
    file.write_text(json.dumps({"superpotential": CONIFOLD, "adjacency": [[0, 2], [3, 0]]}))
    with pytest.raises(ValueError, match="does not count"):
        SeibergQuiver.read(file)


def test_what_the_first_release_stored_opens_bare(root):
    from sage.misc.persist import load

    quiver = load(str(root / "tests/files/objects-v1.sobj"))[0]
    assert not quiver.has_superpotential() and quiver == theories.del_pezzo(0).relabel("abc")
    assert not SeibergQuiver.read(root / "tests/files/sqcd-v1.json").has_superpotential()


def test_the_command_line_carries_the_superpotential(tmp_path, monkeypatch, capsys):
    def run(line):
        monkeypatch.setattr("sys.argv", ["sage-seiberg", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    assert [run(line)[0] for line in ("path F2 F0 --certificate no.json", "verify no.json")] == [1, 1]
    assert run("path F2 F0 --bare")[0] == run("convert C3/Z2xZ2 --dualize 0 -o dual.m")[0] == 0
    assert SeibergQuiver.read("dual.m") == theories.orbifold([2, 2]).seiberg_dual(0)
    assert json.loads(run("path dual.m C3/Z2xZ2 --certificate yes.json --json")[1])["stage"] == "square moves"
    assert run("verify yes.json")[0] == 0
    assert json.loads(run("identify C3/Z6(1,2,3) --json")[1])["name"] == "PdP3a"
    assert json.loads(run("path conifold(N,N+M) conifold(N-2M,N-M) --json")[1])["conditions"] == ["N > 2*M"]

    framed = SeibergQuiver(["A", 2]).framed()
    framed.write("framed.json")
    framed.relabel({2: 3, 3: 2}).write("swapped.json")
    assert [run(f"path framed.json swapped.json {flag}")[0] for flag in ("", "--mutable")] == [0, 1]
