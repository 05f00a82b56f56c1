"""The networks on their own: their scores, monotonicity and policy margins (sections 4.1.1 and 4.2.1)."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sage_seiberg.core.store import Store
from sage_seiberg.networks.checkpoints import Location
from sage_seiberg.networks.paper.datasets import PairSet
from sage_seiberg.networks.paper.scores import (
    adviser_scores,
    distance_scores,
    recorded_moves,
    up_to_relabelling,
)
from sage_seiberg.networks.paper.terms import NetworkTerms
from sage_seiberg.search.budget import Budget


class Diagnosis(NamedTuple):
    """Overall scores, and a row for each pair.

    A row's ``jump`` is how far the estimate changes under one allowed move, drawn at random; a jump above 1
    violates monotonicity. ``margin_k`` is the recorded move's probability less the k-th likeliest other's.
    """

    scores: dict[str, float]
    rows: pd.DataFrame


def diagnose(
    pairs: PairSet, relabelled: bool = False, checkpoints: Location | None = None, seed: int = 0
) -> Diagnosis:
    """Ask both networks about each pair, exactly as a search would.

    With shared labels the question is the paper's: the way to that very target. With a relabelled target it is the
    way to any relabelling.
    """
    rng, root = np.random.default_rng(seed), np.array([0])
    distances, advice, rows = [], [], []
    for _, part in pairs.frame().groupby("nodes"):
        if relabelled:  # the labelled distance is no longer a function of the two quivers
            part = up_to_relabelling(part)
        size = part.nodes.iloc[0]
        recorded = recorded_moves(part, size)
        estimates, costs = np.empty((len(part), 2)), np.empty((len(part), size))
        for place, row in enumerate(part.index):
            source, target = pairs.pair(row)
            if relabelled:
                target = target.permuted(rng.permutation(size))
            terms = NetworkTerms(
                source,
                target,
                Budget(timeout=None),
                labelled=not relabelled,
                lambda_ar=1,
                lambda_dgnn=1,
                dgnn=checkpoints,
                agnn=checkpoints,
            )
            store = Store([source], labelled=True)
            children = store.build([0] * size, range(size))
            estimates[place] = terms.estimates(store, np.append(root, rng.choice(children[children >= 0])), 0)
            costs[place] = terms.surprisals(store, root, 0)[0]
        distances.append((part, estimates[:, 0]))
        advice.append((part, costs))
        chances, right = np.exp(-costs), np.arange(size) == recorded[:, None]
        rivals = -np.sort(np.pad(-chances * ~right, [(0, 0), (0, 3)]))
        own = np.where(part.best_moves != 0, chances[right], np.nan)  # isomorphic quivers need no move
        margins = {f"margin_{k + 1}": own - rivals[:, k] for k in range(3)}
        jump = abs(estimates[:, 0] - estimates[:, 1])
        rows.append(
            part[["seed", "nodes", "distance"]].assign(estimate=estimates[:, 0], jump=jump, **margins)
        )
    frame = pd.concat(rows)
    shares = {"violations": (frame.jump > 1).mean(), "inversions": (frame.margin_1.dropna() < 0).mean()}
    return Diagnosis(
        {"pairs": len(frame)} | distance_scores(distances) | adviser_scores(advice) | shares, frame
    )
