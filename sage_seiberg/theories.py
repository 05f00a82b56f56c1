r"""
A catalogue of theories. The toric ones and SQCD carry their superpotentials.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: theories.del_pezzo(1) == theories.Ypq(2, 1) == theories.named("dP1")
    True
    sage: [len(theories.named(name).vertices()) for name in theories.FIGURE_38]
    [7, 8, 9, 10, 11]

``IN_DISTRIBUTION``, ``FIGURE_37`` and ``FIGURE_38`` name the seeds of arXiv:2607.28628, appendix A.
"""

from collections.abc import Sequence
from typing import Any

from sage_seiberg.catalogue import names as catalogue
from sage_seiberg.catalogue import toric as cones
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import FIGURE_37, FIGURE_38, IN_DISTRIBUTION
from sage_seiberg.core.integers import integer
from sage_seiberg.face.constructions import (
    grassmannian,
    square_product,
    surface,
    triangle_product,
    word_quiver,
)
from sage_seiberg.face.quiver import SeibergQuiver

__all__ = [
    "C3", "F0", "F2", "FIGURE_37", "FIGURE_38", "IN_DISTRIBUTION", "SPP", "Labc", "Ypq", "conifold", "del_pezzo",
    "delta27", "grassmannian", "named", "orbifold", "pseudo_del_pezzo", "sqcd", "square_product", "surface",
    "t_shaped", "toric", "triangle_grid", "triangle_product", "word_quiver",
]  # fmt: skip


def __dir__() -> list[str]:
    return __all__


def named(name: str) -> SeibergQuiver:
    r"""
    Return the theory or mutation type of this name.

    INPUT:

    - ``name`` -- string, such as ``"dP3"``, ``"Y(4,1)"``, ``"L(1,5,2)"``, ``"C3/Z21(1,4,16)"``, ``"Q7"``,
      ``"C3/Z4xZ4"``, ``"A24"``, ``"affine D4"``, ``"elliptic E6"``, ``"Gr(4,9)"``, ``"(A3,D4)"`` or ``"T(3,3,4)"``

    Mutation types and the paper's anomalous quivers have no ranks.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.named("Q10").b_matrix()
        [ 0  2 -4]
        [-2  0  2]
        [ 4 -2  0]
        sage: theories.named("E6").ranks() is None
        True
    """
    return SeibergQuiver._holding(catalogue.model(name))


def del_pezzo(n: int) -> SeibergQuiver:
    r"""
    Return the theory of the cone over the del Pezzo surface dP_n, for ``n`` from 0 to 8.

    It is a toric phase up to dP3, and from dP4 on a bare quiver in a phase of three blocks.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: list(theories.del_pezzo(4).ranks())
        [1, 2, 1, 1, 1, 1, 1]
    """
    return SeibergQuiver._holding(cones.del_pezzo(n))


def F0() -> SeibergQuiver:
    r"""
    Return the theory of the cone over P^1 x P^1, in its phase with eight arrows.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.F0() == theories.Ypq(2, 0)
        True
    """
    return named("F0")


def F2() -> SeibergQuiver:
    r"""
    Return the theory of the cone over the second Hirzebruch surface, which is C^3/Z_4.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.F2().central_charge()
        1.0
    """
    return named("F2")


def C3() -> SeibergQuiver:
    r"""
    Return the theory of flat space: one node with three adjoints. Its name is ``"C^3"``.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.C3()
        Seiberg quiver on 1 node with ranks (1) and 3 adjoints
    """
    return named("C^3")


def SPP() -> SeibergQuiver:
    r"""
    Return the theory of the suspended pinch point, L^{1,2,1}.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: len(theories.SPP().fields())
        7
    """
    return named("SPP")


def pseudo_del_pezzo(name: int | str) -> SeibergQuiver:
    r"""
    Return a toric phase of the cone over a pseudo del Pezzo surface.

    INPUT:

    - ``name`` -- one of 2, ``'3a'``, ``'3b'``, ``'3c'``, ``'4a'``, ``'4b'``, ``'5a'``, ``'5b'``, ``'5c'`` and 6

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.pseudo_del_pezzo('3a').is_isomorphic(theories.orbifold(6, (1, 2, 3)))
        True
    """
    return SeibergQuiver._holding(cones.pseudo_del_pezzo(name))


def toric(vertices: Any) -> SeibergQuiver:
    r"""
    Return a consistent brane tiling with this toric diagram. It has twice the area as its number of nodes.

    INPUT:

    - ``vertices`` -- pairs of integers, whose convex hull is taken; or a polygon that has ``vertices()``

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.toric([(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)]).identify().name
        'dP3'
    """
    return SeibergQuiver._holding(
        cones.toric(vertices.vertices() if hasattr(vertices, "vertices") else vertices)
    )


def Ypq(p: int, q: int) -> SeibergQuiver:
    r"""
    Return the theory of the cone over Y^{p,q}, on ``2 p`` nodes, for ``0 <= q <= p``.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: sum(theories.Ypq(5, 2).adjacency_matrix().list())  # 4 p + 2 q fields
        24
    """
    return SeibergQuiver._holding(cones.ypq(p, q))


def Labc(a: int, b: int, c: int) -> SeibergQuiver:
    r"""
    Return the theory of the cone over L^{a,b,c}, on ``a + b`` nodes.

    INPUT:

    - ``a``, ``b``, ``c`` -- positive integers with ``c < a + b``

    With a common factor several cones share the name. Then only L^{a,b,a} and L^{p-q,p+q,p} = Y^{p,q} are taken.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.Labc(1, 3, 2).is_isomorphic(theories.del_pezzo(1))
        True
    """
    return SeibergQuiver._holding(cones.labc(a, b, c))


def orbifold(
    orders: int | Sequence[int], action: Sequence[int] | Sequence[Sequence[int]] | None = None
) -> SeibergQuiver:
    r"""
    Return the theory of an abelian orbifold of C^3.

    INPUT:

    - ``orders`` -- the order of a cyclic group, or a list of the orders of its cyclic factors
    - ``action`` -- for each factor, its three weights on C^3, which add up to 0 modulo its order;
      by default ``(1, 1, -2)`` for one factor, and ``[(1, 0, -1), (0, 1, -1)]`` for two

    An action that fixes a coordinate gives adjoints: ``orbifold(n, (1, -1, 0))`` is C^2/Z_n x C.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.orbifold(3) == theories.del_pezzo(0)
        True
        sage: theories.orbifold(7, (1, 2, 4)).adjacency_matrix()[0]
        (0, 1, 1, 0, 1, 0, 0)
        sage: theories.orbifold([3, 3]).is_isomorphic(theories.del_pezzo(6))
        True
    """
    return SeibergQuiver._holding(cones.orbifold(orders, action))


def delta27() -> SeibergQuiver:
    r"""
    Return the bare quiver of the orbifold of C^3 by Delta(27). It has the arrows and ranks of dP8.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: sum(rank^2 for rank in theories.delta27().ranks())
        27
    """
    return named("C3/Delta27")


def conifold(first: Any = 1, second: Any = None) -> SeibergQuiver:
    r"""
    Return the conifold theory, with two arrows each way between two nodes.

    INPUT:

    - ``first``, ``second`` -- the two ranks, which may be linear in symbols; ``second`` equals ``first`` by default

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: list(theories.conifold(7, 10).seiberg_dual(1).ranks())
        [7, 4]
    """
    return SeibergQuiver._holding(cones.conifold(first, second))


def sqcd(colors: Any, flavors: Any) -> SeibergQuiver:
    r"""
    Return SQCD: the gauge node 0 between the frozen flavour nodes 1 and 2.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: list(theories.sqcd(3, 5).seiberg_dual(0).ranks())
        [2, 5, 5]
    """
    return SeibergQuiver._holding(cones.sqcd(colors, flavors))


def _grid(letter: str, *numbers: int) -> SeibergQuiver:
    rank = tuple(integer(number, "each parameter") for number in numbers)
    return SeibergQuiver.from_theory(Type(letter, rank if len(rank) > 1 else rank[0]).quiver())


def triangle_grid(side: int) -> SeibergQuiver:
    r"""
    Return the triangular grid with ``side`` nodes along each side, without ranks.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.triangle_grid(5).b_matrix() == ClusterQuiver(['TR', 5]).b_matrix()
        True
    """
    return _grid("TR", side)


def t_shaped(p: int, q: int, r: int) -> SeibergQuiver:
    r"""
    Return the tree of three paths of ``p``, ``q`` and ``r`` nodes that share their first node, without ranks.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.t_shaped(2, 3, 3).is_dual_to(theories.named("E6"))
        True
    """
    return _grid("T", p, q, r)
