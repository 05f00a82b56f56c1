"""A quiver, or the quivers along a path, as Sage graphics."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

from sage_seiberg.core.integers import integer
from sage_seiberg.face.labels import counted
from sage_seiberg.face.pictures.canvas import FAINT, INK, WIDEST, Canvas, as_text
from sage_seiberg.face.pictures.diagram import RING, Diagram, Node, curve, middle
from sage_seiberg.face.pictures.scenes import diagrams

if TYPE_CHECKING:
    from sage_seiberg.face.paths import DualityPath

_GAUGE, _FLAVOUR, _MARKED, _MARKED_EDGE = "#dbe9f6", "#eceff1", "#ffd9c7", "#d1491e"
_GAP = 1.7  # centimetres between the frames of a strip
_COLUMNS, _LEAST_SCALE = 4, 0.68  # a strip has fewer columns where these would shrink it further
_ROUND = 0.3 + 0.3j, -0.3 - 0.3j  # the margin at the middle of a curve
_LOWEST_FRAME, _TALLEST_STRIP = 2.0, 150.0  # centimetres
_MOST_UNMARKED = 8  # nodes of a quiver in which the eye finds the arrows at a marked node unaided


def picture(diagram: Diagram, options: dict[str, Any]) -> Any:
    """Return the picture of one quiver."""
    canvas = Canvas(*_corners([diagram]))
    _draw(canvas, diagram, 0)
    return canvas.finish(options)


def _frames(path: DualityPath, max_frames: int, layout: Any, blocks: bool | None) -> dict[int, Diagram]:
    """Return the diagrams by step. Where the middle of the path is left out, each end is laid out to suit itself."""
    source, word = path.source(), path._word
    steps = list(range(len(word) + 1))
    runs = (
        [steps] if len(steps) <= max_frames else [steps[: (max_frames + 1) // 2], steps[-(max_frames // 2) :]]
    )
    theories = {0: source._model}
    for before, after in pairwise(step for run in runs for step in run):
        theories[after] = theories[before].dualize(word[before:after])
    if layout is not None or source.theory.size <= _MOST_UNMARKED:
        runs = [list(theories)]
    frames: dict[int, Diagram] = {}
    places = source._places(layout)
    for run in runs:
        run = run[::-1] if run[0] else run  # so that the layout suits the end of the path
        marks = [word[step : step + 1] for step in run]
        found = diagrams([theories[step] for step in run], source._names(), marks, places, blocks)
        frames |= zip(run, found, strict=True)
    return dict(sorted(frames.items()))


def strip(
    path: DualityPath, columns: int | None, max_frames: int, layout: Any, options: dict[str, Any]
) -> Any:
    """Return the theories along a path, in rows of ``columns``."""
    max_frames = integer(max_frames, "max_frames")
    if (columns is not None and integer(columns, "columns") < 1) or max_frames < 2:
        raise ValueError("a strip needs at least 1 column and at least 2 frames")
    frames = _frames(path, max_frames, layout, options.pop("blocks", None))
    steps, names, word = list(frames), path.source()._names(), path._word
    low, high = _corners(list(frames.values()))
    deleted, spare = path.deleted_pairs(), max(0.0, _LOWEST_FRAME - (high - low).imag) * 0.5j
    low, high = low - spare, high + spare
    width, height = (high - low).real + _GAP, (high - low).imag + 0.9
    columns = int(columns or min(_COLUMNS, max(1, WIDEST / _LEAST_SCALE // width)))
    across, down = min(columns, len(steps)), (len(steps) - 1) // columns
    overhang = _GAP if down else 0
    canvas = Canvas(low - 1j * height * down, high + width * (across - 1) + overhang, _TALLEST_STRIP)
    for frame, (step, diagram) in enumerate(frames.items()):
        origin = width * (frame % columns) - 1j * height * (frame // columns)
        _draw(canvas, diagram, origin)
        if step < len(word):
            start = origin + complex(high.real + 0.15, (low + high).imag / 2)
            canvas.arrow(start, start + _GAP - 0.3, _MARKED_EDGE, 2)
            moves = steps[frame + 1] - step
            caption = as_text(f"D({names[word[step]]})") if moves == 1 else f"{moves} steps"
            canvas.text(caption, start + _GAP / 2 - 0.2 + 0.4j, 10, _MARKED_EDGE)
            if pairs := sum(number for at, _, _, number in deleted if step < at <= step + moves):
                note = f"deletes\n{counted(pairs, 'pair')}"
                canvas.text(note, start + _GAP / 2 - 0.2 - 0.55j, 9, _MARKED_EDGE)
    return canvas.finish(options)


def _name_beside(node: Node, radius: float) -> tuple[list[str], complex, float]:
    """Return the lines of a name, the point that they hang from, and how much of them lies left of it."""
    lines, outward = node.name.split("\n") if node.size > 1 else [node.name], node.outward
    reach = (radius + RING * (node.size > 1)) / (
        max(abs(outward.real), abs(outward.imag)) if node.frozen else 1
    )
    at = (
        node.centre
        + outward * (reach + 0.14 + 0.12 * abs(outward.imag))
        + 0.19j * outward.imag * (len(lines) - 1)
    )
    return lines, at, 0.5 if abs(outward.real) < 0.3 else float(outward.real < 0)


def _corners(frames: list[Diagram]) -> tuple[complex, complex]:
    reached: list[complex] = []
    for diagram in frames:
        margin = (diagram.radius + 0.2) * (1 + 1j)
        for node in diagram.nodes:
            reached += node.centre - margin, node.centre + margin
            if node.number:
                lines, at, left = _name_beside(node, diagram.radius)
                width, height = 0.18 * max(map(len, lines)) + 0.2, 0.19j * len(lines) + 0.1j
                reached += at - left * width - height, at + (1 - left) * width + height
        reached += [middle(a.tail, a.via, a.head) + side for a in diagram.arrows if a.via for side in _ROUND]
    xs, ys = [z.real for z in reached], [z.imag for z in reached]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def _draw(canvas: Canvas, diagram: Diagram, origin: complex) -> None:
    for tail, head, via, text, text_at, marked in diagram.arrows:
        pen = (_MARKED_EDGE, 1.5) if marked and len(diagram.nodes) > _MOST_UNMARKED else (INK, 1.1)
        through = [] if via is None else (origin + curve(tail, *via, head)[1:-1]).tolist()
        canvas.arrow(origin + tail, origin + head, *pen, through)
        if text:
            canvas.text(_number(text), origin + text_at, 10, boxed=True)
    for node in diagram.nodes:
        centre = origin + node.centre
        style = (
            (_MARKED, _MARKED_EDGE, 2.0) if node.marked else (_FLAVOUR if node.frozen else _GAUGE, INK, 1.2)
        )
        for radius in [diagram.radius + RING] * (node.size > 1) + [diagram.radius]:
            if node.frozen:
                canvas.polygon([centre + radius * (1 + 1j) * 1j**turn for turn in range(4)], *style)
            else:
                canvas.disc(centre, radius, *style)
        canvas.text((as_text if diagram.symbolic else _number)(node.number) or as_text(node.name), centre)
        if node.number:
            lines, at, left = _name_beside(node, diagram.radius)
            align = {0: "left", 0.5: "center", 1: "right"}[left]
            canvas.text("\n".join(map(as_text, lines)), origin + at, 9, FAINT, align)


def _number(tex: str) -> str:
    """Return a number for matplotlib, whose TeX mode is slow and needed only for powers."""
    return f"${tex}$" if "^" in tex else tex.replace(r"{\times}", "×")
