"""Pictures of one quiver."""

from typing import Any

from sage_seiberg.face import sage_loader
from sage_seiberg.face.pictures.diagram import Diagram
from sage_seiberg.face.pictures.geometry import Points, points
from sage_seiberg.face.pictures.scenes import diagrams
from sage_seiberg.face.pictures.tikz import tikz
from sage_seiberg.face.quiver.base import QuiverBase


class Drawing(QuiverBase):
    """The methods that draw a quiver."""

    def plot(self, mark: Any = None, layout: Any = None, blocks: bool | None = None, **options: Any) -> Any:
        r"""
        Return a picture, with round gauge nodes, square flavour nodes and multiplicities on the arrows.

        A node holds its rank, with its label beside it; without ranks it holds its label. Adjoints are loops.

        INPUT:

        - ``mark`` -- a node or nodes to highlight

        - ``layout`` -- ``'circular'``, another of Sage's graph layouts such as ``'spring'``, or a dictionary
          with a point ``(x, y)`` for each label. By default grids, trees and other flat quivers show their
          shape, and the rest lie on a circle.

        - ``blocks`` -- whether nodes with the same arrows and rank are drawn as one, with a double outline.
          By default they are where that saves many nodes, unless a ``layout`` is given.

        - ``options`` -- kept for ``show`` and ``save``, such as ``title`` or ``dpi``

        OUTPUT: a Sage ``Graphics`` object, which ``show`` displays and ``save`` writes to a file

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(3).plot(mark=0)
            Graphics object consisting of ... graphics primitives
        """
        from sage_seiberg.face.pictures.quivers import picture

        marked = [] if mark is None else self._positions(mark)
        return picture(self._diagram(layout, blocks, marked), options)

    def show(self, mark: Any = None, layout: Any = None, blocks: bool | None = None, **options: Any) -> None:
        r"""
        Display :meth:`plot`.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).show()
        """
        self.plot(mark, layout, blocks, **options).show()

    def tikz(self, layout: Any = None, blocks: bool | None = None) -> str:
        r"""
        Return the picture as TikZ, which needs only ``\usepackage{tikz}``. ``latex(Q)`` gives this too.

        INPUT:

        - ``layout``, ``blocks`` -- as for :meth:`plot`

        OUTPUT: a string with one ``tikzpicture``, at most as wide as a page

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0)
            sage: print(Q.tikz())
            \begin{tikzpicture}...
            \end{tikzpicture}
            sage: latex(Q) == Q.tikz()
            True
        """
        return tikz(self._diagram(layout, blocks, []))

    def _latex_(self) -> str:
        sage_loader.load().latex.add_to_preamble(r"\usepackage{tikz}")
        return self.tikz()

    def _names(self) -> list[str]:
        return [str(label) for label in self.labels]

    def _diagram(self, layout: Any, blocks: bool | None, marked: list[int]) -> Diagram:
        return diagrams([self._model], self._names(), [marked], self._places(layout), blocks)[0]

    def _places(self, layout: Any) -> Points | str | None:
        if layout is None or layout == "circular":
            return layout
        if isinstance(layout, str):
            layout = self.digraph().layout(layout=layout)
        for label in self.labels:
            if label not in layout:
                raise ValueError(f"the layout has no place for node {label!r}")
        return points(layout[label] for label in self.labels)
