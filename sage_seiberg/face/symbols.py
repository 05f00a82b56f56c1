"""Symbolic ranks on their way into and out of Sage."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from sage_seiberg.core.linear import Form
from sage_seiberg.face import sage_loader


def symbolic_ring() -> Any:
    sage_loader.load()
    return import_module("sage.symbolic.ring").SR


def expression(form: Form, symbols: Sequence[str]) -> Any:
    """Return a form as a symbolic expression, or as an integer where there are no symbols."""
    if not symbols:
        return sage_loader.load().ZZ(form[0])
    ring = symbolic_ring()
    return sum((c * ring.symbol(name) for c, name in zip(form, symbols, strict=False)), ring(form[-1]))


def vector(forms: Iterable[Sequence[int]], symbols: Sequence[str]) -> Any:
    sage, entries = sage_loader.load(), [expression(tuple(form), symbols) for form in forms]
    result = sage.vector(symbolic_ring() if symbols else sage.ZZ, entries)
    result.set_immutable()
    return result


def inequality(form: Form, symbols: Sequence[str]) -> Any:
    """Return ``form > 0``, with no negative term on either side."""
    above, below = (tuple(max(sign * c, 0) for c in form) for sign in (1, -1))
    return expression(above, symbols) > expression(below, symbols)
