"""The methods that Sage's ``ClusterQuiver`` gains."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sage_seiberg.face.paths import DualityPath
    from sage_seiberg.face.results import SearchResult


def find_dual_path(self: Any, other: Any, *args: Any, **options: Any) -> SearchResult:
    r"""
    Search for mutations that turn this quiver into ``other``.

    The arguments are those of :meth:`sage_seiberg.SeibergQuiver.find_dual_path`.

    EXAMPLES::

        sage: import sage_seiberg
        sage: ClusterQuiver(['A', 4]).find_dual_path(ClusterQuiver(['D', 4])).status
        'not_dual'
    """
    from sage_seiberg.face.quiver import SeibergQuiver

    return SeibergQuiver(self).find_dual_path(other, *args, **options)


def seiberg_path_to(self: Any, other: Any, *args: Any, **options: Any) -> DualityPath:
    r"""
    Return mutations that turn this quiver into ``other``, in this quiver's labels.

    The arguments are those of :meth:`sage_seiberg.SeibergQuiver.seiberg_path_to`.

    EXAMPLES::

        sage: import sage_seiberg
        sage: Q = ClusterQuiver(DiGraph([(1, 2), (2, 3)]))
        sage: path = Q.seiberg_path_to(ClusterQuiver(DiGraph([(1, 2), (2, 3), (3, 1)]))); path
        Duality path of length 1: [2]
        sage: Q.mutate(list(path))
        sage: Q.digraph().edges(sort=True, labels=False)
        [(1, 3), (2, 1), (3, 2)]
    """
    from sage_seiberg.face.quiver import SeibergQuiver

    return SeibergQuiver(self).seiberg_path_to(other, *args, **options)


def attach(cls: type) -> None:
    """Add the search methods to ``cls``, leaving alone any that it already has."""
    for method in (find_dual_path, seiberg_path_to):
        if not hasattr(cls, method.__name__):
            setattr(cls, method.__name__, method)
