"""Sage graphics drawn to scale, so that text and shapes keep their proportions."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from sage_seiberg.face import sage_loader

sage_loader.load()
plotting: Any = import_module("sage.plot.all")

INK, FAINT = "#22303c", "#66727d"
PALETTE = (
    *("#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377"),
    *("#ee7733", "#332288", "#44aa99", "#999933", "#882255", "#bbbbbb"),
)
_CM_PER_INCH = 2.54
WIDEST, _TALLEST = 30.0, 40.0  # centimetres; a larger drawing is shrunk


def as_text(text: str) -> str:
    """Return ``text`` so that matplotlib prints it and reads no TeX in it."""
    return " ".join(text.split()).replace("$", r"\$")


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


class Canvas:
    """A rectangle between two corners, in centimetres. Font sizes and line widths are in points."""

    def __init__(self, low: complex, high: complex, tallest: float = _TALLEST) -> None:
        self._low, self._high = low, high
        self._scale = min(1.0, WIDEST / (high - low).real, tallest / (high - low).imag)
        self._graphics = plotting.Graphics()

    def _add(self, part: Any) -> None:
        # Adding Graphics objects copies their lists, which is quadratic.
        self._graphics.add_primitive(part[0])

    def line(self, tail: complex, head: complex, colour: str = INK, width: float = 1.1) -> None:
        self._add(
            plotting.line2d([_xy(tail), _xy(head)], color=colour, thickness=width * self._scale, zorder=1)
        )

    def arrow(
        self,
        tail: complex,
        head: complex,
        colour: str = INK,
        width: float = 1.1,
        through: Sequence[complex] = (),
    ) -> None:
        length = 0.2 + 0.06 * width
        way = [tail, *(point for point in through if abs(head - point) > length)]
        tip = (head - way[-1]) / abs(head - way[-1]) * length
        shaft = [*map(_xy, way), _xy(head - 0.7 * tip)]
        self._add(plotting.line2d(shaft, color=colour, thickness=width * self._scale, zorder=1))
        barbs = [head - tip * offset for offset in (0, 1 + 0.36j, 0.78, 1 - 0.36j)]
        self.polygon(barbs, colour, colour, 0.2)

    def polygon(self, corners: Iterable[complex], fill: str, edge: str = INK, width: float = 1.2) -> None:
        outline = list(map(_xy, corners))
        self._add(
            plotting.polygon2d(outline, color=fill, edgecolor=edge, thickness=width * self._scale, zorder=3)
        )

    def disc(self, centre: complex, radius: float, fill: str, edge: str = INK, width: float = 1.2) -> None:
        style = {"facecolor": fill, "edgecolor": edge, "thickness": width * self._scale}
        self._add(plotting.circle(_xy(centre), radius, fill=True, zorder=3, **style))

    def text(
        self,
        text: str,
        at: complex,
        size: float = 11,
        colour: str = INK,
        align: str = "center",
        boxed: bool = False,
    ) -> None:
        style = {"bounding_box": {"boxstyle": "round,pad=0.12", "fc": "white", "ec": "none"}} if boxed else {}
        placing = {"horizontal_alignment": align, "zorder": 2 if boxed else 4}
        self._add(plotting.text(text, _xy(at), fontsize=size * self._scale, color=colour, **placing, **style))

    def finish(self, options: dict[str, Any]) -> Any:
        """Return the ``Graphics``; ``options`` override its settings for ``show`` and ``save``."""
        (left, bottom), (right, top) = _xy(self._low), _xy(self._high)
        inches = [length * self._scale / _CM_PER_INCH + 0.3 for length in (right - left, top - bottom)]
        self._graphics.set_axes_range(left, right, bottom, top)
        self._graphics._set_extra_kwds(
            {"aspect_ratio": 1.0, "axes": False, "figsize": inches, "axes_pad": 0, **options}
        )
        return self._graphics
