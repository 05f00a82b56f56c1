"""Reading a witness, which is JSON data from anyone."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.green import transport


class Unfounded(Exception):
    """A witness is malformed, or cannot be followed within the budget. It proves nothing."""


def require(condition: object) -> None:
    if not condition:
        raise Unfounded


def items(witness: Any, count: int | None = None) -> list[Any]:
    require(isinstance(witness, list | tuple) and count in (None, len(witness)))
    return list(witness)


def fields(witness: Any, *names: str) -> list[Any]:
    require(isinstance(witness, dict) and set(witness) == set(names))
    return [witness[name] for name in names]


def choice[T](witness: Any, table: Mapping[str, T]) -> T:
    require(isinstance(witness, str) and witness in table)
    return table[witness]


def number(witness: Any, below: int, least: int = 0) -> int:
    require(type(witness) is int and least <= witness < below)
    return int(witness)


def numbers(witness: Any, below: int) -> list[int]:
    return [number(entry, below) for entry in items(witness)]


def permutation(witness: Any, size: int) -> list[int]:
    require(sorted(numbers(witness, size)) == list(range(size)))
    return list(witness)


def member(quiver: Theory, witness: Any, budget: Budget) -> Theory:
    """Return the quiver after a word. It has no ranks, frozen nodes or pairs."""
    word = numbers(witness, quiver.size)
    if not word:
        return quiver
    end = transport(quiver, word, np.empty((0, quiver.size), np.int64), budget)
    if end is None:
        raise Unfounded
    return quiver.sibling(end.matrix)
