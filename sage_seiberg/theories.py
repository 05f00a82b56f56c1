r"""
A catalogue of theories.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: theories.del_pezzo(1) == theories.Ypq(2, 1) == theories.named("dP1")
    True
    sage: [len(theories.named(name).vertices()) for name in theories.FIGURE_38]
    [7, 8, 9, 10, 11]

``IN_DISTRIBUTION``, ``FIGURE_37`` and ``FIGURE_38`` name the seeds of arXiv:2607.28628, appendix A.
"""

from collections.abc import Sequence

from sage_seiberg.catalogue import names as catalogue
from sage_seiberg.catalogue import toric
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import FIGURE_37, FIGURE_38, IN_DISTRIBUTION
from sage_seiberg.core.integers import integer
from sage_seiberg.face.quiver import SeibergQuiver

__all__ = [
    "F0", "FIGURE_37", "FIGURE_38", "IN_DISTRIBUTION", "Labc", "Ypq", "conifold", "del_pezzo", "delta27",
    "grassmannian", "named", "orbifold", "sqcd", "t_shaped", "triangle_grid",
]  # fmt: skip


def __dir__() -> list[str]:
    return __all__


def named(name: str) -> SeibergQuiver:
    r"""
    Return the theory or mutation type of this name.

    INPUT:

    - ``name`` -- string, such as ``"dP3"``, ``"Y(4,1)"``, ``"L(1,5,2)"``, ``"C3/Z21(1,4,16)"``, ``"Q7"``,
      ``"C3/Z4xZ4"``, ``"A24"``, ``"affine D4"``, ``"elliptic E6"``, ``"Gr(4,9)"`` or ``"T(3,3,4)"``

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
    return SeibergQuiver.from_theory(catalogue.named(name))


def del_pezzo(n: int) -> SeibergQuiver:
    r"""
    Return the theory of the cone over the del Pezzo surface dP_n, for ``n`` from 0 to 8.

    It is a toric phase up to dP3, and a three-block phase from dP4 on.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: list(theories.del_pezzo(4).ranks())
        [1, 2, 1, 1, 1, 1, 1]
    """
    return SeibergQuiver.from_theory(toric.del_pezzo(n).without_superpotential().theory)


def F0() -> SeibergQuiver:
    r"""
    Return the theory of the cone over P^1 x P^1, in its phase with eight arrows.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.F0() == theories.Ypq(2, 0)
        True
    """
    return named("F0")


def Ypq(p: int, q: int) -> SeibergQuiver:
    r"""
    Return the theory of the cone over Y^{p,q}, on ``2 p`` nodes, for ``0 <= q <= p``.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: sum(theories.Ypq(5, 2).adjacency_matrix().list())  # 4 p + 2 q fields
        24
    """
    return SeibergQuiver.from_theory(toric.ypq(p, q).without_superpotential().theory)


def Labc(a: int, b: int, c: int) -> SeibergQuiver:
    r"""
    Return the theory of the cone over L^{a,b,c}, on ``a + b`` nodes.

    INPUT:

    - ``a``, ``b``, ``c`` -- positive integers with no common factor, and ``c < a + b``

    L^{a,b,a} with ``a != b`` has adjoints, and is refused.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.Labc(1, 3, 2).is_isomorphic(theories.del_pezzo(1))
        True
    """
    return SeibergQuiver.from_theory(toric.labc(a, b, c).without_superpotential().theory)


def orbifold(
    orders: int | Sequence[int], action: Sequence[int] | Sequence[Sequence[int]] | None = None
) -> SeibergQuiver:
    r"""
    Return the theory of an abelian orbifold of C^3.

    INPUT:

    - ``orders`` -- the order of a cyclic group, or a list of the orders of its cyclic factors
    - ``action`` -- for each factor, its three weights on C^3, which add up to 0 modulo its order;
      by default ``(1, 1, -2)`` for one factor, and ``[(1, 0, -1), (0, 1, -1)]`` for two

    An action that fixes a coordinate gives adjoints, and is refused.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.orbifold(3) == theories.del_pezzo(0)
        True
        sage: theories.orbifold(7, (1, 2, 4)).adjacency_matrix()[0]
        (0, 1, 1, 0, 1, 0, 0)
        sage: theories.orbifold([3, 3]).is_isomorphic(theories.del_pezzo(6))
        True
    """
    return SeibergQuiver.from_theory(toric.orbifold(orders, action).without_superpotential().theory)


def delta27() -> SeibergQuiver:
    r"""
    Return the theory of the orbifold of C^3 by Delta(27). It has the arrows and ranks of dP8.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: sum(rank^2 for rank in theories.delta27().ranks())
        27
    """
    return named("C3/Delta27")


def conifold(first: int = 1, second: int | None = None) -> SeibergQuiver:
    r"""
    Return the conifold theory, with two arrows each way between two nodes.

    INPUT:

    - ``first``, ``second`` -- the two ranks; ``second`` equals ``first`` by default

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: list(theories.conifold(7, 10).seiberg_dual(1).ranks())
        [7, 4]
    """
    return SeibergQuiver.from_theory(toric.conifold(first, second).without_superpotential().theory)


def sqcd(colors: int, flavors: int) -> SeibergQuiver:
    r"""
    Return SQCD: the gauge node 0 between the frozen flavour nodes 1 and 2.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: list(theories.sqcd(3, 5).seiberg_dual(0).ranks())
        [2, 5, 5]
    """
    return SeibergQuiver.from_theory(toric.sqcd(colors, flavors).without_superpotential().theory)


def _grid(letter: str, *numbers: int) -> SeibergQuiver:
    rank = tuple(integer(number, "each parameter") for number in numbers)
    return SeibergQuiver.from_theory(Type(letter, rank if len(rank) > 1 else rank[0]).quiver())


def grassmannian(k: int, n: int) -> SeibergQuiver:
    r"""
    Return the grid of ``k - 1`` by ``n - k - 1`` nodes of the Grassmannian Gr(k, n), without ranks.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.grassmannian(4, 9).b_matrix() == ClusterQuiver(['GR', [4, 9]]).b_matrix()
        True
    """
    return _grid("GR", k, n)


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
