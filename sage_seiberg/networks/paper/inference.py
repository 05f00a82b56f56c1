"""The forward passes of ``networks``, compiled for a search.

A search asks about a handful of small quivers at a time. Torch would spend most of each call on
dispatch, and longer on its import than most searches take. The tests hold the two to the same outputs.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numba.extending import register_jitable

from sage_seiberg.core.jit import compiled
from sage_seiberg.networks import checkpoints
from sage_seiberg.networks.paper.features import NODE_FEATURES, SLOPE, action_mask, features

LEAST_PROBABILITY = 1e-12  # so that a wrong adviser makes a move dear, and never impossible

# A layer is one matrix: the weights with the bias as a last row, or a norm's scale above its shift.
Layers = tuple[np.ndarray, ...]
Scorer = Callable[[np.ndarray], np.ndarray]
_vectorized = register_jitable(fastmath=True, error_model="numpy")  # lets sums be reordered


@compiled
def _linear(x: np.ndarray, layer: np.ndarray, slope: float) -> np.ndarray:
    """An affine map and a leaky ReLU: slope 1 is no activation."""
    y, bias, leak = np.dot(x, layer[:-1]), layer[-1], np.float32(slope)
    for i in range(len(y)):
        for c in range(len(bias)):
            value = y[i, c] + bias[c]
            y[i, c] = max(value, leak * value)
    return y


@_vectorized
def _normalize(x: np.ndarray, layer: np.ndarray, slope: float) -> np.ndarray:
    """LayerNorm and a leaky ReLU, in place."""
    width, leak = x.shape[1], np.float32(slope)
    for i in range(len(x)):
        mean = variance = np.float32(0)
        for c in range(width):
            mean += x[i, c]
        mean /= np.float32(width)
        for c in range(width):
            variance += (x[i, c] - mean) * (x[i, c] - mean)
        scale = np.float32(1 / math.sqrt(variance / width + 1e-5))
        for c in range(width):
            value = (x[i, c] - mean) * scale * layer[0, c] + layer[1, c]
            x[i, c] = max(value, leak * value)
    return x


@compiled
def _project(x: np.ndarray, layer: np.ndarray, norm: np.ndarray, slope: float) -> np.ndarray:
    return _normalize(_linear(x, layer, 1.0), norm, slope)


@compiled
def _add(total: np.ndarray, term: np.ndarray) -> np.ndarray:
    for i in range(len(total)):
        for c in range(total.shape[1]):
            total[i, c] += term[i, c]
    return total


@_vectorized
def _attend(projected: np.ndarray, n: int, heads: int) -> np.ndarray:
    """Scaled dot-product attention within each run of ``n`` rows."""
    width = projected.shape[1] // 3
    size = width // heads
    mixed = np.zeros((len(projected), width), np.float32)
    scale, scores = np.float32(1 / math.sqrt(size)), np.empty(n, np.float32)
    parts = projected.reshape(len(projected), 3, heads, size)
    out = mixed.reshape(len(projected), heads, size)
    for i in range(len(projected)):
        first = i - i % n
        for h in range(heads):
            top, total = np.float32(-1e30), np.float32(0)
            for j in range(n):
                score = np.float32(0)
                for c in range(size):
                    score += parts[i, 0, h, c] * parts[first + j, 1, h, c]
                scores[j] = score
                top = max(top, score)
            for j in range(n):
                scores[j] = math.exp((scores[j] - top) * scale)
                total += scores[j]
            for j in range(n):
                share = scores[j] / total
                for c in range(size):
                    out[i, h, c] += share * parts[first + j, 2, h, c]
    return mixed


@compiled
def _convolve(x: np.ndarray, arrows: np.ndarray, layer: np.ndarray, norm: np.ndarray) -> np.ndarray:
    n, width = arrows.shape[1], x.shape[1]
    both = np.zeros((len(x), 2, width), np.float32)
    for b in range(len(arrows)):
        for i in range(n):
            for c in range(width):
                both[b * n + i, 0, c] = x[b * n + i, c]
            for j in range(n):
                weight = arrows[b, j, i]
                if weight:
                    for c in range(width):
                        both[b * n + i, 1, c] += weight * x[b * n + j, c]
    return _project(both.reshape(len(x), 2 * width), layer, norm, SLOPE)


@compiled
def _encode(x: np.ndarray, arrows: np.ndarray, layers: Layers, convolutions: int, heads: int) -> np.ndarray:
    for depth in range(convolutions):
        update = _convolve(x, arrows, layers[2 * depth], layers[2 * depth + 1])
        x = _add(update, x) if depth else update
    for k in range(2 * convolutions, len(layers), 6):
        mixed = _attend(_linear(x, layers[k], 1.0), arrows.shape[1], heads)
        x = _normalize(_add(_linear(mixed, layers[k + 1], 1.0), x), layers[k + 2], 1.0)
        wide = _linear(x, layers[k + 3], 0.0)
        x = _normalize(_add(_linear(wide, layers[k + 4], 1.0), x), layers[k + 5], 1.0)
    return x


@compiled
def _head(x: np.ndarray, layers: Layers) -> np.ndarray:
    x = _project(x, layers[0], layers[1], 0.0)
    return _linear(_linear(x, layers[2], 0.0), layers[3], 1.0)


class _Network:
    """A checkpoint, laid out for the kernels."""

    kind: str

    def __init__(self, path: Path) -> None:
        self.config, self._weights = checkpoints.read(path, self.kind)
        encoder = []
        for depth in range(self.config["convolutions"]):
            name = f"encoder.convolutions.{depth}"
            own = self._weights[f"{name}.lin_root.weight"].T
            encoder += [
                np.vstack([own, self._layer(f"{name}.lin_rel")]),
                self._layer(f"encoder.norms.{depth}"),
            ]
        for depth in range(self.config["layers"]):
            parts = "project", "merge", "first_norm", "widen", "narrow", "second_norm"
            encoder += [self._layer(f"encoder.layers.{depth}.{part}") for part in parts]
        self._encoder = (
            tuple(map(np.ascontiguousarray, encoder)),
            self.config["convolutions"],
            self.config["heads"],
        )
        self._head = tuple(self._layer(f"head.{index}") for index in (0, 1, 3, 6))

    def _layer(self, name: str) -> np.ndarray:
        rows = [self._weights[f"{name}.weight"].T, self._weights[f"{name}.bias"]]
        return np.ascontiguousarray(np.vstack(rows))

    def toward(self, goal: np.ndarray) -> Scorer:
        """Encode the goal, once, and return the function that scores batches against it."""
        raise NotImplementedError


class Distances(_Network):
    """The DGNN. Its scorer gives each quiver's estimated distance from the goal."""

    kind = "dgnn"

    def _embed(self, logs: np.ndarray) -> np.ndarray:
        nodes, arrows = features(logs, 0)
        ranks = np.ascontiguousarray(nodes[:, :, 0]).reshape(-1, 1)
        return _encode(ranks, arrows, *self._encoder).reshape(*logs.shape[:2], -1)

    def toward(self, goal: np.ndarray) -> Scorer:
        there = self._embed(goal)
        mean = np.full(goal.shape[1], 1 / goal.shape[1], np.float32)
        centre = mean @ there

        def score(logs: np.ndarray) -> np.ndarray:
            here = self._embed(logs)
            pooled = np.concatenate([mean @ here, centre.repeat(len(logs), 0), mean @ abs(here - there)], 1)
            return np.logaddexp(0, _head(pooled, self._head)[:, 0], dtype=float)

        return score


class Adviser(_Network):
    """The AGNN. Its scorer gives each move's logit, or -inf where the mask of (4.17) rules it out."""

    kind = "agnn"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._first, self._norm = self._layer("embed"), self._layer("norm")

    def _embed(self, logs: np.ndarray) -> tuple[np.ndarray, ...]:
        nodes, arrows = features(logs, self.config["eigenvectors"])
        raw = _project(nodes.reshape(-1, nodes.shape[2]), self._first, self._norm, 1.0)
        deep = _encode(raw, arrows, *self._encoder)
        return nodes, arrows, raw.reshape(*logs.shape[:2], -1), deep.reshape(*logs.shape[:2], -1)

    def toward(self, goal: np.ndarray) -> Scorer:
        _, goal_arrows, goal_raw, there = self._embed(goal)

        def score(logs: np.ndarray) -> np.ndarray:
            nodes, arrows, raw, deep = self._embed(logs)
            changed = abs(goal_arrows - arrows).sum(2, keepdims=True)
            parts = [deep, there.repeat(len(logs), 0), there - deep, goal_raw - raw]
            joined = np.concatenate([*parts, nodes[:, :, :NODE_FEATURES], changed], 2)
            logits = _head(joined.reshape(-1, joined.shape[2]), self._head).reshape(logs.shape[:2])
            return np.where(action_mask(nodes), logits, -np.inf)

        return score


@compiled
def surprisals(logits: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """-log P of equation (4.17), over the nodes of non-zero weight; inf at the others, which are frozen."""
    costs = np.empty(logits.shape)
    for b in range(len(logits)):
        top, total = -1e30, 1e-30
        for k in range(len(weights)):
            if weights[k]:
                top = max(top, logits[b, k])
        for k in range(len(weights)):
            costs[b, k] = math.exp(logits[b, k] - top) if weights[k] else 0.0
            total += costs[b, k]
        for k in range(len(weights)):
            costs[b, k] = -math.log(max(costs[b, k] / total, LEAST_PROBABILITY)) if weights[k] else np.inf
    return costs


@lru_cache(maxsize=8)
def _cached(network: Any, path: Path, stamp: tuple[int, ...] | None) -> _Network:
    return network(path)


def load(network: Any, path: checkpoints.Location | None = None) -> _Network:
    """The network in a checkpoint, which is read again only when the file changes."""
    path = checkpoints.locate(network.kind, path)
    status = path.stat() if path.exists() else None
    return _cached(network, path, status and (status.st_ino, status.st_mtime_ns, status.st_size))
