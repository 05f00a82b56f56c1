"""Integers of any size and origin: checking them, and writing them as text."""

import math
import numbers
import operator
import re
from fractions import Fraction
from typing import Any

_SHORT = 10**18


def integer(value: Any, what: str) -> int:
    """Return ``value`` as an ``int``. Whole floats and rationals pass; ``what`` names it in the error."""
    try:
        return operator.index(value)
    except TypeError:
        pass
    real, exact = isinstance(value, numbers.Real), isinstance(value, numbers.Rational)
    if not real:
        raise ValueError(f"{what} must be an integer, not {value!r}")
    if value != value or abs(value) == float("inf") or value != int(value):
        raise ValueError(f"{what} must be an integer, not {value}")
    if not exact and abs(value) > 2**53:
        raise ValueError(f"{what} is the float {value}, too large to be exact; give it as an integer")
    return int(value)


def limit(value: Any, what: str) -> int | None:
    """Return a bound as an ``int``, or ``None`` for no bound: ``None``, ``math.inf`` or Sage's ``oo``."""
    return None if value is None or (type(value) is not int and value == math.inf) else integer(value, what)


def integer_or_half(value: Any, what: str) -> int | Fraction | float:
    """Like :func:`integer`, but half an odd integer passes too."""
    real = isinstance(value, numbers.Real)
    if real and abs(value) < 2**52 and value != int(value):
        twice = 2 * value
        if twice == int(twice):
            return Fraction(int(twice), 2) if isinstance(value, numbers.Rational) else float(value)
    return integer(value, what)


def to_text(value: int) -> str:
    """Return all the decimal digits; ``str`` refuses more than 4,300."""
    if abs(value) < _SHORT:
        return str(value)
    from flint import fmpz

    return str(fmpz(int(value)))


def from_text(text: str) -> int:
    """Read a decimal integer of any length."""
    text = text.strip()
    if not re.fullmatch(r"[+-]?[0-9]+", text):
        raise ValueError(f"{text[:40]!r} is not an integer")
    if len(text) < 18:
        return int(text)
    from flint import fmpz

    return int(fmpz(text.removeprefix("+")))


def brief(value: int) -> str:
    """Return the digits, with the middle of a long number left out."""
    text = to_text(value)
    return text if len(text) <= 24 else f"{text[:6]}...{text[-6:]} ({len(text.lstrip('-'))} digits)"
