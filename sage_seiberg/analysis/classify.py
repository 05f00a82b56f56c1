"""Sort a list of theories into duality classes, without comparing all pairs.

Each theory descends to a local minimum, and equal minima are merged. Invariants sort the minima into groups.
One flood joins the members of a group, and only what it leaves apart is compared pair by pair.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from sage_seiberg.analysis.groups import Basin, Settings, refined, settle
from sage_seiberg.analysis.partition import Findings, Link, Partition
from sage_seiberg.core.integers import integer
from sage_seiberg.core.jit import clock
from sage_seiberg.core.theory import Theory
from sage_seiberg.methods.registry import pathfinder
from sage_seiberg.methods.stages import WIDE
from sage_seiberg.proofs.dossier import lowered
from sage_seiberg.proofs.effort import QUICKLY
from sage_seiberg.proofs.invariants import COARSE, Profile
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget
from sage_seiberg.search.campaign import nearly_as_tidy

_CHUNK = 500  # theories in one task
_LEAST_DESCENT = 1.0  # seconds for the descents of one task, however short the timeout


def _pairs(theory: Theory) -> int:
    return int(np.count_nonzero(np.minimum(theory.arrows, theory.arrows.T)))


def _minima(theories: Sequence[Theory], timeout: float) -> list[tuple[Hashable, Theory, list[int], float]]:
    budget, found = Budget(timeout=timeout), []
    for theory in theories:
        start = clock()
        low, word = lowered(theory, budget)
        if theory.paired and _pairs(low) < _pairs(theory):
            low, word = theory, []  # deleting pairs is one way, and would lose the other duals
        found.append((low.key(), low, word, clock() - start))
    return found


def _coarse_values(theories: Sequence[Theory]) -> list[list[Hashable]]:
    profiles = map(Profile, theories)
    return [[profile.value(invariant, QUICKLY.work) for invariant in COARSE] for profile in profiles]


def _chunks(theories: Sequence[Theory]) -> list[Sequence[Theory]]:
    return [theories[start : start + _CHUNK] for start in range(0, len(theories), _CHUNK)]


def _spread(
    work: Callable[[Any], Any],
    tasks: Sequence[Sequence[Any]],
    title: str,
    n_jobs: int | None,
    progress: bool | None,
) -> Iterator[Any]:
    """Yield the result of each task in order, from whichever workers joblib is set to use."""
    results = Parallel(n_jobs, return_as="generator")(delayed(work)(task) for task in tasks)
    hidden = None if progress is None else not progress
    with tqdm(desc=title, total=sum(map(len, tasks)), disable=hidden, delay=0 if progress else 1) as bar:
        for task, result in zip(tasks, results, strict=True):
            bar.update(len(task))
            yield result


def classify(
    theories: Iterable[Theory],
    n_jobs: int | None = None,
    method: Any = "auto",
    max_states: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
    progress: bool | None = None,
) -> Partition:
    """Return the duality classes. ``max_states`` is for each pair searched, ``timeout`` for each group."""
    theories = list(theories)
    ranked = [theory.ranked for theory in theories]
    if len(set(ranked)) > 1:
        raise ValueError(
            f"quiver {ranked.index(True)} has ranks and quiver {ranked.index(False)} has none; "
            "give all of them ranks, or drop them with without_ranks()"
        )
    checked = Budget(max_states, timeout, seed)
    settings = Settings(pathfinder(method), checked.max_states, checked.timeout, checked.seed)
    spread = partial(_spread, n_jobs=None if n_jobs is None else integer(n_jobs, "n_jobs"), progress=progress)

    findings, by_key = Findings(), dict[Hashable, Basin]()
    for member, (key, low, word, seconds) in enumerate(
        chain.from_iterable(
            spread(
                partial(_minima, timeout=max(_LEAST_DESCENT, settings.timeout / 2)),
                _chunks(theories),
                "descent",
            )
        )
    ):
        if (basin := by_key.get(key)) is None:
            given = theories[member]
            tidy = given.size >= WIDE and given.reversible and nearly_as_tidy(given, low)
            basin = by_key[key] = Basin(member, word, low, low.paired, seconds, given if tidy else None)
        if basin.member != member:
            findings.links.append(Link(member, word, basin.member, basin.word))

    basins = list(by_key.values())
    rows = spread(_coarse_values, _chunks([basin.low for basin in basins]), "invariants")
    values = dict(zip(basins, chain.from_iterable(rows), strict=True))
    groups = refined(basins, COARSE, lambda basin, number: values[basin][number])

    findings.trails = {group[0].member: group[0].splits for group in groups if len(group) == 1}
    crowded = sorted((group for group in groups if len(group) > 1), key=len, reverse=True)
    for found in spread(partial(settle, settings=settings), crowded, "searches"):
        findings.update(found)
    for link in findings.links:
        link.image(theories)
    return Partition(theories, findings)
