r"""
The measures of a pathfinder in sections 5.4 and 7 of arXiv:2607.28628, as data frames.

EXAMPLES::

    sage: from sage_seiberg.learning import compare, make_dataset, summarize
    sage: runs = compare(make_dataset("dP2", pairs=3, depth=2), ["bfs", "hybrid_lca"])
    sage: summarize(runs)["sr"].to_dict()
    {'bfs': 1.0, 'hybrid_lca': 1.0}
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from joblib import delayed

from sage_seiberg.core.integers import integer
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.methods.answers import Pathfinder, run
from sage_seiberg.methods.registry import pathfinder
from sage_seiberg.methods.table1 import AGNN, LCA
from sage_seiberg.networks.checkpoints import Location
from sage_seiberg.networks.paper.datasets import PairSet, in_parallel
from sage_seiberg.search.budget import Budget

MAX_STATES = 100_000  # the authors' limit on a search
COMPARED = "lca", "dgnn", "agnn", "hybrid", "hybrid_lca"


def _branching(theory: Theory) -> int:
    """The number of allowed moves, equation (5.1)."""
    return int((Store([theory]).build([0] * theory.size, range(theory.size)) >= 0).sum())


def _blind(branching: float, distance: int) -> float:
    """N_BFS, equations (5.2) and (5.3)."""
    depths = distance // 2, (distance + 1) // 2
    return sum(1 + branching * sum(max(branching - 1, 0) ** i for i in range(depth)) for depth in depths)


def _ideal(finder: Pathfinder, branching: float, distance: int) -> float:
    """The fewest quivers that a search could explore: the denominators of (5.16) and (5.15)."""
    if isinstance(finder, AGNN):
        return 1 + (distance - 1) * min(finder.width, branching)
    return max(branching + (distance - 1) * (branching - 1), 1)


def _measure(
    finders: dict[str, Pathfinder], source: Theory, target: Theory, fact: dict[str, Any], max_states: int
) -> list[dict[str, Any]]:
    """A row for each pathfinder on one pair."""
    branching, distance = (_branching(source) + _branching(target)) / 2, fact["distance"]
    baseline, rows = run(LCA(), source, target, Budget(max_states)), []
    for name, finder in finders.items():
        start = time.process_time()
        outcome = run(finder, source, target, Budget(max_states))
        seconds = time.process_time() - start
        explored = outcome.explored if outcome.word else np.nan
        length = np.nan if outcome.word is None else len(outcome.word)
        rows.append(
            {
                **fact,
                "method": name,
                "success": outcome.status == "dual",
                "length": length,
                "explored": outcome.explored,
                "expanded": outcome.expanded,
                "seconds": seconds,
                "er_bfs": _blind(branching, distance) / explored,
                "er_lca": baseline.explored / explored,
                "ge": explored / _ideal(finder, branching, distance),
                "complexity": distance * np.log10(source.size),
                "wandering": explored / (distance + 1),
                "extra_moves": length - len(baseline.word) if baseline.word else np.nan,
            }
        )
    return rows


def compare(
    pairs: PairSet,
    methods: Iterable[str] | Mapping[str, str | Pathfinder] = COMPARED,
    relabelled: bool = False,
    checkpoints: Location | None = None,
    max_states: int = MAX_STATES,
    seed: int = 0,
    progress: bool = False,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    r"""
    Run pathfinders on pairs, and return a row for each pair and method.

    INPUT:

    - ``pairs`` -- a :class:`PairSet`
    - ``methods`` -- names from Table 1, or a dictionary from your own names to pathfinders
    - ``relabelled`` -- whether to shuffle each target's nodes
    - ``checkpoints`` -- a folder with the networks for the named methods; by default, the shipped ones
    - ``max_states`` -- where a search gives up, if its default time limit has not come first
    - ``seed`` -- of the shuffles
    - ``progress`` -- whether to show a progress bar
    - ``n_jobs`` -- processes, as in joblib, whose ``parallel_config`` can also name a Dask cluster

    OUTPUT: the columns ``er_bfs`` and ``er_lca`` are equation (5.14). The baseline of ``er_bfs`` is the
    estimate (5.3) and no real search, so ``bfs`` itself scores far above 1. ``ge`` is (5.15) or (5.16), and
    ``complexity`` and ``wandering`` are (7.1). ``extra_moves`` is the path's length less that of LCA's.
    These ratios are missing where the search failed, or the two theories are isomorphic.

    EXAMPLES::

        sage: from sage_seiberg.learning import Hybrid, compare, make_dataset
        sage: runs = compare(make_dataset("dP1", pairs=2, depth=2), {"narrow": Hybrid(top_k=3)})
        sage: len(runs), bool(runs.success.all())
        (8, True)
    """
    methods = [methods] if isinstance(methods, str) else methods
    named = methods if isinstance(methods, Mapping) else {name: name for name in methods}
    finders = {name: pathfinder(method, checkpoints) for name, method in named.items()}
    if not len(pairs) or not finders:
        raise ValueError("a comparison needs at least one pair and one method")
    rng = np.random.default_rng(integer(seed, "seed"))
    facts = pairs.frame()[["seed", "nodes", "distance"]].rename_axis("pair").reset_index()

    def jobs() -> Iterator[Any]:
        for fact in facts.to_dict("records"):
            source, target = pairs.pair(fact["pair"])
            if relabelled:
                target = target.permuted(rng.permutation(target.size))
            yield delayed(_measure)(finders, source, target, fact, max_states)

    return pd.DataFrame(chain.from_iterable(in_parallel(jobs(), len(pairs), n_jobs, progress)))


def summarize(runs: pd.DataFrame, by: str | Iterable[str] = "method") -> pd.DataFrame:
    r"""
    Average the rows of :func:`compare` over each group of the columns ``by``: the paper's Table 2.

    ``sr`` is equation (5.13), ``eer_bfs`` and ``eer_lca`` are (5.17), and ``ew`` is the effective wandering
    of (7.1). ``shorter`` and ``longer`` are the shares of paths that differ so from LCA's.

    EXAMPLES::

        sage: from sage_seiberg.learning import compare, make_dataset, summarize
        sage: runs = compare(make_dataset("dP1", pairs=2, depth=1), ["lca"])
        sage: summarize(runs, ["method", "distance"]).eer_lca.to_dict()
        {('lca', 1): 1.0, ('lca', 2): 1.0}
    """
    sign = np.sign(runs.extra_moves)
    runs = runs.assign(sr=runs.success, shorter=abs(sign.clip(upper=0)), longer=sign.clip(lower=0))
    groups = runs.groupby([by] if isinstance(by, str) else list(by), observed=True, sort=False)
    means = ["sr", "er_bfs", "er_lca", "ge", "wandering", "shorter", "longer", "explored", "seconds"]
    table = groups[means].mean()
    table.insert(0, "pairs", groups.size())
    for baseline in "bfs", "lca":
        table[f"eer_{baseline}"] = (table[f"er_{baseline}"] * table.sr).mask(table.sr == 0, 0)
    return table.assign(ew=table.wandering / table.sr)
