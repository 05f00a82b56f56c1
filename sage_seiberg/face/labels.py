"""The labels that users give to nodes, and the phrases that mention them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from sage_seiberg.core.integers import brief

Labels = tuple[Hashable, ...]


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
    try:
        return [index[nodes]]
    except (KeyError, TypeError):
        if isinstance(nodes, str | bytes) or not np.iterable(nodes):
            raise _unknown(nodes, index) from None
    found = []
    for node in nodes:
        try:
            found.append(index[node])
        except (KeyError, TypeError):
            raise _unknown(node, index) from None
    return found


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
