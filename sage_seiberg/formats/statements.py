"""From the values in a file, whatever their notation, to its quivers."""

import math
import re
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from itertools import filterfalse
from typing import Any, NamedTuple

from sage_seiberg.formats import extras
from sage_seiberg.formats.functions import depth, style_of
from sage_seiberg.formats.numerals import wholes
from sage_seiberg.formats.records import MATRICES, Entry, UnknownKey, from_fields, from_record, key_of

_ATTRIBUTES = ("ranks", "frozen", "labels", "name", "size", "note")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NO_MATRIX = "this is not a matrix; if it gives ranks or frozen nodes, call it ranks or frozen"
LEAST_FLAT = 3  # the least size of a matrix written in one row; rows of four belong to a 4 by 4 matrix


class Statement(NamedTuple):
    """A value that starts on a line of a file, and the name that it has there."""

    line: int
    name: str | None
    value: Any


def attribute_of(name: str | None) -> str | None:
    """The part of a quiver, other than its arrows, that a variable holds: "ranks" for ``Q.ranks_2``."""
    word = re.sub(r"\\(mathrm|text|operatorname)|[{}]", "", name or "").rpartition(".")[2]
    key = key_of(word) or key_of(re.sub(r"(?i)^(ranks|frozen|labels)(_?[0-9]+)$", r"\1", word))
    return key if key in _ATTRIBUTES else None


def _from_networkx(data: dict[str, Any]) -> dict[str, Any]:
    """Rewrite networkx's node-link form."""
    if data.get("directed") is False:
        raise ValueError("this graph is undirected, and a quiver needs arrows")
    fields = {key: value for key, value in data.items() if key not in ("directed", "multigraph", "graph")}
    key = next(key for key in fields if key_of(key) == "edges")
    nodes = [dict(node) if isinstance(node, dict) else {"id": node} for node in fields.pop("nodes", [])]
    edges = [{"key": 0} | edge for edge in fields[key]]
    fields[key] = [
        [edge.pop("source", None), edge.pop("target", None), edge.pop("weight", 1)] for edge in edges
    ]
    if any(None in edge for edge in fields[key]):
        raise ValueError('each arrow needs a "source" and a "target"')
    for part, default in ("id", None), ("rank", None), ("frozen", False):
        if any(part in node for node in nodes):
            fields["labels" if part == "id" else part] = [node.pop(part, default) for node in nodes]
    for name in {name for item in nodes + edges for name in item} - {"key"}:
        raise UnknownKey(name)
    return fields | data.get("graph", {})


def _from_pandas(data: dict[str, Any]) -> dict[str, Any]:
    """Rewrite what ``to_json(orient="split")`` writes."""
    rows, columns = data["index"], data["columns"]
    if rows == list(range(len(columns))):
        rows = columns
    if columns not in (rows[: len(columns)], list(range(len(columns)))):
        raise ValueError("the index and the columns must list the same nodes in the same order")
    return {"matrix": data["data"], "labels": rows}


def _in_dictionary(data: dict[Any, Any]) -> list[Entry]:
    if "format" in data:
        return [from_record(data)]
    if extras.present(data):
        return [from_fields(data)]
    if data.keys() == {"index", "columns", "data"}:
        return [from_fields(_from_pandas(data))]
    keys = {name: key_of(name) for name in data}
    if any(
        key == "edges" and depth(data[name]) == 1 and isinstance(data[name][0], dict)
        for name, key in keys.items()
    ):
        return [from_fields(_from_networkx(data))]
    named = {
        name: value for name, value in data.items() if not (keys[name] == "note" and isinstance(value, str))
    }
    is_list = all(keys[name] in (None, "matrix") and _holds_quivers(value) for name, value in named.items())
    if (
        not named
        or not is_list
        or (len(named) == 1 and "matrix" in keys.values() and depth(*named.values()) == 2)
    ):
        return [from_fields(data)]
    if (
        all(isinstance(value, dict) and value.keys() <= data.keys() for value in named.values())
        and len(named) > 1
    ):
        raise ValueError(
            'this table does not say which keys are its rows; save it with to_json(orient="split")'
        )
    entries = []
    for name, value in named.items():
        try:
            entries += _called(str(name), quivers_in(value))
        except ValueError as error:
            raise ValueError(f'"{name}": {error}') from None
    return entries


def _called(name: str | None, entries: list[Entry]) -> list[Entry]:
    return [entries[0]._replace(name=entries[0].name or name)] if len(entries) == 1 else entries


def _holds_quivers(value: Any) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, list | dict) for item in value[:3])
    return isinstance(value, dict)


def _unflattened(rows: list[Any]) -> list[Entry] | None:
    """The quivers of rows that each hold a whole square matrix, if that is what they are."""
    size = math.isqrt(len(rows[0]))
    if size >= LEAST_FLAT and all(depth(row) == 1 and len(row) == size * size for row in rows):
        with suppress(ValueError):
            flat = (wholes(row, "a row") for row in rows)
            return [
                from_fields({"matrix": [row[i : i + size] for i in range(0, len(row), size)]}) for row in flat
            ]
    return None


def _in_matrix(rows: list[Any]) -> list[Entry]:
    if not all(isinstance(row, list) for row in rows):
        raise ValueError("a matrix must be a list of rows, each a list of integers")
    if all(style_of(row) == "tuple" and len(row) == 3 and isinstance(row[2], list | None) for row in rows):
        return [from_fields({"edges": rows})]  # as Sage prints the edges of a graph
    if all(style_of(row) == "tuple" and len(row) == 2 and row[0] != row[1] for row in rows) and all(
        type(x) is not int or x >= 0 for row in rows for x in row
    ):
        raise ValueError(
            "these pairs may be arrows or the rows of a matrix; write DiGraph(...) or matrix(...)"
        )
    try:
        return [from_fields({"matrix": rows})]
    except ValueError as error:
        if entries := _unflattened(rows):
            return entries
        if len(rows) == 1 < len(rows[0]):
            raise ValueError(_NO_MATRIX) from None
        if len(rows) > len(rows[0]) == 2:
            raise ValueError(
                f"{error} (a list of arrows needs the header source,target, or the key edges)"
            ) from None
        raise


def quivers_in(value: Any) -> list[Entry]:
    """The quivers in a value: a matrix, a record, a matrix with its ranks and name, or a collection of those."""
    if isinstance(value, dict):
        return _in_dictionary(value)
    if value == []:
        return []
    if not _holds_quivers(value):
        if entries := isinstance(value, list) and _unflattened([value]):
            return entries
        raise ValueError(_NO_MATRIX)
    roles = [("name", "ranks", "matrix")[depth(part)] if depth(part) < 3 else "" for part in value]
    plain = not any(isinstance(part, dict) or _holds_quivers(part) != (depth(part) == 2) for part in value)
    if plain and "matrix" in roles and 1 < len(roles) == len(set(roles)) and "" not in roles:
        fields = dict(zip(roles, value, strict=True))
        if isinstance(fields.get("name", ""), str):
            return [from_fields(fields)]
    is_edge = style_of(value[0]) == "tuple" and all(type(end) is int for end in value[0][:2])
    if is_edge or not (isinstance(value[0], dict) or _holds_quivers(value[0])):
        return _in_matrix(value)
    entries = []
    for number, item in enumerate(value, 1):
        try:
            entries += quivers_in(item)
        except (ValueError, TypeError) as error:
            raise ValueError(f"quiver {number}: {error}") from error
    return entries


def frozen_mask(values: list[Any], size: int, labels: Sequence[Any] | None, first: int | None) -> list[bool]:
    """Read the frozen nodes of a table or program, where ``first`` is the first position if that is known."""
    texts = [re.sub(r"^([01])([.,]0*)?([eE]\+0+)?$", r"\1", str(value)) for value in values]
    flags = [_FLAGS.get(text.lower()) for text in texts]
    if len(flags) == size and None not in flags and (first is None or sorted(texts) != ["0", "1"]):
        return list(map(bool, flags))
    names = [str(label) for label in labels or ()]
    if set(texts) <= set(names) and len(set(texts)) == len(texts):
        return [name in texts for name in names] or [False] * size
    nodes = {int(text) for text in texts if text.isdecimal()}
    if first is None and len(nodes) == len(texts) and len(nodes & {0, size}) == 1:
        first = int(size in nodes)
    if first is None or len(nodes) < len(texts) or not nodes <= set(range(first, first + size)):
        hint = "; positions may count from 0 or from 1" if first is None and len(nodes) == len(texts) else ""
        raise ValueError(f"frozen needs a 0 or a 1 for each of the {size} nodes, or the labels of some{hint}")
    return [node + first in nodes for node in range(size)]


def _with_attributes(holder: Statement, attributes: list[Statement]) -> list[Entry]:
    value, kind = holder.value, key_of((holder.name or "").rpartition(".")[2])
    if not attributes and (kind in (None, "matrix") or depth(value) != 2):
        return quivers_in(value)
    if depth(value) > 2 or (depth(value) == 1 and _holds_quivers(value)):
        raise ValueError(
            f"this is a list of quivers, so it is not clear which of them line {attributes[0].line} is about"
        )
    fields = dict(value) if isinstance(value, dict) else {kind if kind in MATRICES else "matrix": value}
    lines = {}
    for line, name, given in attributes:
        key = attribute_of(name)
        if key in map(key_of, fields) and key != "note":
            raise ValueError(f"line {line} gives the {key} a second time")
        if (
            depth(given) == 2
            and key != "labels"
            and (1 in (len(given), len(given[0])) or style_of(given) == "lines")
        ):
            given = [x for row in given for x in row]  # a column, or a vector that runs over several lines
        if key == "ranks" and isinstance(given, list):
            given = wholes(given, f"line {line}")
        fields[name if key == "size" and key_of(name) == key else key], lines[key] = given, line
    rows = next((rows for key, rows in fields.items() if key_of(key) in MATRICES[:3]), None)
    if (
        "frozen" in lines
        and isinstance(rows, list)
        and not isinstance(given := fields["frozen"], dict | None)
    ):
        first = 0 if style_of(rows) in ("python", "tuple", "matrix") and isinstance(given, list) else None
        labels = fields["labels"] if isinstance(fields.get("labels"), list) else None
        try:
            fields["frozen"] = frozen_mask(
                given if isinstance(given, list) else [given], len(rows), labels, first
            )
        except ValueError as error:
            raise ValueError(f"line {lines['frozen']}: {error}") from None
    return quivers_in(fields)


def _shared_out(
    holders: list[Statement], attributes: list[Statement], gaps: list[int]
) -> list[list[Statement]]:
    """Give each attribute to the one matrix in its paragraph, or else give each matrix the same attributes."""
    if len(holders) == 1:
        return [attributes]
    lines = [holder.line for holder in holders]
    shares: list[list[Statement]] = [[] for _ in holders]
    paragraphs: dict[int, list[int]] = {}
    for number, line in enumerate(lines):
        paragraphs.setdefault(bisect(gaps, line), []).append(number)
    loose = []
    for attribute in attributes:
        beside = paragraphs.get(bisect(gaps, attribute.line), [])
        if len(beside) == 1:
            shares[beside[0]].append(attribute)
        else:
            loose.append(attribute)
    for key in dict.fromkeys(attribute_of(attribute.name) for attribute in loose):
        alike = [attribute for attribute in loose if attribute_of(attribute.name) == key]
        if key != "note" and len(alike) != len(holders):
            raise ValueError(
                f"line {alike[0].line}: the file has {len(holders)} matrices; give each its own {key}"
            )
        for share, attribute in zip(shares, alike, strict=False):
            share.append(attribute)
    return shares


def _is_attribute(statement: Statement) -> bool:
    key = attribute_of(statement.name)
    return key is not None and (key not in ("size", "name") or not isinstance(statement.value, list | dict))


def assemble(statements: list[Statement], gaps: list[int]) -> list[Entry]:
    """The quivers that the statements describe. ``gaps`` are the numbers of the blank lines."""
    attributes, holders = (
        list(filter(_is_attribute, statements)),
        list(filterfalse(_is_attribute, statements)),
    )
    if not holders:
        raise ValueError("found no row of integers that could begin a matrix")
    for line, name, value in holders:
        if (
            name
            and not _holds_quivers(value)
            and not (isinstance(value, list) and value and _unflattened([value]))
        ):
            raise ValueError(f"line {line}: {UnknownKey(name)}")
    entries = []
    for holder, share in zip(holders, _shared_out(holders, attributes, gaps), strict=True):
        try:
            found = _with_attributes(holder, share)
        except (ValueError, TypeError) as error:
            known = str(error).startswith("line ") or not holder.line
            raise ValueError(str(error) if known else f"line {holder.line}: {error}") from None
        entries += _called(holder.name, found) if len(holders) > 1 else found
    return entries
