"""The commands that make data, train networks and measure them."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sage_seiberg.cli.common import Jobs, Json, Seed, check_output, given, load_all, report

_GROUPS = "in-distribution, figure-38, figure-37, figure-37-rank-free"


def _records(frame: Any) -> Any:
    return json.loads(frame.to_json(orient="records"))


def dataset(
    seeds: Annotated[list[str], Argument(help=f"Catalogue names, files, or groups: {_GROUPS}, training.")],
    output: Annotated[Path, Option("--output", "-o", help="The .safetensors file to write.")],
    pairs: Annotated[int | None, Option(help="At most this many for each seed and distance.")] = None,
    depth: Annotated[int | None, Option(help="Of the trees; distances go up to twice this.")] = None,
    along_paths: Annotated[
        bool, Option("--along-paths", help="Move one end along a shortest path; best for agnn.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Draw dual pairs, with their distances, from the duality trees of seed theories."""
    from sage_seiberg.networks.paper.datasets import GROUPS, TRAINING, make_dataset, named_seeds

    check_output(output, seeds)
    named: dict[str, Any] = {}
    for argument in seeds:
        found = named_seeds(argument).items() if argument in (*GROUPS, TRAINING) else ()
        for name, theory in found or [(str(entry.name), entry.theory) for entry in load_all([argument])]:
            if named.setdefault(name, theory) != theory:
                raise ValueError(f"two different seeds are named {name!r}")
    chosen = seeds[0] if len(seeds) == 1 and seeds[0] in (*GROUPS, TRAINING) else named
    data = make_dataset(
        chosen,
        seed=seed,
        progress=sys.stderr.isatty(),
        **given(pairs=pairs, depth=depth, along_paths=along_paths, n_jobs=jobs),
    )
    data.save(output)
    report(as_json, {"file": str(output), "pairs": len(data), "seeds": list(named)}, f"{output}: {data}")


def train(
    network: Annotated[str, Argument(help="dgnn, agnn, guide or judge.")],
    output: Annotated[Path, Option("--output", "-o", help="A folder, or a .safetensors file.")],
    data: Annotated[
        list[str] | None,
        Argument(
            help="A file from the dataset command; for guide, seed quivers; for judge, dual quivers, two by two. "
            "Those two have built-in data."
        ),
    ] = None,
    steps: Annotated[int | None, Option(help="The number of batches.")] = None,
    batch_size: Annotated[int | None, Option(help="Pairs in a batch.")] = None,
    rate: Annotated[float | None, Option(help="The peak learning rate.")] = None,
    start: Annotated[str | None, Option(help='A checkpoint to fine-tune, or "shipped".')] = None,
    width: Annotated[int | None, Option(help="Of a new network.")] = None,
    layers: Annotated[int | None, Option(help="Of a new network.")] = None,
    architecture: Annotated[str | None, Option(help="Of a new dgnn or agnn: aligned, or paper.")] = None,
    device: Annotated[str | None, Option(help="A torch device; by default the GPU if there is one.")] = None,
    seed: Seed = 0,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Train a network. After an interruption, the same command resumes."""
    from sage_seiberg.learning.trainer import train as train_network

    source: Any
    if network == "guide":
        source = [entry.theory for entry in load_all(data)] if data else None
    elif network == "judge":
        quivers = [entry.theory for entry in load_all(data)] if data else []
        if len(quivers) % 2:
            raise ValueError(f"the judge learns from pairs, but there are {len(quivers)} quivers")
        source = list(zip(quivers[::2], quivers[1::2], strict=True)) or None
    elif data and len(data) == 1:
        source = data[0]
    else:
        raise ValueError("dgnn and agnn learn from one file of the dataset command")
    options = given(steps=steps, batch_size=batch_size, rate=rate, start=start, device=device, n_jobs=jobs)
    config = given(width=width, layers=layers, architecture=architecture)
    card = train_network(
        network, source, output, seed=seed, progress=sys.stderr.isatty(), config=config, **options
    )
    report(as_json, card, *(f"{name}: {score:.4g}" for name, score in card["scores"].items()))


def evaluate(
    output: Annotated[Path, Option("--output", "-o", help="The folder for the tables and figures.")],
    groups: Annotated[list[str] | None, Argument(help=f"Catalogue names; by default {_GROUPS}.")] = None,
    each: Annotated[int | None, Option(help="Pairs for each node count and distance.")] = None,
    checkpoints: Annotated[Path | None, Option(help="A folder with both networks.")] = None,
    small_steps: Annotated[int | None, Option(help="Steps for the breaking-point study; 0 skips it.")] = None,
    max_states: Annotated[int | None, Option(help="Quivers to build before a search gives up.")] = None,
    seed: Seed = 0,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Measure the networks and pathfinders of arXiv:2607.28628 on fresh pairs."""
    from sage_seiberg.learning.evaluation import evaluate as measure

    options = given(
        groups=groups or None,
        each=each,
        checkpoints=checkpoints,
        small_steps=small_steps,
        max_states=max_states,
    )
    table = measure(output, seed=seed, n_jobs=jobs, progress=sys.stderr.isatty(), **options)
    shown = table[["pairs", "sr", "eer_bfs", "eer_lca", "ge"]].to_string(float_format="{:.2f}".format)
    report(as_json, _records(table.reset_index()), shown)


def classifiers(
    tasks: Annotated[list[str] | None, Argument(help="Names of experiments; by default all.")] = None,
    csv: Annotated[Path | None, Option(help="Also write every score to this file.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Run the classification experiments of arXiv:2006.10783."""
    from functools import partial

    from tqdm import tqdm

    from sage_seiberg.analysis.classify import classify
    from sage_seiberg.formats.files import write_text
    from sage_seiberg.learning.classifiers.table import classifier_experiments, classifier_table

    check_output(csv, [])
    results = classifier_experiments(tasks or None, classify, seed, partial(tqdm, disable=None))
    if csv:
        write_text(csv, results.to_csv(index=False))
    report(as_json, _records(results), classifier_table(results))


COMMANDS = dataset, train, evaluate, classifiers
