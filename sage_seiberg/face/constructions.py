r"""
Quivers from the constructions of cluster theory. :mod:`sage_seiberg.theories` offers them.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: theories.square_product("A2", "D4").is_dual_to(theories.word_quiver("D4", [1, 2, 3, 4] * 3))
    True
"""

import re
from collections.abc import Iterable
from typing import Any

from sage_seiberg.catalogue import plabic, products, triangulations, words
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.integers import brief, from_text, integer
from sage_seiberg.core.matrices import check_size
from sage_seiberg.core.theory import Theory
from sage_seiberg.face import sage_loader
from sage_seiberg.face.labels import listing
from sage_seiberg.face.quiver import SeibergQuiver, converters

_SAGE_TYPE = r"(x?[A-G]C?[1-9]\d*~?\*?)+"


def _factor(factor: Any) -> Theory:
    return named(factor) if isinstance(factor, str) else SeibergQuiver(factor)._model.with_ranks(None).theory


def square_product(first: Any, second: Any) -> SeibergQuiver:
    r"""
    Return the square product of two quivers: for Dynkin types, the BPS quiver of the (G, G') theory.

    INPUT:

    - ``first``, ``second`` -- each a name such as ``"D4"``, or anything that :class:`.SeibergQuiver` takes.
      It must be a tree, which is given an alternating orientation, or have only sources and sinks.

    OUTPUT: a quiver without ranks, in which each square is an oriented cycle. If ``second`` has ``n`` nodes,
    the pair of the ``i``-th and ``j``-th nodes, counted from 0, is the node ``i * n + j``.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.square_product("A3", "D4")
        Seiberg quiver on 12 nodes with 17 arrows
        sage: theories.square_product(['A', 2], ['A', 4]).mutation_type()
        ['E', 8]
    """
    return SeibergQuiver.from_theory(products.square_product(_factor(first), _factor(second)))


def triangle_product(first: Any, second: Any) -> SeibergQuiver:
    r"""
    Return the triangle product of two quivers: their tensor product, with a diagonal back across each square.

    INPUT:

    - ``first``, ``second`` -- as for :func:`square_product`, but any quivers without oriented cycles. They
      keep their orientations.

    OUTPUT: a quiver without ranks, numbered like the square product, to which it is dual.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.triangle_product("A2", "A2").digraph().edges(sort=True, labels=False)
        [(0, 1), (0, 2), (1, 3), (2, 3), (3, 0)]
        sage: theories.triangle_product("B3", "A2").is_dual_to(theories.square_product("A2", "B3"))
        True
    """
    return SeibergQuiver.from_theory(products.triangle_product(_factor(first), _factor(second)))


def _cartan(kind: Any) -> tuple[Any, list[int]]:
    """Return a Cartan matrix, and the letter of each row. The finite types need no Sage."""
    if isinstance(kind, str) and (found := re.fullmatch(r"([A-G])_?(\d+)", kind.strip().upper())):
        kind = found[1], from_text(found[2])
    is_list = isinstance(kind, list | tuple) and len(kind) > 1 and isinstance(kind[0], str)
    if is_list and len(kind) == 2 and kind[0] in tuple("ABCDEFG"):
        kind = words.cartan_matrix(Type(kind[0], integer(kind[1], "the rank of a type")))
    elif isinstance(kind, str) and not re.fullmatch(_SAGE_TYPE, kind):  # Sage would evaluate the text
        raise ValueError(f"{kind[:60]!r} is no Cartan type; types look like 'D5', ['D', 5] or ['A', 2, 1]")
    elif is_list or isinstance(kind, str):
        kind = sage_loader.load().CartanType(kind)
    if hasattr(kind, "index_set") and hasattr(kind, "cartan_matrix"):
        check_size(kind.rank())
        return converters.as_array(kind.cartan_matrix()), list(kind.index_set())
    matrix = converters.as_array(kind)
    return matrix, list(range(1, len(matrix) + 1))


def word_quiver(type: Any, word: Any, frozen: bool = False) -> SeibergQuiver:
    r"""
    Return the quiver of a reduced word, a double reduced word or a positive braid.

    INPUT:

    - ``type`` -- a Cartan type such as ``"D5"``, ``['B', 3]`` or ``['A', 2, 1]``, or a symmetrizable Cartan
      matrix. A braid on ``n`` strands has type A of rank ``n - 1``.

    - ``word`` -- a list of simple roots, numbered as in Sage's ``CartanType``; it need not be reduced. In a
      double word, the letters of the first word are negative. A Weyl group element or a positive braid will do too.

    - ``frozen`` -- whether to keep the frozen nodes, at both ends of each root's row

    OUTPUT: a quiver without ranks. It has a mutable node for each letter that occurs again later, in the order
    of the word. The frozen nodes follow: first the left end of each row, then the right end.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.word_quiver("A3", [1, 2, 1, 3, 2, 1]).mutation_type()
        ['A', 3]
        sage: theories.word_quiver("A2", [1, 2] * 5).mutation_type()  # the torus knot T(3, 5)
        ['E', 8]

    Two seeds of the open double Bruhat cell of SL_3::

        sage: Q = theories.word_quiver("A2", [-1, -2, -1, 1, 2, 1], frozen=True); Q
        Seiberg quiver on 8 nodes (4 frozen) with 11 arrows
        sage: Q.is_dual_to(theories.word_quiver("A2", [2, -2, 1, -1, 2, -2], frozen=True))
        True
    """
    cartan, letters = _cartan(type)
    if hasattr(word, "Tietze"):
        word = word.Tietze()
        if min(word, default=1) < 0:
            raise ValueError("the braid must be positive: write it without inverses")
    elif hasattr(word, "reduced_word"):
        word = word.reduced_word()
    if isinstance(word, str) or not isinstance(word, Iterable):
        raise TypeError("a word is a list of integers, such as [1, 2, 1]")
    rows = {-letter: -row for row, letter in enumerate(letters, 1)}
    rows |= {letter: row for row, letter in enumerate(letters, 1)}
    word = [integer(letter, "each letter") for letter in word]
    for letter in word:
        if letter not in rows:
            raise ValueError(f"the letters are {listing(letters)} and their negatives, not {brief(letter)}")
    return SeibergQuiver.from_theory(words.word_quiver(cartan, [rows[letter] for letter in word], frozen))


def surface(
    genus: int = 0,
    punctures: int = 0,
    boundaries: Iterable[int] = (),
    k: int = 2,
    frozen: bool = False,
    seed: int | None = None,
) -> SeibergQuiver:
    r"""
    Return the quiver of a triangulated surface, for the group SL_k.

    INPUT:

    - ``genus``, ``punctures`` -- the number of handles, and of marked points in the interior

    - ``boundaries`` -- a list with the number of marked points on each boundary circle

    - ``k`` -- each arc carries ``k - 1`` nodes, and each triangle a triangular grid

    - ``frozen`` -- whether the pieces of the boundary carry frozen nodes

    - ``seed`` -- an integer, for a random triangulation in place of the standard one

    OUTPUT: a quiver without ranks, with the nodes of the arcs first, then those inside the triangles, and then
    the frozen ones. All seeds give dual quivers.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.surface(boundaries=[8]).mutation_type()
        ['A', 5]
        sage: theories.surface(1, 1).is_isomorphic(theories.named("Markov").without_ranks())
        True
        sage: theories.surface(genus=2, punctures=3, boundaries=[1, 4], seed=7).mutation_type()
        surface (genus 2, 3 punctures, boundary points [1, 4])
        sage: theories.surface(boundaries=[4], k=3, frozen=True)
        Seiberg quiver on 12 nodes (8 frozen) with 16 arrows
    """
    return SeibergQuiver.from_theory(triangulations.surface(genus, punctures, boundaries, k, frozen, seed))


def grassmannian(k: int, n: int, frozen: bool = False) -> SeibergQuiver:
    r"""
    Return the grid of ``k - 1`` by ``n - k - 1`` nodes of the Grassmannian Gr(k, n), without ranks.

    INPUT:

    - ``k``, ``n`` -- integers with ``2 <= k <= n - 2``

    - ``frozen`` -- whether the ``n`` frozen Plücker coordinates follow, in their order round the grid

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.grassmannian(4, 9).b_matrix() == ClusterQuiver(['GR', [4, 9]]).b_matrix()
        True
        sage: Q = theories.grassmannian(4, 9, frozen=True); Q
        Seiberg quiver on 21 nodes (9 frozen) with 31 arrows
        sage: Q.mutable_part() == theories.grassmannian(4, 9)
        True
    """
    return SeibergQuiver.from_theory(plabic.grassmannian(integer(k, "k"), integer(n, "n"), frozen))
