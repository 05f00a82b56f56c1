"""The mutation class of a quiver, as a sequence or a graph."""

from collections.abc import Iterator
from typing import Any

from sage_seiberg.face.mutation_classes import MutationClass, iterate
from sage_seiberg.face.quiver.base import QuiverBase


class Classes(QuiverBase):
    """The methods about everything that dualities reach."""

    def mutation_class(
        self: Any,
        depth: int | None = None,
        up_to_equivalence: bool | str = True,
        max_states: int | None = None,
        timeout: float | None = 60.0,
    ) -> MutationClass:
        r"""
        Return the theories that dualities reach from this one, nearest first, as a :class:`.MutationClass`.

        INPUT:

        - ``depth`` -- stop at this many moves

        - ``up_to_equivalence`` -- whether to list isomorphic theories once; with ``'mutable'``, only those that
          differ by a renaming which keeps the frozen nodes

        - ``max_states`` -- stop at this many theories

        - ``timeout`` -- raise an error after this many seconds, as happens too at 1 GiB of theories

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, theories
            sage: len(SeibergQuiver(['E', 8]).mutation_class())
            1574
            sage: [sorted(Q.ranks()) for Q in theories.del_pezzo(0).mutation_class(depth=2)]
            [[1, 1, 1], [1, 1, 2], [1, 2, 5], [1, 2, 5]]
        """
        return MutationClass(self, depth, up_to_equivalence, max_states, timeout)

    def mutation_class_iter(
        self: Any, depth: int | None = None, up_to_equivalence: bool | str = True
    ) -> Iterator[Any]:
        r"""
        Iterate over :meth:`mutation_class` lazily, so that the class may be infinite.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: phases = theories.del_pezzo(0).mutation_class_iter()
            sage: next(sorted(Q.ranks()) for Q in phases if max(Q.ranks()) > 100)
            [5, 13, 194]
        """
        return iterate(self, depth, up_to_equivalence)

    def duality_graph(
        self,
        depth: int | None = None,
        up_to_equivalence: bool | str = True,
        max_states: int | None = None,
        timeout: float | None = 60.0,
    ) -> Any:
        r"""
        Return the graph whose vertex `i` is member `i` of :meth:`mutation_class`, which has these arguments.

        ``get_vertex(i)`` is the theory. An edge's label is a node whose duality leads from the lower number
        to the higher. Where dualities are one-way, the result is a ``DiGraph``, and labels follow the edges.

        OUTPUT: a ``Graph`` or a ``DiGraph`` on 0, 1, ...

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: G = theories.del_pezzo(0).duality_graph(depth=3, up_to_equivalence=False)
            sage: G.order(), G.is_tree(), G.get_vertex(1)
            (22, True, Seiberg quiver on 3 nodes with ranks (2, 1, 1))
        """
        return self.mutation_class(depth, up_to_equivalence, max_states, timeout).graph()
