"""Mutation classes and duality graphs against published counts and Sage's enumeration."""

import json
from itertools import islice

import pytest

from sage_seiberg import SeibergQuiver, theories
from sage_seiberg.all import ClusterQuiver, Infinity


@pytest.mark.parametrize(
    ("name", "size"),
    [
        (["A", 7], 150),
        (["D", 7], 246),
        (["E", 7], 416),
        (["E", 8], 1574),
        (["D", 4, 1], 10),
        (["E", 6, 1], 132),
        (["E", 6, [1, 1]], 49),
        (["X", 6], 5),
        (["X", 7], 2),
        (["R2", [3, 3]], 1),
    ],
)
def test_classes_have_their_known_sizes(name, size):
    members = SeibergQuiver(name).mutation_class(Infinity)
    assert (len(members), members.is_complete()) == (size, True)


@pytest.mark.parametrize("name", [["A", 5], ["B", 4], ["F", 4], ["A", [2, 2], 1]])
@pytest.mark.parametrize("depth", [2, Infinity])
def test_a_class_has_the_members_that_sage_lists(name, depth):
    ours = SeibergQuiver(name).mutation_class(depth)
    assert sorted(map(ours.index, ClusterQuiver(name).mutation_class(depth))) == list(range(len(ours)))


@pytest.mark.parametrize(
    ("name", "first", "last", "count"),
    [
        ("Q4", 0, 4, 102),
        ("Q5", 0, 4, 138),
        ("Q6", 0, 4, 161),
        ("Q9", 0, 7, 382),
        ("Q9", 8, 8, 384),
        ("Q12", 0, 4, 496),
        ("Q12", 0, 5, 1547),
        ("Q14", 0, 4, 484),
        ("Q14", 0, 5, 1828),
        ("Q4", 5, 6, 688),
        ("Q5", 5, 6, 978),
        ("Q6", 5, 6, 1258),
    ],
)
def test_labelled_counts_are_those_of_the_classifier_paper(name, first, last, count):
    layers = theories.named(name).without_ranks().mutation_class(last, False).layer_sizes()
    assert sum(layers[first:]) == count


def test_class_sizes_agree_with_an_outside_program(shared):
    checked = 0
    for case in json.loads((shared / "outside" / "class_sizes.json").read_text())["quivers"]:
        quiver = SeibergQuiver.from_adjacency(case["adjacency"])
        for key, up_to_equivalence in ("class_size", True), ("labelled_class_size", False):
            if key in case:
                assert len(quiver.mutation_class(up_to_equivalence=up_to_equivalence)) == case[key]
                checked += 1
    assert checked > 10


@pytest.mark.parametrize("up_to_equivalence", [True, False])
def test_the_lazy_class_and_a_cut_one_begin_like_the_whole(up_to_equivalence):
    quiver = theories.del_pezzo(2).relabel("abcde")
    members = quiver.mutation_class(5, up_to_equivalence)
    assert list(quiver.mutation_class_iter(5, up_to_equivalence)) == list(members)
    assert list(islice(quiver.mutation_class_iter(None, up_to_equivalence), 50)) == members[:50]
    cut = quiver.mutation_class(None, up_to_equivalence, max_states=50)
    assert (list(cut), cut.is_complete(), sum(cut.layer_sizes())) == (members[:50], False, 50)
    assert members[49] in cut
    assert members[50] not in cut
    assert len(members.path_to(members[-1])) == 5


@pytest.mark.parametrize("up_to_equivalence", [True, False])
@pytest.mark.parametrize("ranks", [[1, 1, 1, 1], [3, 1, 2, 2]])
def test_the_duality_graph_has_every_duality_between_members(up_to_equivalence, ranks):
    quiver = theories.F0().with_ranks(ranks).relabel("abcd")
    graph, members = (f(3, up_to_equivalence) for f in (quiver.duality_graph, quiver.mutation_class))
    expected = set()
    for number, member in enumerate(members):
        assert graph.get_vertex(number) == member
        for node in "abcd":
            try:
                expected.add((number, members.index(member.seiberg_dual(node))))
            except ValueError:
                continue
    directed = graph.to_directed()
    assert graph.is_directed() != quiver.is_anomaly_free()
    assert set(directed.edges(sort=False, labels=False)) == {(i, j) for i, j in expected if i != j}
    assert all(members.index(members[i].seiberg_dual(node)) == j for i, j, node in graph.edges(sort=False))


def test_an_infinite_class_is_never_returned_as_if_whole():
    with pytest.raises(ValueError, match="infinite"):
        SeibergQuiver(["E", 10]).mutation_class()
    with pytest.raises(RuntimeError, match="time limit"):
        theories.del_pezzo(3).mutation_class(timeout=0.01)


@pytest.mark.parametrize(("kind", "seeds"), [(["A", 3], 14), (["D", 4], 50)])
def test_up_to_the_mutable_nodes_a_framed_class_lists_the_seeds(kind, seeds):
    framed = SeibergQuiver(kind).framed()
    members = framed.mutation_class(up_to_equivalence="mutable")
    assert len(members) == seeds
    last = members[-1]
    other = last._holding(last._model.permuted(range(len(last.labels))[::-1]), last.labels[::-1])
    assert members.index(other) == seeds - 1
    for path in members.path_to(other), framed.seiberg_path_to(other, up_to_equivalence="mutable"):
        assert all(path.relabeling()[node] == node for node in framed.frozen_vertices())
        assert framed.seiberg_dual(path).is_isomorphic(other, up_to_equivalence="mutable")
    assert sum(framed.is_isomorphic(member, up_to_equivalence="mutable") for member in members) == 1
