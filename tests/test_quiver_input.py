"""What users hand in: Sage's objects with their traps, NumPy, Sage numbers, and mistakes."""

import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from sage_seiberg import ForbiddenMove, SeibergQuiver, theories
from sage_seiberg.all import (
    GF,
    QQ,
    RR,
    ZZ,
    CartanType,
    ClusterQuiver,
    ClusterSeed,
    DiGraph,
    Graph,
    QuiverMutationType,
    matrix,
    vector,
)
from sage_seiberg.face.attach import attach

pytestmark = pytest.mark.filterwarnings("ignore::sage.misc.stopgap.StopgapWarning")

P = [[0, 1, 0], [-1, 0, 2], [0, -2, 0]]
DP0 = [[0, 3, 0], [0, 0, 3], [3, 0, 0]]


def arrows(quiver):
    return sorted(SeibergQuiver(quiver).digraph().edges(sort=False))


@pytest.mark.parametrize(
    "labels", [[1, 2, 3, 4], list("dbca"), [2, 0, 3, 1], [(0, 1), (1, 0), (0, 0), (2, 2)]]
)
@pytest.mark.parametrize("frozen", [[], [0], [3]])
def test_a_cluster_quivers_own_mutate_replays_its_path(labels, frozen):
    def make():
        edges = [(labels[i], labels[i + 1], i % 2 + 1) for i in range(3)]
        return ClusterQuiver(DiGraph(edges), frozen=[labels[i] for i in frozen] or None)

    source, target = make(), make()
    target.mutate([labels[i] for i in (1, 2, 1)])
    path = source.seiberg_path_to(target, up_to_equivalence=False)
    assert arrows(source) == arrows(make()) != arrows(target)
    source.mutate(path)
    assert source.digraph() == target.digraph()


def test_attaching_overrides_nothing():
    class Own:
        find_dual_path = "mine"

    attach(Own)
    assert (Own.find_dual_path, Own.seiberg_path_to) == ("mine", ClusterQuiver.seiberg_path_to)


def test_ranks_follow_labels_when_sage_sorts_the_rows():
    original = ClusterQuiver(matrix(P), user_labels=["c", "a", "b"])
    quiver = SeibergQuiver(original, ranks=[1, 2, 3])
    assert dict(zip(quiver.vertices(), quiver.ranks(), strict=True)) == {"c": 1, "a": 2, "b": 3}
    resorted = original.mutate("c", inplace=False)
    assert arrows(resorted) == arrows(quiver.without_ranks().seiberg_dual("c"))
    assert list(original.seiberg_path_to(resorted, up_to_equivalence=False)) == ["c"]
    assert quiver.is_mutation_finite() is False


def test_a_relabelled_cluster_quiver_is_read_from_its_digraph():
    original = ClusterQuiver(matrix(P))
    original.relabel(["z", "y", "x"])
    assert SeibergQuiver(original) == SeibergQuiver(P).relabel("zyx")
    with_frozen = ClusterQuiver(matrix([*P, [1, 0, 0]]))
    with_frozen.relabel(list("zyxf"))
    assert SeibergQuiver(with_frozen) == SeibergQuiver([*P, [1, 0, 0]]).relabel("zyxf")


def test_a_mutated_seed_keeps_its_labels_and_coefficients():
    seed = ClusterSeed(DiGraph([("a", "b"), ("b", "c")]), frozen=["c"])
    before = SeibergQuiver(seed)
    seed.mutate("b")
    assert before.frozen_vertices() == ["c"]
    assert SeibergQuiver(seed) == before.seiberg_dual("b")


def test_a_frozen_first_vertex_gets_the_right_exchange_matrix():
    graph = DiGraph([(0, 1, 1), (1, 2, 2)])
    for quiver in SeibergQuiver(ClusterQuiver(graph, frozen=[0])), SeibergQuiver(graph, frozen=[0]):
        assert quiver.b_matrix() == matrix([[0, 2], [-2, 0], [1, 0]])
        assert (quiver.free_vertices(), quiver.frozen_vertices()) == ([1, 2], [0])
        assert arrows(quiver.cluster_quiver()) == arrows(graph)


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_every_kind_of_input_gives_the_same_quiver():
    sages = ClusterQuiver(["D", 4])
    b, expected = sages.b_matrix(), SeibergQuiver(sages)
    kinds = [
        ["D", 4],
        ("D", ZZ(4)),
        QuiverMutationType(["D", 4]),
        ClusterSeed(sages),
        sages.digraph(),
        b,
        b.change_ring(QQ),
        b.rows(),
        b.numpy(dtype="int8"),
        b.numpy(dtype=float),
        b.numpy(dtype=object),
        b.numpy(dtype=int) > 0,
        list(b.numpy(dtype=int)),
        [list(row) for row in b],
        expected.adjacency_matrix(),
    ]
    assert [SeibergQuiver(data) for data in kinds] == [expected] * len(kinds)


@pytest.mark.parametrize("name", [["B", 3], ["C", 4], ["F", 4], ["G", 2], ["BC", 3, 1], [["A", 2], ["G", 2]]])
def test_valued_types_survive_every_conversion(name):
    sages = ClusterQuiver(name)
    quiver = SeibergQuiver(name)
    assert quiver.b_matrix() == sages.b_matrix()
    assert quiver.digraph() == sages.digraph()
    assert SeibergQuiver(quiver.digraph()) == quiver


def test_a_quiver_can_freeze_more_nodes():
    quiver = SeibergQuiver(SeibergQuiver(["B", 4], frozen=[0]), frozen=[1])
    assert quiver.b_matrix() == ClusterQuiver(["B", 4]).b_matrix()[[2, 3, 0, 1], [2, 3]]
    flavoured = SeibergQuiver(theories.del_pezzo(0).relabel("abc"), frozen="b")
    assert (flavoured.free_vertices(), list(flavoured.ranks())) == (["a", "c"], [1, 1, 1])


def test_lists_that_sage_misreads_are_read_as_written():
    assert arrows([[0, 2], [-2, 0]]) == [(0, 1, 2)]
    assert arrows(DiGraph([(0, 1)] * 3, multiedges=True)) == [(0, 1, 3)]
    assert arrows(DiGraph([(0, 1, 2), (1, 0, 2)])) == [(0, 1, 2), (1, 0, 2)]
    assert len(SeibergQuiver(["GR", (3, 7)]).vertices()) == 6
    assert SeibergQuiver([[0], [2]]).frozen_vertices() == [1]


def test_sage_and_numpy_numbers_work_at_every_entry():
    quiver = SeibergQuiver(DP0, vector([2**62] * 3))
    assert quiver == SeibergQuiver(np.array(DP0, np.uint8), np.array([2**62] * 3))
    dual = quiver.seiberg_dual([0, 1])
    assert dual.ranks()[1] == 5 * 2**62
    assert all(quiver.seiberg_dual(word) == dual for word in (range(2), np.arange(2), vector([0, 1])))
    result = quiver.find_dual_path(dual, max_states=ZZ(1000), timeout=RR(5), seed=ZZ(3), n_jobs=ZZ(1))
    assert len(result.path) == 2
    assert quiver.mutation_class(ZZ(2), max_states=ZZ(10), timeout=QQ(5))[ZZ(1)].ranks()[0] == 2**63


@pytest.mark.parametrize(
    "frozen",
    [
        [False, False, True],
        np.array([0, 0, 1]) > 0,
        (0, 0, 1),
        {0: False, 2: True},
        pd.Series([True, False, False], index=[2, 1, 0]),
        pd.Series([1, 0, 0], index=[2, 1, 0]),
        pd.Series([2]),
        pd.Index([2]),
        {2},
        2,
    ],
)
def test_a_mask_freezes_the_nodes_that_it_marks(frozen):
    assert SeibergQuiver(DP0, frozen=frozen).frozen_vertices() == [2]


def test_pandas_objects_are_read_by_their_index():
    ranks = pd.Series([3, 1, 2], index=[2, 0, 1])
    assert list(SeibergQuiver(DP0, ranks).ranks()) == [1, 2, 3]
    frame = pd.DataFrame(P, index=list("abc"), columns=list("abc"))
    expected = SeibergQuiver(P, [1, 2, 3]).relabel("abc")
    assert SeibergQuiver(frame[["c", "a", "b"]], ranks.rename(dict(enumerate("abc")))) == expected
    assert SeibergQuiver(frame.reset_index(drop=True), pd.Series([1, 2, 3])) == expected
    assert SeibergQuiver(frame[["c", "b"]]).frozen_vertices() == ["a"]
    assert SeibergQuiver(pd.DataFrame(P).rename(columns=str).iloc[:, ::-1]) == SeibergQuiver(P)
    assert SeibergQuiver(sparse.csr_array(P)) == SeibergQuiver(P)


def test_networkx_graphs_bring_their_weights_ranks_and_frozen_nodes():
    graph = nx.MultiDiGraph([("b", "c"), ("b", "c"), ("a", "b", {"weight": 3, "colour": "red"})])
    nx.set_node_attributes(graph, {"a": 1, "b": 2, "c": 3}, "rank")
    graph.nodes["c"]["frozen"] = True
    expected = SeibergQuiver(DiGraph([("a", "b", 3), ("b", "c", 2)]), [1, 2, 3], ["c"])
    assert SeibergQuiver(graph) == expected


def test_cartan_types_give_quivers_of_their_type():
    for name in ["A", 1], ["B", 3], ["C", 3], ["E", 7], ["G", 2], [["A", 2], ["B", 2]]:
        assert SeibergQuiver(CartanType(name)) == SeibergQuiver(name)
    for name, same in (
        (["D", 5, 1], ["D", 5, 1]),
        (["A", 2, 1], ["A", [2, 1], 1]),
        (["C", 3, 1], ["CC", 3, 1]),
    ):
        assert SeibergQuiver(CartanType(name)).is_dual_to(same) is True
    assert SeibergQuiver(CartanType(["B", 3]).dynkin_diagram()).is_dual_to(["B", 3]) is True
    assert SeibergQuiver(["GR", [2, 4]]) == SeibergQuiver(["A", 1])


def test_half_arrows_between_frozen_nodes_are_dropped_like_whole_ones():
    half = QQ(1) / 2
    rows = [[0, 1, -1], [-1, 0, half], [1, -half, 0]]
    graph = DiGraph([(0, 1, 1), (2, 0, 1), (1, 2, half)])
    for data in rows, matrix(QQ, rows), np.array(rows, float), graph:
        assert SeibergQuiver(data, frozen=[1, 2]) == SeibergQuiver([[0], [-1], [1]])
        with pytest.raises(ValueError, match="half-arrows"):
            SeibergQuiver(data, frozen=[1])


def test_a_seed_of_a_cluster_algebra_keeps_its_coefficients():
    from sage.algebras.cluster_algebra import ClusterAlgebra

    algebra = ClusterAlgebra(["B", 3], principal_coefficients=True)
    seed = algebra.initial_seed()
    seed.mutate([0, 1, 2, 1], mutating_F=False)
    assert SeibergQuiver(seed).b_matrix() == seed.b_matrix().stack(seed.c_matrix())
    assert SeibergQuiver(seed) == SeibergQuiver(algebra).seiberg_dual([0, 1, 2, 1])
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert algebra.initial_seed().find_dual_path(seed, up_to_equivalence=False).status == "dual"


def test_seeds_say_when_only_their_quivers_were_compared():
    from sage.algebras.cluster_algebra import ClusterAlgebra

    for make in lambda: ClusterSeed(["A", 2]), ClusterAlgebra(["A", 2]).initial_seed:
        first, second = make(), make()
        with warnings.catch_warnings(action="error", category=UserWarning):
            assert len(first.seiberg_path_to(second)) == 0
            second.mutate(0)
            assert first.is_dual_to(second) is True
        second.mutate(1)
        for search in first.seiberg_path_to, first.find_dual_path:
            with pytest.warns(UserWarning, match="only the quivers"):
                search(second)
    first, second = ClusterSeed(["A", 3]), ClusterSeed(["A", 3])
    second.mutate(0)
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert list(first.seiberg_path_to(second, up_to_equivalence=False)) == [0]


BAD_QUIVERS = [
    ("True or False for each", DP0, {"frozen": [False, True]}),
    ("unknown node True", DP0, {"frozen": True}),
    ("unknown node 'a'", DP0, {"ranks": pd.Series([1, 2, 3], index=list("abc"))}),
    ("name 0 twice", DP0, {"ranks": pd.Series([1, 2, 3], index=[0, 0, 1])}),
    ("same nodes as its index", pd.DataFrame(DP0, index=list("abc"), columns=list("abd")), {}),
    ("masked", np.ma.masked_equal(DP0, 3), {}),
    ("'weight' alone", nx.DiGraph([(0, 1, {"m": 3})]), {}),
    ("DiGraph", nx.path_graph(3), {}),
    ("has a cycle", CartanType(["A", 3, 1]), {}),
    ("crystallographic", CartanType(["H", 3]), {}),
    ("square", [[0, 1, 0], [0, 0, 1]], {}),
    ("square|length", [[0, 1], [0]], {}),
    ("list of rows", [0, 1], {}),
    ("integer, not 1/2", matrix(QQ, [[0, QQ(1) / 2], [-QQ(1) / 2, 0]]), {}),
    ("integer, not 1/2", ClusterQuiver(matrix(QQ, [[0, QQ(1) / 2], [-QQ(1) / 2, 0]])), {}),
    ("integer, not 1.5", np.array([[0, 1.5], [0, 0]]), {}),
    ("integer, not nan", [[0, float("nan")], [0, 0]], {}),
    ("integer, not None", [[0, None], [-1, 0]], {}),
    ("integer, not 'X'", DiGraph([(0, 1, "X")]), {}),
    ("Finite Field", matrix(GF(5), [[0, 1], [-1, 0]]), {}),
    ("skew", [[0, 1, 0], [-1, 0, 1], [0, 1, 0]], {}),
    ("loop", [[1, 1], [0, 0]], {}),
    ("loop", DiGraph([("a", "a"), ("a", "b")], loops=True), {}),
    ("negative multiplicity", DiGraph([(0, 1, -2)]), {}),
    ("from_adjacency", [(0, 2), (2, 0)], {}),
    ("DiGraph", [("a", "b"), ("b", "c")], {}),
    ("DiGraph", [(0, 1), (1, 2)], {}),
    ("DiGraph", Graph([(0, 1)]), {}),
    ("theories.named", "dP3", {}),
    ("not a valid quiver mutation type", ["Z", 3], {}),
    ("node", [], {}),
    ("positive", DP0, {"ranks": [1, -1, 1]}),
    ("positive", DP0, {"ranks": [1, 0, 1]}),
    ("3", DP0, {"ranks": [1, 1]}),
    ("node 1 is missing", DP0, {"ranks": [1, None, 1]}),
    ("missing for 2", DP0, {"ranks": {0: 1, 1: 1}}),
    ("one for each node", DP0, {"ranks": 1}),
    ("skew-symmetric", ["B", 2], {"ranks": [1, 1]}),
    ("unknown node 3", DP0, {"frozen": [3]}),
    ("limit is 512", np.zeros((513, 513), int), {}),
    ("limit is 512", matrix(ZZ, 10**5, sparse=True), {}),
    ("limit is 512", DiGraph(600), {}),
    ("limit is 512", ["A", 10**7], {}),
    ("limit is 512", ["GR", [500, 1000]], {}),
    ("limit is 512", ["TR", 500], {}),
]


@pytest.mark.parametrize(("cause", "data", "options"), BAD_QUIVERS, ids=[case[0] for case in BAD_QUIVERS])
def test_a_bad_quiver_gets_an_error_that_names_the_cause(cause, data, options):
    with pytest.raises((TypeError, ValueError), match=cause):
        SeibergQuiver(data, **options)


BAD_CALLS = {
    "unknown node 'd'": lambda q: q.seiberg_dual(["a", "d"]),
    "unknown node False": lambda q: q.relabel(range(3)).seiberg_dual([False, True, False]),
    "unknown node 0": lambda q: q.seiberg_dual(0),
    "unknown node 'ab'": lambda q: q.seiberg_dual("ab"),
    "unknown node 'x'": lambda q: q.relabel({"x": "y"}),
    "used twice": lambda q: q.relabel({"a": "b"}),
    "expected 3 labels": lambda q: q.relabel("ab"),
    "unknown method 'astar'": lambda q: q.find_dual_path(q, method="astar"),
    "without_ranks": lambda q: q.find_dual_path(q.without_ranks()),
    "has none": lambda q: q.is_isomorphic(q.without_ranks()),
    "different labels": lambda q: q.find_dual_path(q.relabel("xyz"), up_to_equivalence=False),
    "max_states": lambda q: q.find_dual_path(q, max_states=-1),
    "depth must be at least 0": lambda q: q.mutation_class(-1),
    "depth must be an integer": lambda q: q.mutation_class_iter(1.5),
    "no place for node 'b'": lambda q: q.plot(layout={"a": (0, 0)}),
    "distinct": lambda q: q.tikz(dict.fromkeys("abc", (0, 0))),
}


@pytest.mark.parametrize("cause", BAD_CALLS)
def test_a_bad_call_gets_an_error_that_names_the_cause(cause):
    with pytest.raises(ValueError, match=cause):
        BAD_CALLS[cause](theories.del_pezzo(0).relabel("abc"))


def test_a_forbidden_move_names_its_step_label_and_cause():
    quiver = SeibergQuiver(theories.del_pezzo(0).relabel("abc"), frozen=["c"])
    with pytest.raises(ForbiddenMove, match=r"step 2: .* 'c', because it is frozen"):
        quiver.seiberg_dual(["a", "c"])
