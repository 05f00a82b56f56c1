"""The training loop that the torch classifiers share."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from sage_seiberg.learning.classifiers.inputs import generator
from sage_seiberg.networks.threads import one_thread

BATCH = 128
LEARNING_RATE = 6e-3
LABEL_SMOOTHING = 0.02

Forward = Callable[[nn.Module, np.ndarray], Tensor]  # the logits of the examples with these indices


@one_thread()
def train(
    build: Callable[[], nn.Module], forward: Forward, targets: np.ndarray, steps: int, seed: int
) -> nn.Module:
    """Return a new network fitted to ``targets``, leaving torch's global generator as it was."""
    rng = generator(seed)
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.default_generator.manual_seed(int(rng.integers(2**63)))
        network = build()
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, LEARNING_RATE, total_steps=steps, pct_start=0.15, cycle_momentum=False
        )
        for _ in range(steps):
            batch = rng.integers(len(targets), size=BATCH)
            loss = nn.functional.cross_entropy(
                forward(network, batch), torch.from_numpy(targets[batch]), label_smoothing=LABEL_SMOOTHING
            )
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            schedule.step()
    return network.eval()


@one_thread()
@torch.no_grad()
def logits(network: nn.Module, forward: Forward, count: int) -> np.ndarray:
    """Return the network's logits for ``count`` examples."""
    batches = np.array_split(np.arange(count), -(-count // BATCH))
    return torch.cat([forward(network, batch) for batch in batches]).double().numpy()
