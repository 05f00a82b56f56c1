"""Turn whatever a user calls a quiver into a theory and its labels."""

import math
import numbers
import operator
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.core.integers import integer, integer_or_half
from sage_seiberg.core.matrices import check_size, integer_matrix, is_signed, without_half_arrows
from sage_seiberg.core.theory import Theory
from sage_seiberg.face import sage_loader
from sage_seiberg.face.labels import Labels, by_label, checked_labels, marked_positions

_MULTIPLICITIES = ("weight", "multiplicity", "arrows", "count")  # names for it on an edge of networkx


def ordered_ranks(ranks: Any, labels: Labels) -> Any:
    """Return ranks in the order of the nodes, from a sequence, or by label from a dictionary or series."""
    if hasattr(ranks, "columns"):
        raise TypeError("ranks must be one column of the data frame, as in frame['rank']")
    if hasattr(ranks, "keys"):
        return by_label(ranks, labels, "ranks")
    if ranks is not None and (isinstance(ranks, str | set | frozenset) or not np.iterable(ranks)):
        raise TypeError(f"ranks must be a sequence or a dictionary with one for each node, not {ranks!r}")
    return None if ranks is None else list(ranks)


def build(
    rows: Any, signed: bool | None, ranks: Any, frozen: Any, labels: Iterable[Hashable] | None
) -> tuple[Theory, Labels]:
    """Return the theory of an exchange or adjacency matrix; ``ranks`` and ``frozen`` speak of labels.

    If ``signed`` is ``None``, the entries say which kind of matrix it is.
    """
    if _is_frame(rows):
        rows, own = _from_frame(rows)
        labels = own if labels is None else labels
    array = rows if type(rows) is np.ndarray and rows.dtype == np.int64 and rows.ndim == 2 else as_array(rows)
    labels = checked_labels(labels, len(array))
    still = marked_positions(frozen, labels)
    make = Theory.from_exchange if (is_signed(array) if signed is None else signed) else Theory.from_adjacency
    array = without_half_arrows(array, still, ranks is not None)
    return make(array, ordered_ranks(ranks, labels), still), labels


def as_array(data: Any) -> np.ndarray:
    """Return a matrix of Sage, NumPy, SciPy, pandas or lists as an array of exact integers and halves."""
    if hasattr(data, "nrows"):
        check_size(max(data.dimensions()))
        if data.base_ring().characteristic():
            raise ValueError(f"the entries must be integers, not elements of {data.base_ring()}")
        entries = data.dict()
        return _filled(data.dimensions(), list(entries), list(entries.values()), "each entry")
    if _is_frame(data):
        data = _from_frame(data)[0]
    elif hasattr(data, "toarray"):
        check_size(max(data.shape))
        data = data.toarray()
    if isinstance(data, str | bytes | Mapping) or not np.iterable(data):
        raise TypeError(
            f"cannot make a quiver from this {type(data).__name__}: give a ClusterQuiver, ClusterSeed, "
            "mutation type, DiGraph or matrix, or use theories.named(name) or SeibergQuiver.read(file)"
        )
    return integer_matrix(data, halves=True)


def convert(data: Any, ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    """Return the theory and labels of any accepted input."""
    if isinstance(data, list | tuple):
        if _is_type(data):
            return _from_type(_nested(data, tuple), ranks, frozen)
        return _from_list(data, ranks, frozen)
    kind = type(data)  # a data frame has an attribute for each of its columns
    if hasattr(kind, "standard_quiver"):
        check_size(data.rank())
        data = data.standard_quiver()
    elif hasattr(kind, "path_from_initial_seed") or hasattr(kind, "initial_seed"):
        return _from_cluster_algebra(data, ranks, frozen)
    elif hasattr(kind, "cluster_variable"):
        data = data.quiver()
    if hasattr(type(data), "free_vertices"):
        return _from_cluster_quiver(data, ranks, frozen)
    if hasattr(kind, "is_crystallographic"):
        return _from_cartan_type(data, ranks, frozen)
    if hasattr(kind, "is_directed"):
        return _from_digraph(data, ranks, frozen)
    return build(data, None, ranks, frozen, None)


def _is_frame(data: Any) -> bool:
    return hasattr(data, "iloc") and data.ndim == 2


def _from_frame(frame: Any) -> tuple[np.ndarray, list[Hashable]]:
    """Return the entries of a data frame with each column matched to its row, and the labels."""
    check_size(max(frame.shape))
    rows, columns, entries = list(frame.index), list(frame.columns), frame.to_numpy(object)
    place = {str(label): i for i, label in enumerate(rows)}  # read_csv leaves a header of numbers as text
    first = [place.get(str(label), -1) for label in columns]
    if -1 not in first and len(set(first)) == len(first) and len(place) == len(rows):
        order = sorted(first) + sorted(set(range(len(rows))) - set(first))
        return entries[order][:, np.argsort(first)], [rows[i] for i in order]
    if columns == list(range(len(columns))):
        return entries, rows
    if rows == list(range(len(columns))):
        return entries, columns
    raise ValueError(
        "the columns of a data frame must name the same nodes as its index; "
        "for a file, use SeibergQuiver.read or pandas.read_csv(file, index_col=0)"
    )


def _filled(shape: tuple[int, int], places: Sequence[Any], values: Sequence[Any], what: str) -> np.ndarray:
    """Return the array with ``values`` added at ``places``."""
    try:
        entries = list(map(operator.index, values))
    except TypeError:
        entries = [integer_or_half(value, what) for value in values]  # type: ignore[misc]
    total = sum(map(abs, entries))
    array = np.zeros(shape, np.int64 if type(total) is int and total < 2**63 else object)
    flat = np.array([i * shape[1] + j for i, j in places], int)
    np.add.at(array.reshape(-1), flat, np.array(entries, array.dtype))
    return array if type(total) is int else integer_matrix(array, halves=True)


def _from_list(data: Sequence[Any], ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    like_edges = len(data) > 0 and all(isinstance(row, list | tuple) and len(row) == 2 for row in data)
    try:
        result = build(data, None, ranks, frozen, None)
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
    quiver = sage_loader.load().ClusterQuiver(_nested(name, list))  # Sage refuses tuples in some places
    if not quiver.n():  # Sage draws a grid from its arrows, so it loses the one node of Gr(2, 4)
        quiver = quiver.mutation_type().standard_quiver()
    return _from_cluster_quiver(quiver, None, None)


def _from_cartan_type(kind: Any, ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    """Return Sage's standard quiver of a finite type, or else an orientation of the Dynkin diagram."""
    check_size(kind.rank() if not hasattr(kind, "nrows") else kind.nrows())
    if not kind.is_crystallographic():
        raise ValueError(f"the type {kind} is not crystallographic, so it has no quiver")
    if not hasattr(kind, "cartan_type") and kind.is_finite():
        parts = [kind] if kind.is_irreducible() else kind.component_types()
        names = tuple((part.type(), int(part.rank())) for part in parts)
        return _from_type(names if len(names) > 1 else names[0], ranks, frozen)
    sizes = np.abs(as_array(kind.cartan_matrix()))
    np.fill_diagonal(sizes, 0)
    size, trees = len(sizes), spanning_trees(sizes)
    if size > 3 and np.count_nonzero(sizes) > 2 * (size - len(trees)):
        raise ValueError(
            "this diagram has a cycle, whose orientations are not dual to one another: "
            "for affine A give ['A', [p, q], 1], with p arrows one way round and q the other"
        )
    return build(np.triu(sizes) - np.tril(sizes), True, ranks, frozen, kind.index_set())


def _from_cluster_algebra(data: Any, ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    """Return the quiver of a seed of a ``ClusterAlgebra``, or of its initial seed, with the coefficients."""
    seed = data.initial_seed() if hasattr(data, "initial_seed") else data
    initial = as_array(seed.parent()._B0)  # b_matrix() leaves out the rows of the coefficients
    theory = Theory.from_exchange(initial).dualize([int(node) for node in seed.path_from_initial_seed()])
    return build([row[: initial.shape[1]] for row in theory.exchange], True, ranks, frozen, None)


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
    array, signed = _graph_matrix(graph.edge_iterator(), labels)
    if quiver.m():
        array, signed = (array if signed else array - array.T)[:, : quiver.n()], True
    return build(array, signed, ranks, frozen, labels)


def _from_digraph(graph: Any, ranks: Any, frozen: Any) -> tuple[Theory, Labels]:
    if not graph.is_directed():
        raise TypeError("a quiver needs directed arrows: give a DiGraph, not a Graph")
    if not hasattr(graph, "order"):
        raise TypeError(f"cannot make a quiver from this {type(graph).__name__}: give its adjacency matrix")
    check_size(graph.order())
    labels = _sorted(graph)
    if hasattr(graph, "edge_iterator"):
        return build(*_graph_matrix(graph.edge_iterator(), labels), ranks, frozen, labels)
    # A graph of networkx, whose nodes and edges have attributes.
    edges = [(tail, head, _multiplicity(marks)) for tail, head, marks in graph.edges(data=True)]
    if ranks is None:
        ranks = {node: marks["rank"] for node, marks in graph.nodes.items() if "rank" in marks} or None
    if frozen is None:
        frozen = dict(graph.nodes(data="frozen", default=False))
    return build(*_graph_matrix(edges, labels), ranks, frozen, labels)


def _multiplicity(marks: dict[Any, Any]) -> Any:
    """Return what the attributes of an edge say of its number of arrows."""
    names = [name for name in _MULTIPLICITIES if name in marks]
    numeric = [name for name, value in marks.items() if isinstance(value, numbers.Number)]
    if len(names) > 1 or (numeric and not names):
        raise ValueError(f"an edge has the attributes {names or numeric}: give its arrows as 'weight' alone")
    return marks[names[0]] if names else None


def _graph_matrix(edges: Iterable[Any], labels: list[Hashable]) -> tuple[np.ndarray, bool]:
    """Return the adjacency matrix and ``False``; if an arrow is valued, the exchange matrix and ``True``."""
    index = {label: i for i, label in enumerate(labels)}
    places, counts, backs, valued = [], [], [], False
    for tail, head, label in edges:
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
