"""What the distance network and the adviser learn from a data set: their batches, losses and scores."""

import hashlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from sage_seiberg.networks import checkpoints
from sage_seiberg.networks.paper.alignment import align
from sage_seiberg.networks.paper.datasets import PairSet, Quivers
from sage_seiberg.networks.paper.features import action_mask, features
from sage_seiberg.networks.paper.models import pair_network
from sage_seiberg.networks.paper.retreats import retreat
from sage_seiberg.networks.paper.scores import adviser_scores, distance_scores, move_sets, up_to_relabelling
from sage_seiberg.networks.training import tensors

RANK_FREE, SCALED = 0.15, 0.2  # the shares of a batch that lose their ranks, and that have them scaled
# The share whose labels must be kept. The others may end at any relabelling, and this share of them is shuffled.
LABELLED, SHUFFLED = 0.25, 0.7
# The share whose source is moved uphill from its goal, and by how many moves at most.
FURTHER, MOST_FURTHER = 0.2, 4
# The share that comes a second time, with one wrong move made; and what that move should add to the estimate. The true
# distance gains 1, but an estimate that aims at 1 violates monotonicity half of the time.
TWINNED, RISE = 0.3, 0.92
_SLOPES = 2.0  # the weight of an error in that rise, against one in the distance
# Rises below 1 make the nearest pairs look too far. So fine-tuning a DGNN weighs an error at d moves by 1 + NEAR / d²,
# and lets the farthest pairs look too near instead.
NEAR = 12.0
_BALANCE = 0.4  # a node count's share of the batches goes as this power of its pairs
_VALIDATION = 6000  # pairs scored at each report


def _vary(logs: np.ndarray, origins: np.ndarray, rng: np.random.Generator) -> None:
    """Change pairs in ways that keep their paths: scale their ranks, or drop them. Those of one origin change alike."""
    count = len(origins)
    ranks = np.einsum("spii->spi", logs)
    shifts = (rng.exponential(size=count) * (rng.random(count) < SCALED))[origins, None] * (ranks > 0)
    ranks += shifts + np.log1p(np.expm1(-shifts) * np.exp(-ranks))  # log(1 + r) becomes log(1 + r exp(shift))
    ranks[:, rng.random(count)[origins] < RANK_FREE] = 0


def _cross_entropy(logits: Tensor, moves: Tensor, allowed: Tensor) -> Tensor:
    """Equation (4.18), with the label spread over the best first moves, blended with -log P(any of them)."""
    logs, count = logits.masked_fill(~allowed, -1e4).log_softmax(-1), moves.sum(-1)
    each = (logs * moves).sum(-1) / count.clamp(min=1)
    some = logs.masked_fill(~moves, -1e4).logsumexp(-1) * (count > 0)
    return -(each + some).mean() / 2


class _Pairs(NamedTuple):
    """``sources`` has exact matrices, and ``bits`` the best moves at both ends. A ``movable`` source may retreat."""

    logs: np.ndarray
    sources: np.ndarray
    weights: np.ndarray
    distance: np.ndarray
    bits: np.ndarray
    labelled: np.ndarray
    movable: np.ndarray


class _PairTask:
    """Batches of one node count. The paper's architecture learns only labelled pairs, as in the paper."""

    kind: str
    steps: int
    stress: tuple[float, float]  # the weights of the squared error and of the cross entropy

    def __init__(self, data: Any, batch_size: int, start: Path | None, config: dict[str, Any]) -> None:
        if not isinstance(data, PairSet | str | PathLike):
            raise ValueError(f"{self.kind} trains on a data set from make_dataset, or on its file")
        pairs = data if isinstance(data, PairSet) else PairSet.load(data)
        self.model = self._restored(start) if start else None
        self.config = (self.model or pair_network(self.kind, **config)).config
        self.aligned = self.config.get("architecture") == "aligned"
        self.near = NEAR if start and self.aligned and self.kind == "dgnn" else 0
        self.pairs, self.batch_size, self.quivers = pairs, batch_size, Quivers(pairs)
        frame = pairs.frame()
        self.groups = [g.index.to_numpy() for _, g in frame[frame.split == "train"].groupby("nodes")]
        held_out = frame[frame.split == "validation"]
        if not self.groups or held_out.empty:
            raise ValueError(f"{pairs} are too few to fill the training and validation splits")
        self.held_out = held_out.sample(min(len(held_out), _VALIDATION), random_state=0)
        weights = np.array([len(group) for group in self.groups]) ** _BALANCE
        self.shares = weights / weights.sum()
        self.seeds = list(pairs.seeds.values())
        self.facts = {
            "network": self.kind,
            "data": pairs.command,
            "pairs": len(pairs),
            "data_sha256": hashlib.sha256(pairs.columns["words"].tobytes()).hexdigest(),
            "batch_size": batch_size,
            "start": start and str(start),
        }

    def _restored(self, start: Path) -> Any:
        """The network in a checkpoint. An aligned one has both heads, so either kind can start the other."""
        config, weights = checkpoints.read(start, "dgnn", "agnn")
        if config.get("architecture") != "aligned":
            checkpoints.read(start, self.kind)
        return checkpoints.filled(pair_network(self.kind, **config), weights)

    def network(self) -> torch.nn.Module:
        return self.model or pair_network(self.kind, **self.config)

    def _inputs(
        self, logs: np.ndarray, labelled: np.ndarray, shuffled: np.ndarray, rng: np.random.Generator
    ) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
        """A network's arguments, and where each node of the aligned goals was in the data set."""
        size = logs.shape[-1]
        order = rng.permutation(size)
        logs[1, shuffled] = logs[1, shuffled][:, order][:, :, order]
        nodes, arrows = features(logs.reshape(-1, size, size), self.config.get("eigenvectors", 0))
        nodes, arrows = nodes.reshape(2, -1, *nodes.shape[1:]), arrows.reshape(logs.shape)
        hints, images = align(nodes, arrows, labelled)
        return (nodes, arrows, hints), np.where(shuffled[:, None], order[images], images)

    def _drawn(self, rng: np.random.Generator) -> _Pairs:
        """Pairs of the training split, half of them turned round."""
        rows = rng.choice(self.groups[rng.choice(len(self.groups), p=self.shares)], self.batch_size)
        columns, logs, matrices = self.pairs.columns, self.quivers.logs(rows), self.quivers.matrices(rows)
        labelled, turned = rng.random((2, len(rows))) < [[LABELLED], [0.5]]
        labelled |= not self.aligned
        distance = np.where(labelled, columns["distance"][rows], columns["distance_up_to_relabelling"][rows])
        bits = np.where(labelled, columns["moves"][rows].T, columns["moves_up_to_relabelling"][rows].T)
        reversible = columns["moves"][rows, 1] != 0  # an irreversible pair has no way back
        for array in logs, matrices, bits:
            array[:, turned & reversible] = array[::-1, turned & reversible]
        weights = np.array([self.seeds[index].weights for index in columns["seed"][rows]])
        movable = reversible & (bits[0] != 0) & self.aligned
        return _Pairs(logs, matrices[0], weights, distance, bits.astype(np.int64), labelled, movable)

    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """A network's arguments; the distances, best moves and allowed moves; and the pairs that have twins.

        The twins come last among the arguments, and have no labels of their own.
        """
        logs, sources, weights, distance, bits, labelled, movable = self._drawn(rng)
        count, size = weights.shape
        further, twinned, shuffled = rng.random((3, count)) < [[FURTHER], [TWINNED], [SHUFFLED]]
        wanted = rng.integers(1, MOST_FURTHER + 1, count) * (further & movable)
        made = retreat(sources, weights, bits[0], wanted, True, rng)
        logs[0, made > 0] = np.log1p(sources[made > 0])
        twins = np.flatnonzero(retreat(sources, weights, bits[0].copy(), 1 * (twinned & movable), False, rng))
        origins = np.concatenate([np.arange(count), twins])
        logs = logs.take(origins, 1)
        logs[0, count:] = np.log1p(sources[twins])
        _vary(logs, origins, rng)
        inputs, images = self._inputs(logs, labelled[origins], (shuffled & ~labelled)[origins], rng)
        marks = np.stack([move_sets(bits, size), np.array([weights, weights]) > 0])
        marks[:, 1] = np.take_along_axis(marks[:, 1], images[None, :count], 2)
        moves, gauge = marks
        allowed = action_mask(inputs[0][:, :count]) & gauge | moves
        return *inputs, (distance + made).astype(np.float32), moves, allowed, twins

    def loss(self, model: Any, *batch: Tensor) -> Tensor:
        """The mean squared error of equation (4.9) and the cross entropy, for the heads that the network has."""
        *inputs, distance, moves, allowed, twins = batch
        estimates, logits = model(*inputs)
        count = len(distance)
        weights = 1 + self.near / distance.clamp(min=1).square()
        aim = distance.minimum(1 + RISE * (distance - 1)) if self.near else distance
        error = 0 if estimates is None else (weights * (estimates[:count] - aim).square()).mean()
        if len(twins):
            rises = estimates[count:] - estimates[twins]
            error += _SLOPES * ((rises - RISE).square() + (rises.abs() - RISE).relu()).mean()
        entropy = 0 if logits is None else _cross_entropy(logits[:, :count], moves, allowed)
        return self.stress[0] * error + self.stress[1] * entropy  # type: ignore[return-value]

    def _outputs(self, model: Any) -> Iterator[tuple[Any, np.ndarray, Any]]:
        """For the validation pairs, a part at a time: their rows, the sources' features, and the outputs.

        An aligned network gets shuffled targets, and is scored up to relabelling.
        """
        rng = np.random.default_rng(0)
        for _, part in self.held_out.groupby("nodes"):
            shuffled = np.full(len(part), self.aligned)
            inputs, _ = self._inputs(self.quivers.logs(part.index.to_numpy()), ~shuffled, shuffled, rng)
            yield (
                up_to_relabelling(part) if self.aligned else part,
                inputs[0][0],
                model(*tensors(model, *inputs)),
            )


class DistanceTask(_PairTask):
    kind, steps, stress = "dgnn", 3500, (1.0, 1.0)

    def validate(self, model: Any) -> dict[str, float]:
        return distance_scores((part, found[0].cpu().numpy()) for part, _, found in self._outputs(model))


class AdviserTask(_PairTask):
    kind, steps, stress = "agnn", 14_000, (0.1, 1.0)

    def validate(self, model: Any) -> dict[str, float]:
        return adviser_scores(
            (part, np.where(action_mask(nodes), -found[1][0].cpu().numpy(), np.inf))
            for part, nodes, found in self._outputs(model)
        )
