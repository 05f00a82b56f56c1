"""Superpotentials as physicists type them, and the names of their fields."""

import numbers
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from typing import Any

from sage_seiberg.core.integers import to_text
from sage_seiberg.core.potential import MAX_FIELDS, Potential

NamedTerm = tuple[Fraction, tuple[str, ...]]

_GREEK = "alpha|beta|gamma|delta|zeta|eta|theta|lambda|mu|nu|xi|pi|rho|sigma|tau|varphi|phi|chi|psi|omega"
_DECOR = re.compile(
    r"\\(?:left|right|[bB]igg?|quad)(?![a-z])|\\[,;! \\]|[$&]|\\(?:mathrm|text|operatorname)(?=\{[Tt]r\})"
)
_NAME = re.compile(
    r"(?:\\(?:widetilde|tilde|overline|bar|hat)\s*(?:\{[^{}]*\}|\\?[A-Za-z]+)|\\[A-Za-z]+|[^\W\d_][a-z]*)"
    r"(?:\d+(?:[a-z](?![a-z]*\d))?)?(?:_(?:\{[^{}]*\}|\d+[a-z]?(?!\d)|[A-Za-z][a-z]*\d*)|\[\d+(?:,\s*\d+)*\]|['~])*"
)
_UPPER = re.compile(r"(?:\^|\*\*)\s*(?:\{(\d+|\(\w+\)|[A-Za-z]\w*)\}|(\d+|\(\w+\)))(_\{[^{}]*\}|_\d+)?")
_NUMBER = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}|\d+(?:\.\d+)?")
_TRACE = re.compile(r"(?:\\?[Tt]r|\{[Tt]r\}|\{\\rm\s+[Tt]r\})(?![a-z\d_])")
_TIMES = re.compile(r"\*\*(?!\s*\d)|\*(?!\*)|[.·×]|\\cdot|\\times")
_INDEX = re.compile(r"\\[a-z]+|[a-zα-ω]")
_EPSILON = re.compile(r"(?:\\?(?:var)?epsilon|\\?eps|[εϵ])\s*[_^]\s*(?:\{([^{}]+)\}|([a-zα-ω]+))\s*\*?")
_SCRIPT = re.compile(r"[_^](?:\{[^{}]*\}|\\[a-z]+|[a-zα-ω])")
_MOST_INDICES, _MOST_TEXT = 5, 1 << 22  # of one epsilon tensor, and after writing out all of them
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEEPEST, _LONGEST = 50, 1000  # brackets, and fields in one term


def _key(name: str) -> str:
    """Spellings that differ only in TeX's braces are one field."""
    return re.sub(r"[{}\\\s]", "", name)


def nodes_in(name: str) -> tuple[int, int] | None:
    """Return the tail and head that a name such as ``X12``, ``X_{12}^1`` or ``X[10,2,1]`` carries."""
    text = re.sub(r"\^(\{[^{}]*\}|\(\w+\)|\d+)", " ", name)
    found = re.match(r"\D+?(?:(\d+),\s*(\d+)|(\d)(\d)(?![\d,]))", text)
    return found and (int(found[1] or found[3]), int(found[2] or found[4]))


def _contracted(text: str) -> str:
    """Write out each epsilon tensor as a sum, over the rest of its product."""
    while found := _EPSILON.search(text):
        indices, end, depth = _INDEX.findall(found[1] or found[2]), found.end(), 0
        while end < len(text) and (depth or text[end] not in "+-,)]}"):
            depth += (text[end] in "([{") - (text[end] in ")]}")
            end += 1
        rest, terms = text[found.end() : end], []
        used = {index for script in _SCRIPT.findall(rest) for index in _INDEX.findall(script)}
        if not 1 < len(used & set(indices)) == len(indices) <= _MOST_INDICES or len(text) > _MOST_TEXT:
            raise ValueError(
                f"{found[0].strip(' *')} needs 2 to {_MOST_INDICES} letters, each on a field after it"
            )
        for values in permutations(range(1, len(indices) + 1)):
            odd = sum(a > b for a, b in combinations(values, 2)) % 2
            terms.append("+-"[odd] + _with_indices(rest, dict(zip(indices, map(str, values), strict=True))))
        text = f"{text[: found.start()]}({' '.join(terms)}){text[end:]}"
    return text


def _with_indices(text: str, values: dict[str, str]) -> str:
    return _SCRIPT.sub(
        lambda script: _INDEX.sub(lambda index: values.get(index[0], index[0]), script[0]), text
    )


class _Reader:
    """Sums, products, brackets, commutators and powers, multiplied out."""

    def __init__(self, text: str, known: Iterable[str]) -> None:
        text = _contracted(_DECOR.sub(" ", text.replace("\u2212", "-").replace("\u2013", "-")))
        self.text, self.at = re.sub(r"^\s*(W|\\mathcal\{W\})(_\w+|_\{[^{}]*\})?\s*=", "", text).rstrip(), 0
        names = sorted(known, key=len, reverse=True)
        self.known = re.compile(f"(?:{'|'.join(map(re.escape, names))})(?![\\d_])") if names else None
        self.spellings = {_key(name): name for name in names}
        # No one writes a first power, so such a letter has upper indices.
        self.indexed = {_key(m[0]) for m in _NAME.finditer(self.text) if self._upper(m.end()) == "1"}

    def _upper(self, at: int) -> str | None:
        found = _UPPER.match(self.text, at)
        return found and (found[1] or found[2])

    def peek(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.text[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.peek()
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def error(self, wanted: str) -> ValueError:
        rest = repr(self.text[self.at : self.at + 20]) if self.peek() else "the end"
        return ValueError(f"cannot read the superpotential: expected {wanted}, and found {rest}")

    def sum(self, depth: int = 0) -> list[NamedTerm]:
        terms: list[NamedTerm] = []
        while self.peek() in ("+", "-") or not terms:
            sign = -1 if self.peek() == "-" else 1
            self.at += self.peek() in ("+", "-")
            product = _times([(Fraction(sign), ())], self.factor(depth))
            while self.peek() not in ("", "+", "-", ",", *_CLOSERS.values()):
                if self.peek() == "/":
                    self.at += 1
                    product = _times(product, [(1 / self.divisor(), ())])
                else:
                    self.take(_TIMES)
                    product = _times(product, self.factor(depth))
            terms += product
        return terms

    def divisor(self) -> Fraction:
        found = self.take(_NUMBER)
        if not found or found[1] or not Fraction(found[0]):
            raise self.error("a number other than 0 after /")
        return Fraction(found[0])

    def factor(self, depth: int) -> list[NamedTerm]:
        if found := self.take(_NUMBER):
            return [(coefficient(f"{found[1]}/{found[2]}" if found[1] else found[0]), ())]
        if self.take(_TRACE):
            return [(Fraction(1), (_TRACE_MARK,))]
        if (opener := self.peek()) in _CLOSERS and depth < _DEEPEST:
            self.at += 1
            terms = self.sum(depth + 1)
            if self.peek() == "," and opener != "(":
                self.at += 1
                other, sign = self.sum(depth + 1), Fraction(-1 if opener == "[" else 1)
                terms = _times(terms, other) + _times([(sign, ())], _times(other, terms))
            if self.peek() != _CLOSERS[opener]:
                raise self.error(repr(_CLOSERS[opener]))
            self.at += 1
        else:
            terms = [(Fraction(1), (self.name(),))]
        if (power := self._upper(self.at)) is None:
            return terms
        if not power.isdigit() or not 0 < int(power) <= _LONGEST:
            raise self.error(f"a power from 1 to {_LONGEST}")
        self.take(_UPPER)
        _check_size(len(terms) ** int(power), 0)
        total = terms
        for _ in range(int(power) - 1):
            total = _times(total, terms)
        return total

    def name(self) -> str:
        if self.known and (found := self.take(self.known)):
            return found[0]
        if not (found := self.take(_NAME)):
            raise self.error("a field, a number or a bracket")
        name = found[0]
        if upper := _UPPER.match(self.text, self.at):
            nodes, index = nodes_in(name), upper[1] or upper[2]
            no_power = upper[3] or not index.isdigit() or _key(name) in self.indexed
            if no_power or _key(name + upper[0]) in self.spellings or (nodes and nodes[0] != nodes[1]):
                name, self.at = name + upper[0], upper.end()
        return self.spellings.setdefault(_key(name), name)


_TRACE_MARK = " "  # stands in a product for the sign of the trace, and is no field's name


def _check_size(terms: int, length: int) -> None:
    if terms > MAX_FIELDS or length > _LONGEST:
        raise ValueError(f"a superpotential has at most {MAX_FIELDS} terms, each of {_LONGEST} fields")


def _times(left: list[NamedTerm], right: list[NamedTerm]) -> list[NamedTerm]:
    _check_size(len(left) * len(right), len(left[0][1]) + len(right[0][1]))
    return [(c * d, word + other) for c, word in left for d, other in right]


def coefficient(value: Any) -> Fraction:
    """Return a rational number, however it is given."""
    try:
        return Fraction(int(value)) if isinstance(value, numbers.Integral) else Fraction(str(value))
    except ValueError, ZeroDivisionError:
        raise ValueError(f"a coefficient must be a rational number, not {str(value)[:40]!r}") from None


def parse(text: str, known: Iterable[str] = ()) -> list[NamedTerm]:
    """Return the terms in a text. Names that are ``known`` are read as they are, whatever their form."""
    reader, terms = _Reader(text, known), []
    found = reader.sum()
    if reader.peek():
        raise reader.error("+, - or the end")
    for value, word in found:
        fields = tuple(name for name in word if name != _TRACE_MARK)
        if len(word) - len(fields) > 1 or (word != fields and word[0] != _TRACE_MARK):
            raise ValueError("each term must be one trace, with nothing but a number in front of it")
        if value:
            terms.append((value, fields))
    return terms


def names_of(potential: Potential, labels: Sequence[Hashable]) -> dict[int, str]:
    """Name every field. One without a name of its own is called after its nodes: X01, X01_2, X[10,2,1]."""
    texts = [re.sub(r"\W+", "_", str(label)).strip("_") for label in labels]
    if len(set(texts) - {""}) < len(texts):
        texts = list(map(str, range(len(texts))))
    short = all(len(text) == 1 and text.isdigit() for text in texts)
    names, taken = {}, set(potential.names.values())
    bundles, used = Counter(potential.ends.values()), Counter[tuple[int, int]]()
    for field, ends in potential.ends.items():
        name, (tail, head) = potential.names.get(field), (texts[node] for node in ends)
        while name is None or (name in taken and field not in potential.names):
            used[ends] += 1
            index = f"{'_' if short else ','}{used[ends]}" if max(bundles[ends], used[ends]) > 1 else ""
            name = f"X{tail}{head}{index}" if short else f"X[{tail},{head}{index}]"
        names[field] = name
    return names


def number_text(value: int | Fraction) -> str:
    return to_text(value.numerator) + (f"/{to_text(value.denominator)}" if value.denominator > 1 else "")


def tex_name(name: str) -> str:
    """Return a field's name as TeX. A name that was typed as TeX stays as it is."""
    letter = rf"(?i:{_GREEK})|[A-Za-z]"
    if found := re.fullmatch(rf"({letter})(?:_?(\d+)(?:[_^]?([a-z]|\d+))?|\[(\w+,\w+)(?:,(\d+))?\])?", name):
        lower, upper = found[2] or found[4], found[3] or found[5]
        stem = found[1] if len(found[1]) == 1 else f"\\{found[1]}"
        return (
            stem + (f"_{{{lower.replace('_', ' ')}}}" if lower else "") + (f"^{{{upper}}}" if upper else "")
        )
    commands = set(re.findall(r"\\([A-Za-z]+)", name)) - {"widetilde", "tilde", "overline", "bar", "hat"}
    typed = (found := _NAME.match(name)) and (found.end() == len(name) or _UPPER.fullmatch(name, found.end()))
    if typed and re.search(r"[\\{^]", name) and all(re.fullmatch(f"(?i){_GREEK}", c) for c in commands):
        return name if not re.search("[%#$&]", name) else _tex_text(name)
    return _tex_text(name)


def _tex_text(name: str) -> str:
    return r"\text{" + re.sub(r"[\\{}_^%#$&~]", lambda m: rf"\char{ord(m[0])} ", name) + "}"


def show(terms: Iterable[tuple[int | Fraction, Sequence[str]]], tex: bool = False) -> str:
    """Return the terms as text that :func:`parse` reads, or as TeX."""
    parts = []
    for value, names in terms:
        factor = number_text(abs(Fraction(value)))
        if tex and "/" in factor:
            factor = r"\frac{" + factor.replace("/", "}{") + "}"
        factors = [factor] * (factor != "1") + [tex_name(name) if tex else name for name in names]
        parts.append(("- " if value < 0 else "+ ") + (" " if tex else "*").join(factors))
    return re.sub(r"^- ", "-", " ".join(parts).removeprefix("+ ")) or "0"
