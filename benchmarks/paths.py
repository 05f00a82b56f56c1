"""Time the main job on the first paper's range, beside that paper's code, and time enumeration and start-up."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from pair_sets import fresh, from_cases, header, row, solved, timed

from sage_seiberg import SeibergQuiver, theories
from sage_seiberg.catalogue.names import FIGURE_38, IN_DISTRIBUTION
from sage_seiberg.face import sage_loader

FIRST_PATH = (
    "from sage_seiberg import theories; Q = theories.del_pezzo(3); Q.seiberg_path_to(Q.seiberg_dual([0, 2]))"
)
MILLION = """
import resource, time
from sage_seiberg import theories
Q = theories.Ypq(6, 1)
len(Q.mutation_class(depth=2))
start = time.perf_counter()
count = len(Q.mutation_class(depth=8))
print(count, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
"""


def peer_run(folder, pairs, steps=1000):
    """Return the peer's answers and its seconds. ``folder`` is a checkout of alexmininno/GNN-Pathfinders."""
    sys.path.insert(0, str(folder))
    from pathfinders.find_path import LCAPathfinder

    lists = [
        [part for q in pair[:2] for part in (list(q.theory.ranks), q.theory.arrows.tolist())]
        for pair in pairs
    ]
    start = time.perf_counter()
    answers = [LCAPathfinder().find_path(*arguments, max_steps=steps) for arguments in lists]
    return answers, time.perf_counter() - start


def paper_range(pairs, peer):
    timed(pairs)
    least, least_seconds = timed(pairs, shortest=True)
    distances = np.array(
        [pair.facts.get("distance", len(r.path or ())) for pair, r in zip(pairs, least, strict=True)]
    )

    def stretch(lengths):
        return f"{np.mean(np.array(lengths)[distances > 0] / distances[distances > 0]):.3f}"

    header("Method", "Solved", "µs a pair", "Times the peer", "Length / distance", "Explored")
    theirs = None
    if peer:
        answers, theirs = peer_run(peer, pairs)
        found = f"{sum(answer['status'] == 'success' for answer in answers)} of {len(pairs)}"
        lengths = [len(answer["path"] or ()) for answer in answers]
        explored = sum(answer["nodes_explored"] for answer in answers)
        row(
            "the peer's LCA", found, f"{theirs / len(pairs) * 1e6:,.0f}", 1, stretch(lengths), f"{explored:,}"
        )
    timed(pairs, method="lca")
    runs = {f"`{method}`": timed(pairs, method=method) for method in ("auto", "lca")}
    for name, (results, seconds) in {**runs, "`shortest=True`": (least, least_seconds)}.items():
        ratio = f"{theirs / seconds.sum():.3g}" if theirs else ""
        lengths, explored = [len(r.path or ()) for r in results], sum(r.explored for r in results)
        row(name, solved(results), f"{seconds.mean() * 1e6:,.0f}", ratio, stretch(lengths), f"{explored:,}")


def seconds_of(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def process(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    ).stdout


def other_jobs(deep):
    header("Job", "Result")
    timed(deep[:8])
    results, seconds = timed(deep)
    row("far pairs, with huge ranks", f"{solved(results)}, {seconds.mean() * 1e3:.1f} ms a pair")
    len(theories.named("E7").mutation_class())
    ours = np.median([seconds_of(lambda: len(SeibergQuiver(["E", 8]).mutation_class())) for _ in range(5)])
    sages = seconds_of(sage_loader.load().ClusterQuiver(["E", 8]).mutation_class)
    row(
        "`mutation_class` of E8", f"{ours * 1e3:.1f} ms; Sage {sages:.2f} s, {sages / ours:.0f} times as long"
    )
    count, seconds, megabytes = map(float, process("-c", MILLION).split())
    row(
        "Y(6,1), 12 nodes, to depth 8",
        f"{count:,.0f} quivers, {seconds:.1f} s, {megabytes:.0f} MiB for the process",
    )
    row("new process to first path, with Sage", f"{seconds_of(lambda: process('-c', FIRST_PATH)):.2f} s")
    command = "-m", "sage_seiberg.cli", "path", "dP1", "Y(2,1)"
    row("the same on the command line", f"{seconds_of(lambda: process(*command)):.2f} s")
    with tempfile.TemporaryDirectory() as empty:
        row(
            "with the one-off compile",
            f"{seconds_of(lambda: process('-c', FIRST_PATH, NUMBA_CACHE_DIR=empty)):.1f} s",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="a folder with cases/; otherwise the pairs are made here")
    parser.add_argument("--peer", type=Path, help="a checkout of the paper's code")
    arguments = parser.parse_args()
    if arguments.shared:
        near, far = (from_cases(arguments.shared, name) for name in ("paper", "deep"))
    else:
        seeds = IN_DISTRIBUTION + FIGURE_38
        near = fresh(seeds, 24, lambda nodes, rng: int(rng.integers(7)))
        far = fresh(seeds, 2, lambda nodes, rng: min(5 * nodes, 60))
    other_jobs(far)  # before the peer loads torch, since a child process inherits its parent's peak memory
    paper_range(near, arguments.peer)
