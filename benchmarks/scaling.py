"""
Train the first paper's networks at several widths and for several lengths, and score each run.

Every run is one `train("agnn", ...)`. The scores are on fresh test pairs with relabelled targets.
All this takes about 3 minutes of one core.
"""

import argparse
import json
import tempfile
from itertools import product
from pathlib import Path

from sage_seiberg.learning import PairSet, compare, make_dataset, train
from sage_seiberg.learning.evaluation import held_out
from sage_seiberg.networks import checkpoints

SIZES = ("aligned", 24), ("aligned", 96), ("aligned", 192), ("paper", 128)
STEPS, BATCH = (100, 300), 384
GROUPS = "in-distribution", "figure-38"


def row(folder, tests):
    card = json.loads(checkpoints.locate("agnn", folder).with_suffix(".json").read_text())
    config, weights = checkpoints.read(checkpoints.locate("agnn", folder), "agnn")
    cells = [
        config.get("architecture", "paper"),
        config["width"],
        f"{sum(w.size for w in weights.values()):,}",
    ]
    cells += [f"{card['run']['steps']:,}", card["history"][-1]["cpu_seconds"]]
    for pairs in tests:
        runs = compare(pairs, ["agnn"], relabelled=True, checkpoints=folder)
        cells += [f"{100 * runs.success.mean():.1f}", f"{runs.er_lca.mean() * runs.success.mean():.2f}"]
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=Path, help="the adviser's data set, if it is already drawn")
    parser.add_argument("folders", nargs="*", help="of longer runs, to score as well")
    arguments = parser.parse_args()
    file = arguments.pairs
    data = PairSet.load(file) if file else make_dataset(pairs=15000, along_paths=True)
    tests = [held_out(group, 4, seed=1).sample(4) for group in GROUPS]
    names = [
        f"{name}, {group} ({len(pairs)})"
        for group, pairs in zip(GROUPS, tests, strict=True)
        for name in ("Success %", "EER")
    ]
    print(
        "| Architecture | Width | Weights | Steps | CPU s | "
        + " | ".join(names)
        + " |\n|---"
        + "|--:" * 8
        + "|"
    )
    for (architecture, width), steps in product(SIZES, STEPS):
        with tempfile.TemporaryDirectory() as folder:
            config = {"architecture": architecture, "width": width}
            train("agnn", data, folder, steps, BATCH, progress=False, config=config)
            row(folder, tests)
    for folder in arguments.folders:
        row(folder, tests)


if __name__ == "__main__":
    main()
