"""The command line's answers, exit codes and imports."""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

import pytest

from sage_seiberg import formats
from sage_seiberg.catalogue.names import named
from sage_seiberg.cli import main
from sage_seiberg.formats import Entry
from sage_seiberg.learning.classifiers.tasks import TASKS


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run a command in an empty folder, and return its exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        monkeypatch.setattr(sys, "argv", ["sage-seiberg", *shlex.split(line)])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        return stopped.value.code, printed.out if "--json" in line else printed.out + printed.err

    return command


def answer(run, line, code=0):
    found, printed = run(line + " --json")
    assert found == code, printed
    return json.loads(printed)


def test_the_manuals_session_runs_as_printed(run, root):
    (session,) = re.findall(r"```console\n(.*?)```", (root / "doc" / "cli.md").read_text(), re.DOTALL)
    for step in session.split("$ sage-seiberg ")[1:]:
        line, _, expected = step.partition("\n")
        code, printed = run(line)
        assert code == 0
        assert OutputChecker().check_output(expected, printed, ELLIPSIS), printed


def test_a_path_is_in_the_users_labels_and_replays(run):
    source = named("dP1")
    target = source.dualize([0, 2, 1, 3]).permuted([2, 0, 3, 1])
    formats.write("a.csv", [Entry(source, tuple("abcd"))])
    formats.write("b.m", [Entry(source), Entry(target, tuple("wxyz"), "far")])
    found = answer(run, "path a.csv b.m:far")
    end = source.dualize(["abcd".index(label) for label in found["path"]])
    assert end == target.permuted(["wxyz".index(label) for label in found["relabeling"]])


def test_labelled_matches_nodes_by_label_and_not_by_position(run):
    source = named("dP1")
    formats.write("a.json", [Entry(source, tuple("abcd"))])
    formats.write("b.json", [Entry(source.dualize([1]).permuted([3, 2, 1, 0]), tuple("dcba"))])
    found = answer(run, "path a.json b.json --labelled --shortest")
    assert (found["path"], found["relabeling"]) == (["b"], list("abcd"))


def test_exit_codes_tell_the_answers_apart(run):
    run("convert dP3 --dualize 0,2,1,3,4,5,0,2 -o far.json")
    assert answer(run, "path dP3 far.json")["status"] == "dual"
    assert answer(run, "path dP1 F0 --certificate none.json", 1)["status"] == "not_dual"
    assert answer(run, "path dP3 far.json --method bfs --max-states 5", 3)["path"] is None
    assert run("verify none.json")[0] == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("path dP0", "Missing argument"),
        ("path dP0 missing.json", "no file missing.json"),
        ("path dP0 nonsense", "no theory is named"),
        ("path dP0 A3", "--no-ranks"),
        ("path dP0 dP0 --method fast", "'fast'"),
        ("path dP0 dP0 --certificate nowhere/c.json", "no folder"),
        ("convert dP0 --dualize 0,5", "no node '5'"),
        ("convert dP0 -o q.xlsx", "unknown format 'xlsx'"),
        ("verify missing.json", "missing.json"),
    ],
)
def test_an_error_exits_with_2_and_names_its_cause(run, line, cause):
    code, printed = run(line)
    assert code == 2
    assert cause in printed
    assert "Traceback" not in printed


def test_a_crash_is_not_reported_as_not_dual(run, monkeypatch):
    monkeypatch.setattr("sage_seiberg.potentials.engine.solve", None)
    assert run("path dP0 dP0")[0] == 2


@pytest.mark.parametrize("error", [EOFError, SystemExit(1), MemoryError])
def test_only_a_proof_exits_with_1(run, monkeypatch, error):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr("sage_seiberg.potentials.engine.solve", fail)
    assert run("path dP0 dP0")[0] == 2


@pytest.mark.parametrize("line", ["--help", "convert dP0", "convert A200"])
def test_a_closed_pipe_has_the_shells_exit_code(line):
    read, write = os.pipe()
    os.close(read)
    command = [sys.executable, "-m", "sage_seiberg.cli", *line.split()]
    done = subprocess.run(command, stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_false_certificate_has_its_own_exit_code(run, root):
    record = json.loads((root / "tests" / "files" / "certificate-v1.json").read_text())
    Path("false.json").write_text(json.dumps(record | {"word": [0]}))
    assert answer(run, "verify false.json", 4)["status"] == "false"


def test_a_common_dual_is_certified_where_duality_is_directed(run):
    Path("paired.txt").write_text("0 1 0\n0 0 2\n0 1 0\n")
    assert run("path A3 paired.txt")[0] == 3
    assert answer(run, "path A3 paired.txt --common-dual --certificate c.json")["path_from_target"]
    assert run("verify c.json")[0] == 0


def test_classify_takes_lists_and_names_together(run):
    formats.write("list.json", [Entry(named(name).dualize([0, 1])) for name in ("F0", "dP1")])
    found = answer(run, "classify dP1 F0 list.json")
    assert found["names"] == ["dP1", "F0", "list.json:0", "list.json:1"]
    assert (found["classes"], found["undecided"]) == ([[0, 3], [1, 2]], [])
    assert [link["joins"] for link in found["links"]] == [0, 1, 1, 0]


def test_identify_names_a_far_dual(run):
    run("convert E7 --dualize 0,2,3,1,4,2 -o q.qmu")
    assert answer(run, "identify q.qmu")["name"] == "E7"


def test_own_networks_go_from_a_data_set_to_an_evaluation(run):
    run("convert dP2 -o seed.csv")
    assert answer(run, "dataset seed.csv dP1 --pairs 50 --depth 3 -o d.safetensors")["seeds"] == [
        "seed.csv",
        "dP1",
    ]
    for network in "dgnn", "agnn":
        assert answer(run, f"train {network} d.safetensors -o nets --steps 2 --width 16")["scores"]
    run("convert dP2 --dualize 0,3 -o far.json")
    assert run("path dP2 far.json --method hybrid --checkpoints nets")[0] == 0
    rows = answer(run, "evaluate dP0 -o report --each 1 --small-steps 0 --checkpoints nets --max-states 200")
    assert {row["sr"] for row in rows if row["method"] == "lca"} == {1}


def test_the_guide_learns_from_seeds_and_steers_a_search(run):
    assert answer(run, "train guide E7 A8 -o nets --steps 2 --batch-size 8 --width 8")["scores"]
    run("convert E7 --dualize 0,3,2 -o far.json")
    assert run("path E7 far.json --method guided --checkpoints nets")[0] == 0


def test_classifiers_writes_its_scores(run, monkeypatch):
    monkeypatch.setitem(TASKS, "diophantine", replace(TASKS["diophantine"], baselines=("naive_bayes",)))
    rows = answer(run, "classifiers diophantine --csv scores.csv")
    assert len(Path("scores.csv").read_text().splitlines()) == len(rows) + 1 > 1


@pytest.mark.parametrize(
    ("line", "unused"),
    [("--help", {"numpy", "sage", "torch"}), ("path dP0 C3/Z3", {"sage", "torch", "pandas", "matplotlib"})],
)
def test_a_command_imports_only_what_it_needs(line, unused):
    command = [sys.executable, "-X", "importtime", "-m", "sage_seiberg.cli", *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"(?m)\| +(\w+)$", done.stderr))
    assert "typer" in imported
    assert not imported & unused


@pytest.mark.parametrize(
    "line",
    [
        "path list.json:dP1 dP1 --certificate list.json",
        "convert list.json:dP1 -o list.json",
        "convert ./list.json -o link.json",
        "dataset list.json -o list.json",
    ],
)
def test_no_command_overwrites_its_input(run, line):
    run("convert dP0 dP1 -o list.json")
    Path("link.json").symlink_to("list.json")
    before = Path("list.json").read_text()
    code, printed = run(line)
    assert (code, Path("list.json").read_text()) == (2, before)
    assert "would overwrite the input" in printed
