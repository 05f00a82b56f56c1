"""What the distance network and the adviser learn from a data set: their batches, losses and scores."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sage_seiberg.networks import checkpoints
from sage_seiberg.networks.paper.datasets import PairSet, Quivers
from sage_seiberg.networks.paper.features import action_mask, features
from sage_seiberg.networks.paper.models import AdviserNetwork, DistanceNetwork
from sage_seiberg.networks.paper.scores import adviser_scores, distance_scores, move_sets
from sage_seiberg.networks.training import tensors

RANK_FREE, SCALED = 0.12, 0.3  # the shares of a batch that lose their ranks, and that have them scaled
_VALIDATION = 6000  # pairs scored at each report


def _vary(logs: np.ndarray, rng: np.random.Generator) -> None:
    """Change pairs in ways that keep their paths: scale their ranks, or drop them."""
    count = logs.shape[1]
    ranks = np.einsum("spii->spi", logs)
    shifts = rng.exponential(size=(count, 1)) * (rng.random((count, 1)) < SCALED) * (ranks > 0)
    ranks += shifts + np.log1p(np.expm1(-shifts) * np.exp(-ranks))  # log(1 + r) becomes log(1 + r exp(shift))
    ranks[:, rng.random(count) < RANK_FREE] = 0


class _PairTask:
    """Batches of one node count, in which every pair is learned in both directions."""

    module: Any
    steps: int
    balance: float  # a node count's share of the batches goes as this power of its pairs
    far: float  # the share that is learned of the pairs further apart than their node count
    relabelled: float  # the share of a batch that loses its common labels

    def __init__(self, data: Any, batch_size: int, start: Path | None, config: dict[str, Any]) -> None:
        if not isinstance(data, PairSet | str | PathLike):
            raise ValueError(f"{self.module.kind} trains on a data set from make_dataset, or on its file")
        pairs = data if isinstance(data, PairSet) else PairSet.load(data)
        self.model = checkpoints.load(self.module, start) if start else None
        self.config = (self.model or self.module(**config)).config
        self.pairs, self.batch_size, self.quivers = pairs, batch_size, Quivers(pairs)
        self.frame = frame = pairs.frame()
        kept = (frame.distance <= frame.nodes) | (np.random.default_rng(0).random(len(frame)) < self.far)
        self.groups = [g.index.to_numpy() for _, g in frame[kept & (frame.split == "train")].groupby("nodes")]
        held_out = frame[frame.split == "validation"]
        if not self.groups or held_out.empty:
            raise ValueError(f"{pairs} are too few to fill the training and validation splits")
        self.held_out = held_out.sample(min(len(held_out), _VALIDATION), random_state=0)
        weights = np.array([len(group) for group in self.groups]) ** self.balance
        self.shares = weights / weights.sum()
        self.gauge = np.array([(1 << np.flatnonzero(seed.weights)).sum() for seed in pairs.seeds.values()])
        self.facts = {
            "network": self.module.kind,
            "data": pairs.command,
            "pairs": len(pairs),
            "data_sha256": hashlib.sha256(pairs.columns["words"].tobytes()).hexdigest(),
            "batch_size": batch_size,
            "start": start and str(start),
        }

    def network(self) -> torch.nn.Module:
        return self.model or self.module(**self.config)

    def _inputs(self, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return features(logs.reshape(-1, *logs.shape[2:]), self.config.get("eigenvectors", 0))

    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Node features, arrows, distances, best moves and allowed moves."""
        rows = rng.choice(self.groups[rng.choice(len(self.groups), p=self.shares)], self.batch_size)
        columns, logs = self.pairs.columns, self.quivers.logs(rows)
        size = logs.shape[-1]
        _vary(logs, rng)
        moves = move_sets(columns["moves"][rows].T, size)
        gauge = move_sets(self.gauge[columns["seed"][[rows, rows]]], size)
        shuffled, order = rng.random(len(rows)) < self.relabelled, rng.permutation(size)
        logs[1, shuffled] = logs[1, shuffled][:, order][:, :, order]
        for marks in moves, gauge:
            marks[1, shuffled] = marks[1, shuffled][:, order]
        distance = np.where(shuffled, columns["distance_up_to_relabelling"][rows], columns["distance"][rows])
        nodes, arrows = self._inputs(logs)
        moves, gauge = moves.reshape(-1, size), gauge.reshape(-1, size)
        return (
            nodes,
            arrows,
            np.tile(distance, 2).astype(np.float32),
            moves,
            action_mask(nodes) & gauge | moves,
        )

    def _outputs(self, model: Any) -> Iterator[tuple[Any, np.ndarray, np.ndarray]]:
        """For the validation pairs, a part at a time: their rows, the sources' features, and the outputs."""
        for _, part in self.held_out.groupby("nodes"):
            nodes, arrows = self._inputs(self.quivers.logs(part.index.to_numpy()))
            yield part, nodes[: len(part)], model(*tensors(model, nodes, arrows))[: len(part)].cpu().numpy()


class DistanceTask(_PairTask):
    """Mean squared error, equation (4.9)."""

    module, steps = DistanceNetwork, 30_000
    # Far pairs, which the authors leave out, keep the estimate rising with distance on small quivers.
    balance, far, relabelled = 0.5, 0.5, 0.05

    def loss(self, model: Any, *batch: Tensor) -> Tensor:
        nodes, arrows, distance, moves, _ = batch
        return (model(nodes, arrows) - distance)[moves.any(1)].square().mean()

    def validate(self, model: Any) -> dict[str, float]:
        return distance_scores((part, estimates) for part, _, estimates in self._outputs(model))


class AdviserTask(_PairTask):
    """Cross entropy, equation (4.18), with the label spread evenly over all the best first moves."""

    module, steps = AdviserNetwork, 32_000
    balance, far, relabelled = 0.0, 1.0, 0.1

    def loss(self, model: Any, *batch: Tensor) -> Tensor:
        nodes, arrows, _, moves, allowed = batch
        surprisals = -model(nodes, arrows).masked_fill(~allowed, -1e4).log_softmax(1)
        return ((surprisals * moves).sum(1) / moves.sum(1).clamp(min=1)).mean()

    def validate(self, model: Any) -> dict[str, float]:
        outputs = self._outputs(model)
        return adviser_scores(
            (part, np.where(action_mask(x), -logits, np.inf)) for part, x, logits in outputs
        )
