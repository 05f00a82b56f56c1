"""Pictures of one quiver."""

from __future__ import annotations

from typing import Any

from sage_seiberg.face import sage_loader
from sage_seiberg.face.pictures import diagram
from sage_seiberg.face.pictures.tikz import tikz
from sage_seiberg.face.quiver.base import QuiverBase


class Drawing(QuiverBase):
    """The methods that draw a quiver."""

    def plot(self, mark: Any = None, layout: Any = "circular", **options: Any) -> Any:
        r"""
        Return a picture, with round gauge nodes, square flavour nodes and multiplicities on the arrows.

        A node holds its rank, with its label beside it; without ranks it holds its label.

        INPUT:

        - ``mark`` -- a node or nodes to highlight

        - ``layout`` -- ``'circular'``, another of Sage's graph layouts such as ``'spring'``, or a dictionary
          with a point ``(x, y)`` for each label

        - ``options`` -- kept for ``show`` and ``save``, such as ``title`` or ``dpi``

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(3).plot(mark=0)
            Graphics object consisting of ... graphics primitives
        """
        from sage_seiberg.face.pictures.quivers import picture

        marked = [] if mark is None else self._positions(mark)
        return picture(self._diagram(layout), self._names(), marked, options)

    def show(self, mark: Any = None, layout: Any = "circular", **options: Any) -> None:
        r"""
        Display :meth:`plot`.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).show()
        """
        self.plot(mark, layout, **options).show()

    def tikz(self, layout: Any = "circular") -> str:
        r"""
        Return the picture as TikZ, which needs only ``\usepackage{tikz}``. ``latex(Q)`` gives this too.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0)
            sage: print(Q.tikz())
            \begin{tikzpicture}...
            \end{tikzpicture}
            sage: latex(Q) == Q.tikz()
            True
        """
        return tikz(self._diagram(layout), self._names())

    def _latex_(self) -> str:
        sage_loader.load().latex.add_to_preamble(r"\usepackage{tikz}")
        return self.tikz()

    def _names(self) -> list[str]:
        return [str(label) for label in self.labels]

    def _diagram(self, layout: Any) -> diagram.Diagram:
        return diagram.lay_out(
            self.theory, self._places(layout), diagram.node_radius(self.theory, self._names())
        )

    def _places(self, layout: Any) -> diagram.Points:
        if layout == "circular":
            return diagram.on_circle(self.theory.size)
        if isinstance(layout, str):
            layout = self.digraph().layout(layout=layout)
        for label in self.labels:
            if label not in layout:
                raise ValueError(f"the layout has no place for node {label!r}")
        return diagram.points(layout[label] for label in self.labels)
