"""Training the guide on fresh walks away from tidy seeds.

A walk wanders, so its length says little. Each is shortened first. The quivers along the shortened walk are then
labelled with their distance from its start, and with the moves that could be taken back at once.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sage_seiberg.catalogue import names as catalogue
from sage_seiberg.core.jit import compiled
from sage_seiberg.core.rule import DONE, ceiling, dualize, neighbours
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import random_walk
from sage_seiberg.networks import checkpoints
from sage_seiberg.networks.guide.advice import marked
from sage_seiberg.networks.guide.model import GuideNetwork
from sage_seiberg.networks.guide.seeds import built_in_families
from sage_seiberg.networks.training import tensors
from sage_seiberg.search.anneal import anneal
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.shorten import shorten

_PER_WALK = 16
_FAR = 0.5  # the share of walks that go far, through tidy quivers
_WARM = (Energy(1.0, 0.0, 0.0), Energy(1.5, -0.06, 0.0))
_VALIDATION_BATCHES = 12


def shortened_walk(seed: Theory, rng: np.random.Generator) -> list[int]:
    """Walk at random under a cap on the arrows. Half of the time, go on to cool, as a search would.

    A far walk stays warm for long instead. It ends at a tidy quiver, as another construction would.
    """
    budget = Budget(timeout=None, seed=int(rng.integers(2**62)))
    if rng.random() < _FAR:
        heat, steps = rng.uniform(0.8, 1.7), int(seed.size * rng.uniform(20, 300))
        far = anneal(seed, budget, False, _WARM[rng.integers(2)], (heat, heat), steps, rng)
        return shorten(seed, far, budget, effort=0)
    cap = max(int(rng.integers(1, 5)), int(seed.arrows.max()))
    end, word = random_walk(seed, 1 + int(14 * seed.size * rng.random() ** 2), rng, cap)
    if rng.random() < 0.5:
        heat, steps = rng.uniform(0.4, 1.5), int(seed.size * rng.uniform(2, 30))
        word += anneal(end, budget, False, Energy(1.0, 0.0, 0.0), (heat, heat / 2), steps, rng).tolist()
    return shorten(seed, word, budget, effort=0)


@compiled
def _snapshots(
    a: np.ndarray, weights: np.ndarray, word: np.ndarray, steps: np.ndarray, out: np.ndarray, down: np.ndarray
) -> None:
    """Record the matrix after each of ``steps`` moves, and the moves that no neighbour has followed."""
    near, last = np.empty(len(a), np.int64), np.zeros(len(a), np.bool_)
    done = 0
    for p in range(len(steps)):
        while done < steps[p]:
            k = word[done]
            if dualize(a, weights, k, False, False, ceiling(len(a)), near) != DONE:
                return
            for q in range(neighbours(a, k, near)):
                last[near[q]] = False
            last[k] = True
            done += 1
        for i in range(len(a)):
            down[p, i] = last[i]
            for j in range(len(a)):
                out[p, i, j] = a[i, j]


def _own_seeds(data: Any) -> list[Theory]:
    seeds = []
    for seed in data if isinstance(data, list | tuple) else [data]:
        theory = catalogue.named(seed) if isinstance(seed, str) else getattr(seed, "theory", seed)
        if not isinstance(theory, Theory):
            raise TypeError(f"the guide learns from quivers or catalogue names, not from {seed!r}")
        if theory.paired or theory.arrows.max() > 100:
            raise ValueError(
                "a seed for the guide has no vector-like pairs, and at most 100 arrows in a bundle"
            )
        seeds.append(theory)
    if not seeds:
        raise ValueError("the guide needs at least one seed")
    return seeds


class GuideTask:
    """Heights and downward moves, for the built-in families or for the user's own seeds."""

    steps = 36_000

    def __init__(self, data: Any, batch_size: int, start: Path | None, config: dict[str, Any]) -> None:
        families = built_in_families() if data is None else [(1.0, _own_seeds(data))]
        seeds = [
            (seed.with_ranks(None), share / len(family)) for share, family in families for seed in family
        ]
        seeds.sort(key=lambda entry: entry[0].size)
        self.seeds = [seed for seed, _ in seeds]
        self.sizes = np.array([seed.size for seed in self.seeds])
        self.shares = np.array([share for _, share in seeds])
        self.walks, self.start, self.config = -(-batch_size // _PER_WALK), start, config
        self.facts = {
            "network": GuideNetwork.kind,
            "data": "the built-in families"
            if data is None
            else [seed.matrix.tolist() for seed in self.seeds],
            "batch_size": batch_size,
            "start": start and ("shipped" if start.parent == checkpoints.SHIPPED else str(start)),
        }

    def network(self) -> torch.nn.Module:
        network = checkpoints.load(GuideNetwork, self.start) if self.start else GuideNetwork(**self.config)
        network.config["frozen"] = True
        return network

    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Return quivers of nearly one size, padded with isolated nodes; their heights; their downward moves."""
        around = rng.choice(self.sizes, p=self.shares / self.shares.sum())
        shares = self.shares * (abs(self.sizes - around) <= 2)
        chosen = rng.choice(len(shares), self.walks, p=shares / shares.sum())
        size = self.sizes[chosen].max()
        matrices = np.zeros((self.walks, _PER_WALK, size, size), np.int64)
        down, heights = np.zeros(matrices.shape[:3], bool), np.zeros(matrices.shape[:2], np.int64)
        frozen = np.zeros(down.shape, bool)
        for walk, index in enumerate(chosen):
            seed = self.seeds[index] if rng.random() < 0.5 else self.seeds[index].opposite()
            word = np.array(shortened_walk(seed, rng), np.int64)
            heights[walk] = np.sort(rng.integers(len(word) + 1, size=_PER_WALK))
            _snapshots(seed.matrix.copy(), seed.weights, word, heights[walk], matrices[walk], down[walk])
            frozen[walk, :, : seed.size] = seed.weights == 0
        logs = marked(np.log1p(matrices, dtype=np.float32), frozen).reshape(-1, size, size)
        return logs, heights.ravel().astype(np.float32), down.reshape(-1, size).astype(np.float32)

    def loss(self, model: Any, *batch: Tensor) -> Tensor:
        logs, heights, down = batch
        estimates, odds = model(logs)
        # Labels far from the seed are the noisy ones.
        misses = (estimates - heights) / (heights + 6).sqrt()
        return 0.15 * functional.smooth_l1_loss(
            misses, 0 * misses
        ) + functional.binary_cross_entropy_with_logits(odds, down)

    def validate(self, model: Any) -> dict[str, float]:
        errors, hits = [], []
        for number in range(_VALIDATION_BATCHES):
            logs, heights, down = tensors(model, *self.batch(np.random.default_rng([number, 0, 1])))
            estimates, odds = model(logs)
            errors.append((estimates - heights).abs())
            hits.append(down.gather(1, odds.argmax(1, keepdim=True))[heights > 0, 0])
        return {"height_error": torch.cat(errors).mean().item(), "top_1": torch.cat(hits).mean().item()}
