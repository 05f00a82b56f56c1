"""Turn whatever a user calls a quiver into a theory and its labels."""

from __future__ import annotations

import math
import operator
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from sage_seiberg.core.integers import integer
from sage_seiberg.core.matrices import check_size, integer_matrix
from sage_seiberg.core.theory import Theory
from sage_seiberg.face import sage_loader
from sage_seiberg.face.labels import Labels, checked_labels, listing, positions


def ordered_ranks(ranks: Any, labels: Labels) -> Any:
    """Return ranks in the order of the nodes, from a sequence or from a dictionary by label."""
    if isinstance(ranks, Mapping):
        positions(list(ranks), {label: i for i, label in enumerate(labels)})
        missing = [label for label in labels if label not in ranks]
        if missing:
            raise ValueError(f"ranks are missing for {listing(missing)}")
        return [ranks[label] for label in labels]
    if ranks is not None and (isinstance(ranks, str | set | frozenset) or not np.iterable(ranks)):
        raise TypeError(f"ranks must be a sequence or a dictionary with one for each node, not {ranks!r}")
    return None if ranks is None else list(ranks)


def build(
    rows: Any, signed: bool, ranks: Any, frozen: Any, labels: Iterable[Hashable] | None
) -> tuple[Theory, Labels]:
    """Return the theory of an exchange or adjacency matrix; ``ranks`` and ``frozen`` speak of labels."""
    labels = checked_labels(labels, len(rows))
    still = () if frozen is None else positions(frozen, {label: i for i, label in enumerate(labels)})
    make = Theory.from_exchange if signed else Theory.from_adjacency
    return make(rows, ordered_ranks(ranks, labels), still), labels


def as_array(data: Any) -> np.ndarray:
    """Return a Sage, NumPy or nested-list matrix as an array of exact integers."""
    if hasattr(data, "nrows"):
        check_size(max(data.dimensions()))
        if data.base_ring().characteristic():
            raise ValueError(f"the entries must be integers, not elements of {data.base_ring()}")
        entries = data.dict()
        return _filled(data.dimensions(), list(entries), list(entries.values()), "each entry")
    if isinstance(data, str | bytes | Mapping) or not np.iterable(data):
        raise TypeError(
            f"cannot make a quiver from this {type(data).__name__}: give a ClusterQuiver, ClusterSeed, "
            "mutation type, DiGraph or matrix, or use theories.named(name) or SeibergQuiver.read(file)"
        )
    return integer_matrix(data)


def convert(data: Any, ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    """Return the theory and labels of any accepted input."""
    if isinstance(data, list | tuple) and _is_type(data):
        return _from_type(_nested(data, tuple), ranks, frozen)
    if hasattr(data, "standard_quiver"):
        check_size(data.rank())
        data = data.standard_quiver()
    elif hasattr(data, "cluster_variable"):
        data = data.quiver()
    if hasattr(data, "free_vertices"):
        return _from_cluster_quiver(data, ranks, frozen)
    if hasattr(data, "edge_iterator"):
        return _from_digraph(data, ranks, frozen)
    return _from_matrix(data, ranks, frozen)


def _filled(shape: tuple[int, int], places: Sequence[Any], values: Sequence[Any], what: str) -> np.ndarray:
    """Return the array with ``values`` added at ``places``."""
    try:
        entries = list(map(operator.index, values))
    except TypeError:
        entries = [integer(value, what) for value in values]
    array = np.zeros(shape, np.int64 if sum(map(abs, entries)) < 2**63 else object)
    flat = np.array([i * shape[1] + j for i, j in places], int)
    np.add.at(array.reshape(-1), flat, np.array(entries, array.dtype))
    return array


def _from_matrix(data: Any, ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    is_list = isinstance(data, list | tuple) and len(data) > 0
    like_edges = is_list and all(isinstance(row, list | tuple) and len(row) == 2 for row in data)
    try:
        array = as_array(data)
        height, width = array.shape
        # Only an exchange matrix has negative entries, or frozen rows under a principal part of zeros.
        signed = array.min(initial=0) < 0 or (height > width and not array[:width].any())
        result = build(array, signed, ranks, frozen, None)
    except ValueError as error:
        if like_edges:
            error.add_note("A list is read as a matrix. For a list of arrows, give DiGraph(arrows).")
        raise
    if like_edges and all(isinstance(row, tuple) and row[0] != row[1] for row in data):
        raise ValueError(
            "this list of pairs reads both as a matrix and as arrows: use SeibergQuiver.from_adjacency, "
            "SeibergQuiver.from_exchange or SeibergQuiver(DiGraph(arrows))"
        )
    return result


def _is_type(data: Sequence[Any]) -> bool:
    """Return whether a list is like ``['A', 3]`` or ``[['A', 2], ['D', 4]]``."""

    def irreducible(part: Any) -> bool:
        is_list = isinstance(part, list | tuple) and len(part) > 1
        return is_list and isinstance(part[0], str) and not isinstance(part[1], str)

    return irreducible(data) or (len(data) > 0 and all(map(irreducible, data)))


def _nested(part: Any, kind: type) -> Any:
    return kind(_nested(x, kind) for x in part) if isinstance(part, list | tuple) else part


def _from_type(name: tuple[Any, ...], ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    theory, labels = _standard_quiver(name)
    if ranks is None and frozen is None:
        return theory, labels
    return build(theory.exchange, True, ranks, frozen, labels)


@lru_cache(64)
def _standard_quiver(name: tuple[Any, ...]) -> tuple[Theory, Labels]:
    for letter, size, *_ in [name] if isinstance(name[0], str) else name:
        # Sage builds the whole diagram before it can be asked for the size.
        parts = [integer(x, "the rank of a type") for x in (size if isinstance(size, tuple) else [size])]
        if letter == "GR" and len(parts) == 2:
            check_size(max((parts[0] - 1) * (parts[1] - parts[0] - 1), 1))
        elif letter != "R2":
            largest = max([1, *parts])
            check_size(math.comb(largest + 1, 2) if letter == "TR" else largest)
    # Sage refuses tuples in some places.
    return _from_cluster_quiver(sage_loader.load().ClusterQuiver(_nested(name, list)), None, None)


def _from_cluster_quiver(quiver: Any, ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    # Sage mutates the digraph. Its matrix and vertex lists can fall out of step with it.
    check_size(quiver.n() + quiver.m())
    graph = quiver._digraph  # digraph() would copy it, at the cost of an easy search
    labels = [*quiver.free_vertices(), *quiver.frozen_vertices()]
    if set(labels) != set(graph):
        renamed = [quiver._vertex_dictionary.get(i, label) for i, label in enumerate(labels)]
        if labels == list(range(len(labels))) and set(renamed) == set(graph):
            labels = renamed
        elif quiver.m():
            raise ValueError(
                "ClusterQuiver.relabel lost the frozen vertices: relabel a SeibergQuiver instead"
            )
        else:
            labels = _sorted(graph)
    array, signed = _graph_matrix(graph, labels)
    if quiver.m():
        array, signed = (array if signed else array - array.T)[:, : quiver.n()], True
    return build(array, signed, ranks, frozen, labels)


def _from_digraph(graph: Any, ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    if not graph.is_directed():
        raise TypeError("a quiver needs directed arrows: give a DiGraph, not a Graph")
    check_size(graph.order())
    labels = _sorted(graph)
    return build(*_graph_matrix(graph, labels), ranks, frozen, labels)


def _graph_matrix(graph: Any, labels: list[Hashable]) -> tuple[np.ndarray, bool]:
    """Return the adjacency matrix and ``False``; if an arrow is valued, the exchange matrix and ``True``."""
    index = {label: i for i, label in enumerate(labels)}
    places, counts, backs, valued = [], [], [], False
    for tail, head, label in graph.edge_iterator():
        if isinstance(label, tuple | list) and len(label) == 2:
            count, back = label
            valued = valued or count != -back
        else:
            count, back = 1 if label is None else label, None
        places.append((index[tail], index[head]))
        counts.append(count)
        backs.append(back)
    shape, what = (len(labels), len(labels)), "the multiplicity of an arrow"
    array = _filled(shape, places, counts, what)
    if min(counts, default=0) < 0:
        raise ValueError(f"an arrow has the negative multiplicity {min(counts)}")
    if not valued:
        return array, False
    if np.minimum(array, array.T).any():
        raise ValueError("a quiver with valued arrows (a, -b) can have no loops or vector-like pairs")
    backs = [-count if back is None else back for count, back in zip(counts, backs, strict=True)]
    return array + _filled(shape, places, backs, what).T, True


def _sorted(vertices: Iterable[Any]) -> list[Hashable]:
    """Order vertices as ``ClusterQuiver`` does."""
    try:
        return sorted(vertices)
    except TypeError:
        return sorted(vertices, key=str)
