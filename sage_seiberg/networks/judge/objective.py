"""Training the judge on its own searches.

The guesses on the way to a path *held*. Any other counts against its kind by the steps that were made below it.
Most wrong guesses show at once and cost little, so the judge learns above all to shun those that show late.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sage_seiberg.core.theory import Theory
from sage_seiberg.networks import checkpoints
from sage_seiberg.networks.judge.games import Pair, built_in_pair
from sage_seiberg.networks.judge.model import JudgeNetwork
from sage_seiberg.networks.judge.verdicts import Judge
from sage_seiberg.networks.training import fit, tensors
from sage_seiberg.search.anchors import dives
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.campaign import Campaign
from sage_seiberg.search.evidence import FACTS
from sage_seiberg.search.sides import Side, Verdicts

ROUNDS = 4
GAMES, OWN_GAMES = 280, 3  # in a round: on the built-in pairs in all, or on each pair of the user's
_STEPS, _STATES = 3, 50  # after which a game is given up: for each node, and for each pair of nodes
_EXPLORER = partial(Judge, gain=0.3, noise=0.6)  # it makes guesses that a search would not
_WASTE = 12  # so many wasted steps weigh as much as one guess that held
_INTERIM = 500  # training steps between two rounds
_VALIDATION = 8  # one game in so many


def _nearly_in_order(facts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Stand in for a judge. The guesses come in the order of the rules that a search without one follows."""
    return rng.gumbel(size=len(facts)) - 1.5 * np.log1p(np.arange(len(facts)))


def _way(last: Side) -> Iterator[Side]:
    """Yield the sides on the way here at which a guess was made, the latest first."""
    side = last.before
    while side:
        if side.guesses:
            yield side
        side = side.before


def played(pair: Pair, judge: Verdicts, seed: int) -> np.ndarray:
    """Return a row for each guess of one search: its facts, the nodes that it fixed for good, and the steps below."""
    budget, rows = Budget(_STATES * pair[0].size ** 2, timeout=None, seed=seed), dict[bytes, np.ndarray]()
    for step in islice(dives(Campaign(*pair, budget, False), judge=judge), _STEPS * pair[0].size):
        left = len(step[0].nodes) if step else 0
        won = bool(step) and not left
        for side in _way(step[0]) if step else ():
            for guess in side.guesses:
                row = rows.setdefault(guess.facts.tobytes(), np.append(guess.facts, [0, 1]))
            row[-2:] += won * (len(side.nodes) - left), 1
            left = len(side.nodes)
        if won or budget.spent:
            break
    return np.array([*rows.values()], np.float32).reshape(-1, FACTS + 2)


def _own_pairs(data: Any) -> list[Pair]:
    pairs = []
    for pair in data:
        ends: list[Any] = (
            [getattr(end, "theory", end) for end in pair] if isinstance(pair, list | tuple) else []
        )
        if len(ends) != 2 or not all(isinstance(end, Theory) for end in ends):
            raise TypeError(f"the judge learns from pairs of dual quivers, not from {pair!r}")
        if ends[0].size != ends[1].size or any(end.large or not end.reversible for end in ends):
            raise ValueError("a pair for the judge has one size, small numbers, and moves that can be undone")
        pairs.append((ends[0], ends[1]))
    return pairs


class JudgeTask:
    """The games come first. Each round's are played by a judge that has learned from those before."""

    steps = 1000

    def __init__(self, data: Any, batch_size: int, start: Path | None, config: dict[str, Any]) -> None:
        self.batch_size, self.start, own = batch_size, start, None if data is None else _own_pairs(data)
        self.config = (checkpoints.load(JudgeNetwork, start) if start else JudgeNetwork(**config)).config
        self.facts = {
            "network": JudgeNetwork.kind,
            "data": "the built-in pairs" if own is None else f"{len(own)} pairs",
            "batch_size": batch_size,
            "start": start and ("shipped" if start.parent == checkpoints.SHIPPED else str(start)),
        }
        rng, games = np.random.default_rng(0), list[np.ndarray]()
        judge: Verdicts = _EXPLORER(start) if start else _nearly_in_order
        with TemporaryDirectory() as folder:
            for round in range(ROUNDS):
                if round:
                    file = Path(folder, f"{round}.safetensors")
                    fit(self, file, _INTERIM, device="cpu", progress=False)
                    judge = _EXPLORER(file)
                pairs = (built_in_pair(rng) for _ in range(GAMES)) if own is None else own * OWN_GAMES
                games += filter(len, (played(pair, judge, int(rng.integers(1 << 62))) for pair in pairs))
                self._keep(games)

    def _keep(self, games: list[np.ndarray]) -> None:
        won = sum(bool(game[:, -2].any()) for game in games)
        if won < 2:
            raise ValueError(
                "the anchors joined too few of these pairs by guessing, so there is nothing to learn"
            )
        self.held_out = np.concatenate(games[::_VALIDATION])
        self.lessons = np.concatenate([game for number, game in enumerate(games) if number % _VALIDATION])
        self.facts |= {"games": len(games), "won": won, "guesses": len(self.lessons)}

    def network(self) -> torch.nn.Module:
        if self.start:
            return checkpoints.load(JudgeNetwork, self.start)
        network, facts = JudgeNetwork(**self.config), torch.from_numpy(self.lessons[:, :FACTS])
        network.centre, network.scale = facts.mean(0), 1 / (facts.std(0, correction=0) + 0.05)
        return network

    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        return (rng.choice(self.lessons, self.batch_size),)

    def loss(self, model: Any, *batch: Tensor) -> Tensor:
        (lessons,) = batch
        (odds, gains), (fixed, steps) = model(lessons[:, :FACTS]), lessons[:, FACTS:].unbind(1)
        held = (fixed > 0).float()
        misses, weights = (gains - fixed.clamp(min=1).log()) * held, torch.where(fixed > 0, 1, steps / _WASTE)
        return functional.binary_cross_entropy_with_logits(odds, held, weights) + 0.2 * misses.square().mean()

    def validate(self, model: Any) -> dict[str, float]:
        return {"loss": self.loss(model, *tensors(model, self.held_out)).item()}
