"""Ranks that are linear in symbols, such as (N, N + M). Every symbol stands for a positive integer."""

import ast
import numbers
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import gcd
from typing import Any, NamedTuple

from sage_seiberg.core.integers import integer, to_text

Form = tuple[int, ...]  # the coefficient of each symbol, and then the constant
_LONGEST = 2000  # characters in one rank


def is_symbolic(rank: Any) -> bool:
    return not isinstance(rank, numbers.Number | None) and any(map(str.isalpha, str(rank)))


def _coefficients(node: ast.expr) -> Counter[str]:
    """Return the coefficient of each symbol, with the constant under the empty name."""
    match node:
        case ast.Constant(int(value)):
            return Counter({"": value})
        case ast.Name(name):
            return Counter({name: 1})
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return _coefficients(
                ast.BinOp(ast.Constant(1 - 2 * isinstance(sign, ast.USub)), ast.Mult(), operand)
            )
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            total = _coefficients(left)
            (total.update if isinstance(sign, ast.Add) else total.subtract)(_coefficients(right))
            return total
        case ast.BinOp(left, ast.Mult(), right):
            factor, form = sorted(map(_coefficients, (left, right)), key=any)
            if not any(factor):
                return Counter({name: factor[""] * value for name, value in form.items()})
    raise SyntaxError


def _parsed(rank: Any) -> Counter[str]:
    if not isinstance(rank, str) and not is_symbolic(rank):
        return Counter({"": integer(rank, "a rank")})
    text = re.sub(r"\b(\d+)\s*(?=[^\W\d]|\()", r"\1*", str(rank).strip().replace("\u2212", "-"))
    try:
        if len(text) > _LONGEST:
            raise SyntaxError
        return _coefficients(ast.parse(text, mode="eval").body)
    except SyntaxError, RecursionError:
        raise ValueError(
            f"a rank must be an integer, or linear in symbols with integer coefficients, not {str(rank)[:60]!r}"
        ) from None


def _precedence(symbol: str) -> tuple[bool, bool, str]:
    """N counts the regular branes, and M the fractional ones."""
    return not symbol.startswith("N"), symbol.startswith("M"), symbol


class Linear(NamedTuple):
    """A form for each node. A symbol that is *large* comes first: it is the first to add to every rank."""

    symbols: tuple[str, ...]
    forms: tuple[Form, ...]

    @staticmethod
    def of(ranks: Iterable[Any], symbols: Iterable[str] = ()) -> Linear:
        """Read integers, text and the expressions of Sage or SymPy. ``symbols`` are listed even if unused."""
        parsed = list(map(_parsed, ranks))
        used = {name for form in parsed for name in +form + -form if name}
        names = sorted(used.union(symbols), key=_precedence)
        large = [name for name in names if all(form[name] > 0 for form in parsed)][:1]
        order = tuple(dict.fromkeys(large + names))
        linear = Linear(order, tuple(tuple(form[name] for name in (*order, "")) for form in parsed))
        for node, form in enumerate(linear.forms):
            if max(form) <= 0:
                raise ValueError(f"the rank of node {node} must be positive, not {linear.text(form)}")
        return linear

    @property
    def has_large(self) -> bool:
        return all(form[0] > 0 for form in self.forms)

    def over(self, symbols: Sequence[str]) -> Linear:
        """Return the same ranks in a longer list of symbols."""
        rows = (dict(zip((*self.symbols, ""), form, strict=True)) for form in self.forms)
        return Linear(tuple(symbols), tuple(tuple(row.get(s, 0) for s in (*symbols, "")) for row in rows))

    def text(self, form: Form) -> str:
        terms = [(value, name) for value, name in zip(form, (*self.symbols, ""), strict=True) if value]
        if terms and terms[0][0] < 0:
            terms.sort(key=lambda term: term[0] < 0)
        text = ""
        for value, name in terms:
            factors = [to_text(abs(value))] * (abs(value) != 1 or not name) + [name] * bool(name)
            text += ((" - " if value < 0 else " + ") if text else "-" * (value < 0)) + "*".join(factors)
        return text or "0"

    def inequality(self, form: Form) -> str:
        """Return ``form > 0``, with no negative term on either side."""
        return " > ".join(self.text(tuple(max(sign * c, 0) for c in form)) for sign in (1, -1))

    def texts(self) -> list[str]:
        return list(map(self.text, self.forms))

    def at(self, values: Sequence[int]) -> list[int]:
        return [sum(c * value for c, value in zip(form, (*values, 1), strict=True)) for form in self.forms]

    def dual_form(self, node: int, flavours: Iterable[tuple[int, int]]) -> Form:
        """Equation (2.2), where ``flavours`` lists nodes with their numbers of arrows into ``node``."""
        rows = [[count * c for c in self.forms[other]] for other, count in [(node, -1), *flavours]]
        return tuple(map(sum, zip(*rows, strict=True)))

    def allows(self, form: Form) -> bool:
        """Whether a new rank can be positive, with the large symbol above the others."""
        return max(form) > 0 and not (self.has_large and form[0] < 0)

    def replaced(self, node: int, form: Form) -> Linear:
        return Linear(self.symbols, (*self.forms[:node], form, *self.forms[node + 1 :]))

    def permuted(self, order: Iterable[int]) -> Linear:
        return Linear(self.symbols, tuple(map(self.forms.__getitem__, order)))


def conditions(forms: Iterable[Form]) -> list[Form]:
    """Return some of the forms, reduced, whose being positive makes them all positive."""
    reduced = {tuple(c // gcd(*form) for c in form) for form in forms if min(form) < 0}
    kept: list[Form] = []
    for form in sorted(reduced, key=sum):
        if not any(_implies(other, form) for other in kept):
            kept = [other for other in kept if not _implies(form, other)] + [form]
    return sorted(kept)


def _implies(strong: Form, weak: Form) -> bool:
    """Whether ``weak`` is a positive multiple of ``strong``, plus a form with no negative coefficient."""
    pairs = list(zip(strong, weak, strict=True))
    multiples = [(s, w) for s, w in pairs if s > 0 and w > 0]
    return any(all(w * below >= s * above for s, w in pairs) for below, above in multiples)
