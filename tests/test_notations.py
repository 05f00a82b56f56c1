"""Files as other programs save them: each is read as it is meant, or refused with its line and the cause."""

import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from sage_seiberg import formats
from sage_seiberg.core.theory import Theory

B = [[0, 1, -2], [-1, 0, 3], [2, -3, 0]]  # its transpose is another quiver
PLAIN = Theory.from_exchange(B)
OTHER = PLAIN.opposite()
RANKED = PLAIN.with_ranks([4, 5, 6])
FROZEN = Theory.from_exchange(B, frozen=[2])
SPELLINGS = {
    "<python>": str(B),
    "<braces>": "{{0, 1, -2}, {-1, 0, 3}, {2, -3, 0}}",
    "<matlab>": "[0 1 -2; -1 0 3; 2 -3 0]",
    "<latex>": r"0 & 1 & -2 \\ -1 & 0 & 3 \\ 2 & -3 & 0",
    "<table>": "0 1 -2\n-1 0 3\n2 -3 0",
    "<csv>": "0,1,-2\n-1,0,3\n2,-3,0",
    "<sage>": "[ 0  1 -2]\n[-1  0  3]\n[ 2 -3  0]",
    "<flat>": "0, 1, -2, -1, 0, 3, 2, -3, 0",
}


def spelled(text):
    for mark, matrix in SPELLINGS.items():
        text = text.replace(mark, matrix)
    return text


READINGS = [
    # Python, NumPy and Sage
    ("import numpy as np\n\n# dP?\nB = np.array(<python>, dtype=np.int64)  # rows\nprint(B)", PLAIN),
    ("B = [\n    [0, 1, -2],  # first\n    [-1, 0, 3],\n    [2, -3, 0],\n]", PLAIN),
    ("((0, 1, -2), (-1, 0, 3), (2, -3, 0))", PLAIN),
    ("np.array(<python>).T", OTHER),
    ("B = np.array([<flat>]).reshape(3, 3)\nB = -B", OTHER),
    ("tensor(<python>)", PLAIN),
    ("n = 3\nB = matrix(ZZ, n, n, [<flat>])\nQ = ClusterQuiver(B)", PLAIN),
    ("sage: matrix(QQ, <python>).transpose()", OTHER),
    ("sage: Q.b_matrix()\n<sage>", PLAIN),
    ("matrix(3, 3, {(0, 1): 1, (1, 2): 3, (2, 0): 2})", PLAIN),
    ("ClusterQuiver(DiGraph([(0, 1, 1), (1, 2, 3), (2, 0, 2)]), frozen=[2])", FROZEN),
    ("SeibergQuiver(<python>, ranks=[4, 5, 6])", RANKED),
    ("{'B': <python>, 'ranks': (4, 5, 6), 'frozen': None}", RANKED),
    ("ranks = [4] + [5, 6]\nB = <python>", RANKED),
    ("ranks = [7] * 3\nB = <python>", PLAIN.with_ranks([7, 7, 7])),
    ("ranks = 4, 5, 6\nB = <python>", RANKED),
    ("B = <python>\nfrozen = [2]", FROZEN),
    ("B = <python>\nfrozen = [False, False, True]", FROZEN),
    ("ranks: 4 5 6\n<sage>", RANKED),
    ("<sage>\nranks = (4, 5, 6)", RANKED),
    ("[ 0  1]\n[-1  0]\n[ 2 -3]", FROZEN),
    ("[ 0  1|-2]\n[-1  0| 3]\n[-----+--]\n[ 2 -3| 0]", PLAIN),
    ("name: test\nranks: [4, 5, 6]\nexchange:\n  - [0, 1, -2]\n  - [-1, 0, 3]\n  - [2, -3, 0]", RANKED),
    ("[[0, 2**70], [0, 0]]", Theory.from_adjacency([[0, 2**70], [0, 0]])),
    # Mathematica
    ("Out[3]= <braces>", PLAIN),
    ("B = -<braces>;", OTHER),
    ("B = 2 <braces>", Theory.from_exchange(2 * np.array(B))),
    ("B =\n  <braces> // Transpose // MatrixForm", OTHER),
    ("Transpose@<braces>", OTHER),
    ("(* one\n (* two *) *)\nranks = {4, 5, 6}; B = <braces>;", RANKED),
    ('{"Ranks" -> {4, 5, 6}, "B" -> <braces>}', RANKED),
    ('{"dP", {4, 5, 6}, <braces>}', RANKED),
    ("List[List[0, 1, -2], List[-1, 0, 3.`], List[2, -3, 0]]", PLAIN),
    ("SparseArray[{{1, 2} -> 1, {2, 3} -> 3, {3, 1} -> 2}, {3, 3}]", PLAIN),
    ("Graph[{1 -> 2, 2 -> 3, 2 -> 3, 2 -> 3, 3 -> 1, 3 \\[DirectedEdge] 1}]", PLAIN),
    ("{{0, 12\\\n34}, {0, 0}}", Theory.from_adjacency([[0, 1234], [0, 0]])),
    # MATLAB, Julia, R and other algebra systems
    ("% a quiver\nclear all; clc\nB = <matlab>; % rows\nranks = [4; 5; 6];", RANKED),
    ("B = <matlab>';", OTHER),
    ("B = [0, 1, -2\n     -1, 0, ...\n 3\n 2, -3, 0];\nfrozen = [3];", FROZEN),
    ("B = [0 1 -2\n-1 0 4 - 1\n2 -3 0]", PLAIN),
    ("B =\n\n<table>\n\nranks =\n\n  4  5  6\n", RANKED),
    ("B =\n\n Columns 1 through 2\n\n0 1\n-1 0\n2 -3\n\n Column 3\n\n-2\n3\n0\n", PLAIN),
    ("julia> B\n3×3 Matrix{Int64}:\n<table>", PLAIN),
    ("Int64<matlab>", PLAIN),
    ("reshape([<flat>], 3, 3)", OTHER),
    ("0 1 -2;\n-1 0 3;\n2 -3 0;", PLAIN),
    ("⎛ 0  1 -2⎞\n⎜-1  0  3⎟\n⎝ 2 -3  0⎠", PLAIN),
    ("# Created by Octave\n# name: B\n# rows: 3\n<table>\n\n\n# name: ranks\n# rows: 1\n 4 5 6\n", RANKED),
    ("B <- matrix(c(<flat>), nrow = 3)", OTHER),
    ("B <- matrix(c(<flat>), 3, 3, byrow = TRUE)\nranks <- c(4, 5, 6)", RANKED),
    ("structure(c(0L, -1L, 2L, 1L, 0L, -3L, -2L, 3L, 0L), dim = c(3L, 3L))", PLAIN),
    ("rbind(c(0, 1, -2), c(-1, 0, 3), c(2, -3, 0))", PLAIN),
    ("     [,1] [,2] [,3]\n[1,]    0    1   -2\n[2,]   -1    0    3\n[3,]    2   -3    0", PLAIN),
    ('"V1" "V2" "V3"\n"1" 0 1 -2\n"2" -1 0 3\n"3" 2 -3 0', PLAIN),
    ("B := <python>;;", PLAIN),
    ("B = matrix<braces>", PLAIN),
    # LaTeX
    ("$$B_{1} = \\begin{bmatrix} <latex> \\end{bmatrix}.$$", PLAIN),
    ("\\[\n-\\left(\\begin{array}{rr|r}\n<latex> \\\\\n\\end{array}\\right)\n\\]", OTHER),
    ("\\begin{equation}\nB = \\begin{pmatrix}<latex>\\end{pmatrix}^{T}\n\\end{equation}", OTHER),
    ("\\begin{pmatrix} 0 & 1 \\\\ -1 & \\phantom{-}0 \\\\ \\hline 2 & -3 \\end{pmatrix}", FROZEN),
    # Tables and JSON
    ("3\n<table>", PLAIN),
    ("Y(3,1), phase 2\n<csv>\n\nSource: my notes", PLAIN),
    ("0.000 1.000 -2.000\n-1.000 0.000 3.000\n2.000 -3.000 0.000", PLAIN),
    ("| |a|b|c|\n|-|--|--|--|\n|a|0|1|-2|\n|b|-1|0|3|\n|c|2|-3|0|", PLAIN),
    (",c,a,b\na,-2,0,1\nb,3,-1,0\nc,0,2,-3", PLAIN),
    (",a,b,c,frozen\na,0,1,-2,FALSE\nb,-1,0,3,FALSE\nc,2,-3,0,TRUE", FROZEN),
    (",a,b,c\na,0,1,-2\nb,-1,0,3\nc,2,-3,0\nFrozen nodes: c", FROZEN),
    ("Gauge ranks: 4, 5, 6\n<table>", RANKED),
    ("weight,target,source,remarks\n1,b,a,checked\n3,c,b\n2,a,c,", PLAIN),
    ("from to\na b\nb c\nb c\nb c\nc a\nc a", PLAIN),
    ("RANK,C,B,A,NODE,Notes\n4,-2,1,0,a,fine\n5,3,0,-1,b,\n6,0,-3,2,c,", RANKED),
    (",source,target,x\nsource,0,1,-2\ntarget,-1,0,3\nx,2,-3,0", PLAIN),
    ("sep=;\nname;B\nx;<python>", PLAIN),
    ("[(0, 1, (1, -1)), (1, 2, (3, -3)), (2, 0, (2, -2))]", PLAIN),
    (",SU(2),U(1)_A,x[3]\nSU(2),0,1,-2\nU(1)_A,-1,0,3\nx[3],2,-3,0", PLAIN),
    ("Node 1\t0\t1\t-2\nNode 2\t-1\t0\t3\nNode 3\t2\t-3\t0", PLAIN),
    ("from,to,weight\na,b,1\nb,c,3\nc,a,2", PLAIN),
    ('name,ranks,B\nx,"[4, 5, 6]","<python>"', RANKED),
    ('{"comment": "mine", "n": 3, "bMatrix": <python>, "frozenNodes": [2],}', FROZEN),
    ('{"labels": ["a", "b", "c"], "matrix": <python>, "ranks": {"c": 6, "a": 4, "b": 5}}', RANKED),
    ('{"nodes": [1, 2, 3], "arrows": [[1, 2], [2, 3, 3], [3, 1, 2]], "frozen": [3]}', FROZEN),
]


@pytest.mark.parametrize(("text", "theory"), READINGS, ids=[text[:40] for text, _ in READINGS])
def test_a_notation_is_read_as_it_is_meant(text, theory):
    assert [entry.theory for entry in formats.loads(spelled(text))] == [theory]


LISTS = [
    ("one = <python>\ntwo = -one", [PLAIN, OTHER], ["one", "two"]),
    ("one\n<table>\n\ntwo\n<table>\nranks 4 5 6", [PLAIN, RANKED], ["one", "two"]),
    ("[<sage>, <sage>]", [PLAIN, PLAIN], [None, None]),
    (
        "[\n[ 0  1 -2]  [ 0 -1  2]\n[-1  0  3]  [ 1  0 -3]\n[ 2 -3  0], [-2  3  0]\n]",
        [PLAIN, OTHER],
        [None, None],
    ),
    ("# one\n<table>\n# two\n<table>", [PLAIN, PLAIN], [None, None]),
    ("B[1] = <braces>;\nB[2] = -<braces>;", [PLAIN, OTHER], ["B[1]", "B[2]"]),
    ("x,<flat>\ny,<flat>", [PLAIN, PLAIN], ["x", "y"]),
    ("<sage>\n\n<sage>", [PLAIN, PLAIN], [None, None]),
    ("ranks = {4, 5, 6}; B = <braces>\nranks = {4, 5, 6}; B = <braces>", [RANKED, RANKED], ["B", "B"]),
    ('{"one": <python>, "two": {"ranks": [4, 5, 6], "B": <python>}}', [PLAIN, RANKED], ["one", "two"]),
    ('{"id": 1, "B": <python>}\n{"id": 2, "B": <python>}', [PLAIN, PLAIN], ["1", "2"]),
    ("[array(<python>), array(<python>).T]", [PLAIN, OTHER], [None, None]),
    ("[<flat>]\n[<flat>]", [PLAIN, PLAIN], [None, None]),
    (str(np.array([B, B])), [PLAIN, PLAIN], [None, None]),
    (pd.DataFrame({"name": ["x", "y"], "B": [np.array(B)] * 2}).to_csv(), [PLAIN, PLAIN], ["x", "y"]),
    (pd.DataFrame(np.array([B, B]).reshape(2, 9)).to_csv(), [PLAIN, PLAIN], ["0", "1"]),
]


@pytest.mark.parametrize(("text", "theories", "names"), LISTS, ids=[case[0][:40] for case in LISTS])
def test_several_matrices_are_a_list(text, theories, names):
    entries = formats.loads(spelled(text))
    assert ([entry.theory for entry in entries], [entry.name for entry in entries]) == (theories, names)


REFUSALS = [
    ("B = <python>\nB[0][1] = 5", "line 2"),
    ("B = matrix(<python>)\nB.mutate(0)", "line 2: the function mutate"),
    ("Inverse[<braces>]", "line 1: the function Inverse"),
    ("B = k <braces>", "k is not a number"),
    ("<braces> + 1", "different shapes"),
    ("<braces>.<braces>", "line 1"),
    ("B = <python>\n* 3", "line 2"),
    ("{{0, 2 3}, {0, 0}}", "no comma"),
    ("[[0, 1] [-1, 0]]", "no comma"),
    ("[[0, , 1], [-1, 0]]", "missing"),
    ("matrix(GF(5), <python>)", "GF"),
    ("ClusterQuiver([[0, 1], [2, 0]])", "not understood"),
    ("[(0, 1), (2, 0)]", "may be arrows"),
    ("N = [4, 5, 6]\nB = <python>", 'line 1: "N" is not understood'),
    ("N = 5\nB = <python>", "size is given as 5"),
    ("dims = {4, 5, 6}\nB = <braces>", 'line 1: "dims"'),
    ("{4, 5, 6}\n<braces>", "line 1: this is not a matrix"),
    ("ranks = [4, 5, 6]\nB = <python>\nC = <python>", "line 1: the file has 2 matrices"),
    ("B = <matlab>\nfrozen = [2]", "line 2: .*from 0 or from 1"),
    ('{"B": <python>,\n "flavours": [2]}', 'line 2: "flavours" is not understood'),
    ('{"B": <python>, "ranks": [1, 1, 1], "ranks": [4, 5, 6]}', "used twice"),
    (pd.DataFrame(B).to_json(), "split"),
    ("# ranks: 4 5 6\n<table>", "line 1: a comment gives ranks"),
    ("<table>\nnode 2 is frozen", "line 4"),
    ("scale 3\n<table>", "line 1"),
    ("Transposed\n<table>", "line 1"),
    ("<table>\n\n4 5 6", "line 5"),
    ("<table>\n<table>", "line 4 may start frozen rows or another matrix"),
    ("4 5 6\n<table>", "loop"),
    (",a,b,c\na,0,1,-2\nb,-1,0,3\nc,2,-3,0\nN,4,5,6", "line 5: the row 'N' may give ranks"),
    (",a,b\na,NaN,1\nb,0,0", "line 2: expected an integer, found 'NaN'"),
    ("0,1,\n-1,0,\n2,-3,", "empty"),
    ("<csv>\nranks,4,NA,6", "line 4"),
    ("source,target,charge\n0,1,2", "'charge'"),
    ('B,class\n"<python>",7', 'line 2: "class"'),
    (str(np.zeros((40, 40), int)), "left out"),
    (str(pd.DataFrame(np.zeros((70, 70), int))), "left out"),
    ("1.0e+05 *\n0 1.2346\n0 0", "line 1"),
    ("1 <python>\n2 <python>", "line 1: a number stands before"),
    ("<table>\n---\n<table>", "line 5 may start"),
    ("<sage>\n(4, 5, 6)", "line 4 is not bracketed like"),
    ("B = <python>\nB[0] = [0, 0, 0]", "line 2: .*changes a part"),
    ("[[0, 9**9**9], [0, 0]]", "power"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSALS, ids=[text[:40] for text, _ in REFUSALS])
def test_nothing_that_could_carry_meaning_is_passed_over(text, cause):
    with pytest.raises(ValueError, match=cause):
        formats.loads(spelled(text))


@pytest.mark.parametrize("size", [2, 3, 4, 9, 30])
def test_what_numpy_pandas_and_networkx_write_reads_back(size):
    upper = np.triu(np.random.default_rng(size).integers(-12, 13, (size, size)), 1)
    b = upper - upper.T
    theory, names = Theory.from_exchange(b), [f"n{i:02}" for i in range(size)]
    texts = [str(b), repr(b), str(b * 1.0), repr(np.int8(b)), str(b.tolist())]
    for options in {}, {"fmt": "%d", "delimiter": ","}, {"fmt": "%.3f", "header": "my quiver"}:
        np.savetxt(saved := io.StringIO(), b, **options)
        texts.append(saved.getvalue())
    for frame in pd.DataFrame(b), pd.DataFrame(b, names, names), pd.DataFrame(b * 1.0, columns=names):
        texts += [frame.to_csv(), frame.to_csv(index=False), frame.to_csv(sep="\t"), frame.to_string()]
        texts += [frame.to_json(orient="split"), frame.to_csv(sep=";", decimal=",")]
    graph = nx.DiGraph(theory.arrows)
    texts += [json.dumps(nx.node_link_data(graph, edges="links")), nx.to_pandas_edgelist(graph).to_csv()]
    for text in texts:
        assert [entry.theory for entry in formats.loads(text)] == [theory], text


def test_binary_arrays_are_read_with_their_ranks(tmp_path):
    np.save(tmp_path / "one.npy", np.array(B, np.float32))
    np.save(tmp_path / "two.npy", [B, np.transpose(B)])
    np.savez(tmp_path / "named.npz", B=B, ranks=[4, 5, 6])
    savemat(tmp_path / "named.mat", {"B": np.array(B, float), "ranks": [4, 5, 6]})
    expected = {"one.npy": [PLAIN], "two.npy": [PLAIN, OTHER], "named.npz": [RANKED], "named.mat": [RANKED]}
    assert {name: [entry.theory for entry in formats.read(tmp_path / name)] for name in expected} == expected
    np.save(tmp_path / "pickled.npy", np.array(B, object))
    with pytest.raises(ValueError, match=r"pickled\.npy: .*objects"):
        formats.read(tmp_path / "pickled.npy")


def test_a_long_flat_list_is_not_taken_for_an_oversized_row():
    (entry,) = formats.loads(f"matrix(ZZ, 40, 20, {[0] * 800})")
    assert (entry.theory.size, len(entry.theory.frozen)) == (40, 20)


@pytest.mark.parametrize("size", [513, 529, 600])
@pytest.mark.parametrize(
    ("start", "between", "end"), [("", "\n", ""), ("{{", "},\n{", "}}"), ("[", ";\n", "]")]
)
def test_an_oversized_matrix_is_refused_before_its_entries_are_read(size, start, between, end):
    rows = [",".join("0" * size)] * (size - 1) + ["x"]
    with pytest.raises(ValueError, match=f"{size} nodes; the limit is 512"):
        formats.loads(start + between.join(rows) + end)


def applet(rows, frozen=()):
    lines = ["//Number of points", len(rows), "//Matrix", f"{len(rows)} {len(rows)}"]
    lines += [*(" ".join(map(str, row)) for row in rows), "//Points"]
    return "\n".join(map(str, lines + [f"9 1.0 1.0 {int(i in frozen)}" for i in range(len(rows))])) + "\n"


def test_the_applets_valued_quivers_are_read_from_their_gauge_columns():
    (entry,) = formats.loads(applet([[0, -1, 1], [2, 0, -1], [-2, 1, 0]], [2]))
    assert entry.theory == Theory.from_exchange([[0, -1], [2, 0], [-2, 1]])


def test_the_applets_stored_quivers_are_a_list():
    text = applet(B) + "//Number of abstract quivers\n2\n//Quivers\n" + applet(B, [2])
    assert [entry.theory for entry in formats.loads(text + applet(OTHER.exchange))] == [PLAIN, FROZEN, OTHER]
    with pytest.raises(ValueError, match="announces 2 stored quivers"):
        formats.loads(text)


def test_the_shared_files_are_read_or_refused_as_they_should_be(shared):
    folder = shared / "cases" / "files"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        try:
            found = [entry.theory for entry in formats.read(folder / name)]
        except ValueError:
            assert expected["may_refuse"], name
            continue
        parts = ([quiver[key] for key in ("adjacency", "ranks", "frozen")] for quiver in expected["quivers"])
        assert found == [Theory.from_adjacency(*part) for part in parts], name
