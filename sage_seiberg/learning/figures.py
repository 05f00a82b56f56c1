"""The paper's figures, drawn from the frames of ``metrics`` and ``diagnostics``."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from sage_seiberg.learning.metrics import summarize


def _grid(rows: int, columns: int) -> tuple[Figure, Any]:
    figure = Figure(figsize=(3.4 * columns, 2.9 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False)


def _cells(runs: pd.DataFrame) -> dict[Any, pd.DataFrame]:
    """For each method, its summary by node count and distance."""
    groups = runs.groupby("method", sort=False)
    return {method: summarize(part, ["nodes", "distance"]).sort_index() for method, part in groups}


def success_maps(runs: pd.DataFrame) -> Figure:
    """The success rate by node count and distance, as in Figures 14 and 28."""
    cells = _cells(runs)
    figure, grid = _grid(1, len(cells))
    for axes, (method, table) in zip(grid[0], cells.items(), strict=True):
        rates = table.sr.unstack()
        image = axes.imshow(rates, vmin=0, vmax=1, aspect="auto")
        axes.set_xticks(range(rates.shape[1]), rates.columns)
        axes.set_yticks(range(rates.shape[0]), rates.index)
        axes.set(title=method, xlabel="distance", ylabel="nodes")
    figure.colorbar(image, ax=grid, label="success rate")
    return figure


def efficiency_curves(runs: pd.DataFrame) -> Figure:
    """EER over each baseline, and GE, against distance, as in Figures 15 and 22."""
    cells, sizes = _cells(runs), sorted(set(runs.nodes))
    measures = {"eer_bfs": "EER over BFS", "eer_lca": "EER over LCA", "ge": "GE"}
    colours = dict(zip(sizes, colormaps["viridis"](np.linspace(0, 0.95, len(sizes))), strict=True))
    figure, grid = _grid(len(measures), len(cells))
    for column, (method, table) in zip(grid.T, cells.items(), strict=True):
        for axes, (measure, label) in zip(column, measures.items(), strict=True):
            for size, curve in table[measure].unstack(0).items():
                axes.plot(curve, ".-", color=colours[size], label=f"{size} nodes")
            axes.axhline(1, color="grey", linestyle=":")
            scale = "linear" if measure == "eer_lca" else "log"
            axes.set(title=method, xlabel="distance", ylabel=label, yscale=scale)
    figure.legend(handles=axes.get_legend_handles_labels()[0], loc="outside right upper")
    return figure


def path_lengths(runs: pd.DataFrame) -> Figure:
    """The shares of paths that are shorter and longer than LCA's, as in Figures 24 and 27."""
    groups = runs[runs.method != "lca"].groupby("method", sort=False)
    figure, grid = _grid(1, len(groups))
    for axes, (method, part) in zip(grid[0], groups, strict=True):
        shares = summarize(part, "distance").sort_index()
        for shift, name in (-0.2, "shorter"), (0.2, "longer"):
            axes.bar(shares.index + shift, shares[name], 0.4, label=f"{name} than LCA's")
        axes.set(title=method, xlabel="distance", ylabel="share of paths")
    axes.legend()
    return figure


def network_analyses(rows: pd.DataFrame) -> Figure:
    """The DGNN's errors and monotonicity, and the AGNN's policy margins, as in Figures 8, 9 and 12."""
    figure, (curves, histograms) = _grid(2, 3)
    error, margins = rows.estimate - rows.distance, rows.filter(like="margin")
    panels = [
        (abs(error), "mean absolute error", error, "error of the estimate"),
        (rows.jump > 1, "share of monotonicity violations", rows.jump, "jump of the estimate in one move"),
        (margins, "mean policy margin", margins, "policy margin"),
    ]
    for curve, histogram, (values, title, spread, name) in zip(curves, histograms, panels, strict=True):
        curve.plot(values.groupby(rows.distance).mean(), ".-")
        curve.set(xlabel="distance", ylabel=title)
        histogram.hist(spread, 40, histtype="step")
        histogram.set(xlabel=name, ylabel="pairs")
    curve.legend(["top 1", "top 2", "top 3"])
    return figure


def complexity_curves(table: pd.DataFrame, trained: float) -> Figure:
    """SR, EER and effective wandering against complexity, as in Figures 32 and 33."""
    measures = {"sr": "success rate", "eer_lca": "EER over LCA", "ew": "effective wandering"}
    figure, grid = _grid(1, len(measures))
    for axes, (measure, label) in zip(grid[0], measures.items(), strict=True):
        for method, curve in table[measure].unstack(0).sort_index().items():
            axes.plot(curve, ".-", label=method)
        axes.axvline(trained, color="grey", linestyle=":", label="end of training")
        axes.set(xlabel="complexity", ylabel=label, yscale="log" if measure == "ew" else "linear")
    axes.legend(fontsize="small")
    return figure
