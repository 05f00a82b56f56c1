r"""
Training a network by name.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: from sage_seiberg.learning import DGNN, make_dataset, train
    sage: folder = tmp_dir()
    sage: card = train("dgnn", make_dataset("dP2", 50, 3), folder, steps=2, start="shipped", progress=False)
    sage: Q = theories.del_pezzo(2)
    sage: Q.find_dual_path(Q.seiberg_dual([0, 1]), method=DGNN(dgnn=folder)).status
    'dual'
"""

from pathlib import Path
from typing import Any

from sage_seiberg.core.integers import integer
from sage_seiberg.networks import checkpoints
from sage_seiberg.networks.guide.objective import GuideTask
from sage_seiberg.networks.judge.objective import JudgeTask
from sage_seiberg.networks.paper.objectives import AdviserTask, DistanceTask
from sage_seiberg.networks.training import fit

TASKS: dict[str, Any] = {"dgnn": DistanceTask, "agnn": AdviserTask, "guide": GuideTask, "judge": JudgeTask}


def train(
    network: str,
    data: Any,
    output: checkpoints.Location,
    steps: int | None = None,
    batch_size: int = 192,
    rate: float | None = None,
    start: checkpoints.Location | None = None,
    seed: int = 0,
    device: str | None = None,
    progress: bool = True,
    config: dict[str, Any] | None = None,
    n_jobs: int = 1,
) -> dict[str, Any]:
    r"""
    Train a network, and return its card: the settings, the hardware, the scores and their history.

    The card and the curves are written beside the checkpoint. After a kill, the same call resumes.

    INPUT:

    - ``network`` -- ``"dgnn"``, ``"agnn"``, or one of those that ``auto`` uses: ``"guide"`` and ``"judge"``
    - ``data`` -- a :class:`PairSet`, or its file; only its training split is learned. The guide makes
      its own data, and takes a list of seeds, or ``None`` for the built-in ones. So does the judge, from a
      list of pairs of dual quivers.
    - ``output`` -- a ``.safetensors`` file, or a folder to hold one named after the network
    - ``steps``, ``batch_size`` -- how many batches, and of how many pairs
    - ``rate`` -- the peak learning rate: by default 0.003, or 0.0005 from a checkpoint
    - ``start`` -- a checkpoint to fine-tune, or ``"shipped"``; by default, random weights
    - ``seed`` -- of the random numbers
    - ``device`` -- a torch device; by default the GPU if there is one
    - ``progress`` -- whether to show a progress bar
    - ``config`` -- for a new network, ``width`` and ``layers``. ``"architecture": "paper"`` gives the DGNN or
      AGNN of the paper's section 4, and so does any size that only they have: ``convolutions``, ``heads``,
      ``dropout``, and for the adviser ``eigenvectors``.
    - ``n_jobs`` -- processes, or -1 for one on each core. One trains, and the others make its batches, which a
      GPU would otherwise wait for. The weights do not depend on it.

    EXAMPLES::

        sage: from sage_seiberg.learning import make_dataset, train
        sage: pairs = make_dataset("dP2", pairs=50, depth=3)
        sage: card = train("agnn", pairs, tmp_dir(), steps=1, progress=False, config={"width": 16})
        sage: sorted(card["scores"])
        ['top_1', 'top_1_any_best', 'top_2', 'top_3', 'training_loss']
    """
    if network not in TASKS:
        raise ValueError(f"the networks are {', '.join(TASKS)}, not {network!r}")
    if start and config:
        raise ValueError("a checkpoint fixes the network's sizes: give start or config, not both")
    if (batch_size := integer(batch_size, "batch_size")) < 1:
        raise ValueError(f"batch_size must be positive, got {batch_size}")
    origin = checkpoints.locate(network, None if start == "shipped" else start) if start else None
    task = TASKS[network](data, batch_size, origin, config or {})
    output = Path(output).expanduser()
    if output.suffix != ".safetensors":
        output /= f"{network}.safetensors"
    rate = (5e-4 if start else 3e-3) if rate is None else rate
    return fit(task, output, task.steps if steps is None else steps, rate, seed, device, progress, n_jobs)
