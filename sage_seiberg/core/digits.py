"""The limit on the size of the numbers that a duality may work on."""

import math
import os

import numpy as np

from sage_seiberg.core.integers import integer

_VARIABLE, _DEFAULT = "SAGE_SEIBERG_DIGITS", "1000000"  # in the environment, so that workers share it


class TooManyDigits(ValueError):
    r"""
    A duality needs numbers beyond the limit that :func:`set_digit_limit` adjusts.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.del_pezzo(0).seiberg_dual([0, 1, 2] * 20)
        Traceback (most recent call last):
        ...
        TooManyDigits: a number has about 523,000 digits, and on 3 nodes the limit is 333,333; ...
    """


def set_digit_limit(digits: int) -> None:
    r"""
    Let the numbers of a quiver on `n` nodes have ``digits`` / `n` digits. At first, ``digits`` is a million.

    Each move can multiply the number of digits, so without a limit a short word could fill the memory.
    The command line reads the limit from the environment variable ``SAGE_SEIBERG_DIGITS``.

    EXAMPLES::

        sage: from sage_seiberg import set_digit_limit, theories
        sage: set_digit_limit(300)
        sage: theories.del_pezzo(0).seiberg_dual([0, 1, 2] * 5)
        Traceback (most recent call last):
        ...
        TooManyDigits: a number has about ... digits, and on 3 nodes the limit is 100; ...
        sage: set_digit_limit(10^6)
    """
    if integer(digits, "the limit on digits") < 1:
        raise ValueError(f"the limit on digits must be positive, not {digits}")
    os.environ[_VARIABLE] = str(int(digits))


def headroom(a: np.ndarray) -> float:
    """Return how many times the digits of the largest entry fit into the limit; refuse if not once."""
    given = os.environ.get(_VARIABLE, _DEFAULT)
    if not given.isdecimal():
        raise ValueError(f"{_VARIABLE} must be a number of digits, not {given!r}")
    digits, limit = 1 + int(a.max()).bit_length() * math.log10(2), int(given) // len(a)
    if digits > limit + 1:
        raise TooManyDigits(
            f"a number has about {float(f'{digits:.3g}'):,.0f} digits, and on {len(a)} nodes the limit is {limit:,}; "
            f"raise it with set_digit_limit, or the environment variable {_VARIABLE}"
        )
    return limit / digits
