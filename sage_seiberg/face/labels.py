"""The labels that users give to nodes, and the phrases that mention them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from sage_seiberg.core.integers import brief
from sage_seiberg.core.matrices import masked_nodes

Labels = tuple[Hashable, ...]
_BOOLEANS = {bool, np.bool_}


@cache
def default_labels(size: int) -> Labels:
    """Return 0, 1, ..., as one shared tuple for each size."""
    return tuple(range(size))


def checked_labels(labels: Iterable[Hashable] | None, size: int) -> Labels:
    """Return one distinct, hashable label for each node."""
    if labels is None:
        return default_labels(size)
    labels = tuple(x.item() if isinstance(x, np.generic) else x for x in labels)
    if len(labels) != size:
        raise ValueError(f"expected {size} labels, one for each node, and got {len(labels)}")
    if len(set(labels)) < size:
        raise ValueError(f"the label {next(x for x in labels if labels.count(x) > 1)!r} is used twice")
    return labels


def positions(nodes: Any, index: Mapping[Hashable, int]) -> list[int]:
    """Return the position of one node, or of each in a sequence. A label wins over a sequence."""
    if _is_label(nodes, index):
        nodes = [nodes]
    if isinstance(nodes, str | bytes) or not np.iterable(nodes):
        raise _unknown(nodes, index)
    found = []
    for node in nodes:
        try:
            found.append(index[node])
        except KeyError, TypeError:
            raise _unknown(node, index) from None
        if type(node) in _BOOLEANS and _BOOLEANS.isdisjoint(map(type, index)):  # True would pass for 1
            raise _unknown(node, index)
    return found


def by_label(values: Any, labels: Labels, what: str, default: Any = None) -> list[Any]:
    """Return the values of a dictionary or a pandas series, in the order of the nodes.

    A series that nobody gave an index goes by position, unless its positions are the labels.
    """
    keys, index = list(values.keys()), {label: i for i, label in enumerate(labels)}
    if not isinstance(values, Mapping) and keys == list(range(len(labels))) and set(keys) != index.keys():
        return list(values)
    places = positions(keys, index)
    if len(set(places)) < len(places):
        raise ValueError(f"{what} name {next(x for x in keys if keys.count(x) > 1)!r} twice")
    found = dict(zip(places, (value for _, value in values.items()), strict=True))
    if default is None and len(found) < len(labels):
        raise ValueError(f"{what} are missing for {listing([x for x in labels if index[x] not in found])}")
    return [found.get(i, default) for i in range(len(labels))]


def marked_positions(nodes: Any, labels: Labels) -> list[int]:
    """Return the positions of a set of nodes: one label, several, or a mask by position or by label."""
    if nodes is None:
        return []
    index = {label: i for i, label in enumerate(labels)}
    if isinstance(nodes, str | bytes) or not np.iterable(nodes) or _is_label(nodes, index):
        return positions(nodes, index)
    values = list(nodes.values() if isinstance(nodes, Mapping) else nodes)
    if hasattr(nodes, "keys") and values:
        flags = _BOOLEANS.issuperset(map(type, values))
        named = set(nodes.keys()) == index.keys() and all(value in (0, 1) for value in values)
        if isinstance(nodes, Mapping) or flags or (named and len(set(values) & index.keys()) < len(values)):
            if any(value not in (0, 1) for value in values):
                raise ValueError("a dictionary of frozen nodes needs True or False as its values")
            return [i for i, flag in enumerate(by_label(nodes, labels, "the flags", False)) if flag]
    masked = masked_nodes(values, len(labels))
    return sorted(set(positions(values, index))) if masked is None else masked


def _is_label(node: Any, index: Mapping[Hashable, int]) -> bool:
    try:
        return node in index
    except TypeError:
        return False


def _unknown(node: Any, index: Mapping[Hashable, int]) -> ValueError:
    return ValueError(f"unknown node {node!r}: the nodes are {listing(list(index))}")


def listing(items: Sequence[Any], show: Any = repr, most: int = 16) -> str:
    """Return the items with commas between, leaving out the middle of a long sequence."""
    if len(items) <= most:
        return ", ".join(map(show, items))
    return ", ".join([*map(show, items[: most - 4]), "...", *map(show, items[-3:])])


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Return ``1 node`` or ``2 nodes``."""
    return f"{brief(number)} {noun if number == 1 else plural or noun + 's'}"
