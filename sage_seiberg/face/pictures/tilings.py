"""A brane tiling and a toric diagram, as Sage graphics. Points are complex numbers, in centimetres."""

from itertools import pairwise, product
from typing import Any

import numpy as np

from sage_seiberg.core import polygons
from sage_seiberg.core.polygons import Polygon
from sage_seiberg.core.tilings import Tiling, cycles, inverse
from sage_seiberg.face.pictures.canvas import FAINT, INK, PALETTE, Canvas, as_text

_STEP = 1.2  # between lattice points
_FACE_AREA = 3.2
_FACES_SHOWN = 24  # the cell is repeated until there are about this many


def diagram_picture(polygon: Polygon, options: dict[str, Any]) -> Any:
    boundary, interior = polygons.lattice_points(polygon)
    xs, ys = (range(min(values), max(values) + 1) for values in zip(*polygon, strict=True))
    canvas = Canvas(_STEP * complex(xs[0] - 0.4, ys[0] - 0.4), _STEP * complex(xs[-1] + 0.4, ys[-1] + 0.4))
    canvas.polygon([_STEP * complex(*corner) for corner in polygon], "#dbe9f6", INK, 1.6)
    for point in product(xs, ys):
        radius, colour = (
            (0.11, INK) if point in boundary else (0.11, PALETTE[1]) if point in interior else (0.03, FAINT)
        )
        canvas.disc(_STEP * complex(*point), radius, colour, colour)
    return canvas.finish(options)


def _embedding(tiling: Tiling) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[complex]]:
    """Return each field's white end, the step to its black end, the centre of its tail's face, and two periods.

    Give each side of the polygon a unit vector. The heights then place everything periodically in the plane, and
    each term moves to the middle of its neighbours, which by Tutte's theorem leaves no crossing.
    """
    geometry = tiling.consistent_geometry()
    counts, side = np.array(geometry.counts), np.array(geometry.side)
    units = np.exp(2j * np.pi * (counts.cumsum() - counts / 2) / counts.sum())
    periods = [complex((counts * column) @ units) for column in np.array(geometry.sides).T]
    white = (tiling.heights @ units)[tiling.tails] - units[side[tiling.black]]
    steps = units[side] + units[side[tiling.black]]
    (whites, first), (blacks, second) = cycles(tiling.white), cycles(tiling.black)
    incidence, fields = np.zeros((len(steps), len(whites) + len(blacks))), np.arange(len(steps))
    incidence[fields, first], incidence[fields, len(whites) + np.array(second)] = -1, 1
    moves = np.linalg.solve(incidence.T @ incidence + 1, -incidence.T @ steps)
    white, steps = white + moves[first], steps + incidence @ moves

    centres, before = np.zeros(len(steps), complex), inverse(tiling.black)
    for face in cycles([tiling.white[e] for e in before])[0]:
        corners = np.cumsum([0, *(step for e in face for step in (steps[e], -steps[before[e]]))])[:-1]
        centres[face] = white[face] + corners.mean() - corners[::2]
    while (
        abs(shorter := periods[1] - round((periods[1] / periods[0]).real) * periods[0])
        < abs(periods[0]) - 1e-9
    ):
        periods = [shorter, periods[0]]
    turn = abs(periods[0]) / periods[0]
    scale = turn * (_FACE_AREA * tiling.size / abs((shorter * periods[0].conjugate()).imag)) ** 0.5
    return white * scale, steps * scale, centres * scale, [periods[0] * scale, shorter * scale]


def tiling_picture(tiling: Tiling, names: list[str], options: dict[str, Any]) -> Any:
    """Return a few copies of the unit cell, with one outlined."""
    white, steps, centres, (across, up) = _embedding(tiling)
    up *= np.sign(up.imag)
    side = (_FACE_AREA * _FACES_SHOWN) ** 0.5
    columns, rows = (max(1, round(side / length)) for length in (across.real, up.imag))
    cells = [i * across + j * up for i in range(columns) for j in range(rows)]

    def in_cell(points: np.ndarray) -> np.ndarray:
        points = points + 0.137 + 0.071j  # no vertex then lies on the outline
        points = points - np.floor(points.imag / up.imag) * up
        return points - np.floor((points.real - points.imag * up.real / up.imag) / across.real) * across

    starts = [
        (start + cell, step) for start, step in zip(in_cell(white), steps, strict=True) for cell in cells
    ]
    starts += [
        (end + cell - step, step)
        for end, step in zip(in_cell(white + steps), steps, strict=True)
        for cell in cells
    ]
    edges = {(complex(np.round(start, 6)), complex(np.round(start + step, 6))) for start, step in starts}
    points = np.array([*(point for edge in edges for point in edge), 0, across, up, across + up])
    low, high = (complex(f(points.real), f(points.imag)) for f in (np.min, np.max))
    canvas = Canvas(low - 0.3 - 0.3j, high + 0.3 + 0.3j)
    for tail, head in pairwise([0, across, across + up, up, 0]):
        canvas.line(tail, head, PALETTE[1], 1.0)
    for edge in edges:
        canvas.line(*edge, INK, 1.4)
    for colour, end in ("white", 0), (INK, 1):
        for point in {edge[end] for edge in edges}:
            canvas.disc(point, 0.11, colour)
    for node, centre in dict(zip(tiling.tails, in_cell(centres), strict=True)).items():
        for cell in cells:
            canvas.text(as_text(names[node]), centre + cell, 11, PALETTE[0])
    return canvas.finish(options)
