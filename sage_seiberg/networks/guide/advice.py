"""The guide as a search uses it. It runs without torch."""

from dataclasses import dataclass

import numpy as np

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

    def advice(self, logs: np.ndarray, frozen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the height of each of a stack of log(1 + matrix), and each move's log-odds of leading down."""
        network = runtime.load("guide", self.checkpoint)
        heights, odds = network(marked(logs, frozen) if network.config.get("frozen") else logs)
        return heights, odds
