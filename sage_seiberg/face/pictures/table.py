"""A table of text that stays text at the prompt, in a notebook and in LaTeX."""

import html
from dataclasses import dataclass

from sage_seiberg.face.pictures.tikz import escaped


@dataclass(frozen=True)
class Table:
    """Rows of text under a header. Sage's own ``table`` would run labels as HTML or TeX."""

    header: list[str]
    rows: list[list[str]]

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = [self.header, ["-" * width for width in widths], *self.rows]
        return "\n".join("  ".join(map(str.rjust, line, widths, strict=True)) for line in lines)

    def _repr_html_(self) -> str:
        def line(tag: str, cells: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        lines = [line("th", self.header), *(line("td", row) for row in self.rows)]
        return "\n".join(['<table class="tex2jax_ignore mathjax_ignore">', *lines, "</table>"])

    def _latex_(self) -> str:
        header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in [self.header, *self.rows])
        opening = rf"\begin{{tabular}}{{{'r' * len(self.header)}}}"
        return "\n".join([opening, header, r"\hline", *rows, r"\end{tabular}"])
