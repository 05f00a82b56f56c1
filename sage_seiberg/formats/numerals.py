"""Numbers as files spell them, read exactly."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sage_seiberg.core.integers import from_text
from sage_seiberg.core.matrices import MAX_NODES, check_size

NUMBER = re.compile(r"[-+\u2212]?[0-9]+(?:/[1-9][0-9]{0,9}|([.,][0-9]*)?([eE][-+]?[0-9]{1,4})?)")
EXACT_FLOAT = 2**53


class Real(str):
    """The digits of a number whose point cannot be a separator of thousands."""


def rational(value: Any, where: str) -> int | Fraction:
    """Read a number however a file spells it, refusing what may have been rounded."""
    if type(value) is float and value % 1 == 0.5:  # a half that was read before
        return Fraction(value)
    if type(value) in (int, Fraction):
        return value.numerator if value.denominator == 1 else value
    text = str(value).strip().replace("\u2212", "-")
    match = NUMBER.fullmatch(text)
    if not match:
        raise ValueError(
            f"{where}: expected an integer, found {repr(text[:40]) if text else 'an empty cell'}"
        )
    if "/" in text:
        return rational(Fraction(text), where)
    if not match[1] and not match[2]:
        return from_text(text)
    if not isinstance(value, Real) and re.fullmatch(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        raise ValueError(f"{where}: {text} may be a decimal or thousands; write the integer in plain digits")
    number = Decimal(text.replace(",", "."))
    if abs(number) > EXACT_FLOAT or (number and int(number.as_tuple().exponent) > 0):
        raise ValueError(f"{where}: {text[:40]} may have been rounded; write the integer in plain digits")
    return rational(Fraction(number), where)


def whole(value: Any, where: str, halves: bool = False) -> Any:
    """Read an integer; with ``halves``, half an odd one passes too."""
    number = rational(value, where)
    if number.denominator > 1 + halves:
        shown = value if isinstance(value, str) or number.denominator < 10 else float(number)
        raise ValueError(f"{where}: {str(shown)[:40]} is not an integer")
    return float(number) if number.denominator > 1 and "/" not in str(value) else number


def wholes(values: Any, where: str, halves: bool = False) -> list[Any]:
    """Read a list of integers."""
    if not isinstance(values, list | tuple):
        raise ValueError(f"{where}: expected a list of integers")
    kinds = set(map(type, values))
    if kinds <= {int}:
        return list(values)
    if kinds == {str} or kinds == {Real}:  # a row has few different numbers
        known = {text: whole(text, where, halves) for text in dict.fromkeys(values)}
        return [known[text] for text in values]
    return [whole(value, where, halves) for value in values]


def check_width(width: int, height: int) -> None:
    """Refuse a matrix that is too large from its first row. A row may also be a whole matrix, flattened."""
    side = math.isqrt(width)
    if width > MAX_NODES:
        check_size(side if side * side == width and abs(height - width) > 2 else width)
