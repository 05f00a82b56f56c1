"""The judge as a search uses it. It runs without torch."""

from dataclasses import dataclass

import numpy as np

from sage_seiberg.networks import runtime
from sage_seiberg.networks.checkpoints import Location


@dataclass(frozen=True)
class Judge:
    """``gain`` weighs the nodes that a guess would fix against its odds. ``noise`` makes the dives differ."""

    checkpoint: Location | None = None
    gain: float = 1.3
    noise: float = 0.25

    def __call__(self, facts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return the merit of each guess."""
        odds, gains = runtime.load("judge", self.checkpoint)(facts)
        return odds + self.gain * gains + self.noise * rng.gumbel(size=len(facts))
