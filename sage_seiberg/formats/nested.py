"""Formats made of nested lists: our JSON, the pathfinder paper's JSON, and Mathematica's braces."""

import json
import re
from collections.abc import Sequence
from typing import Any

from sage_seiberg.core.integers import from_text, to_text
from sage_seiberg.formats.records import (
    Entry,
    build,
    from_fields,
    from_record,
    plain_label,
    to_fields,
    to_record,
)

_STRING = r'"(?:[^"\\]|\\.)*"'
_TO_JSON = {"{": "[", "}": "]", "<|": "{", "|>": "}", "->": ":", "Null": "null", "None": "null"}
_TO_BRACES = {"[": "{", "]": "}", "{": "<|", "}": "|>", ":": " ->"}


def parse_json(text: str) -> Any:
    """Parse JSON with integers of any size. Decimals stay text, so none is rounded."""
    try:
        return json.loads(text, parse_int=from_text, parse_float=str)
    except json.JSONDecodeError as error:
        raise ValueError(f"syntax error at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise ValueError("the lists are nested too deeply") from None


def json_text(value: Any, indent: str = "") -> str:
    """Write JSON with integers of any size, and one row of a matrix to a line."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {json_text(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], list | dict):
            return "[\n" + ",\n".join(inner + json_text(item, inner) for item in value) + f"\n{indent}]"
        return "[" + ", ".join(json_text(item, inner) for item in value) + "]"
    if type(value) is int:
        return to_text(value)
    if value is None or isinstance(value, bool | float):
        return json.dumps(value)
    label = plain_label(value)
    return json.dumps(label, ensure_ascii=False)


def _depth(value: Any) -> int:
    return 1 + _depth(value[0]) if isinstance(value, list) and value else 0


def _is_pair(value: Any) -> bool:
    """Whether ``value`` is [ranks, matrix]."""
    return isinstance(value, list) and [_depth(part) for part in value] == [1, 2]


def _entry(value: Any) -> Entry:
    if isinstance(value, dict):
        return from_record(value) if "format" in value else from_fields(value)
    return build(value[1], ranks=value[0]) if _is_pair(value) else build(value)


def _entries(value: Any) -> list[Entry]:
    if value == []:
        return []
    several = isinstance(value, list) and (
        isinstance(value[0], dict) or _depth(value) > 2 or _is_pair(value[0])
    )
    if not several:
        return [_entry(value)]
    entries = []
    for number, item in enumerate(value, 1):
        try:
            entries.append(_entry(item))
        except (ValueError, TypeError) as error:
            raise ValueError(f"quiver {number}: {error}") from None
    return entries


def _one_or_list(items: list[Any]) -> str:
    return json_text(items[0] if len(items) == 1 else items) + "\n"


def _capitalized(entry: Entry) -> dict[str, Any]:
    return {key.capitalize(): value for key, value in to_fields(entry).items()}


def _translate(text: str, table: dict[str, str]) -> str:
    """Replace the tokens of ``table`` outside strings."""
    tokens = "|".join([_STRING, *map(re.escape, table)])
    return re.sub(tokens, lambda match: table.get(match[0], match[0]), text)


def read_json(text: str) -> list[Entry]:
    """Read one quiver or a list: records, the authors' objects, or bare matrices."""
    return _entries(parse_json(text))


def write_json(entries: Sequence[Entry]) -> str:
    """Write our records, which hold everything."""
    return _one_or_list([to_record(entry) for entry in entries])


def write_authors(entries: Sequence[Entry]) -> str:
    """Write the list of Name, Ranks and Adjacency that the pathfinder paper's code reads."""
    if any(entry.theory.frozen or entry.theory.valued for entry in entries):
        raise ValueError("the authors' format holds neither frozen nodes nor valued arrows; use json")
    blanks = [{"Name": f"quiver {number}", "Ranks": None} for number in range(1, len(entries) + 1)]
    return json_text([a | _capitalized(b) for a, b in zip(blanks, entries, strict=True)]) + "\n"


def read_braces(text: str) -> list[Entry]:
    """Read a Mathematica list or association, or a Python list, perhaps assigned to a name."""
    text = text.replace("\\\n", "")  # Mathematica breaks long integers so
    text = re.sub(
        rf"({_STRING})|\(\*[\s\S]*?\*\)|#.*", lambda match: match[1] or "\n" * match[0].count("\n"), text
    )
    opening = re.search(r"<\||\{|\[\s*\[", text)
    if not opening:
        raise ValueError("found no list in braces, such as {{0, 1}, {-1, 0}}")
    closers = ["]"] if opening[0].startswith("[") else ["}", "|>"]
    end = max(text.rfind(closer) + len(closer) for closer in closers)
    body = "\n" * text.count("\n", 0, opening.start()) + text[opening.start() : end]
    return read_json(_translate(body, _TO_JSON))


def write_braces(entries: Sequence[Entry]) -> str:
    """Write a bare matrix where that says everything, and otherwise an association."""
    items = [_capitalized(entry) for entry in entries]
    if all(len(item) == 1 for item in items):
        return _translate(_one_or_list([item.popitem()[1] for item in items]), _TO_BRACES)
    return _translate(_one_or_list(items), _TO_BRACES)
