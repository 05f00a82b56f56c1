"""
Time every operation on quivers, paths and classes beside its counterpart on ``ClusterQuiver``.

The inputs are seeded: an orbifold quiver a few dualities from its seed, and a scrambled quiver of type D.
Each call gets new objects, so that nothing is cached unless the row says "again". A figure is the median
CPU time of a call; for the command line it is the wall time of one process.
"""

import argparse
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from cysignals.alarm import AlarmInterrupt, alarm, cancel_alarm

from sage_seiberg.all import ClusterQuiver, DualityPath, MutationClass, SeibergQuiver, classify, theories

FOLDER = tempfile.TemporaryDirectory()
PATIENCE = 1.0  # seconds for one call of Sage's
NOTICEABLE = 100e-6

# Each row is our statement and Sage's. Q and R are dual theories with ranks, and p is a path between them.
# U and V are dual quivers of type D, and M is U's class to depth 1. CQ and CU are Q and U as ClusterQuivers.
# T is a Y^{p,q} theory with its superpotential, and W is that as text.
OPERATIONS = [
    ("SeibergQuiver(B)", "ClusterQuiver(B)"),
    ("SeibergQuiver(G)", "ClusterQuiver(G)"),
    ("SeibergQuiver(CQ)", "ClusterQuiver(CQ)"),
    ("SeibergQuiver(['D', n])", "ClusterQuiver(['D', n])"),
    ("SeibergQuiver.from_exchange(B)", "ClusterQuiver(B)"),
    ("SeibergQuiver.from_adjacency(array)", None),
    ("SeibergQuiver.from_theory(Q.theory)", None),
    ("theories.orbifold(n, (1, 2, n - 3))", None),
    ("Q.vertices(), Q.free_vertices(), Q.frozen_vertices()", "CQ.free_vertices(), CQ.frozen_vertices()"),
    ("Q.ranks()", None),
    ("Q.adjacency_matrix()", None),
    ("Q.b_matrix()", "CQ.b_matrix()"),
    ("again.b_matrix()", "CQ.b_matrix()"),
    ("Q.digraph()", "CQ.digraph()"),
    ("again.digraph()", "CQ.digraph()"),
    ("Q.cluster_quiver()", None),
    ("Q == R", "CQ == CU"),
    ("hash(Q)", "hash(CQ)"),
    ("repr(Q)", "repr(CQ)"),
    ("Q.seiberg_dual(0)", "CQ.mutate(0)"),
    ("U.seiberg_dual(word)", "CU.mutate(word)"),
    ("Q.anomalies(), Q.is_anomaly_free()", None),
    ("Q.anomaly_free_ranks()", None),
    ("Q.without_ranks().with_ranks([1] * n)", None),
    ("Q.delete_vector_like_pairs()", None),
    ("Q.opposite()", "CQ.reorient(edges)"),
    ("Q.relabel(names)", "CQ.relabel(names)"),
    ("Q.canonical_label()", "CQ.canonical_label()"),
    ("Q.is_isomorphic(R)", "CQ.canonical_label() == CU.canonical_label()"),
    ("Q.find_dual_path(R)", None),
    ("Q.seiberg_path_to(R)", None),
    ("Q.is_dual_to(R)", None),
    ("CU.seiberg_path_to(V)", None),
    ("U.mutation_class(1)", "CU.mutation_class(1)"),
    ("list(U.mutation_class_iter(1))", "list(CU.mutation_class_iter(1))"),
    ("U.duality_graph(1)", None),
    ("U.mutation_type()", "CU.mutation_type()"),
    ("U.is_mutation_finite()", "CU.is_mutation_finite()"),
    ("Q.is_mutation_finite()", "CQ.is_mutation_finite()"),
    ("Q.identify(timeout=1)", None),
    ("Q.invariants()", None),
    ("Q.minimal_phase(timeout=1)", None),
    ("Q.minimal_phases(timeout=1)", None),
    ("classify([U, V], n_jobs=1)", None),
    ("Q.plot()", "CQ.plot()"),
    ("U.plot().save(file + '.png')", "CU.plot().save(file + '.png')"),
    ("Q.tikz()", None),
    ("Q.write(file + '.json')", None),
    ("U.write(file + '.qmu')", "CU.qmu_save(file + '.qmu')"),
    ("SeibergQuiver.read(file + '.json')", None),
    ("pickle.loads(pickle.dumps(Q))", "pickle.loads(pickle.dumps(CQ))"),
    ("DualityPath(Q, p, R)", None),
    ("p.source(), p.target(), p.relabeling(), p.deleted_pairs()", None),
    ("p.theories()", "CQ.mutation_sequence(list(p))"),
    ("p.table()", None),
    ("p.inverse()", None),
    ("p.plot(max_frames=2)", None),
    ("p.plot_ranks()", None),
    ("p.write(file + '-path.json')", None),
    ("DualityPath.read(file + '-path.json')", None),
    ("M.index(U), M.count(V), M.is_complete(), M.layer_sizes()", None),
    ("M.path_to(M[-1])", None),
    ("M.graph()", None),
    ("M.plot()", None),
    ("U.framed().mutable_part(), U.coframed()", None),
    ("U.reddening_sequence()", None),
    ("U.has_reddening_sequence()", None),
    ("U.maximal_green_sequence()", None),
    ("U.dt_order()", None),
    ("U.is_mutation_acyclic()", None),
    ("U.find_dual('acyclic')", None),
    ("U.mutation_loops(max_loops=2, timeout=1)", None),
    ("T.superpotential(), T.fields()", None),
    ("T.has_superpotential(), T.without_superpotential()", None),
    ("SeibergQuiver.from_superpotential(W)", None),
    ("T.is_toric(), T.is_consistent(), T.toric_diagram()", None),
    ("T.toric_phases(max_states=100)", None),
    ("T.central_charge(), T.r_charges()", None),
    ("T.plot_tiling()", None),
    ("T.seiberg_dual([0, 1]).cascade()", None),
    ("T.seiberg_path_to(T.seiberg_dual([0, 1])).redefinition()", None),
    ("p.conditions()", None),
]
COMMANDS = [
    "path {file}.json {file}-dual.json",
    "verify {file}-path.json",
    "classify {file}.json {file}-dual.json",
    "identify {file}.qmu",
]
LEARNING = [  # on the smallest input only; the sizes keep the work small beside the start of the process
    "dataset {file}.json --pairs 50 --depth 3 -o {file}.safetensors",
    "train dgnn {file}.safetensors -o {file}-nets --steps 2 --width 16",
    "evaluate dP0 -o {file}-report --each 1 --small-steps 0 --max-states 200",
]


def inputs(size, seed):
    """Return a function that makes the names in the statements afresh."""
    rng = np.random.default_rng([seed, size])
    orbifold, dynkin = theories.orbifold(size, (1, 2, size - 3)), SeibergQuiver(["D", size])
    q, r = (
        orbifold.without_superpotential().delete_vector_like_pairs().seiberg_dual(rng.integers(size, size=3))
        for _ in range(2)
    )
    u = dynkin.seiberg_dual(rng.integers(size, size=3 * size))
    word = rng.integers(size, size=10).tolist()
    v = u.seiberg_dual(word[:4])
    file = str(Path(FOLDER.name) / str(size))
    path = q.seiberg_path_to(r)
    for thing, suffix in (q, ".json"), (r, "-dual.json"), (u, ".qmu"), (path, "-path.json"):
        thing.write(file + suffix)
    fixed = {
        **{"n": size, "word": word, "file": file, "names": [f"v{i}" for i in range(size)], "again": q},
        **{"B": q.b_matrix(), "G": q.digraph(), "array": np.array(q.adjacency_matrix().rows(), int)},
        **{"p": path, "edges": list(q.digraph().edges(sort=True, labels=False))},
    }

    def copy(quiver):
        return SeibergQuiver.from_theory(quiver.theory.permuted(range(size)))

    makers = SimpleNamespace(
        Q=lambda: copy(q),
        R=lambda: copy(r),
        U=lambda: copy(u),
        V=lambda: copy(v),
        M=lambda: u.mutation_class(1),
        T=lambda: theories.Ypq(size // 2, 1),
        W=lambda: str(theories.Ypq(size // 2, 1).superpotential()),
        CQ=q.cluster_quiver,
        CU=u.cluster_quiver,
    )
    library = {
        "ClusterQuiver": ClusterQuiver,
        "pickle": pickle,
        "classify": classify,
        "theories": theories,
    }
    library |= {"SeibergQuiver": SeibergQuiver, "DualityPath": DualityPath}
    return lambda code: (
        library | fixed | {k: make() for k, make in vars(makers).items() if k in code.co_names}
    )


def measure(statement, fresh, patience=None):
    """Return the median time of a statement; infinity past ``patience`` seconds."""
    code, times, end = compile(statement, "<row>", "eval"), [], time.process_time() + 0.05
    while not times or (len(times) < 51 and time.process_time() < end):
        names = fresh(code)
        try:
            if patience:
                alarm(patience)
            start = time.process_time()
            eval(code, names)
            times.append(time.process_time() - start)
        except AlarmInterrupt:
            return float("inf")
        finally:
            cancel_alarm()
    return statistics.median(times)


def shown(seconds):
    if seconds == float("inf"):
        return f"over {PATIENCE:g} s"
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.{0 if seconds * scale >= 10 else 1}f} {unit}"


def untimed():
    """Return the public methods with no row. ``show`` is ``plot`` and a viewer."""
    text = " ".join(ours for ours, _ in OPERATIONS)
    methods = {name for cls in (SeibergQuiver, DualityPath, MutationClass) for name in dir(cls)} - {"show"}
    return sorted(name for name in methods if not name.startswith("_") and f".{name}(" not in text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[7, 20, 70], help="numbers of nodes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="time only the rows that contain this text")
    parser.add_argument("--shared", help="accepted as by every benchmark; this one makes its own inputs")
    options = parser.parse_args()
    if untimed():
        sys.exit(f"no row times {', '.join(untimed())}")
    warm, cases, slower = inputs(6, 0), [inputs(size, options.seed) for size in options.sizes], []

    print("| Operation | " + " | ".join(f"{n} nodes | ClusterQuiver" for n in options.sizes) + " |")
    print("|---|" + "--:|--:|" * len(cases))
    for ours, theirs in (row for row in OPERATIONS if options.only in row[0]):
        for statement in filter(None, (ours, theirs)):
            measure(statement, warm)
        cells = []
        for size, fresh in zip(options.sizes, cases, strict=True):
            mine, sages = measure(ours, fresh), theirs and measure(theirs, fresh, PATIENCE)
            cells += [shown(mine), shown(sages) if sages else ""]
            if sages and mine > max(sages, NOTICEABLE):
                slower.append(f"`{ours}` at {size} nodes")
        print(f"| `{ours}` | {' | '.join(cells)} |", flush=True)
    for command in COMMANDS + LEARNING if not options.only else ():
        cells = []
        for size in options.sizes[: 1 if command in LEARNING else None]:
            words = [word.format(file=Path(FOLDER.name) / str(size)) for word in command.split()]
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "sage_seiberg.cli", *words], check=True, capture_output=True
            )
            cells += [shown(time.perf_counter() - start), ""]
        cells += [""] * (2 * len(cases) - len(cells))
        print(f"| `sage-seiberg {command.split()[0]}` | {' | '.join(cells)} |", flush=True)
    print(f"\nOver 100 µs and slower than ClusterQuiver: {', '.join(slower) or 'none'}.")


if __name__ == "__main__":
    main()
