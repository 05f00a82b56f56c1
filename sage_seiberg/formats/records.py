"""A quiver as plain data: the record that JSON files, certificates and pickles hold."""

import numbers
import re
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sage_seiberg.core import matrices
from sage_seiberg.core.integers import to_text
from sage_seiberg.core.theory import Theory
from sage_seiberg.formats import extras
from sage_seiberg.formats.numerals import EXACT_FLOAT
from sage_seiberg.formats.numerals import whole as whole
from sage_seiberg.formats.numerals import wholes as wholes

VERSION = 1
VERSION_WITH_EXTRAS = 2  # of a quiver with a superpotential or symbolic ranks, which version 1 cannot hold
QUIVER = "sage-seiberg quiver"
MATRICES = ("adjacency", "exchange", "matrix", "edges")  # the keys that hold the arrows
# What people call each part of a quiver, in lower case and without spaces or underscores.
_SPELLINGS = {
    "adjacency": "adjacency adjacencymatrix adj adjmatrix",
    "exchange": "exchange exchangematrix bmatrix extendedexchangematrix",
    "matrix": "matrix quiver quivermatrix data a b m",
    "edges": "edges edgelist arrows links",
    "ranks": "ranks rank gaugeranks noderanks rankvector dimensionvector",
    "frozen": "frozen isfrozen frozenvertices frozennodes flavournodes flavornodes",
    "labels": "labels nodes vertices nodelabels nodenames vertexlabels",
    "name": "name id title label",
    "size": "n size nnodes numnodes numberofnodes numvertices",
    "note": "comment comments description note notes remark remarks source reference author date",
}
_KEYS = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split()}


class UnknownKey(ValueError):
    """A key that might say something about the quiver."""

    def __init__(self, key: Any) -> None:
        known = ", ".join(key for key in _SPELLINGS if key not in ("size", "note"))
        super().__init__(f'"{key}" is not understood; remove it, or call it one of {known}, comment')
        self.key = str(key)


class Entry(NamedTuple):
    """A theory with what a file says about it. Without ``labels`` the nodes are 0, 1, ..."""

    theory: Theory
    labels: tuple[Hashable, ...] | None = None
    name: str | None = None
    lineage: Any = None  # where the superpotential comes from
    linear: Any = None  # ranks that are linear in symbols

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        """The label of each node."""
        return tuple(range(self.theory.size)) if self.labels is None else self.labels

    @property
    def labelled(self) -> bool:
        """Whether the labels differ from 0, 1, ..."""
        return self.nodes != tuple(range(self.theory.size))


def key_of(name: Any) -> str | None:
    """Our key for what a file calls ``name``."""
    return _KEYS.get(re.sub(r"[\s_-]", "", str(name).lower()))


def portable(values: Sequence[int]) -> list[int | str]:
    """Turn into text the integers that many JSON readers would round."""
    return [x if -EXACT_FLOAT <= x <= EXACT_FLOAT else to_text(x) for x in values]


def plain_label(label: Any) -> Any:
    """A label as files hold it: an integer, text, or a tuple of those."""
    if isinstance(label, numbers.Integral):
        return int(label)
    return tuple(map(plain_label, label)) if isinstance(label, tuple | list) else str(label)


def matrix_of(theory: Theory) -> tuple[str, list[list[int]]]:
    """The kind of matrix that holds all of ``theory``'s arrows, and its rows."""
    return ("exchange", theory.exchange) if theory.valued else ("adjacency", theory.arrows.tolist())


def _labels(labels: Any, size: int) -> tuple[Hashable, ...]:
    if labels is None:
        return tuple(range(size))
    if not isinstance(labels, list | tuple) or len(labels) != size:
        raise ValueError(f"expected {size} labels, one for each node")
    found = tuple(plain_label(x) if isinstance(x, list | dict | str) else x for x in labels)
    if len(set(found)) < size:
        raise ValueError(f"the label {next(x for x in found if found.count(x) > 1)!r} is used twice")
    return found


def _in_order(
    values: dict[Any, Any], labels: Sequence[Hashable], what: str, default: Any = None
) -> list[Any]:
    """The values of a dictionary by label, whose keys JSON has turned into text."""
    left = {str(key): value for key, value in values.items()}
    found = [left.pop(str(label), default) for label in labels]
    for key in left:
        raise ValueError(f"{what}: there is no node {key!r}")
    if None in found:
        raise ValueError(f"{what}: node {labels[found.index(None)]!r} is missing")
    return found


def _frozen(frozen: Any, labels: Sequence[Hashable]) -> list[int]:
    """The positions that a list of positions, a list of text labels, or a mask marks."""
    if isinstance(frozen, dict):
        frozen = [
            flag if flag not in (0, 1) else bool(flag) for flag in _in_order(frozen, labels, "frozen", 0)
        ]
    if not isinstance(frozen, list | tuple):
        raise ValueError("frozen: expected a list of nodes")
    if all(isinstance(node, str) and node in labels for node in frozen):
        return [labels.index(node) for node in frozen]
    values = [x if isinstance(x, bool) else whole(x, "frozen") for x in frozen]
    masked = matrices.masked_nodes(values, len(labels))
    return values if masked is None else masked


def build(
    rows: Any,
    ranks: Any = None,
    frozen: Any = (),
    labels: Any = None,
    name: Any = None,
    kind: str | None = None,
) -> Entry:
    """Validate the parts of a quiver. A matrix of no stated ``kind`` is told by its signs and shape."""
    if not isinstance(rows, list) or not rows:
        raise ValueError("expected a matrix, as a list of rows")
    matrices.check_size(len(rows))
    rows = [wholes(row, f"row {i} of the matrix", halves=True) for i, row in enumerate(rows, 1)]
    array, labels = matrices.integer_matrix(rows, halves=True), _labels(labels, len(rows))
    frozen = _frozen(frozen, labels)
    if ranks is not None:
        ranks = wholes(_in_order(ranks, labels, "ranks") if isinstance(ranks, dict) else ranks, "ranks")
    signed = matrices.is_signed(array) if kind is None else kind == "exchange"
    array = matrices.without_half_arrows(array, frozen, ranks is not None)
    theory = (Theory.from_exchange if signed else Theory.from_adjacency)(array, ranks, frozen)
    entry = Entry(theory, labels, None if name is None else str(name))
    return entry if entry.labelled else entry._replace(labels=None)


def _from_edges(parts: dict[str, Any]) -> dict[str, Any]:
    """Turn arrows, as [tail, head] or [tail, head, number], into a matrix. All the parts speak of labels."""
    edges = parts.pop("edges")
    if not isinstance(edges, list) or not all(
        isinstance(edge, list) and len(edge) in (2, 3) for edge in edges
    ):
        raise ValueError("each arrow must be [tail, head] or [tail, head, number of arrows]")
    ends = {plain_label(end) for edge in edges for end in edge[:2]}
    labels = parts.get("labels") or sorted(ends, key=lambda x: x if isinstance(x, int) else str(x))
    matrices.check_size(len(labels))
    index = {label: i for i, label in enumerate(_labels(labels, len(labels)))}
    for end in ends - index.keys():
        raise ValueError(f"an arrow ends at {end!r}, which is not among the nodes")
    rows = np.zeros((len(index), len(index)), object)
    for tail, head, *marks in edges:
        count = marks[0] if marks and marks != [None] else 1
        if isinstance(count, list) and len(count) == 2 and sum(wholes(count, "an arrow")) == 0:
            count = count[0]  # as a ClusterQuiver labels it
        arrows = whole(count, f"the number of arrows from {tail!r} to {head!r}", halves=True)
        if arrows < 0:
            raise ValueError(f"there cannot be {arrows} arrows from {tail!r} to {head!r}")
        rows[index[plain_label(tail)], index[plain_label(head)]] += arrows
    frozen = parts.get("frozen")
    if isinstance(frozen, list) and matrices.masked_nodes(frozen, len(index)) is None:
        parts["frozen"] = dict.fromkeys(map(plain_label, frozen), True)
    return parts | {"adjacency": rows.tolist(), "labels": labels}


def stamp(kind: str, version: int = VERSION) -> dict[str, Any]:
    """The fields that open each of our records."""
    return {"format": kind, "version": version}


def check_stamp(record: Any, kind: str, newest: int = VERSION) -> None:
    """Refuse anything but a record of this kind, in a version that we know."""
    found = record.get("format") if isinstance(record, dict) else None
    if found != kind:
        raise ValueError(f"expected a {kind}" + (f", found a {found}" if found else ""))
    if not 1 <= whole(record.get("version"), "version") <= newest:
        raise ValueError(
            f"this {kind} has format version {record.get('version')!r}; this release reads up to version {newest}"
        )


def to_fields(entry: Entry) -> dict[str, Any]:
    """What there is to say about a quiver, with integers as they are."""
    theory = entry.theory
    kind, rows = matrix_of(theory)
    fields = {
        "name": entry.name,
        "labels": list(entry.nodes) if entry.labelled else None,
        "ranks": None if theory.ranks is None else list(theory.ranks),
        "frozen": list(theory.frozen) or None,
        kind: rows,
    }
    fields = {key: value for key, value in fields.items() if value is not None}
    return extras.added(fields, entry) if entry.lineage or entry.linear else fields


def _parts(fields: dict[Any, Any]) -> dict[str, Any]:
    """The fields under our own keys, without notes and empty values."""
    parts: dict[str, Any] = {}
    for name, value in fields.items():
        key = key_of(name)
        if key == "labels" and type(value) is int:
            key = "size"
        if key == "name" and isinstance(value, list):
            key = "labels" if str(name).lower() == "label" else None
        if value is None or (key == "note" and isinstance(value, str)):
            continue
        if (
            key in (None, "note")
            or (key == "size" and type(value) is not int)
            or (key == "matrix" and type(value) is int)
        ):
            raise UnknownKey(name)
        if key in parts:
            raise ValueError(f'"{name}" gives the {key} a second time')
        parts[str(key)] = value
    return parts


def from_fields(fields: dict[Any, Any]) -> Entry:
    """The inverse of :func:`to_fields`, under any usual spelling of the keys. No other key is passed over."""
    if extras.present(fields):
        ours = {name: value for name, value in fields.items() if str(name).strip().lower() not in extras.KEYS}
        theirs = {name.strip().lower(): value for name, value in fields.items() if name not in ours}
        return extras.read(_parts(ours) | theirs, from_fields)
    parts = _parts(fields)
    if len(parts.keys() & MATRICES) != 1:
        found = ", ".join(map(repr, list(fields)[:8])) or "none"
        raise ValueError(f'a quiver needs exactly one of "adjacency", "exchange" and "edges"; found {found}')
    if "edges" in parts:
        parts = _from_edges(parts)
    (kind,) = parts.keys() & MATRICES
    entry = build(
        parts[kind],
        parts.get("ranks"),
        parts.get("frozen", ()),
        parts.get("labels"),
        parts.get("name"),
        None if kind == "matrix" else kind,
    )
    if parts.get("size", entry.theory.size) not in (entry.theory.size, len(entry.theory.gauge)):
        raise ValueError(f"the size is given as {parts['size']}, but there are {entry.theory.size} nodes")
    return entry


def to_record(entry: Entry) -> dict[str, Any]:
    """The versioned record of a quiver. Labels pass through untouched."""
    record = stamp(QUIVER, VERSION_WITH_EXTRAS if entry.lineage or entry.linear else VERSION) | to_fields(
        entry
    )
    matrix = entry.theory.matrix
    if matrix.size and abs(matrix).max() > EXACT_FLOAT:
        for key in record.keys() & {"adjacency", "exchange"}:
            record[key] = [portable(row) for row in record[key]]
        if "ranks" in record and not entry.linear:
            record["ranks"] = portable(record["ranks"])
    return record


def from_record(record: Any) -> Entry:
    """The inverse of :func:`to_record`."""
    check_stamp(record, QUIVER, VERSION_WITH_EXTRAS)
    return from_fields({key: value for key, value in record.items() if key not in ("format", "version")})
