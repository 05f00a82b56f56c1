"""The networks' scores, as the paper takes them: against one recorded move, and on near pairs."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

# Rows of ``PairSet.frame`` that have one node count, each with a network's outputs for them.
Parts = Iterable[tuple[pd.DataFrame, np.ndarray]]


def move_sets(bits: np.ndarray, size: int) -> np.ndarray:
    """Bit masks of moves, as a last axis of booleans."""
    return (bits[..., None] >> np.arange(size) & 1).astype(bool)


def up_to_relabelling(part: pd.DataFrame) -> pd.DataFrame:
    """The rows, with the distances and best moves of paths that may end at any relabelling of the target."""
    return part.assign(distance=part.distance_up_to_relabelling, best_moves=part.best_moves_up_to_relabelling)


def recorded_moves(part: pd.DataFrame, size: int) -> np.ndarray:
    """The one best first move that breadth-first search records: the lowest."""
    return move_sets(part.best_moves.to_numpy(), size).argmax(1)


def distance_scores(parts: Parts) -> dict[str, float]:
    """Equations (4.9) and (4.10) on the pairs no further apart than their node count, and (4.9) on all."""
    frame = pd.concat(part.assign(error=estimates - part.distance) for part, estimates in parts)
    near = frame.error[frame.distance <= frame.nodes]
    return {"mse": (near**2).mean(), "mae": near.abs().mean(), "mse_all_distances": (frame.error**2).mean()}


def adviser_scores(parts: Parts) -> dict[str, float]:
    """How often the recorded move is among the k cheapest, and how often the cheapest is some best move."""
    places, best = [], []
    for part, costs in parts:
        # A fixed random order breaks ties, as the lowest index would favour the recorded move.
        order = np.lexsort([np.random.default_rng(0).random(costs.shape), costs])
        apart = part.best_moves.to_numpy() != 0  # isomorphic quivers need no move
        places += (order == recorded_moves(part, costs.shape[1])[:, None]).argmax(1)[apart].tolist()
        best += (part.best_moves.to_numpy() >> order[:, 0] & 1)[apart].tolist()
    tops = {f"top_{k}": float(np.mean(np.less(places, k))) for k in (1, 2, 3)}
    return tops | {"top_1_any_best": float(np.mean(best))}
