r"""
The class :class:`SeibergQuiver`, put together from one module for each of its jobs.

EXAMPLES::

    sage: from sage_seiberg import SeibergQuiver
    sage: Q = SeibergQuiver(DiGraph([('a', 'b', 3), ('b', 'c', 3), ('c', 'a', 3)]), ranks=[1, 1, 1])
    sage: Q.seiberg_dual(['a', 'b'])
    Seiberg quiver on 3 nodes with ranks (2, 5, 1)
"""

from sage_seiberg.face.quiver.classes import Classes
from sage_seiberg.face.quiver.drawing import Drawing
from sage_seiberg.face.quiver.framing import Framing
from sage_seiberg.face.quiver.goals import Goals
from sage_seiberg.face.quiver.green import Green
from sage_seiberg.face.quiver.moves import Moves
from sage_seiberg.face.quiver.naming import Naming
from sage_seiberg.face.quiver.potentials import Potentials
from sage_seiberg.face.quiver.searches import Searches

__all__ = ["SeibergQuiver"]


class SeibergQuiver(Moves, Searches, Classes, Naming, Potentials, Framing, Goals, Green, Drawing):
    r"""
    A quiver gauge theory: nodes, arrows and, optionally, a rank for each node.

    It is immutable and hashable, and has at most 512 nodes. Two quivers are equal when they have the same
    labels in the same order, the same arrows and the same ranks; see also :meth:`is_isomorphic`.
    Where both have a superpotential (:meth:`from_superpotential`), a permutation and rescaling of the fields must
    match those too.

    INPUT:

    - ``data`` -- a ``ClusterQuiver``, ``ClusterSeed``, ``ClusterAlgebra`` or its seed; a mutation type or
      ``CartanType``; a ``DiGraph`` of Sage or networkx (an edge label counts arrows); or an exchange or adjacency
      matrix of Sage, NumPy, SciPy or pandas, or as nested lists

    - ``ranks`` -- positive integers in the order of :meth:`vertices`, or a dictionary or pandas series of them
      by label; they may be linear in symbols. Without ranks, a duality is plain quiver mutation

    - ``frozen`` -- the labels of the flavour nodes, which are never dualized; or a boolean for each node

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: SeibergQuiver(['E', 6])
        Seiberg quiver on 6 nodes with 5 arrows
        sage: SeibergQuiver([[0, 3, 0], [0, 0, 3], [3, 0, 0]], ranks=[1, 1, 1])
        Seiberg quiver on 3 nodes with ranks (1, 1, 1)

    SQCD with three colours and five flavours, and its magnetic dual with the meson::

        sage: G = DiGraph([('L', 'c'), ('c', 'R')])
        sage: Q = SeibergQuiver(G, ranks={'L': 5, 'c': 3, 'R': 5}, frozen=['L', 'R'])
        sage: dual = Q.seiberg_dual('c')
        sage: dict(zip(dual.vertices(), dual.ranks()))
        {'L': 5, 'R': 5, 'c': 2}
        sage: dual.digraph().edges(sort=True)
        [('L', 'R', 1), ('R', 'c', 1), ('c', 'L', 1)]
    """
