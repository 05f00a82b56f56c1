"""Ranks along a path, and the tree of a mutation class, as Sage graphics."""

import cmath
import colorsys
import math
from collections.abc import Sequence
from typing import Any

from sage_seiberg.face.pictures.canvas import FAINT, INK, PALETTE, Canvas, as_text, plotting

_LEGEND_ROWS = 12
_RING = 1.3  # centimetres between depths


def _colour(number: int) -> Any:
    """Return a palette colour, and past the palette pale hues that the golden ratio keeps apart."""
    return PALETTE[number] if number < len(PALETTE) else colorsys.hsv_to_rgb(0.618 * number % 1, 0.3, 0.95)


def ranks_chart(
    names: list[str], series: list[tuple[int, ...]], quantity: str, options: dict[str, Any]
) -> Any:
    """Return one line for each series, against the step."""
    steps = len(series[0])
    largest, least = max(map(max, series)), max(min(map(min, series)), 1)
    logarithmic = largest > 20 * least * steps or largest > 10**15
    graphics = plotting.Graphics()
    for number, (name, values) in enumerate(zip(names, series, strict=True)):
        heights = [math.log10(max(value, 1)) for value in values] if logarithmic else values
        graphics += plotting.line2d(
            list(enumerate(heights)),
            color=_colour(number),
            thickness=1.6,
            marker="o" if steps <= 40 else None,
            markersize=4,
            legend_label=as_text(name) if 1 < len(names) <= len(PALETTE) else None,
        )
    graphics.set_legend_options(
        loc="best", back_color="white", shadow=False, font_weight="normal", font_size=10, handlelength=1.5
    )
    settings = {
        "frame": True,
        "axes": False,
        "axes_labels": ["step", rf"$\log_{{10}}$ {quantity}" if logarithmic else quantity],
        "axes_labels_size": 1.1,
        "ticks": [1 if steps <= 16 else None, None],
        "figsize": [6, 3.6],
    }
    graphics._set_extra_kwds(settings | options)
    return graphics


def tree(
    parents: Sequence[int],
    shortcuts: Sequence[tuple[int, int]],
    phases: Sequence[int],
    captions: Sequence[str],
    options: dict[str, Any],
) -> Any:
    """
    Return a tree with its root, number 0, in the middle and each depth on a ring.

    A parent comes before its children. ``shortcuts`` are the other edges, and ``phases`` index ``captions``.
    """
    places = _radial(parents)
    reach = max(map(abs, places)) + 0.4
    height = max(reach, 0.3 * min(len(captions), _LEGEND_ROWS) + 0.3)
    legend = 1.2 + 0.17 * max(map(len, captions[:_LEGEND_ROWS]))
    canvas = Canvas(complex(-reach, -height), complex(reach + legend, height))
    for one, other in shortcuts:
        canvas.line(places[one], places[other], "#d5dade", 0.6)
    for child, parent in enumerate(parents[1:], 1):
        canvas.line(places[parent], places[child], FAINT, 0.9)
    colours = [_colour(phase) for phase in range(len(captions))]
    for number, place in enumerate(places):
        canvas.disc(place, 0.17 if number else 0.26, colours[phases[number]], INK, 0.6)
    if len(captions) > _LEGEND_ROWS:
        captions = [*captions[:_LEGEND_ROWS], f"and {len(captions) - _LEGEND_ROWS} more"]
    for row, caption in enumerate(captions):
        place = complex(reach + 0.6, 0.3 * (len(captions) - 1) - 0.6 * row)
        if row < _LEGEND_ROWS:
            canvas.disc(place, 0.17, colours[row], INK, 0.6)
        canvas.text(caption, place + 0.35, 10, align="left")
    return canvas.finish(options)


def _radial(parents: Sequence[int]) -> list[complex]:
    """Give each subtree a wedge in proportion to its leaves."""
    size = len(parents)
    leaves, depths, starts, used = [0] * size, [0] * size, [0] * size, [0] * size
    for node in reversed(range(size)):
        leaves[node] = leaves[node] or 1
        if node:
            leaves[parents[node]] += leaves[node]
    for node, parent in enumerate(parents[1:], 1):
        depths[node], starts[node] = depths[parent] + 1, starts[parent] + used[parent]
        used[parent] += leaves[node]
    ring = max(_RING, 0.42 * leaves[0] / (math.tau * max(*depths, 1)))
    return [
        1j * cmath.rect(ring * depth, -math.tau * (start + count / 2) / leaves[0])
        for depth, start, count in zip(depths, starts, leaves, strict=True)
    ]
