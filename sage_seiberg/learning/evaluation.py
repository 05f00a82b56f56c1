r"""
Sections 6 and 7 of arXiv:2607.28628 in one call.
"""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from sage_seiberg.catalogue import names as catalogue
from sage_seiberg.core.integers import integer
from sage_seiberg.learning import figures
from sage_seiberg.learning.diagnostics import diagnose
from sage_seiberg.learning.metrics import COMPARED, MAX_STATES, compare, summarize
from sage_seiberg.networks.checkpoints import Location
from sage_seiberg.networks.paper.datasets import GROUPS, PairSet, make_dataset, named_seeds

LABELS = {"shared": False, "relabelled": True}
SMALL_NODES, SMALL_DEPTH = 9, 3  # the breaking-point study trains up to 9 nodes and distance 6
TRAINED = 12 * math.log10(10)  # the largest complexity in the paper's full training set, equation (7.2)
_SCORED = 2  # pairs of each seed and distance that the networks answer, for each pair that is searched


def held_out(seeds: str, each: int, seed: int, depth: int | None = None) -> PairSet:
    """Fresh pairs of the test split: about ``each`` for each seed and distance."""
    pairs = make_dataset(seeds, 10 * each, depth, seed)
    return pairs[pairs.frame().split == "test"]


def _by_complexity(runs: pd.DataFrame) -> pd.DataFrame:
    return summarize(runs.assign(complexity=runs.complexity.round()), ["method", "complexity"])


def breaking_points(table: pd.DataFrame, trained: float) -> pd.DataFrame:
    """The complexity at which each method's EER over LCA peaks, and the next at which it is below 1."""
    rows = {}
    for method, curve in table.eer_lca.unstack(0).sort_index().drop(columns="lca").items():
        peak = curve.idxmax()
        broken = curve.index[(curve.index >= peak) & (curve < 1)].min()
        rows[method] = {"peak": peak, "eer_at_peak": curve[peak], "break": broken, "ratio": broken / trained}
    return pd.DataFrame(rows).T.rename_axis("method")


def _breaking_point_study(folder: Path, each: int, steps: int, options: dict[str, Any]) -> None:
    """Train a pair of networks on small, near pairs only, and follow them out to distance 12 on 13 nodes."""
    from sage_seiberg.learning.trainer import train

    seed, progress = options["seed"], options["progress"]
    seeds = [name for name in catalogue.IN_DISTRIBUTION if catalogue.named(name).size <= SMALL_NODES]
    pairs = make_dataset(seeds, 5000, SMALL_DEPTH, seed)
    for network in "dgnn", "agnn":
        train(network, pairs, folder / "small", steps, seed=seed, progress=progress)
    tests = [held_out(group, each, seed + 1, 6).sample(each, seed=seed) for group in GROUPS[:2]]
    runs = [compare(test, checkpoints=folder / "small", **options) for test in tests]
    table, trained = _by_complexity(pd.concat(runs)), 2 * SMALL_DEPTH * math.log10(SMALL_NODES)
    table.to_csv(folder / "breaking-curves.csv")
    breaking_points(table, trained).to_csv(folder / "breaking-points.csv")
    figures.complexity_curves(table, trained).savefig(folder / "breaking-points.png")


def evaluate(
    output: Location,
    groups: Iterable[str] = GROUPS,
    each: int = 20,
    checkpoints: Location | None = None,
    small_steps: int = 1000,
    max_states: int = MAX_STATES,
    seed: int = 0,
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    r"""
    Measure the networks and pathfinders on fresh test pairs, write tables and figures, and return Table 2.

    Everything is measured twice: with the labels that a pair shares, and with each target relabelled.

    INPUT:

    - ``output`` -- the folder to write to
    - ``groups`` -- the paper's groups of seeds, as in :func:`make_dataset`, or catalogue names
    - ``each`` -- pairs to search, for each node count and distance; the paper takes 500
    - ``checkpoints`` -- a folder that holds both networks; by default, the shipped ones
    - ``small_steps`` -- training steps for the two networks of the breaking-point study, which searches
      half as many pairs; 0 skips it
    - ``max_states`` -- where a search gives up
    - ``seed`` -- of the random numbers
    - ``progress`` -- whether to show progress bars
    - ``n_jobs`` -- processes, as in joblib, whose ``parallel_config`` can also name a Dask cluster

    EXAMPLES::

        sage: from pathlib import Path
        sage: from sage_seiberg.learning import evaluate
        sage: folder = Path(tmp_dir())
        sage: table = evaluate(folder, ["dP3"], each=1, small_steps=0, progress=False)
        sage: float(table.sr["dP3", "relabelled", "hybrid_lca"])
        1.0
        sage: sorted(path.name for path in folder.glob("*.csv"))
        ['networks.csv', 'runs.csv', 'table2.csv']
    """
    folder, groups = Path(output).expanduser(), [groups] if isinstance(groups, str) else list(groups)
    each, small_steps, seed = (
        integer(each, "each"),
        integer(small_steps, "small_steps"),
        integer(seed, "seed"),
    )
    if each < 1 or min(small_steps, seed) < 0:
        raise ValueError("each must be positive, and small_steps and the seed must not be negative")
    named_seeds(groups)  # a wrong name fails now, and not after the groups before it
    folder.mkdir(parents=True, exist_ok=True)
    options: dict[str, Any] = {"max_states": max_states, "seed": seed, "progress": progress, "n_jobs": n_jobs}
    all_runs, scores = [], {}
    for group in groups:
        pairs = held_out(group, _SCORED * each, seed + 1)
        if not len(pairs):
            raise ValueError(f"{group} has no pairs in the test split")
        searched = pairs.sample(each, seed=seed)
        for labels, relabelled in LABELS.items():
            scores[group, labels], rows = diagnose(pairs, relabelled, checkpoints, seed)
            runs = compare(searched, ("bfs", *COMPARED), relabelled, checkpoints, **options)
            all_runs.append(runs.assign(group=group, labels=labels))
            drawn = {
                "success": figures.success_maps(runs),
                "efficiency": figures.efficiency_curves(runs),
                "lengths": figures.path_lengths(runs),
                "networks": figures.network_analyses(rows),
                "complexity": figures.complexity_curves(_by_complexity(runs), TRAINED),
            }
            for name, figure in drawn.items():
                figure.savefig(folder / f"{group.replace('/', '')}-{labels}-{name}.png")
            # The tables are written as they grow, so that an interrupted run keeps what it has measured.
            runs = pd.concat(all_runs)
            table = summarize(runs, ["group", "labels", "method"])
            runs.to_csv(folder / "runs.csv", index=False)
            table.to_csv(folder / "table2.csv")
            pd.DataFrame(scores).T.rename_axis(["group", "labels"]).to_csv(folder / "networks.csv")
    if small_steps:
        _breaking_point_study(folder, (each + 1) // 2, small_steps, options)
    return table
