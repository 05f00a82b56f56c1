"""Adding frozen nodes to a quiver, and taking them away."""

from collections.abc import Hashable
from itertools import count, islice
from numbers import Integral
from typing import Any, Self

from sage_seiberg.catalogue import products
from sage_seiberg.face.quiver.base import QuiverBase


class Framing(QuiverBase):
    """The methods that change the coefficients."""

    def framed(self) -> Self:
        r"""
        Return the quiver with principal coefficients, like Sage's ``principal_extension``.

        OUTPUT: a quiver without ranks. Each gauge node gets an arrow from a new frozen node, so that
        :meth:`b_matrix` ends in the identity. Integer labels are continued; other labels get a prime.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver(['A', 2]).framed().b_matrix()
            [ 0  1]
            [-1  0]
            [ 1  0]
            [ 0  1]
            sage: SeibergQuiver(DiGraph([('a', 'b')])).framed().frozen_vertices()
            ["a'", "b'"]
        """
        return self._framed(1)

    def coframed(self) -> Self:
        r"""
        Return :meth:`framed` with the new arrows reversed. A reddening sequence leads from one to the other.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: Q = SeibergQuiver(['A', 2])
            sage: Q.coframed().b_matrix()[2:]
            [-1  0]
            [ 0 -1]
            sage: Q.framed().seiberg_dual([0, 1, 0]).is_isomorphic(Q.coframed())
            True
        """
        return self._framed(-1)

    def mutable_part(self) -> Self:
        r"""
        Return the quiver on the gauge nodes, with their labels.

        OUTPUT: this quiver if no node is frozen. Otherwise a bare quiver without ranks, since the ranks and
        the superpotential involve the flavours that were removed.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: Q = SeibergQuiver(['D', 4])
            sage: Q.framed().seiberg_dual([1, 2]).mutable_part() == Q.seiberg_dual([1, 2])
            True
        """
        if not self.theory.has_frozen:
            return self
        if any(self._model.adjoints[node] for node in self.theory.gauge):
            raise ValueError("a gauge node has adjoints, which a bare quiver cannot hold")
        return self._of(products.mutable_part(self.theory), tuple(self.free_vertices()))

    def _framed(self, sign: int) -> Self:
        theory = products.framed(self._model.with_ranks(None).theory, sign)
        taken: set[Any] = set(self.labels)
        new: list[Hashable] = []
        if all(isinstance(label, Integral) for label in taken):
            new += islice(count(int(max(taken)) + 1), len(self.theory.gauge))
        else:
            for label in self.free_vertices():
                name = f"{label}'"
                while name in taken:
                    name += "'"
                new.append(name)
                taken.add(name)
        return self._of(theory, (*self.labels, *new))
