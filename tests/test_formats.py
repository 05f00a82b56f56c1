"""Files hold what was written, and untidy ones read like clean ones or name their fault."""

import csv
import json
import pickle

import pytest

from sage_seiberg import formats
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory
from sage_seiberg.formats import Certificate, Entry
from sage_seiberg.formats.atomic import replacing

ARROWS = [[0, 3, 0], [0, 0, 3], [3, 0, 0]]
DP0 = Theory.from_adjacency(ARROWS)
RANKED = DP0.with_ranks([1, 1, 1])
SQCD = Theory.from_adjacency([[0, 1, 0], [0, 0, 1], [0, 0, 0]], [5, 3, 5], [0, 2])
ENTRIES = {
    "plain": Entry(DP0),
    "one node": Entry(Theory.from_adjacency([[0]], [7])),
    "ranks": Entry(RANKED),
    "mesons": Entry(SQCD.dualize([1]), ("L", "colour", "R")),
    "pairs": Entry(named("conifold(3,5)")),
    "symmetric": Entry(Theory.from_adjacency([[0, 2, 2], [2, 0, 1], [2, 1, 0]])),
    "valued": Entry(named("G2")),
    "valued and frozen": Entry(Theory.from_exchange([[0, 1], [-2, 0], [1, 1], [3, -1]])),
    "huge": Entry(RANKED.dualize([0, 1, 2] * 7)),
    "numbers as labels": Entry(RANKED, (3, 1, -2)),
    "labels like code": Entry(named("dP1"), ("sage:", "x=1", "[[1", "SU(2)")),
    "awkward labels": Entry(named("dP1"), ("1", "rank", '=A1, "x"; {y}', "#Δ -> [z]")),
}


@pytest.mark.parametrize("suffix", ["json", "csv", "tsv", "txt", "m"])
@pytest.mark.parametrize("case", ENTRIES)
def test_a_file_reads_back_what_was_written(tmp_path, case, suffix):
    path = tmp_path / f"quiver.{suffix}"
    formats.write(path, [ENTRIES[case]])
    assert formats.read(path) == [ENTRIES[case]]
    assert formats.loads(path.read_text(encoding="utf-8")) == [ENTRIES[case]]


@pytest.mark.parametrize("case", ["plain", "valued", "valued and frozen"])
def test_qmu_keeps_arrows_and_frozen_nodes(case):
    assert formats.loads(formats.dumps([ENTRIES[case]], "qmu")) == [ENTRIES[case]]


@pytest.mark.parametrize("format", ["json", "authors", "m"])
def test_a_list_keeps_its_names_and_is_picked_from(tmp_path, format):
    entries = [
        Entry(RANKED, name="dP0"),
        Entry(ENTRIES["huge"].theory, name="far"),
        Entry(RANKED if format == "authors" else DP0, name="bare"),
    ]
    path = tmp_path / "list.txt"
    formats.write(path, entries, format)
    assert formats.read(path) == entries
    assert formats.read_one(path, "far") == formats.read_one(path, "1") == entries[1]
    with pytest.raises(ValueError, match="holds 3 quivers; name one of dP0, far, bare"):
        formats.read_one(path)


def test_any_json_reader_gets_exact_ranks():
    huge = ENTRIES["huge"]
    assert max(huge.theory.ranks) > 10**4300
    record = json.loads(formats.dumps([huge]), parse_int=float)
    assert formats.from_record(pickle.loads(pickle.dumps(record))) == huge


def test_no_label_becomes_a_spreadsheet_formula():
    text = formats.dumps([Entry(DP0, ("=1+1", "@a", "-b"))], "csv")
    assert not [cell for row in csv.reader(text.splitlines()) for cell in row if cell[0] in "=+-@"]


@pytest.mark.parametrize(
    ("case", "format", "cause"),
    [
        ("ranks", "qmu", "ranks"),
        ("symmetric", "qmu", "pairs"),
        ("mesons", "authors", "frozen"),
        ("plain", "authors", "needs ranks"),
    ],
)
def test_a_format_refuses_what_it_would_lose(case, format, cause):
    with pytest.raises(ValueError, match=cause):
        formats.dumps([ENTRIES[case]], format)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff0;3;0\r\n0;0;3\r\n\r\n3;0;0\r\n;;\r\n",
        "0\t3\t0\r0\t0\t3\r3\t0\t0",
        "My 3 nodes\n\n 0  3\t0\n0 0 3\n# a remark\n3 0 0\n",
        "Table 1,,\n0, 3, 0,\n0, 0, 3,\n3, 0, 0,\n",
        ",,,\n,0,3,0\n,0,0,3\n,3,0,0\n",
        ",0,1,2\n0,0,3,0\n1,0,0,3\n2,3,0,0\n",
        "0,1,2\n0,3,0\n0,0,3\n3,0,0\n",
        "   0  1  2\n0  0  3  0\n1  0  0  3\n2  3  0  0\n",
        '"0";"3,0";"0"\n"0";"0";"3,0"\n"3,0";"0";"0"\n',
        "0.0e+00 3.000000000000000000e+00 0\n0 0 3.0\n+3 0 0\n",
        "[ 0  3 \u22123]\n[-3  0  3]\n[ 3 -3  0]\n",
        "[[0 3 0]\n [0 0 3]\n [3 0 0]]",
        "B = [[0, 3, 0], [0, 0, 3], [3, 0, 0]]",
        "array([[0, 3, 0],\n       [0, 0, 3],\n       [3, 0, 0]])",
        "(* {dP0} *)\nB = {{0, 3, -3},\n {-3, 0, 3}, {3, -3, 0}} // MatrixForm;",
    ],
)
def test_untidy_matrices_read_like_clean_ones(text):
    (entry,) = formats.loads(text)
    assert entry.theory == DP0
    assert not entry.labelled


@pytest.mark.parametrize(
    "text",
    [
        "from/to,a,b,c,Rank\na,0,3,0,1\nb,0,0,3,1\nc,3,0,0,1\n",
        ",a,b,c,rank\n0,0,3,0,1\n1,0,0,3,1\n2,3,0,0,1\n",
        "Rank;a;b;c\n1;0;3;0\n1;0;0;3\n1;3;0;0\n",
        "dP0\na,b,c\n0,3,0\n0,0,3\n3,0,0\nRanks,1,1,1\n",
        "ranks: 1 1 1\na 0 3 0\nb 0 0 3\nc 3 0 0\n",
    ],
)
def test_ranks_and_labels_are_found_in_rows_or_columns(text):
    assert formats.loads(text) == [Entry(RANKED, ("a", "b", "c"))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("nothing here", "no row of integers"),
        ("0,3,0\n0,0\n3,0,0", "line 2 has 2 entries"),
        ("0,3,0\n0,x,3\n3,0,0", "line 2: expected an integer, found 'x'"),
        ("0,x,0\n0,0,3\n3,0,0", "line 1: expected an integer, found 'x'"),
        (",1,-2\n-1,0,3\n2,-3,0", "reads as a header"),
        ("a,b,c\n#REF!,3,0\n0,0,3\n3,0,0", "line 2: .*#REF!"),
        ("a,b,rank\n0,1,\n0,0,", "header names 3 columns"),
        ("0,1.5\n0,0", "integer, not 1.5"),
        ("0,1.25\n0,0", "1.25 is not an integer"),
        ("0;3.000\n0;0", "decimal or thousands"),
        ("0,1.23457E+11\n0,0", "rounded"),
        ("0,3,0\n0,0,3", "square"),
        (",b,c\na,0,1\nb,0,0", "same nodes"),
        ("a,a\n0,1\n0,0", "'a' is used twice"),
        ("0 1\n0 0\nranks 1 2 3", "3 ranks for 2 nodes"),
        ("0 1\n0 0\nfrozen 1", "a 0 or a 1 for each"),
        ('{"Name": "x"}', '"adjacency", "exchange"'),
        ('[{"Adjacency": [[0]]}, {"Adjacency": [[1]]}]', "quiver 2: node 0 has a loop"),
        ('{"Adjacency": [[0, NaN], [0, 0]]}', "expected an integer"),
        ('{"format": "sage-seiberg quiver", "version": 9}', "version 9"),
        ("{{0, 1},\n {-1, 0}", "line 2"),
        ("//Matrix\n2 2\n0 1\n-1 0\n", "no //Points"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    path = tmp_path / "bad.txt"
    path.write_text(text)
    with pytest.raises(ValueError, match=f"bad.txt: .*{cause}"):
        formats.read(path)


def test_another_encoding_is_named(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("0,1\n0,0\n", encoding="utf-16")
    with pytest.raises(ValueError, match="UTF-8"):
        formats.read(path)


@pytest.mark.parametrize("suffix", ["json", "csv", "txt", "m"])
def test_files_of_version_1_still_open(root, suffix):
    entry = formats.read_one(root / "tests" / "files" / f"sqcd-v1.{suffix}")
    assert (entry.theory, entry.labels) == (SQCD, ("left", "colour", "right"))


def test_a_certificate_of_version_1_still_replays(root):
    certificate = Certificate.read(root / "tests" / "files" / "certificate-v1.json")
    assert certificate.word == (0, 1)
    assert certificate.source.theory == RANKED


def test_the_applets_extra_sections_are_passed_over(root):
    entry = formats.read_one(root / "tests" / "files" / "applet.qmu")
    assert entry.theory == Theory.from_exchange([[0, 2, -1], [-2, 0, 0], [1, 0, 0]], frozen=[0])


def test_a_qmu_file_saved_by_sage_reads(tmp_path, recwarn):
    from sage_seiberg.all import ZZ, ClusterQuiver, matrix

    # recwarn takes Sage's banner about frozen nodes.
    rows = [[0, 1, 0], [-2, 0, 1], [0, -1, 0], [1, 3, -2]]
    ClusterQuiver(matrix(ZZ, rows)).qmu_save(str(tmp_path / "sage.qmu"))
    assert formats.read_one(tmp_path / "sage.qmu").theory == Theory.from_exchange(rows)


@pytest.mark.parametrize(
    "change",
    [
        {"word": [0]},
        {"word": [0, 7]},
        {"relabeling": [0, 1, 2]},
        {"relabeling": [0, 0, 1]},
        {"target_word": [1]},
    ],
)
def test_an_altered_certificate_is_refused(root, tmp_path, change):
    certificate = Certificate.read(root / "tests" / "files" / "certificate-v1.json")
    certificate._replace(**change).write(tmp_path / "altered.json")
    with pytest.raises(ValueError, match=r"altered\.json: "):
        Certificate.read(tmp_path / "altered.json")


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "kept.json"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]
