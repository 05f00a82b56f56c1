"""The guide as a search uses it. It runs without torch."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sage_seiberg.core.store import SIDE, Store
from sage_seiberg.networks import runtime
from sage_seiberg.networks.checkpoints import Location


def marked(logs: np.ndarray, frozen: np.ndarray) -> np.ndarray:
    """Return a stack of matrices with -1 in place of the rank of each frozen node, which the guide never reads."""
    ranks = np.einsum("...ii->...i", logs)
    ranks[frozen] = -1
    return logs


@dataclass(frozen=True)
class Guide:
    checkpoint: Location | None = None

    def advice(self, store: Store, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the height of each state, and each move's log-odds of leading down."""
        network, logs = runtime.load("guide", self.checkpoint), store.logs(states)
        if network.config.get("frozen"):
            logs = marked(logs, store.weights[store.rows[states, SIDE]] == 0)
        heights, odds = network(logs)
        return heights, odds
