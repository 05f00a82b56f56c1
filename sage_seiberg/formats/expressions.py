"""The values of lines in the bracketed notations. Nothing is run: ``brackets.lark`` says all that can be read."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput

from sage_seiberg.core.matrices import MAX_NODES
from sage_seiberg.formats.functions import TRANSPOSES, Items, Symbol, depth, function, style_of, transposed
from sage_seiberg.formats.numerals import Real, check_width, rational
from sage_seiberg.formats.statements import Statement

_CONSTANTS = {
    **dict.fromkeys(("True", "true", "TRUE"), True),
    **dict.fromkeys(("False", "false", "FALSE"), False),
    **dict.fromkeys(("None", "null", "Null", "NULL", "nothing")),
}
_JULIA_TYPES = {"Int", "Int8", "Int32", "Int64", "BigInt", "Float64", "Any"}  # as in Int64[0 1; -1 0]
_STYLES = {"round": "tuple", "square": "python", "curly": "curly", "association": "curly", "latex": "rows"}
_MOST_BITS = 1 << 20  # of a product or a power


class _Pair(tuple[Any, Any, str]):
    """A key, its value, and the arrow between them."""


@cache
def _parser() -> Lark:
    return Lark.open("brackets.lark", rel_to=__file__, parser="lalr")


def _number(text: str) -> int | Fraction:
    plain = re.sub(r"`[\d.]*|L$|\\[dt]?frac\{|\}$", "", text).replace("*^", "e").replace("}{", "/")
    return rational(Real("0" + plain if plain.startswith(".") else plain), "a number")


def _texts(run: str) -> list[str]:
    return run.replace(",", " ").replace("&", " ").split()


def _is_number(value: Any) -> bool:
    return type(value) in (int, Fraction)


def _each(action: Callable[[Any], Any], value: Any) -> Any:
    """Apply ``action`` to a number, or to every number of a vector or matrix."""
    if isinstance(value, list):
        return Items((_each(action, item) for item in value), style_of(value) or "rows")
    if not _is_number(value):
        raise ValueError(f"{str(value)[:40]} is not a number or a variable; symbolic ranks need quotes")
    return rational(action(value), "a number")


def _bits(number: int | Fraction) -> int:
    return max(abs(number.numerator), number.denominator).bit_length()


def _product(left: Any, right: Any) -> Any:
    factor, other = (left, right) if not isinstance(left, list) else (right, left)
    if isinstance(factor, list):
        raise ValueError("two lists stand side by side or are multiplied; save the result instead")
    factor = _each(lambda x: x, factor)
    if _bits(factor) > _MOST_BITS:
        raise ValueError("a product is too large; write its digits")
    if style_of(other) == "python" and len(other) == depth(other) == 1 and type(factor) is int:
        check_width(factor, factor)
        return Items(other * factor, "python")
    return _each(lambda x: x * factor, other)


def _sum(left: Any, right: Any) -> Any:
    if isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
        return Items(map(_sum, left, right, strict=True), style_of(left) or "rows")
    if isinstance(left, list) or isinstance(right, list):
        raise ValueError("the two sides of a sum have different shapes")
    return _each(lambda x: x + _each(lambda y: y, right), left)


def _operate(left: Any, sign: str, right: Any) -> Any:
    if sign == "+" and style_of(left) == style_of(right) == "python" and depth(left) == 1:
        return Items(left + right, "python")
    if sign in "+-":
        return _sum(left, right if sign == "+" else _each(lambda x: -x, right))
    if sign in ("^", "**"):
        if not (_is_number(left) and type(right) is int and 0 <= right * _bits(left) <= _MOST_BITS):
            raise ValueError("only a number can be raised, to a small whole power; save the result instead")
        return left**right
    if sign in ("/", "//"):
        if not _is_number(right) or right == 0:
            raise ValueError("a divisor must be a number other than 0")
        return _each(lambda x: Fraction(x) / right, left)
    return _product(left, right)


def _mapping(pairs: list[_Pair]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, value, _ in pairs:
        key = tuple(key) if depth(key) == 1 else str(key) if isinstance(key, str) else key
        if isinstance(key, list | dict) or key in found:
            raise ValueError(f"the key {str(key)[:40]!r} is used twice, or is not a name")
        found[key] = value
    return found


class Program:
    """The statements of one file, which may use the names that earlier ones define."""

    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self._variables: dict[str, Statement] = {}
        self._used: list[str] = []
        self._computed = False  # whether the current statement makes a new matrix out of others
        self._line = self._first_line = 0

    def run(self, text: str, line: int) -> None:
        """Add the statements of a logical line, whose number in the file is ``line``."""
        self._line = self._first_line = line
        known = len(self.statements)
        try:
            parsed = _parser().parse_interactive(text)
            height = max(map(text.count, ("\n", ";", "\\\\"))) + 1  # no matrix here has more rows
            for token in parsed.iter_parse():
                if token.type == "RUN" and height > MAX_NODES:
                    width = len(_texts(token))
                    if width <= height:
                        check_width(width, height)
            for statement in parsed.feed_eof().children:
                self._statement(*statement.children[::-1])
        except UnexpectedInput as error:
            raise ValueError(self._syntax_error(error, text)) from None
        except RecursionError:
            raise ValueError(f"line {line}: the lists are nested too deeply") from None
        except ValueError as error:
            del self.statements[known:]
            raise ValueError(f"line {self._line}: {error}".replace(": a number: ", ": ")) from None

    def _syntax_error(self, error: Any, text: str) -> str:
        if not isinstance(error, UnexpectedCharacters) and error.token.type == "$END":
            last = self._first_line + text.rstrip().count("\n")
            return (
                f"line {last}: the text ends too soon; is a bracket from line {self._first_line} left open?"
            )
        found = text[error.pos_in_stream :].partition("\n")[0][:20].strip()
        cause = (
            "the matrix was printed with entries left out" if found.startswith(("..", "…", "⋮", "⋱")) else ""
        )
        return f"line {self._first_line + error.line - 1}: {cause or f'cannot read {found!r}'}"

    def _statement(self, tree: Any, target: Token | None = None) -> None:
        self._used, self._computed = [], False
        name = target and re.sub(r"^(const|var|let) |\s*&?(:=|<-|=|:)$", "", target)
        if name and "[" in name and name.partition("[")[0] in self._variables:
            raise ValueError(f"{name} changes a part of a value; save the result instead")
        value = self._value(tree)
        if name is None and any(value is self._variables[used].value for used in self._used):
            return  # it only shows a variable
        if name is None and not isinstance(value, list | dict):
            raise ValueError(f"cannot tell what {str(value)[:40]} means")
        for used in self._used:
            # What went into this statement is no longer a quiver of its own, unless a new one was computed.
            old = self._variables[used]
            if used == name or not self._computed or depth(old.value) < 2:
                self.statements[:] = [other for other in self.statements if other is not old]
        line = self._first_line + (target.line or 1) - 1 if target else self._first_line
        self.statements.append(Statement(line, name, value))
        if name:
            self._variables[name] = self.statements[-1]

    def _value(self, node: Any) -> Any:
        if isinstance(node, Tree):
            if node.data in _STYLES:
                return self._bracket(node)
            return getattr(self, f"_{node.data}")(*node.children)
        self._line = self._first_line + node.line - 1
        if node.type == "NUMBER":
            return _number(node)
        if node.type == "STRING":
            with suppress(ValueError):
                return json.loads(f'"{node[1:-1]}"')
            return node[1:-1]
        if node in self._variables:
            self._used.append(str(node))
            return self._variables[node].value
        return _CONSTANTS.get(node, Symbol(node))

    def _arithmetic(self, value: Any) -> Any:
        self._computed |= depth(value) > 1
        return value

    def _binary(self, left: Any, sign: Token, right: Any) -> Any:
        return self._arithmetic(_operate(self._value(left), str(sign), self._value(right)))

    def _times(self, left: Any, right: Any) -> Any:
        factor = self._value(left)
        if isinstance(factor, list):
            raise ValueError("something follows a list with no comma or operator between")
        if getattr(right, "data", "") == "square":  # the number may as well be its name
            raise ValueError("a number stands before a list; write * if it is a factor")
        return self._arithmetic(_product(factor, self._value(right)))

    def _sign(self, sign: Token, operand: Any) -> Any:
        return self._arithmetic(_each(lambda x: -x if sign == "-" else x, self._value(operand)))

    def _transposed(self, operand: Any, _: Token) -> Any:
        return self._arithmetic(transposed(self._value(operand)))

    def _pair(self, key: Any, arrow: Token, value: Any) -> _Pair:
        is_name = isinstance(key, Token) and key.type == "NAME"
        return _Pair((Symbol(key) if is_name else self._value(key), self._value(value), str(arrow)))

    def _apply(self, name: str, arguments: list[Any], bracket: Any = None) -> Any:
        call = function(name)
        self._computed |= name.removeprefix("np.") in TRANSPOSES
        rows, _ = self._rows(bracket) if bracket else ([], "")
        if len(rows) > 1:
            raise ValueError(f"the arguments of {name} need commas between them")
        given = arguments + (rows[0] if rows else [])
        options = _mapping([item for item in given if isinstance(item, _Pair)])
        return call([item for item in given if not isinstance(item, _Pair)], options)

    def _call(self, name: Token, bracket: Any) -> Any:
        self._line = self._first_line + (name.line or 1) - 1
        if name in _JULIA_TYPES and bracket.data == "square":
            return self._value(bracket)
        if name in ("Rule", "DirectedEdge") and len(ends := self._value(bracket)) == 2:
            return _Pair((*ends, "->"))
        if bracket.data == "curly":  # Macaulay2's matrix{{0, 1}, {-1, 0}}
            return self._apply(name, [self._value(bracket)])
        return self._apply(name, [], bracket)

    def _prefixed(self, name: Token, operand: Any) -> Any:
        return self._apply(name.rstrip("@ "), [self._value(operand)])

    def _method(self, operand: Any, name: Token, bracket: Any = None) -> Any:
        return self._apply(name.lstrip("/|> "), [self._value(operand)], bracket)

    def _rows(self, bracket: Any) -> tuple[list[list[Any]], set[str]]:
        """Return the rows within a bracket, and the kinds of separator that it uses."""
        rows: list[list[Any]] = [[]]
        separators, after_entry = set(), False
        for child in bracket.children:
            kind = getattr(child, "type", "")
            if kind in ("COMMA", "AMPERSAND", "SEMICOLON", "ROW_END", "LINE_END"):
                if kind == "LINE_END" and bracket.data == "latex":
                    continue
                self._line = self._first_line + child.line - 1
                if not after_entry and not (kind == "SEMICOLON" and rows[-1]):
                    raise ValueError(f"an entry is missing before {child.strip()!r}")
                after_entry = False
                separators.add("COMMA" if kind == "AMPERSAND" else kind)
                if kind not in ("COMMA", "AMPERSAND"):
                    rows.append([])
                continue
            if after_entry:
                separators.add("SPACE")
            if kind == "RUN":
                self._line = self._first_line + child.line - 1
                separators.add("COMMA" if "," in child or "&" in child else "SPACE")
                texts = _texts(child)
                known = {text: _number(text) for text in set(texts)}
                rows[-1] += map(known.__getitem__, texts)
            else:
                rows[-1].append(self._value(child))
            after_entry = True
            if separators >= {"COMMA", "SPACE"}:
                raise ValueError("two entries have no comma between them, where others have one")
        return [row for row in rows if row], separators

    def _bracket(self, bracket: Any) -> Any:
        if printed := _printed_matrices(bracket):
            return [Items(map(self._value, rows), "matrix") for rows in printed]
        rows, separators = self._rows(bracket)
        if bracket.data == "latex":  # braces only group there
            rows = [[x[0] if style_of(x) == "curly" and len(x) == 1 else x for x in row] for row in rows]
        if separators & {"SEMICOLON", "ROW_END"} or bracket.data == "latex":
            # MATLAB stacks the vectors and matrices that stand alone in a row.
            blocks = (
                row
                if len(row) == depth(row) - 1 == 1
                else row[0]
                if depth(row) == 3 == len(row) + 2
                else [row]
                for row in rows
            )
            return Items((row for block in blocks for row in block), "rows")
        if "LINE_END" in separators:
            return Items(rows, "lines")
        items = rows[0] if rows else []
        pairs = [item for item in items if isinstance(item, _Pair)]
        if pairs and len(pairs) < len(items):
            raise ValueError("a list has some entries with keys and some without")
        if bracket.data == "curly" and pairs and all(_is_arrow(pair) for pair in pairs):
            return {"edges": [[tail, head] for tail, head, _ in pairs]}
        if pairs or bracket.data == "association":
            return _mapping(pairs)
        if bracket.data == "round" and len(items) == 1 and not separators:
            return items[0]
        if "SPACE" not in separators:
            return Items(items, _STYLES[bracket.data])
        if any(style_of(item) == "python" and len(item) > 1 and depth(item) == 1 for item in items):
            raise ValueError("two rows have no comma between them")  # Julia would make columns of them
        # NumPy breaks a long row over several lines.
        return Items(
            ([x for part in item for x in part] if style_of(item) == "lines" else item for item in items),
            "spaced",
        )


def _printed_matrices(bracket: Any) -> list[list[Tree[Token]]] | None:
    """The rows of each matrix, if this is a list as Sage prints it: one after another, or side by side."""
    rows = [child for child in bracket.children if getattr(child, "type", "") != "COMMA"]
    runs = [
        row.children[0] for row in rows if getattr(row, "data", "") == "square" and len(row.children) == 1
    ]
    spaced = [run for run in runs if getattr(run, "type", "") == "RUN" and "," not in run]
    if len(spaced) < len(rows) or not len(rows) < len(bracket.children) < 2 * len(rows) - 1:
        return None
    # A comma follows the last row of a matrix. Side by side, a line has one row of each open matrix.
    found: list[list[Tree[Token]]] = []
    unfinished: list[list[Tree[Token]]] = []
    line = column = 0
    for child in bracket.children:
        if isinstance(child, Token):
            if not column:
                return None
            column -= 1
            found.append(unfinished.pop(column))
            continue
        if child.children[0].line != line:
            line, column = child.children[0].line, 0
        if column == len(unfinished):
            unfinished.append([])
        unfinished[column].append(child)
        column += 1
    return found + unfinished


def _is_arrow(pair: _Pair) -> bool:
    """Whether this is one of Mathematica's edges, and not a rule that sets a key."""
    tail, head, arrow = pair
    return arrow not in (":", "=", "=>") and type(tail) is type(head) and type(tail) in (int, str, Symbol)
