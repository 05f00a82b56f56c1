"""A quiver, or the quivers along a path, as Sage graphics."""

from __future__ import annotations

from collections.abc import Container
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from sage_seiberg.core.integers import integer
from sage_seiberg.face.pictures.canvas import FAINT, INK, Canvas, as_text
from sage_seiberg.face.pictures.diagram import Diagram, lay_out, node_radius

if TYPE_CHECKING:
    from sage_seiberg.face.paths import DualityPath

_GAUGE, _FLAVOUR, _MARKED, _MARKED_EDGE = "#dbe9f6", "#eceff1", "#ffd9c7", "#d1491e"
_GAP = 1.7  # centimetres between the frames of a strip


def picture(diagram: Diagram, names: list[str], marked: Container[int], options: dict[str, Any]) -> Any:
    """Return the picture of one quiver."""
    canvas = Canvas(*_corners(diagram, names))
    _draw(canvas, diagram, names, marked, 0)
    return canvas.finish(options)


def strip(path: DualityPath, columns: int, max_frames: int, layout: Any, options: dict[str, Any]) -> Any:
    """Return the theories along a path, in rows of ``columns``."""
    columns, max_frames = integer(columns, "columns"), integer(max_frames, "max_frames")
    if columns < 1 or max_frames < 2:
        raise ValueError("a strip needs at least 1 column and at least 2 frames")
    source, word = path.source(), path._word
    steps = list(range(len(word) + 1))
    if len(steps) > max_frames:
        steps = steps[: (max_frames + 1) // 2] + steps[-(max_frames // 2) :]
    theories = [source.theory]
    for before, after in pairwise(steps):
        theories.append(theories[-1].dualize(word[before:after]))

    names, places = source._names(), source._places(layout)
    radius = max(node_radius(theory, names) for theory in theories)
    diagrams = [lay_out(theory, places, radius) for theory in theories]
    low, high = _corners(diagrams[0], names)
    width, height = (high - low).real + _GAP, (high - low).imag + 0.5
    across, down = min(columns, len(steps)), (len(steps) - 1) // columns
    overhang = _GAP if down else 0
    canvas = Canvas(low - 1j * height * down, high + width * (across - 1) + overhang)
    for frame, (step, diagram) in enumerate(zip(steps, diagrams, strict=True)):
        origin = width * (frame % columns) - 1j * height * (frame // columns)
        _draw(canvas, diagram, names, word[step : step + 1], origin)
        if step < len(word):
            start = origin + complex(high.real + 0.15, (low + high).imag / 2)
            canvas.arrow(start, start + _GAP - 0.3, _MARKED_EDGE, 2)
            moves = steps[frame + 1] - step
            caption = as_text(f"D({names[word[step]]})") if moves == 1 else f"{moves} steps"
            canvas.text(caption, start + _GAP / 2 - 0.2 + 0.4j, 10, _MARKED_EDGE)
    return canvas.finish(options)


def _corners(diagram: Diagram, names: list[str]) -> tuple[complex, complex]:
    margin = (diagram.radius + 0.15) * (1 + 1j)
    if diagram.ranks is not None:
        margin += complex(0.3 + 0.17 * max(map(len, names)), 0.45)
    xs, ys = [z.real for z in diagram.centres], [z.imag for z in diagram.centres]
    return complex(min(xs), min(ys)) - margin, complex(max(xs), max(ys)) + margin


def _draw(
    canvas: Canvas, diagram: Diagram, names: list[str], marked: Container[int], origin: complex
) -> None:
    for arrow in diagram.arrows:
        canvas.arrow(origin + arrow.tail, origin + arrow.head)
        if arrow.text:
            canvas.text(_number(arrow.text), origin + arrow.text_at, 10, boxed=True)
    radius = diagram.radius
    for node, place in enumerate(diagram.centres):
        centre, name, frozen = origin + place, as_text(names[node]), node in diagram.frozen
        style = (_MARKED, _MARKED_EDGE, 2.0) if node in marked else (_FLAVOUR if frozen else _GAUGE, INK, 1.2)
        if frozen:
            canvas.polygon([centre + radius * (1 + 1j) * 1j**turn for turn in range(4)], *style)
        else:
            canvas.disc(centre, radius, *style)
        if diagram.ranks is None:
            canvas.text(name, centre)
        else:
            canvas.text(_number(diagram.ranks[node]), centre)
            outward = diagram.outward(node)
            reach = radius / max(abs(outward.real), abs(outward.imag)) if frozen else radius
            align = "center" if abs(outward.real) < 0.3 else "left" if outward.real > 0 else "right"
            canvas.text(name, centre + outward * (reach + 0.14 + 0.12 * abs(outward.imag)), 9, FAINT, align)


def _number(tex: str) -> str:
    """Return a number for matplotlib, whose TeX mode is slow and needed only for powers."""
    return f"${tex}$" if "^" in tex else tex
