"""A quiver as plain data: the record that JSON files, certificates and pickles hold."""

import numbers
import re
from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sage_seiberg.core.integers import from_text, to_text
from sage_seiberg.core.theory import Theory

VERSION = 1
QUIVER = "sage-seiberg quiver"
NUMBER = re.compile(r"[-+\u2212]?[0-9]+([.,][0-9]*)?([eE][-+]?[0-9]{1,4})?")
_EXACT_FLOAT = 2**53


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


def whole(value: Any, where: str) -> int:
    """Read an integer however a file spells it, refusing what may have been rounded."""
    if type(value) is int:
        return value
    text = str(value).strip().replace("\u2212", "-")
    match = NUMBER.fullmatch(text)
    if not match:
        raise ValueError(f"{where}: expected an integer, found {text[:40]!r}")
    if not match[1] and not match[2]:
        return from_text(text.removeprefix("+"))
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        raise ValueError(f"{where}: {text} may be a decimal or thousands; write the integer in plain digits")
    number = Decimal(text.replace(",", "."))
    if number != number.to_integral_value():
        raise ValueError(f"{where}: {text[:40]} is not an integer")
    if abs(number) > _EXACT_FLOAT or (number and int(number.as_tuple().exponent) > 0):
        raise ValueError(f"{where}: {text[:40]} may have been rounded; write the integer in plain digits")
    return int(number)


def wholes(values: Any, where: str) -> list[int]:
    """Read a list of integers."""
    if not isinstance(values, list | tuple):
        raise ValueError(f"{where}: expected a list of integers")
    return [x if type(x) is int else whole(x, where) for x in values]


def portable(values: Sequence[int]) -> list[int | str]:
    """Turn into text the integers that many JSON readers would round."""
    return [x if -_EXACT_FLOAT <= x <= _EXACT_FLOAT else to_text(x) for x in values]


def plain_label(label: Any) -> Any:
    """A label as files hold it: an integer, text, or a tuple of those."""
    if isinstance(label, numbers.Integral):
        return int(label)
    return tuple(map(plain_label, label)) if isinstance(label, tuple | list) else str(label)


def matrix_of(theory: Theory) -> tuple[str, list[list[int]]]:
    """The kind of matrix that holds all of ``theory``'s arrows, and its rows."""
    return ("exchange", theory.exchange) if theory.valued else ("adjacency", theory.arrows.tolist())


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
    rows = [wholes(row, f"row {i} of the matrix") for i, row in enumerate(rows, 1)]
    if kind is None:
        signed = any(x < 0 for row in rows for x in row)
        tall = len(rows) > len(rows[0]) and not any(map(any, rows[: len(rows[0])]))
        kind = "exchange" if signed or tall else "adjacency"
    make = Theory.from_exchange if kind == "exchange" else Theory.from_adjacency
    theory = make(rows, None if ranks is None else wholes(ranks, "ranks"), wholes(frozen, "frozen"))
    if labels is not None:
        if not isinstance(labels, list | tuple) or len(labels) != theory.size:
            raise ValueError(f"expected {theory.size} labels, one for each node")
        labels = tuple(plain_label(x) if isinstance(x, list | dict) else x for x in labels)
        if len(set(labels)) < len(labels):
            raise ValueError(f"the label {next(x for x in labels if labels.count(x) > 1)!r} is used twice")
        if labels == tuple(range(theory.size)):
            labels = None
    return Entry(theory, labels, None if name is None else str(name))


def stamp(kind: str) -> dict[str, Any]:
    """The fields that open each of our records."""
    return {"format": kind, "version": VERSION}


def check_stamp(record: Any, kind: str) -> None:
    """Refuse anything but a record of this kind and version."""
    found = record.get("format") if isinstance(record, dict) else None
    if found != kind:
        raise ValueError(f"expected a {kind}" + (f", found a {found}" if found else ""))
    if whole(record.get("version"), "version") != VERSION:
        raise ValueError(
            f"this {kind} has format version {record.get('version')!r}; this release reads version {VERSION}"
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
    return {key: value for key, value in fields.items() if value is not None}


def from_fields(fields: dict[str, Any]) -> Entry:
    """The inverse of :func:`to_fields`, whatever the case of the keys."""
    fields = {key.strip().lower(): value for key, value in fields.items()}
    kinds = [kind for kind in ("adjacency", "exchange") if kind in fields]
    if len(kinds) != 1:
        found = ", ".join(map(repr, list(fields)[:8])) or "none"
        raise ValueError(f'a quiver needs exactly one of the keys "adjacency" and "exchange"; found {found}')
    for slip, key in ("rank", "ranks"), ("label", "labels"):
        if slip in fields and key not in fields:
            raise ValueError(f'the key "{slip}" should be "{key}"')
    return build(
        fields[kinds[0]],
        fields.get("ranks"),
        fields.get("frozen") or (),
        fields.get("labels"),
        fields.get("name"),
        kinds[0],
    )


def to_record(entry: Entry) -> dict[str, Any]:
    """The versioned record of a quiver. Labels pass through untouched."""
    record = stamp(QUIVER) | to_fields(entry)
    matrix = entry.theory.matrix
    if matrix.size and abs(matrix).max() > _EXACT_FLOAT:
        for key in record.keys() & {"adjacency", "exchange"}:
            record[key] = [portable(row) for row in record[key]]
        if "ranks" in record:
            record["ranks"] = portable(record["ranks"])
    return record


def from_record(record: Any) -> Entry:
    """The inverse of :func:`to_record`."""
    check_stamp(record, QUIVER)
    return from_fields(record)
