"""The one training loop: seeded, resumable, on CPU or GPU. A task says what is learned."""

import json
import platform
import time
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd
import torch
from joblib import effective_n_jobs
from joblib.externals.loky.backend import get_context
from matplotlib.figure import Figure
from torch.utils.data import DataLoader
from tqdm import tqdm

from sage_seiberg.core.integers import integer
from sage_seiberg.networks import checkpoints

# A report validates, saves the weights, and makes a point to resume from.
FEWEST_STEPS, MOST_STEPS = 200, 1000  # between reports; otherwise there are 20 in a run


class Task(Protocol):
    """A network with its data."""

    facts: dict[str, Any]
    """JSON for the card: the command and the data. A run resumes only if they are unchanged."""

    def network(self) -> torch.nn.Module:
        """The module to train, with the ``kind`` and ``config`` that ``checkpoints.save`` needs."""

    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """A training batch, which depends on ``rng`` alone."""

    def loss(self, model: Any, *batch: torch.Tensor) -> torch.Tensor:
        """The loss on a batch."""

    def validate(self, model: Any) -> dict[str, float]:
        """Scores on held-out data."""


def tensors(model: torch.nn.Module, *arrays: np.ndarray) -> list[torch.Tensor]:
    """The arrays, on the model's device."""
    device = next(model.parameters()).device
    return [torch.from_numpy(array).to(device) for array in arrays]


def _drawn(task: Task, seed: int, step: int) -> tuple[int, list[torch.Tensor]]:
    """The seed of a step's dropout, and its batch. They are the same whichever process draws them."""
    rng = np.random.default_rng([seed, step])
    return int(rng.integers(2**63)), [torch.from_numpy(array) for array in task.batch(rng)]


def _optimizers(model: torch.nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, which it trains in far fewer samples, and AdamW for the rest."""
    hidden = {p: p.ndim == 2 and min(p.shape) >= 16 for p in model.parameters()}
    matrices, others = [p for p in hidden if hidden[p]], [p for p in hidden if not hidden[p]]
    adam = torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0, fused=True)
    if not matrices:
        return [adam]
    return [adam, torch.optim.Muon(matrices, rate, weight_decay=0.03, adjust_lr_fn="match_rms_adamw")]


def _snapshot(model: torch.nn.Module, optimizers: list[torch.optim.Optimizer]) -> dict[str, np.ndarray]:
    state = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for number, optimizer in enumerate(optimizers):
        for index, moments in optimizer.state_dict()["state"].items():
            state |= {f"{number}/{index}/{name}": tensor for name, tensor in moments.items()}
    return {name: tensor.cpu().numpy() for name, tensor in state.items()}


def _restore(
    model: torch.nn.Module, optimizers: list[torch.optim.Optimizer], arrays: dict[str, np.ndarray]
) -> None:
    weights = {}
    states = [optimizer.state_dict() for optimizer in optimizers]
    for key, array in arrays.items():
        owner, *rest = key.split("/")
        if owner == "model":
            weights[rest[0]] = torch.tensor(array)
        else:
            states[int(owner)]["state"].setdefault(int(rest[0]), {})[rest[1]] = torch.tensor(array)
    model.load_state_dict(weights)
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict(state)


def _publish(model: torch.nn.Module, output: Path, card: dict[str, Any]) -> None:
    """Write the weights, the card and the curves."""
    checkpoints.save(model, output)
    output.with_suffix(".json").write_text(json.dumps(card, indent=1) + "\n")
    curves = pd.DataFrame(card["history"]).set_index("step").drop(columns="cpu_seconds")
    figure = Figure(figsize=(3 * curves.shape[1], 2.6), layout="constrained")
    for axes, name in zip(figure.subplots(1, curves.shape[1], squeeze=False)[0], curves, strict=True):
        axes.plot(curves[name], ".-")
        axes.set(xlabel="step", title=name)
    figure.savefig(output.with_suffix(".png"), dpi=70)


def fit(
    task: Task,
    output: checkpoints.Location,
    steps: int,
    rate: float = 3e-3,
    seed: int = 0,
    device: str | None = None,
    progress: bool = True,
    n_jobs: int = 1,
) -> dict[str, Any]:
    """Train, write ``output`` with its card (.json) and curves (.png), and return the card.

    The same call after a kill goes on from the last report, and ends with the same weights.
    """
    output, steps, seed, rate = Path(output), integer(steps, "steps"), integer(seed, "seed"), float(rate)
    if steps < 1 or seed < 0 or not 0 < rate < np.inf:
        raise ValueError("steps and rate must be positive, and the seed must not be negative")
    if output.suffix != ".safetensors":
        raise ValueError(f"the name of a checkpoint ends in .safetensors, got {output}")
    where = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    if where.type == "cuda" and not torch.cuda.is_available():
        raise ValueError(f"device {device!r} was asked for, but torch finds no GPU")
    gpu = where.type == "cuda"
    halved = torch.cuda.is_bf16_supported() if gpu else torch.cpu._is_avx512_bf16_supported()
    with torch.random.fork_rng([where] if gpu else []):
        torch.manual_seed(seed)
        model = task.network().to(where)
        optimizers = _optimizers(model, rate)
        run = {**task.facts, "config": model.config, "steps": steps, "rate": rate, "seed": seed}
        processor = torch.cuda.get_device_name(where) if gpu else f"{platform.machine()} CPU"
        hardware = f"{processor}, {torch.get_num_threads()} thread(s), {'bfloat16' if halved else 'float32'}"
        card = {"version": checkpoints.VERSION, "run": run, "hardware": hardware, "history": []}
        history: Any = card["history"]
        resume = output.with_suffix(".resume")
        if resume.exists():
            earlier, arrays = checkpoints.read(resume, "training state")
            if earlier["run"] != json.loads(json.dumps(run)):
                raise ValueError(f"{resume} is from a run with other settings: repeat those, or delete it")
            _restore(model, optimizers, arrays)
            history += earlier["history"]
        done, spent = (history[-1]["step"], history[-1]["cpu_seconds"]) if history else (0, 0)
        start, losses = time.process_time() - spent, []
        bar = tqdm(range(done, steps), output.stem, steps, initial=done, disable=not progress)
        workers = effective_n_jobs(integer(n_jobs, "n_jobs")) - 1
        batches = DataLoader[int](
            range(done, steps),  # type: ignore[arg-type]
            batch_size=None,
            num_workers=workers,
            # Python's own processes would run the user's script again.
            multiprocessing_context=get_context("loky") if workers else None,
            collate_fn=partial(_drawn, task, seed),  # type: ignore[arg-type]
            pin_memory=gpu,
        )
        for step, (dropout, batch) in zip(bar, batches, strict=True):
            torch.manual_seed(dropout)
            with torch.autocast(where.type, torch.bfloat16, enabled=halved):
                loss = task.loss(model.train(), *(part.to(where, non_blocking=True) for part in batch))
            model.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True)
            for optimizer in optimizers:
                # A short warm-up, a plateau, and a long linear decay.
                optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1, 1.25 * (1 - step / steps))
                optimizer.step()
            losses.append(loss.item())
            if (step + 1) % min(max(steps // 20, FEWEST_STEPS), MOST_STEPS) == 0 or step + 1 == steps:
                with torch.no_grad():
                    scores = {"training_loss": sum(losses) / len(losses), **task.validate(model.eval())}
                card["scores"] = scores = {name: round(float(score), 4) for name, score in scores.items()}
                history.append(
                    {"step": step + 1, "cpu_seconds": round(time.process_time() - start), **scores}
                )
                bar.set_postfix(scores)
                losses = []
                _publish(model, output, card)
                if step + 1 < steps:
                    checkpoints.write(resume, "training state", card, _snapshot(model, optimizers))
    resume.unlink(missing_ok=True)
    return card
