"""The methods that Sage's quivers and seeds gain."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sage_seiberg.face.paths import DualityPath
    from sage_seiberg.face.results import SearchResult

_ONLY_QUIVERS = (
    "only the quivers of these seeds were compared: the path does not take the first cluster to the second. "
    "For a path that does, give the seeds principal coefficients and use up_to_equivalence='mutable'"
)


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

    result = SeibergQuiver(self).find_dual_path(other, *args, **options)
    if _is_seed(self):
        _compare_clusters(self, other, result.path)
    return result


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

    Seeds are compared by their quivers, with a warning if the path ends at another cluster::

        sage: S, T = ClusterSeed(['A', 2]), ClusterSeed(['A', 2])
        sage: T.mutate([0, 1])
        sage: S.seiberg_path_to(T)
        doctest:...: UserWarning: only the quivers of these seeds were compared...
        Duality path of length 0: []
    """
    from sage_seiberg.face.quiver import SeibergQuiver

    path = SeibergQuiver(self).seiberg_path_to(other, *args, **options)
    if _is_seed(self):
        _compare_clusters(self, other, path)
    return path


def is_dual_to(self: Any, other: Any, *args: Any, **options: Any) -> Any:
    r"""
    Return whether mutations turn this quiver into ``other``: ``True``, ``False`` or ``Unknown``.

    The arguments are those of :meth:`sage_seiberg.SeibergQuiver.is_dual_to`. Seeds stand for their quivers.

    EXAMPLES::

        sage: import sage_seiberg
        sage: ClusterSeed(['D', 4]).is_dual_to(DiGraph([(0, 1), (1, 2), (2, 3), (3, 0)]))
        True
    """
    from sage_seiberg.face.quiver import SeibergQuiver

    return SeibergQuiver(self).is_dual_to(other, *args, **options)


def _is_seed(data: Any) -> bool:
    return hasattr(type(data), "c_matrix") and hasattr(type(data), "cluster_variable")


def _compare_clusters(seed: Any, other: Any, path: DualityPath | None) -> None:
    if path is not None and _is_seed(other) and not _ends_at(seed, list(path), other):
        warnings.warn(_ONLY_QUIVERS, stacklevel=3)


def _ends_at(seed: Any, word: list[Any], other: Any) -> bool:
    """Whether ``word`` is known to give the cluster of ``other``. In one algebra, the c-vectors decide."""
    from sage_seiberg.core.theory import Theory

    if type(seed) is not type(other):
        return False
    if hasattr(seed, "path_from_initial_seed"):
        if seed.parent() is not other.parent():
            return False
    else:
        same_start = seed._b_initial == other._b_initial and seed._init_vars == other._init_vars
        if not (same_start and seed._use_c_vec and other._use_c_vec):
            return False
        word = [seed.free_vertices().index(node) for node in word]
    size = seed.b_matrix().ncols()
    framed = Theory.from_exchange(seed.b_matrix().rows()[:size] + seed.c_matrix().rows())
    columns = list(zip(*framed.dualize(word).exchange[size:], strict=True))[:size]
    return set(columns) == set(map(tuple, other.c_matrix().columns()))


def attach(cls: type) -> None:
    """Add the search methods to ``cls``, leaving alone any that it already has."""
    for method in (find_dual_path, seiberg_path_to, is_dual_to):
        if not hasattr(cls, method.__name__):
            setattr(cls, method.__name__, method)
